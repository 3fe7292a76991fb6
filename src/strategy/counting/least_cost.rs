//! The graph of the cheapest solutions. A* goes on until nothing as cheap as its first goal is
//! left, and keeps each move that lies on a cheapest path to its state. With every move free, that
//! is every move.

use std::ops::ControlFlow;

use super::{
    graph::{SolutionEdge, SolutionGraph},
    total::Counted,
};
use crate::{
    Lease, Solution, StopReason,
    heuristic::NO_SOLUTION,
    run::Monitor,
    search::{SearchGraph, walk::Visit},
    store::{Arrival, Children, Measures, Node, OpenList, Paths},
};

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
    pub(super) fn find(
        graph: &mut dyn SearchGraph,
        setting: Setting<'_>,
    ) -> Result<Self, StopReason> {
        let monitor = setting.monitor;
        let mut search = Exhaustive {
            graph,
            open: OpenList::new(monitor, !setting.has_costs),
            paths: Paths::new(monitor, Measures { costs: true, step_costs: false }),
            edges: Vec::new(),
            goals: Vec::new(),
            least: None,
            was_cut: false,
            overflowed: false,
            lease: monitor.lease(),
        };
        let starts = search.run(setting)?;
        let Exhaustive { paths, edges, goals, least, mut lease, open, .. } = search;
        drop(open);
        let mut tight = Vec::new();
        for (step, &Candidate { parent, child, cost }) in (0..).zip(&edges) {
            if paths.cost(child) == cost {
                lease.push(&mut tight, SolutionEdge { parent: parent.0, child: child.0, step })?;
            }
        }
        let graph = SolutionGraph::new(monitor, starts, paths.len(), &goals, &tight)?;
        let ending = match (search.was_cut, search.overflowed && least.is_none()) {
            (true, _) => Err(StopReason::Depth),
            (_, true) => Err(StopReason::CostOverflow),
            _ => Ok(()),
        };
        Ok(Self { graph, least, ending })
    }

    pub(super) fn count(&self, monitor: &Monitor<'_>, enough: Option<u64>) -> Counted {
        match self.graph.count(monitor) {
            Ok(Some(solutions)) => return Counted { solutions, stopped: self.ending.err() },
            Ok(None) => {}
            Err(reason) => return Err(reason).into(),
        }
        let mut walked = 0_u64;
        let result = self.graph.each(monitor, &mut |_, _| {
            walked += 1;
            if Some(walked) == enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Counted { solutions: walked.into(), stopped: result.and(self.ending).err() }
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
            solution.start = start;
            *solutions += 1;
            visit(&solution)
        })?;
        self.ending
    }
}

/// A move that was a cheapest way to its state when it was met.
#[derive(Clone, Copy)]
struct Candidate {
    parent: Node,
    child: Node,
    /// The cost of the path that it ends.
    cost: u64,
}

struct Exhaustive<'a> {
    graph: &'a mut dyn SearchGraph,
    open: OpenList,
    paths: Paths,
    /// In the order of the graph's kept moves.
    edges: Vec<Candidate>,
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
            self.graph.add_starts()?;
        }
        let starts = self.graph.len();
        for start in (0..starts as u32).map(Node) {
            self.queue_if_cheaper(start, Arrival::root(start))?;
        }
        while let Some((total, parent)) =
            self.open.pop().filter(|&(total, _)| self.least.is_none_or(|least| total <= least))
        {
            if !self.paths.close(parent) {
                continue;
            }
            let depth = self.paths.depth(parent);
            monitor.reached(if has_costs { total } else { depth as u64 });
            if self.graph.is_goal(parent) {
                self.least = Some(self.paths.cost(parent));
                self.lease.push(&mut self.goals, parent.0)?;
                continue;
            }
            if depth >= monitor.depth_limit() {
                self.was_cut = true;
                continue;
            }
            self.graph.expand(&mut meter, parent, &mut successors)?;
            for (index, edge) in successors.drain()?.enumerate() {
                let Some(arrival) =
                    self.paths.arrival(parent, if has_costs { edge.cost } else { 0 })
                else {
                    self.overflowed = true;
                    continue;
                };
                self.queue_if_cheaper(edge.to, arrival)?;
                if self.paths.cost(edge.to) == arrival.cost {
                    if self.edges.len() == u32::MAX as usize {
                        return Err(StopReason::Memory);
                    }
                    self.lease.push(
                        &mut self.edges,
                        Candidate { parent, child: edge.to, cost: arrival.cost },
                    )?;
                    self.graph.keep_move(index)?;
                }
            }
        }
        Ok(starts)
    }

    fn queue_if_cheaper(&mut self, node: Node, arrival: Arrival) -> Result<(), StopReason> {
        if !self.paths.relax(node, arrival)? {
            return Ok(());
        }
        let left = self.graph.estimate(node);
        match arrival.cost.checked_add(left) {
            _ if left == NO_SOLUTION => {}
            Some(total) => self.open.push(total, arrival.depth.into(), node)?,
            None => self.overflowed = true,
        }
        Ok(())
    }
}
