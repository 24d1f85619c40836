//! Launching a product, by the kernel that suits its number of tokens.

use bytemuck::Zeroable;
use ngari_transformer::Error;

use crate::arguments::{Address, Product};
use crate::driver::{Gpu, Kernel};
use crate::memory::Matrix;

/// `matvec` keeps a token in the 48 KiB of shared memory that any kernel may have.
pub(crate) const WIDEST: usize = 30_720;

/// As many blocks of `matvec` as a multiprocessor has registers for.
const RESIDENT: u32 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Output {
    Set,
    Add,
    Gate,
}

pub(crate) struct Multiplier<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) tokens: u32,
    pub(crate) epsilon: f32,
    pub(crate) encoded: Address,
    pub(crate) factors: Address,
}

impl Multiplier<'_> {
    /// `norm` is the weights of the inputs' RMS norm, or 0.
    pub(crate) fn multiply(
        &self,
        matrices: &[Matrix],
        (inputs, norm): (Address, Address),
        (output, out): (Output, Address),
    ) -> Result<(), Error> {
        let Self { gpu, tokens, epsilon, encoded, factors } = *self;
        let mut product = Product {
            inputs,
            norm,
            out,
            encoded,
            factors,
            tokens,
            width: matrices[0].width,
            output: output as u32,
            epsilon,
            ..Product::zeroed()
        };
        for (place, matrix) in product.matrices.iter_mut().zip(matrices) {
            *place = matrix.packed;
            product.columns = product.columns.max(place.columns);
            product.panels += place.panels;
        }
        let tiles = product.panels.div_ceil(2);
        if output == Output::Gate {
            product.panels = tiles;
        }
        if tokens == 1 {
            // Each block takes as many panels, so that all end together.
            let turns = product.panels.div_ceil(RESIDENT * gpu.multiprocessors);
            let shared = product.columns.next_multiple_of(256) * 3 / 2;
            return gpu.launch(
                Kernel::Matvec,
                (product.panels.div_ceil(turns), 1),
                shared,
                product,
            );
        }
        gpu.launch(Kernel::Encode, (tokens.next_multiple_of(8), 1), 0, product)?;
        match tokens {
            ..=16 => gpu.launch(Kernel::MatmulFew, (tiles, 1), 0, product),
            _ => {
                gpu.launch(Kernel::MatmulMany, (tokens.div_ceil(64), tiles.div_ceil(4)), 0, product)
            }
        }
    }
}
