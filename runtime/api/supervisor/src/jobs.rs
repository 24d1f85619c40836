//! `agent` to supervisor: run one confined job on one open file.

use std::path::PathBuf;

use ngari_channel::{Descriptor, KIB};
use serde::{Deserialize, Serialize};

ngari_channel::protocol! {
    peer "the supervisor", limit 32 * KIB;
    fn run(job: Job, input: Descriptor) -> JobEnd, within 900;
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    /// One of the node's own parsers. The text is a `ParseJob` as JSON, which only the job reads.
    Parse(String),
    /// Reads a service's store, and writes its `Inspection` as JSON.
    InspectStore,
    /// Runs OCR on a picture with the models in this folder, and writes its words as TSV. The
    /// sandbox opens no folder but the one that the node was started with.
    Recognise(PathBuf),
    Run(Program),
}

/// A program of the system's, which a job becomes once it is confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Program {
    /// Renders this page of a PDF as a picture.
    Draw { page: u32 },
    /// Renders this page of a PDF as a colour JPEG, for a person to look at.
    Show { page: u32 },
    /// Runs Tesseract on a picture, and writes its words as TSV.
    Recognise,
    /// The same, after finding out which way up the picture is. It is slower, and reads tables worse.
    RecogniseTurned,
    /// Runs its input. What it writes to standard error is part of its output.
    Python,
    /// Runs its input's first line, which is Python as a JSON string. The rest is that code's input.
    Supplier,
}

impl Program {
    /// Only the system's own, so that the sandbox knows where its libraries are.
    pub fn path(self) -> Option<PathBuf> {
        let name = match self {
            Self::Draw { .. } | Self::Show { .. } => "pdftoppm",
            Self::Recognise | Self::RecogniseTurned => "tesseract",
            Self::Python | Self::Supplier => "python3",
        };
        ["/usr/bin", "/usr/local/bin"]
            .iter()
            .map(|bin| PathBuf::from(bin).join(name))
            .find(|it| it.exists())
    }

    pub fn arguments(self) -> Vec<String> {
        let words = match self {
            Self::Draw { page } => format!("-gray -scale-to 3000 -f {page} -l {page} -"),
            Self::Show { page } => format!("-jpeg -scale-to 1800 -f {page} -l {page} -"),
            Self::Recognise => "stdin stdout --psm 6 tsv".into(),
            Self::RecogniseTurned => "stdin stdout --psm 12 -c min_orientation_margin=0 tsv".into(),
            Self::Python => "-I -B -u -X utf8 -".into(),
            Self::Supplier => concat!(
                "-I -B -X utf8 -c exec(compile(__import__('json').loads(",
                "__import__('sys').stdin.buffer.readline()),'program','exec'))"
            )
            .into(),
        };
        words.split(' ').map(String::from).collect()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum JobEnd {
    /// What it wrote, as a file in memory. The supervisor has not read it.
    Output(Descriptor),
    /// The same, of a program that ended with another status than 0.
    Failed { status: i32, output: Descriptor, last_words: Option<String> },
    /// It broke a limit or crashed, as it would again on the same input.
    Stopped { reason: String },
}
