//! Has a job parse what the agent must not: files, scans and the attachments of mail.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use ngari_books::{Hints, located};
use ngari_channel::{Descriptor, Fault, OrFault};
use ngari_extract::{Extract, MOST_SCANS, Recognised, is_picture};
use ngari_messages::jobs::{Job, JobEnd, Program};
use ngari_report::one_line;
use rustix::fs::{MemfdFlags, memfd_create};
use serde::de::DeserializeOwned;

use crate::{Agent, aside};

const MOST_ATTACHMENTS: usize = 100;
/// Of mails within mails.
const DEEPEST: usize = 3;

pub(crate) fn in_memory(mut content: impl Read) -> Result<File, Fault> {
    let mut copy = || -> io::Result<File> {
        let mut file = File::from(memfd_create("input", MemfdFlags::CLOEXEC)?);
        // Through the traits, which keeps to plain reads and writes.
        io::copy(&mut content as &mut dyn Read, &mut file as &mut dyn Write)?;
        file.rewind().map(|()| file)
    };
    copy().cannot("hold it in memory")
}

pub(crate) fn text_of(output: Descriptor) -> Result<String, Fault> {
    let mut bytes = Vec::new();
    File::from(output.0).read_to_end(&mut bytes).cannot("read the job's output")?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

pub(crate) fn has_ocr() -> bool {
    [Program::Recognise, Program::Draw { page: 1 }].iter().all(|it| it.path().is_some())
}

/// The same open file, from its start.
fn again(mut file: &File) -> Result<Descriptor, Fault> {
    let copy = file.rewind().and_then(|()| file.try_clone());
    Ok(Descriptor(copy.cannot("read it")?.into()))
}

impl Agent {
    /// The inner error is the input's doing, and would come again.
    pub(crate) async fn parse<T>(
        &self,
        job: Job,
        input: Descriptor,
    ) -> Result<Result<T, String>, Fault>
    where
        T: DeserializeOwned + Send + 'static,
    {
        match self.jobs.run(job, input).await? {
            JobEnd::Stopped { reason } => Ok(Err(reason)),
            JobEnd::Failed { .. } => Ok(Err("it is damaged".into())),
            JobEnd::Output(output) => {
                let parse =
                    move || Ok(Ok(serde_json::from_str(&text_of(output)?).cannot("read it")?));
                aside(parse).await?
            }
        }
    }

    async fn read_once(
        &self,
        name: &str,
        hints: &Hints,
        recognised: usize,
        input: Descriptor,
    ) -> Result<Extract, Fault> {
        let job = Job::Read { name: name.into(), hints: hints.clone(), recognised };
        Ok(self.parse(job, input).await?.unwrap_or_else(Extract::unreadable))
    }

    /// Nothing, if either program fails on it.
    async fn recognise(&self, file: &File, page: u32) -> Result<Option<String>, Fault> {
        let mut start = Vec::new();
        File::from(again(file)?.0).take(16).read_to_end(&mut start).cannot("read it")?;
        let mut picture = JobEnd::Output(again(file)?);
        if !is_picture(&start) {
            picture = self.jobs.run(Job::Run(Program::Draw { page }), again(file)?).await?;
        }
        let JobEnd::Output(picture) = picture else { return Ok(None) };
        match self.jobs.run(Job::Run(Program::Recognise), picture).await? {
            JobEnd::Output(words) => text_of(words).map(Some),
            _ => Ok(None),
        }
    }

    /// An error is one that may pass.
    pub(crate) async fn extract(
        &self,
        name: &str,
        file: File,
        hints: &Hints,
        depth: usize,
    ) -> Result<Extract, Fault> {
        let mut extract = self.read_once(name, hints, 0, again(&file)?).await?;
        if !extract.scans.is_empty() && has_ocr() {
            let mut recognised = Recognised::default();
            for &page in extract.scans.iter().take(MOST_SCANS) {
                recognised.0.extend(self.recognise(&file, page).await?.map(|words| (page, words)));
            }
            if recognised.0.is_empty() && extract.unreadable.is_some() {
                return Ok(Extract::unreadable("it is a picture that OCR cannot open"));
            }
            let words = serde_json::to_vec(&recognised).cannot("read it")?;
            let both = in_memory(words.chain(File::from(again(&file)?.0)))?;
            extract = self.read_once(name, hints, words.len(), Descriptor(both.into())).await?;
        }
        let attachments = std::mem::take(&mut extract.attachments);
        let words = std::mem::take(&mut extract.reading);
        for (number, (name, content)) in attachments.into_iter().enumerate() {
            let mut inner = match depth < DEEPEST && number < MOST_ATTACHMENTS {
                true => {
                    let content = in_memory(
                        &*BASE64_STANDARD
                            .decode(content)
                            .map_err(io::Error::other)
                            .cannot("read it")?,
                    )?;
                    Box::pin(self.extract(&name, content, hints, depth + 1)).await?
                }
                false => Extract::unreadable("it lies too deep, or behind too many others"),
            };
            let part = format!("attachment {:.80}", one_line(&name));
            inner.passages.iter_mut().for_each(|it| it.place = Some(located(&part, &it.place)));
            extract.reading.take_in(Some(&part), inner.reading);
            extract.passages.append(&mut inner.passages);
            extract.scans.append(&mut inner.scans);
        }
        // Beside an attached invoice, a mail's own words only announce it.
        if extract.reading.places().is_empty() {
            extract.reading = words;
        }
        Ok(extract)
    }
}
