//! Reading a GGUF file.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use candle_core::Device;
use candle_core::quantized::QTensor;
use candle_core::quantized::gguf_file::{Content, TensorInfo, Value};

use crate::Error;

pub(crate) struct Gguf {
    pub(crate) path: PathBuf,
    pub(crate) content: Content,
    file: File,
}

fn end_of(tensor: &TensorInfo) -> Option<u64> {
    let (kind, sizes) = (tensor.ggml_dtype, tensor.shape.dims());
    let count = sizes.iter().try_fold(1u64, |count, size| count.checked_mul(*size as u64))?;
    let bytes = (count / kind.block_size() as u64).checked_mul(kind.type_size() as u64)?;
    tensor.offset.checked_add(bytes)
}

impl Gguf {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let gguf = Self::open_header(path)?;
        let size = gguf.file.metadata().map_err(Error::io(path))?.len();
        let room = size.saturating_sub(gguf.content.tensor_data_offset);
        if !gguf.content.tensor_infos.values().all(|it| end_of(it).is_some_and(|end| end <= room)) {
            return Err(Error::damaged(path)("it is cut short"));
        }
        Ok(gguf)
    }

    /// The file may end before its tensors do.
    pub(crate) fn open_header(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::io(path))?;
        let content = Content::read(&mut BufReader::new(&file)).map_err(|error| {
            let said = crate::error::first_line(error);
            match said.strip_prefix("unknown dtype for tensor ") {
                Some(number) => {
                    Error::Unsupported(format!("the GGUF quantisation number {number}"))
                }
                None if said.contains("fill whole buffer") => {
                    Error::damaged(path)("it is cut short")
                }
                None => Error::damaged(path)(said),
            }
        })?;
        Ok(Self { path: path.into(), content, file })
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

    pub(crate) fn tensor(&self, name: &str) -> Result<QTensor, Error> {
        self.content.tensor(&mut &self.file, name, &Device::Cpu).map_err(Error::damaged(&self.path))
    }
}
