//! Beam search: breadth-first, keeping only the most promising states of each layer.
//! It is quick, and proves nothing once it has dropped a state.

use std::iter;

use super::Context;
use crate::{
    StateSpace, StopReason, Verdict,
    heuristic::Heuristic,
    space::{cost_of, has_unit_costs},
    store::HashedTable,
};

#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    cost: u64,
}

pub(crate) fn solve<S: StateSpace, H: Heuristic<S>>(
    context: Context<'_, S>,
    heuristic: &H,
    width: usize,
) -> Verdict<S::Move> {
    let mut beam = Beam {
        context,
        heuristic,
        width,
        kept: HashedTable::new(context.monitor),
        lost: None,
        whole_depth: 0,
    };
    let reason = match beam.find_goal() {
        Ok(Some(goal)) => {
            let back =
                iter::successors(Some(goal), |&index| Some(beam.kept[index].parent as usize));
            let path: Vec<_> = back.take_while(|&index| index != 0).collect();
            let path = path.into_iter().rev().map(|index| beam.kept.state(index).clone());
            // Where all solutions are equally long, any is a shortest.
            return context
                .follow(path, has_unit_costs::<S>() && context.space.solution_length().is_some());
        }
        Ok(None) => match beam.lost {
            Some(reason) => reason,
            None => return Verdict::Unsolvable,
        },
        Err(reason) => reason,
    };
    let by_layers = if has_unit_costs::<S>() { beam.whole_depth as u64 + 1 } else { 0 };
    let lower_bound = heuristic.estimate(context.space, &context.space.start()).0.max(by_layers);
    Verdict::Stopped { reason, lower_bound }
}

struct Beam<'a, S: StateSpace, H> {
    context: Context<'a, S>,
    heuristic: &'a H,
    width: usize,
    /// The states of every layer, so that the beam never goes round in a circle.
    kept: HashedTable<S::State, Link>,
    /// Why some state was dropped.
    lost: Option<StopReason>,
    /// The last layer that was seen whole and held no goal.
    whole_depth: usize,
}

impl<S: StateSpace, H: Heuristic<S>> Beam<'_, S, H> {
    fn find_goal(&mut self) -> Result<Option<usize>, StopReason> {
        let (context, space) = (self.context, self.context.space);
        self.kept.add(space, context.canonical(space.start()), Link { parent: 0, cost: 0 })?;
        let (mut layer, mut depth) = (0..1, 0);
        while !layer.is_empty() {
            if depth == context.monitor.depth_limit() {
                return Err(StopReason::Depth);
            }
            depth += 1;
            context.monitor.reached(depth as u64);
            let candidates = self.candidates(layer.clone())?;
            let goals = candidates.iter().filter(|(state, _)| space.is_goal(state));
            if let Some((goal, &(link, _))) = goals.min_by_key(|(_, (link, _))| link.cost) {
                return Ok(Some(self.kept.add(space, goal.clone(), link)?.0));
            }
            if self.lost.is_none() {
                self.whole_depth = depth;
            }
            let mut lease = context.monitor.lease();
            let mut ranking = Vec::new();
            lease.room(&mut ranking, candidates.len())?;
            ranking.extend(candidates.values().map(|&(_, priority)| priority).zip(0..));
            if ranking.len() > self.width {
                self.lost = Some(StopReason::Width);
                ranking.select_nth_unstable(self.width);
                ranking.truncate(self.width);
            }
            // Selection's order is unspecified, and answers must not depend on it.
            ranking.sort_unstable();
            for (_, index) in ranking {
                self.kept.add(space, candidates.state(index).clone(), candidates[index].0)?;
            }
            layer = layer.end..self.kept.len();
        }
        Ok(None)
    }

    /// The layer's distinct new successors, each with its cheapest link and its priority.
    fn candidates(
        &mut self,
        layer: std::ops::Range<usize>,
    ) -> Result<HashedTable<S::State, (Link, u64)>, StopReason> {
        let (context, space) = (self.context, self.context.space);
        let (mut meter, mut candidates) =
            (context.monitor.meter(), HashedTable::new(context.monitor));
        let mut children = Vec::new();
        for parent in layer {
            meter.expand()?;
            let state = self.kept.state(parent);
            let (_, memo) = self.heuristic.estimate(space, state);
            space.successors(state, |step, child| children.push((step, child)));
            meter.generated(children.len() as u64);
            for (step, child) in children.drain(..).filter(|(_, child)| !context.is_dead_end(child))
            {
                let Some(cost) = self.kept[parent].cost.checked_add(cost_of(space, state, &step))
                else {
                    self.lost.get_or_insert(StopReason::CostOverflow);
                    continue;
                };
                let priority =
                    cost.saturating_add(self.heuristic.update(space, &memo, &step, &child).0);
                let (child, value) =
                    (context.canonical(child), (Link { parent: parent as u32, cost }, priority));
                if !self.kept.contains_key(&child) {
                    let (index, _) = candidates.add(space, child, value)?;
                    if cost < candidates[index].0.cost {
                        *candidates.value_mut(index) = value;
                    }
                }
            }
        }
        Ok(candidates)
    }
}
