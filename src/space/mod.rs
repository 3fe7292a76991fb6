//! How a puzzle is described: one small trait, and opt-ins that unlock speed or strategies.

mod closures;
mod cost;
mod integer;
mod key;
mod move_kind;
mod opt_in;
mod plain_data;
mod replay;

use std::{hash::Hash, ops::Range};

pub use closures::{
    FnSpace, WeightedFnSpace, from_fn, from_fn_mut, from_weighted_fn, from_weighted_fn_mut,
};
pub use cost::{Cost, UnitCost};
pub(crate) use cost::{cost_of, has_unit_costs};
pub use integer::Integer;
pub use key::Key;
use move_kind::OwnMoves;
pub(crate) use move_kind::{
    MoveKind, children, move_to, moves_are_states, number_fault, priced_children, state_of,
};
pub use opt_in::{Backward, InPlace, Packed, Ranked};
pub use plain_data::PlainData;
#[doc(hidden)]
pub use plain_data::{field_bytes, pack_plain, unpack_plain};
pub(crate) use replay::{
    Play, Replay, play_all, play_by_copy, play_in_place, replay_by_applying, replay_by_copy,
};
pub use replay::{ReplayError, replay, replay_in_place};

/// A puzzle: a start, a goal test, and the moves out of each state.
///
/// Those three methods are all that a space needs. Each of the others is optional: a promise that
/// makes searches quicker, and that [`plugin::check`](crate::plugin::check) tests.
///
/// | To say | Override |
/// |---|---|
/// | what moves cost | [`cost`](Self::cost) |
/// | which states are hopeless | [`is_dead_end`](Self::is_dead_end), [`is_unsolvable`](Self::is_unsolvable) |
/// | what shape the graph has | [`shape`](Self::shape), [`solution_length`](Self::solution_length) |
/// | which states are alike | [`canonicalize`](Self::canonicalize) |
/// | which moves need not be tried | the methods that [`pruning`](crate::pruning) lists |
///
/// [`Packed`], [`Ranked`], [`Backward`] and [`InPlace`] are traits of their own.
pub trait StateSpace {
    /// A position. Equal states must have the same moves.
    type State: Clone + Eq + Hash;
    /// One step. The moves out of a state must differ from each other.
    type Move: Clone + PartialEq;

    /// The state that searches begin from.
    fn start(&self) -> Self::State;

    /// Whether `state` solves the puzzle. A solution ends at the first goal that it meets.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Calls `emit` with each legal move and the state after it, always in the same order.
    fn successors(&self, state: &Self::State, emit: impl FnMut(Self::Move, Self::State));

    /// What `step` costs when played from `state`: any integer from 0 up, and 1 unless overridden.
    ///
    /// Keep the return type as `impl Cost`. It tells the engine, at compile time, whether the
    /// fewest moves are also the cheapest.
    fn cost(&self, state: &Self::State, step: &Self::Move) -> impl Cost {
        let _ = (state, step);
        UnitCost
    }

    /// Whether `state` is known to have no way to a goal. Asked of every state, so keep it cheap.
    fn is_dead_end(&self, state: &Self::State) -> bool {
        let _ = state;
        false
    }

    /// Whether the start is known to have no way to a goal, by parity for example. Asked once.
    fn is_unsolvable(&self) -> bool {
        false
    }

    /// What is known of the graph that the moves form.
    fn shape(&self) -> Shape {
        Shape::Directed
    }

    /// The number of moves in every solution, if they all have the same.
    ///
    /// Any solution is then a shortest one, so backtracking can say so and counting can stop early.
    fn solution_length(&self) -> Option<usize> {
        None
    }

    /// One chosen state for all those that are alike in moves, costs and goals, such as the
    /// rotations of a board. Tables then hold one entry for each class. Solutions still
    /// start from the real start, and counts are still of real solutions.
    fn canonicalize(&self, state: Self::State) -> Self::State {
        state
    }

    /// In a [graded](Shape::Graded) space or a tree, whether the states of a class are all equally
    /// far from the start, as when they have equally many pieces. A census of classes then keeps
    /// one layer instead of all.
    fn symmetry_keeps_depth(&self) -> bool {
        false
    }

    /// The bytes that `state` owns on the heap, so that memory limits hold for such states.
    fn heap_bytes(&self, state: &Self::State) -> usize {
        let _ = state;
        0
    }

    /// Whether playing `next` straight after `previous` always returns to the state before
    /// both. Iterative deepening skips such moves.
    fn undoes(&self, previous: &Self::Move, next: &Self::Move) -> bool {
        let _ = (previous, next);
        false
    }

