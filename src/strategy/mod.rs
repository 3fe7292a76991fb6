//! Search strategies, and what it takes to write one: see `docs/writing-a-strategy.md`.
//!
//! Each built-in strategy is a file here, with its name, its parameters and its method of
//! [`Search`](crate::Search) beside its code.

mod analysis;
mod anytime;
mod astar;
mod backtracking;
mod beam;
mod best_first;
mod bfs;
mod bidirectional;
mod census;
mod counting;
mod deepening;
mod distances;
mod greedy;
mod idastar;
mod ranked_bfs;
mod starts;
mod weight;

pub(crate) use self::counting::Estimate;
pub use self::{
    counting::Cheapest,
    distances::{Distances, Reach},
};
use crate::search::Lookup;
pub use crate::{
    search::{Context, NodeTable, Parameter, Strategies, Strategy, StrategyInfo},
    store::{Node, OpenList},
};

/// Nests a list in pairs.
macro_rules! table {
    ($last:ty $(,)?) => { $last };
    ($first:ty, $($rest:ty),+ $(,)?) => { ($first, table![$($rest),+]) };
}

/// The one list, in the order that help shows it.
pub(crate) type BuiltIn = table![
    bfs::Bfs,
    idastar::Iddfs,
    backtracking::Backtracking,
    astar::Dijkstra,
    bidirectional::Bidirectional,
    astar::AStar,
    idastar::IdaStar,
    beam::Beam,
    greedy::Greedy,
    anytime::Anytime,
];

/// The built-in strategies and then those from `outside`, which win where a name is the same.
pub(crate) fn table(outside: Vec<StrategyInfo>) -> Vec<StrategyInfo> {
    // A batch asks for this once an instance.
    let mut all = Vec::with_capacity(16);
    BuiltIn::list(&mut all);
    all.retain(|built_in| outside.iter().all(|other| other.name != built_in.name));
    all.extend(outside);
    all
}

/// What suits a puzzle that names no strategy.
pub(crate) fn default_for(
    has_heuristic: bool,
    has_costs: bool,
    has_one_length: bool,
) -> StrategyInfo {
    match (has_heuristic, has_costs, has_one_length) {
        (true, ..) => astar::AStar::INFO,
        (_, true, _) => astar::Dijkstra::INFO,
        (.., true) => backtracking::Backtracking::INFO,
        _ => bfs::Bfs::INFO,
    }
}

/// The strategy that lists solutions one by one.
pub(crate) const LISTER: StrategyInfo = backtracking::Backtracking::INFO;

/// The strategies that can resume and span machines: the one by cost, and the one by moves.
pub(crate) const RESUMABLE: [&str; 2] = [idastar::IdaStar::INFO.name, idastar::Iddfs::INFO.name];

/// The strategy that finds how long the shortest solutions are, with a heuristic.
pub(crate) fn optimal(deepens: bool) -> StrategyInfo {
    if deepens { idastar::IdaStar::INFO } else { astar::AStar::INFO }
}
