//! Beam search: breadth-first, keeping only the most promising states of each layer. It is quick,
//! and proves little once it has dropped a state. It uses only what a strategy outside this crate
//! can.

use crate::{
    Heuristic, Lease, Meter, Outcome, Search, Solution, StateSpace, StopReason, Verdict,
    heuristic::NO_SOLUTION,
    mode::Mode,
    search::{Context, NodeTable, Parameter, Strategy, StrategyInfo},
    store::Node,
};

pub(crate) struct Beam;

impl Strategy for Beam {
    const INFO: StrategyInfo = StrategyInfo::new("beam", "a solution, perhaps, in little memory")
        .parameters(&[
            Parameter::whole("width", 1_000, "the states kept at each depth").at_least(1.0)
        ])
        .informed();

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        first_solution(context, heuristic, context.parameter("width") as usize)
    }
}

fn first_solution<S: StateSpace>(
    context: &Context<'_, S, impl Mode<S>>,
    heuristic: &impl Heuristic<S>,
    width: usize,
) -> Result<Verdict<S::Move>, StopReason> {
    let mut beam = BeamSearch::new(context, heuristic, width, Reopening::Never)?;
    let mut search = || {
        while !beam.is_empty() {
            if let Some(solution) = beam.advance()? {
                return Ok(Verdict::Solved(solution));
            }
        }
        beam.least_dropped.map_or_else(|| beam.exhausted(), |_| Err(StopReason::Width))
    };
    search().inspect_err(|_| context.keep_closest(&beam.nodes))
}

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Beam search: keeps the `width` most promising states at each depth. Its solution is not
    /// proven optimal, unless [all are equally long](StateSpace::solution_length), and a beam that
    /// runs dry is [stopped](crate::StopReason::Width).
    ///
    /// ```
    /// let space = tremaux::from_fn(0_u64, |&n| [n + 1, n + 7], |&n| n == 30);
    /// let outcome = tremaux::Search::new(&space).beam(&|&n: &u64| n.abs_diff(30), 4);
    /// assert!(!outcome.solution().unwrap().optimal);
    /// ```
    pub fn beam(&self, heuristic: &impl Heuristic<S>, width: usize) -> Outcome<S::Move> {
        self.solve_by(|context| first_solution(context, heuristic, width))
    }
}

/// Whether a state goes into the beam again when a later layer reaches it more cheaply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reopening {
    Never,
    IfCheaper,
}

/// A successor that may get a place in the next layer.
struct Candidate<State> {
    state: State,
    parent: Node,
    step_cost: u64,
}

/// A beam, a layer at a time. It skips whatever cannot beat the context's best solution.
pub(super) struct BeamSearch<'a, 'b, S: StateSpace, M: Mode<S>, H> {
    context: &'b Context<'a, S, M>,
    heuristic: &'b H,
    width: usize,
    reopening: Reopening,
    /// The states of every layer, so that the beam never goes round in a circle.
    pub(super) nodes: NodeTable<'a, S, M>,
    /// Each node, with its cost plus its estimate.
    layer: Vec<(u64, Node)>,
    pub(super) depth: usize,
    /// The least total of a state that had no place in the beam.
    pub(super) least_dropped: Option<u64>,
    overflowed: bool,
    meter: Meter<'a>,
    lease: Lease,
}

impl<'a, 'b, S: StateSpace, M: Mode<S>, H: Heuristic<S>> BeamSearch<'a, 'b, S, M, H> {
    pub(super) fn new(
        context: &'b Context<'a, S, M>,
        heuristic: &'b H,
        width: usize,
        reopening: Reopening,
    ) -> Result<Self, StopReason> {
        let mut nodes = context.node_table();
        let mut layer = Vec::new();
        let mut lease = context.lease();
        for start in context.starts() {
            if let Some(node) = nodes.add_start(start)?
                && let Some(estimate) = nodes.estimate(heuristic, node)
            {
                lease.push(&mut layer, (estimate, node))?;
            }
        }
        let meter = context.meter();
        let least_dropped = None;
        let beam = Self {
            context,
            heuristic,
            width,
            reopening,
            nodes,
            layer,
            depth: 0,
            least_dropped,
            overflowed: false,
            meter,
            lease,
        };
        // No start is a goal, so a solution has a move at least.
        context.prove(beam.least_in_layer().unwrap_or(0).max(context.has_unit_costs().into()));
        Ok(beam)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.layer.is_empty()
    }

    /// Ends the beam, with nothing left to prove.
    pub(super) fn abandon(&mut self) {
        self.layer.clear();
        self.least_dropped = None;
    }

    /// The least total of a state that is still to be expanded.
    pub(super) fn least_in_layer(&self) -> Option<u64> {
        least_total(&self.layer)
    }

    /// The verdict of a beam that ran dry and had dropped nothing.
    pub(super) fn exhausted(&self) -> Result<Verdict<S::Move>, StopReason> {
        if self.overflowed { Err(StopReason::CostOverflow) } else { self.nodes.exhausted() }
    }

