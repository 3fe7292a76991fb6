//! How a [`Search`](crate::Search) stores states and whether it may use threads.
//!
//! Stable Rust cannot ask whether a space is [`Packed`](crate::Packed) or `Sync`, so the builder's
//! type records what the caller has said. These names are rarely written out.

// The traits are sealed, and their hidden methods take the engine's private types.
#![expect(private_interfaces)]

use super::{
    Job,
    best_first::{Weight, astar, bidirectional},
    bfs,
    counting::{self, Counted, Question},
    deepening, layers,
};
use crate::{
    Backward, Error, StateSpace, StopReason, Storage, Verdict,
    heuristic::Heuristic,
    store::{AsKey, AsState, Halt},
};

/// Any space, on one thread. What [`Search::new`](crate::Search::new) gives.
#[derive(Clone, Copy, Debug)]
pub enum Plain {}

/// Depth-first strategies on all cores. What [`Search::threaded`](crate::Search::threaded) gives.
#[derive(Clone, Copy, Debug)]
pub enum Threaded {}

/// Threads, and states stored as keys. What [`Search::packed`](crate::Search::packed) gives.
#[derive(Clone, Copy, Debug)]
pub enum Packed {}

/// A space that threads can share, along with its states and moves. Implemented automatically.
pub trait Shareable: StateSpace<State: Send + Sync, Move: Send + Sync> + Sync {}

impl<S: StateSpace<State: Send + Sync, Move: Send + Sync> + Sync> Shareable for S {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Plain {}
    impl Sealed for super::Threaded {}
    impl Sealed for super::Packed {}
}

/// A mode in which `S` can be searched.
pub trait Mode<S: StateSpace>: sealed::Sealed {
    #[doc(hidden)]
    fn bfs(job: Job<'_, S>) -> Verdict<S::Move> {
        bfs::solve(job)
    }

    #[doc(hidden)]
    fn census(job: Job<'_, S>, sizes: &mut Vec<u64>) -> Result<(), StopReason> {
        bfs::census(job, sizes)
    }

    #[doc(hidden)]
    fn census_in(_: Job<'_, S>, _: &Storage, _: &mut Vec<u64>) -> Result<(), Halt> {
        let cause = "only a puzzle whose states are packed into keys can be explored on disk or \
                     across machines, and this one's are not";
        Err(Error::Refused(cause.to_owned()).into())
    }

    #[doc(hidden)]
    fn dijkstra(job: Job<'_, S>) -> Verdict<S::Move> {
        astar::dijkstra::<S, AsState>(job)
    }

    #[doc(hidden)]
    fn astar<H: Heuristic<S>>(job: Job<'_, S>, heuristic: &H, weight: Weight) -> Verdict<S::Move> {
        astar::solve::<S, H, AsState>(job, heuristic, weight)
    }

    #[doc(hidden)]
    fn bidirectional(job: Job<'_, S>) -> Verdict<S::Move>
    where
        S: Backward,
    {
        bidirectional::solve::<S, AsState>(job)
    }

    #[doc(hidden)]
    fn iddfs(job: Job<'_, S>) -> Verdict<S::Move>;

    #[doc(hidden)]
    fn count_by_backtracking(job: Job<'_, S>, question: &Question<S>) -> Counted;
}

/// A mode in which IDA* can use `H`: any heuristic on one thread, a `Sync` one on several.
pub trait ModeWith<S: StateSpace, H: Heuristic<S>>: Mode<S> {
    #[doc(hidden)]
    fn idastar(job: Job<'_, S>, heuristic: &H) -> Verdict<S::Move>;
}

impl<S: StateSpace> Mode<S> for Plain {
    fn iddfs(job: Job<'_, S>) -> Verdict<S::Move> {
        deepening::solve::<_, _, true>(job, &deepening::AtLeastOne)
    }

    fn count_by_backtracking(job: Job<'_, S>, question: &Question<S>) -> Counted {
        counting::by_backtracking(job, question)
    }
}

impl<S: Shareable> Mode<S> for Threaded {
    fn iddfs(job: Job<'_, S>) -> Verdict<S::Move> {
        deepening::solve_on_threads::<_, _, true>(job, &deepening::AtLeastOne)
    }

    fn count_by_backtracking(job: Job<'_, S>, question: &Question<S>) -> Counted {
        counting::by_backtracking_on_threads(job, question)
    }
}

impl<S: Shareable + crate::Packed> Mode<S> for Packed {
    fn bfs(job: Job<'_, S>) -> Verdict<S::Move> {
        layers::solve(job)
    }

    fn census(job: Job<'_, S>, sizes: &mut Vec<u64>) -> Result<(), StopReason> {
        layers::census(job, sizes)
    }

    fn census_in(job: Job<'_, S>, storage: &Storage, sizes: &mut Vec<u64>) -> Result<(), Halt> {
        layers::census_in(job, storage, sizes)
    }

    fn dijkstra(job: Job<'_, S>) -> Verdict<S::Move> {
        astar::dijkstra::<S, AsKey>(job)
    }

    fn astar<H: Heuristic<S>>(job: Job<'_, S>, heuristic: &H, weight: Weight) -> Verdict<S::Move> {
        astar::solve::<S, H, AsKey>(job, heuristic, weight)
    }

    fn bidirectional(job: Job<'_, S>) -> Verdict<S::Move>
    where
        S: Backward,
    {
        bidirectional::solve::<S, AsKey>(job)
    }

    fn iddfs(job: Job<'_, S>) -> Verdict<S::Move> {
        Threaded::iddfs(job)
    }

    fn count_by_backtracking(job: Job<'_, S>, question: &Question<S>) -> Counted {
        Threaded::count_by_backtracking(job, question)
    }
}

impl<S: StateSpace, H: Heuristic<S>> ModeWith<S, H> for Plain {
    fn idastar(job: Job<'_, S>, heuristic: &H) -> Verdict<S::Move> {
        deepening::solve::<_, _, false>(job, heuristic)
    }
}

impl<S: Shareable, H: Heuristic<S, Memo: Send + Sync> + Sync> ModeWith<S, H> for Threaded {
    fn idastar(job: Job<'_, S>, heuristic: &H) -> Verdict<S::Move> {
        deepening::solve_on_threads::<_, _, false>(job, heuristic)
    }
}

impl<S: Shareable + crate::Packed, H: Heuristic<S, Memo: Send + Sync> + Sync> ModeWith<S, H>
    for Packed
{
    fn idastar(job: Job<'_, S>, heuristic: &H) -> Verdict<S::Move> {
        Threaded::idastar(job, heuristic)
    }
}
