//! Where states are kept. Every store claims its memory before it grows.

mod compact;
mod form;
mod hashed;
mod open_list;
mod stack;
mod two_bits;

pub(crate) use compact::{CompactTable, Sought};
pub(crate) use form::{AsKey, AsState, Form};
pub(crate) use hashed::HashedTable;
pub(crate) use open_list::OpenList;
pub(crate) use stack::Stack;
pub(crate) use two_bits::TwoBits;

/// The most states in one table: a state's number leaves the top bit of a `u32` free.
const MOST_STATES: usize = (1 << 31) - 1;
