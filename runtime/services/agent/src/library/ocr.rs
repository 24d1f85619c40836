//! Has a scanned page drawn and its words recognised, each by a confined job.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_readings::is_picture;
use ngari_supervisor_api::jobs::{Job, JobEnd, Program};

use super::extraction::rewound;
use crate::jobs::{Jobs, text_of};

pub(crate) struct Ocr {
    pub(crate) jobs: Jobs,
    pub(crate) models: Option<PathBuf>,
}

impl Ocr {
    pub(super) fn is_available(&self) -> bool {
        (self.models.is_some() || Program::Recognise.path().is_some())
            && Program::Draw { page: 1 }.path().is_some()
    }

    /// The models read far better than Tesseract, which takes what they cannot open, such as a TIFF.
    /// Returns `None` if neither can read the page.
    pub(super) async fn words(&self, file: &File, page: u32) -> Result<Option<String>, Fault> {
        let Some(picture) = self.picture(file, page).await? else { return Ok(None) };
        if let Some(models) = &self.models
            && let Some(words) = self.run(Job::Recognise(models.clone()), &picture).await?
        {
            return text_of(words).map(Some);
        }
        self.run(Job::Run(Program::Recognise), &picture).await?.map(text_of).transpose()
    }

    /// A second try, for a page that gave only noise: Tesseract must be told that it may be turned.
    pub(super) async fn words_of_turned(
        &self,
        file: &File,
        page: u32,
    ) -> Result<Option<String>, Fault> {
        let Some(picture) = self.picture(file, page).await? else { return Ok(None) };
        self.run(Job::Run(Program::RecogniseTurned), &picture).await?.map(text_of).transpose()
    }

    async fn picture(&self, file: &File, page: u32) -> Result<Option<File>, Fault> {
        let mut start = Vec::new();
        File::from(rewound(file)?.0).take(16).read_to_end(&mut start).cannot("read it")?;
        let picture = match is_picture(&start) {
            true => Some(rewound(file)?),
            false => self.run(Job::Run(Program::Draw { page }), file).await?,
        };
        Ok(picture.map(|it| it.0.into()))
    }

    async fn run(&self, job: Job, input: &File) -> Result<Option<Descriptor>, Fault> {
        Ok(match self.jobs.run(job, rewound(input)?).await? {
            JobEnd::Output(output) => Some(output),
            JobEnd::Failed { .. } | JobEnd::Stopped { .. } => None,
        })
    }
}
