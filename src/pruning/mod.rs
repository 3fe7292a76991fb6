//! Move pruning: iterative deepening skips sequences of moves that another sequence makes
//! redundant, and so meets the same state less often.
//!
//! | To forbid | Write |
//! |---|---|
//! | a move straight after its inverse | [`StateSpace::undoes`] |
//! | other pairs of moves | [`StateSpace::is_redundant`] |
//! | longer sequences | [`StateSpace::move_label`], and an [`Automaton`] |
//!
//! Every state must still be reached as cheaply, and in as few moves, as without pruning.

mod automaton;

pub use automaton::Automaton;
use automaton::FORBIDDEN;

use crate::StateSpace;

/// The pruning that a search uses, beyond [`StateSpace::undoes`].
#[derive(Clone, Copy)]
pub(crate) struct Pruning<'a> {
    uses_pairs: bool,
    automaton: Option<&'a Automaton>,
}

impl<'a> Pruning<'a> {
    /// An automaton replaces the pairs: of two equal sequences, each might forbid a different one.
    pub(crate) fn new(is_on: bool, automaton: Option<&'a Automaton>) -> Self {
        Self { uses_pairs: is_on && automaton.is_none(), automaton: automaton.filter(|_| is_on) }
    }

    /// The automaton's state before any move from `state`.
    pub(crate) fn start<S: StateSpace>(&self, space: &S, state: &S::State) -> u32 {
        self.automaton.map_or(0, |automaton| automaton.start(space.move_context(state)))
    }

    /// Emits the moves that may follow `previous` and the automaton's state `history`, each with
    /// its child and the automaton's next state.
    #[inline(always)]
    pub(crate) fn successors<S: StateSpace>(
        &self,
        space: &S,
        (state, previous, history): (&S::State, Option<&S::Move>, u32),
        mut emit: impl FnMut(S::Move, S::State, u32),
    ) {
        let row = self.automaton.map_or(&[][..], |automaton| automaton.row(history));
        let after = |step: &S::Move| {
            space.move_label(step).and_then(|label| row.get(label).copied()).unwrap_or(0)
        };
        space.successors_where(
            state,
            #[inline(always)]
            |step| {
                let is_pruned = previous.is_some_and(|previous| {
                    space.undoes(previous, step)
                        | (self.uses_pairs && space.is_redundant(previous, step))
                });
                !is_pruned & (after(step) != FORBIDDEN)
            },
            #[inline(always)]
            |step, child| {
                let history = after(&step);
                emit(step, child, history);
            },
        );
    }
}
