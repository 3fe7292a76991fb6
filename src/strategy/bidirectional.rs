//! Searches from the start and from the goals at once: breadth-first with unit costs, and
//! cheapest-first with weights. The first meeting need not be the best, so it goes on until no
//! path through both frontiers could be cheaper.

use crate::{
    Backward, Meter, Outcome, Search, StateSpace, StopReason, Verdict,
    heuristic::Zero,
    mode::Mode,
    search::{Arrival, Child, Context, Lookup, NodeTable, Problem, Solve, StrategyInfo},
    space::{cost_of, has_unit_costs},
    store::{Children, HashedState, Node, OpenList},
};

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// It needs predecessors, which takes a bound that [`Strategy`](super::Strategy) does not have.
pub(crate) struct Bidirectional;

const INFO: StrategyInfo =
    StrategyInfo::new("bidirectional", "the least cost, from both ends at once").backward();

impl Lookup for Bidirectional {
    fn list(all: &mut Vec<StrategyInfo>) {
        all.push(INFO);
    }

    fn backward<S: Backward, M: Mode<S>>(name: &str) -> Option<Solve<S, M>> {
        (name == INFO.name).then_some(solve)
    }
}

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// The least cost, searching from the start and the goals at once. Each side goes about half
    /// as deep as one search would.
    ///
    /// ```
    /// use tremaux::{Backward, Search, StateSpace};
    ///
    /// /// From 1 to 1000, by adding one or doubling.
    /// struct Sums;
    ///
    /// impl StateSpace for Sums {
    ///     type State = u32;
    ///     type Move = char;
    ///     fn start(&self) -> u32 { 1 }
    ///     fn is_goal(&self, &n: &u32) -> bool { n == 1000 }
    ///     fn successors(&self, &n: &u32, mut emit: impl FnMut(char, u32)) {
    ///         emit('+', n + 1);
    ///         emit('*', n * 2);
    ///     }
    /// }
    ///
    /// impl Backward for Sums {
    ///     fn goals(&self, mut emit: impl FnMut(u32)) { emit(1000) }
    ///     fn predecessors(&self, &n: &u32, mut emit: impl FnMut(char, u32)) {
    ///         if n > 0 { emit('+', n - 1) }
    ///         if n % 2 == 0 { emit('*', n / 2) }
    ///     }
    /// }
    ///
    /// assert_eq!(Search::new(&Sums).bidirectional().solution().unwrap().cost, 14);
    /// ```
    pub fn bidirectional(&self) -> Outcome<S::Move>
    where
        S: Backward,
    {
        self.solve_by(|context| solve(context, &Zero))
    }
}

fn solve<S: Backward, M: Mode<S>>(
    context: &Context<'_, S, M>,
    _: &Zero,
) -> Result<Verdict<S::Move>, StopReason> {
    let side = || Side { nodes: context.node_table(), open: context.open_list().in_layers() };
    let problem = context.problem;
    let mut search = BothEnds {
        problem,
        sides: [side(), side()],
        best: None,
        proven: 0,
        proven_at_cut: None,
        overflowed: false,
    };
    let reason = match (search.run(), search.best) {
        (Ok(()), Some(best)) => {
            let [forward, backward] =
                [&search.sides[FORWARD].nodes.tree, &search.sides[BACKWARD].nodes.tree];
            let before = forward.nodes_to(best.nodes[FORWARD]);
            let after = backward.nodes_to(best.nodes[BACKWARD]);
            let len = before.len() + after.len() - 2;
            if len <= problem.monitor.depth_limit() {
                let start = problem.start_of(&forward.state(problem.space, before[0]));
                let path = |at: usize| match before.get(at + 1) {
                    Some(&node) => forward.state(problem.space, node),
                    None => backward.state(problem.space, after[len - 1 - at]),
                };
                let optimal = search.proven_at_cut.is_none_or(|proven| best.cost <= proven);
                return problem.moves_along(start, len, &path, optimal).map(Verdict::Solved);
            }
            search.proven = best.cost;
            StopReason::Depth
        }
        (Ok(()), None) if search.proven_at_cut.is_some() => StopReason::Depth,
        (Ok(()), None) if search.overflowed || search.sides[FORWARD].nodes.overflowed => {
            StopReason::CostOverflow
        }
        (Ok(()), None) => return Ok(Verdict::Unsolvable),
        (Err(reason), _) => reason,
    };
    context.prove(search.proven.min(search.proven_at_cut.unwrap_or(u64::MAX)));
    Err(reason)
}

struct Side<'a, S: StateSpace, M: Mode<S>> {
    nodes: NodeTable<'a, S, M>,
    open: OpenList,
}

