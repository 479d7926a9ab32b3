//! One interface to the vector registers of AVX2 and AVX-512.

use std::arch::asm;
use std::arch::x86_64::*;
use std::ops::AddAssign;

pub(super) const MOST_LANES: usize = 16;
pub(super) const MOST_VECTORS_IN_PANEL: usize = 4;

/// A float, of which any bits are a value.
pub(super) trait Float:
    Copy + Default + AddAssign + Into<f64> + Send + Sync + 'static
{
    const MAX: f64;

    fn nearest(x: f64) -> Self;
}

impl Float for f32 {
    const MAX: f64 = Self::MAX as f64;

    fn nearest(x: f64) -> Self {
        x as Self
    }
}

impl Float for f64 {
    const MAX: f64 = Self::MAX;

    fn nearest(x: f64) -> Self {
        x
    }
}

/// Its methods become single instructions only when inlined into [`Vector::enabled`].
pub(super) trait Vector: Copy {
    type Element: Float;
    const LANES: usize;
    /// The columns of a *panel*: as many as the registers hold for six rows of a product.
    const PANEL: usize;

    /// Calls a closure that is marked `#[inline(always)]`, in a function that has the instructions.
    fn enabled(work: impl FnOnce());
    fn splat(x: Self::Element) -> Self;
    fn constant(x: f64) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// Itself, at no cost. LLVM has to have it in a register here, and moves no load across.
    fn pinned(self) -> Self;
    /// `floor` in the lanes that are below it, so NaN and the sign of zero are kept.
    fn at_least(self, floor: Self) -> Self;
    /// The lanes of both in turn.
    fn zip(self, other: Self) -> [Self; 2];
    fn abs(self) -> Self;
    /// Of two magnitudes, to 20 bits at least. It is not finite if either is not.
    fn larger(self, other: Self) -> Self;
    /// A bit for each lane that is less than the other's, or where either is NaN.
    fn lanes_below(self, other: Self) -> u64;

    /// Reads `count` elements or `LANES`, whichever is less. The other lanes are zero.
    ///
    /// # Safety
    /// Those must be readable.
    unsafe fn load(from: *const Self::Element, count: usize) -> Self;

    /// Writes `count` elements or `LANES`, whichever is less.
    ///
    /// # Safety
    /// Those must be writable.
    unsafe fn store(self, to: *mut Self::Element, count: usize);

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(Self::Element::default())
    }

    #[inline(always)]
    fn of_lanes(lanes: [f64; MOST_LANES]) -> Self {
        // SAFETY: no vector has more.
        unsafe { Self::load(lanes.map(Float::nearest).as_ptr(), Self::LANES) }
    }

    #[inline(always)]
    fn lane(self, lane: usize) -> f64 {
        let mut lanes = [Self::Element::default(); MOST_LANES];
        // SAFETY: no vector has more.
        unsafe { self.store(lanes.as_mut_ptr(), Self::LANES) };
        lanes[lane].into()
    }

    /// Of the square in the first lines.
    #[inline(always)]
    fn transpose(lines: &mut [Self; MOST_LANES]) {
        // Each round moves one bit of a line's number into the lane's, and one the other way.
        for _ in 0..Self::LANES.ilog2() {
            let old = *lines;
            for at in 0..Self::LANES / 2 {
                [lines[2 * at], lines[2 * at + 1]] = old[at].zip(old[at + Self::LANES / 2]);
            }
        }
    }

    /// `self * factor + addend`.
    #[inline(always)]
    fn scaled_onto(self, factor: f64, addend: Self) -> Self {
        self.mul_add(Self::constant(factor), addend)
    }

    #[inline(always)]
    fn scaled(self, factor: f64) -> Self {
        self.mul(Self::constant(factor))
    }

    /// The sum of the lanes, in each of them.
    #[inline(always)]
    fn total(mut self) -> Self {
        for _ in 0..Self::LANES.ilog2() {
            let [low, high] = self.zip(self);
            self = low.add(high);
        }
        self
    }

    /// The [largest](Self::larger) of the lanes, in each of them.
    #[inline(always)]
    fn largest(mut self) -> Self {
        for _ in 0..Self::LANES.ilog2() {
            let [low, high] = self.zip(self);
            self = low.larger(high);
        }
        self
    }
}

