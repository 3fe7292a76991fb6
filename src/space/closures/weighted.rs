//! A space from closures whose successors have costs. The move is the next state with its cost.

use std::{fmt, hash::Hash};

use super::{FnSpace, StatesAsMoves, shared};
use crate::{
    run::StopReason,
    space::{Cost, Integer, MoveKind, StateSpace},
};

/// A space with costs. A solution lists the states after the start, each with its step's cost.
///
/// ```
/// let space = tremaux::from_weighted_fn(0_u32, |&n| [(n + 1, 1), (n + 2, 5)], |&n| n == 2);
/// let outcome = tremaux::Search::new(&space).dijkstra();
/// assert_eq!(outcome.solution().unwrap().moves, [(1, 1), (2, 1)]);
/// ```
pub fn from_weighted_fn<T, I, N, G>(start: T, successors: N, is_goal: G) -> WeightedFnSpace<T, N, G>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = (T, u64)>,
    N: Fn(&T) -> I,
    G: Fn(&T) -> bool,
{
    WeightedFnSpace(FnSpace::new(start, successors, is_goal))
}

/// [`from_weighted_fn`], for costs of any integer type and closures that change what they capture.
/// It is searched on one thread. A negative cost ends a search as [`StopReason::Negative`].
///
/// ```
/// use tremaux::{Search, StopReason, from_weighted_fn_mut};
///
/// let space = from_weighted_fn_mut(0_i32, |&n| [(n + 1, 2 - n)], |&n| n == 2);
/// assert_eq!(Search::new(&space).dijkstra().solution().unwrap().cost, 3);
///
/// let space = from_weighted_fn_mut(0_i32, |&n| [(n + 1, 2 - n)], |&n| n == 9);
/// assert_eq!(Search::new(&space).dijkstra().stop_reason(), Some(StopReason::Negative));
/// ```
pub fn from_weighted_fn_mut<T, C, I, N, G>(
    start: T,
    successors: N,
    is_goal: G,
) -> WeightedFnSpace<T, impl Fn(&T) -> I, impl Fn(&T) -> bool>
where
    T: Clone + Eq + Hash,
    C: Integer,
    I: IntoIterator<Item = (T, C)>,
    N: FnMut(&T) -> I,
    G: FnMut(&T) -> bool,
{
    WeightedFnSpace(FnSpace::new(start, shared(successors), shared(is_goal)))
}

/// The space that [`from_weighted_fn`] makes.
#[derive(Clone)]
pub struct WeightedFnSpace<T, N, G>(FnSpace<T, N, G>);

impl<T, N, G> WeightedFnSpace<T, N, G> {
    /// Supplies [`StateSpace::heap_bytes`], for states such as `Vec` under a memory limit.
    #[must_use]
    pub fn with_heap_bytes(self, heap_bytes: fn(&T) -> usize) -> Self {
        Self(self.0.with_heap_bytes(heap_bytes))
    }

    /// As [`FnSpace::heuristic`].
    pub fn heuristic<C: Integer>(&self, estimate: impl FnMut(&T) -> C) -> impl Fn(&T) -> u64 {
        self.0.heuristic(estimate)
    }
}

impl<T, C, I, N, G> StateSpace for WeightedFnSpace<T, N, G>
where
    T: Clone + Eq + Hash,
    C: Integer,
    I: IntoIterator<Item = (T, C)>,
    N: Fn(&T) -> I,
    G: Fn(&T) -> bool,
{
    type State = T;
    type Move = (T, u64);

    #[inline(always)]
    fn move_kind(&self) -> impl MoveKind<Self> {
        StatesAsMoves
    }

    fn start(&self) -> T {
        self.0.start.clone()
    }

    #[inline(always)]
    fn is_goal(&self, state: &T) -> bool {
        (self.0.is_goal)(state)
    }

    #[inline(always)]
    fn successors(&self, state: &T, mut emit: impl FnMut((T, u64), T)) {
        StatesAsMoves.priced_children(
            self,
            state,
            #[inline(always)]
            |child, cost| emit((child.clone(), cost), child),
        );
    }

    #[inline(always)]
    fn cost(&self, _: &T, step: &(T, u64)) -> impl Cost {
        step.1
    }

    #[inline(always)]
    fn heap_bytes(&self, state: &T) -> usize {
        self.0.owned_by(state)
    }
}

impl<T, C, I, N, G> MoveKind<WeightedFnSpace<T, N, G>> for StatesAsMoves
where
    T: Clone + Eq + Hash,
    C: Integer,
    I: IntoIterator<Item = (T, C)>,
    N: Fn(&T) -> I,
    G: Fn(&T) -> bool,
{
    const MOVES_ARE_STATES: bool = true;

    fn move_to(self, child: T, cost: u64) -> Option<(T, u64)> {
        Some((child, cost))
    }

    fn state_of(self, step: &(T, u64)) -> Option<&T> {
        Some(&step.0)
    }

    #[inline(always)]
    fn number_fault(self, space: &WeightedFnSpace<T, N, G>) -> Option<StopReason> {
        space.0.fault.get()
    }

    #[inline(always)]
    fn children(self, space: &WeightedFnSpace<T, N, G>, state: &T, mut emit: impl FnMut(T)) {
        self.priced_children(
            space,
            state,
            #[inline(always)]
            |child, _| emit(child),
        );
    }

    #[inline(always)]
    fn priced_children(
        self,
        space: &WeightedFnSpace<T, N, G>,
        state: &T,
        mut emit: impl FnMut(T, u64),
    ) {
        if space.0.fault.get().is_none() {
            for (child, cost) in (space.0.successors)(state) {
                if let Some(cost) = space.0.fault.convert(cost) {
                    emit(child, cost);
                }
            }
        }
    }
}

impl<T: fmt::Debug, N, G> fmt::Debug for WeightedFnSpace<T, N, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WeightedFnSpace").field(&self.0).finish()
    }
}
