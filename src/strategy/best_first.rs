//! The loop of A* and Dijkstra's algorithm. It is compiled for each space and heuristic, since it
//! stores each child as the space emits it, and updates estimates from the parent's.
//!
//! With unit costs and an incremental heuristic, expansion is partial: children that look worse
//! than their parent are not stored, and the parent is queued again for when the search reaches
//! them. Most never are. Otherwise a state is estimated only when a better path to it is found.

use std::mem::needs_drop;

use super::weight::Weight;
use crate::{
    Heuristic, Meter, Solution, StateSpace, StopReason, Verdict,
    heuristic::NO_SOLUTION,
    mode::Mode,
    search::{Closest, Context, Problem},
    space::has_unit_costs,
    store::{Arrival, Children, HashedState, Node, OpenList, Paths, Registry},
};

/// In a queue entry: the node was expanded before, and is back for its deferred children.
const RESUMED: u32 = 1 << 31;
/// Once the table is large, this many nodes are expanded together, so that their cache misses
/// overlap. One that goes too early is reopened like any other.
const BATCH: usize = 16;
/// A batch is at most this share of the queue, which keeps such reopening rare.
const QUEUED_FOR_EACH_BATCHED: usize = 64;

/// Successors whose look-ups are to be made together.
struct Waiting<S: StateSpace, M: Mode<S>> {
    children: Children<(HashedState<S, M::Encoding>, Arrival)>,
    /// Their estimates, if expansion is partial.
    estimates: Children<u64>,
}

/// Unless it `IS_INFORMED`, the estimate is zero, and partial expansion is not compiled.
pub(super) struct BestFirst<'a, 'b, S: StateSpace, M: Mode<S>, H, const IS_INFORMED: bool> {
    context: &'b Context<'a, S, M>,
    problem: Problem<'a, S>,
    heuristic: &'b H,
    weight: Weight,
    states: Registry<S, M::Encoding>,
    paths: Paths,
    open: OpenList,
    /// The highest priority taken from the queue.
    reached: u64,
    /// The lowest priority that the depth limit turned away.
    cheapest_cut: Option<u64>,
    /// Whether some path's cost did not fit in 64 bits.
    overflowed: bool,
    closest: Closest,
}

