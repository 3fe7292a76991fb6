//! What strategies are made of and run by: the [`Search`] builder, the [`Context`] that it hands
//! to a [`Strategy`], and the graph of numbered states behind a strategy's tables.

mod builder;
mod capabilities;
mod context;
mod frontier;
mod graph;
mod info;
mod interim;
mod layers;
pub mod mode;
mod node_table;
mod problem;
mod side_search;
mod solve;
mod space_graph;
mod stepper;
mod strategy;
mod tree_node;
mod two_way_table;
pub(crate) mod walk;

pub use builder::Search;
pub(crate) use capabilities::Capabilities;
pub use context::Context;
pub(crate) use context::{Extras, ToStart};
pub use frontier::Direction;
pub(crate) use graph::{Edge, GraphOf, SearchGraph};
pub(crate) use info::{HeuristicUse, Threads};
pub use info::{Parameter, StrategyInfo};
pub(crate) use layers::LayerWalk;
pub(crate) use node_table::Closest;
pub use node_table::NodeTable;
pub(crate) use problem::{BROKEN_PROMISE, Problem, Starts};
pub use side_search::SideSearch;
pub(crate) use space_graph::{Estimate, Numbered, SpaceGraph};
pub use strategy::Strategy;
pub use tree_node::TreeNode;
pub use two_way_table::TwoWayTable;
