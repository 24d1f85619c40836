//! Versioned PDFs. The newest is a file in the vault, and each is also kept out of sight.
//!
//! One whose file is gone is archived, and a file that differs from the last version is the next.
//! So the disk alone says how a document stands, after a crash too.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use jiff::Timestamp;
use ngari_audit::Value as Logged;
use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_service::run_blocking;
use ngari_store::Table;
use ngari_vault::{Vault, VaultPath};
use ngari_vault_api::Code;
use ngari_vault_api::answers::{Download, Pdf, PdfHistory, PdfOrVersion, PdfVersion};
use ngari_vault_api::requests::{ArchivePdf, PdfAction, ReadPdf, UploadPdf};

use crate::Spaces;
use crate::context::Context;
use crate::principal::{Principal, Role};
use crate::quota::file_cost;
use crate::refusal::{Outcome, Refusal};

pub(crate) const VERSIONS: Table<Vec<PdfVersion>> = Table::new("vault pdfs");

struct History {
    path: VaultPath,
    versions: Vec<PdfVersion>,
    is_archived: bool,
    /// The file in the vault, if it is the last version and no copy of it is kept yet.
    unkept: Option<File>,
}

async fn measured(mut file: File, version: u32) -> Result<(PdfVersion, File), Fault> {
    let measure = move || {
        let (sha256, size) = (ngari_vault::digest(&mut file)?, file.metadata()?.len());
        io::Result::Ok((PdfVersion { version, sha256, size, uploaded_at: None }, file))
    };
    run_blocking(measure).await?.cannot("read a PDF")
}

impl History {
    fn last(&self) -> u32 {
        self.versions.len() as u32
    }

    /// A space shares no version that its preview did not show, unless that was uploaded since.
    /// A read-only link has only the last.
    fn shown_to(&self, who: &Principal) -> impl Iterator<Item = &PdfVersion> {
        let (since, is_a_visitor) = (who.since, who.role == Role::Visitor);
        self.versions
            .iter()
            .filter(move |it| it.version == self.last() || !is_a_visitor && it.uploaded_at >= since)
    }

    fn answer(&self, context: &Context) -> Pdf {
        let document = PdfHistory {
            rel_path: self.path.to_string(),
            version: self.last(),
            archived: self.is_archived,
            versions: self.shown_to(&context.who).cloned().collect(),
        };
        Pdf { document }
    }
}

fn publish(vault: &Vault, path: &VaultPath, version: u32) -> io::Result<()> {
    vault.write(path, &mut vault.read(&path.version(version))?, true)
}

impl Spaces {
    async fn history(&self, context: &Context, document_id: &str) -> Outcome<History> {
        let path = context.file_path(document_id)?;
        if !path.as_str().to_lowercase().ends_with(".pdf") {
            return Err(Refusal::bad(
                Code::InvalidPath,
                "A document's id is its path in the vault, which ends in .pdf",
            ));
        }
        let versions = self.store.get(&VERSIONS, path.as_str())?.unwrap_or_default();
        let mut history =
            History { is_archived: !versions.is_empty(), path, versions, unkept: None };
        if let Ok(file) = self.vault.read(&history.path) {
            let (version, file) = measured(file, history.last() + 1).await?;
            history.is_archived = false;
            if history.versions.last().is_none_or(|last| last.sha256 != version.sha256) {
                history.versions.push(version);
                history.unkept = Some(file);
            }
        }
        Ok(history)
    }

    /// Keeps a copy of the last version, before the file in the vault is replaced or removed.
    async fn keep_last(&self, history: &mut History) -> Result<(), Fault> {
        let Some(mut file) = history.unkept.take() else { return Ok(()) };
        let (vault, copy) = (self.vault.clone(), history.path.version(history.last()));
        run_blocking(move || vault.write(&copy, &mut file, true))
            .await?
            .cannot("keep a version")?;
        self.store.put(&VERSIONS, history.path.as_str(), &history.versions)
    }

