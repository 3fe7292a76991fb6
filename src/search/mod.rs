//! What a strategy is handed.

mod context;

pub(crate) use context::{BROKEN_PROMISE, Context};
