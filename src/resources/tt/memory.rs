//! The table's storage, in buckets.

#![allow(unsafe_code, reason = "views mapped pages as atomics, and prefetches them")]

use std::sync::atomic::AtomicU64;

use bytemuck::Zeroable;

#[cfg(feature = "mmap")]
use super::pages::Pages;

/// Whether the table gets large pages for the asking.
pub const HAS_LARGE_PAGES: bool = cfg!(all(feature = "mmap", target_os = "linux"));

/// The most of `bytes` that an engine may safely ask for. Linux grants more memory than it has, and
/// kills whoever uses that.
pub fn safe_size(bytes: usize) -> usize {
    #[cfg(all(feature = "mmap", target_os = "linux"))]
    let bytes = {
        let machine = rustix::system::sysinfo();
        bytes.min((machine.totalram as usize).saturating_mul(machine.mem_unit as usize) / 2)
    };
    bytes
}

/// One cache line: four slots of two words.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct Bucket(pub [[AtomicU64; 2]; 4]);

/// At least one bucket.
pub enum Buckets {
    /// The system clears each page on first use, so even a large table is made at once.
    #[cfg(feature = "mmap")]
    Mapped(Pages),
    Heap(Box<[Bucket]>),
}

impl Buckets {
    /// As many buckets as fit in `bytes`, or fewer if there is no room for that many.
    pub fn new(mut bytes: usize) -> Self {
        bytes = safe_size(bytes);
        while bytes >= size_of::<Bucket>() {
            if let Some(buckets) = Self::allocate(bytes) {
                return buckets;
            }
            log::warn!("no room for a table of {bytes} bytes");
            bytes /= 2;
        }
        Self::Heap(bytemuck::zeroed_slice_box(1))
    }

    #[cfg(feature = "mmap")]
    fn allocate(bytes: usize) -> Option<Self> {
        Pages::new(bytes).ok().map(Self::Mapped)
    }

    #[cfg(not(feature = "mmap"))]
    fn allocate(bytes: usize) -> Option<Self> {
        bytemuck::try_zeroed_slice_box(bytes / size_of::<Bucket>()).ok().map(Self::Heap)
    }

    /// Every bucket.
    #[cfg(feature = "tools")]
    pub fn iter(&self) -> impl Iterator<Item = &Bucket> {
        let count = match self {
            Self::Mapped(pages) => pages.bytes().len() / size_of::<Bucket>(),
            Self::Heap(buckets) => buckets.len(),
        } as u128;
        (0..count).map(move |place| self.of((place << 64).div_ceil(count) as u64))
    }

    /// The bucket of `key`, chosen by its high bits.
    #[inline]
    pub fn of(&self, key: u64) -> &Bucket {
        let place = |count: usize| ((u128::from(key) * count as u128) >> 64) as usize;
        match self {
            #[cfg(feature = "mmap")]
            Self::Mapped(pages) => {
                let place = place(pages.bytes().len() / size_of::<Bucket>());
                // SAFETY: there is at least one bucket, so `place` is below their count. The
                // mapping is page-aligned, lives as long as `self`, and is only ever accessed as
                // atomics, for which any bits are valid.
                unsafe { &*pages.bytes().cast::<Bucket>().add(place) }
            }
            Self::Heap(buckets) => &buckets[place(buckets.len())],
        }
    }
}

impl Bucket {
    #[inline]
    pub fn prefetch(&self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has SSE, and a prefetch changes no memory.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(self).cast());
        }
        #[cfg(target_arch = "aarch64")]
        // SAFETY: a prefetch changes neither memory nor flags.
        unsafe {
            std::arch::asm!(
                "prfm pldl1keep, [{}]",
                in(reg) self,
                options(nostack, readonly, preserves_flags),
            );
        }
    }
}
