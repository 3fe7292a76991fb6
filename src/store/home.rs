//! The breadth-first search over partitioned layers is written once. A [`Home`] decides where
//! its buckets live.

use std::ops::Range;

use bytes::BytesMut;

use super::{Pool, Split};
use crate::{Error, StopReason};

/// Why a layer was left unfinished.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped(StopReason),
    Failed(Error),
}

impl From<StopReason> for Halt {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// What a shelf is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Successors, with duplicates, on their way into the next layer.
    Candidates,
    /// The distinct states at this depth.
    Layer(usize),
}

/// A callback for each block of a bucket.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Halt>;

/// Blocks of keys, by bucket. Dispatch is dynamic once a block, never once a key.
pub(crate) trait Shelf: Sync {
    fn split(&self) -> Split;

    /// Adds a block from the home's pool to a bucket.
    fn put(&self, bucket: usize, block: BytesMut) -> Result<(), Halt>;

    /// Visits a bucket's blocks, in any order.
    fn read(&self, bucket: usize, visit: Visit<'_>) -> Result<(), Halt>;

    /// Reads a bucket for the last time, so its space can be reused at once.
    fn drain(&self, bucket: usize, visit: Visit<'_>) -> Result<(), Halt> {
        self.read(bucket, visit)
    }
}

/// A place for shelves.
pub(crate) trait Home: Sync {
    fn pool(&self) -> &Pool;

    fn new_shelf(&self, role: Role, split: Split) -> Result<Box<dyn Shelf + '_>, Halt>;

    /// The buckets that this process expands and settles.
    fn owned(&self, split: Split) -> Range<usize> {
        0..split.buckets()
    }
}
