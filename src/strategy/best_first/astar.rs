//! A*, which is Dijkstra's algorithm when the estimate is zero. A state is reopened whenever a
//! cheaper path to it appears, so an admissible heuristic need not be consistent.
//!
//! With unit costs, expansion is partial: children that look worse than their parent are not
//! stored, and the parent is queued again for when the search reaches them. Most never are.

use super::tree::Tree;
use crate::{
    Meter, StateSpace, StopReason, Verdict,
    heuristic::Heuristic,
    space::{cost_of, has_unit_costs},
    store::{OpenList, StateTable},
    strategy::Job,
};

/// In a queue entry: the node was expanded before, and is back for its deferred children.
const RESUMED: u32 = 1 << 31;

/// How much an estimate counts against cost so far, in 1024ths.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Weight(u64);

impl Weight {
    pub(crate) const ONE: Self = Self(1024);

    /// Rounds down, so that the cost stays within `weight` times the best.
    pub(crate) fn new(weight: f64) -> Self {
        assert!(weight >= 1.0, "a weight must be at least 1, not {weight}");
        Self((weight * 1024.0) as u64)
    }

    fn times(self, estimate: u64) -> u64 {
        u64::try_from(u128::from(estimate) * u128::from(self.0) / 1024).unwrap_or(u64::MAX)
    }

    fn divide(self, priority: u64) -> u64 {
        (u128::from(priority) * 1024 / u128::from(self.0)) as u64
    }
}

/// The estimate that knows nothing.
pub(crate) struct Zero;

impl<S: StateSpace> Heuristic<S> for Zero {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, _: &S, _: &S::State) -> (u64, ()) {
        (0, ())
    }
}

pub(crate) fn dijkstra<S: StateSpace, T: StateTable<S>>(job: Job<'_, S>) -> Verdict<S::Move> {
    Search::<S, Zero, T>::new(job, &Zero, Weight::ONE, false).solve()
}

pub(crate) fn solve<S: StateSpace, H: Heuristic<S>, T: StateTable<S>>(
    job: Job<'_, S>,
    heuristic: &H,
    weight: Weight,
) -> Verdict<S::Move> {
    Search::<S, H, T>::new(job, heuristic, weight, weight == Weight::ONE).solve()
}

struct Child<State> {
    state: State,
    cost: u64,
    estimate: u64,
    priority: u64,
}

struct Search<'a, S: StateSpace, H, T> {
    job: Job<'a, S>,
    heuristic: &'a H,
    weight: Weight,
    defers: bool,
    tree: Tree<S, T>,
    open: OpenList,
    children: Vec<Child<S::State>>,
    /// The highest priority taken from the queue.
    reached: u64,
    /// The lowest priority that the depth limit turned away.
    cheapest_cut: Option<u64>,
    overflowed: bool,
}

impl<'a, S: StateSpace, H: Heuristic<S>, T: StateTable<S>> Search<'a, S, H, T> {
    fn new(job: Job<'a, S>, heuristic: &'a H, weight: Weight, defers: bool) -> Self {
        let (tree, open) =
            (Tree::new(job.monitor), OpenList::new(job.monitor, has_unit_costs::<S>()));
        let children = Vec::new();
        Self {
            job,
            heuristic,
            weight,
            defers,
            tree,
            open,
            children,
            reached: 0,
            cheapest_cut: None,
            overflowed: false,
        }
    }

