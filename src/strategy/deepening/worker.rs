//! Depth-first search of a subtree, on an explicit stack: the engine's hottest loop. It returns
//! at each goal and every few hundred nodes, and goes on from there when it is called again.

use super::{
    batch::Batch,
    iteration::{Iteration, Node},
    next_bound::NextBound,
    path::Path,
    tree::{Event, SLICE, Subtrees},
};
use crate::{
    Meter, StateSpace, StopReason,
    heuristic::Heuristic,
    run::{Lease, Monitor},
    space::heap_bytes_with_move,
    store::HashedTable,
};

/// One thread's working memory.
pub(super) struct Worker<'a, S: StateSpace, Memo> {
    meter: Meter<'a>,
    pub(super) next: NextBound,
    /// The nodes until the next pause.
    left: u32,
    pub(super) path: Path<S::Move>,
    /// The nodes still to be visited, the next on top.
    pub(super) stack: Vec<Node<S, Memo>>,
    batch: Batch<S, Memo>,
    /// The claim on memory of the stack and the batch.
    pub(super) lease: Lease,
    /// Whether every child so far has had room. A local would cost the hot loop a register.
    room: Result<(), StopReason>,
    /// The states above the current one, where cycles are checked.
    ancestors: HashedTable<S::State, ()>,
}

impl<'a, S: StateSpace, Memo: Clone> Worker<'a, S, Memo> {
    pub(super) fn new(monitor: &'a Monitor<'a>) -> Self {
        Self {
            meter: monitor.meter(),
            next: NextBound::NONE,
            left: SLICE,
            path: Path::new(monitor.lease()),
            stack: Vec::new(),
            batch: Batch::new(),
            lease: monitor.lease(),
            room: Ok(()),
            ancestors: HashedTable::new(monitor),
        }
    }

    /// Stacks the roots of `subtrees`, whose numbers are places in `nodes`.
    pub(super) fn enter<H: Heuristic<S, Memo = Memo>, const BY_MOVES: bool>(
        &mut self,
        iteration: &Iteration<'_, S, H, BY_MOVES>,
        nodes: &[Node<S, Memo>],
        Subtrees { start, ancestors, roots }: &Subtrees,
    ) -> Result<(), StopReason> {
        let space = iteration.problem.space;

        for &above in ancestors {
            let node = &nodes[above];
            self.path.push(node.step.clone(), node.parent, space.heap_bytes(&node.state))?;
        }
        // The constant, here and in the loop, keeps the table of ancestors from being compiled.
        if const { !Iteration::<S, H, BY_MOVES>::COUNTS_MOVES } && iteration.checks_cycles() {
            let above = ancestors.iter().map(|&above| nodes[above].state.clone());
            for state in iteration.problem.start(*start).into_iter().chain(above) {
                self.ancestors.add(space, state, ())?;
            }
        }

        for &root in roots {
            self.lease.own(heap_bytes_with_move(space, &nodes[root].state))?;
            self.lease.push(&mut self.stack, nodes[root].clone())?;
        }
        Ok(())
    }

    /// Searches on, until the next event.
    pub(super) fn resume<H: Heuristic<S, Memo = Memo>, const BY_MOVES: bool>(
        &mut self,
        iteration: &Iteration<'_, S, H, BY_MOVES>,
    ) -> Result<Event, StopReason> {
        if const { !BY_MOVES && Batch::<S, Memo>::SUITS } && iteration.heuristic.prefetches() {
            self.in_batches(iteration)
        } else {
            self.one_by_one(iteration)
        }
    }

