//! Iterative deepening that survives a kill and spans machines.
//!
//! Rank 0 runs the [scheduler](crate::schedule), hands out its tasks to every process, and writes
//! its list of ranges to the checkpoint.

mod checkpoint;
mod fingerprint;

mod run;

mod session;

pub(crate) use self::{fingerprint::fingerprint, run::Resumable};
