//! One iteration's rule: which children of a node are within the bound.

use crate::{
    StateSpace,
    heuristic::{Heuristic, NO_SOLUTION},
    pruning::Pruning,
    search::Problem,
    space::{cost_of, has_unit_costs},
};

/// `BY_MOVES` bounds the number of moves, whatever they cost.
pub(super) struct Iteration<'a, S: StateSpace, H, const BY_MOVES: bool> {
    pub(super) problem: Problem<'a, S>,
    pub(super) heuristic: &'a H,
    pub(super) pruning: Pruning<'a>,
    pub(super) bound: u64,
}

/// A state below a start, and the move that reached it.
pub(super) struct Node<S: StateSpace, Memo> {
    pub(super) state: S::State,
    pub(super) step: S::Move,
    pub(super) memo: Memo,
    pub(super) cost: u64,
    /// Where the moves to its parent end in the path: the parent's depth, except in batches.
    pub(super) parent: u32,
    /// The pruning automaton's state.
    pub(super) history: u32,
}

impl<S: StateSpace, Memo: Clone> Clone for Node<S, Memo> {
    #[inline(always)]
    fn clone(&self) -> Self {
        let (state, step, memo) = (self.state.clone(), self.step.clone(), self.memo.clone());
        Self { state, step, memo, ..*self }
    }
}

/// A start or a node, as its expansion sees it.
pub(super) struct Parent<'n, S: StateSpace, Memo> {
    pub(super) state: &'n S::State,
    pub(super) previous: Option<&'n S::Move>,
    pub(super) memo: &'n Memo,
    pub(super) cost: u64,
    pub(super) depth: u32,
    pub(super) history: u32,
}

impl<S: StateSpace, Memo> Node<S, Memo> {
    #[inline(always)]
    pub(super) fn as_parent(&self) -> Parent<'_, S, Memo> {
        let Self { state, step, memo, cost, parent, history } = self;
        let (cost, depth, history) = (*cost, parent + 1, *history);
        Parent { state, previous: Some(step), memo, cost, depth, history }
    }
}

/// What lay beyond the bound.
#[derive(Clone, Copy)]
pub(super) struct NextBound {
    /// The least total over the bound, less one. No such total is zero, so this leaves
    /// `u64::MAX` free to mean none.
    least: u64,
    /// Whether the depth limit ended a path that was within the bound.
    pub(super) was_cut: bool,
    pub(super) overflowed: bool,
}

impl NextBound {
    pub(super) const NONE: Self = Self { least: u64::MAX, was_cut: false, overflowed: false };

    pub(super) fn get(self) -> Option<u64> {
        self.least.checked_add(1)
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.least = self.least.min(other.least);
        self.was_cut |= other.was_cut;
        self.overflowed |= other.overflowed;
    }

    /// Whether a state that is `spent` from the start is within `bound`. If not, it is noted.
    #[inline(always)]
    pub(super) fn admits(&mut self, spent: u64, estimate: u64, bound: u64) -> bool {
        match spent.checked_add(estimate) {
            _ if estimate == NO_SOLUTION => {}
            Some(total) if total <= bound => return true,
            Some(total) => self.least = self.least.min(total - 1),
            None => self.overflowed = true,
        }
        false
    }

    /// [`admits`](Self::admits), for a state at least one move from the start.
    #[inline(always)]
    pub(super) fn admits_without_branch(&mut self, spent: u64, estimate: u64, bound: u64) -> bool {
        let (total, overflows) = spent.overflowing_add(estimate);
        let is_within = (total <= bound) & !overflows;
        self.overflowed |= overflows & (estimate != NO_SOLUTION);
        let ignored = u64::from(is_within | overflows).wrapping_neg();
        self.least = self.least.min(total.wrapping_sub(1) | ignored);
        is_within
    }
}

impl<S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> Iteration<'_, S, H, BY_MOVES> {
    #[inline(always)]
    pub(super) fn counts_moves() -> bool {
        BY_MOVES || has_unit_costs::<S>()
    }

    /// With weights a cycle may be free, and then the bound would never end it.
    #[inline(always)]
    pub(super) fn checks_cycles(&self) -> bool {
        !Self::counts_moves() && !self.problem.space.shape().is_acyclic()
    }

    /// Emits the moves that survive pruning, each with its child and the automaton's next state.
    /// Returns how many children were made.
    #[inline(always)]
    pub(super) fn successors(
        &self,
        parent: &Parent<'_, S, H::Memo>,
        mut emit: impl FnMut(S::Move, S::State, u32),
    ) -> u64 {
        let (space, mut generated) = (self.problem.space, 0);
        self.pruning.successors(
            space,
            (parent.state, parent.previous, parent.history),
            #[inline(always)]
            |step, child, history| {
                generated += 1;
                if !self.problem.is_dead_end(&child) {
                    emit(step, child, history);
                }
            },
        );
        generated
    }

    /// Emits the children that are within the bound, and returns how many were made.
    #[inline(always)]
    pub(super) fn expand(
        &self,
        parent: &Parent<'_, S, H::Memo>,
        next: &mut NextBound,
        mut emit: impl FnMut(Node<S, H::Memo>),
    ) -> u64 {
        let (space, depth) = (self.problem.space, parent.depth);
        if !Self::counts_moves() && depth as usize >= self.problem.monitor.depth_limit() {
            next.was_cut = true;
            return 0;
        }
        self.successors(
            parent,
            #[inline(always)]
            |step, state, history| {
                let moves = u64::from(depth) + 1;
                let cost = match has_unit_costs::<S>() {
                    true => Some(moves),
                    false => parent.cost.checked_add(cost_of(space, parent.state, &step)),
                };
                let Some(cost) = cost else { return next.overflowed = true };
                let spent = if BY_MOVES { moves } else { cost };
                let left = self.bound.saturating_sub(spent);
                let (estimate, memo) =
                    self.heuristic.update_within(space, parent.memo, &step, &state, left);
                if next.admits(spent, estimate, self.bound) {
                    emit(Node { state, step, memo, cost, parent: depth, history });
                }
            },
        )
    }
}
