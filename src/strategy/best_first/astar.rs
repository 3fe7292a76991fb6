//! A*, which is Dijkstra's algorithm when the estimate is zero. A state is reopened whenever a
//! cheaper path to it appears, so an admissible heuristic need not be consistent.
//!
//! With unit costs and an incremental heuristic, expansion is partial: children that look worse
//! than their parent are not stored, and the parent is queued again for when the search reaches
//! them. Most never are. Otherwise a state is estimated only when a better path to it is found.

use super::{
    Weight,
    tree::{Origin, Tree, sought},
};
use crate::{
    Meter, StateSpace, StopReason, Verdict,
    heuristic::Heuristic,
    space::has_unit_costs,
    store::{Form, OpenList, Sought},
    strategy::Context,
};

/// In a queue entry: the node was expanded before, and is back for its deferred children.
const RESUMED: u32 = 1 << 31;
/// Once the table is large, this many nodes are expanded together, so that their cache misses
/// overlap. One that goes too early is reopened like any other.
const BATCH: usize = 16;
/// A batch is at most this share of the queue, which keeps such reopening rare.
const QUEUED_FOR_EACH_BATCHED: usize = 64;

/// The estimate that knows nothing.
pub(crate) struct Zero;

impl<S: StateSpace> Heuristic<S> for Zero {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, _: &S, _: &S::State) -> (u64, ()) {
        (0, ())
    }
}

pub(crate) fn dijkstra<S: StateSpace, F: Form<S>>(context: Context<'_, S>) -> Verdict<S::Move> {
    Search::<S, Zero, F>::new(context, &Zero, Weight::ONE).solve()
}

pub(crate) fn solve<S: StateSpace, H: Heuristic<S>, F: Form<S>>(
    context: Context<'_, S>,
    heuristic: &H,
    weight: Weight,
) -> Verdict<S::Move> {
    Search::<S, H, F>::new(context, heuristic, weight).solve()
}

/// A successor on its way into the tree.
struct Child<S: StateSpace, F: Form<S>> {
    state: Sought<S, F>,
    origin: Origin,
    cost: u64,
    /// Known already if expansion is partial.
    estimate: u64,
}

struct Search<'a, S: StateSpace, H, F: Form<S>> {
    context: Context<'a, S>,
    heuristic: &'a H,
    weight: Weight,
    tree: Tree<S, F>,
    open: OpenList,
    /// The highest priority taken from the queue.
    reached: u64,
    /// The lowest priority that the depth limit turned away.
    cheapest_cut: Option<u64>,
    overflowed: bool,
}

impl<'a, S: StateSpace, H: Heuristic<S>, F: Form<S>> Search<'a, S, H, F> {
    fn new(context: Context<'a, S>, heuristic: &'a H, weight: Weight) -> Self {
        let (tree, open) =
            (Tree::new(context.monitor), OpenList::new(context.monitor, has_unit_costs::<S>()));
        Self {
            context,
            heuristic,
            weight,
            tree,
            open,
            reached: 0,
            cheapest_cut: None,
            overflowed: false,
        }
    }

    fn solve(mut self) -> Verdict<S::Move> {
        let space = self.context.space;
        let at_start = self.heuristic.estimate(space, &space.start()).0;
        let reason = match self.find_goal(at_start) {
            Ok(Some(goal)) => {
                let path = self.tree.lineage(space, goal);
                // A cheaper but longer path may have replaced part of this one since.
                if path.len() - 1 <= self.context.monitor.depth_limit() {
                    let is_cheapest =
                        self.cheapest_cut.is_none_or(|cut| self.tree.cost(goal) <= cut);
                    return self.context.follow(
                        path.into_iter().rev().skip(1),
                        self.weight == Weight::ONE && is_cheapest,
                    );
                }
                StopReason::Depth
            }
            Ok(None) if self.cheapest_cut.is_some() => {
                self.reached = u64::MAX;
                StopReason::Depth
            }
            Ok(None) if self.overflowed => StopReason::CostOverflow,
            Ok(None) => return Verdict::Unsolvable,
            Err(reason) => reason,
        };
        let proven = self.weight.divide(self.reached.min(self.cheapest_cut.unwrap_or(u64::MAX)));
        Verdict::Stopped { reason, lower_bound: proven.max(at_start) }
    }

    fn find_goal(&mut self, at_start: u64) -> Result<Option<u32>, StopReason> {
        let (context, space) = (self.context, self.context.space);
        let (mut meter, mut batch, mut children) =
            (context.monitor.meter(), Vec::new(), Vec::new());
        self.tree.offer(space, sought(context, space.start()), None, 0)?;
        self.open.push(self.weight.times(at_start), 0, 0)?;
        while let Some(first) = self.open.pop() {
            if first.0 > self.reached {
                self.reached = first.0;
                context.monitor.reached(self.weight.divide(first.0));
            }
            batch.push(first);
            if self.tree.states.is_large() {
                let more = (self.open.len() / QUEUED_FOR_EACH_BATCHED).min(BATCH - 1);
                batch.extend((0..more).map_while(|_| self.open.pop()));
                self.tree.prefetch(batch.iter().map(|&(_, entry)| entry & !RESUMED));
            }
            for (priority, entry) in batch.drain(..) {
                let node = entry & !RESUMED;
                if self.tree.states.with_state(space, node, |state| space.is_goal(state)) {
                    if priority <= self.reached {
                        return Ok(Some(node));
                    }
                    self.open.push(priority, 0, node)?;
                } else if entry & RESUMED != 0 || self.tree.close(node) {
                    self.expand(&mut meter, entry, priority, &mut children)?;
                }
            }
            self.store(&mut children)?;
        }
        Ok(None)
    }

