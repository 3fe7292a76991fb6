//! One depth-first iteration under a bound: the engine's hottest loop.
//!
//! Of the children within the bound, the first stays in registers and only the rest are stacked.
//! No path is kept: when a goal turns up, the siblings still on the stack tell which child was
//! taken at each depth.

use crate::{
    Meter, StateSpace, StopReason,
    heuristic::Heuristic,
    run::Lease,
    space::{cost_of, has_unit_costs, heap_bytes_with_move},
    store::{HashedTable, Stack},
    strategy::{BROKEN_PROMISE, Context},
};

pub(super) struct Iteration<'a, S, H, const BY_MOVES: bool> {
    pub(super) context: Context<'a, S>,
    pub(super) heuristic: &'a H,
    pub(super) bound: u64,
}

/// A state below the start, and how it was reached.
pub(super) struct Node<S: StateSpace, Memo> {
    pub(super) state: S::State,
    pub(super) step: S::Move,
    memo: Memo,
    cost: u64,
    depth: u32,
}

impl<S: StateSpace, Memo: Clone> Clone for Node<S, Memo> {
    fn clone(&self) -> Self {
        Self {
            state: self.state.clone(),
            step: self.step.clone(),
            memo: self.memo.clone(),
            ..*self
        }
    }
}

/// What an iteration, or a part of one, has learnt.
pub(super) struct IterationResult<M> {
    pub(super) solution: Option<Vec<M>>,
    /// The least total that was over the bound.
    pub(super) next_bound: Option<u64>,
    /// Whether the depth limit ended a path that was within the bound.
    pub(super) was_cut: bool,
    pub(super) overflowed: bool,
}

/// What lay beyond the bound, in a form that is cheap to update.
#[derive(Clone, Copy)]
pub(super) struct NextBound {
    /// The least total over the bound, less one: no total over a bound is zero, so this leaves
    /// `u64::MAX` free to mean none.
    least: u64,
    was_cut: bool,
    overflowed: bool,
}

impl NextBound {
    pub(super) const NONE: Self = Self { least: u64::MAX, was_cut: false, overflowed: false };

    pub(super) fn merge(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            was_cut: self.was_cut || other.was_cut,
            overflowed: self.overflowed || other.overflowed,
        }
    }

    pub(super) fn with_solution<M>(self, solution: Option<Vec<M>>) -> IterationResult<M> {
        let Self { least, was_cut, overflowed } = self;
        IterationResult { solution, next_bound: least.checked_add(1), was_cut, overflowed }
    }
}

/// One thread's working memory.
pub(super) struct Worker<'a, S: StateSpace, Memo> {
    pub(super) meter: Meter<'a>,
    pub(super) next: NextBound,
    /// The states above the current one, where cycles are checked.
    pub(super) ancestors: HashedTable<S::State, ()>,
    stack: Stack<Node<S, Memo>>,
    heap: Lease,
}

impl<'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> Iteration<'a, S, H, BY_MOVES> {
    #[inline(always)]
    pub(super) fn counts_moves() -> bool {
        BY_MOVES || has_unit_costs::<S>()
    }

    /// With weights a cycle may be free, and then the bound would never end it.
    #[inline(always)]
    pub(super) fn checks_cycles(&self) -> bool {
        !Self::counts_moves() && !self.context.space.shape().is_acyclic()
    }

