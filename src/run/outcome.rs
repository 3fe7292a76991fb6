//! What a search reports. Running out of anything is never mistaken for "no solution".

use std::{fmt, ops::Deref, time::Duration};

use num_bigint::BigUint;

/// The result of a search for a solution.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Outcome<M> {
    /// What was found or proven.
    pub verdict: Verdict<M>,
    /// What it took.
    pub stats: Stats,
    /// If an informed search was stopped, the path to the state that looked nearest to a goal.
    /// It is no answer, though it may end at a goal that was not yet proven the best. IDA*
    /// chooses from a sample of its states.
    pub closest: Option<Solution<M>>,
    pub(crate) used: Used,
}

/// Which of a space's reductions a search applied, if the space has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Used {
    /// `undoes`, and `is_redundant` or an automaton.
    pub(crate) move_pruning: bool,
    pub(crate) automaton: bool,
    pub(crate) symmetry: bool,
}

impl Used {
    /// What either applied.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            move_pruning: self.move_pruning || other.move_pruning,
            automaton: self.automaton || other.automaton,
            symmetry: self.symmetry || other.symmetry,
        }
    }
}

/// The three ways in which a search can end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<M> {
    /// A goal was reached.
    Solved(Solution<M>),
    /// It is proven that no goal can be reached.
    Unsolvable,
    /// The search gave up before it knew.
    Stopped {
        /// The limit that it met.
        reason: StopReason,
        /// No solution costs less than this.
        lower_bound: u64,
    },
}

/// Moves that lead from the start to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution<M> {
    /// The moves, in order.
    pub moves: Vec<M>,
    /// Their total cost.
    pub cost: u64,
    /// Whether it is proven that no solution costs less.
    pub optimal: bool,
    /// Which of the distinct [starts](crate::Search::starts) the moves begin at, from 0.
    pub start: usize,
    /// No solution costs less, as far as an anytime search has proven.
    pub(crate) lower_bound: Option<u64>,
}

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// The time limit.
    Time,
    /// The memory limit, or the most that the machine or a table can hold.
    Memory,
    /// The node limit.
    Nodes,
    /// The depth limit.
    Depth,
    /// A [`Cancel`](crate::Cancel) handle, or a callback that asked to stop.
    Cancelled,
    /// A beam dropped states, and then ran dry.
    Width,
    /// A path's cost passed `u64::MAX`, and no solution was found without it.
    CostOverflow,
    /// As many solutions were counted as were asked for.
    Solutions,
    /// A closure gave a negative cost or estimate.
    Negative,
}

/// What a search took. With threads, these can differ a little between runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// States whose moves were listed.
    pub expanded: u64,
    /// Successors that were looked at.
    pub generated: u64,
    /// Wall-clock time in the search itself.
    pub elapsed: Duration,
    /// Wall-clock time spent building or loading tables for a plugin's heuristic.
    pub setup: Duration,
    /// The most memory that tables and stacks held at once.
    pub peak_bytes: usize,
}

/// The reachable states, counted by their distance from the start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Census {
    /// The size of each finished layer. The start is layer 0.
    pub layers: Vec<u64>,
    /// Why there may be more layers, or `None` if every state was reached.
    pub stopped: Option<StopReason>,
    /// What it took.
    pub stats: Stats,
}

/// How many solutions there are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Count {
    /// The exact number, or those found so far if the search was stopped.
    pub solutions: BigUint,
    /// Why there may be more, or `None` if the count is complete.
    pub stopped: Option<StopReason>,
    /// What it took.
    pub stats: Stats,
}

impl<M> Outcome<M> {
    pub(crate) fn new(verdict: Verdict<M>, stats: Stats) -> Self {
        Self { verdict, stats, closest: None, used: Used::default() }
    }

    /// The solution, if one was found.
    pub fn solution(&self) -> Option<&Solution<M>> {
        match &self.verdict {
            Verdict::Solved(solution) => Some(solution),
            _ => None,
        }
    }

    /// Takes the solution, if one was found.
    pub fn into_solution(self) -> Option<Solution<M>> {
        match self.verdict {
            Verdict::Solved(solution) => Some(solution),
            _ => None,
        }
    }

    /// Whether it is proven that there is no solution.
    pub fn is_unsolvable(&self) -> bool {
        matches!(self.verdict, Verdict::Unsolvable)
    }

    /// Why the search gave up, if it did.
    pub fn stop_reason(&self) -> Option<StopReason> {
        match self.verdict {
            Verdict::Stopped { reason, .. } => Some(reason),
            _ => None,
        }
    }

    /// The least that a solution can cost, if the search gave up, or is an anytime search.
    pub fn lower_bound(&self) -> Option<u64> {
        match &self.verdict {
            Verdict::Stopped { lower_bound, .. } => Some(*lower_bound),
            Verdict::Solved(solution) => solution.lower_bound,
            Verdict::Unsolvable => None,
        }
    }
}

impl<M> Solution<M> {
    /// A solution, as a plugin's own solver reports it.
    pub fn new(moves: Vec<M>, cost: u64, optimal: bool) -> Self {
        Self { moves, cost, optimal, start: 0, lower_bound: None }
    }

    /// The least that any solution can cost, if this one is from an anytime search.
    pub fn lower_bound(&self) -> Option<u64> {
        self.lower_bound
    }

    /// The same solution, with its moves in another form.
    pub(crate) fn with_moves<T>(&self, moves: Vec<T>) -> Solution<T> {
        let Self { cost, optimal, start, lower_bound, .. } = *self;
        Solution { moves, cost, optimal, start, lower_bound }
    }
}

/// A solution can be used as the slice of its moves.
impl<M> Deref for Solution<M> {
    type Target = [M];

    fn deref(&self) -> &[M] {
        &self.moves
    }
}

impl Census {
    /// The states in all finished layers.
    #[must_use]
    pub fn states(&self) -> u64 {
        self.layers.iter().sum()
    }
}

/// The name that `--json` output uses.
impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Nodes => "nodes",
            Self::Depth => "depth",
            Self::Cancelled => "cancelled",
            Self::Width => "width",
            Self::CostOverflow => "overflow",
            Self::Solutions => "solutions",
            Self::Negative => "negative",
        })
    }
}

impl std::error::Error for StopReason {}
