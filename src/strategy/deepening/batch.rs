//! Depth-first search for a heuristic whose look-ups miss the cache. The top few nodes of the
//! stack are expanded together: every child's entry is prefetched, and only then is any read.
//!
//! Children take their parents' places, so the stack stays in move order. A goal waits there
//! until it is on top, and so goals are met in the same order as without batches.

use std::mem::needs_drop;

use super::{
    iteration::{Iteration, Node},
    worker::{Event, SLICE, Worker},
};
use crate::{StateSpace, StopReason, heuristic::Heuristic, space::has_unit_costs};

/// Nodes to a batch.
const WIDTH: usize = 16;

pub(super) struct Batch<S: StateSpace, Memo> {
    waiting: Vec<Child<S>>,
    memos: Vec<Memo>,
    /// A bit for each child that is within the bound.
    masks: Vec<u64>,
}

/// A child whose table entry is on its way.
struct Child<S: StateSpace> {
    state: S::State,
    step: S::Move,
    entry: u64,
    cost: u32,
    /// Its parent's place in the batch.
    parent: u32,
    history: u32,
}

impl<S: StateSpace, Memo> Batch<S, Memo> {
    pub(super) fn new() -> Self {
        Self { waiting: Vec::new(), memos: Vec::new(), masks: Vec::new() }
    }

    /// Weights would need a cycle check along one path, and states on the heap gain little.
    #[inline(always)]
    pub(super) fn suits(heuristic: &impl Heuristic<S, Memo = Memo>) -> bool {
        has_unit_costs::<S>() && !needs_drop::<(S::State, S::Move)>() && heuristic.prefetches()
    }
}

impl<S: StateSpace, Memo: Clone> Worker<'_, S, Memo> {
    #[inline(never)]
    pub(super) fn in_batches<H: Heuristic<S, Memo = Memo>, const BY_MOVES: bool>(
        &mut self,
        iteration: &Iteration<'_, S, H, BY_MOVES>,
    ) -> Result<Event, StopReason> {
        let Self { meter, path, stack, lease, batch: Batch { waiting, memos, masks }, .. } = self;
        let &Iteration { heuristic, bound, .. } = iteration;
        let (space, mut next) = (iteration.context.space, self.next);
        let event = loop {
            if self.left == 0 {
                self.left = SLICE;
                break Event::Paused;
            }
            let Some(top) = stack.last() else { break Event::Finished };
            let base = top.parent;
            path.truncate(base);
            let inner = stack.iter().rev().take(WIDTH).take_while(|it| !space.is_goal(&it.state));
            let below = stack.len() - inner.count();
            if below == stack.len() {
                path.push(top.step.clone(), base, 0)?;
                let cost = top.cost;
                stack.pop();
                break Event::Goal(cost);
            }
            let parents = &stack[below..];
            self.left = self.left.saturating_sub(parents.len() as u32);
            // A node's move goes above those of the nodes below it, which outlive it.
            parents.iter().try_for_each(|node| path.push(node.step.clone(), node.parent, 0))?;
            for (place, node) in parents.iter().enumerate().rev() {
                meter.expand()?;
                let mut room = Ok(());
                meter.generated(iteration.successors(
                    &node.as_parent(),
                    #[inline(always)]
                    |step, state, history| {
                        let entry = heuristic.prefetch(space, &node.memo, &step, &state);
                        let (cost, parent) = (node.cost as u32 + 1, place as u32);
                        let child = Child { state, step, entry, cost, parent, history };
                        if let Err(reason) = lease.push(waiting, child) {
                            room = Err(reason);
                        }
                    },
                ));
                room?;
            }
            lease.room(memos, waiting.len())?;
            // No branch and no address here depends on an entry, so nothing waits for one.
            for children in waiting.chunks(64) {
                let mut mask = 0;
                memos.extend(children.iter().enumerate().map(
                    #[inline(always)]
                    |(bit, Child { state, step, entry, cost, parent, .. })| {
                        let (memo, cost) = (&parents[*parent as usize].memo, u64::from(*cost));
                        let left = bound.saturating_sub(cost);
                        let (estimate, memo) =
                            heuristic.update_prefetched(space, memo, step, state, left, *entry);
                        mask |= u64::from(next.admits_without_branch(cost, estimate, bound)) << bit;
                        memo
                    },
                ));
                lease.push(masks, mask)?;
            }
            stack.truncate(below);
            lease.room(stack, waiting.len())?;
            while let Some(mut mask) = masks.pop() {
                while let Some(bit) = mask.checked_ilog2() {
                    mask ^= 1 << bit;
                    let index = 64 * masks.len() + bit as usize;
                    let Child { state, step, cost, parent, history, .. } = &waiting[index];
                    let (state, step, memo) = (state.clone(), step.clone(), memos[index].clone());
                    let (cost, parent, history) = (u64::from(*cost), base + parent + 1, *history);
                    stack.push(Node { state, step, memo, cost, parent, history });
                }
            }
            waiting.clear();
            memos.clear();
        };
        self.next = next;
        Ok(event)
    }
}