/// A state that both sides have reached.
#[derive(Clone, Copy)]
struct Meeting {
    cost: u64,
    nodes: [Node; 2],
}

struct BothEnds<'a, S: StateSpace, M: Mode<S>> {
    problem: Problem<'a, S>,
    sides: [Side<'a, S, M>; 2],
    best: Option<Meeting>,
    /// No solution costs less, unless the depth limit cut it.
    proven: u64,
    proven_at_cut: Option<u64>,
    overflowed: bool,
}

impl<S: Backward, M: Mode<S>> BothEnds<'_, S, M> {
    fn run(&mut self) -> Result<(), StopReason> {
        let problem = self.problem;
        let mut meter = self.problem.monitor.meter();
        let mut add_root = |side: usize, state| {
            problem.monitor.check()?;
            self.relax(side, self.sides[side].nodes.hashed(state), None)
        };
        for start in problem.starts() {
            add_root(FORWARD, start)?;
        }
        let mut result = Ok(());
        problem.space.goals(|goal| result = result.and_then(|()| add_root(BACKWARD, goal)));
        result?;
        let mut neighbours = Children::new(problem.monitor);
        while let Some(ahead) = self.sides[FORWARD].open.peek()
            && let Some(behind) = self.sides[BACKWARD].open.peek()
        {
            // An unseen path runs through an open state of each side, at least one move apart.
            let unseen = ahead.saturating_add(behind).saturating_add(has_unit_costs::<S>().into());
            if self.best.is_some_and(|best| best.cost <= unseen) {
                break;
            }
            self.proven = unseen;
            problem.monitor.reached(unseen);
            if has_unit_costs::<S>() && unseen > problem.monitor.depth_limit() as u64 {
                return Err(StopReason::Depth);
            }
            // The bound rises only when a side finishes a cost, so finish the smaller side's.
            let (side, cost) =
                match self.sides[FORWARD].open.len() <= self.sides[BACKWARD].open.len() {
                    true => (FORWARD, ahead),
                    false => (BACKWARD, behind),
                };
            while self.sides[side].open.peek() == Some(cost)
                && self.best.is_none_or(|best| best.cost > unseen)
            {
                self.expand_next(side, &mut meter, &mut neighbours)?;
            }
        }
        Ok(())
    }

    fn expand_next(
        &mut self,
        side: usize,
        meter: &mut Meter<'_>,
        neighbours: &mut Children<Child<S, M>>,
    ) -> Result<(), StopReason> {
        let space = self.problem.space;
        let Side { nodes, open } = &mut self.sides[side];
        let Some((_, node)) = open.pop().filter(|&(_, node)| nodes.close(node)) else {
            return Ok(());
        };
        if nodes.depth(node) >= self.problem.monitor.depth_limit() {
            self.proven_at_cut.get_or_insert(self.proven);
            return Ok(());
        }
        meter.expand()?;
        if side == FORWARD {
            meter.generated(nodes.list(node, neighbours));
        } else {
            nodes.with_state(node, |state| {
                space.predecessors(state, |step, parent| {
                    match nodes.arrival(node, cost_of(space, &parent, &step)) {
                        Some(arrival) => {
                            let parent = nodes.hashed(parent);
                            neighbours.push(parent.heap_bytes(space), (parent, arrival));
                        }
                        None => self.overflowed = true,
                    }
                });
            });
            meter.generated(neighbours.len() as u64);
        }
        for Side { nodes, .. } in &self.sides {
            nodes.tree.prefetch(neighbours);
        }
        for (state, arrival) in neighbours.drain()? {
            self.relax(side, state, Some(arrival))?;
        }
        Ok(())
    }

    fn relax(
        &mut self,
        side: usize,
        state: HashedState<S, M::Encoding>,
        arrival: Option<Arrival>,
    ) -> Result<(), StopReason> {
        let across = self.sides[1 - side].nodes.tree.find(&state);
        let Some(node) = self.sides[side].nodes.record(state, arrival)? else { return Ok(()) };
        let cost = self.sides[side].nodes.cost(node);
        if let Some(across) = across {
            let nodes = if side == FORWARD { [node, across] } else { [across, node] };
            match cost.checked_add(self.sides[1 - side].nodes.cost(across)) {
                Some(cost) if self.best.is_none_or(|best| cost < best.cost) => {
                    self.best = Some(Meeting { cost, nodes })
                }
                Some(_) => {}
                None => self.overflowed = true,
            }
        }
        self.sides[side].open.push(cost, 0, node)
    }
}
