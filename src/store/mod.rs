//! Where states are kept. Every store claims its memory before it grows.

mod buckets;
mod compact;
mod disk;
mod form;
mod hashed;
mod home;
mod identity;
mod in_memory;
mod key_set;
mod open_list;
mod peers;
mod pool;
mod stack;
mod two_bits;

pub(crate) use buckets::{Outbox, Split, keys_in};
pub(crate) use compact::{CompactTable, Sought};
pub(crate) use disk::{Folder, OnDisk};
pub(crate) use form::{AsKey, AsState, Form};
pub(crate) use hashed::HashedTable;
pub(crate) use home::{Halt, Home, Role, Shelf, Sink, Visit};
pub(crate) use identity::Identity;
pub(crate) use in_memory::InMemory;
pub(crate) use key_set::KeySet;
pub(crate) use open_list::OpenList;
#[cfg(feature = "cluster")]
pub(crate) use peers::Scatter;
pub(crate) use peers::{Alone, Peers, Place, Words};
pub(crate) use pool::Pool;
pub(crate) use stack::Stack;
pub(crate) use two_bits::TwoBits;

/// The most states in one table: a state's number leaves the top bit of a `u32` free.
const MOST_STATES: usize = (1 << 31) - 1;
