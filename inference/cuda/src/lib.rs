//! The CUDA backend. The kernels are in `kernels/`, and are embedded as PTX.

mod arguments;
#[allow(unsafe_code)]
mod driver;
mod memory;
mod network;
mod product;
#[cfg(test)]
mod tests;

use ngari_transformer::{Backend, Error, Weights};

pub use crate::driver::Gpu;

impl Gpu {
    /// The size of the one allocation that `backend` makes.
    pub fn bytes_for(weights: &Weights, pages: usize) -> usize {
        memory::Memory::bytes(weights, pages)
    }

    /// The weights must fit together and have usual heads. They are copied, and not kept.
    pub fn backend(self, weights: &Weights, pages: usize) -> Result<Box<dyn Backend>, Error> {
        Ok(Box::new(network::Network::new(self, weights, pages)?))
    }
}
