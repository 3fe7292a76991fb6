//! Large tables ask for huge pages, since first-touch faults and TLB misses are much of a
//! large search's time. `docs/performance.md` has the measured gain.

use std::mem::MaybeUninit;

use crate::{StopReason, run::Lease};

/// A vector of `len` items that will not grow, claimed from `lease`.
pub(crate) fn large_vec<T>(
    lease: &mut Lease,
    len: usize,
    make: impl FnMut() -> T,
) -> Result<Vec<T>, StopReason> {
    lease.grow(len.saturating_mul(size_of::<T>()))?;
    let mut items = Vec::new();
    items.try_reserve_exact(len).or(Err(StopReason::Memory))?;
    prefer_huge_pages(items.spare_capacity_mut());
    items.resize_with(len, make);
    Ok(items)
}

/// A hint, to be given before the memory is first touched.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
pub(super) fn prefer_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    const HUGE_PAGE: usize = 2 << 20;
    let (start, bytes) = (memory.as_mut_ptr().cast::<u8>(), size_of_val(memory));
    let skipped = start.align_offset(HUGE_PAGE);
    let whole_pages = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole_pages > 0 {
        // SAFETY: the range lies inside `memory`, which is borrowed exclusively, and this
        // advice changes neither its contents nor its validity. A refusal only costs speed.
        unsafe { libc::madvise(start.add(skipped).cast(), whole_pages, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn prefer_huge_pages<T>(_: &mut [MaybeUninit<T>]) {}
