//! A batch's children, for a space with a few [labels](StateSpace::LABELS). Which moves survive
//! pruning is hard to predict, so they are first listed, with no branch, and then made in one loop.

use super::iteration::{Node, Successor, WIDTH};
use crate::{Heuristic, Lease, StateSpace, StopReason, pruning::Pruning, search::Problem};

const MOST_LABELS: usize = 8;
const SLOTS: usize = WIDTH * MOST_LABELS;

/// The moves out of a batch's nodes that the automaton allows, in move order.
#[derive(Default)]
pub(super) struct Moves {
    /// The first `len` are the moves, and the rest are stale.
    slots: Vec<Move>,
    len: usize,
}

#[derive(Clone, Copy, Default)]
struct Move {
    /// Its parent's place in the batch.
    place: u8,
    label: u8,
    history: u32,
}

impl Moves {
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
        lease: &mut Lease,
    ) -> Result<(), StopReason> {
        if self.slots.is_empty() {
            self.slots = lease.filled(SLOTS, Move::default)?;
        }
        let slots = &mut self.slots[..SLOTS];
        let mut len = 0;
        for place in (0..parents.len()).rev() {
            pruning.each_label(
                parents[place].history,
                S::LABELS,
                // Every move is written, and the next overwrites it unless it is allowed.
                #[inline(always)]
                |label, history, is_allowed| {
                    let place = place as u8;
                    let label = label as u8;
                    slots[len % SLOTS] = Move { place, label, history };
                    len += usize::from(is_allowed);
                },
            );
        }
        self.len = len;
        Ok(())
    }

    /// Puts the children at the front of `nodes`. Returns how many there are, and how many were
    /// made, dead ends included. `space` is the problem's.
    #[inline(never)]
    pub(super) fn make<S: StateSpace, H: Heuristic<S>>(
        &self,
        space: &S,
        heuristic: &H,
        problem: &Problem<'_, S>,
        parents: &[Node<S, H::Memo>],
        nodes: &mut [Node<S, H::Memo>],
    ) -> (usize, u64) {
        let base = parents[parents.len() - 1].parent;
        let mut children = 0;
        let mut dead_ends = 0;
        for &Move { place, label, history } in &self.slots[..self.len] {
            let node = &parents[usize::from(place)];
            match space.labelled_successor(&node.state, label.into()) {
                None => {}
                Some((step, _)) if problem.pruning.forbids_pair(space, &node.step, &step) => {}
                Some((_, state)) if problem.is_dead_end(&state) => dead_ends += 1,
                Some((step, state)) => {
                    problem.pruning.prefetch(space, &step, history);
                    let slot = &mut nodes[children];
                    let parent = base + u32::from(place) + 1;
                    *slot = node.located_child(
                        space,
                        heuristic,
                        Successor { step, state, history },
                        parent,
                    );
                    children += 1;
                }
            }
        }
        (children, children as u64 + dead_ends)
    }
}
