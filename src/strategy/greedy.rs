//! Greedy best-first search: always the state that looks nearest to a goal, whatever it cost to
//! reach. It uses only what a strategy outside this crate can.

use crate::{
    Heuristic, Outcome, Search, StateSpace, StopReason, Verdict,
    mode::Mode,
    search::{Context, NodeTable, Strategy, StrategyInfo},
};

pub(crate) struct Greedy;

impl Strategy for Greedy {
    const INFO: StrategyInfo =
        StrategyInfo::new("greedy", "any solution, by the estimate alone").informed();

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        let mut nodes = context.node_table();
        search(context, heuristic, &mut nodes).inspect_err(|_| context.keep_closest(&nodes))
    }
}

fn search<S: StateSpace, M: Mode<S>>(
    context: &Context<'_, S, M>,
    heuristic: &impl Heuristic<S>,
    nodes: &mut NodeTable<'_, S, M>,
) -> Result<Verdict<S::Move>, StopReason> {
    let mut meter = context.meter();
    let mut open = context.open_list();
    for start in context.starts() {
        if let Some(node) = nodes.add_start(start)?
            && let Some(estimate) = nodes.estimate(heuristic, node)
        {
            open.push(estimate, 0, node)?;
        }
    }
    context.prove(open.peek().unwrap_or(0));
    while let Some((_, node)) = open.pop() {
        if nodes.is_goal(node) {
            return nodes.solution(node, context.is_any_solution_optimal()).map(Verdict::Solved);
        }
        // A cheaper path to a known state is kept, but is no reason to expand it again.
        let mut unqueued = nodes.len();
        nodes.expand(&mut meter, node, |nodes, child| {
            if child.index() < unqueued {
                return Ok(());
            }
            unqueued += 1;
            let estimate = nodes.estimate(heuristic, child);
            estimate.map_or(Ok(()), |estimate| open.push(estimate, 0, child))
        })?;
    }
    nodes.exhausted()
}

impl<S: StateSpace, M: Mode<S>> Search<'_, S, M> {
    /// Greedy best-first search: often the quickest way to some solution, which may be far from
    /// the best. It keeps every state that it meets.
    ///
    /// ```
    /// let space = tremaux::from_fn(0_u64, |&n| [n + 1, n + 7], |&n| n == 30);
    /// let outcome = tremaux::Search::new(&space).greedy(&|&n: &u64| n.abs_diff(30));
    /// assert_eq!(outcome.solution().unwrap().moves, [7, 14, 21, 28, 29, 30]);
    /// ```
    pub fn greedy(&self, heuristic: &impl Heuristic<S>) -> Outcome<S::Move> {
        self.solve_by(|context| Greedy::solve(context, heuristic))
    }
}