    /// Whether `next` need never be tried straight after `previous`: a second turn of the same
    /// face, say, or one order of two moves that commute. Iterative deepening skips such moves.
    /// Every state must still be reached as cheaply, and in as few moves, without them.
    fn is_redundant(&self, previous: &Self::Move, next: &Self::Move) -> bool {
        let _ = (previous, next);
        false
    }

    /// The small number by which a pruning [`Automaton`](crate::pruning::Automaton) knows `step`.
    fn move_label(&self, step: &Self::Move) -> Option<usize> {
        let _ = step;
        None
    }

    /// The move out of `state` that has this label, if there is one, and the state after it.
    /// Asked only about labels below [`LABELS`](Self::LABELS).
    fn labelled_successor(
        &self,
        state: &Self::State,
        label: usize,
    ) -> Option<(Self::Move, Self::State)> {
        let mut found = None;
        let wanted = |step: &Self::Move| self.move_label(step) == Some(label);
        self.successors_where(state, wanted, |step, child| found = Some((step, child)));
        found
    }

    /// A small number for all that a sequence of moves from `state` depends on, such as the
    /// blank's cell. It chooses where a learned automaton begins.
    fn move_context(&self, state: &Self::State) -> usize {
        let _ = state;
        0
    }

    /// The [`successors`](Self::successors) whose moves are `wanted`, in the same order. Override
    /// it to ask before making the child, so that a pruned move costs none. `wanted` has no
    /// effects, and may be asked about any move.
    #[inline(always)]
    fn successors_where(
        &self,
        state: &Self::State,
        wanted: impl Fn(&Self::Move) -> bool,
        mut emit: impl FnMut(Self::Move, Self::State),
    ) {
        self.successors(
            state,
            #[inline(always)]
            |step, child| {
                if wanted(&step) {
                    emit(step, child);
                }
            },
        );
    }

    /// If not zero: every move has a [label](Self::move_label) below this, the labels of a state's
    /// successors rise, and [`labelled_successor`](Self::labelled_successor) is quick. With up to 8,
    /// IDA*'s [batches](crate::Heuristic::prefetches) are then quicker.
    const LABELS: usize = 0;

    /// Only the spaces of [`from_fn`] and its kin override this.
    #[doc(hidden)]
    #[inline(always)]
    fn move_kind(&self) -> impl MoveKind<Self> {
        OwnMoves
    }
}

/// One copy of the space's moves, for every caller that is no inner loop.
#[inline(never)]
pub(crate) fn each_successor<S: StateSpace>(
    space: &S,
    state: &S::State,
    emit: &mut dyn FnMut(S::Move, S::State),
) {
    space.successors(state, emit);
}

/// The heap bytes of a state and of the move that led to it. A move that owns memory is taken to
/// own as much as the state, which is exact for the closure adapters.
#[inline(always)]
pub(crate) fn heap_bytes_with_move<S: StateSpace>(space: &S, state: &S::State) -> usize {
    space.heap_bytes(state) << u8::from(std::mem::needs_drop::<S::Move>())
}

/// The shape of the graph that a census walks: that of the states, or of their classes.
pub(crate) fn census_shape<S: StateSpace>(space: &S, uses_symmetry: bool) -> Shape {
    match space.shape() {
        shape if shape.is_graded() && uses_symmetry && !space.symmetry_keeps_depth() => {
            Shape::Acyclic
        }
        shape => shape,
    }
}

/// A promise about the graph of moves. The stronger it is, the less a search must remember.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Nothing is promised.
    Directed,
    /// Every move can be taken back by one move of the same cost.
    /// A census keeps two layers instead of all.
    Undirected,
    /// No state repeats on a path. Backtracking needs no cycle check.
    Acyclic,
    /// All paths to a state have the same length, as when each move removes a piece.
    /// A census keeps one layer.
    Graded,
    /// Only one path leads to each state. Backtracking keeps no table, and counts on all cores.
    Tree,
}

impl Shape {
    pub(crate) fn is_acyclic(self) -> bool {
        self == Self::Acyclic || self.is_graded()
    }

    pub(crate) fn is_graded(self) -> bool {
        matches!(self, Self::Graded | Self::Tree)
    }

    /// Of states kept in breadth-first order, how many can no longer be met again once those in
    /// `layer` are expanded.
    pub(crate) fn forgettable(self, layer: &Range<usize>) -> usize {
        match self {
            Self::Undirected => layer.start,
            Self::Graded | Self::Tree => layer.end,
            Self::Directed | Self::Acyclic => 0,
        }
    }
}
