//! Reading a model's files.

use std::fs::{self, File};
use std::io::BufReader;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use candle_core::quantized::QTensor;
use candle_core::quantized::gguf_file::{Content, Value};
use candle_core::{Device, Tensor};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::Error;

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    serde_json::from_slice(&fs::read(path).map_err(Error::io(path))?).map_err(Error::damaged(path))
}

/// The folder's files with this ending, in the order of their names.
pub(crate) fn ending_in(folder: &Path, ending: &str) -> Result<Vec<PathBuf>, Error> {
    let entries = folder.read_dir().map_err(Error::io(folder))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == ending));
    paths.sort();
    Ok(paths)
}

/// A name for what is derived from these files, which changes when any of them does.
pub(crate) fn fingerprint(paths: &[PathBuf]) -> Result<String, Error> {
    let mut digest = Sha256::new();
    for path in paths {
        let metadata = path.metadata().map_err(Error::io(path))?;
        digest.update(path.as_os_str().as_encoded_bytes());
        digest.update(format!(
            "\0{} {} {}",
            metadata.len(),
            metadata.mtime(),
            metadata.mtime_nsec()
        ));
    }
    Ok(hex::encode(&digest.finalize()[..12]))
}

pub(crate) struct Gguf {
    pub(crate) path: PathBuf,
    pub(crate) content: Content,
    reader: BufReader<File>,
}

impl Gguf {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let mut reader = BufReader::new(File::open(path).map_err(Error::io(path))?);
        let content = Content::read(&mut reader).map_err(Error::damaged(path))?;
        Ok(Self { path: path.into(), content, reader })
    }

    pub(crate) fn value(&self, key: &str) -> Option<&Value> {
        self.content.metadata.get(key)
    }

    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.value(key)?.to_string().ok().map(String::as_str)
    }

    pub(crate) fn count(&self, key: &str) -> Option<usize> {
        self.value(key)?.to_u64().ok()?.try_into().ok()
    }

    pub(crate) fn has(&self, tensor: &str) -> bool {
        self.content.tensor_infos.contains_key(tensor)
    }

    pub(crate) fn tensor(&mut self, name: &str) -> Result<QTensor, Error> {
        self.content
            .tensor(&mut self.reader, name, &Device::Cpu)
            .map_err(Error::damaged(&self.path))
    }

    pub(crate) fn floats(&mut self, name: &str) -> Result<Tensor, Error> {
        Ok(self.tensor(name)?.dequantize(&Device::Cpu)?)
    }
}
