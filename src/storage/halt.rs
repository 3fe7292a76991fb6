//! A limit or a failure: the two ways in which work on disk or in a cluster ends early.

use crate::{Error, StopReason, run::TaskError};

/// Why work was left unfinished.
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

impl TaskError for Halt {
    fn stop_reason(&self) -> Option<StopReason> {
        match self {
            Self::Stopped(reason) => Some(*reason),
            Self::Failed(_) => None,
        }
    }
}

impl Halt {
    /// The limit that was met, for work in memory, which cannot fail.
    pub(crate) fn in_memory(self) -> StopReason {
        match self {
            Self::Stopped(reason) => reason,
            Self::Failed(error) => unreachable!("buckets in memory cannot fail: {error}"),
        }
    }
}
