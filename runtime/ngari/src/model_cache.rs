//! The models in the cache, and the owner's choice among them.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ngari_catalog::{Files, Pin, Quantisation};
use ngari_error::{Fault, OrFault};
use ngari_service::{ModelCache, ModelSource, StateFolder, is_name, is_repository};
use serde::Serialize;

use crate::arguments::model_cache;
use crate::node_errors::NodeCommandError;

pub(crate) struct CachedModels<'a> {
    state: &'a StateFolder,
    pub(crate) cache: ModelCache,
}

#[derive(Serialize)]
pub(crate) struct Shelved {
    pub(crate) name: String,
    /// Nothing if it came there by hand, or if its pin is damaged.
    pub(crate) sha256: Option<String>,
    pub(crate) quantisation: Option<&'static str>,
    pub(crate) bytes: u64,
    /// The node starts with it, unless `--model` names another.
    pub(crate) chosen: bool,
    pub(crate) folder: PathBuf,
}

impl<'a> CachedModels<'a> {
    pub(crate) fn of(state: &'a StateFolder) -> Result<Self, Fault> {
        Ok(Self { state, cache: model_cache()? })
    }

    pub(crate) fn chosen(&self) -> Result<String, Fault> {
        let path = self.state.chosen_model();
        match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(ModelSource::DEFAULT.into()),
            read => Ok(read.cannot(format!("read {}", path.display()))?.trim().into()),
        }
    }

    pub(crate) fn choose(&self, name: &str) -> Result<(), Fault> {
        let path = self.state.chosen_model();
        let partial = path.with_extension("partial");
        let written = fs::create_dir_all(&self.state.0)
            .and_then(|()| fs::write(&partial, format!("{name}\n")))
            .and_then(|()| File::open(&partial)?.sync_all());
        written
            .and_then(|()| fs::rename(partial, &path))
            .cannot(format!("write {}", path.display()))
    }

    /// Reads the value of `--model`. A chosen model that has gone stops only `inference`.
    pub(crate) fn source(&self, text: &str) -> Result<ModelSource, Fault> {
        let added = |name: &str| ModelSource::Path(self.cache.download_of(name));
        match text {
            "auto" => Ok(match self.chosen()? {
                name if is_repository(&name) => ModelSource::Hub(name),
                name => added(&name),
            }),
            _ => ModelSource::parse(text)
                .or_else(|fault| self.folder_of(text).map(|_| added(text)).or(Err(fault))),
        }
    }

    pub(crate) fn folder_of(&self, name: &str) -> Result<PathBuf, Fault> {
        let folder = self.cache.download_of(name);
        ((is_name(name) || is_repository(name)) && folder.is_dir())
            .then_some(folder)
            .ok_or_else(|| NodeCommandError::NoSuchModel { name: name.into() }.into())
    }

    pub(crate) fn describe(&self, folder: PathBuf) -> Result<Shelved, Fault> {
        let pin = Pin::of(&folder).ok().flatten();
        let files = Files::of(&folder).ok().flatten();
        let sizes = files.iter().flat_map(Files::paths).filter_map(|path| path.metadata().ok());
        let unpinned = || folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let usual = matches!(files, Some(Files::Safetensors(_))).then_some(Quantisation::Q8_0);
        Ok(Shelved {
            name: pin.as_ref().map_or_else(unpinned, |pin| pin.name.clone()),
            quantisation: pin
                .as_ref()
                .and_then(|pin| pin.quantisation)
                .or(usual)
                .map(Quantisation::name),
            sha256: pin.map(|pin| pin.sha256),
            bytes: sizes.map(|file| file.len()).sum(),
            chosen: folder == self.cache.download_of(&self.chosen()?),
            folder,
        })
    }

    pub(crate) fn list(&self) -> Result<Vec<Shelved>, Fault> {
        let entries = self.cache.downloads().read_dir().into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        folders.retain(|folder| folder.is_dir() && folder.extension() != Some("partial".as_ref()));
        folders.sort();
        folders.into_iter().map(|folder| self.describe(folder)).collect()
    }

    pub(crate) fn remove(&self, folder: &Path) -> Result<(), Fault> {
        let (prepared, partial) = (self.cache.prepared(), folder.with_added_extension("partial"));
        let removing = format!("remove {}", folder.display());
        if prepared.exists() {
            ngari_catalog::remove_derived(&prepared, folder).cannot(&removing)?;
        }
        // Half of a model is never left under its name.
        let _ = fs::remove_dir_all(&partial);
        fs::rename(folder, &partial).and_then(|()| fs::remove_dir_all(&partial)).cannot(removing)
    }
}
