//! The `phases` strategy. A longer first phase often allows a shorter second, so each phase tries
//! many of its solutions, shortest first. The work goes in rounds, and each round tries more
//! solutions with more nodes than the last. Only nodes are counted and the tables' sizes are fixed,
//! so the answer does not depend on the cache or the clock.

use std::ops::ControlFlow;

use tremaux::{
    Heuristic, Limits, Solution, StateSpace, StopReason, Verdict, mode::Mode, plugin::Budget,
    strategy::Context,
};

use super::{Chain, Phase};
use crate::{moves::spell, names::Power, perimeter::HasPerimeter, solvable::Effort, space::Twisty};

/// For each phase, and for the optimal search. Less is taken if memory is short.
const TABLE_BYTES: usize = 8 << 20;
/// Solves a very short scramble before any large table is built.
const QUICK_ATTEMPT: Attempt = Attempt { table_bytes: 1 << 15, nodes: 1 << 12 };
/// Enough for any cube that is 12 moves from solved.
const FULL_ATTEMPT: Attempt = Attempt { table_bytes: TABLE_BYTES, nodes: 200_000 };
/// For one search of a phase in the first round.
const FIRST_NODES: u64 = 1 << 12;
/// What the solutions and the nodes are multiplied by from one round to the next.
const GROWTH: u64 = 4;
/// The nodes that are spent on improving a solution, unless a limit says how many.
const IMPROVING_NODES: u64 = 200_000;

/// A bounded search for an optimal solution.
#[derive(Clone, Copy)]
struct Attempt {
    table_bytes: usize,
    nodes: u64,
}

struct Rounds<'a, W: HasPerimeter, M> {
    context: &'a Context<'a, Twisty<W>, M>,
    phases: &'a [Phase<W>],
    perimeters: &'a [W::Perimeter],
    /// The searched moves that have led to the current phase.
    path: Vec<u16>,
    /// What one search of a phase may try in this round.
    solutions_per_search: u64,
    nodes_per_search: u64,
    /// In all rounds so far.
    nodes: u64,
    /// The value of `nodes` at which this round ends.
    end_of_round: u64,
    /// Whether the last round left anything untried.
    has_untried: bool,
}

pub(crate) fn solve<W: HasPerimeter, M: Mode<Twisty<W>>>(
    context: &Context<'_, Twisty<W>, M>,
    chain: &Chain<W>,
) -> Result<Verdict<u16>, StopReason> {
    let phases = &chain.phases[..];
    // Half of the memory is left for building the tables, and for the searches.
    let share = context.memory_limit().map_or(usize::MAX, |limit| limit / (2 * phases.len() + 4));
    let table_bytes = TABLE_BYTES.min(1 << share.max(1).ilog2());
    if let Some(verdict) = QUICK_ATTEMPT.run(context, table_bytes)? {
        return Ok(verdict);
    }
    let perimeter = |phase: &Phase<W>| {
        W::perimeter(&Twisty::solved(&phase.masked), &context.tables(), Some(table_bytes))
    };
    let mut rounds = Rounds {
        context,
        phases,
        perimeters: &phases.iter().map(perimeter).collect::<Result<Vec<_>, _>>()?,
        path: Vec::new(),
        solutions_per_search: 1,
        nodes_per_search: FIRST_NODES,
        nodes: 0,
        end_of_round: 0,
        has_untried: true,
    };
    while context.best_cost().is_none() && rounds.has_untried {
        rounds.next(u64::MAX)?;
    }
    if let Some(verdict) = FULL_ATTEMPT.run(context, table_bytes)? {
        return Ok(verdict);
    }
    let most_nodes = if context.has_deadline() { u64::MAX } else { rounds.nodes + IMPROVING_NODES };
    while rounds.nodes < most_nodes && rounds.has_untried {
        rounds.next(most_nodes)?;
    }
    Err(if context.meter().depth_limit().is_some() { StopReason::Depth } else { StopReason::Width })
}

impl Attempt {
    /// The verdict, if IDA* reaches one. Its table takes at most `most_bytes`.
    fn run<W: HasPerimeter, M: Mode<Twisty<W>>>(
        self,
        context: &Context<'_, Twisty<W>, M>,
        most_bytes: usize,
    ) -> Result<Option<Verdict<u16>>, StopReason> {
        let bytes = self.table_bytes.min(most_bytes);
        let perimeter = W::perimeter(context.space(), &context.tables(), Some(bytes))?;
        let search = context.search(context.space())?.limits(Limits::new().nodes(self.nodes));
        let verdict = search.idastar(&perimeter).verdict;
        let Verdict::Stopped { reason, lower_bound } = verdict else { return Ok(Some(verdict)) };
        context.prove(lower_bound);
        if reason != StopReason::Nodes {
            return Err(reason);
        }
        if context.best_cost() == Some(lower_bound) {
            // Nothing is cheaper than the best solution, which the engine then calls optimal.
            return Ok(Some(Verdict::Unsolvable));
        }
        // This fails if the limit that was met was the user's, and not the attempt's.
        context.meter().expand()?;
        Ok(None)
    }
}

