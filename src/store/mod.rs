//! Where states are kept. Every store claims its memory before it grows.

mod children;
mod compact;
mod encoding;
mod hashed;
mod open_list;
pub(crate) mod scattered;
mod tree;
mod two_bits;

pub(crate) use children::Children;
pub(crate) use compact::{CompactTable, HashedState};
pub(crate) use encoding::{AsKey, AsState, Encoding};
pub(crate) use hashed::HashedTable;
pub use open_list::OpenList;
pub use tree::Node;
pub(crate) use tree::Tree;
pub(crate) use two_bits::TwoBits;

/// The most states in one table: a state's number leaves the top bit of a `u32` free.
const MOST_STATES: usize = (1 << 31) - 1;
