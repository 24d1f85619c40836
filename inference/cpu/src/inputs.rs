//! The inputs of a product, normed and encoded once for all panels.
//!
//! They lie in groups of `Simd::TOKENS` tokens. Within a group, the same 32 columns of each token
//! follow one another, so that a tile reads straight through.

use std::slice;

use bytemuck::{Zeroable, must_cast};
use ngari_transformer::{Format, LANES, Matrix};

use crate::BATCH;
use crate::pool::Pool;
use crate::simd::{Lanes, Simd, vectorised};

/// 32 inputs at eight bits.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Block {
    pub(crate) quants: [u32; 8],
    pub(crate) scale: f32,
    /// The inputs' sum, negated: what Q4_K's minima are multiplied by.
    pub(crate) minus_sum: f32,
    /// Where a sum starts so as to undo 128 added to each weight.
    pub(crate) less_128: i32,
    /// The same for 32, over each half of the block.
    pub(crate) less_32: [i32; 2],
}

pub(crate) type Floats = [Lanes; 2];

trait Encoded: Send {
    fn of<S: Simd>(s: S, values: [S::F; 2]) -> Self;
}

impl Encoded for Floats {
    #[inline(always)]
    fn of<S: Simd>(s: S, [a, b]: [S::F; 2]) -> Self {
        [s.lanes(a), s.lanes(b)]
    }
}

impl Encoded for Block {
    #[inline(always)]
    fn of<S: Simd>(s: S, [a, b]: [S::F; 2]) -> Self {
        let minus = s.splat(-1.0);
        let largest = s.greatest(s.max(s.max(a, b), s.max(s.mul(a, minus), s.mul(b, minus))));
        let inverse = s.splat(if largest > 1e-30 { 127.0 / largest } else { 0.0 });
        let quants: [i32; 32] = must_cast([s.round(s.mul(a, inverse)), s.round(s.mul(b, inverse))]);
        let (mut bytes, mut sums) = ([0i8; 32], [0; 2]);
        for index in 0..32 {
            bytes[index] = quants[index] as i8;
            sums[index / 16] += i32::from(bytes[index]);
        }
        // Rounding would hide a value that is not a number, so the scale carries it on.
        let scale = largest / 127.0 + 0.0 * s.sum(s.add(a, b));
        Self {
            quants: must_cast(bytes),
            scale,
            minus_sum: -scale * (sums[0] + sums[1]) as f32,
            less_128: -128 * (sums[0] + sums[1]),
            less_32: [-32 * sums[0], -32 * sums[1]],
        }
    }
}

/// Where values come from.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a, At> {
    pub(crate) tokens: usize,
    /// Sixteen columns of a token, by token and panel. Columns past the last are zero.
    pub(crate) at: At,
    /// The weights and the epsilon of an RMS norm.
    pub(crate) norm: Option<(&'a [f32], f32)>,
}

pub(crate) struct Inputs {
    pub(crate) tokens: usize,
    /// How many blocks of 32 values each token has.
    length: usize,
    blocks: Vec<Block>,
    floats: Vec<Floats>,
}

impl Inputs {
    pub(crate) fn new(widest: usize) -> Self {
        let room = BATCH * widest / 32;
        let (blocks, floats) = (bytemuck::zeroed_vec(room), bytemuck::zeroed_vec(room));
        Self { tokens: 0, length: 0, blocks, floats }
    }

    /// Encodes the source as those matrices need it. They all have one width.
    pub(crate) fn fill<'a, S: Simd>(
        &mut self,
        s: S,
        pool: &mut Pool,
        matrices: &[Matrix],
        source: &Source<impl Fn(usize, usize) -> &'a Lanes + Sync>,
    ) {
        let width = matrices[0].width();
        let filled = matrices.iter().map(|it| width.next_multiple_of(it.format().step().0)).max();
        (self.tokens, self.length) = (source.tokens, filled.unwrap_or(0) / 32);
        let (used, size) = (self.tokens * self.length, S::TOKENS * self.length);
        if matrices.iter().any(|matrix| matrix.format() == Format::F16) {
            pool.chunks(&mut self.floats[..used], size, |group, out| {
                vectorised!(s, encode(s, source, width, group, out));
            });
        }
        if matrices.iter().any(|matrix| matrix.format() != Format::F16) {
            pool.chunks(&mut self.blocks[..used], size, |group, out| {
                vectorised!(s, encode(s, source, width, group, out));
            });
        }
    }

    pub(crate) fn groups<S: Simd>(&self) -> impl Iterator<Item = (&[Block], &[Floats])> {
        fn chunks<'a, S: Simd, T>(inputs: &Inputs, all: &'a [T]) -> slice::Chunks<'a, T> {
            all[..inputs.tokens * inputs.length].chunks(S::TOKENS * inputs.length)
        }
        chunks::<S, _>(self, &self.blocks).zip(chunks::<S, _>(self, &self.floats))
    }
}

#[inline(always)]
fn encode<'a, S: Simd, E: Encoded>(
    s: S,
    source: &Source<impl Fn(usize, usize) -> &'a Lanes>,
    width: usize,
    group: usize,
    out: &mut [E],
) {
    let (first, panels) = (group * S::TOKENS, width.div_ceil(LANES));
    let tokens = S::TOKENS.min(source.tokens - first);
    let mut scales = [1.0; 8];
    if let Some((_, epsilon)) = source.norm {
        for token in 0..tokens {
            let mut squares = s.splat(0.0);
            for panel in 0..panels {
                let values = s.load((source.at)(first + token, panel));
                squares = s.fma(values, values, squares);
            }
            scales[token] = (s.sum(squares) / width as f32 + epsilon).sqrt().recip();
        }
    }
    for (block, out) in out.chunks_mut(tokens).enumerate() {
        for token in 0..tokens {
            let mut values = [s.splat(0.0); 2];
            for (panel, values) in (2 * block..panels).zip(&mut values) {
                *values = s.load((source.at)(first + token, panel));
                if let Some((weights, _)) = source.norm {
                    let weights = s.load(&weights.as_chunks().0[panel]);
                    *values = s.mul(s.mul(*values, s.splat(scales[token])), weights);
                }
            }
            out[token] = E::of(s, values);
        }
    }
}
