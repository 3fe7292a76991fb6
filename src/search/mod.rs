//! What strategies are made of and run by: the [`Search`] builder, the context that it hands to a
//! strategy, and the table that finds one by name.

mod builder;
mod capabilities;
mod context;
mod info;
mod interim;
mod layers;
pub mod mode;
mod node_table;
mod numbered;
mod problem;
mod solve;
mod stepper;
mod table;
pub(crate) mod walk;

pub use builder::Search;
pub(crate) use capabilities::Capabilities;
pub use context::Context;
pub(crate) use context::Extras;
pub(crate) use info::{Needs, Threads};
pub use info::{Parameter, StrategyInfo};
pub(crate) use layers::{Edge, Layers};
pub use node_table::NodeTable;
pub(crate) use node_table::{Arrival, Child};
pub(crate) use numbered::{Named, Numbered, Numbering, Successor};
pub(crate) use problem::{BROKEN_PROMISE, Problem, Starts};
pub(crate) use table::{Lookup, Solve};
pub use table::{Strategies, Strategy};
