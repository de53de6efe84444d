//! Zeroed memory. The system hands over a large block page by page, on first use.

pub use system::Pages;

#[cfg(not(windows))]
mod system {
    use memmap2::{MmapMut, MmapRaw};

    pub struct Pages(MmapRaw);

    impl Pages {
        pub fn new(bytes: usize) -> std::io::Result<Self> {
            let pages = MmapMut::map_anon(bytes)?;
            // Probes are random, so large pages save a TLB miss on nearly every one.
            #[cfg(target_os = "linux")]
            if let Err(error) = pages.advise(memmap2::Advice::HugePage) {
                log::debug!("no large pages: {error}");
            }
            Ok(Self(pages.into()))
        }

        #[inline]
        pub fn bytes(&self) -> *mut [u8] {
            std::ptr::slice_from_raw_parts_mut(self.0.as_mut_ptr(), self.0.len())
        }
    }
}

/// An anonymous mapping would be a section, which Wine keeps in a file on disk.
#[cfg(windows)]
#[expect(unsafe_code, reason = "calls the system")]
mod system {
    use windows_sys::Win32::System::Memory::{
        MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc, VirtualFree,
    };

    const PAGE: usize = 4096;
    /// A page that is read before it is written faults twice under Wine, and one that was never
    /// touched cannot be prefetched. Claiming this much takes a few hundredths of a second.
    const CLAIMED_AT_ONCE: usize = 32 << 20;

    pub struct Pages(*mut [u8]);

    // SAFETY: the memory belongs to no thread, and this type only hands out its address.
    unsafe impl Send for Pages {}
    // SAFETY: as above.
    unsafe impl Sync for Pages {}

    impl Pages {
        pub fn new(bytes: usize) -> std::io::Result<Self> {
            // SAFETY: with no address given, the call touches no memory that is in use.
            let start: *mut u8 = unsafe {
                VirtualAlloc(std::ptr::null(), bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE)
                    .cast()
            };
            if start.is_null() {
                return Err(std::io::Error::last_os_error());
            }
            for offset in (0..bytes.min(CLAIMED_AT_ONCE)).step_by(PAGE) {
                // SAFETY: the offset is inside the new memory, which nobody else knows yet.
                unsafe { start.add(offset).write_volatile(0) };
            }
            Ok(Self(std::ptr::slice_from_raw_parts_mut(start, bytes)))
        }

        #[inline]
        pub fn bytes(&self) -> *mut [u8] {
            self.0
        }
    }

    impl Drop for Pages {
        fn drop(&mut self) {
            // SAFETY: this is the address that `new` got, and it is released only here.
            unsafe { VirtualFree(self.0.cast(), 0, MEM_RELEASE) };
        }
    }
}
