//! An abstraction maps a puzzle onto a simpler one, whose distances are bounds for the real one's.

use crate::{Backward, Ranked, StateSpace};

/// Not reached at any distance that a byte can hold.
pub(super) const UNREACHED: u8 = u8::MAX;

/// [`Abstraction::entry`], apart from the real space, so that a builder is compiled once for all.
pub(super) type Entry<'a, P> = &'a (dyn Fn(&<P as StateSpace>::State) -> u32 + Sync);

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
    /// The simpler puzzle. Building its table takes two bits for each rank, or ten if it has a
    /// `cost` of its own, which is also several times slower.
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
