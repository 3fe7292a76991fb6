//! A*, which is Dijkstra's algorithm when the estimate is zero. A state is reopened whenever a
//! cheaper path to it appears, so an admissible heuristic need not be consistent.
//!
//! With unit costs and an incremental heuristic, expansion is partial: children that look worse
//! than their parent are not stored, and the parent is queued again for when the search reaches
//! them. Most never are. Otherwise a state is estimated only when a better path to it is found.

use std::mem::needs_drop;

use super::weight::Weight;
use crate::{
    Heuristic, Meter, Outcome, Search, StateSpace, StopReason, Verdict,
    heuristic::{NO_SOLUTION, Zero},
    mode::Mode,
    search::{Arrival, Child, Context, NodeTable, Parameter, Problem, Strategy, StrategyInfo},
    space::has_unit_costs,
    store::{Children, HashedState, Node, OpenList},
};

/// In a queue entry: the node was expanded before, and is back for its deferred children.
const RESUMED: u32 = 1 << 31;
/// Once the table is large, this many nodes are expanded together, so that their cache misses
/// overlap. One that goes too early is reopened like any other.
const BATCH: usize = 16;
/// A batch is at most this share of the queue, which keeps such reopening rare.
const QUEUED_FOR_EACH_BATCHED: usize = 64;

pub(crate) struct Dijkstra;

impl Strategy for Dijkstra {
    const INFO: StrategyInfo =
        StrategyInfo::new("dijkstra", "the least cost, keeping every state").blind();

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        _: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        BestFirst::new(context, &Zero, Weight::ONE).solve()
    }
}

pub(crate) struct AStar;

impl Strategy for AStar {
    const INFO: StrategyInfo =
        StrategyInfo::new("astar", "the least cost, keeping the states that it expands")
            .parameters(&[Parameter::number(
                "weight",
                1.0,
                "a quicker answer, at most this many times the least cost",
            )
            .at_least(1.0)])
            .informed();

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        informed(context, heuristic, Weight::new(context.parameter("weight")))
    }
}

fn informed<S: StateSpace>(
    context: &Context<'_, S, impl Mode<S>>,
    heuristic: &impl Heuristic<S>,
    weight: Weight,
) -> Result<Verdict<S::Move>, StopReason> {
    let mut search = BestFirst::new(context, heuristic, weight);
    search.solve().inspect_err(|_| context.keep_closest(&search.nodes))
}

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Dijkstra's algorithm: the least cost, with no heuristic.
    ///
    /// ```
    /// let space = tremaux::from_weighted_fn(1_u64, |&n| [(n + 1, 2), (n * 3, n)], |&n| n == 10);
    /// assert_eq!(tremaux::Search::new(&space).dijkstra().solution().unwrap().cost, 6);
    /// ```
    pub fn dijkstra(&self) -> Outcome<S::Move> {
        self.solve_by(|context| Dijkstra::solve(context, &Zero))
    }

    /// A*: the least cost, if `heuristic` never overestimates. It keeps the states that it expands.
    ///
    /// ```
    /// let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    /// let space = tremaux::from_fn((30, -12), steps, |&cell| cell == (0, 0));
    /// let distance = space.heuristic(|(x, y)| x.abs() + y.abs());
    /// assert_eq!(tremaux::Search::new(&space).astar(&distance).solution().unwrap().cost, 42);
    /// ```
    pub fn astar(&self, heuristic: &impl Heuristic<S>) -> Outcome<S::Move> {
        self.solve_by(|context| informed(context, heuristic, Weight::ONE))
    }

    /// A* that trusts the heuristic `weight` times over. It is quicker, and its solution costs
    /// at most `weight` times the least.
    ///
    /// ```
    /// let space = tremaux::from_fn(0_u64, |&n| [n + 1, n + 7], |&n| n == 30);
    /// let sevens = |&n: &u64| 30_u64.saturating_sub(n) / 7;
    /// let solution = tremaux::Search::new(&space).weighted_astar(&sevens, 1.5).into_solution();
    /// assert!(solution.is_some_and(|solution| solution.cost <= 9 && !solution.optimal));
    /// ```
    ///
    /// # Panics
    /// If `weight` is less than 1, or not a number.
    pub fn weighted_astar(&self, heuristic: &impl Heuristic<S>, weight: f64) -> Outcome<S::Move> {
        let weight = Weight::new(weight);
        self.solve_by(|context| informed(context, heuristic, weight))
    }
}

