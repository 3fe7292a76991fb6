//! The default strategy for an instance, from its rules and a short look around its start.
//!
//! IDA* suits few duplicates, and A* many. But a search from both ends goes only half as deep as
//! either. A table that does not add up with others knows about as much as a blind search of its
//! size, and saves no more than that. So tables win only where they know several times as much.

use rustc_hash::FxHashSet;
use tremaux::{Backward, Heuristic, StateSpace};

use crate::{
    program::Program,
    space::{RuleCost, Space},
};

/// With more goals than this, a search is not begun from them unless that is asked for.
const FEW_GOALS: u32 = 10_000;
/// Where states branch freely, a search from both ends keeps about the square root of them all.
const FEW_ARRANGEMENTS: f64 = 1e9;
/// The states that are looked at, from each end.
const PROBED_STATES: usize = 2_000;
/// If each layer is not this many times the last, paths merge too often for a depth-first search.
const LEAST_GROWTH: f64 = 1.5;
/// About the states in the tables that are built to see whether tables help.
const MODEST_STATES: f64 = 30_000.0;
/// They must estimate this many times the depth of a blind search of so many states.
const LEAST_GAIN: f64 = 1.5;
const LEAST_GAIN_WITH_WHOLE_GOALS: f64 = 2.5;

/// The states around some others, in breadth-first order.
struct Probe<const W: usize> {
    seen: FxHashSet<[u64; W]>,
    /// The size of each complete layer.
    layers: Vec<usize>,
}

/// What suits an instance.
pub(crate) struct Choice {
    pub(crate) strategy: &'static str,
    /// False if the derived tables are known to be of little use.
    pub(crate) tables_help: bool,
}

pub(crate) fn choose<const W: usize, C: RuleCost>(space: &Space<W, C>) -> Choice {
    let rules = &space.rules;
    let has_few_goals = rules.backward.is_some() && rules.goal_states <= FEW_GOALS;
    let choice = |strategy| Choice { strategy, tables_help: true };
    let blind = choice(match (has_few_goals, rules.has_costs) {
        (true, _) => "bidirectional",
        (_, true) => "dijkstra",
        _ => "bfs",
    });

    // A search that meets a fault reports it, but a probe must not.
    let is_fault =
        |state: &_| rules.faults.as_ref().is_some_and(|it| it.first_match(state).is_some());
    let ends_search = |state: &_| space.is_goal(state) || is_fault(state);
    let Some(ahead) = Probe::new(vec![space.start()], &rules.forward, &ends_search) else {
        return blind;
    };
    let arrangements = space.abstraction().arrangements(rules);
    let has_few_arrangements = arrangements.is_some_and(|count| count <= FEW_ARRANGEMENTS);
    if let Some(backward) = rules.backward.as_ref().filter(|_| has_few_goals) {
        let mut goals = Vec::new();
        space.goals(|goal| goals.push(goal));
        let is_easy = || Probe::new(goals, backward, &|state| ahead.seen.contains(state)).is_none();
        if has_few_arrangements || is_easy() {
            return blind;
        }
    }
    let grows_fast = ahead.growth() >= LEAST_GROWTH;
    if arrangements.is_some() {
        // With costs, each iteration of IDA* would add only a few paths.
        let is_depth_first = grows_fast && !has_few_arrangements && !rules.has_costs;
        return choice(if is_depth_first { "idastar" } else { "astar" });
    }
    // Where layers grow slowly, half the depth is not many fewer states.
    if !has_few_goals || !grows_fast {
        return choice("astar");
    }
    let gain = modest_estimate_in_moves(space) / ahead.modest_depth();
    // A partial goal is many states, and the search from that end must begin with them all.
    let has_whole_goals = rules.goal_states as usize == rules.description.goals.len();
    if gain < LEAST_GAIN {
        Choice { tables_help: false, ..blind }
    } else if gain < LEAST_GAIN_WITH_WHOLE_GOALS && has_whole_goals {
        blind
    } else {
        choice("astar")
    }
}

/// How many moves from a goal small tables put the start.
fn modest_estimate_in_moves<const W: usize, C: RuleCost>(space: &Space<W, C>) -> f64 {
    // A cheapest path is mostly made of cheap moves.
    let mut costs = space.rules.description.costs.clone();
    let lower_quartile = costs.len() / 4;
    let usual_cost = f64::from(*costs.select_nth_unstable(lower_quartile).1).max(1.0);
    let heuristic = space.abstraction().modest_heuristic();
    heuristic.map_or(0, |heuristic| heuristic.value(space, &space.start())) as f64 / usual_cost
}

impl<const W: usize> Probe<W> {
    /// Follows `program` from the states of `layer`. It is `None` if it meets a target,
    /// or runs out of states.
    fn new(
        mut layer: Vec<[u64; W]>,
        program: &Program,
        is_target: &dyn Fn(&[u64; W]) -> bool,
    ) -> Option<Self> {
        let mut probe = Self { seen: layer.iter().copied().collect(), layers: Vec::new() };
        while !layer.is_empty() && !layer.iter().any(is_target) {
            probe.layers.push(layer.len());
            let mut next = Vec::new();
            for state in &layer {
                program.each_match(state, |_, rule| {
                    let children = (0..rule.children).map(|choice| rule.child(state, choice));
                    let room = PROBED_STATES.saturating_sub(probe.seen.len());
                    next.extend(children.filter(|&child| probe.seen.insert(child)).take(room));
                });
                if probe.seen.len() >= PROBED_STATES {
                    return (!next.iter().any(is_target)).then_some(probe);
                }
            }
            layer = next;
        }
        None
    }

    /// How many times larger than the one before a layer is, at the end of the probe.
    fn growth(&self) -> f64 {
        match self.layers[..] {
            [.., first, _, last] => (last as f64 / first as f64).sqrt(),
            [.., last] => (PROBED_STATES as f64 / last as f64).max(last as f64),
            [] => 1.0,
        }
    }

    /// The depth at which layers that grew on like this would hold [`MODEST_STATES`]. It multiplies,
    /// since a logarithm may be rounded differently on another machine.
    fn modest_depth(&self) -> f64 {
        let mut depth = (self.layers.len() - 1) as f64;
        let mut reached = self.layers.iter().sum::<usize>() as f64;
        while reached < MODEST_STATES {
            reached *= self.growth().max(LEAST_GROWTH);
            depth += 1.0;
        }
        depth
    }
}
