//! A space from a start state and two closures. The move is the next state.

use std::{fmt, hash::Hash};

use super::{Cost, StateSpace};

/// A space in which every move costs 1. A solution lists the states after the start.
///
/// ```
/// let space = tremaux::from_fn(1_u32, |&n| [n + 1, n * 2], |&n| n == 10);
/// let outcome = tremaux::Search::new(&space).bfs();
/// assert_eq!(outcome.solution().unwrap().moves, [2, 4, 5, 10]);
/// ```
pub fn from_fn<T, I, N, G>(start: T, successors: N, is_goal: G) -> FnSpace<T, N, G>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = T>,
    N: Fn(&T) -> I,
    G: Fn(&T) -> bool,
{
    FnSpace { start, successors, is_goal, heap_bytes: None }
}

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
    WeightedFnSpace(FnSpace { start, successors, is_goal, heap_bytes: None })
}

/// The space that [`from_fn`] makes.
#[derive(Clone)]
pub struct FnSpace<T, N, G> {
    start: T,
    successors: N,
    is_goal: G,
    heap_bytes: Option<fn(&T) -> usize>,
}

/// The space that [`from_weighted_fn`] makes.
#[derive(Clone)]
pub struct WeightedFnSpace<T, N, G>(FnSpace<T, N, G>);

impl<T, N, G> FnSpace<T, N, G> {
    /// Supplies [`StateSpace::heap_bytes`], for states such as `Vec` under a memory limit.
    #[must_use]
    pub fn with_heap_bytes(self, heap_bytes: fn(&T) -> usize) -> Self {
        Self { heap_bytes: Some(heap_bytes), ..self }
    }

    #[inline(always)]
    fn owned_by(&self, state: &T) -> usize {
        match self.heap_bytes {
            Some(measure) if std::mem::needs_drop::<T>() => measure(state),
            _ => 0,
        }
    }
}

impl<T, N, G> WeightedFnSpace<T, N, G> {
    /// Supplies [`StateSpace::heap_bytes`], for states such as `Vec` under a memory limit.
    #[must_use]
    pub fn with_heap_bytes(self, heap_bytes: fn(&T) -> usize) -> Self {
        Self(self.0.with_heap_bytes(heap_bytes))
    }
}

impl<T, I, N, G> StateSpace for FnSpace<T, N, G>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = T>,
    N: Fn(&T) -> I,
    G: Fn(&T) -> bool,
{
    type State = T;
    type Move = T;

    fn start(&self) -> T {
        self.start.clone()
    }

    #[inline(always)]
    fn is_goal(&self, state: &T) -> bool {
        (self.is_goal)(state)
    }

    #[inline(always)]
    fn successors(&self, state: &T, mut emit: impl FnMut(T, T)) {
        for child in (self.successors)(state) {
            emit(child.clone(), child);
        }
    }

    #[inline(always)]
    fn children(&self, state: &T, mut emit: impl FnMut(T)) {
        for child in (self.successors)(state) {
            emit(child);
        }
    }

    #[inline(always)]
    fn priced_children(&self, state: &T, mut emit: impl FnMut(T, u64)) {
        self.children(
            state,
            #[inline(always)]
            |child| emit(child, 1),
        );
    }

    #[inline(always)]
    fn heap_bytes(&self, state: &T) -> usize {
        self.owned_by(state)
    }
}

impl<T, I, N, G> StateSpace for WeightedFnSpace<T, N, G>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = (T, u64)>,
    N: Fn(&T) -> I,
    G: Fn(&T) -> bool,
{
    type State = T;
    type Move = (T, u64);

    fn start(&self) -> T {
        self.0.start.clone()
    }

    #[inline(always)]
    fn is_goal(&self, state: &T) -> bool {
        (self.0.is_goal)(state)
    }

    #[inline(always)]
    fn successors(&self, state: &T, mut emit: impl FnMut((T, u64), T)) {
        for (child, cost) in (self.0.successors)(state) {
            emit((child.clone(), cost), child);
        }
    }

    #[inline(always)]
    fn children(&self, state: &T, mut emit: impl FnMut(T)) {
        self.priced_children(
            state,
            #[inline(always)]
            |child, _| emit(child),
        );
    }

    #[inline(always)]
    fn priced_children(&self, state: &T, mut emit: impl FnMut(T, u64)) {
        for (child, cost) in (self.0.successors)(state) {
            emit(child, cost);
        }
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

impl<T: fmt::Debug, N, G> fmt::Debug for FnSpace<T, N, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnSpace").field("start", &self.start).finish_non_exhaustive()
    }
}

impl<T: fmt::Debug, N, G> fmt::Debug for WeightedFnSpace<T, N, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WeightedFnSpace").field(&self.0).finish()
    }
}
