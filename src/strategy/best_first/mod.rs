//! Searches that expand the most promising state next, over one kind of search tree.

pub(crate) mod astar;
pub(crate) mod bidirectional;
mod tree;
mod weight;

pub(crate) use weight::Weight;
