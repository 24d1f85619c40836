//! The keys and values of the tokens that the model has read.

use candle_core::{DType, Device, Result, Tensor};

use crate::shape::Shape;

/// Room grows by this many tokens at a time.
const STEP: usize = 256;

pub(crate) struct Cache {
    pub(crate) tokens: Vec<u32>,
    /// Keys then values for each layer, as (heads, room, head size).
    planes: Vec<Tensor>,
}

impl Cache {
    pub(crate) fn new(shape: &Shape) -> Result<Self> {
        let empty =
            |_| Tensor::zeros((shape.kv_heads, STEP, shape.head_size), DType::F32, &Device::Cpu);
        Ok(Self {
            tokens: Vec::new(),
            planes: (0..shape.layers * 2).map(empty).collect::<Result<_>>()?,
        })
    }

    /// Writes `new` after the tokens that have been read, and returns the whole plane.
    pub(crate) fn extend(&mut self, plane: usize, new: &Tensor) -> Result<Tensor> {
        let (start, plane) = (self.tokens.len(), &mut self.planes[plane]);
        let end = start + new.dim(1)?;
        if end > plane.dim(1)? {
            *plane = plane
                .pad_with_zeros(1, 0, end.next_multiple_of(STEP) - plane.dim(1)?)?
                .contiguous()?;
        }
        plane.slice_set(&new.contiguous()?, 1, start)?;
        plane.narrow(1, 0, end)
    }

    /// At half precision, for saving.
    pub(crate) fn export(&self) -> Result<Vec<Tensor>> {
        let used = |plane: &Tensor| plane.narrow(1, 0, self.tokens.len())?.to_dtype(DType::F16);
        self.planes.iter().map(used).collect()
    }

    pub(crate) fn import(&mut self, tokens: &[u32], planes: &[Tensor]) -> Result<()> {
        self.tokens.clear();
        if planes.len() != self.planes.len()
            || planes.iter().any(|p| p.dim(1).ok() != Some(tokens.len()))
        {
            candle_core::bail!("the saved prompt does not fit the model");
        }
        for (index, plane) in planes.iter().enumerate() {
            self.extend(index, &plane.to_dtype(DType::F32)?)?;
        }
        self.tokens = tokens.to_vec();
        Ok(())
    }
}
