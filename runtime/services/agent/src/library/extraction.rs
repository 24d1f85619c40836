//! Takes one file through as many jobs as it needs: for the file, its scans and its attachments.
//!
//! Each job has limits of its own. The limits here hold for the file as a whole, so that a mail
//! cannot multiply them by its attachments.

use std::fs::File;
use std::io::{self, Read, Seek};

use base64::prelude::{BASE64_STANDARD, Engine};
use ngari_books::{Hints, located};
use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_jobs_api::ParseJob;
use ngari_readings::{Extract, MOST_SCANS, Recognised};
use ngari_rendering::{counted, one_line};

use super::{ATTEMPTS, Library, is_mail};
use crate::jobs::{decode, in_memory};
use crate::mailbox::TOO_LARGE;

/// The weight limits of a mail with its attachments, and of any other file. Weight estimates the
/// memory that a file's contents take: see [`Extract::weight`].
const MAIL_WEIGHT: u64 = 64 << 20;
const FILE_WEIGHT: u64 = 512 << 20;
const MAX_ATTACHMENTS: usize = 100;
/// How deeply mails may be attached to mails.
const MAX_DEPTH: usize = 3;
/// Once this many of a mail's pages have been through OCR, its further attachments get none.
const MAX_SCANS_OF_A_MAIL: usize = 100;
/// A file that makes the agent handle more bytes than this could crash it, so the attempt is
/// recorded first. Smaller files skip that, to save a sync of the disk.
const RISKY_BYTES: u64 = 4 << 20;

/// A second descriptor for the file, rewound to its start.
pub(super) fn rewound(mut file: &File) -> Result<Descriptor, Fault> {
    let copy = file.rewind().and_then(|()| file.try_clone());
    Ok(Descriptor(copy.cannot("read it")?.into()))
}

pub(super) struct Extracted {
    pub(super) extract: Extract,
    /// The attachments and pages that were not read, each with its place and its cause.
    pub(super) unreadable_parts: Vec<(String, String)>,
}

impl From<Extract> for Extracted {
    fn from(extract: Extract) -> Self {
        Self { extract, unreadable_parts: Vec::new() }
    }
}

pub(super) struct Extraction<'a> {
    library: &'a Library,
    hints: &'a Hints,
    digest: &'a str,
    /// How much of the file's weight limit is left.
    room: u64,
    attachments: usize,
    scans: usize,
    bytes_handled: u64,
}

impl<'a> Extraction<'a> {
    /// Reads one file. An error means a failure that may be temporary.
    pub(super) async fn of(
        library: &'a Library,
        path: &str,
        digest: &'a str,
        file: File,
        hints: &'a Hints,
    ) -> Result<Extracted, Fault> {
        if path.ends_with(TOO_LARGE) {
            let cause =
                "the mail is still on the server; save its attachments, and add them as files";
            return Ok(Extract::unreadable(cause).into());
        }
        let room = if is_mail(path) { MAIL_WEIGHT } else { FILE_WEIGHT };
        let mut extraction =
            Self { library, hints, digest, room, attachments: 0, scans: 0, bytes_handled: 0 };
        extraction.about_to_handle(&file)?;
        extraction.part(path, file, 0).await
    }

    fn about_to_handle(&mut self, file: &File) -> Result<(), Fault> {
        self.bytes_handled += file.metadata().cannot("read it")?.len();
        if self.bytes_handled > RISKY_BYTES && self.library.attempts().insert(self.digest.into()) {
            let cache = &self.library.handles.readings;
            let earlier = cache.get(&ATTEMPTS, self.digest)?.unwrap_or(0);
            cache.put(&ATTEMPTS, self.digest, &(earlier + 1))?;
        }
        Ok(())
    }

