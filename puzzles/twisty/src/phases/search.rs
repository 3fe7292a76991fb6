//! The `phases` strategy. A longer start often has a shorter end, so each phase tries many of its
//! solutions, shortest first. It works in rounds, each wider and allowed more nodes than the last.
//! Only nodes are counted and the tables' sizes are fixed, so the cache and the clock have no say.

use std::ops::ControlFlow;

use tremaux::{
    Heuristic, Limits, Solution, StateSpace, StopReason, Verdict, mode::Mode, strategy::Context,
};

use super::{Chain, Phase};
use crate::{moves::spell, names::Power, perimeter::HasPerimeter, space::Twisty};

/// For each phase, and for the optimal search. Less is taken if memory is short.
const TABLE_BYTES: usize = 8 << 20;
/// The table and the nodes for an optimal search that costs next to nothing.
const GLANCE: (usize, u64) = (1 << 15, 1 << 12);
/// Enough for any cube that is 12 moves from solved.
const OPTIMAL_NODES: u64 = 200_000;
/// The nodes for one search in the first round.
const FIRST_EFFORT: u64 = 1 << 12;
const GROWTH: u64 = 4;
/// The nodes that are spent on improving a solution, unless a limit says how many.
const USUAL_WORK: u64 = 200_000;

struct Run<'a, W: HasPerimeter, M> {
    context: &'a Context<'a, Twisty<W>, M>,
    phases: &'a [Phase<W>],
    perimeters: &'a [W::Perimeter],
    /// The searched moves that have led to the current phase.
    path: Vec<u16>,
    /// The solutions that a phase may try, and the nodes that it may take.
    width: u64,
    effort: u64,
    /// The nodes so far, and at which the round ends.
    work: u64,
    most_work: u64,
    /// Whether this round has left anything untried.
    is_partial: bool,
}

pub(crate) fn solve<W: HasPerimeter, M: Mode<Twisty<W>>>(
    context: &Context<'_, Twisty<W>, M>,
    chain: &Chain<W>,
) -> Result<Verdict<u16>, StopReason> {
    let share =
        context.memory_limit().map_or(usize::MAX, |limit| limit / (2 * chain.moves.len() + 4));
    let bytes = TABLE_BYTES.min(1 << share.max(1).ilog2());
    if let Some(verdict) = optimal(context, (bytes.min(GLANCE.0), GLANCE.1))? {
        return Ok(verdict);
    }
    let phases = chain.phases(&context.space().compiled);
    let perimeter = |phase: &Phase<W>| {
        W::perimeter(&Twisty::solved(&phase.masked), &context.tables(), Some(bytes))
    };
    let perimeters = &phases.iter().map(perimeter).collect::<Result<Vec<_>, _>>()?;
    let path = Vec::new();
    let width = 1;
    let effort = FIRST_EFFORT;
    let mut run = Run {
        context,
        phases,
        perimeters,
        path,
        width,
        effort,
        work: 0,
        most_work: 0,
        is_partial: true,
    };
    while context.best_cost().is_none() && run.is_partial {
        run.round(u64::MAX)?;
    }
    if let Some(verdict) = optimal(context, (bytes, OPTIMAL_NODES))? {
        return Ok(verdict);
    }
    let most = if context.has_deadline() { u64::MAX } else { run.work + USUAL_WORK };
    while run.work < most && run.is_partial {
        run.round(most)?;
    }
    Err(if context.meter().depth_limit().is_some() { StopReason::Depth } else { StopReason::Width })
}

/// The verdict, if IDA* reaches one with a table of so many bytes, in so many nodes.
fn optimal<W: HasPerimeter, M: Mode<Twisty<W>>>(
    context: &Context<'_, Twisty<W>, M>,
    (bytes, nodes): (usize, u64),
) -> Result<Option<Verdict<u16>>, StopReason> {
    let perimeter = W::perimeter(context.space(), &context.tables(), Some(bytes))?;
    let outcome =
        context.search(context.space())?.limits(Limits::new().nodes(nodes)).idastar(&perimeter);
    let Verdict::Stopped { reason, lower_bound } = outcome.verdict else {
        return Ok(Some(outcome.verdict));
    };
    context.prove(lower_bound);
    match reason {
        StopReason::Nodes if context.best_cost() == Some(lower_bound) => {
            Ok(Some(Verdict::Unsolvable))
        }
        // This fails if it was the user's limit that was met.
        StopReason::Nodes => context.meter().expand().map(|()| None),
        _ => Err(reason),
    }
}

