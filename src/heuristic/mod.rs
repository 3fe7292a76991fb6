//! Estimates of the cost to a goal, ways to combine them, and the tables behind them.

mod abstraction;
mod audit;
mod breadth_first;
mod cache;
mod cache_file;
mod combine;
mod coordinate;
mod demand;
mod dijkstra;
mod lists;
mod making;
mod own;
mod passes;
mod pattern;
mod perimeter;
mod spot_check;
mod stages;
mod tables;
pub(crate) mod unfinished;

pub use abstraction::Abstraction;
pub(crate) use audit::Audit;
pub use combine::{Consistent, Max, Sum, consistent, max, sum};
pub use coordinate::Coordinate;
pub(crate) use demand::TablePolicy;
pub use lists::{List, max_of, sum_of};
pub(crate) use making::Spec;
pub use own::{Table, TableSpec, prefetch};
pub use passes::Passes;
pub use pattern::PatternDb;
pub use perimeter::Perimeter;
pub(crate) use stages::Stages;
pub use tables::Tables;

use crate::{Integer, Meter, StateSpace, StopReason};

/// The estimate for a state from which no goal can be reached.
pub const NO_SOLUTION: u64 = u64::MAX;

/// A lower bound on the cost from a state to a goal. Any closure from `&State` to an integer is one.
///
/// Solutions are optimal as long as it never overestimates; it need not be consistent.
/// It may be [`NO_SOLUTION`], and the state is then dropped.
/// Implement the trait itself to [`update`](Self::update) an estimate from move to move:
///
/// ```
/// use tremaux::{Heuristic, StateSpace};
///
/// /// The lamps that are still lit, where a move turns one lamp off.
/// struct Lit;
///
/// impl<S: StateSpace<State = u64>> Heuristic<S> for Lit {
///     type Memo = u64;
///
///     fn estimate(&self, _: &S, lamps: &u64) -> (u64, u64) {
///         let lit = lamps.count_ones().into();
///         (lit, lit)
///     }
///
///     fn update(&self, _: &S, lit: &u64, _: &S::Move, _: &u64) -> (u64, u64) {
///         (lit - 1, lit - 1)
///     }
/// }
/// ```
pub trait Heuristic<S: StateSpace> {
    /// What [`update`](Self::update) needs to know about the parent; `()` if nothing.
    type Memo: Clone;

    /// The bound for `state`, from scratch, and its memo.
    fn estimate(&self, space: &S, state: &S::State) -> (u64, Self::Memo);

    /// The bound of [`estimate`](Self::estimate), for a search that has no use for the memo.
    #[inline(always)]
    fn value(&self, space: &S, state: &S::State) -> u64 {
        self.estimate(space, state).0
    }

    /// Whether no move lowers the estimate by more than the move costs. Some strategies can prove
    /// their answer optimal only then.
    fn is_consistent(&self) -> bool {
        false
    }

    /// The same as [`estimate`](Self::estimate) of `child`, given its parent's memo and the move.
    #[inline(always)]
    fn update(
        &self,
        space: &S,
        memo: &Self::Memo,
        step: &S::Move,
        child: &S::State,
    ) -> (u64, Self::Memo) {
        let _ = (memo, step);
        self.estimate(space, child)
    }

    /// [`update`](Self::update), for a search that drops `child` if its estimate is over `bound`.
    /// As soon as it is, this may return what it has, with any memo.
    #[inline(always)]
    fn update_within(
        &self,
        space: &S,
        memo: &Self::Memo,
        step: &S::Move,
        child: &S::State,
        bound: u64,
    ) -> (u64, Self::Memo) {
        let _ = bound;
        self.update(space, memo, step, child)
    }

    /// Whether look-ups miss the cache, so that IDA* should make them in batches. An update is then
    /// made in three steps, each for many states, on a copy of the parent's memo:
    /// [`locate`](Self::locate), [`prefetch`](Self::prefetch) and [`look_up`](Self::look_up).
    #[inline(always)]
    fn prefetches(&self) -> bool {
        false
    }

