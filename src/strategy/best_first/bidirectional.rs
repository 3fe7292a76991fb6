//! Searches from the start and from the goals at once: breadth-first with unit costs, and
//! cheapest-first with weights. The first meeting need not be the best, so it goes on until no
//! path through both frontiers could be cheaper.

use super::tree::{Origin, Tree, sought};
use crate::{
    Backward, Meter, StateSpace, StopReason, Verdict,
    space::{cost_of, has_unit_costs},
    store::{Form, OpenList, Sought},
    strategy::Context,
};

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

pub(crate) fn solve<S: Backward, F: Form<S>>(context: Context<'_, S>) -> Verdict<S::Move> {
    let side = || Side {
        tree: Tree::<S, F>::new(context.monitor),
        open: OpenList::new(context.monitor, has_unit_costs::<S>()),
    };
    let mut search = Search {
        context,
        sides: [side(), side()],
        best: None,
        proven: 0,
        proven_at_cut: None,
        overflowed: false,
    };
    let reason = match (search.run(), search.best) {
        (Ok(()), Some(best)) => {
            let [before, after] = [FORWARD, BACKWARD]
                .map(|side| search.sides[side].tree.lineage(context.space, best.nodes[side]));
            if before.len() + after.len() - 2 <= context.monitor.depth_limit() {
                let path = before.into_iter().rev().skip(1).chain(after.into_iter().skip(1));
                return context
                    .follow(path, search.proven_at_cut.is_none_or(|proven| best.cost <= proven));
            }
            search.proven = best.cost;
            StopReason::Depth
        }
        (Ok(()), None) if search.proven_at_cut.is_some() => StopReason::Depth,
        (Ok(()), None) if search.overflowed => StopReason::CostOverflow,
        (Ok(()), None) => return Verdict::Unsolvable,
        (Err(reason), _) => reason,
    };
    Verdict::Stopped {
        reason,
        lower_bound: search.proven.min(search.proven_at_cut.unwrap_or(u64::MAX)),
    }
}

struct Side<S: StateSpace, F: Form<S>> {
    tree: Tree<S, F>,
    open: OpenList,
}

/// A state that both sides have reached.
#[derive(Clone, Copy)]
struct Meeting {
    cost: u64,
    nodes: [u32; 2],
}

struct Search<'a, S: StateSpace, F: Form<S>> {
    context: Context<'a, S>,
    sides: [Side<S, F>; 2],
    best: Option<Meeting>,
    /// No solution costs less, unless the depth limit cut it.
    proven: u64,
    proven_at_cut: Option<u64>,
    overflowed: bool,
}

impl<S: Backward, F: Form<S>> Search<'_, S, F> {
    fn run(&mut self) -> Result<(), StopReason> {
        let (context, mut meter) = (self.context, self.context.monitor.meter());
        let mut result = self.offer(FORWARD, sought(context, context.space.start()), None, 0);
        context.space.goals(|goal| {
            result = result
                .and_then(|()| context.monitor.check())
                .and_then(|()| self.offer(BACKWARD, sought(context, goal), None, 0));
        });
        result?;
        let mut neighbours = Vec::new();
        while let [Some(ahead), Some(behind)] = self.sides.each_ref().map(|side| side.open.peek()) {
            // An unseen path runs through an open state of each side, at least one move apart.
            let unseen = ahead.saturating_add(behind).saturating_add(has_unit_costs::<S>().into());
            if self.best.is_some_and(|best| best.cost <= unseen) {
                break;
            }
            self.proven = unseen;
            context.monitor.reached(unseen);
            if has_unit_costs::<S>() && unseen > context.monitor.depth_limit() as u64 {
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
        neighbours: &mut Vec<(Sought<S, F>, u64)>,
    ) -> Result<(), StopReason> {
        let (context, Side { tree, open }) = (self.context, &mut self.sides[side]);
        let Some((so_far, node)) = open.pop().filter(|&(_, node)| tree.close(node)) else {
            return Ok(());
        };
        if tree.moves(node) >= context.monitor.depth_limit() {
            self.proven_at_cut.get_or_insert(self.proven);
            return Ok(());
        }
        meter.expand()?;
        let origin = tree.origin(node);
        tree.states.with_state(context.space, node, |state| {
            list_neighbours(context, side, state, neighbours)
        });
        meter.generated(neighbours.len() as u64);
        for Side { tree, .. } in &self.sides {
            tree.states.prefetch(neighbours.iter().map(|(state, _)| state.hash));
        }
        for (state, step_cost) in neighbours.drain(..) {
            match so_far.checked_add(step_cost) {
                Some(cost) => self.offer(side, state, Some(origin), cost)?,
                None => self.overflowed = true,
            }
        }
        Ok(())
    }

    fn offer(
        &mut self,
        side: usize,
        state: Sought<S, F>,
        origin: Option<Origin>,
        cost: u64,
    ) -> Result<(), StopReason> {
        let space = self.context.space;
        let across = self.sides[1 - side].tree.states.find(&state);
        let Some(node) = self.sides[side].tree.offer(space, state, origin, cost)? else {
            return Ok(());
        };
        if let Some(across) = across {
            let nodes = if side == FORWARD { [node, across] } else { [across, node] };
            match cost.checked_add(self.sides[1 - side].tree.cost(across)) {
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

/// Pushes each state one move away in the side's direction, with that move's cost.
fn list_neighbours<S: Backward, F: Form<S>>(
    context: Context<'_, S>,
    side: usize,
    state: &S::State,
    neighbours: &mut Vec<(Sought<S, F>, u64)>,
) {
    let space = context.space;
    if side == FORWARD {
        space.successors(state, |step, child| {
            if !context.is_dead_end(&child) {
                neighbours.push((sought(context, child), cost_of(space, state, &step)));
            }
        });
    } else {
        space.predecessors(state, |step, parent| {
            let cost = cost_of(space, &parent, &step);
            neighbours.push((sought(context, parent), cost));
        });
    }
}