    #[inline(never)]
    fn in_batches<H: Heuristic<S, Memo = Memo>, const BY_MOVES: bool>(
        &mut self,
        iteration: &Iteration<'_, S, H, BY_MOVES>,
    ) -> Result<Event, StopReason> {
        let Self { meter, path, stack, batch, lease, left, .. } = self;
        let mut next = self.next;
        let event = loop {
            if *left == 0 {
                *left = SLICE;
                if path.needs_sweep() {
                    path.sweep(&mut stack.iter_mut().map(|node| &mut node.parent))?;
                }
                break Event::Paused;
            }
            match batch.expand(iteration, stack, path, meter, lease)? {
                0 => {
                    let Some(goal) = stack.pop() else { break Event::Finished };
                    path.push(goal.step, goal.parent, 0)?;
                    break Event::Goal(goal.cost);
                }
                taken => *left = left.saturating_sub(taken as u32),
            }
            batch.admit(iteration, stack, &mut next, lease)?;
        };
        self.next = next;
        Ok(event)
    }

    /// The first child within the bound stays in registers, and only its siblings are stacked.
    #[inline(never)]
    fn one_by_one<H: Heuristic<S, Memo = Memo>, const BY_MOVES: bool>(
        &mut self,
        iteration: &Iteration<'_, S, H, BY_MOVES>,
    ) -> Result<Event, StopReason> {
        let Self { meter, path, stack, lease, room, ancestors, .. } = self;
        let space = iteration.problem.space;
        let owned = |node: &Node<S, Memo>| heap_bytes_with_move(space, &node.state);
        let Some(mut node) = stack.pop() else { return Ok(Event::Finished) };
        let mut next = self.next;
        let mut left = self.left;
        let event = loop {
            if left == 0 {
                lease.push(stack, node)?;
                left = SLICE;
                break Event::Paused;
            }
            left -= 1;
            lease.disown(owned(&node));
            if space.is_goal(&node.state) {
                path.truncate(node.parent);
                path.push(node.step, node.parent, space.heap_bytes(&node.state))?;
                break Event::Goal(node.cost);
            }
            let expanded_before = meter.expanded();
            let is_promising = match iteration.passes_look_ahead(&node, &mut next, meter) {
                Ok(passes) => passes,
                Err(reason) => {
                    stack.push(node);
                    return Err(reason);
                }
            };
            let looked_ahead = (meter.expanded() - expanded_before).min(SLICE.into());
            left = left.saturating_sub(looked_ahead as u32);
            if is_promising
                && (Iteration::<S, H, BY_MOVES>::COUNTS_MOVES
                    || !iteration.checks_cycles()
                    || is_off_path(space, ancestors, &node)?)
            {
                if let Err(reason) = meter.expand() {
                    stack.push(node);
                    return Err(reason);
                }
                let below = stack.len();
                let mut first_child = None;
                let generated = iteration.expand(
                    &node.as_parent(),
                    &mut next,
                    #[inline(always)]
                    |child| {
                        let kept = lease.own(owned(&child)).and_then(|()| match first_child {
                            None => {
                                first_child = Some(child);
                                Ok(())
                            }
                            Some(_) => lease.push(stack, child),
                        });
                        if kept.is_err() {
                            *room = kept;
                        }
                    },
                );
                meter.generated(generated);
                (*room)?;
                if let Some(child) = first_child {
                    if stack.len() > below + 1 {
                        stack[below..].reverse();
                    }
                    path.truncate(node.parent);
                    path.push(node.step, node.parent, space.heap_bytes(&node.state))?;
                    node = child;
                    continue;
                }
            }
            match stack.pop() {
                Some(sibling) => node = sibling,
                None => break Event::Finished,
            }
        };
        self.next = next;
        self.left = left;
        Ok(event)
    }
}

/// Makes `node` the last of `ancestors`, unless it is one of them already.
fn is_off_path<S: StateSpace, Memo>(
    space: &S,
    ancestors: &mut HashedTable<S::State, ()>,
    node: &Node<S, Memo>,
) -> Result<bool, StopReason> {
    while ancestors.len() > node.parent as usize + 1 {
        ancestors.pop(space);
    }
    Ok(ancestors.add(space, node.state.clone(), ())?.1)
}
