//! Explicit graphs, on [`petgraph`]: the graph of a puzzle's states, and Euler trails.

mod state_graph;

pub use petgraph;
pub use state_graph::{Analysis, StateGraph};
