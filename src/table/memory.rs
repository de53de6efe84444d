//! The table's storage, in buckets.

#![expect(unsafe_code, reason = "views mapped pages as atomics, and prefetches them")]

use std::sync::atomic::AtomicU64;

use super::pages::Pages;

/// One cache line: four slots of two words.
#[derive(Default)]
#[repr(C, align(64))]
pub struct Bucket(pub [[AtomicU64; 2]; 4]);

/// At least one bucket. Creating it takes moments, however large it is.
pub enum Buckets {
    Mapped(Pages),
    /// All that is left when the system refuses even a page.
    Single(Box<Bucket>),
}

impl Buckets {
    /// As many buckets as fit in `bytes`, or fewer if the system refuses that much.
    pub fn new(bytes: usize) -> Self {
        /// No machine is asked whether it has this much.
        const MODEST: usize = 64 << 20;
        let mut bytes =
            (bytes > MODEST).then(safe_size).flatten().map_or(bytes, |safe| safe.min(bytes));
        while bytes >= size_of::<Bucket>() {
            match Pages::new(bytes) {
                Ok(pages) => return Self::Mapped(pages),
                Err(error) => log::warn!("no room for a table of {bytes} bytes: {error}"),
            }
            bytes /= 2;
        }
        Self::Single(Box::default())
    }

    /// The bucket of `key`, chosen by its high bits.
    #[inline]
    pub fn of(&self, key: u64) -> &Bucket {
        let pages = match self {
            Self::Mapped(pages) => pages.bytes(),
            Self::Single(bucket) => return bucket,
        };
        let count = pages.len() / size_of::<Bucket>();
        let index = ((u128::from(key) * count as u128) >> 64) as usize;
        // SAFETY: `count` is at least 1, so `index` is below it. The mapping is page-aligned, lives
        // as long as `self`, and is only ever accessed as atomics, for which any bits are valid.
        unsafe { &*pages.cast::<Bucket>().add(index) }
    }
}

/// Half of the machine's memory, on Linux. It grants more than it has, and kills whoever uses that.
fn safe_size() -> Option<usize> {
    let info =
        std::fs::read_to_string(cfg!(target_os = "linux").then_some("/proc/meminfo")?).ok()?;
    let total = info.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
    total.trim().trim_end_matches(" kB").parse::<usize>().ok()?.checked_mul(1024 / 2)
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
