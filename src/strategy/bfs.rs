//! Breadth-first search. For any state, the order in which states were first met is the
//! queue. Packed states go to [delayed duplicate detection](crate::bucket_bfs).

use std::ops::Range;

use crate::{
    Meter, Outcome, Packed, Search, StateSpace, StopReason, Verdict, bucket_bfs,
    mode::{ByMode, Mode, Shareable},
    search::{Context, Problem, StrategyInfo, Threads},
    space::has_unit_costs,
    store::{Arrival, AsState, Children, HashedState, Measures, Node, Paths, Registry},
};

pub(crate) const BFS: StrategyInfo =
    StrategyInfo::new("bfs", "the fewest moves, keeping every state")
        .blind()
        .threads(Threads::IfPacked);

pub(crate) fn bfs<S: StateSpace>(
    context: &Context<'_, S, impl Mode<S>>,
) -> Result<Verdict<S::Move>, StopReason> {
    context.note_table();
    Ok(context.dispatch(FewestMoves(context.problem)))
}

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Breadth-first search: the fewest moves, keeping every state that it meets.
    ///
    /// With weights the fewest moves may not be the cheapest, so the solution is not marked optimal.
    ///
    /// ```
    /// let space = tremaux::from_fn(1_u32, |&n| [n + 1, n * 3], |&n| n == 100);
    /// let outcome = tremaux::Search::new(&space).bfs();
    /// assert_eq!(outcome.solution().unwrap().moves, [3, 9, 10, 11, 33, 99, 100]);
    /// ```
    pub fn bfs(&self) -> Outcome<S::Move> {
        self.solve_by(bfs)
    }
}

pub(super) struct FewestMoves<'a, S: StateSpace>(pub(super) Problem<'a, S>);

impl<S: StateSpace> ByMode<S> for FewestMoves<'_, S> {
    type Output = Verdict<S::Move>;

    fn plain(self) -> Verdict<S::Move> {
        in_table(self.0)
    }

    fn packed(self) -> Verdict<S::Move>
    where
        S: Shareable + Packed,
    {
        match self.0.other_starts {
            Some(starts) => (starts.bfs)(self.0),
            None => bucket_bfs::solve(self.0),
        }
    }
}

pub(super) fn in_table<S: StateSpace>(problem: Problem<'_, S>) -> Verdict<S::Move> {
    let mut depth = 0;
    let mut search = || {
        let mut reached = Reached::new(problem)?;
        let mut meter = problem.monitor.meter();
        let mut layer = 0..reached.len();
        while !layer.is_empty() {
            if depth == problem.monitor.depth_limit() {
                return Err(StopReason::Depth);
            }
            if let Some(goal) = reached.expand(&mut meter, layer.clone(), depth)? {
                let Reached { states, paths, .. } = &reached;
                let nodes = paths.nodes_to(goal);
                return problem
                    .solution_through(states, &nodes, paths, has_unit_costs::<S>())
                    .map(Verdict::Solved);
            }
            layer = layer.end..reached.len();
            depth += 1;
            problem.monitor.reached(depth as u64);
        }
        Ok(Verdict::Unsolvable)
    };
    search().unwrap_or_else(|reason| problem.stopped_before(depth + 1, reason))
}

/// Each state so far, below the state that it was first reached from.
struct Reached<'a, S: StateSpace> {
    problem: Problem<'a, S>,
    states: Registry<S, AsState>,
    paths: Paths,
    children: Children<(HashedState<S, AsState>, Arrival)>,
}

impl<'a, S: StateSpace> Reached<'a, S> {
    /// Only the starts.
    fn new(problem: Problem<'a, S>) -> Result<Self, StopReason> {
        let space = problem.space;
        let mut states = Registry::new(problem.monitor);
        let mut paths =
            Paths::new(problem.monitor, Measures { costs: false, ..problem.measures() });
        for start in problem.starts() {
            let node = states.add(space, HashedState::new(space, problem.canonical(start)))?;
            paths.relax(node, Arrival::root(node))?;
        }
        Ok(Self { problem, states, paths, children: Children::new(problem.monitor) })
    }

    fn len(&self) -> usize {
        self.states.len()
    }

    /// Adds the successors of the states numbered `parents`, which are at `depth`, up to the first goal.
    fn expand(
        &mut self,
        meter: &mut Meter<'_>,
        parents: Range<usize>,
        depth: usize,
    ) -> Result<Option<Node>, StopReason> {
        let problem = self.problem;
        let space = self.problem.space;
        let depth = depth as u32 + 1;
        for parent in (parents.start as u32..parents.end as u32).map(Node) {
            if let Err(reason) = meter.expand() {
                return self.store()?.ok_or(reason).map(Some);
            }
            meter.generated(self.states.with_state(space, parent, |state| {
                problem.priced_children(
                    state,
                    #[inline(always)]
                    |child, step_cost| {
                        let child = HashedState::new(space, child);
                        let arrival = Arrival { parent, depth, cost: depth.into(), step_cost };
                        self.children.push(child.heap_bytes(space), (child, arrival));
                    },
                )
            }));
            // Only a large table has cache misses to overlap.
            if (!self.states.is_large() || self.children.is_due())
                && let Some(goal) = self.store()?
            {
                return Ok(Some(goal));
            }
        }
        self.store()
    }

    /// Stores the children that wait, and returns the first new goal among them.
    #[inline(always)]
    fn store(&mut self) -> Result<Option<Node>, StopReason> {
        let space = self.problem.space;
        let keeps_step_costs = self.problem.measures().step_costs;
        let Self { states, paths, children, .. } = self;
        let mut goal = None;
        states.prefetch(children);
        for (child, arrival) in children.drain()? {
            let node = states.add(space, child)?;
            if node.index() == paths.len() {
                paths.relax(node, arrival)?;
                if goal.is_none() && states.with_state(space, node, |state| space.is_goal(state)) {
                    goal = Some(node);
                    if !keeps_step_costs {
                        break;
                    }
                }
            } else if keeps_step_costs
                && arrival.step_cost < paths.step_cost(node)
                && paths.parent(node) == Some(arrival.parent)
            {
                // Of two moves between the same states, a solution takes the cheaper.
                paths.replace(node, arrival);
            }
        }
        Ok(goal)
    }
}