    /// Makes the next layer. Returns the way to the cheapest goal among the successors, if there is one.
    pub(super) fn advance(&mut self) -> Result<Option<Solution<S::Move>>, StopReason> {
        if self.meter.depth_limit() == Some(self.depth) {
            return Err(StopReason::Depth);
        }
        let mut successors = Successors {
            candidates: Vec::new(),
            ranking: Vec::new(),
            goal: None,
            lease: self.context.lease(),
        };
        for index in 0..self.layer.len() {
            self.expand(self.layer[index].1, &mut successors)?;
        }
        let goal = match successors.goal.take() {
            Some((_, goal)) => self.nodes.relax(goal.parent, goal.state, goal.step_cost)?,
            None => None,
        };
        // Before the next layer can give one of its ancestors another parent.
        let goal = goal
            .map(|goal| self.nodes.solution(goal, self.context.is_any_solution_optimal()))
            .transpose()?;
        self.depth += 1;
        if self.context.has_unit_costs() && self.least_dropped.is_none() {
            self.context.prove(self.depth as u64 + u64::from(goal.is_none()));
        }
        self.select(successors).map(|()| goal)
    }

    fn expand(
        &mut self,
        parent: Node,
        successors: &mut Successors<S::State>,
    ) -> Result<(), StopReason> {
        self.meter.expand()?;
        let context = self.context;
        let space = self.context.space();
        let so_far = self.nodes.cost(parent);
        let best = context.best_cost();
        let mut result = Ok(());
        self.nodes.with_state(parent, |state| {
            let (_, memo) = self.heuristic.estimate(space, state);
            space.successors(state, |step, child| {
                self.meter.generated(1);
                if result.is_err() || context.is_dead_end(&child) {
                    return;
                }
                let step_cost = context.cost(state, &step);
                let Some(cost) = so_far.checked_add(step_cost) else {
                    // Such a path could not beat any solution in hand.
                    self.overflowed |= best.is_none();
                    return;
                };
                let is_goal = space.is_goal(&child);
                let estimate =
                    if is_goal { 0 } else { self.heuristic.update(space, &memo, &step, &child).0 };
                let total = cost.saturating_add(estimate);
                if estimate != NO_SOLUTION && best.is_none_or(|best| total < best) {
                    let heap_bytes = space.heap_bytes(&child);
                    let candidate = Candidate { state: child, parent, step_cost };
                    result = successors.add(total, candidate, heap_bytes, is_goal);
                }
            });
        });
        result
    }

    /// Fills the layer with the most promising candidates that are not known already.
    fn select(&mut self, mut successors: Successors<S::State>) -> Result<(), StopReason> {
        self.layer.clear();
        let mut sorted = 0;
        let reopens = self.reopening == Reopening::IfCheaper;
        for place in 0..successors.ranking.len() {
            if place == sorted {
                let wanted = (self.width - self.layer.len()).saturating_add(self.width / 4 + 1);
                sorted += sort_first(&mut successors.ranking[place..], wanted);
            }
            let (total, index) = successors.ranking[place];
            let Some(Candidate { state, parent, step_cost }) = successors.candidates[index].take()
            else {
                continue;
            };
            let is_full = self.layer.len() >= self.width;
            // With unit costs a later path is never cheaper, so `relax` is test enough.
            if is_full || !(reopens || self.context.has_unit_costs()) {
                let cost = self.nodes.cost(parent).saturating_add(step_cost);
                if self
                    .nodes
                    .find(&state)
                    .is_some_and(|known| !reopens || self.nodes.cost(known) <= cost)
                {
                    continue;
                }
            }
            if is_full {
                self.least_dropped =
                    Some(self.least_dropped.map_or(total, |least| least.min(total)));
                break;
            }
            if let Some(node) = self.nodes.relax(parent, state, step_cost)? {
                self.lease.push(&mut self.layer, (total, node))?;
            }
        }
        // The table remembers the least estimate that it is asked for, in case of a stop.
        if let Some(node) = least_estimate(&self.layer, &|node| self.nodes.cost(node)) {
            self.nodes.estimate(self.heuristic, node);
        }
        Ok(())
    }
}

/// Puts up to `count` of the most promising candidates first, in order, and returns how many.
/// Most of the rest are never looked at.
fn sort_first(ranking: &mut [(u64, usize)], count: usize) -> usize {
    let count = count.min(ranking.len());
    if count < ranking.len() {
        ranking.select_nth_unstable(count);
    }
    ranking[..count].sort_unstable();
    count
}

fn least_total(layer: &[(u64, Node)]) -> Option<u64> {
    layer.iter().map(|&(total, _)| total).min()
}

fn least_estimate(layer: &[(u64, Node)], cost: &dyn Fn(Node) -> u64) -> Option<Node> {
    layer.iter().min_by_key(|&&(total, node)| total - cost(node)).map(|&(_, node)| node)
}

/// The successors of a whole layer.
struct Successors<State> {
    candidates: Vec<Option<Candidate<State>>>,
    /// Each candidate's total and index, which breaks ties the same way on every run.
    ranking: Vec<(u64, usize)>,
    /// The cheapest goal, and its cost.
    goal: Option<(u64, Candidate<State>)>,
    lease: Lease,
}

impl<State> Successors<State> {
    #[inline(always)]
    fn add(
        &mut self,
        total: u64,
        candidate: Candidate<State>,
        heap_bytes: usize,
        is_goal: bool,
    ) -> Result<(), StopReason> {
        if is_goal {
            if self.goal.as_ref().is_none_or(|&(least, _)| total < least) {
                self.goal = Some((total, candidate));
            }
            return Ok(());
        }
        if heap_bytes > 0 {
            self.lease.grow(heap_bytes)?;
        }
        self.lease.push(&mut self.ranking, (total, self.candidates.len()))?;
        self.lease.push(&mut self.candidates, Some(candidate))
    }
}
