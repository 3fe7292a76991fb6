//! Search strategies, and what it takes to write one: see `docs/writing-a-strategy.md`.
//!
//! Each built-in strategy is a file here, with its name, its parameters and its method of
//! [`Search`](crate::Search) beside its code.

mod analysis;
pub(crate) mod anytime;
pub(crate) mod astar;
pub(crate) mod backtracking;
pub(crate) mod bae;
pub(crate) mod beam;
mod best_first;
pub(crate) mod bfs;
pub(crate) mod bidirectional;
pub(crate) mod bts;
mod census;
mod counting;
mod deepening;
mod distances;
pub(crate) mod greedy;
pub(crate) mod idastar;
mod ranked_bfs;
mod starts;
mod weight;

pub use self::{
    counting::Cheapest,
    distances::{Distances, Reach},
};
pub use crate::{
    search::{
        Context, Direction, NodeTable, Parameter, SideSearch, Strategy, StrategyInfo, TreeNode,
        TwoWayTable,
    },
    store::{Node, OpenList},
};
