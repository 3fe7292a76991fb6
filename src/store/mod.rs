//! Where states are kept. Every store claims its memory before it grows.

mod children;

mod encoding;
mod hashed;
mod open_list;
mod paths;
mod registry;
pub(crate) mod scattered;
mod two_bits;

pub(crate) use children::Children;

pub(crate) use encoding::{AsKey, AsState, Encoding};
pub(crate) use hashed::HashedTable;
pub use open_list::OpenList;
pub(crate) use paths::{Arrival, Measures, Paths};
pub use registry::Node;
pub(crate) use registry::{HashedState, Registry};
pub(crate) use two_bits::TwoBits;

/// The most states in one table: a state's number leaves the top bit of a `u32` free.
const MOST_STATES: usize = (1 << 31) - 1;
