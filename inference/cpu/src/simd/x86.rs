//! AVX2, and AVX-512 with VNNI.

use std::arch::x86_64::*;

use bytemuck::must_cast;
use half::f16;
use ngari_transformer::{LANES, Line};

use super::Simd;

/// Into the second cache, which can wait for more lines at once than the first.
#[inline(always)]
fn prefetch(line: *const Line) {
    // SAFETY: every x86-64 has it, and it cannot fault.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(line.cast()) }
}

#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let has = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c");
        has.then_some(Self(()))
    }
}

impl Simd for Avx2 {
    type F = [__m256; 2];
    type I = [__m256i; 2];
    const TOKENS: usize = 4;
    const COLUMNS: usize = 1;

    fn name(self) -> &'static str {
        "AVX2"
    }

    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,f16c")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found them.
        unsafe { enabled(work) }
    }

    each_register! {
        add(a: F, b: F) -> F { _mm256_add_ps(a, b) }
        mul(a: F, b: F) -> F { _mm256_mul_ps(a, b) }
        div(a: F, b: F) -> F { _mm256_div_ps(a, b) }
        max(a: F, b: F) -> F { _mm256_max_ps(a, b) }
        fma(a: F, b: F, c: F) -> F { _mm256_fmadd_ps(a, b, c) }
        float(a: I) -> F { _mm256_cvtepi32_ps(a) }
        round(a: F) -> I { _mm256_cvtps_epi32(a) }
        and(a: I, b: I) -> I { _mm256_and_si256(a, b) }
        or(a: I, b: I) -> I { _mm256_or_si256(a, b) }
        left(a: I; by: usize) -> I { _mm256_sllv_epi32(a, _mm256_set1_epi32(by as i32)) }
        right(a: I; by: usize) -> I { _mm256_srav_epi32(a, _mm256_set1_epi32(by as i32)) }
        dot(sums: I, weights: I, inputs: I) -> I {
            let pairs = _mm256_maddubs_epi16(weights, inputs);
            _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        }
        // The sign moves to the input: pairs of products of 255 and 127 would saturate.
        dot_signed(sums: I, weights: I, inputs: I) -> I {
            let inputs = _mm256_sign_epi8(inputs, weights);
            let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(weights), inputs);
            _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        }
        // Sixteen products of 15 and 127 fit in 16 bits.
        dot_nibbles(sums: I, weights: I, inputs: I) -> I {
            _mm256_add_epi16(sums, _mm256_maddubs_epi16(weights, inputs))
        }
        finish_nibbles(sums: I) -> I { _mm256_madd_epi16(sums, _mm256_set1_epi16(1)) }
    }

    #[inline(always)]
    fn widen(self, halves: &[f16; LANES]) -> Self::F {
        let [a, b]: [__m128i; 2] = must_cast(*halves);
        // SAFETY: `detect` found them.
        unsafe { [_mm256_cvtph_ps(a), _mm256_cvtph_ps(b)] }
    }

    #[inline(always)]
    fn narrow(self, [a, b]: Self::F) -> [f16; LANES] {
        // SAFETY: `detect` found them.
        must_cast(unsafe { [_mm256_cvtps_ph::<0>(a), _mm256_cvtps_ph::<0>(b)] })
    }

    #[inline(always)]
    fn shorts(self, [a, b]: Self::I) -> [f16; LANES] {
        // SAFETY: `detect` found them.
        must_cast(unsafe { _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(a, b)) })
    }

    #[inline(always)]
    fn prefetch(self, line: *const Line) {
        prefetch(line);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let has = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni");
        has.then_some(Self(()))
    }
}

impl Simd for Avx512 {
    type F = [__m512; 1];
    type I = [__m512i; 1];
    const TOKENS: usize = 8;
    const COLUMNS: usize = 4;
    const SHIFTS_SIGNED: bool = true;

    fn name(self) -> &'static str {
        "AVX-512 VNNI"
    }

    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512bw,avx512vl,avx512vnni")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found them.
        unsafe { enabled(work) }
    }

    each_register! {
        add(a: F, b: F) -> F { _mm512_add_ps(a, b) }
        mul(a: F, b: F) -> F { _mm512_mul_ps(a, b) }
        div(a: F, b: F) -> F { _mm512_div_ps(a, b) }
        max(a: F, b: F) -> F { _mm512_max_ps(a, b) }
        fma(a: F, b: F, c: F) -> F { _mm512_fmadd_ps(a, b, c) }
        float(a: I) -> F { _mm512_cvtepi32_ps(a) }
        round(a: F) -> I { _mm512_cvtps_epi32(a) }
        and(a: I, b: I) -> I { _mm512_and_si512(a, b) }
        or(a: I, b: I) -> I { _mm512_or_si512(a, b) }
        left(a: I; by: usize) -> I { _mm512_sllv_epi32(a, _mm512_set1_epi32(by as i32)) }
        right(a: I; by: usize) -> I { _mm512_srav_epi32(a, _mm512_set1_epi32(by as i32)) }
        dot(sums: I, weights: I, inputs: I) -> I { _mm512_dpbusd_epi32(sums, weights, inputs) }
        dot_signed(sums: I, weights: I, inputs: I) -> I {
            _mm512_dpbusd_epi32(sums, _mm512_xor_si512(weights, _mm512_set1_epi8(-128)), inputs)
        }
    }

    #[inline(always)]
    fn widen(self, halves: &[f16; LANES]) -> Self::F {
        // SAFETY: `detect` found them.
        [unsafe { _mm512_cvtph_ps(must_cast(*halves)) }]
    }

    #[inline(always)]
    fn narrow(self, [a]: Self::F) -> [f16; LANES] {
        // SAFETY: `detect` found them.
        must_cast(unsafe { _mm512_cvtps_ph::<0>(a) })
    }

    #[inline(always)]
    fn shorts(self, [a]: Self::I) -> [f16; LANES] {
        // SAFETY: `detect` found them.
        must_cast(unsafe { _mm512_cvtepi32_epi16(a) })
    }

    #[inline(always)]
    fn prefetch(self, line: *const Line) {
        prefetch(line);
    }
}
