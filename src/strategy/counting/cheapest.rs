//! The cheapest solutions, and all solutions. A* goes on until nothing as cheap as its first goal
//! is left, and keeps each move that lies on a cheapest path to its state. With every move free,
//! that is every move. No state is expanded again to count or list what was found.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::graph::SolutionGraph;
use crate::{
    Count, Heuristic, Lease, Search, Shape, Solution, StateSpace, Stats, StopReason, Verdict,
    heuristic::NO_SOLUTION,
    mode::Mode,
    search::Problem,
    space::{cost_of, heap_bytes_with_move},
    store::{Children, Encoding, HashedState, Node, OpenList, Tree},
};

/// The result of [`Search::cheapest_states`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Cheapest<State> {
    /// The least cost of a solution, if one was found.
    pub cost: Option<u64>,
    /// Each state on a solution of that cost, once, starts and goals among them.
    pub states: Vec<State>,
    /// Why there may be more or cheaper solutions, or `None` if that is all.
    pub stopped: Option<StopReason>,
    /// What it took.
    pub stats: Stats,
}

/// An estimate, or `None` if costs are to be ignored. One copy of the code serves all heuristics.
pub(crate) type Estimate<'a, State> = Option<&'a dyn Fn(&State) -> u64>;

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Counts the solutions of the least cost, exactly. Where there is no heuristic, pass
    /// [`Zero`](crate::heuristic::Zero). If free moves form a cycle, it counts the solutions that
    /// repeat no state, one by one. A
    /// [tree](Shape::Tree) is counted depth-first, with no table.
    ///
    /// ```
    /// use tremaux::{Search, from_weighted_fn, heuristic::Zero};
    ///
    /// // Two steps of one cost as much as one of two.
    /// let stairs = from_weighted_fn(0_u8, |&n| [(n + 1, 3), (n + 2, 6), (n + 3, 10)], |&n| n == 10);
    /// assert_eq!(Search::new(&stairs).count_cheapest(&Zero).solutions, 89_u32.into());
    /// ```
    pub fn count_cheapest(&self, heuristic: &impl Heuristic<S>) -> Count {
        self.count_in_graph(Some(&|state| heuristic.estimate(self.space, state).0), None)
    }

    /// Calls `visit` with each solution of the least cost, in move order, until it breaks.
    pub fn each_cheapest(
        &self,
        heuristic: &impl Heuristic<S>,
        mut visit: impl FnMut(&Solution<S::Move>) -> ControlFlow<()>,
    ) -> Count {
        self.each_in_graph(Some(&|state| heuristic.estimate(self.space, state).0), &mut visit)
    }

    /// The states that lie on any solution of the least cost, or on a free cycle off one.
    ///
    /// ```
    /// let stairs = tremaux::from_weighted_fn(0_u8, |&n| [(n + 1, 3), (n + 2, 5)], |&n| n == 6);
    /// let cheapest = tremaux::Search::new(&stairs).cheapest_states(&tremaux::heuristic::Zero);
    /// assert_eq!((cheapest.cost, cheapest.states), (Some(15), vec![0, 2, 4, 6]));
    /// ```
    pub fn cheapest_states(&self, heuristic: &impl Heuristic<S>) -> Cheapest<S::State> {
        let (mut cost, mut states) = (None, Vec::new());
        let (result, stats) = self.run(|problem| {
            let estimate = |state: &S::State| heuristic.estimate(self.space, state).0;
            let (found, graph) = Paths::<S, M::Encoding>::find(problem, Some(&estimate), false)?;
            let mut lease = problem.monitor.lease();
            for node in graph.useful_nodes() {
                let state = found.tree.state(self.space, Node(node));
                lease.own(self.space.heap_bytes(&state))?;
                lease.push(&mut states, state)?;
            }
            cost = found.least;
            found.ending()
        });
        Cheapest { cost, states, stopped: self.checked(result).err(), stats }
    }

    /// Counts the solutions of every length, exactly. That takes linear time unless a cycle lies
    /// on the way to a goal: then it counts those that repeat no state, one by one.
    ///
    /// ```
    /// let stairs = |&n: &u8| [n + 1, n + 2].into_iter().filter(|&next| next <= 100);
    /// let space = tremaux::from_fn(0, stairs, |&n| n == 100);
    /// let count = tremaux::Search::new(&space).count_all();
    /// assert_eq!(count.solutions.to_string(), "573147844013817084101");
    /// ```
    pub fn count_all(&self) -> Count {
        self.count_any(None)
    }

    pub(crate) fn count_any(&self, enough: Option<u64>) -> Count {
        match self.run(|problem| (problem.solution_length(), problem.shape())).0 {
            (Some(_), _) => self.count_shortest(enough),
            (_, Shape::Tree) => self.count_in_tree(enough),
            _ => self.count_in_graph(None, enough),
        }
    }

    pub(crate) fn count_in_graph(
        &self,
        estimate: Estimate<'_, S::State>,
        enough: Option<u64>,
    ) -> Count {
        let mut solutions = BigUint::ZERO;
        let (result, stats) = self.run(|problem| {
            let (found, graph) = Paths::<S, M::Encoding>::find(problem, estimate, false)?;
            let ending = found.ending();
            drop(found);
            if let Some(count) = graph.count(problem.monitor)? {
                solutions = count;
                return ending;
            }
            let mut walked = 0_u64;
            let result = graph.each(problem.monitor, &mut |_, _| {
                walked += 1;
                if Some(walked) == enough {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            solutions = walked.into();
            result.and(ending)
        });
        self.counted(solutions, enough, result, stats)
    }

    pub(crate) fn each_in_graph(
        &self,
        estimate: Estimate<'_, S::State>,
        visit: &mut dyn FnMut(&Solution<S::Move>) -> ControlFlow<()>,
    ) -> Count {
        let mut solutions = 0_u64;
        let (result, stats) = self.run(|problem| {
            let (found, graph) = Paths::<S, M::Encoding>::find(problem, estimate, true)?;
            self.checked(Ok(()))?;
            let mut solution = Solution::new(Vec::new(), found.least.unwrap_or(0), !found.was_cut);
            graph.each(problem.monitor, &mut |start, steps| {
                solution.moves.clear();
                solution.moves.extend(steps.iter().map(|&step| found.moves[step as usize].clone()));
                (solution.start, solutions) = (start, solutions + 1);
                visit(&solution)
            })?;
            found.ending()
        });
        self.counted(solutions.into(), None, result, stats)
    }
}

#[derive(Clone, Copy)]
struct Label {
    cost: u64,
    depth: u32,
    is_closed: bool,
}

/// The states that were searched, and the moves between them.
struct Paths<S: StateSpace, E: Encoding<S>> {
    tree: Tree<S, E, Label>,
    /// Each move that was a cheapest way to its state when it was met: its parent, its child,
    /// and the cost of the path that it ends.
    edges: Vec<(Node, Node, u64)>,
    /// The move of each edge, if they are to be listed.
    moves: Vec<S::Move>,
    goals: Vec<u32>,
    least: Option<u64>,
    was_cut: bool,
    overflowed: bool,
    lease: Lease,
}

impl<S: StateSpace, E: Encoding<S>> Paths<S, E> {
    fn find(
        problem: Problem<'_, S>,
        estimate: Estimate<'_, S::State>,
        keeps_moves: bool,
    ) -> Result<(Self, SolutionGraph), StopReason> {
        let monitor = problem.monitor;
        let mut paths = Self {
            tree: Tree::new(monitor),
            edges: Vec::new(),
            moves: Vec::new(),
            goals: Vec::new(),
            least: None,
            was_cut: false,
            overflowed: false,
            lease: monitor.lease(),
        };
        let starts = paths.search(problem, estimate, keeps_moves)?;
        let (mut lease, mut tight) = (monitor.lease(), Vec::new());
        for (step, &(parent, child, cost)) in (0..).zip(&paths.edges) {
            if cost == paths.tree[child].cost {
                lease.push(&mut tight, [parent.0, child.0, step])?;
            }
        }
        let graph = SolutionGraph::new(monitor, (starts, paths.tree.len()), &paths.goals, &tight)?;
        Ok((paths, graph))
    }

    fn ending(&self) -> Result<(), StopReason> {
        match (self.was_cut, self.overflowed && self.least.is_none()) {
            (true, _) => Err(StopReason::Depth),
            (_, true) => Err(StopReason::CostOverflow),
            _ => Ok(()),
        }
    }

    /// Returns how many starts there are. States are real, not canonical, and so are the paths.
    fn search(
        &mut self,
        problem: Problem<'_, S>,
        estimate: Estimate<'_, S::State>,
        keeps_moves: bool,
    ) -> Result<usize, StopReason> {
        let (space, monitor) = (problem.space, problem.monitor);
        let (mut meter, mut children) = (monitor.meter(), Children::new(monitor));
        let mut open = OpenList::new(monitor, estimate.is_none());
        let is_hopeless = matches!(problem.trivial_verdict(), Some(Verdict::Unsolvable));
        for start in problem.starts().filter(|_| !is_hopeless) {
            self.relax(
                space,
                estimate,
                &mut open,
                start,
                Label { cost: 0, depth: 0, is_closed: false },
            )?;
        }
        let starts = self.tree.len();
        while let Some((total, parent)) =
            open.pop().filter(|&(total, _)| self.least.is_none_or(|least| total <= least))
        {
            let Label { cost, depth, is_closed } = self.tree[parent];
            self.tree[parent].is_closed = true;
            if is_closed {
                continue;
            }
            monitor.reached(if estimate.is_some() { total } else { depth.into() });
            if self.tree.with_state(space, parent, |state| space.is_goal(state)) {
                self.least = Some(cost);
                self.lease.push(&mut self.goals, parent.0)?;
                continue;
            }
            if depth as usize >= monitor.depth_limit() {
                self.was_cut = true;
                continue;
            }
            meter.expand()?;
            self.tree.with_state(space, parent, |state| {
                space.successors(state, |step, child| {
                    meter.generated(1);
                    match cost.checked_add(estimate.map_or(0, |_| cost_of(space, state, &step))) {
                        _ if problem.is_dead_end(&child) => {}
                        Some(cost) => {
                            children.push(heap_bytes_with_move(space, &child), (step, child, cost))
                        }
                        None => self.overflowed = true,
                    }
                });
            });
            for (step, state, cost) in children.drain()? {
                let move_bytes = heap_bytes_with_move(space, &state) - space.heap_bytes(&state);
                let label = Label { cost, depth: depth + 1, is_closed: false };
                let child = self.relax(space, estimate, &mut open, state, label)?;
                if cost == self.tree[child].cost {
                    if self.edges.len() == u32::MAX as usize {
                        return Err(StopReason::Memory);
                    }
                    self.lease.push(&mut self.edges, (parent, child, cost))?;
                    if keeps_moves {
                        self.lease.own(move_bytes)?;
                        self.lease.push(&mut self.moves, step)?;
                    }
                }
            }
        }
        Ok(starts)
    }

    fn relax(
        &mut self,
        space: &S,
        estimate: Estimate<'_, S::State>,
        open: &mut OpenList,
        state: S::State,
        label: Label,
    ) -> Result<Node, StopReason> {
        let (node, is_new) = self.tree.add(space, HashedState::new(space, state), None, label)?;
        if is_new || label.cost < self.tree[node].cost {
            self.tree[node] = label;
            let left = estimate.map_or(0, |estimate| self.tree.with_state(space, node, estimate));
            match label.cost.checked_add(left) {
                _ if left == NO_SOLUTION => {}
                Some(total) => open.push(total, label.depth.into(), node)?,
                None => self.overflowed = true,
            }
        }
        Ok(node)
    }
}
