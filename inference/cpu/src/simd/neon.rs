//! NEON with the dot product, which the Orin's Cortex-A78AE has.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::must_cast;
use half::f16;
use ngari_transformer::{LANES, Line};

use super::Simd;

#[derive(Clone, Copy)]
pub(crate) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("dotprod").then_some(Self(()))
    }
}

/// Runs the `sdot` instruction through inline assembly, because its intrinsic is not stable yet.
#[inline]
#[target_feature(enable = "dotprod")]
fn sdot(mut sums: int32x4_t, a: int32x4_t, b: int32x4_t) -> int32x4_t {
    // SAFETY: it touches only these registers.
    unsafe {
        asm!(
            "sdot {:v}.4s, {:v}.16b, {:v}.16b", inout(vreg) sums, in(vreg) a, in(vreg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl Simd for Neon {
    type F = [float32x4_t; 4];
    type I = [int32x4_t; 4];
    const TOKENS: usize = 4;
    const COLUMNS: usize = 1;

    fn name(self) -> &'static str {
        "NEON"
    }

    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "dotprod")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found it.
        unsafe { enabled(work) }
    }

    each_register! {
        add(a: F, b: F) -> F { vaddq_f32(a, b) }
        mul(a: F, b: F) -> F { vmulq_f32(a, b) }
        div(a: F, b: F) -> F { vdivq_f32(a, b) }
        max(a: F, b: F) -> F { vmaxq_f32(a, b) }
        fma(a: F, b: F, c: F) -> F { vfmaq_f32(c, a, b) }
        float(a: I) -> F { vcvtq_f32_s32(a) }
        round(a: F) -> I { vcvtnq_s32_f32(a) }
        and(a: I, b: I) -> I { vandq_s32(a, b) }
        or(a: I, b: I) -> I { vorrq_s32(a, b) }
        left(a: I; by: usize) -> I { vshlq_s32(a, vdupq_n_s32(by as i32)) }
        right(a: I; by: usize) -> I { vshlq_s32(a, vdupq_n_s32(-(by as i32))) }
        dot(sums: I, weights: I, inputs: I) -> I { sdot(sums, weights, inputs) }
        dot_signed(sums: I, weights: I, inputs: I) -> I { sdot(sums, weights, inputs) }
    }

    #[inline(always)]
    fn widen(self, halves: &[f16; LANES]) -> Self::F {
        let halves: [uint16x4_t; 4] = must_cast(*halves);
        // SAFETY: every AArch64 has them.
        halves.map(|four| unsafe { vcvt_f32_f16(vreinterpret_f16_u16(four)) })
    }

    #[inline(always)]
    fn narrow(self, a: Self::F) -> [f16; LANES] {
        // SAFETY: every AArch64 has them.
        must_cast(a.map(|four| unsafe { vreinterpret_u16_f16(vcvt_f16_f32(four)) }))
    }

    #[inline(always)]
    fn shorts(self, a: Self::I) -> [f16; LANES] {
        // SAFETY: every AArch64 has it.
        must_cast(a.map(|four| unsafe { vmovn_s32(four) }))
    }

    #[inline(always)]
    fn prefetch(self, line: *const Line) {
        // SAFETY: it cannot fault.
        unsafe {
            asm!("prfm pldl2keep, [{}]", in(reg) line, options(readonly, nostack, preserves_flags));
        }
    }
}
