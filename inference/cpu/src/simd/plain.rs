//! For a processor that has none of the others.

use half::f16;
use ngari_transformer::LANES;

use super::Simd;

#[derive(Clone, Copy)]
pub(crate) struct Plain;

fn dot(weights: i32, inputs: i32) -> i32 {
    let pairs = weights.to_le_bytes().into_iter().zip(inputs.to_le_bytes());
    pairs.map(|(weight, input)| i32::from(weight as i8) * i32::from(input as i8)).sum()
}

impl Simd for Plain {
    type F = [f32; LANES];
    type I = [i32; LANES];
    const TOKENS: usize = 1;
    const COLUMNS: usize = 1;

    fn name(self) -> &'static str {
        "plain"
    }

    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    each_register! {
        add(a: F, b: F) -> F { a + b }
        mul(a: F, b: F) -> F { a * b }
        div(a: F, b: F) -> F { a / b }
        max(a: F, b: F) -> F { a.max(b) }
        fma(a: F, b: F, c: F) -> F { a * b + c }
        float(a: I) -> F { a as f32 }
        round(a: F) -> I { a.round_ties_even() as i32 }
        and(a: I, b: I) -> I { a & b }
        or(a: I, b: I) -> I { a | b }
        left(a: I; by: usize) -> I { a << by }
        right(a: I; by: usize) -> I { a >> by }
        dot(sums: I, weights: I, inputs: I) -> I { sums + dot(weights, inputs) }
        dot_signed(sums: I, weights: I, inputs: I) -> I { sums + dot(weights, inputs) }
    }

    fn widen(self, halves: &[f16; LANES]) -> Self::F {
        halves.map(f16::to_f32)
    }

    fn narrow(self, a: Self::F) -> [f16; LANES] {
        a.map(f16::from_f32)
    }

    fn shorts(self, a: Self::I) -> [f16; LANES] {
        a.map(|lane| f16::from_bits(lane as u16))
    }
}