/// Successors whose look-ups are to be made together.
struct Waiting<S: StateSpace, M: Mode<S>> {
    children: Children<Child<S, M>>,
    /// Their estimates, if expansion is partial.
    estimates: Children<u64>,
}

struct BestFirst<'a, 'b, S: StateSpace, M: Mode<S>, H> {
    context: &'b Context<'a, S, M>,
    problem: Problem<'a, S>,
    heuristic: &'b H,
    weight: Weight,
    nodes: NodeTable<'a, S, M>,
    open: OpenList,
    /// The highest priority taken from the queue.
    reached: u64,
    /// The lowest priority that the depth limit turned away.
    cheapest_cut: Option<u64>,
}

impl<'a, 'b, S: StateSpace, M: Mode<S>, H: Heuristic<S>> BestFirst<'a, 'b, S, M, H> {
    #[inline(always)]
    fn new(context: &'b Context<'a, S, M>, heuristic: &'b H, weight: Weight) -> Self {
        Self {
            context,
            problem: context.problem,
            heuristic,
            weight,
            nodes: context.node_table(),
            open: context.open_list(),
            reached: 0,
            cheapest_cut: None,
        }
    }

    fn solve(&mut self) -> Result<Verdict<S::Move>, StopReason> {
        let verdict = self.find_goal().and_then(|goal| match (goal, self.cheapest_cut) {
            (Some(goal), cut) => {
                let is_cheapest = cut.is_none_or(|cut| self.nodes.cost(goal) <= cut);
                self.nodes
                    .solution(goal, self.weight == Weight::ONE && is_cheapest)
                    .map(Verdict::Solved)
            }
            (None, Some(_)) => {
                self.reached = u64::MAX;
                Err(StopReason::Depth)
            }
            (None, None) => self.nodes.exhausted(),
        });
        let proven = || self.weight.divide(self.reached.min(self.cheapest_cut.unwrap_or(u64::MAX)));
        verdict.inspect_err(|_| self.context.prove(proven()))
    }

    fn queue_starts(&mut self) -> Result<(), StopReason> {
        let mut least = NO_SOLUTION;
        let queued = self.problem.starts().try_for_each(|start| {
            let (estimate, _) = self.heuristic.estimate(self.problem.space, &start);
            least = least.min(estimate);
            match self.nodes.add_start(start) {
                Ok(Some(node)) if estimate != NO_SOLUTION => {
                    self.nodes.note_estimate(node, estimate);
                    self.open.push(self.weight.times(estimate), estimate, node)
                }
                added => added.map(drop),
            }
        });
        // A start that was not looked at might have had a lower estimate.
        if least != NO_SOLUTION && (queued.is_ok() || self.problem.other_starts.is_none()) {
            self.context.prove(least);
        }
        queued
    }

