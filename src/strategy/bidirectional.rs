//! Searches from the start and from the goals at once: breadth-first with unit costs, and
//! cheapest-first with weights. The first meeting need not be the best, so it goes on until no
//! path through both frontiers could be cheaper.

use crate::{
    Backward, Heuristic, Outcome, Search, StateSpace, StopReason, Verdict,
    heuristic::Zero,
    mode::Mode,
    strategy::{Context, Direction, Strategy, StrategyInfo},
};

pub(crate) struct Bidirectional;

impl Strategy for Bidirectional {
    const INFO: StrategyInfo =
        StrategyInfo::new("bidirectional", "the least cost, from both ends at once")
            .blind()
            .backward();

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        _: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        let mut meter = context.meter();
        let mut nodes = context.two_way_table();
        let mut forward = context.open_list().in_layers();
        let mut backward = context.open_list().in_layers();
        for start in context.starts() {
            if let Some(node) = nodes.add_root(Direction::Forward, start)? {
                forward.push(0, 0, node)?;
            }
        }
        context.goals(|goal| match nodes.add_root(Direction::Backward, goal)? {
            Some(node) => backward.push(0, 0, node),
            None => Ok(()),
        })?;
        while let Some(ahead) = forward.peek()
            && let Some(behind) = backward.peek()
        {
            // An unseen path runs through an open state of each side, at least one move apart.
            let unseen =
                ahead.saturating_add(behind).saturating_add(context.has_unit_costs().into());
            if nodes.best_cost().is_some_and(|best| best <= unseen) {
                break;
            }
            context.prove(unseen);
            if context.is_past_depth_limit(unseen) {
                return Err(StopReason::Depth);
            }
            // The bound rises only when a side finishes a cost, so finish the smaller side's.
            let is_forward = forward.len() <= backward.len();
            let direction = if is_forward { Direction::Forward } else { Direction::Backward };
            let open = if is_forward { &mut forward } else { &mut backward };
            let cost = open.peek();
            while open.peek() == cost
                && nodes.best_cost().is_none_or(|best| best > unseen)
                && let Some((_, node)) = open.pop()
            {
                if nodes.close(direction, node) {
                    nodes.expand(direction, &mut meter, node, |nodes, next| {
                        open.push(nodes.cost(direction, next), 0, next)
                    })?;
                }
            }
        }
        nodes.verdict(true)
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
        self.clone().backward().solve_by(|context| Bidirectional::solve(context, &Zero))
    }
}