impl<W: HasPerimeter, M: Mode<Twisty<W>>> Rounds<'_, W, M> {
    /// Runs one round, which ends early if the nodes of all rounds reach `most_nodes`.
    fn next(&mut self, most_nodes: u64) -> Result<(), StopReason> {
        let allowed = self.nodes_per_search.saturating_mul(2 * self.phases.len() as u64);
        self.end_of_round = most_nodes.min(self.nodes.saturating_add(allowed));
        self.has_untried = false;
        self.complete(0, &self.context.space().start())?;
        self.solutions_per_search = self.solutions_per_search.saturating_mul(GROWTH);
        self.nodes_per_search = self.nodes_per_search.saturating_mul(GROWTH);
        Ok(())
    }

    /// How many moves may follow the path in a better solution, or `None` if it is too long already.
    fn moves_left(&self) -> Option<u64> {
        let limit = self.context.meter().depth_limit().map_or(u64::MAX, |moves| moves as u64);
        self.context.best_cost().map_or(limit, |best| best - 1).checked_sub(self.path.len() as u64)
    }

    /// Tries to improve on the best solution, from a `state` at which phase `index` begins.
    fn complete(&mut self, index: usize, state: &W::State) -> Result<(), StopReason> {
        let context = self.context;
        let Some(moves_left) = self.moves_left() else { return Ok(()) };
        let Some(phase) = self.phases.get(index) else {
            let moves = merged(context.space(), &self.path);
            let cost = moves.len() as u64;
            context.improve(Solution::new(moves, cost, false));
            return Ok(());
        };
        context.meter().expand()?;
        self.nodes += 1;
        let position = &context.space().compiled.position(state);
        let space = Twisty::new(&phase.masked, &phase.mask.apply(position));
        let perimeter = &self.perimeters[index];
        if perimeter.estimate(&space, &space.start()).0 > moves_left {
            return Ok(());
        }
        // A mask can hide a difference that the subgroup cannot mend, such as parity.
        if let Some(solvability) = &phase.solvability
            && solvability.rules_out(position, Effort::Quick, &Budget::default())?
        {
            return Ok(());
        }
        let mut tried = 0;
        let mut result = Ok(());
        let length = self.path.len();
        let search = context.search(&space)?.limits(Limits::new().nodes(self.nodes_per_search));
        let count = search.each_rising(perimeter, moves_left, |solution, bound| {
            for &step in &solution.moves {
                self.path.extend(&phase.spellings[usize::from(step)]);
            }
            let next = context.space().compiled.after(state, &self.path[length..]);
            result = self.complete(index + 1, &next);
            self.path.truncate(length);
            tried += 1;
            let moves_left = self.moves_left().filter(|&left| left >= solution.cost);
            let (Ok(()), Some(moves_left)) = (result, moves_left) else {
                return ControlFlow::Break(());
            };
            if tried == self.solutions_per_search || self.nodes >= self.end_of_round {
                self.has_untried = true;
                return ControlFlow::Break(());
            }
            *bound = moves_left;
            ControlFlow::Continue(())
        });
        self.nodes += count.stats.expanded;
        match count.stopped {
            Some(StopReason::Nodes) => self.has_untried = true,
            Some(StopReason::Memory) => return Err(StopReason::Memory),
            _ => {}
        }
        result?;
        // This fails if the search was stopped by one of the user's limits.
        context.meter().expand()
    }
}

/// `path` with neighbouring powers of one move joined, as where one phase meets the next.
fn merged<W: HasPerimeter>(space: &Twisty<W>, path: &[u16]) -> Vec<u16> {
    let moves = &space.compiled.rules.moves;
    let names = &space.compiled.tws.names;
    let mut powers: Vec<Power> = Vec::new();
    for Power { of, times } in path.iter().map(|&step| moves[usize::from(step)].power) {
        let before = powers.pop_if(|last| last.of == of).map_or(0, |last| last.times);
        let times = (before + times) % names.all[of].order;
        powers.extend((times != 0).then_some(Power { of, times }));
    }
    powers.into_iter().filter_map(|power| spell(names, moves, power)).flatten().collect()
}
