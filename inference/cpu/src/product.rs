//! Matrices times the inputs. Results lie by panel, then by token, so that each thread writes a
//! stretch of its own.

use std::f32::consts::LOG2_E;

use ngari_transformer::{Format, Line, Matrix};

use crate::inputs::{Block, Floats, Inputs};
use crate::pool::Pool;
use crate::simd::{Lanes, Simd, vectorised};
use crate::tiles;

/// What becomes of a result.
#[derive(Clone, Copy)]
pub(crate) enum Output {
    /// The matrices' panels follow one another.
    Set,
    Add,
    /// Of two matrices, the first one's SiLU is multiplied by the second.
    Gate,
}

pub(crate) fn multiply<S: Simd>(
    s: S,
    pool: &mut Pool,
    matrices: &[Matrix],
    inputs: &Inputs,
    output: Output,
    out: &mut [Lanes],
) {
    let panels = match output {
        Output::Gate => matrices[0].panels(),
        _ => matrices.iter().map(Matrix::panels).sum(),
    };
    pool.chunks(&mut out[..panels * inputs.tokens], inputs.tokens, |mut number, out| {
        if let Output::Gate = output {
            panel(s, &matrices[0], number, inputs, Output::Set, out);
            return panel(s, &matrices[1], number, inputs, output, out);
        }
        for matrix in matrices {
            match number.checked_sub(matrix.panels()) {
                Some(later) => number = later,
                None => return panel(s, matrix, number, inputs, output, out),
            }
        }
    });
}

fn panel<S: Simd>(
    s: S,
    matrix: &Matrix,
    number: usize,
    inputs: &Inputs,
    output: Output,
    out: &mut [Lanes],
) {
    let lines = matrix.panel(number);
    for (inputs, out) in inputs.groups::<S>().zip(out.chunks_mut(S::TOKENS)) {
        let tile = match out.len() {
            2 if const { S::TOKENS >= 2 } => tile::<S, 2>,
            3 if const { S::TOKENS >= 3 } => tile::<S, 3>,
            4 if const { S::TOKENS >= 4 } => tile::<S, 4>,
            5 if const { S::TOKENS >= 5 } => tile::<S, 5>,
            6 if const { S::TOKENS >= 6 } => tile::<S, 6>,
            7 if const { S::TOKENS >= 7 } => tile::<S, 7>,
            8 if const { S::TOKENS >= 8 } => tile::<S, 8>,
            _ => tile::<S, 1>,
        };
        tile(s, matrix.format(), lines, inputs, output, out);
    }
}

fn tile<S: Simd, const T: usize>(
    s: S,
    format: Format,
    lines: &[Line],
    (blocks, floats): (&[Block], &[Floats]),
    output: Output,
    out: &mut [Lanes],
) {
    vectorised!(s, {
        let results: [S::F; T] = match format {
            Format::F16 => tiles::f16(s, lines, floats),
            Format::Q8_0 => tiles::q8_0(s, lines, blocks),
            Format::Q4K => tiles::q4_k(s, lines, blocks),
            Format::Q6K => tiles::q6_k(s, lines, blocks),
        };
        for t in 0..T {
            out[t] = s.lanes(match output {
                Output::Set => results[t],
                Output::Add => s.add(s.load(&out[t]), results[t]),
                Output::Gate => {
                    let gate = s.load(&out[t]);
                    let below = s.add(s.splat(1.0), s.exp2(s.mul(gate, s.splat(-LOG2_E))));
                    s.div(s.mul(gate, results[t]), below)
                }
            });
        }
    });
}

#[cfg(test)]
mod tests {
    use std::slice;

    use ngari_transformer::{LANES, checks};

    use super::*;
    use crate::inputs::Source;
    use crate::simd::{Set, with_simd};

    fn product<S: Simd>(s: S, matrix: &Matrix, rows: &[Vec<f32>]) -> Vec<Vec<f32>> {
        let (tokens, pool) = (rows.len(), &mut Pool::new(2).unwrap());
        let rows: Vec<_> = rows.iter().map(|row| [&row[..], &[0.0; LANES]].concat()).collect();
        let at = |token: usize, panel: usize| &rows[token].as_chunks().0[panel];
        let (mut inputs, matrices) = (Inputs::new(2048), slice::from_ref(matrix));
        inputs.fill(s, pool, matrices, &Source { tokens, at, norm: None });
        let mut out = vec![[f32::NAN; LANES]; tokens * matrix.panels()];
        multiply(s, pool, matrices, &inputs, Output::Set, &mut out);
        let row = |token| out.iter().skip(token).step_by(tokens).flatten().copied();
        (0..tokens).map(|token| row(token).take(matrix.rows()).collect()).collect()
    }

    #[test]
    fn products_match_the_plain_ones() {
        for set in Set::available() {
            checks::products(&|matrix, rows| with_simd!(set, s => product(s, matrix, rows)), 2e-5);
        }
    }
}
