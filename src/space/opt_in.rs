//! The capabilities that a space may add to [`StateSpace`].

use super::{Key, StateSpace, children};

/// States that fit a fixed-size key. Unlocks threaded breadth-first search, compact A*, and
/// searches on disk or across machines: see [`Search::packed`](crate::Search::packed).
pub trait Packed: StateSpace {
    /// The stored form of a state.
    type Key: Key;

    /// The key of `state`. Different states have different keys.
    fn pack(&self, state: &Self::State) -> Self::Key;

    /// The state that [`pack`](Self::pack) turned into `key`.
    fn unpack(&self, key: Self::Key) -> Self::State;
}

/// States numbered without gaps. Unlocks a census in two bits a state, and lets the space
/// serve as the target of an [`Abstraction`](crate::heuristic::Abstraction).
pub trait Ranked: StateSpace {
    /// How many ranks there are, or `None` if this instance has too many for a `u64`.
    /// Ranks of unreachable states are allowed.
    fn rank_count(&self) -> Option<u64>;

    /// Builds any tables that the ranks need, before a census asks for their count. As they grow,
    /// call `fits` with all their bytes and the number of ranks so far. If it fails, keep nothing.
    ///
    /// # Errors
    /// Those of `fits`, when a limit is met. For memory, the census then goes without ranks.
    fn prepare_ranks(
        &self,
        fits: &mut dyn FnMut(usize, u64) -> Result<(), crate::StopReason>,
    ) -> Result<(), crate::StopReason> {
        let _ = fits;
        Ok(())
    }

    /// The number of `state`, below [`rank_count`](Self::rank_count).
    fn rank(&self, state: &Self::State) -> u64;

    /// The state whose number is `rank`.
    fn unrank(&self, rank: u64) -> Self::State;

    /// Appends the rank of each successor of a reachable state, in order. Override it with move
    /// tables, and a census makes no states.
    #[inline(always)]
    fn successor_ranks(&self, rank: u64, ranks: &mut Vec<u64>) {
        children(self, &self.unrank(rank), |child| ranks.push(self.rank(&child)));
    }

    /// Whether [`successor_ranks`](Self::successor_ranks) works for every rank, reachable or not, and
    /// every move can be taken back. A census then finds its last layers from the ranks that are left.
    fn has_reversible_ranks(&self) -> bool {
        false
    }
}

/// Moves that can be followed backward from the goals. Unlocks
/// [bidirectional search](crate::Search::bidirectional) and pattern databases.
pub trait Backward: StateSpace {
    /// Calls `emit` with every goal.
    fn goals(&self, emit: impl FnMut(Self::State));

    /// Calls `emit` with each earlier state and the forward move that leads from it to `state`.
    fn predecessors(&self, state: &Self::State, emit: impl FnMut(Self::Move, Self::State));

    /// Another state that is exactly as far from a goal, such as the inverse of a permutation. A
    /// [perimeter](crate::heuristic::Perimeter) looks it up too, and so is seldom misled by a
    /// collision.
    #[inline(always)]
    fn inverse_state(&self, state: &Self::State) -> Option<Self::State> {
        let _ = state;
        None
    }

    /// Names the moves, the goals and the keys, so that instances can share a
    /// [perimeter](crate::heuristic::Perimeter) and keep it in the cache. It must change with
    /// anything but the start. Without one, each instance builds its own.
    fn table_key(&self) -> Option<String> {
        None
    }
}

/// Moves that change one state and can be taken back. Unlocks backtracking and replay without
/// copies: see [`Search::in_place`](crate::Search::in_place).
pub trait InPlace: StateSpace {
    /// What [`undo`](Self::undo) needs beyond the move itself.
    type Undo;

    /// Calls `emit` with each legal move, in the order of [`StateSpace::successors`].
    fn moves(&self, state: &Self::State, emit: impl FnMut(Self::Move));

    /// Whether `step` may be played; by default, whether it is listed. Replay asks this, so a puzzle
    /// that lists its moves in one order only can let its own solver use another.
    fn is_legal(&self, state: &Self::State, step: &Self::Move) -> bool {
        let mut is_listed = false;
        self.moves(state, |listed| is_listed |= listed == *step);
        is_listed
    }

    /// Plays a legal move.
    fn apply(&self, state: &mut Self::State, step: &Self::Move) -> Self::Undo;

    /// Takes back the move that was applied last.
    fn undo(&self, state: &mut Self::State, step: &Self::Move, undo: Self::Undo);

    /// A body for [`StateSpace::successors`], so that the rules are written once.
    fn successors_by_copy(
        &self,
        state: &Self::State,
        mut emit: impl FnMut(Self::Move, Self::State),
    ) {
        self.moves(state, |step| {
            let mut child = state.clone();
            self.apply(&mut child, &step);
            emit(step, child);
        });
    }
}
