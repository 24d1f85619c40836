//! One panel times `T` tokens, for each format. The weights are unpacked once for all `T`.

use ngari_transformer::Line;

use crate::inputs::{Block, Floats};
use crate::simd::Simd;

/// How many lines ahead memory is asked for. The hardware's own prefetcher stops at each page.
pub(crate) const AHEAD: usize = 96;

const NIBBLES: u32 = 0x0f0f_0f0f;

/// Each step of the panel, with the `B` blocks of each token that it meets.
#[inline(always)]
fn steps<'a, E, const LINES: usize, const B: usize, const T: usize>(
    panel: &'a [Line],
    inputs: &'a [E],
) -> impl Iterator<Item = (&'a [Line; LINES], &'a [[E; T]; B])> {
    panel.as_chunks().0.iter().zip(inputs.as_chunks().0.as_chunks().0)
}

#[inline(always)]
fn look_ahead<S: Simd>(s: S, step: &[Line], from: usize, lines: usize) {
    for line in 0..lines {
        s.prefetch(step.as_ptr().wrapping_add(AHEAD + from + line));
    }
}

#[inline(always)]
pub(crate) fn f16<S: Simd, const T: usize>(s: S, panel: &[Line], inputs: &[Floats]) -> [S::F; T] {
    let mut out = [[s.splat(0.0); T]; 2];
    for (step, inputs) in steps::<_, 16, 1, T>(panel, inputs) {
        look_ahead(s, step, 0, 16);
        for word in 0..16 {
            for which in 0..2 {
                let weights = s.half(&step[word], which);
                for t in 0..T {
                    let input = inputs[0][t].as_flattened()[2 * word + which];
                    out[which][t] = s.fma(weights, s.splat(input), out[which][t]);
                }
            }
        }
    }
    for t in 0..T {
        out[0][t] = s.add(out[0][t], out[1][t]);
    }
    out[0]
}

#[inline(always)]
pub(crate) fn q8_0<S: Simd, const T: usize>(s: S, panel: &[Line], inputs: &[Block]) -> [S::F; T] {
    let mut out = [s.splat(0.0); T];
    for (step, blocks) in steps::<_, 17, 2, T>(panel, inputs) {
        for (b, inputs) in blocks.iter().enumerate() {
            look_ahead(s, step, 8 * b, 9);
            let mut sums = [s.word(0); T];
            if S::SHIFTS_SIGNED {
                for t in 0..T {
                    sums[t] = s.word(inputs[t].less_128 as u32);
                }
            }
            for word in 0..8 {
                let weights = s.line(&step[1 + 8 * b + word]);
                for t in 0..T {
                    sums[t] = s.dot_signed(sums[t], weights, s.word(inputs[t].quants[word]));
                }
            }
            let scale = s.half(&step[0], b);
            for t in 0..T {
                out[t] = s.fma(s.float(sums[t]), s.mul(scale, s.splat(inputs[t].scale)), out[t]);
            }
        }
    }
    out
}

#[inline(always)]
pub(crate) fn q4_k<S: Simd, const T: usize>(s: S, panel: &[Line], inputs: &[Block]) -> [S::F; T] {
    let mut out = [s.splat(0.0); T];
    for (step, blocks) in steps::<_, 36, 8, T>(panel, inputs) {
        // Of the scales, then of the minima: a factor, and six bits for each block in a byte.
        let (factors, mut bytes) =
            ([s.half(&step[0], 0), s.half(&step[0], 1)], [[s.word(0); 2]; 2]);
        for kind in 0..2 {
            let first = s.line(&step[1 + kind]);
            let low = s.bits(s.line(&step[3]), 4 * kind, NIBBLES);
            bytes[kind] = [s.bits(first, 0, 0x3f3f_3f3f), s.or(low, s.bits(first, 2, 0x3030_3030))];
        }
        for (b, inputs) in blocks.iter().enumerate() {
            look_ahead(s, step, 9 * b / 2, 5);
            let mut sums = [s.word(0); T];
            for word in 0..8 {
                let weights = s.bits(s.line(&step[4 + b / 2 * 8 + word]), b % 2 * 4, NIBBLES);
                for t in 0..T {
                    sums[t] = s.dot_nibbles(sums[t], weights, s.word(inputs[t].quants[word]));
                }
            }
            let scale = s.mul(factors[0], s.float(s.bits(bytes[0][b / 4], b % 4 * 8, 0xff)));
            let least = s.mul(factors[1], s.float(s.bits(bytes[1][b / 4], b % 4 * 8, 0xff)));
            for t in 0..T {
                let sum = s.float(s.finish_nibbles(sums[t]));
                out[t] = s.fma(least, s.splat(inputs[t].minus_sum), out[t]);
                out[t] = s.fma(sum, s.mul(scale, s.splat(inputs[t].scale)), out[t]);
            }
        }
    }
    out
}

#[inline(always)]
pub(crate) fn q6_k<S: Simd, const T: usize>(s: S, panel: &[Line], inputs: &[Block]) -> [S::F; T] {
    let mut out = [s.splat(0.0); T];
    for (step, blocks) in steps::<_, 53, 8, T>(panel, inputs) {
        let factor = s.half(&step[52], 0);
        for (b, inputs) in blocks.iter().enumerate() {
            look_ahead(s, step, 53 * b / 8, 7);
            for half in 0..2 {
                let mut sums = [s.word(0); T];
                for t in 0..T {
                    sums[t] = s.word(inputs[t].less_32[half] as u32);
                }
                for word in 4 * half..4 * half + 4 {
                    let low = s.line(&step[b / 4 * 16 + b % 2 * 8 + word]);
                    let high = s.bits(s.line(&step[32 + b / 4 * 8 + word]), b % 4 * 2, 0x0303_0303);
                    let weights = s.or(s.bits(low, b % 4 / 2 * 4, NIBBLES), s.left(high, 4));
                    for t in 0..T {
                        sums[t] = s.dot(sums[t], weights, s.word(inputs[t].quants[word]));
                    }
                }
                let byte = s.left(s.line(&step[48 + b / 2]), 24 - 8 * (b % 2 * 2 + half));
                let scale = s.mul(factor, s.float(s.right(byte, 24)));
                for t in 0..T {
                    let scale = s.mul(scale, s.splat(inputs[t].scale));
                    out[t] = s.fma(s.float(sums[t]), scale, out[t]);
                }
            }
        }
    }
    out
}
