//! Failures that are not answers. A search that meets a limit has an outcome, not an error.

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
}
