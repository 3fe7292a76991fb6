//! One iteration's rule: which children of a node are within the bound.

use super::next_bound::NextBound;
use crate::{
    Heuristic, Meter, StateSpace, StopReason,
    pruning::Position,
    search::Problem,
    space::{cost_of, each_successor, has_unit_costs},
};

/// The most nodes that are expanded together, in a batch.
pub(super) const WIDTH: usize = 16;

/// `BY_MOVES` bounds the number of moves, whatever they cost.
pub(super) struct Iteration<'a, S: StateSpace, H, const BY_MOVES: bool> {
    pub(super) problem: Problem<'a, S>,
    pub(super) heuristic: &'a H,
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
        let state = self.state.clone();
        let step = self.step.clone();
        let memo = self.memo.clone();
        Self { state, step, memo, ..*self }
    }
}

/// A move that pruning allows, and what it leads to.
pub(super) struct Successor<S: StateSpace> {
    pub(super) step: S::Move,
    pub(super) state: S::State,
    /// The pruning automaton's state.
    pub(super) history: u32,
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
        let cost = *cost;
        let depth = parent + 1;
        let history = *history;
        Parent { state, previous: Some(step), memo, cost, depth, history }
    }

    /// A child in a batch, whose estimate is still to be [looked up](Heuristic::look_up).
    #[inline(always)]
    pub(super) fn located_child(
        &self,
        space: &S,
        heuristic: &impl Heuristic<S, Memo = Memo>,
        Successor { step, state, history }: Successor<S>,
        parent: u32,
    ) -> Self
    where
        Memo: Clone,
    {
        let mut memo = self.memo.clone();
        heuristic.locate(space, &mut memo, &step, &state);
        Self { state, step, memo, cost: self.cost + 1, parent, history }
    }
}

impl<S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> Iteration<'_, S, H, BY_MOVES> {
    pub(super) const COUNTS_MOVES: bool = BY_MOVES || has_unit_costs::<S>();

    /// With weights a cycle may be free, and then the bound would never end it.
    #[inline(always)]
    pub(super) fn checks_cycles(&self) -> bool {
        !Self::COUNTS_MOVES && !self.problem.space.shape().is_acyclic()
    }

    /// Whether a node is still within the bound once the heuristic has looked ahead.
    #[inline(always)]
    pub(super) fn passes_look_ahead(
        &self,
        node: &Node<S, H::Memo>,
        next: &mut NextBound,
        meter: &mut Meter<'_>,
    ) -> Result<bool, StopReason> {
        let Problem { space, pruning, .. } = self.problem;
        let previous = pruning.uses_pairs().then_some(&node.step);
        let left = self.bound.saturating_sub(node.cost);
        let estimate = self.heuristic.look_ahead(space, &node.state, previous, left, meter)?;
        // The first test is a constant for a heuristic that does not look ahead.
        Ok(estimate == 0 || next.admits(node.cost, estimate, self.bound))
    }

    /// Emits the successors that survive pruning.
    /// Returns how many children were made.
    #[inline(always)]
    pub(super) fn successors(
        &self,
        parent: &Parent<'_, S, H::Memo>,
        mut emit: impl FnMut(Successor<S>),
    ) -> u64 {
        let space = self.problem.space;
        let mut generated = 0;
        self.problem.pruning.successors(
            space,
            Position { state: parent.state, previous: parent.previous, history: parent.history },
            #[inline(always)]
            |step, child, history| {
                generated += 1;
                if !self.problem.is_dead_end(&child) {
                    emit(Successor { step, state: child, history });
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
        if self.is_at_depth_limit(parent, next) {
            return 0;
        }
        self.successors(
            parent,
            #[inline(always)]
            |successor| self.admit(parent, successor, next, &mut emit),
        )
    }

    /// [`expand`](Self::expand) for the top of the tree, without another copy of the space's moves.
    /// Each child comes with the index of its move in `successors`.
    pub(super) fn expand_slowly(
        &self,
        parent: &Parent<'_, S, H::Memo>,
        next: &mut NextBound,
        mut emit: impl FnMut(u32, Node<S, H::Memo>),
    ) -> u64 {
        let Problem { space, pruning, .. } = self.problem;
        let mut generated = 0;
        if self.is_at_depth_limit(parent, next) {
            return 0;
        }
        let mut index = 0;
        each_successor(space, parent.state, &mut |step, state| {
            if let Some(history) = pruning.after(space, parent.previous, parent.history, &step) {
                generated += 1;
                if !self.problem.is_dead_end(&state) {
                    let successor = Successor { step, state, history };
                    self.admit(parent, successor, next, &mut |child| emit(index, child));
                }
            }
            index += 1;
        });
        generated
    }

    /// A bound on moves is never above the depth limit, so only a bound on cost needs this test.
    #[inline(always)]
    fn is_at_depth_limit(&self, parent: &Parent<'_, S, H::Memo>, next: &mut NextBound) -> bool {
        let is_cut =
            !Self::COUNTS_MOVES && parent.depth as usize >= self.problem.monitor.depth_limit();
        next.was_cut |= is_cut;
        is_cut
    }

    /// Emits a successor if it is within the bound.
    #[inline(always)]
    fn admit(
        &self,
        parent: &Parent<'_, S, H::Memo>,
        Successor { step, state, history }: Successor<S>,
        next: &mut NextBound,
        emit: &mut impl FnMut(Node<S, H::Memo>),
    ) {
        let space = self.problem.space;
        let moves = u64::from(parent.depth) + 1;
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
            emit(Node { state, step, memo, cost, parent: parent.depth, history });
        }
    }
}
