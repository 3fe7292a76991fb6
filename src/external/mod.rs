//! Breadth-first search with delayed duplicate detection: in memory, on disk or across machines.

mod buckets;
#[cfg(feature = "cluster")]
mod cluster;
mod disk;
mod home;
mod identity;
mod in_memory;
mod key_set;
mod layers;
mod peers;
mod pool;

use buckets::{Outbox, Split, keys_in};
#[cfg(feature = "cluster")]
pub use cluster::Cluster;
use disk::{Folder, OnDisk};
pub(crate) use home::Halt;
use home::{Home, Role, Shelf, Sink, Visit};
use identity::Identity;
use in_memory::InMemory;
use key_set::KeySet;
pub use layers::Storage;
pub(crate) use layers::{census, census_in, solve};
#[cfg(feature = "cluster")]
use peers::Scatter;
use peers::{Alone, Peers, Place, Words};
use pool::Pool;
