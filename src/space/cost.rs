//! Whether a space has weights is read from the type that its `cost` returns, so it cannot be
//! forgotten or misdeclared, and unweighted searches pay nothing for the question.

use super::{Integer, StateSpace};

/// The return type of [`StateSpace::cost`]. Return an integer of any type. A search panics at one
/// that is negative, or does not fit a `u64`.
pub trait Cost: sealed::Amount {}

mod sealed {
    pub trait Amount {
        const IS_UNIT: bool;
        fn amount(self) -> u64;
    }
}

/// The cost of a move in a space that does not override `cost`: 1. A space that is generic in its
/// kind of cost may return it.
#[derive(Clone, Copy, Debug)]
pub struct UnitCost;

impl Cost for UnitCost {}
impl sealed::Amount for UnitCost {
    const IS_UNIT: bool = true;
    #[inline(always)]
    fn amount(self) -> u64 {
        1
    }
}

impl<T: Integer> Cost for T {}
impl<T: Integer> sealed::Amount for T {
    const IS_UNIT: bool = false;
    #[inline(always)]
    fn amount(self) -> u64 {
        self.to_cost().expect("the cost of a move must be from 0 to `u64::MAX`")
    }
}

#[inline(always)]
pub(crate) fn cost_of<S: StateSpace + ?Sized>(space: &S, state: &S::State, step: &S::Move) -> u64 {
    sealed::Amount::amount(space.cost(state, step))
}

/// Whether `S` leaves every move at the default cost of 1. Test it in a `const` block, and the
/// other branch is not even compiled.
#[inline(always)]
pub(crate) const fn has_unit_costs<S: StateSpace>() -> bool {
    #[inline(always)]
    const fn returns_unit<A, B, C, R: Cost>(_: impl Fn(A, B, C) -> R + Copy) -> bool {
        R::IS_UNIT
    }
    returns_unit(S::cost)
}