    fn cut(&mut self, priority: u64) {
        self.cheapest_cut = Some(self.cheapest_cut.map_or(priority, |cut| cut.min(priority)));
    }

    #[inline(always)]
    fn defers(&self) -> bool {
        has_unit_costs::<S>() && size_of::<H::Memo>() > 0 && self.weight == Weight::ONE
    }

    #[inline(always)]
    fn expand(
        &mut self,
        meter: &mut Meter<'_>,
        entry: u32,
        priority: u64,
        children: &mut Vec<Child<S, F>>,
    ) -> Result<(), StopReason> {
        if !has_unit_costs::<S>() && self.tree.moves(entry) >= self.context.monitor.depth_limit() {
            self.cut(priority);
            return Ok(());
        }
        meter.expand()?;
        meter.generated(match self.defers() {
            true => self.list_due(entry, priority, children)?,
            false => self.list_all(entry, children),
        });
        Ok(())
    }

    /// Returns how many successors there were before pruning, as does `list_due`.
    #[inline(always)]
    fn list_all(&mut self, node: u32, children: &mut Vec<Child<S, F>>) -> u64 {
        let (context, space) = (self.context, self.context.space);
        let (origin, so_far, mut generated) = (self.tree.origin(node), self.tree.cost(node), 0);
        self.tree.states.with_state(space, node, |state| {
            space.priced_children(
                state,
                #[inline(always)]
                |child, price| {
                    generated += 1;
                    match so_far.checked_add(price) {
                        _ if context.is_dead_end(&child) => {}
                        Some(cost) => {
                            children.push(Child {
                                state: sought(context, child),
                                origin,
                                cost,
                                estimate: 0,
                            });
                        }
                        None => self.overflowed = true,
                    }
                },
            );
        });
        generated
    }

    /// Lists the children that are due at `priority`, and queues the node again for the rest.
    #[inline(always)]
    fn list_due(
        &mut self,
        entry: u32,
        priority: u64,
        children: &mut Vec<Child<S, F>>,
    ) -> Result<u64, StopReason> {
        let (context, space, heuristic) = (self.context, self.context.space, self.heuristic);
        let (node, due) = (entry & !RESUMED, priority.min(context.monitor.depth_limit() as u64));
        let (origin, cost) = (self.tree.origin(node), self.tree.cost(node) + 1);
        let (mut deferred, mut generated) = (None::<u64>, 0);
        self.tree.states.with_state(space, node, |state| {
            let (_, memo) = heuristic.estimate(space, state);
            space.successors(
                state,
                #[inline(always)]
                |step, child| {
                    generated += 1;
                    if context.is_dead_end(&child) {
                        return;
                    }
                    let (estimate, _) = heuristic.update(space, &memo, &step, &child);
                    match cost.checked_add(estimate) {
                        Some(total) if total > due => {
                            deferred = Some(deferred.map_or(total, |least| least.min(total)));
                        }
                        Some(total) if entry & RESUMED != 0 && total < due => {}
                        Some(_) => children.push(Child {
                            state: sought(context, child),
                            origin,
                            cost,
                            estimate,
                        }),
                        None => self.overflowed = true,
                    }
                },
            );
        });
        match deferred {
            Some(later) if self.is_too_long(later) => self.cut(later),
            Some(later) => self.open.push(later, tie_breaker(later - cost + 1), node | RESUMED)?,
            None => {}
        }
        Ok(generated)
    }

    /// Queues the children whose paths are the best so far.
    #[inline(always)]
    fn store(&mut self, children: &mut Vec<Child<S, F>>) -> Result<(), StopReason> {
        let (space, heuristic) = (self.context.space, self.heuristic);
        self.tree.states.prefetch(children.iter().map(|child| child.state.hash));
        for Child { state, origin, cost, mut estimate } in children.drain(..) {
            let Some(node) = self.tree.offer(space, state, Some(origin), cost)? else { continue };
            if !self.defers() {
                estimate =
                    self.tree.states.with_state(space, node, |it| heuristic.estimate(space, it).0);
            }
            let priority = cost.saturating_add(self.weight.times(estimate));
            match cost.checked_add(estimate) {
                Some(total) if self.is_too_long(total) => self.cut(priority),
                Some(_) => self.open.push(priority, tie_breaker(estimate), node)?,
                None => self.overflowed = true,
            }
        }
        Ok(())
    }

    /// Whether a path that will cost at least `total` must pass the depth limit.
    #[inline(always)]
    fn is_too_long(&self, total: u64) -> bool {
        has_unit_costs::<S>() && total > self.context.monitor.depth_limit() as u64
    }
}

/// Among equal priorities, the state that looks nearest to a goal goes first.
#[inline(always)]
fn tie_breaker(estimate: u64) -> u32 {
    u32::try_from(estimate).unwrap_or(u32::MAX)
}
