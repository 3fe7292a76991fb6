//! A space with its types erased: states and moves are [values](super::value) of one type, and every
//! call is dynamic. The laws and [most strategies](super::any_space) see a puzzle this way, so they
//! are compiled once, and not once for each puzzle.

use std::mem;

use super::{
    notation::Notation,
    value::{DynMove, DynState},
};
use crate::{Backward, InPlace, Packed, Ranked, Shape, StateSpace, space::cost_of};

type Emit<'a> = &'a mut dyn FnMut(DynMove, DynState);

/// A space, and those of its opt-ins that the instance registered.
#[derive(Clone, Copy)]
pub(crate) struct Erased<'a> {
    pub(crate) space: &'a dyn DynSpace,
    pub(crate) packed: Option<&'a dyn DynPacked>,
    pub(crate) ranked: Option<&'a dyn DynRanked>,
    pub(crate) in_place: Option<&'a dyn DynInPlace>,
    pub(crate) backward: Option<&'a dyn DynBackward>,
}

/// [`StateSpace`] and [`Notation`], method for method.
pub(crate) trait DynSpace: Sync {
    fn start(&self) -> DynState;
    fn is_goal(&self, state: &DynState) -> bool;
    fn successors(&self, state: &DynState, emit: Emit<'_>);
    fn cost(&self, state: &DynState, step: &DynMove) -> u64;
    fn undoes(&self, previous: &DynMove, next: &DynMove) -> bool;
    fn is_redundant(&self, previous: &DynMove, next: &DynMove) -> bool;
    fn successors_where(&self, state: &DynState, wanted: &dyn Fn(&DynMove) -> bool, emit: Emit<'_>);
    /// The successor for each of `LABELS`, if there are any: `None` where its move has another label.
    fn labelled_successors(&self, state: &DynState) -> Option<Vec<Option<(DynMove, DynState)>>>;
    fn move_label(&self, step: &DynMove) -> Option<usize>;
    fn move_context(&self, state: &DynState) -> usize;
    fn is_dead_end(&self, state: &DynState) -> bool;
    fn is_unsolvable(&self) -> bool;
    fn shape(&self) -> Shape;
    fn solution_length(&self) -> Option<usize>;
    fn canonicalize(&self, state: &DynState) -> DynState;
    fn symmetry_keeps_depth(&self) -> bool;
    fn heap_bytes(&self, state: &DynState) -> usize;
    /// Whether a state can own memory at all.
    fn states_need_drop(&self) -> bool;
    fn move_text(&self, step: &DynMove) -> String;
    fn state_text(&self, state: &DynState) -> String;
    fn instance_text(&self, state: &DynState) -> Option<String>;
    fn cost_text(&self, cost: u64) -> String;
}

impl<S: Notation> DynSpace for S {
    fn start(&self) -> DynState {
        DynState::new(StateSpace::start(self))
    }

    fn is_goal(&self, state: &DynState) -> bool {
        StateSpace::is_goal(self, state.typed())
    }

    fn successors(&self, state: &DynState, emit: Emit<'_>) {
        StateSpace::successors(self, state.typed(), |step, child| {
            emit(DynMove::new(step), DynState::new(child))
        });
    }

    fn cost(&self, state: &DynState, step: &DynMove) -> u64 {
        cost_of(self, state.typed(), step.typed())
    }

    fn undoes(&self, previous: &DynMove, next: &DynMove) -> bool {
        StateSpace::undoes(self, previous.typed(), next.typed())
    }

    fn is_redundant(&self, previous: &DynMove, next: &DynMove) -> bool {
        StateSpace::is_redundant(self, previous.typed(), next.typed())
    }

    fn successors_where(
        &self,
        state: &DynState,
        wanted: &dyn Fn(&DynMove) -> bool,
        emit: Emit<'_>,
    ) {
        let wanted = |step: &S::Move| wanted(&DynMove::new(step.clone()));
        StateSpace::successors_where(self, state.typed(), wanted, |step, child| {
            emit(DynMove::new(step), DynState::new(child))
        });
    }

    fn labelled_successors(&self, state: &DynState) -> Option<Vec<Option<(DynMove, DynState)>>> {
        if S::LABELS == 0 {
            return None;
        }
        let successor = |label| {
            let (step, child) = self.labelled_successor(state.typed(), label)?;
            let is_right = StateSpace::move_label(self, &step) == Some(label);
            Some(is_right.then(|| (DynMove::new(step), DynState::new(child))))
        };
        Some((0..S::LABELS).filter_map(successor).collect())
    }

    fn move_label(&self, step: &DynMove) -> Option<usize> {
        StateSpace::move_label(self, step.typed())
    }

    fn move_context(&self, state: &DynState) -> usize {
        StateSpace::move_context(self, state.typed())
    }

    fn is_dead_end(&self, state: &DynState) -> bool {
        StateSpace::is_dead_end(self, state.typed())
    }

    fn is_unsolvable(&self) -> bool {
        StateSpace::is_unsolvable(self)
    }

    fn shape(&self) -> Shape {
        StateSpace::shape(self)
    }

    fn solution_length(&self) -> Option<usize> {
        StateSpace::solution_length(self)
    }

    fn canonicalize(&self, state: &DynState) -> DynState {
        DynState::new(StateSpace::canonicalize(self, state.typed::<S::State>().clone()))
    }

    fn symmetry_keeps_depth(&self) -> bool {
        StateSpace::symmetry_keeps_depth(self)
    }

    fn heap_bytes(&self, state: &DynState) -> usize {
        StateSpace::heap_bytes(self, state.typed())
    }

    fn states_need_drop(&self) -> bool {
        mem::needs_drop::<S::State>()
    }

    fn move_text(&self, step: &DynMove) -> String {
        Notation::move_text(self, step.typed())
    }

    fn state_text(&self, state: &DynState) -> String {
        Notation::state_text(self, state.typed())
    }

    fn instance_text(&self, state: &DynState) -> Option<String> {
        Notation::instance_text(self, state.typed())
    }

    fn cost_text(&self, cost: u64) -> String {
        Notation::cost_text(self, cost)
    }
}

pub(crate) trait DynPacked {
    /// What the state's key unpacks to, and whether that has the same key.
    fn round_trip(&self, state: &DynState) -> (DynState, bool);
    fn key_text(&self, state: &DynState) -> String;
}

impl<S: Notation + Packed> DynPacked for S {
    fn round_trip(&self, state: &DynState) -> (DynState, bool) {
        let key = self.pack(state.typed());
        let back = self.unpack(key);
        let is_same = self.pack(&back) == key;
        (DynState::new(back), is_same)
    }

    fn key_text(&self, state: &DynState) -> String {
        format!("{:?}", self.pack(state.typed()))
    }
}

pub(crate) trait DynRanked {
    fn rank_count(&self) -> Option<u64>;
    fn rank(&self, state: &DynState) -> u64;
    fn unrank(&self, rank: u64) -> DynState;
    fn successor_ranks(&self, rank: u64, ranks: &mut Vec<u64>);
    fn has_reversible_ranks(&self) -> bool;
}

impl<S: Notation + Ranked> DynRanked for S {
    fn rank_count(&self) -> Option<u64> {
        Ranked::rank_count(self)
    }

    fn rank(&self, state: &DynState) -> u64 {
        Ranked::rank(self, state.typed())
    }

    fn unrank(&self, rank: u64) -> DynState {
        DynState::new(Ranked::unrank(self, rank))
    }

    fn successor_ranks(&self, rank: u64, ranks: &mut Vec<u64>) {
        Ranked::successor_ranks(self, rank, ranks);
    }

    fn has_reversible_ranks(&self) -> bool {
        Ranked::has_reversible_ranks(self)
    }
}

pub(crate) trait DynInPlace {
    fn moves(&self, state: &DynState) -> Vec<DynMove>;
    fn apply(&self, state: &mut DynState, step: &DynMove);
    fn apply_and_undo(&self, state: &mut DynState, step: &DynMove);
}

impl<S: Notation + InPlace> DynInPlace for S {
    fn moves(&self, state: &DynState) -> Vec<DynMove> {
        let mut moves = Vec::new();
        InPlace::moves(self, state.typed(), |step| moves.push(DynMove::new(step)));
        moves
    }

    fn apply(&self, state: &mut DynState, step: &DynMove) {
        InPlace::apply(self, state.typed_mut(), step.typed());
    }

    fn apply_and_undo(&self, state: &mut DynState, step: &DynMove) {
        let undo = InPlace::apply(self, state.typed_mut(), step.typed());
        self.undo(state.typed_mut(), step.typed(), undo);
    }
}

pub(crate) trait DynBackward: Sync {
    fn goals(&self, emit: &mut dyn FnMut(DynState));
    fn predecessors(&self, state: &DynState, emit: Emit<'_>);
    fn inverse_state(&self, state: &DynState) -> Option<DynState>;
}

impl<S: Notation + Backward> DynBackward for S {
    fn goals(&self, emit: &mut dyn FnMut(DynState)) {
        Backward::goals(self, |goal| emit(DynState::new(goal)));
    }

    fn predecessors(&self, state: &DynState, emit: Emit<'_>) {
        Backward::predecessors(self, state.typed(), |step, parent| {
            emit(DynMove::new(step), DynState::new(parent))
        });
    }

    fn inverse_state(&self, state: &DynState) -> Option<DynState> {
        Backward::inverse_state(self, state.typed()).map(DynState::new)
    }
}
