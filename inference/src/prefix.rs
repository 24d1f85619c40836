//! Keeps the KV cache of the fixed start of every prompt on disk, so that a restart need not read
//! it again. It holds nothing of a user's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use candle_core::{Device, Tensor, safetensors};
use sha2::{Digest, Sha256};

use crate::Error;

/// Raised whenever the forward pass would give other keys and values.
const VERSION: u32 = 1;

pub(crate) fn path(folder: &Path, model: &str, tokens: &[u32]) -> PathBuf {
    let mut digest = Sha256::new();
    [VERSION].iter().chain(tokens).for_each(|number| digest.update(number.to_le_bytes()));
    folder.join(format!("{model}-{}.prompt", hex::encode(&digest.finalize()[..12])))
}

/// Nothing, if it was never saved or cannot be read.
pub(crate) fn load(path: &Path) -> Option<Vec<Tensor>> {
    let mut planes = safetensors::load(path, &Device::Cpu).ok()?;
    (0..planes.len()).map(|index| planes.remove(&index.to_string())).collect()
}

/// Takes the place of the model's earlier prompts.
pub(crate) fn save(path: &Path, model: &str, planes: &[Tensor]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(Path::new("."));
    for earlier in crate::files::ending_in(folder, "prompt")? {
        if earlier.file_name().is_some_and(|name| name.to_string_lossy().starts_with(model)) {
            std::fs::remove_file(&earlier).map_err(Error::io(&earlier))?;
        }
    }
    let named: HashMap<_, _> =
        planes.iter().enumerate().map(|(n, p)| (n.to_string(), p.clone())).collect();
    let file = tempfile::NamedTempFile::new_in(folder).map_err(Error::io(folder))?;
    safetensors::save(&named, file.path())?;
    std::fs::File::open(file.path()).and_then(|file| file.sync_all()).map_err(Error::io(path))?;
    file.persist(path).map_err(|error| Error::io(path)(error.error))?;
    Ok(())
}