    fn find_goal(&mut self) -> Result<Option<Node>, StopReason> {
        self.queue_starts()?;
        let (mut meter, mut batch) = (self.problem.monitor.meter(), [(0, Node(0)); BATCH]);
        // Made when it is first needed, which in a short search is never.
        let mut waiting = None;
        while let Some(first) = self.open.pop() {
            if first.0 > self.reached {
                self.reached = first.0;
                self.problem.monitor.reached(self.weight.divide(first.0));
            }
            batch[0] = first;
            let mut len = 1;
            if !self.nodes.tree.is_cached() {
                len += (self.open.len() / QUEUED_FOR_EACH_BATCHED).min(BATCH - 1);
                batch[1..len].fill_with(|| self.open.pop().unwrap_or(first));
                self.nodes
                    .prefetch(batch[..len].iter().map(|&(_, entry)| Node(entry.0 & !RESUMED)));
            }
            for &(priority, entry) in &batch[..len] {
                let node = Node(entry.0 & !RESUMED);
                if self.nodes.is_goal(node) {
                    if priority <= self.reached {
                        return Ok(Some(node));
                    }
                    self.open.push(priority, 0, node)?;
                } else if entry != node || self.nodes.close(node) {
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
        has_unit_costs::<S>() && self.heuristic.is_incremental() && self.weight == Weight::ONE
    }

    #[inline(always)]
    fn expand(
        &mut self,
        meter: &mut Meter<'_>,
        entry: Node,
        priority: u64,
        waiting: &mut Option<Waiting<S, M>>,
    ) -> Result<(), StopReason> {
        if !has_unit_costs::<S>() && self.nodes.depth(entry) >= self.problem.monitor.depth_limit() {
            self.cut(priority);
            return Ok(());
        }
        meter.expand()?;
        let is_partial = self.expands_partially();
        if !is_partial && self.nodes.tree.is_cached() && !needs_drop::<S::State>() {
            return self.relax_all(entry).map(|generated| meter.generated(generated));
        }
        let monitor = self.problem.monitor;
        let waiting = waiting.get_or_insert_with(|| Waiting {
            children: Children::new(monitor),
            estimates: Children::new(monitor),
        });
        meter.generated(match is_partial {
            true => self.list_due(entry, priority, waiting)?,
            false => self.nodes.list(entry, &mut waiting.children),
        });
        Ok(())
    }

    /// Relaxes each successor as it is emitted. That takes a copy of the parent, and no batch.
    /// Returns how many there were before pruning.
    #[inline(always)]
    fn relax_all(&mut self, parent: Node) -> Result<u64, StopReason> {
        let (problem, mut result) = (self.problem, Ok(()));
        let (so_far, depth) = (self.nodes.cost(parent), self.nodes.depth(parent) as u32 + 1);
        let generated = problem.priced_children(
            &self.nodes.tree.state(problem.space, parent),
            #[inline(always)]
            |child, step_cost| match so_far.checked_add(step_cost) {
                Some(cost) => {
                    let arrival = Arrival { parent, depth, cost, step_cost };
                    result = result.and_then(
                        #[inline(always)]
                        |()| self.relax(HashedState::new(problem.space, child), arrival, None),
                    );
                }
                None => self.nodes.overflowed = true,
            },
        );
        result.map(|()| generated)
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
        let (problem, space, heuristic) = (self.problem, self.problem.space, self.heuristic);
        let (parent, due) =
            (Node(entry.0 & !RESUMED), priority.min(problem.monitor.depth_limit() as u64));
        let cost = self.nodes.cost(parent) + 1;
        let arrival = Arrival { parent, depth: cost as u32, cost, step_cost: 1 };
        let (mut deferred, mut generated) = (None::<u64>, 0);
        self.nodes.tree.with_state(space, parent, |state| {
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
                        None => self.nodes.overflowed |= estimate != NO_SOLUTION,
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

    #[inline(always)]
    fn store(&mut self, waiting: &mut Waiting<S, M>) -> Result<(), StopReason> {
        self.nodes.tree.prefetch(waiting.children.iter().map(|(state, _)| state.hash));
        let mut estimates = waiting.estimates.drain()?;
        for (state, arrival) in waiting.children.drain()? {
            self.relax(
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
    fn relax(
        &mut self,
        state: HashedState<S, M::Encoding>,
        arrival: Arrival,
        estimate: Option<u64>,
    ) -> Result<(), StopReason> {
        let Some(node) = self.nodes.record(state, Some(arrival))? else { return Ok(()) };
        let known = estimate.inspect(|&estimate| self.nodes.note_estimate(node, estimate));
        let Some(estimate) = known.or_else(|| self.nodes.estimate(self.heuristic, node)) else {
            return Ok(());
        };
        let priority = arrival.cost.saturating_add(self.weight.times(estimate));
        match arrival.cost.checked_add(estimate) {
            Some(total) if self.is_too_long(total) => self.cut(priority),
            Some(_) => self.open.push(priority, estimate, node)?,
            None => self.nodes.overflowed = true,
        }
        Ok(())
    }

    /// Whether a path that will cost at least `total` must pass the depth limit.
    #[inline(always)]
    fn is_too_long(&self, total: u64) -> bool {
        has_unit_costs::<S>() && total > self.problem.monitor.depth_limit() as u64
    }
}
