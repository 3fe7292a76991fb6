//! `explore` and `solve` on disk and across a cluster, as real processes that are killed, frozen and starved.
#![cfg(unix)]

#[path = "../child/mod.rs"]
mod child;
#[cfg(feature = "cluster")]
mod cluster;
mod disk;
#[cfg(feature = "cluster")]
#[path = "../../../tests/scale/ports.rs"]
mod ports;
mod process;
#[cfg(all(feature = "cluster", target_os = "linux"))]
mod recipes;
mod solve;
