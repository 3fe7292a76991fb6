//! Iterative deepening that survives a kill and spans machines.
//!
//! Rank 0 keeps the ranges of the iteration that are still to be searched, and hands out the earliest
//! to whichever process has a free thread. A thread searches its range for some milliseconds and
//! gives back the rest, in parts. So no subtree is too large, a slow machine delays nobody, and the
//! list of ranges is at any moment a checkpoint. Nothing here knows the puzzle or the heuristic.

mod checkpoint;
mod fingerprint;
mod pending;
mod run;
mod scheduler;
mod session;

pub(crate) use self::{fingerprint::fingerprint, run::Resumable};
