//! A state-space search engine. Describe a puzzle once, and get every search strategy at close to
//! hand-written speed.
//!
//! ```
//! use tremaux::{Search, StateSpace};
//!
//! /// Measure four litres with a jug of three and a jug of five.
//! struct Jugs;
//!
//! impl StateSpace for Jugs {
//!     type State = (u8, u8);
//!     type Move = &'static str;
//!
//!     fn start(&self) -> (u8, u8) { (0, 0) }
//!
//!     fn is_goal(&self, &(_, large): &(u8, u8)) -> bool { large == 4 }
//!
//!     fn successors(&self, &(small, large): &(u8, u8), mut emit: impl FnMut(&'static str, (u8, u8))) {
//!         let poured = large.min(3 - small);
//!         emit("fill large", (small, 5));
//!         emit("empty small", (0, large));
//!         emit("pour", (small + poured, large - poured));
//!     }
//! }
//!
//! let solution = Search::new(&Jugs).bfs().into_solution().unwrap();
//! assert_eq!(solution.moves, ["fill large", "pour", "empty small", "pour", "fill large", "pour"]);
//! assert!(solution.optimal);
//! ```
//!
//! # Where to look
//!
//! | To | See |
//! |---|---|
//! | describe a puzzle | [`StateSpace`], or [`from_fn`] and [`from_weighted_fn`] for closures |
//! | pick a strategy | [`Search`] |
//! | read the answer | [`Outcome`]: solved, proven unsolvable, or stopped with a lower bound |
//! | bound a search | [`Limits`] |
//! | go faster | [`Shape`], [`Packed`], [`Ranked`], [`Backward`], [`InPlace`], [`heuristic`] |
//! | count more states than fit in memory | [`Storage`] |
//! | give a puzzle a command line, and test its promises | [`plugin`] |
//!
//! # Features
//!
//! None is on by default. `cli` adds the commands for plugins, and `cluster` adds censuses and
//! iterative deepening across machines.
//!
//! Without `cli` and `cluster`, the library builds for `wasm32-unknown-unknown`, where it runs on one
//! thread and imports nothing from its host. It then has no clock: see [`Limits::time`]. `web-time`
//! adds the browser's, for programs that use `wasm-bindgen`.

mod bucket_bfs;
mod buckets;
mod check;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cluster")]
mod cluster;
pub mod graph;
pub mod heuristic;
mod input;
pub mod permutation;
pub mod plugin;
mod printable;
pub mod pruning;
mod resumable;
mod run;
mod schedule;
mod search;
mod space;
mod storage;
mod store;
pub mod strategy;

#[cfg(feature = "cluster")]
pub use cluster::Cluster;
#[doc(no_inline)]
pub use heuristic::Heuristic;
/// The type of an exact count, from `num-bigint` 0.5.
#[doc(no_inline)]
pub use num_bigint::BigUint;
pub use run::{
    Cancel, Census, Count, Error, Lease, Limits, Meter, Outcome, Progress, Solution, Stats,
    StopReason, Verdict,
};
pub use search::{Search, mode};
pub use space::{
    Backward, Cost, FnSpace, InPlace, Integer, Key, Packed, PlainData, Ranked, ReplayError, Shape,
    StateSpace, UnitCost, WeightedFnSpace, from_fn, from_fn_mut, from_weighted_fn,
    from_weighted_fn_mut, replay, replay_in_place,
};
pub use storage::Storage;

#[doc(hidden)]
pub use space::{field_bytes, pack_plain, unpack_plain};

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/input.md")]
#[doc = include_str!("../docs/coming-from-pathfinding.md")]
#[doc = include_str!("../docs/writing-a-strategy.md")]
#[doc = include_str!("../docs/plugin-extras.md")]
struct Manual;