    fn solve(mut self) -> Verdict<S::Move> {
        let space = self.job.space;
        let at_start = self.heuristic.estimate(space, &space.start()).0;
        let reason = match self.find_goal(at_start) {
            Ok(Some(goal)) => {
                let path = self.tree.lineage(space, goal);
                // A cheaper but longer path may have replaced part of this one since.
                if path.len() - 1 <= self.job.monitor.depth_limit() {
                    let is_cheapest =
                        self.cheapest_cut.is_none_or(|cut| self.tree.cost(goal) <= cut);
                    return self.job.follow(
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
        let (job, space) = (self.job, self.job.space);
        let mut meter = job.monitor.meter();
        self.tree.offer(space, job.canonical(space.start()), None, 0)?;
        self.open.push(self.weight.times(at_start), 0, 0)?;
        while let Some((priority, entry)) = self.open.pop() {
            let (node, is_resumed) = (entry & !RESUMED, entry & RESUMED != 0);
            if !is_resumed && !self.tree.close(node) {
                continue;
            }
            if priority > self.reached {
                self.reached = priority;
                job.monitor.reached(self.weight.divide(priority));
            }
            if self.tree.states.with_state(space, node, |state| space.is_goal(state)) {
                return Ok(Some(node));
            }
            if self.tree.moves(node) >= job.monitor.depth_limit() && !has_unit_costs::<S>() {
                self.cut(priority);
                continue;
            }
            self.expand(&mut meter, node, priority, is_resumed)?;
        }
        Ok(None)
    }

    fn cut(&mut self, priority: u64) {
        self.cheapest_cut = Some(self.cheapest_cut.map_or(priority, |cut| cut.min(priority)));
    }

    #[inline(always)]
    fn expand(
        &mut self,
        meter: &mut Meter<'_>,
        node: u32,
        priority: u64,
        is_resumed: bool,
    ) -> Result<(), StopReason> {
        meter.expand()?;
        let mut children = std::mem::take(&mut self.children);
        meter.generated(self.list_children(node, &mut children));
        if has_unit_costs::<S>() {
            let mut deferred: Option<u64> = None;
            children.retain(|child| {
                if child.cost + child.estimate > self.job.monitor.depth_limit() as u64 {
                    self.cut(child.priority);
                    return false;
                }
                if self.defers && child.priority > priority {
                    deferred =
                        Some(deferred.map_or(child.priority, |least| least.min(child.priority)));
                    return false;
                }
                !is_resumed || child.priority == priority
            });
            if let Some(later) = deferred {
                self.open.push(later, tie_breaker(later - self.tree.cost(node)), node | RESUMED)?;
            }
        }
        children.iter().for_each(|child| self.tree.states.prefetch(self.job.space, &child.state));
        for child in children.drain(..) {
            if let Some(improved) =
                self.tree.offer(self.job.space, child.state, Some(node), child.cost)?
            {
                self.open.push(child.priority, tie_breaker(child.estimate), improved)?;
            }
        }
        self.children = children;
        Ok(())
    }

    /// Returns how many successors there were before pruning.
    #[inline(always)]
    fn list_children(&mut self, node: u32, children: &mut Vec<Child<S::State>>) -> u64 {
        let (job, space, weight, heuristic) =
            (self.job, self.job.space, self.weight, self.heuristic);
        let (so_far, mut generated) = (self.tree.cost(node), 0);
        self.tree.states.with_state(space, node, |state| {
            let (_, memo) = heuristic.estimate(space, state);
            space.successors(
                state,
                #[inline(always)]
                |step, child| {
                    generated += 1;
                    if job.is_dead_end(&child) {
                        return;
                    }
                    let (estimate, _) = heuristic.update(space, &memo, &step, &child);
                    let cost = so_far.checked_add(cost_of(space, state, &step));
                    let Some(cost) = cost.filter(|cost| cost.checked_add(estimate).is_some())
                    else {
                        self.overflowed = true;
                        return;
                    };
                    let priority = if weight == Weight::ONE {
                        cost + estimate
                    } else {
                        cost.saturating_add(weight.times(estimate))
                    };
                    children.push(Child { state: job.canonical(child), cost, estimate, priority });
                },
            );
        });
        generated
    }
}

/// Among equal priorities, the state that looks nearest to a goal goes first.
#[inline(always)]
fn tie_breaker(estimate: u64) -> u32 {
    u32::try_from(estimate).unwrap_or(u32::MAX)
}
