//! Heuristics made of others. Each part keeps its own memo, so updates stay incremental.

use std::array;

use super::{Audit, Heuristic, NO_SOLUTION, audit};
use crate::{Integer, Meter, StateSpace, StopReason};

/// The larger of two estimates. It never overestimates if neither does. IDA* asks the second only
/// if the first is within its bound, and [prefetches](Heuristic::prefetches) only for the first.
pub fn max<A, B>(first: A, second: B) -> Max<A, B> {
    Max(first, second)
}

/// The total of several estimates. It never overestimates if they are disjoint: no move's cost
/// is counted by more than one.
pub fn sum<H, const N: usize>(parts: [H; N]) -> Sum<H, N> {
    Sum(parts)
}

/// Declares that a closure is [consistent](Heuristic::is_consistent).
pub fn consistent<F>(estimate: F) -> Consistent<F> {
    Consistent(estimate)
}

/// The heuristic that [`consistent`] makes.
#[derive(Clone, Debug)]
pub struct Consistent<F>(F);

impl<S: StateSpace, F: Fn(&S::State) -> N, N: Integer> Heuristic<S> for Consistent<F> {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, ()) {
        self.0.estimate(space, state)
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

/// The heuristic that [`max`] makes.
#[derive(Clone, Debug)]
pub struct Max<A, B>(A, B);

/// The heuristic that [`sum`] makes.
#[derive(Clone, Debug)]
pub struct Sum<H, const N: usize>([H; N]);

impl<S: StateSpace, A: Heuristic<S>, B: Heuristic<S>> Heuristic<S> for Max<A, B> {
    type Memo = (A::Memo, B::Memo);

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, Self::Memo) {
        let a = self.0.estimate(space, state);
        let b = self.1.estimate(space, state);
        (a.0.max(b.0), (a.1, b.1))
    }

    #[inline(always)]
    fn update(
        &self,
        space: &S,
        memo: &Self::Memo,
        step: &S::Move,
        child: &S::State,
    ) -> (u64, Self::Memo) {
        let a = self.0.update(space, &memo.0, step, child);
        let b = self.1.update(space, &memo.1, step, child);
        (a.0.max(b.0), (a.1, b.1))
    }

    fn is_incremental(&self) -> bool {
        self.0.is_incremental() && self.1.is_incremental()
    }

    fn is_consistent(&self) -> bool {
        self.0.is_consistent() && self.1.is_consistent()
    }

    #[inline(always)]
    fn update_within(
        &self,
        space: &S,
        memo: &Self::Memo,
        step: &S::Move,
        child: &S::State,
        bound: u64,
    ) -> (u64, Self::Memo) {
        let (a, first) = self.0.update_within(space, &memo.0, step, child, bound);
        if a > bound {
            return (a, (first, memo.1.clone()));
        }
        let (b, second) = self.1.update_within(space, &memo.1, step, child, bound);
        (a.max(b), (first, second))
    }

    #[inline(always)]
    fn prefetches(&self) -> bool {
        self.0.prefetches()
    }

    #[inline(always)]
    fn locate(&self, space: &S, memo: &mut Self::Memo, step: &S::Move, child: &S::State) {
        self.0.locate(space, &mut memo.0, step, child);
    }

    #[inline(always)]
    fn prefetch(&self, memo: &Self::Memo, step: &S::Move) {
        self.0.prefetch(&memo.0, step);
    }

    #[inline(always)]
    fn look_up(
        &self,
        space: &S,
        memo: &mut Self::Memo,
        step: &S::Move,
        child: &S::State,
        bound: u64,
    ) -> u64 {
        let a = self.0.look_up(space, &mut memo.0, step, child, bound);
        if a > bound {
            return a;
        }
        let b;
        (b, memo.1) = self.1.update_within(space, &memo.1, step, child, bound);
        a.max(b)
    }

    #[inline(always)]
    fn look_ahead(
        &self,
        space: &S,
        state: &S::State,
        previous: Option<&S::Move>,
        bound: u64,
        meter: &mut Meter<'_>,
    ) -> Result<u64, StopReason> {
        let a = self.0.look_ahead(space, state, previous, bound, meter)?;
        if a > bound {
            return Ok(a);
        }
        Ok(a.max(self.1.look_ahead(space, state, previous, bound, meter)?))
    }

    fn audit(&self, space: &S, state: &S::State) -> Audit {
        audit::combined([self.0.audit(space, state), self.1.audit(space, state)])
    }
}

impl<S: StateSpace, H: Heuristic<S>, const N: usize> Heuristic<S> for Sum<H, N> {
    type Memo = [H::Memo; N];

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, Self::Memo) {
        total(|part| self.0[part].estimate(space, state))
    }

    #[inline(always)]
    fn update(
        &self,
        space: &S,
        memo: &Self::Memo,
        step: &S::Move,
        child: &S::State,
    ) -> (u64, Self::Memo) {
        total(
            #[inline(always)]
            |part| self.0[part].update(space, &memo[part], step, child),
        )
    }

    fn is_incremental(&self) -> bool {
        self.0.iter().all(H::is_incremental)
    }

    fn is_consistent(&self) -> bool {
        self.0.iter().all(H::is_consistent)
    }

    fn audit(&self, space: &S, state: &S::State) -> Audit {
        audit::combined(self.0.iter().map(|part| part.audit(space, state)))
    }
}

#[inline(always)]
fn total<Memo, const N: usize>(estimate: impl Fn(usize) -> (u64, Memo)) -> (u64, [Memo; N]) {
    let mut total = 0_u64;
    let memos = array::from_fn(
        #[inline(always)]
        |part| {
            let (bound, memo) = estimate(part);
            total = add(total, bound);
            memo
        },
    );
    (total, memos)
}

/// The sum of two estimates. One that is merely huge must not come to mean "no solution".
#[inline(always)]
pub(super) fn add(a: u64, b: u64) -> u64 {
    if a.max(b) == NO_SOLUTION { NO_SOLUTION } else { a.saturating_add(b).min(NO_SOLUTION - 1) }
}
