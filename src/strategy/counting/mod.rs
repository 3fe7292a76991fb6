//! Counting and listing solutions: the shortest, the cheapest, or all of them.

mod bounded;
mod cheapest;
mod graph;
mod least_cost;
mod paths;
mod shortest;
mod subtrees;
mod tally;
mod total;

pub use cheapest::Cheapest;
