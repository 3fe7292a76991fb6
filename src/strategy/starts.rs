//! Searches from several starts at once.

use std::sync::Arc;

use indexmap::IndexSet;

use super::bfs;
use crate::{Search, StateSpace, search::Starts};

impl<'a, S: StateSpace, M> Search<'a, S, M> {
    /// Searches from all of `starts` at once, in place of the space's own. Each is at depth and
    /// cost zero. Breadth-first search from them runs on one thread, in memory.
    ///
    /// ```
    /// let space = tremaux::from_fn(0_u32, |&n| [n * 2], |&n| n == 40);
    /// let search = tremaux::Search::new(&space).starts([3, 5, 7]);
    /// assert_eq!(search.path(search.bfs().solution().unwrap()), [5, 10, 20, 40]);
    /// ```
    pub fn starts(mut self, starts: impl IntoIterator<Item = S::State>) -> Self
    where
        S::State: Send + Sync,
    {
        let starts: IndexSet<_, rustc_hash::FxBuildHasher> = starts.into_iter().collect();
        let get = Box::new(move |index| starts.get_index(index).cloned());
        self.starts = Some(Arc::new(Starts { get, bfs: bfs::in_table }));
        self
    }
}
