//! A space from a start state and two closures. The move is the next state.

mod weighted;

use std::{cell::RefCell, fmt, hash::Hash};

pub use self::weighted::{WeightedFnSpace, from_weighted_fn, from_weighted_fn_mut};
use super::{Integer, MoveKind, StateSpace, integer::NumberFault};
use crate::run::StopReason;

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
    FnSpace::new(start, successors, is_goal)
}

/// [`from_fn`], for closures that change what they capture. It is searched on one thread.
///
/// ```
/// let mut calls = 0;
/// let successors = |&n: &u32| {
///     calls += 1;
///     [n + 1, n * 2]
/// };
/// let outcome = tremaux::Search::new(&tremaux::from_fn_mut(1, successors, |&n| n == 10)).bfs();
/// assert_eq!(outcome.stats.expanded, calls);
/// ```
pub fn from_fn_mut<T, I, N, G>(
    start: T,
    successors: N,
    is_goal: G,
) -> FnSpace<T, impl Fn(&T) -> I, impl Fn(&T) -> bool>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = T>,
    N: FnMut(&T) -> I,
    G: FnMut(&T) -> bool,
{
    from_fn(start, shared(successors), shared(is_goal))
}

/// No strategy calls a closure from inside the same closure, so the borrow never fails.
fn shared<T, R>(closure: impl FnMut(&T) -> R) -> impl Fn(&T) -> R {
    let closure = RefCell::new(closure);
    #[inline(always)]
    move |state| closure.borrow_mut()(state)
}

/// The space that [`from_fn`] makes.
#[derive(Clone)]
pub struct FnSpace<T, N, G> {
    start: T,
    successors: N,
    is_goal: G,
    heap_bytes: Option<fn(&T) -> usize>,
    /// Once it is set no state has successors, so that any search soon ends.
    fault: NumberFault,
}

impl<T, N, G> FnSpace<T, N, G> {
    fn new(start: T, successors: N, is_goal: G) -> Self {
        Self { start, successors, is_goal, heap_bytes: None, fault: NumberFault::default() }
    }

    /// Supplies [`StateSpace::heap_bytes`], for states such as `Vec` under a memory limit.
    #[must_use]
    pub fn with_heap_bytes(self, heap_bytes: fn(&T) -> usize) -> Self {
        Self { heap_bytes: Some(heap_bytes), ..self }
    }

    /// A heuristic from a closure that needs no type annotation, may change what it captures, and
    /// gives any integer type. A negative estimate ends this and every later search of the space
    /// as [`StopReason::Negative`].
    ///
    /// ```
    /// let space = tremaux::from_fn(0_i32, |&n| [n + 1, n + 7], |&n| n == 30);
    /// let outcome = tremaux::Search::new(&space).astar(&space.heuristic(|n| (30 - n).max(0) / 7));
    /// assert_eq!(outcome.solution().unwrap().cost, 6);
    /// ```
    pub fn heuristic<C: Integer>(&self, estimate: impl FnMut(&T) -> C) -> impl Fn(&T) -> u64 {
        let estimate = shared(estimate);
        #[inline(always)]
        move |state| self.fault.convert(estimate(state)).unwrap_or(0)
    }

    #[inline(always)]
    fn owned_by(&self, state: &T) -> usize {
        match self.heap_bytes {
            Some(measure) if std::mem::needs_drop::<T>() => measure(state),
            _ => 0,
        }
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

    #[inline(always)]
    fn move_kind(&self) -> impl MoveKind<Self> {
        StatesAsMoves
    }

    fn start(&self) -> T {
        self.start.clone()
    }

    #[inline(always)]
    fn is_goal(&self, state: &T) -> bool {
        (self.is_goal)(state)
    }

    #[inline(always)]
    fn successors(&self, state: &T, mut emit: impl FnMut(T, T)) {
        StatesAsMoves.children(
            self,
            state,
            #[inline(always)]
            |child| emit(child.clone(), child),
        );
    }

    #[inline(always)]
    fn heap_bytes(&self, state: &T) -> usize {
        self.owned_by(state)
    }
}

#[derive(Clone, Copy)]
struct StatesAsMoves;

impl<T, I, N, G> MoveKind<FnSpace<T, N, G>> for StatesAsMoves
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = T>,
    N: Fn(&T) -> I,
    G: Fn(&T) -> bool,
{
    const MOVES_ARE_STATES: bool = true;

    fn move_to(self, child: T, _: u64) -> Option<T> {
        Some(child)
    }

    fn state_of(self, step: &T) -> Option<&T> {
        Some(step)
    }

    #[inline(always)]
    fn number_fault(self, space: &FnSpace<T, N, G>) -> Option<StopReason> {
        space.fault.get()
    }

    #[inline(always)]
    fn children(self, space: &FnSpace<T, N, G>, state: &T, mut emit: impl FnMut(T)) {
        if space.fault.get().is_none() {
            for child in (space.successors)(state) {
                emit(child);
            }
        }
    }

    #[inline(always)]
    fn priced_children(self, space: &FnSpace<T, N, G>, state: &T, mut emit: impl FnMut(T, u64)) {
        self.children(
            space,
            state,
            #[inline(always)]
            |child| emit(child, 1),
        );
    }
}

impl<T: fmt::Debug, N, G> fmt::Debug for FnSpace<T, N, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnSpace").field("start", &self.start).finish_non_exhaustive()
    }
}
