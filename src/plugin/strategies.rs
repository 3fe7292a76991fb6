//! Strategies as values, and the list of those that are built in.

use std::fmt;

use super::{
    any_space::{AnyHeuristic, AnyMode, AnySpace},
    value::DynMove,
};
use crate::{
    StopReason, UnitCost, Verdict,
    search::{Context, Strategy, StrategyInfo},
    strategy::{anytime, astar, backtracking, bae, beam, bfs, bidirectional, bts, greedy, idastar},
};

/// The one list, in the order that help shows it.
pub(crate) static BUILT_IN: &[AnyStrategy] = &[
    AnyStrategy::specialised(bfs::BFS, Code::Blind(BlindLoop::Bfs)),
    AnyStrategy::specialised(idastar::IDDFS, Code::Blind(BlindLoop::Iddfs)),
    AnyStrategy::specialised(backtracking::BACKTRACKING, Code::Blind(BlindLoop::Backtracking)),
    AnyStrategy::specialised(astar::DIJKSTRA, Code::Blind(BlindLoop::Dijkstra)),
    AnyStrategy::of::<bidirectional::Bidirectional>(),
    ASTAR,
    IDASTAR,
    AnyStrategy::of::<bae::Bae>(),
    AnyStrategy::of::<bts::Bts>(),
    AnyStrategy::specialised(beam::Beam::INFO, Code::Informed(InformedLoop::Beam)),
    AnyStrategy::of::<greedy::Greedy>(),
    AnyStrategy::specialised(anytime::Anytime::INFO, Code::Informed(InformedLoop::Anytime)),
];

pub(super) const ASTAR: AnyStrategy =
    AnyStrategy::specialised(astar::ASTAR, Code::Informed(InformedLoop::AStar));
pub(super) const IDASTAR: AnyStrategy =
    AnyStrategy::specialised(idastar::IDASTAR, Code::Informed(InformedLoop::IdaStar));

/// A strategy that can run on any plugin. [`WithStrategies`](super::WithStrategies) adds it to one.
#[derive(Clone, Copy)]
pub struct AnyStrategy {
    pub(crate) info: StrategyInfo,
    pub(super) code: Code,
}

/// Where a strategy's machine code is.
#[derive(Clone, Copy)]
pub(super) enum Code {
    /// It is compiled once, for the erased space.
    Erased(ErasedCode),
    /// It is compiled for each space.
    Blind(BlindLoop),
    /// It is compiled for each space and heuristic.
    Informed(InformedLoop),
    /// It is the puzzle's own solver at this index.
    Solver(usize),
}

#[derive(Clone, Copy)]
pub(crate) enum BlindLoop {
    Bfs,
    Iddfs,
    Backtracking,
    Dijkstra,
}

#[derive(Clone, Copy)]
pub(crate) enum InformedLoop {
    AStar,
    IdaStar,
    Beam,
    Anytime,
}

pub(super) type Solve<C> = fn(
    &Context<'_, AnySpace<'_, C>, AnyMode>,
    &AnyHeuristic<'_>,
) -> Result<Verdict<DynMove>, StopReason>;

#[derive(Clone, Copy)]
pub(super) struct ErasedCode {
    pub(super) unit_costs: Solve<UnitCost>,
    pub(super) any_costs: Solve<u64>,
}

impl ErasedCode {
    const fn of<T: Strategy>() -> Self {
        Self {
            unit_costs: |context, heuristic| T::solve_threaded(context, heuristic),
            any_costs: |context, heuristic| T::solve_threaded(context, heuristic),
        }
    }
}

impl InformedLoop {
    /// The code for the estimate zero. That is a baseline, and is not worth a copy for each space.
    pub(super) fn without_heuristic(self) -> Code {
        match self {
            Self::AStar => Code::Blind(BlindLoop::Dijkstra),
            Self::IdaStar => Code::Erased(ErasedCode {
                unit_costs: |context, heuristic| idastar::idastar(context, heuristic),
                any_costs: |context, heuristic| idastar::idastar(context, heuristic),
            }),
            Self::Beam => Code::Erased(ErasedCode::of::<beam::Beam>()),
            Self::Anytime => Code::Erased(ErasedCode::of::<anytime::Anytime>()),
        }
    }
}

impl AnyStrategy {
    /// The strategy `T`.
    #[must_use]
    pub const fn of<T: Strategy>() -> Self {
        Self { info: T::INFO, code: Code::Erased(ErasedCode::of::<T>()) }
    }

    pub(super) const fn specialised(info: StrategyInfo, code: Code) -> Self {
        Self { info, code }
    }
}

impl fmt::Debug for AnyStrategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyStrategy").field(&self.info.name).finish()
    }
}

/// Strategies named by a type: one [`Strategy`], or a pair of lists such as `(A, (B, C))`.
pub trait Strategies {
    /// Each of them, in order.
    fn list() -> Vec<AnyStrategy>;
}

impl<T: Strategy> Strategies for T {
    fn list() -> Vec<AnyStrategy> {
        vec![AnyStrategy::of::<T>()]
    }
}

impl<A: Strategies, B: Strategies> Strategies for (A, B) {
    fn list() -> Vec<AnyStrategy> {
        [A::list(), B::list()].concat()
    }
}

/// The built-in strategies and then those from `outside`, which win where a name is the same.
pub(crate) fn with_built_in(outside: &[AnyStrategy]) -> impl Iterator<Item = &AnyStrategy> {
    let is_kept =
        |built_in: &&AnyStrategy| outside.iter().all(|other| other.info.name != built_in.info.name);
    BUILT_IN.iter().filter(is_kept).chain(outside)
}
