//! Sets of cells as bitboards.

use num_traits::PrimInt;
use tremaux::Key;

/// The integer that holds a board: `u64` if its rectangle has up to 64 cells, `u128` up to 128.
pub trait Bits: Key + PrimInt + sealed::Sealed {}

impl Bits for u64 {}
impl Bits for u128 {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for u64 {}
    impl Sealed for u128 {}
}

#[inline(always)]
pub(crate) fn cells_of<W: Bits>(mut set: W) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (!set.is_zero()).then(|| set.trailing_zeros() as usize)?;
        set = set & (set - W::one());
        Some(cell)
    })
}

pub(crate) fn set_of<W: Bits>(cells: impl Iterator<Item = usize>) -> W {
    cells.fold(W::zero(), |set, cell| set | W::one() << cell)
}
