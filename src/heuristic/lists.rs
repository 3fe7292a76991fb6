//! Heuristics made of a list whose length is known at run time. There is no room for a memo of
//! each part, so each is estimated afresh, until one takes the total over the bound.

use super::{Audit, Heuristic, audit, combine::add};
use crate::StateSpace;

/// [`max`](super::max) of any number of estimates. Put the likeliest to be largest first.
pub fn max_of<H>(parts: impl IntoIterator<Item = H>) -> List<H> {
    List { parts: parts.into_iter().collect(), adds: false }
}

/// [`sum`](super::sum) of any number of estimates.
pub fn sum_of<H>(parts: impl IntoIterator<Item = H>) -> List<H> {
    List { parts: parts.into_iter().collect(), adds: true }
}

/// The heuristic that [`max_of`] and [`sum_of`] make.
#[derive(Clone, Debug)]
pub struct List<H> {
    parts: Vec<H>,
    adds: bool,
}

impl<H> List<H> {
    #[inline(always)]
    fn within<S: StateSpace>(&self, space: &S, state: &S::State, bound: u64) -> u64
    where
        H: Heuristic<S>,
    {
        let mut total = 0;
        for part in &self.parts {
            let estimate = part.estimate(space, state).0;
            total = if self.adds { add(total, estimate) } else { total.max(estimate) };
            if total > bound {
                break;
            }
        }
        total
    }
}

impl<S: StateSpace, H: Heuristic<S>> Heuristic<S> for List<H> {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, ()) {
        (self.within(space, state, u64::MAX), ())
    }

    #[inline(always)]
    fn update_within(
        &self,
        space: &S,
        _: &(),
        _: &S::Move,
        child: &S::State,
        bound: u64,
    ) -> (u64, ()) {
        (self.within(space, child, bound), ())
    }

    fn audit(&self, space: &S, state: &S::State) -> Audit {
        audit::combined(self.parts.iter().map(|part| part.audit(space, state)))
    }
}