macro_rules! vector {
    (
        $name:ident($register:ty, $class:ident): [$element:ty; $lanes:literal], $features:literal, $panel:literal,
        [$splat:ident, $add:ident, $sub:ident, $mul:ident, $fma:ident, $max:ident, $load:ident, $store:ident],
        zip($x:ident, $y:ident) $zip:block
        abs $abs:block
        larger $larger:block
        lanes_below $lanes_below:block
        load_first($from:ident, $read:ident) $load_first:block
        store_first($value:ident, $to:ident, $written:ident) $store_first:block
        $(transpose($lines:ident) $transpose:block)?
    ) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name(pub(super) $register);

        // SAFETY: `available` names this type only if the processor has its instructions.
        impl Vector for $name {
            type Element = $element;
            const LANES: usize = $lanes;
            const PANEL: usize = $panel;

            #[inline(always)]
            fn enabled(work: impl FnOnce()) {
                #[target_feature(enable = $features)]
                fn call(work: impl FnOnce()) {
                    work()
                }
                unsafe { call(work) }
            }

            #[inline(always)]
            fn splat(x: $element) -> Self {
                Self(unsafe { $splat(x) })
            }

            #[inline(always)]
            fn constant(x: f64) -> Self {
                Self::splat(x as $element)
            }

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self(unsafe { $add(self.0, other.0) })
            }

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self(unsafe { $sub(self.0, other.0) })
            }

            #[inline(always)]
            fn mul(self, other: Self) -> Self {
                Self(unsafe { $mul(self.0, other.0) })
            }

            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self(unsafe { $fma(self.0, factor.0, addend.0) })
            }

            #[inline(always)]
            fn pinned(self) -> Self {
                #[inline]
                #[target_feature(enable = $features)]
                fn pinned(mut x: $register) -> $register {
                    unsafe { asm!("/* {} */", inout($class) x, options(nostack, preserves_flags)) };
                    x
                }
                Self(unsafe { pinned(self.0) })
            }

            #[inline(always)]
            fn at_least(self, floor: Self) -> Self {
                Self(unsafe { $max(floor.0, self.0) })
            }

            $(
                #[inline(always)]
                fn transpose($lines: &mut [Self; MOST_LANES]) {
                    unsafe { $transpose }
                }
            )?

            #[inline(always)]
            fn zip(self, other: Self) -> [Self; 2] {
                let ($x, $y) = (self.0, other.0);
                let (low, high) = unsafe { $zip };
                [Self(low), Self(high)]
            }

            #[inline(always)]
            fn abs(self) -> Self {
                let $x = self.0;
                Self(unsafe { $abs })
            }

            // As unsigned words, since the instruction for floats drops NaN.
            #[inline(always)]
            fn larger(self, other: Self) -> Self {
                let ($x, $y) = (self.0, other.0);
                Self(unsafe { $larger })
            }

            #[inline(always)]
            fn lanes_below(self, other: Self) -> u64 {
                let ($x, $y) = (self.0, other.0);
                (unsafe { $lanes_below }) as u64
            }

            #[inline(always)]
            unsafe fn load($from: *const $element, $read: usize) -> Self {
                Self(unsafe { if $read >= $lanes { $load($from) } else { $load_first } })
            }

            #[inline(always)]
            unsafe fn store(self, $to: *mut $element, $written: usize) {
                let $value = self.0;
                unsafe { if $written >= $lanes { $store($to, $value) } else { $store_first } }
            }
        }
    };
}

vector! {
    F32x16(__m512, zmm_reg): [f32; 16], "avx512f", 64,
    [_mm512_set1_ps, _mm512_add_ps, _mm512_sub_ps, _mm512_mul_ps, _mm512_fmadd_ps, _mm512_max_ps,
        _mm512_loadu_ps, _mm512_storeu_ps],
    zip(x, y) {
        let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
        (_mm512_permutex2var_ps(x, low, y), _mm512_permutex2var_ps(x, high, y))
    }
    abs { _mm512_abs_ps(x) }
    larger {
        _mm512_castsi512_ps(_mm512_max_epu32(_mm512_castps_si512(x), _mm512_castps_si512(y)))
    }
    lanes_below { _mm512_cmp_ps_mask::<_CMP_NGE_UQ>(x, y) }
    load_first(from, count) { _mm512_maskz_loadu_ps((1 << count) - 1, from) }
    store_first(x, to, count) { _mm512_mask_storeu_ps(to, (1 << count) - 1, x) }
}