    /// Notes in `memo` which entries the estimate of `child` will read, and reads none.
    /// If it changes `memo`, override [`look_up`](Self::look_up) too.
    #[inline(always)]
    fn locate(&self, space: &S, memo: &mut Self::Memo, step: &S::Move, child: &S::State) {
        let _ = (space, memo, step, child);
    }

    /// Starts to load the entries that were [located](Self::locate).
    #[inline(always)]
    fn prefetch(&self, memo: &Self::Memo, step: &S::Move) {
        let _ = (memo, step);
    }

    /// Finishes what [`locate`](Self::locate) began, as [`update_within`](Self::update_within)
    /// would: makes `memo` the child's, and returns its estimate.
    #[inline(always)]
    fn look_up(
        &self,
        space: &S,
        memo: &mut Self::Memo,
        step: &S::Move,
        child: &S::State,
        bound: u64,
    ) -> u64 {
        let estimate;
        (estimate, *memo) = self.update_within(space, memo, step, child, bound);
        estimate
    }

    /// A second lower bound, from a search of the heuristic's own. IDA* asks before it expands
    /// nearly any `state`, with `bound` left to spend, and drops the state if the answer is more.
    /// Return 0 if nothing is learned. It is not asked of a heuristic that
    /// [`prefetches`](Self::prefetches), nor of the parts of a sum or a list.
    ///
    /// That search may take the moves in any order, or turn to the inverse of the state, and IDA*
    /// still finds the first solution in move order. It need not see solutions that have a
    /// [redundant](StateSpace::is_redundant) pair of moves, with `previous` before their first.
    ///
    /// Count its work on `meter`. Keep it to some milliseconds, by returning 0 for a large `bound`:
    /// only between calls is the work shared among threads, or saved. For the same reason, give up
    /// well within [`Meter::nodes_left`].
    ///
    /// # Errors
    /// If the meter meets a limit.
    #[inline(always)]
    fn look_ahead(
        &self,
        space: &S,
        state: &S::State,
        previous: Option<&S::Move>,
        bound: u64,
        meter: &mut Meter<'_>,
    ) -> Result<u64, StopReason> {
        let _ = (space, state, previous, bound, meter);
        Ok(0)
    }

    /// Whether [`update`](Self::update) is much quicker than storing a state. With unit costs, A*
    /// then stores a child only once the search has reached its estimate (partial expansion).
    #[inline(always)]
    fn is_incremental(&self) -> bool {
        false
    }

    /// A few words on what it is made of, where that is settled only as it is made, such as
    /// "3 additive tables of 5 values". `solve` prints them beside its name.
    fn summary(&self) -> Option<String> {
        None
    }

    /// For the law checker: what is wrong at `state` with the pattern databases inside.
    #[doc(hidden)]
    fn audit(&self, space: &S, state: &S::State) -> Audit {
        let _ = (space, state);
        None
    }
}

impl<S: StateSpace, F: Fn(&S::State) -> N, N: Integer> Heuristic<S> for F {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, _: &S, state: &S::State) -> (u64, ()) {
        (estimate_of(self(state)), ())
    }
}

/// An integer as an estimate. One that is out of range becomes the nearest that is still a lower bound.
#[inline(always)]
pub(crate) fn estimate_of(number: impl Integer) -> u64 {
    match number.to_cost() {
        Ok(estimate) => estimate,
        Err(StopReason::Negative) => 0,
        Err(_) => NO_SOLUTION - 1,
    }
}

/// The estimate that knows nothing.
#[derive(Clone, Copy, Debug)]
pub struct Zero;

impl<S: StateSpace> Heuristic<S> for Zero {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, _: &S, _: &S::State) -> (u64, ()) {
        (0, ())
    }

    fn is_consistent(&self) -> bool {
        true
    }
}
