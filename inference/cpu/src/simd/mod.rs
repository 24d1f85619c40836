//! Vectors of sixteen lanes, on each set of instructions. A value of a type that implements
//! [`Simd`] proves that the processor has them, which is what makes its methods safe.

use bytemuck::{Pod, must_cast};
use half::f16;
use ngari_transformer::{LANES, Line};

pub(crate) type Lanes = [f32; LANES];

/// Methods that apply one expression to each register of their arguments.
macro_rules! each_register {
    ($($name:ident($($vector:ident: $kind:ident),* $(; $scalar:ident: $type:ty)?) -> $out:ident $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($vector: Self::$kind,)* $($scalar: $type)?) -> Self::$out {
            let mut out: Self::$out = bytemuck::Zeroable::zeroed();
            for register in 0..out.len() {
                $(let $vector = $vector[register];)*
                // SAFETY: `self` proves that the instructions exist.
                #[allow(unused_unsafe)]
                let result = unsafe { $body };
                out[register] = result;
            }
            out
        }
    )*};
}

#[cfg(target_arch = "aarch64")]
mod neon;
mod plain;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use plain::Plain;

#[derive(Clone, Copy)]
pub(crate) enum Set {
    Plain(Plain),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

impl Set {
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let sets = [
            Some(Self::Plain(Plain)),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
        ];
        sets.into_iter().flatten()
    }
}

macro_rules! with_simd {
    ($set:expr, $simd:ident => $body:expr) => {
        match $set {
            $crate::simd::Set::Plain($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Set::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Set::Avx512($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Set::Neon($simd) => $body,
        }
    };
}
pub(crate) use with_simd;

/// Compiles the expression, and all that is inlined into it, with the vector instructions.
macro_rules! vectorised {
    ($simd:expr, $body:expr) => {
        $simd.enable(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorised;

pub(crate) trait Simd: Copy + Send + Sync + 'static {
    type F: Pod;
    type I: Pod;
    /// How many tokens share one pass over a panel: as many as there are registers for, up to 8.
    const TOKENS: usize;
    /// How many vectors of sums each query keeps in registers during attention: 1 or 4.
    const COLUMNS: usize;
    /// `dot_signed` adds 128 to each weight.
    const SHIFTS_SIGNED: bool = false;

    fn name(self) -> &'static str;
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;

    fn add(self, a: Self::F, b: Self::F) -> Self::F;
    fn mul(self, a: Self::F, b: Self::F) -> Self::F;
    fn div(self, a: Self::F, b: Self::F) -> Self::F;
    fn max(self, a: Self::F, b: Self::F) -> Self::F;
    /// `a * b + c`.
    fn fma(self, a: Self::F, b: Self::F, c: Self::F) -> Self::F;
    fn float(self, a: Self::I) -> Self::F;
    fn round(self, a: Self::F) -> Self::I;
    fn and(self, a: Self::I, b: Self::I) -> Self::I;
    fn or(self, a: Self::I, b: Self::I) -> Self::I;
    fn left(self, a: Self::I, by: usize) -> Self::I;
    /// Keeps the sign.
    fn right(self, a: Self::I, by: usize) -> Self::I;
    fn widen(self, halves: &[f16; LANES]) -> Self::F;
    fn narrow(self, a: Self::F) -> [f16; LANES];
    /// The low 16 bits of each lane, which hold nothing else.
    fn shorts(self, a: Self::I) -> [f16; LANES];

    /// Adds to each lane the products of its four weights, below 64, and four signed inputs.
    fn dot(self, sums: Self::I, weights: Self::I, inputs: Self::I) -> Self::I;

    /// Like `dot`, but with signed weights. No input may be -128.
    fn dot_signed(self, sums: Self::I, weights: Self::I, inputs: Self::I) -> Self::I;

    /// Like `dot`, but with weights below 16. Starting from zero sums, call it at most eight times,
    /// and then call `finish_nibbles`.
    #[inline(always)]
    fn dot_nibbles(self, sums: Self::I, weights: Self::I, inputs: Self::I) -> Self::I {
        self.dot(sums, weights, inputs)
    }

    #[inline(always)]
    fn finish_nibbles(self, sums: Self::I) -> Self::I {
        sums
    }

    /// Any address will do.
    #[inline(always)]
    fn prefetch(self, _: *const Line) {}

    #[inline(always)]
    fn splat(self, value: f32) -> Self::F {
        must_cast([value; LANES])
    }

    #[inline(always)]
    fn word(self, value: u32) -> Self::I {
        must_cast([value; LANES])
    }

    #[inline(always)]
    fn line(self, line: &Line) -> Self::I {
        must_cast(*line)
    }

    #[inline(always)]
    fn load(self, lanes: &Lanes) -> Self::F {
        must_cast(*lanes)
    }

    #[inline(always)]
    fn lanes(self, a: Self::F) -> Lanes {
        must_cast(a)
    }

    /// The bits of each lane from `shift` up, under a mask.
    #[inline(always)]
    fn bits(self, a: Self::I, shift: usize, mask: u32) -> Self::I {
        self.and(self.right(a, shift), self.word(mask))
    }

    /// The first or the second half in each lane.
    #[inline(always)]
    fn half(self, line: &Line, which: usize) -> Self::F {
        self.widen(&self.shorts(self.bits(self.line(line), 16 * which, 0xffff)))
    }

    /// Combines the lanes as a tree.
    #[inline(always)]
    fn fold(self, a: Self::F, combine: impl Fn(f32, f32) -> f32) -> f32 {
        let mut lanes = self.lanes(a);
        for width in [8, 4, 2, 1] {
            for lane in 0..width {
                lanes[lane] = combine(lanes[lane], lanes[lane + width]);
            }
        }
        lanes[0]
    }

    #[inline(always)]
    fn sum(self, a: Self::F) -> f32 {
        self.fold(a, |a, b| a + b)
    }

    #[inline(always)]
    fn greatest(self, a: Self::F) -> f32 {
        self.fold(a, |a, b| if a > b { a } else { b })
    }

    /// 2 to the power of each lane, to five digits. Lanes count as at least -60, which keeps later
    /// products clear of slow subnormal numbers, and as at most 60.
    #[inline(always)]
    fn exp2(self, a: Self::F) -> Self::F {
        let (minus, low) = (self.splat(-1.0), self.splat(-60.0));
        let a = self.mul(minus, self.max(self.mul(minus, self.max(a, low)), low));
        let whole = self.float(self.round(a));
        let rest = self.fma(whole, minus, a);
        let mut series = self.splat(0.001_333_356);
        for factor in [0.009_618_129, 0.055_504_11, 0.240_226_5, std::f32::consts::LN_2, 1.0] {
            series = self.fma(series, rest, self.splat(factor));
        }
        let exponent = self.round(self.add(whole, self.splat(127.0)));
        self.mul(series, must_cast(self.left(exponent, 23)))
    }
}