impl<W: HasPerimeter, M: Mode<Twisty<W>>> Run<'_, W, M> {
    fn round(&mut self, most_work: u64) -> Result<(), StopReason> {
        let allowed = self.effort.saturating_mul(2 * self.phases.len() as u64);
        (self.most_work, self.is_partial) =
            (most_work.min(self.work.saturating_add(allowed)), false);
        self.complete(0, &self.context.space().start())?;
        (self.width, self.effort) =
            (self.width.saturating_mul(GROWTH), self.effort.saturating_mul(GROWTH));
        Ok(())
    }

    /// The moves that may still follow the path, if any may.
    fn room(&self) -> Option<u64> {
        let limit = self.context.meter().depth_limit().map_or(u64::MAX, |moves| moves as u64);
        self.context.best_cost().map_or(limit, |best| best - 1).checked_sub(self.path.len() as u64)
    }

    /// Tries to improve on the best solution, from a `state` at which phase `index` begins.
    fn complete(&mut self, index: usize, state: &W::State) -> Result<(), StopReason> {
        let (context, Some(room)) = (self.context, self.room()) else { return Ok(()) };
        let Some(phase) = self.phases.get(index) else {
            let moves = merged(context.space(), &self.path);
            let cost = moves.len() as u64;
            context.improve(Solution::new(moves, cost, false));
            return Ok(());
        };
        context.meter().expand()?;
        self.work += 1;
        let position = &context.space().compiled.position(state);
        let space = Twisty::new(&phase.masked, &phase.mask.apply(position), true);
        let perimeter = &self.perimeters[index];
        // A mask can hide a difference that the subgroup cannot mend, such as parity.
        if perimeter.estimate(&space, &space.start()).0 > room
            || index > 0 && phase.whole.solvability().rules_out(position)
        {
            return Ok(());
        }
        let mut tried = 0;
        let mut result = Ok(());
        let length = self.path.len();
        let search = context.search(&space)?.limits(Limits::new().nodes(self.effort));
        let count = search.each_rising(perimeter, room, |solution, bound| {
            self.path
                .extend(solution.moves.iter().flat_map(|&it| &phase.spellings[usize::from(it)]));
            let next = context.space().compiled.after(state, &self.path[length..]);
            result = self.complete(index + 1, &next);
            self.path.truncate(length);
            tried += 1;
            match self.room().filter(|&room| result.is_ok() && room >= solution.cost) {
                Some(_) if tried == self.width || self.work >= self.most_work => {
                    self.is_partial = true
                }
                Some(room) => {
                    *bound = room;
                    return ControlFlow::Continue(());
                }
                None => {}
            }
            ControlFlow::Break(())
        });
        self.work += count.stats.expanded;
        match count.stopped {
            Some(StopReason::Nodes) => self.is_partial = true,
            Some(reason @ StopReason::Memory) => return Err(reason),
            _ => {}
        }
        // This fails if it was one of the user's limits that was met.
        result.and_then(|()| context.meter().expand())
    }
}

/// `path` with neighbouring powers of one move joined, as where one phase meets the next.
fn merged<W: HasPerimeter>(space: &Twisty<W>, path: &[u16]) -> Vec<u16> {
    let moves = &space.compiled.rules.moves;
    let names = &space.compiled.style.tws.names;
    let mut powers: Vec<Power> = Vec::new();
    for Power { of, times } in path.iter().map(|&step| moves[usize::from(step)].power) {
        let before = powers.pop_if(|last| last.of == of).map_or(0, |last| last.times);
        let times = (before + times) % names.all[of].order;
        powers.extend((times != 0).then_some(Power { of, times }));
    }
    powers.into_iter().filter_map(|power| spell(names, moves, power)).flatten().collect()
}
