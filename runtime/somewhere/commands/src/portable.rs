//! Snapshots and archives as files. Each is verified before it appears, and replaces no other.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use ngari_error::{Fault, OrFault};
use ngari_rendering::counted;
use ngari_somewhere::archive::{Contents, LINE_BYTES, Verifier};
use ngari_somewhere::portable::{Pins, Portable};
use ngari_somewhere::{Flaw, canonical, parse, require};
use ngari_somewhere_api::Asked;
use ngari_terminal::files::{self, Output};
use ngari_terminal::outcome::Outcome;

use crate::CommandLine;
use crate::arguments::{Archive, Pinned};
use crate::errors::InputError;
use crate::files::Kind;
use crate::requests::{ask, own};

#[derive(Clone, Copy)]
pub(crate) enum Form {
    Snapshot,
    Archive,
}

fn unsound(path: &Path) -> impl Fn(Flaw) -> Fault {
    move |flaw| InputError::Unverified { path: path.into(), cause: flaw.to_string() }.into()
}

pub(crate) async fn run(
    cli: &impl CommandLine,
    form: Form,
    command: Archive,
) -> Result<Outcome, Fault> {
    let (contents, what) = match command {
        Archive::Export { objects, .. } if matches!(form, Form::Archive) && !objects.is_empty() => {
            return Err(InputError::ObjectsInArchive.into());
        }
        Archive::Export { file, objects } => {
            let (output, (network, actor)) =
                (Output::at(&file, Kind::Archive, cli.state())?, own(cli).await?);
            let (mut written, pins) =
                (File::from(output.descriptor()?.0), Pins { network, actor, retained: None });
            match form {
                Form::Snapshot => {
                    let snapshot: Portable = ask(cli, Asked::Snapshot(objects)).await?;
                    writeln!(written, "{}", canonical(&snapshot)).cannot("write it")?;
                }
                Form::Archive => {
                    let mut outcome = Ok(());
                    let write = |line: &[u8]| {
                        if outcome.is_ok() {
                            outcome = written.write_all(line)
                        }
                    };
                    cli.get_lines("/somewhere/archive", write).await?;
                    outcome.cannot("write it")?;
                }
            }
            let contents = verify(form, output.draft(), pins)?.map_err(unsound(&file))?;
            output.keep("").map(|()| (contents, format!("Wrote {}", file.display())))?
        }
        Archive::Verify { file, pinned: Pinned { genesis, identity, after } } => {
            let mut pins = Pins { network: genesis, actor: identity, retained: None };
            if let Some(earlier) = after {
                let snapshot = snapshot(&earlier, &pins)?.map_err(unsound(&earlier))?;
                pins.retained = Some(snapshot.response.checkpoint);
            }
            (verify(form, &file, pins)?.map_err(unsound(&file))?, "It verifies".into())
        }
    };
    let Contents { receipts, snapshots, messages, height, .. } = contents;
    let counts = [(receipts, "receipt"), (snapshots, "snapshot"), (messages, "message")];
    let held = counts.iter().filter(|it| it.0 > 0).map(|it| counted(it.0 as usize, it.1));
    let text = format!("{what}: {}, up to height {height}.", Vec::from_iter(held).join(", "));
    Ok(Outcome::new(contents, text))
}

fn snapshot(path: &Path, pins: &Pins) -> Result<Result<Portable, Flaw>, Fault> {
    let bytes = files::start_of(path, LINE_BYTES as u64)?;
    let read = require(bytes.len() <= LINE_BYTES, "it is over 4 MiB");
    let read =
        read.and_then(|()| parse::<Portable>(encoding_rs::UTF_8.decode(&bytes).0.as_bytes()));
    Ok(read.and_then(|snapshot| snapshot.verify(pins).map(|_| snapshot)))
}

fn verify(form: Form, path: &Path, pins: Pins) -> Result<Result<Contents, Flaw>, Fault> {
    let start = files::start_of(path, 16)?;
    match form {
        Form::Snapshot if start.starts_with(b"{\"actor\"") => {
            return Ok(Err(Flaw::of("it is an archive")));
        }
        Form::Archive if start.starts_with(b"{\"genesis\"") => {
            return Ok(Err(Flaw::of("it is a snapshot")));
        }
        _ => {}
    }
    if let Form::Snapshot = form {
        let height = snapshot(path, &pins)?.map(|it| it.response.checkpoint.height);
        return Ok(height.map(|height| Contents { snapshots: 1, height, ..Contents::default() }));
    }
    let doing = format!("read {}", path.display());
    let (mut file, mut verifier) =
        (BufReader::new(File::open(path).cannot(&doing)?), Verifier::new(pins));
    loop {
        let mut line = Vec::new();
        if file.by_ref().take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut line).cannot(&doing)?
            == 0
        {
            return Ok(verifier.finish());
        } else if let Err(flaw) = verifier.take(&line) {
            return Ok(Err(flaw));
        }
    }
}
