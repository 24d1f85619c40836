//! Adding, listing and removing the vault's files.

use std::fs::File;
use std::sync::Arc;

use ngari_audit::{Entry, Value};
use ngari_books::Hints;
use ngari_channel::{Fault, OrFault};
use ngari_messages::kept::Listed;
use ngari_messages::requests::{Added, AddedStatus};
use ngari_report::one_line;
use ngari_vault::{Stamp, VaultPath};

use super::{Known, Library, VECTORS};
use crate::{Agent, aside};

pub(crate) fn vault_path(text: &str) -> Result<VaultPath, Fault> {
    VaultPath::parse(text).map_err(|error| {
        Fault::new(
            format!("\"{:.200}\" cannot be a path in the vault: {error}", one_line(text)),
            "Use a path such as invoices/2026/flour.pdf, from the vault's root.",
        )
    })
}

impl Agent {
    /// `by` is who offers it.
    pub(crate) async fn file(
        &self,
        by: &str,
        (path, replace): (VaultPath, bool),
        mut content: File,
        hints: &Hints,
    ) -> Result<Added, Fault> {
        let hashed =
            aside(move || ngari_vault::digest(&mut content).map(|digest| (digest, content)));
        let (digest, mut content) = hashed.await?.cannot("read the upload")?;
        let mut library = self.stored_library().await?;
        let twin = self.twin_of(&library, &digest).filter(|(twin, _)| !replace || *twin == path);
        let entry = Entry::new("document_offered")
            .by(by)
            .with("path", Value::private(path.as_str()))
            .with(
                "content",
                Value::Private(
                    digest.parse().map_err(|_| Fault::new("it has no digest", "Try again."))?,
                ),
            )
            .with("replace", Value::public(replace));
        self.log.append(entry.status(if twin.is_some() { "duplicate" } else { "new" })).await?;
        match twin {
            Some((_, known)) if known.unreadable.is_some() => return Ok(added(&path, &known)),
            Some((twin, known)) => {
                let reason = Some(format!("the vault has it already, as {twin}"));
                return Ok(Added {
                    status: AddedStatus::Duplicate,
                    reason,
                    ..added(&path, &known)
                });
            }
            None => {}
        }
        let (vault, offered) = (self.vault.clone(), path.clone());
        let doing = format!("store {path} in the vault");
        let stored = aside(move || vault.add(&path, &mut content, replace)).await?.cannot(doing)?;
        let added = match self.read(&mut library, &stored, hints).await {
            Ok(known) => added(&stored, &known),
            // It may be a handoff, so the mailbox must bring it again.
            Err(fault) if by == "mail" => return Err(fault),
            Err(fault) => Added::unreadable(stored.to_string(), fault.to_string()),
        };
        Ok(Added { beside: Some(offered.to_string()).filter(|_| stored != offered), ..added })
    }

    /// A file in the vault with the same bytes.
    fn twin_of(&self, library: &Library, digest: &str) -> Option<(VaultPath, Arc<Known>)> {
        let path = VaultPath::parse(library.by_digest.get(digest)?).ok()?;
        let stamp = Stamp::of(&self.vault.read(&path).and_then(|file| file.metadata()).ok()?);
        let known = library.files.get(path.as_str())?;
        (known.digest == digest && known.stamp == stamp).then(|| (path, known.clone()))
    }

    pub(crate) async fn list_documents(&self) -> Result<Vec<Listed>, Fault> {
        let library = self.library(&self.preferences().await?.1).await?;
        let bare = |path: &String, reason| {
            Ok(Listed {
                path: path.clone(),
                bytes: 0,
                reason,
                invoices: 0,
                passages: 0,
                embedded: 0,
                trust: self.trust_of(path)?,
            })
        };
        let closed = library.closed.iter().map(|(path, why)| bare(path, Some(why.clone())));
        let mut listed = closed.collect::<Result<Vec<_>, Fault>>()?;
        for (path, known) in &library.files {
            listed.push(Listed {
                bytes: known.stamp.size,
                invoices: known.reading.invoices.len(),
                passages: known.passages,
                embedded: self.store.get(&VECTORS, path)?.map_or(0, |it| it.vectors.len()),
                ..bare(path, known.unreadable.clone())?
            });
        }
        Ok(listed)
    }

    pub(crate) async fn remove_files(&self, path: &str) -> Result<Vec<String>, Fault> {
        let (path, mut library) =
            (vault_path(path)?, self.library(&self.preferences().await?.1).await?);
        let is_named = |it: &&String| {
            it.strip_prefix(path.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let all = library.files.keys().chain(library.closed.iter().map(|it| &it.0));
        let named: Vec<String> = all.filter(is_named).cloned().collect();
        if named.is_empty() {
            return Err(Fault::new(
                format!("the vault has no {path}"),
                "See `ngari documents list`.",
            ));
        }
        for name in &named {
            self.log
                .append(
                    Entry::new("document_removed").by("owner").with("path", Value::private(name)),
                )
                .await?;
            self.vault.remove(&vault_path(name)?).cannot(format!("remove {name}"))?;
            self.spaces.forget(&vault_path(name)?)?;
        }
        self.forget_files(&mut library, &named).map(|()| named)
    }
}

fn added(path: &VaultPath, known: &Known) -> Added {
    let uncounted = known.reading.unreadable.clone().filter(|_| known.unreadable.is_none());
    Added {
        path: path.to_string(),
        status: if known.unreadable.is_some() {
            AddedStatus::Unreadable
        } else {
            AddedStatus::Read
        },
        reason: known.unreadable.clone(),
        invoices: known.reading.invoices.len(),
        passages: known.passages,
        left_out: uncounted
            .into_iter()
            .chain(known.reading.left_out.iter().map(ToString::to_string))
            .collect(),
        beside: None,
        is_handoff: known.is_handoff,
    }
}
