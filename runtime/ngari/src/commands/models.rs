//! `ngari models`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use indicatif::HumanBytes;
use ngari_catalog::Pin;
use ngari_error::{Fault, OrFault};
use ngari_inference_service::explain;
use ngari_rendering::{Block, Column, Document, Table};
use ngari_service::{StateFolder, is_name, is_repository};
use ngari_terminal::outcome::Outcome;
use nix::sys::stat::{Mode, umask};
use serde_json::json;

use crate::arguments::{Import, Models};
use crate::command_errors::ModelImportError;
use crate::model_cache::{CachedModels, Shelved};
use crate::progress::Meter;

pub(super) fn run(state: &StateFolder, command: Models) -> Result<Outcome, Fault> {
    let cached = CachedModels::of(state)?;
    if matches!(command, Models::Pull { .. } | Models::Add { .. }) {
        // On the appliance, `inference` reads as another user than the one that owns the files.
        umask(Mode::S_IWGRP | Mode::S_IWOTH);
    }
    match command {
        Models::List => list(&cached),
        Models::Pull { repository, import } => {
            imported(&cached, pull(&cached, &repository, &import)?)
        }
        Models::Add { path, name, import } => {
            imported(&cached, add(&cached, &path, name, &import)?)
        }
        Models::Use { name } => {
            let folder = cached.folder_of(&name)?;
            ngari_inference::inspect(&folder).map_err(explain)?;
            cached.choose(&cached.describe(folder.clone())?.name)?;
            let text = format!("From its next start, the node uses {name}.");
            Ok(Outcome::new(cached.describe(folder)?, text))
        }
        Models::Remove { name } => {
            let model = cached.describe(cached.folder_of(&name)?)?;
            cached.remove(&model.folder)?;
            let mut text = format!("Removed {name}.");
            if model.chosen {
                text += match is_repository(&model.name) {
                    true => " It is still the node's model, and is downloaded at its next start.",
                    false => {
                        " It is still the node's model: add it again, or `ngari models use` another."
                    }
                };
            }
            Ok(Outcome::new(json!({ "removed": model.name }), text))
        }
    }
}

fn list(cached: &CachedModels) -> Result<Outcome, Fault> {
    let (models, chosen) = (cached.list()?, cached.chosen()?);
    let mut document = Document::paragraph(match models.iter().any(|model| model.chosen) {
        true => format!("The node starts with {chosen}."),
        false => format!("The node starts with {chosen}, which is not here yet."),
    });
    let columns = vec![
        Column::text("Model"),
        Column::figures("Size"),
        Column::text("Runs as"),
        Column::text("SHA-256"),
    ];
    let row = |model: &Shelved| {
        let (format, digest) = (model.quantisation.unwrap_or("stored"), model.sha256.as_deref());
        let size = HumanBytes(model.bytes).to_string();
        vec![model.name.clone(), size, format.into(), digest.unwrap_or("not pinned").into()]
    };
    if !models.is_empty() {
        document.push(Block::Table(Table { columns, rows: models.iter().map(row).collect() }));
    }
    Ok(Outcome::new(json!({ "chosen": chosen, "models": models }), document.to_text()))
}

fn imported(cached: &CachedModels, folder: PathBuf) -> Result<Outcome, Fault> {
    let model = cached.describe(folder)?;
    let (name, digest) = (&model.name, model.sha256.as_deref().unwrap_or_default());
    let mut text = format!("{name} is here, pinned to the SHA-256 {digest}.");
    if !model.chosen {
        text += &format!("\nTo have the node start with it, run `ngari models use {name}`.");
    }
    Ok(Outcome::new(model, text))
}

/// Checks that the model could run and is the one expected, and pins it.
fn pin(folder: &Path, name: &str, import: &Import) -> Result<(), Fault> {
    let reading = format!("read {}", folder.display());
    let sha256 = ngari_inference::inspect(folder).map_err(explain)?.digest().cannot(&reading)?;
    let earlier = Pin::of(folder).cannot(&reading)?;
    let expected = import.sha256.map(|it| it.to_string());
    let mut expected = expected.iter().chain(earlier.as_ref().map(|pin| &pin.sha256));
    if let Some(expected) = expected.find(|expected| **expected != sha256) {
        return Err(ModelImportError::WrongDigest {
            name: name.into(),
            found: sha256,
            expected: expected.clone(),
        }
        .into());
    }
    let quantisation = import.quantise.or(earlier.and_then(|pin| pin.quantisation));
    let pin = Pin { name: name.into(), sha256, quantisation };
    pin.save(folder).cannot(format!("write to {}", folder.display()))
}

fn pull(cached: &CachedModels, repository: &str, import: &Import) -> Result<PathBuf, Fault> {
    if !is_repository(repository) {
        return Err(ModelImportError::NotARepository { repository: repository.into() }.into());
    }
    let (meter, sha256) = (Meter::default(), import.sha256.map(|it| it.to_string()));
    let report = |now| meter.show(&now);
    let folder = ngari_courier::hub::fetch(
        &cached.cache,
        repository,
        sha256.as_deref(),
        ngari_inference_service::check_description,
        &report,
    )?;
    pin(&folder, repository, import).map(|()| folder)
}

fn add(
    cached: &CachedModels,
    path: &Path,
    name: Option<String>,
    import: &Import,
) -> Result<PathBuf, Fault> {
    let files = ngari_inference::inspect(path).map_err(explain)?;
    let whole = path.canonicalize().cannot(format!("open {}", path.display()))?;
    let own = if path.is_dir() { whole.file_name() } else { path.file_stem() };
    let name = name.unwrap_or_else(|| own.unwrap_or_default().to_string_lossy().replace(' ', "-"));
    if !is_name(&name)
        || ["auto", "none"].contains(&&*name)
        || name.contains("--")
        || name.ends_with(".partial")
    {
        return Err(ModelImportError::InvalidName { name }.into());
    }
    let folder = cached.cache.download_of(&name);
    if folder.exists() {
        return Err(ModelImportError::NameTaken { name }.into());
    }
    let partial = folder.with_added_extension("partial");
    let copying = format!("copy the model to {}", folder.display());
    // Not `fs::copy`: the file's own mode might keep `inference` from reading it.
    let copy = |from: &PathBuf| {
        let is_gguf = matches!(files, ngari_catalog::Files::Gguf(_));
        let name =
            if is_gguf { "model.gguf".as_ref() } else { from.file_name().unwrap_or_default() };
        let mut to = File::create(partial.join(name))?;
        io::copy(&mut File::open(from)?, &mut to).and_then(|_| to.sync_all())
    };
    let _ = fs::remove_dir_all(&partial);
    let copied =
        fs::create_dir_all(&partial).and_then(|()| files.paths().iter().try_for_each(copy));
    let added = copied.cannot(&copying).and_then(|()| pin(&partial, &name, import));
    let added = added.and_then(|()| fs::rename(&partial, &folder).cannot(&copying));
    added.inspect_err(|_| drop(fs::remove_dir_all(&partial))).map(|()| folder)
}
