//! Successors for a depth-first [`Strategy`](super::Strategy), with the move pruning and the
//! incremental estimates that IDA* has.

use std::fmt;

use super::{context::Context, mode::Mode};
use crate::{Heuristic, StateSpace, heuristic::NO_SOLUTION, pruning::Position};

/// A state at the end of a path, with all that is needed to list its children.
pub struct TreeNode<S: StateSpace, H: Heuristic<S>> {
    /// The state.
    pub state: S::State,
    /// The move that led here, or `None` at a start.
    pub step: Option<S::Move>,
    /// The number of moves from the start.
    pub depth: usize,
    /// Their cost.
    pub cost: u64,
    /// The heuristic's estimate of the cost that is left.
    pub estimate: u64,
    memo: H::Memo,
    /// The pruning automaton's state.
    history: u32,
}

impl<S: StateSpace, H: Heuristic<S>> TreeNode<S, H> {
    /// The cost plus the estimate, which is the least that a solution through here can cost.
    #[inline(always)]
    pub fn total(&self) -> u64 {
        self.cost + self.estimate
    }
}

impl<S: StateSpace, M: Mode<S>> Context<'_, S, M> {
    /// One of the [starts](Self::starts), as the root of a search tree.
    pub fn root<H: Heuristic<S>>(&self, heuristic: &H, state: S::State) -> TreeNode<S, H> {
        let (estimate, memo) = heuristic.estimate(self.space(), &state);
        self.note_move_pruning();
        let history = self.problem.pruning.start(self.space(), &state);
        TreeNode { state, step: None, depth: 0, cost: 0, estimate, memo, history }
    }

    /// Calls `emit` with each child of `parent`, in move order, and returns how many it made. It
    /// leaves out [pruned moves](crate::pruning), dead ends and states that the heuristic knows to
    /// be hopeless. Move pruning is sound only in a search that keeps no table of states.
    ///
    /// A child whose total does not fit a `u64` is left out too. A run that then finds no solution
    /// ends as [`CostOverflow`](crate::StopReason::CostOverflow).
    #[inline(always)]
    pub fn children<H: Heuristic<S>>(
        &self,
        heuristic: &H,
        parent: &TreeNode<S, H>,
        mut emit: impl FnMut(TreeNode<S, H>),
    ) -> u64 {
        let space = self.space();
        let position = Position {
            state: &parent.state,
            previous: parent.step.as_ref(),
            history: parent.history,
        };
        let mut generated = 0;
        self.problem.pruning.successors(space, position, |step, state, history| {
            generated += 1;
            if self.is_dead_end(&state) {
                return;
            }
            let (estimate, memo) = heuristic.update(space, &parent.memo, &step, &state);
            if estimate == NO_SOLUTION {
                return;
            }
            let cost = parent.cost.checked_add(self.cost(&parent.state, &step));
            let Some(cost) = cost.filter(|cost| cost.checked_add(estimate).is_some()) else {
                return self.note_overflow();
            };
            let depth = parent.depth + 1;
            emit(TreeNode { state, step: Some(step), depth, cost, estimate, memo, history });
        });
        generated
    }
}

impl<S: StateSpace, H: Heuristic<S>> Clone for TreeNode<S, H> {
    fn clone(&self) -> Self {
        Self {
            state: self.state.clone(),
            step: self.step.clone(),
            memo: self.memo.clone(),
            ..*self
        }
    }
}

impl<S: StateSpace, H: Heuristic<S>> fmt::Debug for TreeNode<S, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TreeNode")
            .field("depth", &self.depth)
            .field("cost", &self.cost)
            .field("estimate", &self.estimate)
            .finish_non_exhaustive()
    }
}
