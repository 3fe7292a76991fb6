//! What every search shares: limits going in, progress along the way, an outcome coming out.

mod clock;
mod error;
mod limits;
mod lock;
mod memory;
mod meter;
mod monitor;
mod outcome;
mod progress;

#[cfg(test)]
mod refusals;
mod threads;

pub(crate) use clock::Instant;
pub use error::Error;
pub(crate) use error::catching_faults;
pub(crate) use limits::ASSUMED_MEMORY;
pub use limits::{Cancel, Limits};
pub(crate) use lock::lock;
pub use memory::Lease;
pub use meter::Meter;
pub(crate) use monitor::Monitor;
pub(crate) use outcome::Used;
pub use outcome::{Census, Count, Outcome, Solution, Stats, StopReason, Verdict};
pub use progress::Progress;
pub(crate) use progress::{IterationProgress, Observer};

pub(crate) use threads::{TaskCounter, TaskError, alongside, in_parallel};
