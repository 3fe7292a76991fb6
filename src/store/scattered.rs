//! Large tables that are read at random. Nearly every look-up misses the cache and the TLB, so
//! they ask for huge pages, and their entries can be prefetched. `docs/performance.md` has the gains.

use std::sync::atomic::AtomicU8;

use crate::{StopReason, run::Lease};

/// A table of `len` items from `make`, claimed from `lease`.
pub(crate) fn table<T>(
    lease: &mut Lease,
    len: usize,
    make: impl FnMut() -> T,
) -> Result<Vec<T>, StopReason> {
    let mut items = reserve(lease, len)?;
    items.resize_with(len, make);
    Ok(items)
}

/// Room for `len` items, claimed from `lease`.
pub(crate) fn reserve<T>(lease: &mut Lease, len: usize) -> Result<Vec<T>, StopReason> {
    let mut items = Vec::<T>::new();
    let bytes = len.saturating_mul(size_of::<T>());
    lease.grow(bytes)?;
    items.try_reserve_exact(len).or(Err(StopReason::Memory))?;
    #[cfg(target_os = "linux")]
    prefer_huge_pages(items.as_ptr().addr(), bytes);
    Ok(items)
}

/// A finished table. The size and alignment are the same, so this reuses the allocation.
pub(crate) fn into_bytes(table: Vec<AtomicU8>) -> Vec<u8> {
    table.into_iter().map(AtomicU8::into_inner).collect()
}

/// A hint, to be given before the memory is first touched.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn prefer_huge_pages(address: usize, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = address.next_multiple_of(HUGE_PAGE);
    let len = (address + bytes).saturating_sub(start) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: this advice changes neither the contents nor the validity of any memory, and a
        // refusal only costs speed.
        unsafe { libc::madvise(std::ptr::without_provenance_mut(start), len, libc::MADV_HUGEPAGE) };
    }
}

/// Starts to load an item, where the processor has a stable way to ask.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
pub(crate) fn prefetch<T>(table: &[T], index: usize) {
    let _item = table.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch neither reads nor faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_item.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}
