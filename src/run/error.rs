//! Failures that are not answers. A search that meets a limit has an outcome, not an error.

use std::panic::{self, AssertUnwindSafe};

use crate::input::InputError;

/// Why a request was refused, or a run failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request cannot be honoured as it stands: an unknown strategy, an option that does
    /// not apply, a work folder of another search.
    #[error("{0}")]
    Refused(String),
    /// The run began and could not finish: a disk, the network, or a solution that does not replay.
    #[error("{0}")]
    Failed(String),
    /// The puzzle's definition has a fault, which the search has [met](InputError::raise).
    #[error(transparent)]
    Definition(InputError),
}

/// Runs `work`, and returns as an error any fault that a definition raises in it.
pub(crate) fn catching_faults<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|cause| match cause.downcast() {
        Ok(raised) => Err(Error::Definition(*raised)),
        Err(other) => panic::resume_unwind(other),
    })
}
