//! Breadth-first search. For any state, the order in which a tree first saw its states is the
//! queue. Packed states go to [delayed duplicate detection](crate::external).

use std::ops::Range;

use crate::{
    Heuristic, Meter, Outcome, Packed, Search, StateSpace, StopReason, Verdict, external,
    heuristic::Zero,
    mode::{ByMode, Mode, Shareable},
    search::{Context, Problem, Strategy, StrategyInfo, Threads},
    space::has_unit_costs,
    store::{AsState, Children, HashedState, Node, Tree},
};

pub(crate) struct Bfs;

impl Strategy for Bfs {
    const INFO: StrategyInfo = StrategyInfo::new("bfs", "the fewest moves, keeping every state")
        .blind()
        .threads(Threads::IfPacked);

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        _: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        Ok(context.dispatch(FewestMoves(context.problem)))
    }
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
        self.solve_by(|context| Bfs::solve(context, &Zero))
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
            None => external::solve(self.0),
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
            if let Some(goal) = reached.expand(&mut meter, layer.clone())? {
                return problem
                    .path_to(&reached.tree, goal, has_unit_costs::<S>())
                    .map(Verdict::Solved);
            }
            (layer, depth) = (layer.end..reached.len(), depth + 1);
            problem.monitor.reached(depth as u64);
        }
        Ok(Verdict::Unsolvable)
    };
    search().unwrap_or_else(|reason| problem.stopped_before(depth + 1, reason))
}

/// Each state so far, below the state that it was first reached from.
struct Reached<'a, S: StateSpace> {
    problem: Problem<'a, S>,
    tree: Tree<S, AsState, ()>,
    /// Each with its parent, and the cost of its move.
    children: Children<(HashedState<S, AsState>, (Node, u64))>,
}

impl<'a, S: StateSpace> Reached<'a, S> {
    /// Only the starts.
    fn new(problem: Problem<'a, S>) -> Result<Self, StopReason> {
        let space = problem.space;
        let mut tree = Tree::new(problem.monitor);
        for start in problem.starts() {
            tree.add(space, HashedState::new(space, problem.canonical(start)), None, ())?;
        }
        Ok(Self { problem, tree, children: Children::new(problem.monitor) })
    }

    fn len(&self) -> usize {
        self.tree.len()
    }

    /// Adds the successors of the states numbered `parents`, up to the first goal.
    fn expand(
        &mut self,
        meter: &mut Meter<'_>,
        parents: Range<usize>,
    ) -> Result<Option<Node>, StopReason> {
        let problem = self.problem;
        let space = self.problem.space;
        for parent in (parents.start as u32..parents.end as u32).map(Node) {
            if let Err(reason) = meter.expand() {
                return self.store()?.ok_or(reason).map(Some);
            }
            meter.generated(self.tree.with_state(space, parent, |state| {
                problem.priced_children(
                    state,
                    #[inline(always)]
                    |child, cost| {
                        let child = HashedState::new(space, child);
                        self.children.push(child.heap_bytes(space), (child, (parent, cost)));
                    },
                )
            }));
            // Only a large table has cache misses to overlap.
            if (!self.tree.is_large() || self.children.is_due())
                && let Some(goal) = self.store()?
            {
                return Ok(Some(goal));
            }
        }
        self.store()
    }

    #[inline(always)]
    fn store(&mut self) -> Result<Option<Node>, StopReason> {
        let space = self.problem.space;
        let tree = &mut self.tree;
        let mut goal = None;
        let keeps_costs = Tree::<S, AsState, ()>::keeps_step_costs();
        tree.prefetch(&self.children);
        for (child, (parent, cost)) in self.children.drain()? {
            let (node, is_new) = tree.add(space, child, Some((parent, cost)), ())?;
            if is_new
                && goal.is_none()
                && tree.with_state(space, node, |state| space.is_goal(state))
            {
                goal = Some(node);
                if !keeps_costs {
                    break;
                }
            } else if keeps_costs
                && cost < tree.step_cost(node)
                && tree.parent(node) == Some(parent)
            {
                // Of two moves between the same states, a solution takes the cheaper.
                tree.set_parent(node, Some((parent, cost)));
            }
        }
        Ok(goal)
    }
}
