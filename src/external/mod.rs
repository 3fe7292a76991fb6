//! Breadth-first search with delayed duplicate detection: in memory, on disk or across machines.

mod backend;
mod buckets;
#[cfg(feature = "cluster")]
mod cluster;
mod disk;
mod identity;
mod in_memory;
mod key_set;
mod layers;
mod peers;
mod pool;

pub(crate) use backend::Halt;
use backend::{Backend, BucketSet, BucketSink, Role, Visit};
use buckets::{BucketWriter, Partition, keys_in};
#[cfg(feature = "cluster")]
pub use cluster::Cluster;
use disk::{DiskBackend, Folder};
use identity::Identity;
use in_memory::MemoryBackend;
use key_set::KeySet;
pub use layers::Storage;
pub(crate) use layers::{census, census_in, solve};
#[cfg(feature = "cluster")]
use peers::Scatter;
use peers::{Peers, Process, SingleProcess, Values};
use pool::Pool;
