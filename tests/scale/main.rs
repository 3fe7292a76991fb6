//! Searches on disk and across a cluster, against the plain search of the same space.
//! Kills, failed writes and real processes are tested through the command, in `tremaux-puzzles`.

#[cfg(feature = "cluster")]
mod cluster;
mod deepening;
mod disk;
mod folders;
mod growth;
#[cfg(feature = "cluster")]
mod ports;
#[cfg(feature = "cluster")]
mod relay;
#[cfg(feature = "cluster")]
mod shared_deepening;
mod spaces;
