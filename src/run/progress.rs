//! What a search tells its caller while it runs.

use std::{fmt, sync::Arc, time::Duration};

use super::Stats;

/// A running search's state, reported about ten times a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The work so far.
    pub stats: Stats,
    /// The depth or cost that the search has reached.
    pub depth: u64,
    /// Whether the work is a pattern database, not yet the search itself.
    pub building_table: bool,
    /// The cost of the best solution so far, in an anytime search. `depth` is then a lower bound.
    pub best: Option<u64>,
    /// Roughly how much of the current iteration is done, when iterative deepening has a
    /// [`Storage`](crate::Storage).
    pub percent_done: Option<u8>,
    /// Roughly how long that iteration has left.
    pub time_left: Option<Duration>,
}

/// A callback for [`Progress`].
#[derive(Clone)]
pub(crate) struct Observer<'a>(pub(crate) Arc<dyn Fn(&Progress) + Send + Sync + 'a>);

impl fmt::Debug for Observer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Observer")
    }
}

/// How much of one iteration of deepening is done.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct IterationProgress {
    pub(crate) percent_done: u8,
    pub(crate) time_left: Option<std::time::Duration>,
}
