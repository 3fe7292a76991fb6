//! Sets of keys, split into buckets by hash, for [breadth-first search](crate::bucket_bfs). They are
//! in memory here, and [in files](crate::storage) elsewhere.

pub(crate) mod backend;
pub(crate) mod blocks;
pub(crate) mod in_memory;
pub(crate) mod key_set;
pub(crate) mod key_type;
pub(crate) mod partition;
pub(crate) mod pool;
