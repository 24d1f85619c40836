//! A collaborator's side. It needs no node on this machine.
//!
//! The other vault may be Nabu, whose answers have other fields, so they stay plain JSON here.

use std::path::{Path, PathBuf};

use ngari_collaborator::{Found, Profiles, Remote};
use ngari_error::{Fault, OrFault};
use ngari_rendering::one_line;
use ngari_terminal::outcome::{Outcome, labelled, local_time, table};
use ngari_vault::VaultPath;
use ngari_vault_api::Operation;
use serde_json::{Value, json};

use super::error::VaultCommandError;
use super::{succeeded, variable};
use crate::commands::settings::secret;

pub(super) fn profiles() -> Result<Profiles, Fault> {
    let home = dirs::home_dir().ok_or(VaultCommandError::NoHome)?;
    Ok(Profiles::new(variable("NABU_CREDENTIALS_DIR").map(Into::into), &home))
}

pub(super) fn their_path(path: &str) -> Result<VaultPath, Fault> {
    VaultPath::parse(path)
        .map_err(|cause| VaultCommandError::InvalidPath { cause: cause.to_string() }.into())
}

pub(super) fn redeem(invite: Option<String>) -> Result<Outcome, Fault> {
    let invite = invite.map_or_else(|| secret("invite", "Invite: "), Ok)?;
    let (profile, file) = ngari_collaborator::redeem(&invite, &profiles()?)?;
    let shown = labelled(&[
        ("Vault", &profile.base),
        ("Folder", &profile.root),
        ("May", if profile.writes { "read and write" } else { "read" }),
        ("Until", &local_time(profile.expires_at)),
        ("Profile", &file.display().to_string()),
    ]);
    Ok(Outcome::new(
        json!({ "profile": profile, "file": file }),
        shown + "\n\nUse it with `ngari vault read` or `ngari vault mcp --url`.",
    ))
}

pub(super) fn list() -> Result<Outcome, Fault> {
    let all = profiles()?.all();
    let row = |Found { file, profile }: &Found| {
        let [base, root, until] = match profile {
            Ok(it) => [it.base.clone(), it.root.clone(), local_time(it.expires_at)],
            Err(flaw) => [String::new(), String::new(), format!("unusable: {flaw}")],
        };
        vec![base, root, until, file.display().to_string()]
    };
    let fields = |Found { file, profile }: &Found| json!({ "file": file.display().to_string(), "profile": profile.as_ref().ok(), "flaw": profile.as_ref().err() });
    let shown = table(
        &["Vault", "Folder", "Until", "File"],
        all.iter().map(row).collect(),
        "Nobody has shared a folder with you.",
    );
    Ok(Outcome::new(json!({ "profiles": Vec::from_iter(all.iter().map(fields)) }), shown))
}

pub(super) fn read(
    path: &str,
    out: Option<PathBuf>,
    url: Option<String>,
) -> Result<Outcome, Fault> {
    let (path, profiles) = (their_path(path)?, profiles()?);
    let named = Remote::new(&url.map_or_else(|| profiles.only_base(), Ok)?, None)?;
    let remote = Remote::verified(&profiles.select(named.base(), Some(&path), false)?)?;
    if let Some(out) = out {
        return save(remote.download(path.as_str())?, &out);
    }
    let operation = if path.as_str().to_lowercase().ends_with(".md") {
        Operation::ReadNote
    } else {
        Operation::ListFolder
    };
    let reply = remote.perform(operation, &json!({ "path": path.as_str() }))?;
    if reply.status == 404 {
        return Err(VaultCommandError::NotFound { path: path.to_string() }.into());
    }
    let answer = succeeded(&reply)?;
    let folder = &answer["folder"];
    let paths = (items(folder, "folders").map(|it| format!("{}/", text(it, "path"))))
        .chain(items(folder, "notes").map(|it| text(it, "relPath").into()))
        .chain(items(folder, "files").filter_map(Value::as_str).map(String::from));
    let listing = Vec::from_iter(paths.map(|path| one_line(&path))).join("\n");
    let listing = if listing.is_empty() { "The folder is empty.".into() } else { listing };
    Ok(Outcome::new(&answer, answer["note"]["rawMarkdown"].as_str().unwrap_or(&listing)))
}

fn text<'a>(answer: &'a Value, field: &str) -> &'a str {
    answer[field].as_str().unwrap_or_default()
}

fn items<'a>(answer: &'a Value, field: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    answer[field].as_array().into_iter().flatten()
}

/// Writes the whole file or nothing, and never replaces another file.
fn save(mut content: impl std::io::Read, out: &Path) -> Result<Outcome, Fault> {
    let mut write = || {
        let mut draft = tempfile::NamedTempFile::new_in(out.parent().unwrap_or(Path::new(".")))?;
        let bytes = std::io::copy(&mut content, &mut draft)?;
        std::io::Result::Ok(draft.persist_noclobber(out).map(|_| bytes)?)
    };
    let bytes = write().cannot(format!("save {}", out.display()))?;
    Ok(Outcome::new(
        json!({ "bytes": bytes }),
        format!("Saved {bytes} bytes as {}.", out.display()),
    ))
}
