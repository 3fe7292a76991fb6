//! Depth-first search for a heuristic whose look-ups miss the cache. The top few nodes of the
//! stack are expanded together: every child's entry is prefetched, and only then is any read.
//!
//! Children take their parents' places, so the stack stays in move order. A goal waits there
//! until it is on top, and so goals are met in the same order as without batches.
//!
//! The passes that are never inlined take their slices as arguments. The compiler then knows that
//! those do not overlap, and has registers enough.

use std::mem::needs_drop;

use super::{
    iteration::{Iteration, Node, WIDTH},
    labelled::Moves,
    next_bound::NextBound,
    path::Path,
};
use crate::{Lease, Meter, StateSpace, StopReason, heuristic::Heuristic, space::has_unit_costs};

/// A prefetch that misses the TLB holds up what follows it, so several go in a row and wait together.
const PREFETCHED_TOGETHER: usize = 8;

pub(super) struct Batch<S: StateSpace, Memo> {
    /// The first `filled` are the children. The rest are stale, for more to overwrite.
    slots: Vec<Node<S, Memo>>,
    filled: usize,
    /// A bit for each child that is within the bound, the first child's highest.
    masks: Vec<u64>,
    moves: Moves,
}

impl<S: StateSpace, Memo: Clone> Batch<S, Memo> {
    pub(super) fn new() -> Self {
        Self { slots: Vec::new(), filled: 0, masks: Vec::new(), moves: Moves::default() }
    }

    /// Whether batches can be used. Costs would need a cycle check along a single path, and states
    /// on the heap gain little.
    pub(super) const SUITS: bool = has_unit_costs::<S>() && !needs_drop::<(S::State, S::Move)>();

    /// Takes nodes off the stack, down to the first goal, and makes their children. Returns how
    /// many it took.
    #[inline(always)]
    pub(super) fn expand<H: Heuristic<S, Memo = Memo>, const BY_MOVES: bool>(
        &mut self,
        iteration: &Iteration<'_, S, H, BY_MOVES>,
        stack: &mut Vec<Node<S, Memo>>,
        path: &mut Path<S::Move>,
        meter: &mut Meter<'_>,
        lease: &mut Lease,
    ) -> Result<usize, StopReason> {
        let Iteration { problem, heuristic, .. } = iteration;
        let top = &stack[stack.len().saturating_sub(WIDTH)..];
        let goal = top.iter().rposition(|node| problem.space.is_goal(&node.state));
        let parents = &top[goal.map_or(0, |goal| goal + 1)..];
        let Some(first) = parents.last() else {
            path.truncate(top.last().map_or(0, |goal| goal.parent));
            return Ok(0);
        };
        // A node's move goes above those of the nodes below it, which outlive it.
        path.truncate(first.parent);
        path.extend(parents.iter().map(|node| (node.step.clone(), node.parent)))?;
        if const { Moves::suit::<S>() } {
            parents.iter().try_for_each(|_| meter.expand())?;
            self.moves.list(&problem.pruning, parents, lease)?;
            self.make_room(self.moves.len(), first, lease)?;
            let (filled, generated) =
                self.moves.make(problem.space, *heuristic, problem, parents, &mut self.slots);
            self.filled = filled;
            meter.generated(generated);
            prefetch(*heuristic, &self.slots[..self.filled]);
        } else {
            self.make_children(iteration, parents, meter, lease)?;
        }
        let taken = parents.len();
        stack.truncate(stack.len() - taken);
        Ok(taken)
    }

