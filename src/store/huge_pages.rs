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
pub(super) fn prefer_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    prefer_huge_pages_at(memory.as_ptr().addr(), size_of_val(memory));
}

/// The same for a whole allocation, in use or not. The range is rounded outward: advice on part
/// of a mapping splits it, and the allocator must then copy it to grow it.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
pub(super) fn prefer_huge_pages_at(address: usize, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    if bytes < HUGE_PAGE {
        return;
    }
    // SAFETY: `sysconf` has no preconditions. This advice changes neither the contents nor the
    // validity of any memory, whatever the range, and a refusal only costs speed.
    unsafe {
        let before = address % libc::sysconf(libc::_SC_PAGESIZE).max(1) as usize;
        let start = std::ptr::without_provenance_mut(address - before);
        libc::madvise(start, before + bytes, libc::MADV_HUGEPAGE);
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn prefer_huge_pages_at(_: usize, _: usize) {}
