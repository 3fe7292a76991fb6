//! Breadth-first search with delayed duplicate detection: in memory, on disk or across machines.

mod backend;
mod buckets;
#[cfg(feature = "cluster")]
mod cluster;
mod disk;
mod halt;
mod identity;
mod in_memory;
mod key_set;
mod layers;
mod partition;
mod peers;
mod pool;

#[cfg(feature = "cluster")]
pub use cluster::Cluster;
pub(crate) use halt::Halt;
pub use layers::Storage;
pub(crate) use layers::{census, census_in, solve};
