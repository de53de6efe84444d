//! The choice of instruction set, and the macros that give a hot loop its versions.
//!
//! A module with hot loops has the children `portable`, `avx2`, `avx512`, `neon` and `simd128`,
//! with functions of the same names and identical results. [`dispatch!`] makes each name a method
//! of [`Simd`].

/// The instruction set that runs the hot loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Simd {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// With its byte instructions and VNNI. The CPUs that lack VNNI slow down under AVX-512.
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon,
    /// WebAssembly's fixed-width vectors. A module cannot ask for them, so the build decides.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128,
}

/// Proof that the CPU has AVX2: only [`Simd::available`] makes one.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

/// The same for AVX-512.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

impl Simd {
    /// The fastest set that this CPU has.
    pub fn detect() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// The sets that this CPU has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni"))
                .then_some(Self::Avx512(Avx512(()))),
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx2").then_some(Self::Avx2(Avx2(()))),
            #[cfg(target_arch = "aarch64")]
            cfg!(target_feature = "neon").then_some(Self::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(Self::Simd128),
            Some(Self::Portable),
        ];
        sets.into_iter().flatten()
    }

    #[cfg(feature = "web")]
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "NEON",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128 => "SIMD128",
        }
    }
}

/// Declares methods of [`Simd`] that call the function of the same name in the chosen set.
macro_rules! dispatch {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),* $(,)?) $(-> $out:ty)?;)*) => {
        impl $crate::game::simd::Simd {$(
            $(#[$doc])*
            #[inline]
            #[allow(unsafe_code)]
            $vis fn $name(self, $($arg: $type),*) $(-> $out)? {
                match self {
                    Self::Portable => portable::$name($($arg),*),
                    #[cfg(target_arch = "x86_64")]
                    // SAFETY: this variant exists only once the CPU has been found to have AVX2.
                    Self::Avx2(_) => unsafe { avx2::$name($($arg),*) },
                    #[cfg(target_arch = "x86_64")]
                    // SAFETY: likewise for AVX-512, which includes AVX2.
                    Self::Avx512(_) => unsafe { avx512::$name($($arg),*) },
                    #[cfg(target_arch = "aarch64")]
                    // SAFETY: this variant is chosen only where the whole program assumes NEON.
                    Self::Neon => unsafe { neon::$name($($arg),*) },
                    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
                    Self::Simd128 => simd128::$name($($arg),*),
                }
            }
        )*}
    };
}
pub(crate) use dispatch;

/// Vector loads and stores on slices, which panic rather than reach outside them.
#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "the intrinsics take pointers")]
pub mod memory {
    use std::arch::x86_64::*;

    use bytemuck::Pod;

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn load<T: Pod>(items: &[T]) -> __m256i {
        let bytes = &bytemuck::cast_slice::<T, u8>(items)[..32];
        // SAFETY: the slice holds the bytes read, and the load needs no alignment.
        unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn load_half(bytes: &[u8]) -> __m128i {
        // SAFETY: the slice holds the bytes read, and the load needs no alignment.
        unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn store<T: Pod>(items: &mut [T], vector: __m256i) {
        let bytes = &mut bytemuck::cast_slice_mut::<T, u8>(items)[..32];
        // SAFETY: the slice holds the bytes written, and the store needs no alignment.
        unsafe { _mm256_storeu_si256(bytes.as_mut_ptr().cast(), vector) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn store_half(bytes: &mut [u8], half: __m128i) {
        // SAFETY: the slice holds the bytes written, and the store needs no alignment.
        unsafe { _mm_storeu_si128(bytes[..16].as_mut_ptr().cast(), half) }
    }
}

/// The same for NEON, whose vectors come in many types.
#[cfg(target_arch = "aarch64")]
pub mod memory {
    use bytemuck::Pod;

    #[inline(always)]
    pub fn load<V: Pod, T: Pod>(items: &[T]) -> V {
        bytemuck::pod_read_unaligned(&bytemuck::cast_slice(items)[..size_of::<V>()])
    }

    #[inline(always)]
    pub fn store<V: Pod, T: Pod>(items: &mut [T], vector: V) {
        let bytes = bytemuck::bytes_of(&vector);
        bytemuck::cast_slice_mut(items)[..bytes.len()].copy_from_slice(bytes);
    }
}

/// The same for WebAssembly.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[expect(unsafe_code, reason = "the intrinsics take pointers")]
pub mod memory {
    use std::arch::wasm32::*;

    use bytemuck::Pod;

    #[inline(always)]
    pub fn load<T: Pod>(items: &[T]) -> v128 {
        let bytes = &bytemuck::cast_slice::<T, u8>(items)[..16];
        // SAFETY: the slice holds the bytes read, and the load needs no alignment.
        unsafe { v128_load(bytes.as_ptr().cast()) }
    }

    #[inline(always)]
    pub fn store<T: Pod>(items: &mut [T], vector: v128) {
        let bytes = &mut bytemuck::cast_slice_mut::<T, u8>(items)[..16];
        // SAFETY: the slice holds the bytes written, and the store needs no alignment.
        unsafe { v128_store(bytes.as_mut_ptr().cast(), vector) }
    }
}
