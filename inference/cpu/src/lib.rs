//! The CPU backend. Each kernel is written once, over vectors of sixteen lanes, and compiled for
//! each set of instructions.

// In a kernel, an index picks the same register from several arrays.
#![allow(clippy::needless_range_loop)]

mod attention;
mod inputs;
mod network;
#[allow(unsafe_code)]
mod pool;
mod product;
#[allow(unsafe_code)]
mod simd;
mod tiles;

use std::io;

use ngari_transformer::{Backend, Weights};

use crate::network::Network;
use crate::simd::{Set, with_simd};

/// How many tokens go through the network together.
const BATCH: usize = 128;

/// Instructions that this processor has.
#[derive(Clone, Copy)]
pub struct Instructions(Set);

impl Instructions {
    /// The fastest comes last.
    pub fn available() -> Vec<Self> {
        Set::available().map(Self).collect()
    }

    pub fn best() -> Self {
        Self(Set::available().last().unwrap_or(Set::Plain(simd::Plain)))
    }

    pub fn name(self) -> &'static str {
        with_simd!(self.0, simd => simd::Simd::name(simd))
    }

    /// The weights must fit together and have usual heads.
    pub fn backend(
        self,
        weights: Weights,
        pages: usize,
        threads: usize,
    ) -> io::Result<Box<dyn Backend>> {
        with_simd!(self.0, simd => Ok(Box::new(Network::new(simd, weights, pages, threads)?)))
    }
}
