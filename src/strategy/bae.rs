//! BAE* (Sadhukhan 2013; Alcázar, Riddle and Barley 2020): A* from both ends, where each side also
//! uses the other's heuristic.
//!
//! The other side's heuristic underestimates the cost that this side has really spent to reach a
//! node. With consistent heuristics that error only grows along a path, so it can be added to the
//! node's priority. No unseen solution is then cheaper than the mean of the two least priorities.
//!
//! It uses only the public API.

use crate::{
    Backward, Heuristic, Outcome, Search, StateSpace, StopReason, Verdict,
    heuristic::NO_SOLUTION,
    mode::Mode,
    strategy::{Context, Direction, Node, OpenList, Strategy, StrategyInfo, TwoWayTable},
};

pub(crate) struct Bae;

impl Strategy for Bae {
    const INFO: StrategyInfo =
        StrategyInfo::new("bae", "the least cost, by consistent heuristics from both ends")
            .informed()
            .consistent()
            .backward();

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        // Without consistency the stopping rule proves nothing, and the answer is only a good one.
        let is_sound = heuristic.is_consistent() && context.is_estimate_to_start_consistent();
        let mut meter = context.meter();
        let mut nodes = context.two_way_table();
        let mut forward = Side { direction: Direction::Forward, open: context.open_list() };
        let mut backward = Side { direction: Direction::Backward, open: context.open_list() };
        for start in context.starts() {
            let root = nodes.add_root(Direction::Forward, start)?;
            root.map_or(Ok(()), |root| forward.queue(&nodes, heuristic, root))?;
        }
        context.goals(|goal| {
            let root = nodes.add_root(Direction::Backward, goal)?;
            root.map_or(Ok(()), |root| backward.queue(&nodes, heuristic, root))
        })?;
        while let Some(ahead) = forward.open.peek()
            && let Some(behind) = backward.open.peek()
        {
            // Costs are whole numbers, so the mean is rounded up.
            let unseen = (u128::from(ahead) + u128::from(behind)).div_ceil(2) as u64;
            if nodes.best_cost().is_some_and(|best| best <= unseen) {
                return nodes.verdict(is_sound);
            }
            if is_sound {
                context.prove(unseen);
                if context.is_past_depth_limit(unseen) {
                    return Err(StopReason::Depth);
                }
            }
            let is_forward = forward.open.len() <= backward.open.len();
            let side = if is_forward { &mut forward } else { &mut backward };
            if let Some((_, node)) = side.open.pop()
                && nodes.close(side.direction, node)
            {
                nodes.expand(side.direction, &mut meter, node, |nodes, next| {
                    side.queue(nodes, heuristic, next)
                })?;
            }
        }
        // One side has run dry, which proves the result with any admissible heuristics.
        nodes.verdict(true)
    }
}

struct Side {
    direction: Direction,
    open: OpenList,
}

impl Side {
    /// Queues a node that this side has just reached, unless it cannot be on a better solution.
    fn queue<S: StateSpace>(
        &mut self,
        nodes: &TwoWayTable<'_, S>,
        heuristic: &impl Heuristic<S>,
        node: Node,
    ) -> Result<(), StopReason> {
        let cost = nodes.cost(self.direction, node);
        let estimate = nodes.estimate(self.direction, heuristic, node);
        let total = cost.saturating_add(estimate);
        if estimate == NO_SOLUTION || nodes.best_cost().is_some_and(|best| best <= total) {
            return Ok(());
        }
        let error = cost.saturating_sub(nodes.estimate(self.direction.opposite(), heuristic, node));
        self.open.push(total.saturating_add(error), estimate, node)
    }
}

impl<S: Backward, M: Mode<S>> Search<'_, S, M> {
    /// BAE*: A* from both ends, which often expands far fewer states. Give it a
    /// [heuristic to the start](Self::heuristic_to_start) too. Its solution is proven optimal if
    /// both heuristics are declared [consistent](Heuristic::is_consistent).
    pub fn bae(&self, heuristic: &impl Heuristic<S>) -> Outcome<S::Move> {
        let outcome = self.clone().backward().solve::<Bae>(heuristic, &[]);
        outcome.expect("the search is backward, and no parameter is given")
    }
}
