//! Move pruning: iterative deepening skips sequences of moves that another sequence makes
//! redundant, and so meets the same state less often.
//!
//! | To forbid | Write |
//! |---|---|
//! | a move straight after its inverse | [`StateSpace::undoes`] |
//! | other pairs of moves | [`StateSpace::is_redundant`] |
//! | longer sequences | [`StateSpace::move_label`], and an [`Automaton`]: your own, or one that is [learned](Learnable) |
//!
//! Every state must still be reached as cheaply, and in as few moves, as without pruning.

mod automaton;
mod learn;

pub use automaton::Automaton;
use automaton::{FORBIDDEN, Rows};
pub use learn::Learnable;

use crate::StateSpace;

/// A state, with as much of the path to it as pruning depends on.
pub(crate) struct Position<'a, S: StateSpace> {
    pub(crate) state: &'a S::State,
    pub(crate) previous: Option<&'a S::Move>,
    /// The automaton's state.
    pub(crate) history: u32,
}

/// The pruning that a search uses, beyond [`StateSpace::undoes`].
#[derive(Clone, Copy)]
pub(crate) struct Pruning<'a> {
    uses_pairs: bool,
    automaton: Option<&'a Automaton>,
    rows: Rows<'a>,
}

impl<'a> Pruning<'a> {
    /// An automaton replaces the pairs: of two equal sequences, each might forbid a different one.
    pub(crate) fn new(is_on: bool, automaton: Option<&'a Automaton>) -> Self {
        let automaton = automaton.filter(|_| is_on);
        let rows = automaton.map(Automaton::rows).unwrap_or_default();
        Self { uses_pairs: is_on && automaton.is_none(), automaton, rows }
    }

    pub(crate) fn has_automaton(&self) -> bool {
        self.automaton.is_some()
    }

    /// Whether the pairs that [`StateSpace::is_redundant`] names are pruned.
    #[inline(always)]
    pub(crate) fn uses_pairs(&self) -> bool {
        self.uses_pairs
    }

    /// The automaton's state before any move from `state`.
    pub(crate) fn start<S: StateSpace>(&self, space: &S, state: &S::State) -> u32 {
        self.automaton.map_or(0, |automaton| automaton.start(space.move_context(state)))
    }

    /// The automaton's state after `step`, unless `step` is pruned after `previous` and `history`.
    #[inline(always)]
    pub(crate) fn after<S: StateSpace>(
        &self,
        space: &S,
        previous: Option<&S::Move>,
        history: u32,
        step: &S::Move,
    ) -> Option<u32> {
        let is_pruned = previous.is_some_and(|previous| self.forbids_pair(space, previous, step));
        (!is_pruned).then(|| self.next(space, history, step)).filter(|&next| next != FORBIDDEN)
    }

    #[inline(always)]
    pub(crate) fn forbids_pair<S: StateSpace>(
        &self,
        space: &S,
        previous: &S::Move,
        step: &S::Move,
    ) -> bool {
        space.undoes(previous, step) || self.uses_pairs && space.is_redundant(previous, step)
    }

    /// Visits each label below `labels`, with the automaton's state after it and whether that is
    /// allowed.
    #[inline(always)]
    pub(crate) fn each_label(
        &self,
        history: u32,
        labels: usize,
        mut visit: impl FnMut(usize, u32, bool),
    ) {
        let mut visit = |label, next| visit(label, next, next != FORBIDDEN);
        match self.rows.row(history, labels) {
            Some(row) => row.enumerate().for_each(|(label, next)| visit(label, next)),
            None => (0..labels).for_each(|label| visit(label, self.rows.after(history, label))),
        }
    }

    #[inline(always)]
    fn next<S: StateSpace>(&self, space: &S, history: u32, step: &S::Move) -> u32 {
        space.move_label(step).map_or(0, |label| self.rows.after(history, label))
    }

    /// Starts to load the automaton's row for the child that `step` has led to.
    #[inline(always)]
    pub(crate) fn prefetch<S: StateSpace>(&self, space: &S, step: &S::Move, history: u32) {
        if space.move_label(step).is_some() {
            self.rows.prefetch(history);
        }
    }

    /// Emits the moves that are not pruned, each with its child and the automaton's next state.
    #[inline(always)]
    pub(crate) fn successors<S: StateSpace>(
        self,
        space: &S,
        Position { state, previous, history }: Position<'_, S>,
        mut emit: impl FnMut(S::Move, S::State, u32),
    ) {
        space.successors_where(
            state,
            #[inline(always)]
            |step| self.after(space, previous, history, step).is_some(),
            #[inline(always)]
            |step, child| {
                let history = self.next(space, history, &step);
                emit(step, child, history);
            },
        );
    }
}
