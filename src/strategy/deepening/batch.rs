//! Depth-first search for a heuristic whose look-ups miss the cache. The top few nodes of the
//! stack are expanded together: every child's entry is prefetched, and only then is any read.
//!
//! Children take their parents' places, so the stack stays in move order. A goal waits there
//! until it is on top, and so goals are met in the same order as without batches.

use std::mem::needs_drop;

use super::{
    iteration::{Iteration, Node},
    next_bound::NextBound,
    path::Path,
};
use crate::{Lease, Meter, StateSpace, StopReason, heuristic::Heuristic, space::has_unit_costs};

/// Nodes to a batch.
const WIDTH: usize = 16;
/// A prefetch that misses the TLB holds up what follows it, so several go in a row and wait together.
const PREFETCHED_TOGETHER: usize = 8;

pub(super) struct Batch<S: StateSpace, Memo> {
    /// Each child, with its parent's memo until it has its own, and its table entry.
    children: Vec<(Node<S, Memo>, u64)>,
    /// A bit for each child that is within the bound.
    masks: Vec<u64>,
}

impl<S: StateSpace, Memo: Clone> Batch<S, Memo> {
    pub(super) fn new() -> Self {
        Self { children: Vec::new(), masks: Vec::new() }
    }

    /// Weights would need a cycle check along one path, and states on the heap gain little.
    pub(super) const SUITS: bool = has_unit_costs::<S>() && !needs_drop::<(S::State, S::Move)>();

    /// Takes nodes off the stack, down to the first goal, and makes their children. Returns how
    /// many it took.
    #[inline(always)]
    pub(super) fn expand<H: Heuristic<S, Memo = Memo>, const BY_MOVES: bool>(
        &mut self,
        iteration: &Iteration<'_, S, H, BY_MOVES>,
        (stack, path): (&mut Vec<Node<S, Memo>>, &mut Path<S::Move>),
        (meter, lease): (&mut Meter<'_>, &mut Lease),
    ) -> Result<usize, StopReason> {
        let (space, base) = (iteration.problem.space, stack.last().map_or(0, |top| top.parent));
        let mut taken = 0;
        while taken < WIDTH.min(stack.len())
            && !space.is_goal(&stack[stack.len() - 1 - taken].state)
        {
            taken += 1;
        }
        let parents = &stack[stack.len() - taken..];
        // A node's move goes above those of the nodes below it, which outlive it.
        path.truncate(base);
        for node in parents {
            path.push(node.step.clone(), node.parent, 0)?;
        }
        let mut prefetched = 0;
        for place in (0..taken).rev() {
            let node = &parents[place];
            meter.expand()?;
            let (cost, parent, mut room) = (node.cost + 1, base + place as u32 + 1, Ok(()));
            meter.generated(iteration.successors(
                &node.as_parent(),
                #[inline(always)]
                |step, state, history| {
                    let entry = iteration.heuristic.locate(space, &node.memo, &step, &state);
                    iteration.problem.pruning.prefetch(space, &step, history);
                    if let Err(reason) = lease.room(&mut self.children, 1) {
                        room = Err(reason);
                    }
                    // Tested again, so that the child is made in its place and not copied there.
                    if self.children.len() < self.children.capacity() {
                        let memo = node.memo.clone();
                        self.children
                            .push((Node { state, step, memo, cost, parent, history }, entry));
                    }
                },
            ));
            room?;
            if self.children.len() - prefetched >= PREFETCHED_TOGETHER || place == 0 {
                for (child, entry) in &self.children[prefetched..] {
                    iteration.heuristic.prefetch(&child.step, *entry);
                }
                prefetched = self.children.len();
            }
        }
        stack.truncate(stack.len() - taken);
        Ok(taken)
    }

    /// Estimates the children, and stacks those that are within the bound.
    #[inline(always)]
    pub(super) fn admit<H: Heuristic<S, Memo = Memo>, const BY_MOVES: bool>(
        &mut self,
        iteration: &Iteration<'_, S, H, BY_MOVES>,
        (stack, next): (&mut Vec<Node<S, Memo>>, &mut NextBound),
        lease: &mut Lease,
    ) -> Result<(), StopReason> {
        let (space, heuristic, bound) =
            (iteration.problem.space, iteration.heuristic, iteration.bound);
        // No branch and no address here depends on an entry, so nothing waits for one.
        for children in self.children.chunks_mut(64) {
            let mut mask = 0;
            for (bit, (Node { state, step, memo, cost, .. }, entry)) in
                children.iter_mut().enumerate()
            {
                // A depth fits in 32 bits. Said so, a narrow estimate needs no test for overflow.
                let cost = u64::from(*cost as u32);
                let left = bound.saturating_sub(cost);
                let estimate;
                (estimate, *memo) =
                    heuristic.update_prefetched(space, memo, step, state, left, *entry);
                mask |= u64::from(next.admits_without_branch(cost, estimate, bound)) << bit;
            }
            lease.push(&mut self.masks, mask)?;
        }
        lease.room(stack, self.children.len())?;
        while let Some(mut mask) = self.masks.pop() {
            while let Some(bit) = mask.checked_ilog2() {
                mask ^= 1 << bit;
                let (child, _) = &self.children[64 * self.masks.len() + bit as usize];
                assert!(stack.len() < stack.capacity(), "there is room for every child");
                stack.push(child.clone());
            }
        }
        self.children.clear();
        Ok(())
    }
}
