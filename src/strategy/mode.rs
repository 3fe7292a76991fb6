//! How a [`Search`](crate::Search) stores states and whether it may use threads.
//!
//! Stable Rust cannot ask whether a space is [`Packed`](crate::Packed) or `Sync`, so the builder's
//! type records what the caller has said. These names are rarely written out.

// The traits are sealed, and their hidden methods take the engine's private types.
#![expect(private_interfaces)]

use super::{
    Context,
    best_first::{Weight, astar, bidirectional},
    bfs,
    counting::{self, Counted, Question},
    deepening,
};
use crate::{
    Backward, Error, StateSpace, StopReason, Storage, Verdict,
    external::{self, Halt},
    heuristic::Heuristic,
    store::{AsKey, AsState},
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
    fn bfs(context: Context<'_, S>) -> Verdict<S::Move> {
        bfs::solve(context)
    }

    #[doc(hidden)]
    fn census(context: Context<'_, S>, sizes: &mut Vec<u64>) -> Result<(), StopReason> {
        bfs::census(context, sizes)
    }

    #[doc(hidden)]
    fn census_in(_: Context<'_, S>, _: &Storage, _: &mut Vec<u64>) -> Result<(), Halt> {
        let cause = "only a puzzle whose states are packed into keys can be explored on disk or \
                     across machines, and this one's are not";
        Err(Error::Refused(cause.to_owned()).into())
    }

    #[doc(hidden)]
    fn dijkstra(context: Context<'_, S>) -> Verdict<S::Move> {
        astar::dijkstra::<S, AsState>(context)
    }

    #[doc(hidden)]
    fn astar<H: Heuristic<S>>(
        context: Context<'_, S>,
        heuristic: &H,
        weight: Weight,
    ) -> Verdict<S::Move> {
        astar::solve::<S, H, AsState>(context, heuristic, weight)
    }

    #[doc(hidden)]
    fn bidirectional(context: Context<'_, S>) -> Verdict<S::Move>
    where
        S: Backward,
    {
        bidirectional::solve::<S, AsState>(context)
    }

    #[doc(hidden)]
    fn iddfs(context: Context<'_, S>) -> Verdict<S::Move>;

    #[doc(hidden)]
    fn count_by_backtracking(context: Context<'_, S>, question: &Question<S>) -> Counted;
}

/// A mode in which IDA* can use `H`: any heuristic on one thread, a `Sync` one on several.
pub trait ModeWith<S: StateSpace, H: Heuristic<S>>: Mode<S> {
    #[doc(hidden)]
    fn idastar(context: Context<'_, S>, heuristic: &H) -> Verdict<S::Move>;
}

impl<S: StateSpace> Mode<S> for Plain {
    fn iddfs(context: Context<'_, S>) -> Verdict<S::Move> {
        deepening::solve::<_, _, true>(context, &deepening::AtLeastOne)
    }

    fn count_by_backtracking(context: Context<'_, S>, question: &Question<S>) -> Counted {
        counting::by_backtracking(context, question)
    }
}

impl<S: Shareable> Mode<S> for Threaded {
    fn iddfs(context: Context<'_, S>) -> Verdict<S::Move> {
        deepening::solve_on_threads::<_, _, true>(context, &deepening::AtLeastOne)
    }

    fn count_by_backtracking(context: Context<'_, S>, question: &Question<S>) -> Counted {
        counting::by_backtracking_on_threads(context, question)
    }
}

impl<S: Shareable + crate::Packed> Mode<S> for Packed {
    fn bfs(context: Context<'_, S>) -> Verdict<S::Move> {
        external::solve(context)
    }

    fn census(context: Context<'_, S>, sizes: &mut Vec<u64>) -> Result<(), StopReason> {
        external::census(context, sizes)
    }

    fn census_in(
        context: Context<'_, S>,
        storage: &Storage,
        sizes: &mut Vec<u64>,
    ) -> Result<(), Halt> {
        external::census_in(context, storage, sizes)
    }

    fn dijkstra(context: Context<'_, S>) -> Verdict<S::Move> {
        astar::dijkstra::<S, AsKey>(context)
    }

    fn astar<H: Heuristic<S>>(
        context: Context<'_, S>,
        heuristic: &H,
        weight: Weight,
    ) -> Verdict<S::Move> {
        astar::solve::<S, H, AsKey>(context, heuristic, weight)
    }

    fn bidirectional(context: Context<'_, S>) -> Verdict<S::Move>
    where
        S: Backward,
    {
        bidirectional::solve::<S, AsKey>(context)
    }

    fn iddfs(context: Context<'_, S>) -> Verdict<S::Move> {
        Threaded::iddfs(context)
    }

    fn count_by_backtracking(context: Context<'_, S>, question: &Question<S>) -> Counted {
        Threaded::count_by_backtracking(context, question)
    }
}

impl<S: StateSpace, H: Heuristic<S>> ModeWith<S, H> for Plain {
    fn idastar(context: Context<'_, S>, heuristic: &H) -> Verdict<S::Move> {
        deepening::solve::<_, _, false>(context, heuristic)
    }
}

impl<S: Shareable, H: Heuristic<S, Memo: Send + Sync> + Sync> ModeWith<S, H> for Threaded {
    fn idastar(context: Context<'_, S>, heuristic: &H) -> Verdict<S::Move> {
        deepening::solve_on_threads::<_, _, false>(context, heuristic)
    }
}

impl<S: Shareable + crate::Packed, H: Heuristic<S, Memo: Send + Sync> + Sync> ModeWith<S, H>
    for Packed
{
    fn idastar(context: Context<'_, S>, heuristic: &H) -> Verdict<S::Move> {
        Threaded::idastar(context, heuristic)
    }
}