    pub(super) fn worker(&self) -> Worker<'a, S, H::Memo> {
        let monitor = self.context.monitor;
        Worker {
            meter: monitor.meter(),
            next: NextBound::NONE,
            ancestors: HashedTable::new(monitor),
            stack: Stack::new(monitor),
            heap: monitor.lease(),
        }
    }

    /// Emits the start's children that are within the bound, and returns how many it has in all.
    pub(super) fn expand_start(
        &self,
        next: &mut NextBound,
        emit: impl FnMut(Node<S, H::Memo>),
    ) -> u64 {
        let start = self.context.space.start();
        let (_, memo) = self.heuristic.estimate(self.context.space, &start);
        self.expand_state(&start, None, &memo, (0, 0), next, emit)
    }

    #[inline(always)]
    pub(super) fn expand(
        &self,
        node: &Node<S, H::Memo>,
        next: &mut NextBound,
        emit: impl FnMut(Node<S, H::Memo>),
    ) -> u64 {
        let cost = if Self::counts_moves() { node.depth.into() } else { node.cost };
        self.expand_state(&node.state, Some(&node.step), &node.memo, (cost, node.depth), next, emit)
    }

    #[inline(always)]
    fn expand_state(
        &self,
        state: &S::State,
        previous: Option<&S::Move>,
        memo: &H::Memo,
        (cost, depth): (u64, u32),
        next: &mut NextBound,
        mut emit: impl FnMut(Node<S, H::Memo>),
    ) -> u64 {
        let (space, mut generated) = (self.context.space, 0);
        if !Self::counts_moves() && depth as usize >= self.context.monitor.depth_limit() {
            next.was_cut = true;
            return 0;
        }
        space.successors(
            state,
            #[inline(always)]
            |step, child| {
                if previous.is_some_and(|previous| space.undoes(previous, &step)) {
                    return;
                }
                generated += 1;
                if self.context.is_dead_end(&child) {
                    return;
                }
                let (estimate, memo) = self.heuristic.update(space, memo, &step, &child);
                let cost = if Self::counts_moves() {
                    Some(cost + 1)
                } else {
                    cost.checked_add(cost_of(space, state, &step))
                };
                match cost.and_then(|cost| Some((cost, cost.checked_add(estimate)?))) {
                    Some((_, total)) if total > self.bound => {
                        next.least = next.least.min(total - 1)
                    }
                    Some((cost, _)) => {
                        emit(Node { state: child, step, memo, cost, depth: depth + 1 })
                    }
                    None => next.overflowed = true,
                }
            },
        );
        generated
    }

    /// Searches below `root`, whose ancestors are in `worker`, until it `is_outrun`.
    /// Returns the moves from `root` to the first goal.
    #[inline(never)]
    pub(super) fn descend(
        &self,
        root: &Node<S, H::Memo>,
        worker: &mut Worker<'a, S, H::Memo>,
        is_outrun: impl Fn() -> bool,
    ) -> Result<Option<Vec<S::Move>>, StopReason> {
        let space = self.context.space;
        let Worker { meter, stack, ancestors, heap, .. } = worker;
        let mut next = worker.next;
        stack.clear();
        stack.make_room()?;
        let mut node = root.clone();
        let goal_depth = loop {
            if space.is_goal(&node.state) {
                break Some(node.depth);
            }
            if !self.checks_cycles() || Self::is_off_path(space, ancestors, &node)? {
                meter.expand()?;
                let (below, mut first_child) = (stack.len(), None);
                let generated = self.expand(
                    &node,
                    &mut next,
                    #[inline(always)]
                    |child| match first_child {
                        None => first_child = Some(child),
                        Some(_) => stack.push(child),
                    },
                );
                meter.generated(generated);
                if let Some(child) = first_child {
                    node = child;
                    if stack.len() > below {
                        stack.make_room()?;
                        let siblings = &mut stack[below..];
                        siblings.reverse();
                        siblings
                            .iter()
                            .try_for_each(|it| heap.own(heap_bytes_with_move(space, &it.state)))?;
                    }
                    continue;
                }
            }
            match stack.pop() {
                Some(next) if !is_outrun() => node = next,
                _ => break None,
            }
            heap.disown(heap_bytes_with_move(space, &node.state));
        };
        worker.next = next;
        Ok(goal_depth.map(|depth| self.retrace(root, depth, &worker.stack)))
    }

    /// Makes `node` the last of `ancestors`, unless it is one of them already.
    fn is_off_path(
        space: &S,
        ancestors: &mut HashedTable<S::State, ()>,
        node: &Node<S, H::Memo>,
    ) -> Result<bool, StopReason> {
        while ancestors.len() > node.depth as usize {
            ancestors.pop(space);
        }
        Ok(ancestors.add(space, node.state.clone(), ())?.1)
    }

    /// The moves from `root` to the goal at `goal_depth`, given the siblings not yet tried.
    #[cold]
    fn retrace(
        &self,
        root: &Node<S, H::Memo>,
        goal_depth: u32,
        mut untried: &[Node<S, H::Memo>],
    ) -> Vec<S::Move> {
        let (mut node, mut moves) = (root.clone(), Vec::new());
        while node.depth < goal_depth {
            let later_siblings =
                untried.iter().take_while(|sibling| sibling.depth == node.depth + 1).count();
            untried = &untried[later_siblings..];
            let mut children = Vec::new();
            self.expand(&node, &mut { NextBound::NONE }, |child| children.push(child));
            node = children.into_iter().nth_back(later_siblings).expect(BROKEN_PROMISE);
            moves.push(node.step.clone());
        }
        moves
    }
}