    /// Reads the file itself or one attachment, together with everything that is attached to it.
    async fn part(&mut self, name: &str, file: File, depth: usize) -> Result<Extracted, Fault> {
        let mut whole = Extracted::from(self.read_with_ocr(name, file).await?);
        self.room = self.room.saturating_sub(whole.extract.weight());
        if whole.extract.unreadable.is_none() && !whole.extract.scans.is_empty() {
            let place = counted(whole.extract.scans.len(), "page");
            whole.unreadable_parts.push((place, "OCR has not read them".into()));
        }
        if whole.extract.unreadable.is_none() && !whole.extract.noisy.is_empty() {
            let place = counted(whole.extract.noisy.len(), "page");
            whole.unreadable_parts.push((place, "OCR cannot make out their words".into()));
        }
        let mut attached = Vec::new();
        for (name, content) in std::mem::take(&mut whole.extract.attachments) {
            let place = format!("attachment {:.80}", one_line(&name));
            let Extracted { extract: mut inner, unreadable_parts } =
                self.attachment(&name, content, depth + 1).await?;
            let parts = unreadable_parts.into_iter();
            whole.unreadable_parts.extend(inner.unreadable.map(|cause| (place.clone(), cause)));
            whole
                .unreadable_parts
                .extend(parts.map(|(at, cause)| (format!("{place}, {at}"), cause)));
            for passage in &mut inner.passages {
                passage.place = Some(located(&place, &passage.place));
            }
            let outer = &mut whole.extract;
            outer.passages.append(&mut inner.passages);
            outer.accounts.append(&mut inner.accounts);
            outer.scans.append(&mut inner.scans);
            outer.text =
                outer.text.take().and_then(|it| it.with_attachment(place.clone(), inner.text));
            attached.push((place, inner.figures));
        }
        whole.extract.figures.attach(attached);
        Ok(whole)
    }

    async fn attachment(
        &mut self,
        name: &str,
        base64: String,
        depth: usize,
    ) -> Result<Extracted, Fault> {
        self.attachments += 1;
        if depth > MAX_DEPTH || self.attachments > MAX_ATTACHMENTS {
            return Ok(Extract::unreadable("it lies too deep, or behind too many others").into());
        }
        let bytes = BASE64_STANDARD.decode(base64).map_err(io::Error::other).cannot("read it")?;
        let file = in_memory(&*bytes)?;
        drop(bytes);
        Box::pin(self.part(name, file, depth)).await
    }

    async fn read_with_ocr(&mut self, name: &str, file: File) -> Result<Extract, Fault> {
        let ocr = &self.library.handles.ocr;
        let extract = self.read(name, 0, rewound(&file)?).await?;
        if (extract.scans.is_empty() && extract.rescans.is_empty()) || !ocr.is_available() {
            return Ok(extract);
        }
        if self.scans >= MAX_SCANS_OF_A_MAIL {
            let cause = "its mail has too many scanned pages; save it, and add it as a file";
            return Ok(if extract.unreadable.is_some() {
                Extract::unreadable(cause)
            } else {
                extract
            });
        }
        let mut recognised = Recognised::default();
        for &page in extract.scans.iter().chain(&extract.rescans).take(MOST_SCANS) {
            self.scans += 1;
            recognised.0.extend(ocr.words(&file, page).await?.map(|words| (page, words)));
        }
        if recognised.0.is_empty() && extract.unreadable.is_some() {
            return Ok(Extract::unreadable("it is a picture that OCR cannot open"));
        }
        drop(extract);
        let extract = self.read_recognised(name, &file, &recognised).await?;
        if extract.noisy.is_empty() {
            return Ok(extract);
        }
        for &page in extract.noisy.iter().take(MOST_SCANS) {
            // Only a file's own pages are tried again, and not those within one picture.
            if recognised.0.contains_key(&page) {
                let words = ocr.words_of_turned(&file, page).await?;
                recognised.0.extend(words.map(|words| (page, words)));
            }
        }
        self.read_recognised(name, &file, &recognised).await
    }

    async fn read_recognised(
        &mut self,
        name: &str,
        file: &File,
        recognised: &Recognised,
    ) -> Result<Extract, Fault> {
        let words = serde_json::to_vec(recognised).cannot("read it")?;
        let both = in_memory(words.chain(File::from(rewound(file)?.0)))?;
        self.read(name, words.len(), Descriptor(both.into())).await
    }

    async fn read(
        &mut self,
        name: &str,
        recognised: usize,
        input: Descriptor,
    ) -> Result<Extract, Fault> {
        let job = ParseJob::Read {
            name: name.into(),
            hints: self.hints.clone(),
            recognised,
            room: self.room,
        };
        match self.library.handles.jobs.run_parser(job, input).await? {
            Ok(output) => {
                self.about_to_handle(&output)?;
                decode(output).await
            }
            Err(cause) => Ok(Extract::unreadable(cause)),
        }
    }
}