impl<'a, 'b, S: StateSpace, M: Mode<S>, H: Heuristic<S>, const IS_INFORMED: bool>
    BestFirst<'a, 'b, S, M, H, IS_INFORMED>
{
    const MAY_DEFER: bool = IS_INFORMED && has_unit_costs::<S>();

    #[inline(always)]
    pub(super) fn new(context: &'b Context<'a, S, M>, heuristic: &'b H, weight: Weight) -> Self {
        context.note_table();
        Self {
            context,
            problem: context.problem,
            heuristic,
            weight,
            states: Registry::new(context.problem.monitor),
            paths: Paths::new(context.problem.monitor, context.problem.measures()),
            open: context.open_list(),
            reached: 0,
            cheapest_cut: None,
            overflowed: false,
            closest: Closest::NONE,
        }
    }

    pub(super) fn solve(&mut self) -> Result<Verdict<S::Move>, StopReason> {
        let verdict = self.find_goal().and_then(|goal| match (goal, self.cheapest_cut) {
            (Some(goal), cut) => {
                let is_cheapest = cut.is_none_or(|cut| self.cost(goal) <= cut);
                self.solution(goal, self.weight == Weight::ONE && is_cheapest).map(Verdict::Solved)
            }
            (None, Some(_)) => {
                self.reached = u64::MAX;
                Err(StopReason::Depth)
            }
            (None, None) if self.overflowed => Err(StopReason::CostOverflow),
            (None, None) => Ok(Verdict::Unsolvable),
        });
        let proven = || self.weight.divide(self.reached.min(self.cheapest_cut.unwrap_or(u64::MAX)));
        verdict.inspect_err(|_| self.context.prove(proven()))
    }

    /// The path to the state that looked nearest to a goal.
    pub(super) fn closest_path(&self) -> Option<Solution<S::Move>> {
        let has_any = self.closest.estimate != NO_SOLUTION;
        has_any.then(|| self.solution(self.closest.node, false).ok()).flatten()
    }

    fn solution(&self, node: Node, optimal: bool) -> Result<Solution<S::Move>, StopReason> {
        self.problem.solution_through(
            &self.states,
            &self.paths.nodes_to(node),
            &self.paths,
            optimal,
        )
    }

    #[inline(never)]
    fn queue_starts(&mut self) -> Result<(), StopReason> {
        let mut least = NO_SOLUTION;
        let mut queued = Ok(());
        for start in self.problem.starts() {
            let estimate = self.heuristic.value(self.problem.space, &start);
            least = least.min(estimate);
            queued = self.queue_start(start, estimate);
            if queued.is_err() {
                break;
            }
        }
        // A start that was not looked at might have had a lower estimate.
        if least != NO_SOLUTION && (queued.is_ok() || self.problem.other_starts.is_none()) {
            self.context.prove(least);
        }
        queued
    }

    fn queue_start(&mut self, start: S::State, estimate: u64) -> Result<(), StopReason> {
        let space = self.problem.space;
        let node =
            self.states.add(space, HashedState::new(space, self.problem.canonical(start)))?;
        if self.paths.relax(node, Arrival::root(node))? && estimate != NO_SOLUTION {
            self.note_estimate(node, estimate);
            self.open.push(self.weight.times(estimate), estimate, node)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn note_estimate(&mut self, node: Node, estimate: u64) {
        if IS_INFORMED && estimate < self.closest.estimate {
            self.closest = Closest { estimate, node };
        }
    }

    /// The cost of the path to `node`, with the kind of cost known at compile time.
    #[inline(always)]
    fn cost(&self, node: Node) -> u64 {
        if has_unit_costs::<S>() { self.paths.depth(node) as u64 } else { self.paths.cost(node) }
    }

    fn find_goal(&mut self) -> Result<Option<Node>, StopReason> {
        self.queue_starts()?;
        let space = self.problem.space;
        let mut meter = self.problem.monitor.meter();
        let mut batch = [(0, Node(0)); BATCH];
        // Made when it is first needed, which in a short search is never.
        let mut waiting = None;
        while let Some(first) = self.open.pop() {
            if first.0 > self.reached {
                self.reached = first.0;
                self.problem.monitor.reached(self.weight.divide(first.0));
            }
            batch[0] = first;
            let mut len = 1;
            if !self.states.is_cached() {
                len += (self.open.len() / QUEUED_FOR_EACH_BATCHED).min(BATCH - 1);
                pop_each(&mut self.open, &mut batch[1..len]);
                for &(_, entry) in &batch[..len] {
                    let node = Node(entry.0 & !RESUMED);
                    self.states.prefetch_state(node);
                    self.paths.prefetch(node);
                }
            }
            for &(priority, entry) in &batch[..len] {
                let node = Node(entry.0 & !RESUMED);
                if self.states.with_state(space, node, |state| space.is_goal(state)) {
                    if priority <= self.reached {
                        return Ok(Some(node));
                    }
                    self.open.push(priority, 0, node)?;
                } else if entry != node || self.paths.close(node) {
                    self.expand(&mut meter, entry, priority, &mut waiting)?;
                }
            }
            if let Some(waiting) = &mut waiting {
                self.store(waiting)?;
            }
        }
        Ok(None)
    }

    fn cut(&mut self, priority: u64) {
        self.cheapest_cut = Some(self.cheapest_cut.map_or(priority, |cut| cut.min(priority)));
    }

    #[inline(always)]
    fn expands_partially(&self) -> bool {
        Self::MAY_DEFER && self.heuristic.is_incremental() && self.weight == Weight::ONE
    }

    #[inline(always)]
    fn expand(
        &mut self,
        meter: &mut Meter<'_>,
        entry: Node,
        priority: u64,
        waiting: &mut Option<Waiting<S, M>>,
    ) -> Result<(), StopReason> {
        if !has_unit_costs::<S>() && self.paths.depth(entry) >= self.problem.monitor.depth_limit() {
            self.cut(priority);
            return Ok(());
        }
        meter.expand()?;
        let is_partial = self.expands_partially();
        if const { !needs_drop::<S::State>() } && !is_partial && self.states.is_cached() {
            return self.store_each(entry).map(|generated| meter.generated(generated));
        }
        let monitor = self.problem.monitor;
        let waiting = waiting.get_or_insert_with(|| Waiting {
            children: Children::new(monitor),
            estimates: Children::new(monitor),
        });
        meter.generated(if Self::MAY_DEFER && is_partial {
            self.list_due(entry, priority, waiting)?
        } else {
            self.list_all(entry, waiting)
        });
        Ok(())
    }

    /// Stores each successor as it is emitted. That takes a copy of the parent, and no batch.
    /// Returns how many there were before pruning.
    #[inline(always)]
    fn store_each(&mut self, parent: Node) -> Result<u64, StopReason> {
        let problem = self.problem;
        let mut result = Ok(());
        let so_far = self.cost(parent);
        let depth = self.paths.depth(parent) as u32 + 1;
        let generated = problem.priced_children(
            &self.states.state(problem.space, parent),
            #[inline(always)]
            |child, step_cost| match so_far.checked_add(step_cost) {
                Some(cost) => {
                    let arrival = Arrival { parent, depth, cost, step_cost };
                    result = result.and_then(
                        #[inline(always)]
                        |()| {
                            self.queue_if_cheaper(
                                HashedState::new(problem.space, child),
                                arrival,
                                None,
                            )
                        },
                    );
                }
                None => self.overflowed = true,
            },
        );
        result.map(|()| generated)
    }

    /// Makes every successor wait. Returns how many there were before pruning.
    #[inline(never)]
    fn list_all(&mut self, parent: Node, waiting: &mut Waiting<S, M>) -> u64 {
        let problem = self.problem;
        self.states.with_state(problem.space, parent, |state| {
            problem.priced_children(
                state,
                #[inline(always)]
                |child, step_cost| match self.paths.arrival(parent, step_cost) {
                    Some(arrival) => {
                        let state = HashedState::new(problem.space, child);
                        waiting.children.push(state.heap_bytes(problem.space), (state, arrival));
                    }
                    None => self.overflowed = true,
                },
            )
        })
    }

    /// Lists the children that are due at `priority`, and queues the node again for the rest.
    /// Returns how many successors there were before pruning.
    #[inline(always)]
    fn list_due(
        &mut self,
        entry: Node,
        priority: u64,
        waiting: &mut Waiting<S, M>,
    ) -> Result<u64, StopReason> {
        let problem = self.problem;
        let space = self.problem.space;
        let heuristic = self.heuristic;
        let parent = Node(entry.0 & !RESUMED);
        let due = priority.min(problem.monitor.depth_limit() as u64);
        let cost = self.cost(parent) + 1;
        let arrival = Arrival { parent, depth: cost as u32, cost, step_cost: 1 };
        let mut deferred = None::<u64>;
        let mut generated = 0;
        self.states.with_state(space, parent, |state| {
            let (_, memo) = heuristic.estimate(space, state);
            space.successors(
                state,
                #[inline(always)]
                |step, child| {
                    generated += 1;
                    if problem.is_dead_end(&child) {
                        return;
                    }
                    let (estimate, _) = heuristic.update(space, &memo, &step, &child);
                    match cost.checked_add(estimate) {
                        Some(total) if total > due => {
                            deferred = Some(deferred.map_or(total, |least| least.min(total)));
                        }
                        Some(total) if entry != parent && total < due => {}
                        Some(_) => {
                            let state = HashedState::new(space, problem.canonical(child));
                            waiting.children.push(state.heap_bytes(space), (state, arrival));
                            waiting.estimates.push(0, estimate);
                        }
                        None => self.overflowed |= estimate != NO_SOLUTION,
                    }
                },
            );
        });
        match deferred {
            Some(later) if self.is_too_long(later) => self.cut(later),
            Some(later) => self.open.push(later, later - cost + 1, Node(parent.0 | RESUMED))?,
            None => {}
        }
        Ok(generated)
    }

    #[inline(never)]
    fn store(&mut self, waiting: &mut Waiting<S, M>) -> Result<(), StopReason> {
        self.states.prefetch(&waiting.children);
        let mut estimates = waiting.estimates.drain()?;
        for (state, arrival) in waiting.children.drain()? {
            self.queue_if_cheaper(
                state,
                arrival,
                self.expands_partially().then(|| estimates.next()).flatten(),
            )?;
        }
        Ok(())
    }

    /// Queues a child if its path is the best so far. Among equal priorities, the one that looks
    /// nearest to a goal goes first.
    #[inline(always)]
    fn queue_if_cheaper(
        &mut self,
        state: HashedState<S, M::Encoding>,
        arrival: Arrival,
        estimate: Option<u64>,
    ) -> Result<(), StopReason> {
        let space = self.problem.space;
        let node = self.states.add(space, state)?;
        if !self.paths.relax(node, arrival)? {
            return Ok(());
        }
        let afresh =
            || self.states.with_state(space, node, |state| self.heuristic.value(space, state));
        let estimate = estimate.unwrap_or_else(afresh);
        if estimate == NO_SOLUTION {
            return Ok(());
        }
        self.note_estimate(node, estimate);
        let priority = arrival.cost.saturating_add(self.weight.times(estimate));
        match arrival.cost.checked_add(estimate) {
            Some(total) if self.is_too_long(total) => self.cut(priority),
            Some(_) => self.open.push(priority, estimate, node)?,
            None => self.overflowed = true,
        }
        Ok(())
    }

    /// Whether a path that will cost at least `total` must pass the depth limit.
    #[inline(always)]
    fn is_too_long(&self, total: u64) -> bool {
        has_unit_costs::<S>() && total > self.problem.monitor.depth_limit() as u64
    }
}

/// Fills `batch` from a list that has enough.
fn pop_each(open: &mut OpenList, batch: &mut [(u64, Node)]) {
    batch.fill_with(|| open.pop().expect("a batch is a small share of the list"));
}
