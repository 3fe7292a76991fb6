//! Explicit graphs, on [`petgraph`]: the graph of a puzzle's states, and Euler trails.

mod euler;
mod state_graph;

pub use euler::euler_trail;
pub use petgraph;
pub use state_graph::{Analysis, StateGraph};