    /// The last of `parents` is the first in move order.
    #[inline(always)]
    fn make_children<H: Heuristic<S, Memo = Memo>, const BY_MOVES: bool>(
        &mut self,
        iteration: &Iteration<'_, S, H, BY_MOVES>,
        parents: &[Node<S, Memo>],
        meter: &mut Meter<'_>,
        lease: &mut Lease,
    ) -> Result<(), StopReason> {
        let Iteration { problem, heuristic, .. } = *iteration;
        let base = parents[parents.len() - 1].parent;
        let mut count = 0;
        let mut prefetched = 0;
        for (place, node) in parents.iter().enumerate().rev() {
            meter.expand()?;
            let parent = base + place as u32 + 1;
            let mut room = Ok(());
            meter.generated(iteration.successors(
                &node.as_parent(),
                #[inline(always)]
                |successor| {
                    if let Err(reason) = self.make_room(count + 1, node, lease) {
                        return room = Err(reason);
                    }
                    problem.pruning.prefetch(problem.space, &successor.step, successor.history);
                    self.slots[count] =
                        node.located_child(problem.space, heuristic, successor, parent);
                    count += 1;
                },
            ));
            room?;
            if count - prefetched >= PREFETCHED_TOGETHER || place == 0 {
                prefetch(heuristic, &self.slots[prefetched..count]);
                prefetched = count;
            }
        }
        self.filled = count;
        Ok(())
    }

    #[inline(always)]
    fn make_room(
        &mut self,
        count: usize,
        filler: &Node<S, Memo>,
        lease: &mut Lease,
    ) -> Result<(), StopReason> {
        if count > self.slots.len() { self.grow(count, filler, lease) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn grow(
        &mut self,
        count: usize,
        filler: &Node<S, Memo>,
        lease: &mut Lease,
    ) -> Result<(), StopReason> {
        (self.slots.len()..count).try_for_each(|_| lease.push(&mut self.slots, filler.clone()))
    }

    /// Estimates the children, and stacks those that are within the bound.
    #[inline(always)]
    pub(super) fn admit<H: Heuristic<S, Memo = Memo>, const BY_MOVES: bool>(
        &mut self,
        &Iteration { problem, heuristic, bound }: &Iteration<'_, S, H, BY_MOVES>,
        stack: &mut Vec<Node<S, Memo>>,
        next: &mut NextBound,
        lease: &mut Lease,
    ) -> Result<(), StopReason> {
        let children = &mut self.slots[..self.filled];
        for children in children.chunks_mut(64) {
            let mask = within(problem.space, heuristic, bound, children, next);
            lease.push(&mut self.masks, mask)?;
        }
        lease.room(stack, children.len())?;
        while let Some(mask) = self.masks.pop() {
            let first = 64 * self.masks.len();
            push_chosen(&children[first..children.len().min(first + 64)], mask, stack);
        }
        Ok(())
    }
}

#[inline(always)]
fn prefetch<S: StateSpace, H: Heuristic<S>>(heuristic: &H, children: &[Node<S, H::Memo>]) {
    for child in children {
        heuristic.prefetch(&child.memo, &child.step);
    }
}

/// A bit for each child that is within the bound. No branch and no address here depends on a
/// table entry, so the processor never waits for one.
#[inline(never)]
fn within<S: StateSpace, H: Heuristic<S>>(
    space: &S,
    heuristic: &H,
    bound: u64,
    children: &mut [Node<S, H::Memo>],
    next: &mut NextBound,
) -> u64 {
    let mut mask = 0;
    for Node { state, step, memo, cost, .. } in children {
        // A depth fits in 32 bits. Knowing that, the compiler drops the test for overflow.
        let cost = u64::from(*cost as u32);
        let estimate = heuristic.look_up(space, memo, step, state, bound.saturating_sub(cost));
        mask = mask << 1 | u64::from(next.admits_without_branch(cost, estimate, bound));
    }
    mask
}

/// Stacks the children that have a bit in `mask`, the last first.
#[inline(never)]
fn push_chosen<N: Clone>(children: &[N], mut mask: u64, stack: &mut Vec<N>) {
    while mask != 0 {
        // Tested first, so that the child is copied once.
        assert!(stack.len() < stack.capacity(), "there is room for every child");
        stack.push(children[children.len() - 1 - mask.trailing_zeros() as usize].clone());
        mask &= mask - 1;
    }
}
