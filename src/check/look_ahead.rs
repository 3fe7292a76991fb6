//! The law of [`Heuristic::look_ahead`](crate::Heuristic::look_ahead): it rules out no solution that
//! IDA* could find.

use super::{
    report::{Tested, ensure},
    run::CheckRun,
    sample::word,
};
use crate::{
    Limits,
    plugin::{dyn_heuristic::DynHeuristic, value::DynMove},
    run::Monitor,
};

/// Each test is a search, so few states are tried, and each search is cut short.
const MOST_STATES: usize = 300;
const MOST_NODES: u64 = 2_000;

pub(super) fn test(run: &CheckRun<'_>, name: &str, heuristic: &dyn DynHeuristic) -> Tested {
    let sample = &run.sample;
    let mut is_claimed = false;
    let mut test_state = |node: usize, previous: Option<&DynMove>| {
        let Some(cost) = run.distances[node].and_then(|it| u64::try_from(it).ok()) else {
            return Ok(());
        };
        [cost.saturating_sub(1), cost].into_iter().try_for_each(|bound| {
            let monitor = Monitor::new(&Limits::new().nodes(MOST_NODES), None);
            let state = &sample.states[node];
            let estimate = heuristic.look_ahead(state, previous, bound, &mut monitor.meter());
            let estimate = estimate.unwrap_or(0);
            is_claimed |= estimate > 0;
            ensure(estimate <= cost, || {
                let place = previous.map(|step| format!("after `{}`, ", word(sample.space, step)));
                let place = place.unwrap_or_default();
                format!("{place}`{name}` looks ahead to {estimate}, but a goal can be reached for {cost}")
            })
        })
    };
    let coverage = run.each_of(MOST_STATES, &mut |node| {
        test_state(node, None)?;
        let mut arrivals =
            sample.out_of(node).filter(|&(step, to)| has_unpruned_way(run, step, to));
        arrivals.try_for_each(|(step, to)| test_state(to, Some(step)))
    })?;
    Ok(coverage.filter(|_| is_claimed))
}

/// Whether a cheapest way from `node` to a goal has no redundant pair, with `previous` before it.
/// Only the first such move is tried at each state, so it may miss one.
fn has_unpruned_way<'a>(run: &'a CheckRun<'_>, mut previous: &'a DynMove, mut node: usize) -> bool {
    let sample = &run.sample;
    let space = sample.space;
    while !sample.graph.nodes[node].is_goal {
        let Some(distance) = run.distances[node] else { return false };
        let is_onward = |&(step, to): &(&DynMove, usize)| {
            let cost = u128::from(space.cost(&sample.states[node], step));
            // A free move could go round for ever.
            let is_nearer = cost > 0 && run.distances[to].map(|it| it + cost) == Some(distance);
            is_nearer && !space.undoes(previous, step) && !space.is_redundant(previous, step)
        };
        let Some(onward) = sample.out_of(node).find(is_onward) else { return false };
        (previous, node) = onward;
    }
    true
}
