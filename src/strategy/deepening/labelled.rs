//! A batch's children, for a space with a few [labels](StateSpace::LABELS). Which moves survive
//! pruning is hard to predict, so they are first listed, with no branch, and then made in one loop.

use super::iteration::{Node, WIDTH};
use crate::{Heuristic, StateSpace, pruning::Pruning, search::Problem};

const MOST_LABELS: usize = 8;

/// The moves out of a batch's nodes that the automaton allows, in move order.
pub(super) struct Moves {
    moves: [Move; WIDTH * MOST_LABELS],
    len: usize,
}

#[derive(Clone, Copy)]
struct Move {
    /// Its parent's place in the batch.
    place: u8,
    label: u8,
    history: u32,
}

impl Moves {
    pub(super) const NONE: Self =
        Self { moves: [Move { place: 0, label: 0, history: 0 }; WIDTH * MOST_LABELS], len: 0 };

    pub(super) const fn suit<S: StateSpace>() -> bool {
        0 < S::LABELS && S::LABELS <= MOST_LABELS
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The last of `parents` is the first in move order.
    #[inline(never)]
    pub(super) fn list<S: StateSpace, Memo>(
        &mut self,
        pruning: &Pruning<'_>,
        parents: &[Node<S, Memo>],
    ) {
        let mut len = 0;
        for place in (0..parents.len()).rev() {
            pruning.each_label(
                parents[place].history,
                S::LABELS,
                // Every move is written, and the next overwrites it unless it is allowed.
                #[inline(always)]
                |label, history, is_allowed| {
                    let (place, label) = (place as u8, label as u8);
                    self.moves[len % self.moves.len()] = Move { place, label, history };
                    len += usize::from(is_allowed);
                },
            );
        }
        self.len = len;
    }

    /// Puts the children at the front of `slots`. Returns how many there are, and how many were
    /// made, dead ends included. `space` is the problem's.
    #[inline(never)]
    pub(super) fn make<S: StateSpace, H: Heuristic<S>>(
        &self,
        space: &S,
        heuristic: &H,
        problem: &Problem<'_, S>,
        parents: &[Node<S, H::Memo>],
        slots: &mut [Node<S, H::Memo>],
    ) -> (usize, u64) {
        let (base, mut children, mut dead_ends) = (parents[parents.len() - 1].parent, 0, 0);
        for &Move { place, label, history } in &self.moves[..self.len] {
            let node = &parents[usize::from(place)];
            match space.labelled_successor(&node.state, label.into()) {
                None => {}
                Some((step, _)) if problem.pruning.forbids_pair(space, &node.step, &step) => {}
                Some((_, state)) if problem.is_dead_end(&state) => dead_ends += 1,
                Some((step, state)) => {
                    problem.pruning.prefetch(space, &step, history);
                    let (slot, parent) = (&mut slots[children], base + u32::from(place) + 1);
                    *slot = node.located_child(space, heuristic, (step, state, history), parent);
                    children += 1;
                }
            }
        }
        (children, children as u64 + dead_ends)
    }
}
