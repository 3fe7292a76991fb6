//! Searches that outgrow memory, one run or one machine: breadth-first search with delayed
//! duplicate detection (`layers`), and iterative deepening in ranges (`deepening`).

mod backend;
mod buckets;
#[cfg(feature = "cluster")]
mod cluster;
mod deepening;
mod disk;
mod halt;
mod identity;
mod in_memory;
mod key_set;
mod key_type;
mod layers;
mod partition;
mod peers;
mod pool;
mod storage;

#[cfg(feature = "cluster")]
pub use cluster::Cluster;
pub(crate) use deepening::{Resumable, fingerprint};
pub(crate) use halt::Halt;
pub(crate) use layers::{census, census_in, solve};
pub use storage::Storage;