    pub(crate) async fn upload_pdf(
        &self,
        context: &Context,
        request: UploadPdf,
        upload: Option<Descriptor>,
    ) -> Outcome<Pdf> {
        let (mut history, mut start) = (self.history(context, &request.document_id).await?, [0; 5]);
        let is_pdf = |file: &File| file.read_exact_at(&mut start, 0).is_ok() && start == *b"%PDF-";
        let file = upload.map(|it| File::from(it.0)).filter(is_pdf);
        let file = file.ok_or_else(|| Refusal::bad(Code::InvalidPdf, "The body is not a PDF."))?;
        if history.is_archived && context.who.role != Role::Person {
            return Err(Refusal::conflict(
                Code::DocumentArchived,
                "Only a person can restore this document",
                history.path.as_str(),
            ));
        }
        if history.last() > 0 {
            self.may_change(context, history.path.as_str())?;
        }
        let (version, mut file) = measured(file, history.last() + 1).await?;
        // It is stored twice: as a version, and as the file in the vault.
        self.charge(context, &history.path, 2 * file_cost(version.size)).await?;
        self.keep_last(&mut history).await?;
        if context.who.is_agent() {
            self.label(history.path.as_str(), Some(&version.sha256), &context.who.id)?;
        }
        let (about, number) = (
            version.sha256.parse().ok().map(|it| ("content", Logged::Private(it))),
            version.version,
        );
        let write = move |vault: &Vault, path: &VaultPath| {
            vault
                .write(&path.version(number), &mut file, true)
                .and_then(|()| publish(vault, path, number))
        };
        self.change(context, &history.path, about, write).await?;
        history.versions.push(PdfVersion { uploaded_at: Some(Timestamp::now()), ..version });
        history.is_archived = false;
        self.store.put(&VERSIONS, history.path.as_str(), &history.versions)?;
        Ok(history.answer(context))
    }

    /// Gives a PDF's history, or one version's bytes.
    pub(crate) async fn read_pdf(
        &self,
        context: &Context,
        request: ReadPdf,
    ) -> Outcome<PdfOrVersion> {
        let mut history = self.history(context, &request.document_id).await?;
        context.may_open(history.path.as_str(), &request.engineering_guide_read)?;
        if history.last() == 0 || history.is_archived && context.who.role != Role::Person {
            return Err(context.missing("Document"));
        }
        let Some(asked) = request.version else {
            return Ok(PdfOrVersion::History(history.answer(context)));
        };
        let number =
            history.shown_to(&context.who).map(|it| it.version).find(|it| i64::from(*it) == asked);
        let number = number.ok_or_else(|| context.missing("Version"))?;
        let file = match history.unkept.take().filter(|_| number == history.last()) {
            Some(file) => file,
            None => self
                .vault
                .read(&history.path.version(number))
                .map_err(|_| context.missing("Version"))?,
        };
        let (path, file) = (history.path.to_string(), Descriptor(file.into()));
        Ok(PdfOrVersion::Version(Download { path, file }))
    }

    pub(crate) async fn archive_pdf(&self, context: &Context, request: ArchivePdf) -> Outcome<Pdf> {
        let to_archive = request.action == PdfAction::Archive;
        let mut history = self.history(context, &request.document_id).await?;
        let last = Some(history.last())
            .filter(|last| *last > 0)
            .ok_or_else(|| context.missing("Document"))?;
        if to_archive != history.is_archived {
            self.keep_last(&mut history).await?;
            let about = Some(("archived", Logged::public(to_archive)));
            let work = move |vault: &Vault, path: &VaultPath| {
                if to_archive { vault.remove_file(path) } else { publish(vault, path, last) }
            };
            self.change(context, &history.path, about, work).await?;
            history.is_archived = to_archive;
        }
        Ok(history.answer(context))
    }
}
