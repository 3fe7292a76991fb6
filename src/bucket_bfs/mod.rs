//! Breadth-first search with delayed duplicate detection, over hash-partitioned layers of keys.
//!
//! A step has two phases. *Expand* scatters a layer's successors into buckets by hash.
//! *Deduplicate* takes one bucket at a time and keeps the keys not seen before. Both read and write
//! memory in order, and random access stays inside one cache-sized table. A layer is a set, whatever
//! the threads did, and every choice from it is by hash order: answers do not depend on scheduling.
//!
//! The same steps run wherever the buckets are: a backend keeps them in memory or in files, and
//! peers share them out among processes.

mod census;
mod checkpoints;
mod closed_sets;
mod deduplicate;
mod expand;
mod fingerprint;
mod history;
mod keyed;
mod resources;
mod solve;

pub(crate) use self::{
    census::{census, census_in},
    solve::solve,
};
