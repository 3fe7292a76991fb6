//! The graph of the cheapest solutions. A* goes on until nothing as cheap as its first goal is
//! left, and keeps each move that lies on a cheapest path to its state. With every move free, that
//! is every move.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::graph::SolutionGraph;
use crate::{
    Lease, Solution, StopReason,
    heuristic::NO_SOLUTION,
    run::Monitor,
    search::{Numbering, Successor, walk::Visit},
    store::{Children, Node, OpenList},
};

/// Numbered states, with an estimate for each.
pub(super) trait Informed {
    fn states(&mut self) -> &mut dyn Numbering;
    fn estimate(&self, state: u32) -> u64;
}

#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    /// If not, every move is taken to be free.
    pub(super) has_costs: bool,
    pub(super) is_hopeless: bool,
}

pub(super) struct LeastCost {
    pub(super) graph: SolutionGraph,
    pub(super) least: Option<u64>,
    /// Why there may be more or cheaper solutions.
    pub(super) ending: Result<(), StopReason>,
}

impl LeastCost {
    pub(super) fn find(space: &mut dyn Informed, setting: Setting<'_>) -> Result<Self, StopReason> {
        let monitor = setting.monitor;
        let mut search = Exhaustive {
            space,
            open: OpenList::new(monitor, !setting.has_costs),
            labels: Vec::new(),
            edges: Vec::new(),
            goals: Vec::new(),
            least: None,
            was_cut: false,
            overflowed: false,
            lease: monitor.lease(),
        };
        let starts = search.run(setting)?;
        let Exhaustive { labels, edges, goals, least, mut lease, open, .. } = search;
        drop(open);
        let mut tight = Vec::new();
        for (step, &(parent, child, cost)) in (0..).zip(&edges) {
            if labels[child as usize].is_some_and(|label| label.cost == cost) {
                lease.push(&mut tight, [parent, child, step])?;
            }
        }
        let graph = SolutionGraph::new(monitor, (starts, labels.len()), &goals, &tight)?;
        let ending = match (search.was_cut, search.overflowed && least.is_none()) {
            (true, _) => Err(StopReason::Depth),
            (_, true) => Err(StopReason::CostOverflow),
            _ => Ok(()),
        };
        Ok(Self { graph, least, ending })
    }

    /// Sets `solutions`, even if a limit is met.
    pub(super) fn count(
        &self,
        monitor: &Monitor<'_>,
        enough: Option<u64>,
        solutions: &mut BigUint,
    ) -> Result<(), StopReason> {
        if let Some(count) = self.graph.count(monitor)? {
            *solutions = count;
            return self.ending;
        }
        let mut walked = 0_u64;
        let result = self.graph.each(monitor, &mut |_, _| {
            walked += 1;
            if Some(walked) == enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        *solutions = walked.into();
        result.and(self.ending)
    }

    /// Visits each solution, given the `moves` that were kept, and counts it in `solutions`.
    pub(super) fn each<M: Clone>(
        &self,
        monitor: &Monitor<'_>,
        moves: &[M],
        solutions: &mut u64,
        visit: Visit<'_, M>,
    ) -> Result<(), StopReason> {
        let optimal = self.ending != Err(StopReason::Depth);
        let mut solution = Solution::new(Vec::new(), self.least.unwrap_or(0), optimal);
        self.graph.each(monitor, &mut |start, steps| {
            solution.moves.clear();
            solution.moves.extend(steps.iter().map(|&step| moves[step as usize].clone()));
            (solution.start, *solutions) = (start, *solutions + 1);
            visit(&solution)
        })?;
        self.ending
    }
}

/// The cheapest known path to a state.
#[derive(Clone, Copy)]
struct Label {
    cost: u64,
    depth: u32,
    is_closed: bool,
}

struct Exhaustive<'a> {
    space: &'a mut dyn Informed,
    open: OpenList,
    /// A state has none if the cost of every path to it overflows.
    labels: Vec<Option<Label>>,
    /// Each move that was a cheapest way to its state when it was met: its parent, its child,
    /// and the cost of the path that it ends.
    edges: Vec<(u32, u32, u64)>,
    goals: Vec<u32>,
    least: Option<u64>,
    was_cut: bool,
    overflowed: bool,
    lease: Lease,
}

impl Exhaustive<'_> {
    /// Returns how many starts there are.
    fn run(&mut self, setting: Setting<'_>) -> Result<usize, StopReason> {
        let Setting { monitor, has_costs, is_hopeless } = setting;
        let mut meter = monitor.meter();
        let mut successors = Children::new(monitor);
        if !is_hopeless {
            self.space.states().add_starts()?;
        }
        let starts = self.add_labels()?;
        (0..starts as u32).try_for_each(|start| self.relax(start, 0, 0).map(drop))?;
        while let Some((total, Node(parent))) =
            self.open.pop().filter(|&(total, _)| self.least.is_none_or(|least| total <= least))
        {
            let label = self.labels[parent as usize].as_mut();
            let Some(label) = label.filter(|label| !label.is_closed) else { continue };
            label.is_closed = true;
            let so_far = label.cost;
            let depth = label.depth;
            monitor.reached(if has_costs { total } else { depth.into() });
            if self.space.states().is_goal(parent) {
                self.least = Some(so_far);
                self.lease.push(&mut self.goals, parent)?;
                continue;
            }
            if depth as usize >= monitor.depth_limit() {
                self.was_cut = true;
                continue;
            }
            self.space.states().expand(&mut meter, parent, &mut successors)?;
            self.add_labels()?;
            for (index, Successor { state, cost }) in successors.drain()?.enumerate() {
                match so_far.checked_add(if has_costs { cost } else { 0 }) {
                    Some(cost) if self.relax(state, cost, depth + 1)? => {
                        if self.edges.len() == u32::MAX as usize {
                            return Err(StopReason::Memory);
                        }
                        self.lease.push(&mut self.edges, (parent, state, cost))?;
                        self.space.states().keep_move(index)?;
                    }
                    Some(_) => {}
                    None => self.overflowed = true,
                }
            }
        }
        Ok(starts)
    }

    /// Makes room for the states that are new. Returns how many there are in all.
    fn add_labels(&mut self) -> Result<usize, StopReason> {
        let states = self.space.states().len();
        let known = self.labels.len();
        self.lease.room(&mut self.labels, states - known)?;
        self.labels.resize(states, None);
        Ok(states)
    }

    /// Returns whether no known path to `state` is cheaper than this one.
    fn relax(&mut self, state: u32, cost: u64, depth: u32) -> Result<bool, StopReason> {
        let label = &mut self.labels[state as usize];
        if let Some(known) = label.filter(|known| known.cost <= cost) {
            return Ok(known.cost == cost);
        }
        *label = Some(Label { cost, depth, is_closed: false });
        let left = self.space.estimate(state);
        match cost.checked_add(left) {
            _ if left == NO_SOLUTION => {}
            Some(total) => self.open.push(total, depth.into(), Node(state))?,
            None => self.overflowed = true,
        }
        Ok(true)
    }
}
