//! Where states are kept. Every store claims its memory before it grows.

mod buckets;
mod compact;
mod disk;
mod hashed;
mod home;
mod huge_pages;
mod identity;
mod in_memory;
mod key_set;
mod open_list;
mod peers;
mod pool;
mod stack;
mod two_bits;

pub(crate) use buckets::{Outbox, Split, keys_in};
pub(crate) use compact::CompactTable;
pub(crate) use disk::{Folder, OnDisk};
pub(crate) use hashed::HashedTable;
pub(crate) use home::{Halt, Home, Role, Shelf, Sink, Visit};
pub(crate) use huge_pages::large_vec;
pub(crate) use identity::Identity;
pub(crate) use in_memory::InMemory;
pub(crate) use key_set::KeySet;
pub(crate) use open_list::OpenList;
pub(crate) use peers::{Alone, Peers, Place, Scatter, Words};
pub(crate) use pool::Pool;
pub(crate) use stack::Stack;
pub(crate) use two_bits::TwoBits;

use crate::{StateSpace, StopReason, run::Monitor};

/// The most states in one table: a state's number leaves the top bit of a `u32` free.
const MOST_STATES: usize = (1 << 31) - 1;

/// Numbers states in the order that they are first seen.
pub(crate) trait StateTable<S: StateSpace> {
    fn new(monitor: &Monitor<'_>) -> Self;

    /// The number of `state`, and whether it is new.
    fn intern(&mut self, space: &S, state: S::State) -> Result<(u32, bool), StopReason>;

    fn find(&self, space: &S, state: &S::State) -> Option<u32>;

    /// Lends the state with this number to `read`.
    fn with_state<R>(&self, space: &S, number: u32, read: impl FnOnce(&S::State) -> R) -> R;

    /// Hints that `state` is about to be looked up.
    fn prefetch(&self, _space: &S, _state: &S::State) {}
}
