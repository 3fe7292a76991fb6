//! A pattern database holds the exact distances of a simpler puzzle, as bounds for the real one.

use std::{fmt, sync::Arc};

use super::{Audit, Heuristic, audit::audit};
use crate::{Backward, Ranked, StateSpace};

/// The states of an abstraction's simpler puzzle.
type Pattern<S, A> = <<A as Abstraction<S>>::Space as StateSpace>::State;

/// A simpler puzzle that `S` maps onto, such as one with most pieces made alike.
/// [`Tables::pattern_db`](super::Tables::pattern_db) turns it into a heuristic.
///
/// Goals must project to goals. Each move must project to a move that costs no more, or to no
/// change. For tables that will be [summed](super::sum), give the simpler puzzle a cost of 0 for
/// the moves that another table pays for.
///
/// Three methods are required. The others make tables smaller or look-ups faster.
pub trait Abstraction<S: StateSpace> {
    /// The simpler puzzle. Building its table takes a byte for each rank.
    type Space: Ranked + Backward + Sync;

    /// The simpler puzzle.
    fn space(&self) -> &Self::Space;

    /// Names the table in the cache. It must change with anything that the table depends on:
    /// the puzzle, its size, its goal, the pattern and the layout of entries.
    fn key(&self) -> String;

    /// What `state` looks like in the simpler puzzle.
    fn project(&self, space: &S, state: &S::State) -> Pattern<S, Self>;

    /// The table's size, at most 2^32 entries. By default one for each rank.
    fn entry_count(&self) -> Option<u64> {
        self.space().rank_count()
    }

    /// Where a pattern's distance is kept; by default, at its rank. An entry that several
    /// patterns share holds the least of their distances.
    #[inline(always)]
    fn entry(&self, pattern: &Pattern<S, Self>) -> u32 {
        self.space().rank(pattern) as u32
    }

    /// The entry for `child`, given its parent's entry and the move.
    #[inline(always)]
    fn entry_after(&self, space: &S, entry: u32, step: &S::Move, child: &S::State) -> u32 {
        let _ = (entry, step);
        self.entry(&self.project(space, child))
    }
}

/// An [`Abstraction`] with its table: a [`Heuristic`]. Distances above 254 are held as 255.
#[derive(Clone)]
pub struct PatternDb<A> {
    pub(super) abstraction: A,
    pub(super) table: Arc<Vec<u8>>,
}

impl<S: StateSpace, A: Abstraction<S>> Heuristic<S> for PatternDb<A> {
    type Memo = u32;

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, u32) {
        let entry = self.abstraction.entry(&self.abstraction.project(space, state));
        (self.table[entry as usize].into(), entry)
    }

    #[inline(always)]
    fn update(&self, space: &S, &entry: &u32, step: &S::Move, child: &S::State) -> (u64, u32) {
        let entry = self.abstraction.entry_after(space, entry, step, child);
        (self.table[entry as usize].into(), entry)
    }

    fn is_incremental(&self) -> bool {
        true
    }

    fn audit(&self, space: &S, state: &S::State) -> Audit {
        let named = |fault| format!("for the table `{}`, {fault}", self.abstraction.key());
        Some(audit(&self.abstraction, space, state).map_err(named))
    }
}

impl<A> fmt::Debug for PatternDb<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternDb").field("entries", &self.table.len()).finish_non_exhaustive()
    }
}
