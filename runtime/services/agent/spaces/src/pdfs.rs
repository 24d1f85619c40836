//! Versioned PDFs. The newest is a file in the vault, and each is also kept out of sight.
//!
//! One whose file is gone is archived, and a file that differs from the last version is the next.
//! So the disk alone says how a document stands, after a crash too.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use jiff::Timestamp;
use ngari_agent_api::vault::Reply;
use ngari_audit::Value as Logged;
use ngari_channel::Descriptor;
use ngari_error::{Fault, OrFault};
use ngari_store::Table;
use ngari_vault::{Vault, VaultPath};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::principal::{Principal, Role};
use crate::quota::file_cost;
use crate::refusal::{Outcome, Refusal};
use crate::request::Request;
use crate::{Spaces, aside};

pub(crate) const VERSIONS: Table<Vec<Version>> = Table::new("vault pdfs");

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Version {
    pub(crate) version: u32,
    pub(crate) sha256: String,
    pub(crate) size: u64,
    /// Nothing for one that was put there on the disk.
    #[serde(rename = "uploadedAt")]
    pub(crate) uploaded_at: Option<Timestamp>,
}

struct History {
    path: VaultPath,
    versions: Vec<Version>,
    is_archived: bool,
    /// The file in the vault, if it is the last version and no copy of it is kept yet.
    unkept: Option<File>,
}

#[derive(Deserialize)]
struct Which {
    version: Option<i64>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase", tag = "action")]
enum Action {
    Archive,
    Restore,
}

async fn measured(mut file: File, version: u32) -> Result<(Version, File), Fault> {
    let measure = move || {
        let (sha256, size) = (ngari_vault::digest(&mut file)?, file.metadata()?.len());
        io::Result::Ok((Version { version, sha256, size, uploaded_at: None }, file))
    };
    aside(measure).await?.cannot("read a PDF")
}

impl History {
    fn last(&self) -> u32 {
        self.versions.len() as u32
    }

    /// A space shares no version that its preview did not show, unless that was uploaded since.
    /// A read-only link has only the last.
    fn shown_to(&self, who: &Principal) -> impl Iterator<Item = &Version> {
        let (since, is_a_visitor) = (who.since, who.role == Role::Visitor);
        self.versions
            .iter()
            .filter(move |it| it.version == self.last() || !is_a_visitor && it.uploaded_at >= since)
    }

    fn reply(&self, status: u16, request: &Request) -> Reply {
        let Self { path, is_archived, .. } = self;
        let versions = Vec::from_iter(self.shown_to(&request.who));
        let document = json!({ "relPath": path.as_str(), "version": self.last(), "archived": is_archived, "versions": versions });
        Reply::new(status, &json!({ "document": document }))
    }
}

fn publish(vault: &Vault, path: &VaultPath, version: u32) -> io::Result<()> {
    vault.write(path, &mut vault.read(&path.version(version))?, true)
}

impl Spaces {
    async fn history(&self, request: &Request) -> Outcome<History> {
        let path = request.file_path(request.text("documentId")?)?;
        if !path.as_str().to_lowercase().ends_with(".pdf") {
            return Err(Refusal::bad(
                "INVALID_PATH",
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

    /// Before the file in the vault is replaced or removed.
    async fn keep_last(&self, history: &mut History) -> Result<(), Fault> {
        let Some(mut file) = history.unkept.take() else { return Ok(()) };
        let (vault, copy) = (self.vault.clone(), history.path.version(history.last()));
        aside(move || vault.write(&copy, &mut file, true)).await?.cannot("keep a version")?;
        self.store.put(&VERSIONS, history.path.as_str(), &history.versions)
    }

    pub(crate) async fn upload_pdf(
        &self,
        request: &Request,
        upload: Option<Descriptor>,
    ) -> Outcome {
        let (mut history, mut start) = (self.history(request).await?, [0; 5]);
        let is_pdf = |file: &File| file.read_exact_at(&mut start, 0).is_ok() && start == *b"%PDF-";
        let file = upload.map(|it| File::from(it.0)).filter(is_pdf);
        let file = file.ok_or_else(|| Refusal::bad("INVALID_PDF", "The body is not a PDF."))?;
        if history.is_archived && request.who.role != Role::Person {
            return Err(Refusal::conflict(
                "DOCUMENT_ARCHIVED",
                "Only a person can restore this document",
                history.path.as_str(),
            ));
        }
        if history.last() > 0 {
            self.may_change(request, history.path.as_str())?;
        }
        let (version, mut file) = measured(file, history.last() + 1).await?;
        // It is stored twice: as a version, and as the file in the vault.
        self.charge(request, &history.path, 2 * file_cost(version.size)).await?;
        self.keep_last(&mut history).await?;
        if request.who.is_agent() {
            self.label(history.path.as_str(), Some(&version.sha256), &request.who.id)?;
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
        self.change(request, &history.path, about, write).await?;
        history.versions.push(Version { uploaded_at: Some(Timestamp::now()), ..version });
        history.is_archived = false;
        self.store.put(&VERSIONS, history.path.as_str(), &history.versions)?;
        Ok(history.reply(201, request))
    }

    /// Its history, or one version's bytes.
    pub(crate) async fn read_pdf(&self, request: &Request) -> Outcome {
        let (Which { version }, mut history) = (request.fields()?, self.history(request).await?);
        request.may_open(history.path.as_str())?;
        if history.last() == 0 || history.is_archived && request.who.role != Role::Person {
            return Err(request.missing("Document"));
        }
        let Some(asked) = version else { return Ok(history.reply(200, request)) };
        let number =
            history.shown_to(&request.who).map(|it| it.version).find(|it| i64::from(*it) == asked);
        let number = number.ok_or_else(|| request.missing("Version"))?;
        let file = match history.unkept.take().filter(|_| number == history.last()) {
            Some(file) => file,
            None => self
                .vault
                .read(&history.path.version(number))
                .map_err(|_| request.missing("Version"))?,
        };
        Ok(Reply {
            file: Some(Descriptor(file.into())),
            ..Reply::new(200, &json!({ "path": history.path.as_str() }))
        })
    }

    pub(crate) async fn archive_pdf(&self, request: &Request) -> Outcome {
        let (to_archive, mut history) =
            (request.fields::<Action>()? == Action::Archive, self.history(request).await?);
        let last = Some(history.last())
            .filter(|last| *last > 0)
            .ok_or_else(|| request.missing("Document"))?;
        if to_archive != history.is_archived {
            self.keep_last(&mut history).await?;
            let about = Some(("archived", Logged::public(to_archive)));
            let work = move |vault: &Vault, path: &VaultPath| {
                if to_archive { vault.remove_file(path) } else { publish(vault, path, last) }
            };
            self.change(request, &history.path, about, work).await?;
            history.is_archived = to_archive;
        }
        Ok(history.reply(200, request))
    }
}