vector! {
    F64x8(__m512d, zmm_reg): [f64; 8], "avx512f", 32,
    [_mm512_set1_pd, _mm512_add_pd, _mm512_sub_pd, _mm512_mul_pd, _mm512_fmadd_pd, _mm512_max_pd,
        _mm512_loadu_pd, _mm512_storeu_pd],
    zip(x, y) {
        let low = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
        let high = _mm512_add_epi64(low, _mm512_set1_epi64(4));
        (_mm512_permutex2var_pd(x, low, y), _mm512_permutex2var_pd(x, high, y))
    }
    abs { _mm512_abs_pd(x) }
    larger {
        _mm512_castsi512_pd(_mm512_max_epu32(_mm512_castpd_si512(x), _mm512_castpd_si512(y)))
    }
    lanes_below { _mm512_cmp_pd_mask::<_CMP_NGE_UQ>(x, y) }
    load_first(from, count) { _mm512_maskz_loadu_pd((1 << count) - 1, from) }
    store_first(x, to, count) { _mm512_mask_storeu_pd(to, (1 << count) - 1, x) }
}

vector! {
    F32x8(__m256, ymm_reg): [f32; 8], "avx2,fma,f16c", 16,
    [_mm256_set1_ps, _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, _mm256_fmadd_ps, _mm256_max_ps,
        _mm256_loadu_ps, _mm256_storeu_ps],
    zip(x, y) {
        let (low, high) = (_mm256_unpacklo_ps(x, y), _mm256_unpackhi_ps(x, y));
        (_mm256_permute2f128_ps::<0x20>(low, high), _mm256_permute2f128_ps::<0x31>(low, high))
    }
    abs { _mm256_andnot_ps(_mm256_set1_ps(-0.0), x) }
    larger {
        _mm256_castsi256_ps(_mm256_max_epu32(_mm256_castps_si256(x), _mm256_castps_si256(y)))
    }
    lanes_below { _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_NGE_UQ>(x, y)) }
    load_first(from, count) { _mm256_maskload_ps(from, first_words(count)) }
    store_first(x, to, count) { _mm256_maskstore_ps(to, first_words(count), x) }
    // Moves between the halves of a register are slow, so they come only once.
    transpose(lines) {
        for _ in 0..2 {
            let old = *lines;
            for (to, from) in [(0, 0), (2, 1), (4, 4), (6, 5)] {
                lines[to].0 = _mm256_unpacklo_ps(old[from].0, old[from + 2].0);
                lines[to + 1].0 = _mm256_unpackhi_ps(old[from].0, old[from + 2].0);
            }
        }
        for at in 0..4 {
            let (upper, lower) = (lines[at].0, lines[at + 4].0);
            lines[at].0 = _mm256_permute2f128_ps::<0x20>(upper, lower);
            lines[at + 4].0 = _mm256_permute2f128_ps::<0x31>(upper, lower);
        }
    }
}

vector! {
    F64x4(__m256d, ymm_reg): [f64; 4], "avx2,fma,f16c", 8,
    [_mm256_set1_pd, _mm256_add_pd, _mm256_sub_pd, _mm256_mul_pd, _mm256_fmadd_pd, _mm256_max_pd,
        _mm256_loadu_pd, _mm256_storeu_pd],
    zip(x, y) {
        let (low, high) = (_mm256_unpacklo_pd(x, y), _mm256_unpackhi_pd(x, y));
        (_mm256_permute2f128_pd::<0x20>(low, high), _mm256_permute2f128_pd::<0x31>(low, high))
    }
    abs { _mm256_andnot_pd(_mm256_set1_pd(-0.0), x) }
    larger {
        _mm256_castsi256_pd(_mm256_max_epu32(_mm256_castpd_si256(x), _mm256_castpd_si256(y)))
    }
    lanes_below { _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_NGE_UQ>(x, y)) }
    load_first(from, count) { _mm256_maskload_pd(from, first_words(2 * count)) }
    store_first(x, to, count) { _mm256_maskstore_pd(to, first_words(2 * count), x) }
}

/// A mask of this many 32-bit words.
#[inline]
#[target_feature(enable = "avx2")]
fn first_words(count: usize) -> __m256i {
    _mm256_cmpgt_epi32(_mm256_set1_epi32(count as i32), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7))
}
