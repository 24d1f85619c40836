//! Where a model runs, and whether it fits there.

use std::fmt;
use std::num::NonZeroUsize;

use ngari_cpu::Instructions;
#[cfg(feature = "cuda")]
use ngari_cuda::Gpu;
use ngari_transformer::{Backend, Weights};

use crate::reference::Reference;
use crate::source::Source;
use crate::{Error, Options, memory};

/// What is allowed beside the weights and the KV cache, on the CPU and on a GPU: for a batch's
/// buffers, the tokenizer, and the GPU's driver.
const BESIDE: [usize; 2] = [192 << 20, 448 << 20];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// A GPU if there is one that the model fits, and else the CPU.
    #[default]
    Auto,
    Cpu,
    Cuda,
    /// candle's own operations: slow, and plain.
    Reference,
}

#[derive(Clone, Debug)]
pub struct Placement {
    /// `cpu`, `cuda` or `reference`.
    pub device: &'static str,
    /// The instructions or the GPU's name.
    pub detail: String,
    /// Why [`Device::Auto`] took no GPU.
    pub no_gpu: Option<String>,
    /// What was allocated on the GPU.
    pub gpu_bytes: Option<usize>,
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.device, self.detail)?;
        self.no_gpu.iter().try_for_each(|cause| write!(f, ", since {cause}"))
    }
}

pub(crate) enum Place {
    Cpu {
        no_gpu: Option<String>,
    },
    #[cfg(feature = "cuda")]
    Gpu(Gpu),
    Reference,
}

fn fit(source: &Source, pages: usize, beside: usize, free: usize) -> Result<(), Error> {
    let needed = source.bytes()? + pages * source.shape.page_bytes() + beside;
    (needed <= free).then_some(()).ok_or(Error::TooBig {
        needed,
        free,
        context: source.shape.context,
    })
}

#[cfg(feature = "cuda")]
fn gpu(source: &Source, pages: usize, free: usize) -> Result<Place, Error> {
    let gpu = Gpu::open().map_err(|cause| Error::NoGpu(cause.to_string()))?;
    if !source.shape.has_usual_heads() {
        return Err(Error::NoGpu(format!("no kernel takes heads of {}", source.shape.head_size)));
    }
    let free = if gpu.shares_memory { free } else { gpu.free_bytes()? };
    fit(source, pages, BESIDE[1], free).map(|()| Place::Gpu(gpu))
}

#[cfg(not(feature = "cuda"))]
fn gpu(_: &Source, _: usize, _: usize) -> Result<Place, Error> {
    Err(Error::NoGpu("this build has no CUDA backend".into()))
}

impl Place {
    pub(crate) fn choose(source: &Source, pages: usize, options: &Options) -> Result<Self, Error> {
        let free = memory::available().min(options.memory.unwrap_or(usize::MAX));
        let no_gpu = match options.device {
            Device::Cuda => return gpu(source, pages, free),
            Device::Auto => match gpu(source, pages, free) {
                Ok(place) => return Ok(place),
                Err(Error::NoGpu(cause)) => Some(cause),
                Err(error) => Some(format!("on the GPU {error}")),
            },
            Device::Cpu | Device::Reference => None,
        };
        fit(source, pages, BESIDE[0], free)?;
        Ok(match options.device != Device::Reference && source.shape.has_usual_heads() {
            true => Self::Cpu { no_gpu },
            false => Self::Reference,
        })
    }

    pub(crate) fn backend(
        self,
        source: &Source,
        weights: Weights,
        pages: usize,
        threads: NonZeroUsize,
    ) -> Result<(Box<dyn Backend>, Placement), Error> {
        let on = |device, detail| Placement { device, detail, no_gpu: None, gpu_bytes: None };
        match self {
            Self::Cpu { no_gpu } => {
                let best = Instructions::best();
                let backend = best.backend(weights, pages, threads.get()).map_err(Error::failed)?;
                Ok((backend, Placement { no_gpu, ..on("cpu", best.name().into()) }))
            }
            #[cfg(feature = "cuda")]
            Self::Gpu(gpu) => {
                let (name, gpu_bytes) = (gpu.name.clone(), Some(Gpu::bytes_for(&weights, pages)));
                Ok((gpu.backend(&weights, pages)?, Placement { gpu_bytes, ..on("cuda", name) }))
            }
            Self::Reference => {
                drop(weights);
                let reference = Reference::load(source, pages)?;
                let placement = on("reference", reference.describe());
                Ok((Box::new(reference), placement))
            }
        }
    }
}
