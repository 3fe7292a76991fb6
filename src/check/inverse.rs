//! The law of [`Backward::inverse_state`](crate::Backward::inverse_state): a state and its inverse
//! are equally far from a goal. A short search from each tells what it can.

use std::ops::RangeInclusive;

use indexmap::IndexSet;

use super::{
    report::{Tested, ensure},
    run::CheckRun,
    sample::show,
};
use crate::plugin::{
    erased::{DynBackward, DynSpace},
    value::DynState,
};

const MOST_TESTED: usize = 100;
/// A search stops at about this many states.
const MOST_STATES: usize = 500;

pub(super) fn test(run: &CheckRun<'_>, backward: &dyn DynBackward) -> Tested {
    let space = run.sample.space;
    let mut is_claimed = false;
    let coverage = run.each_of(MOST_TESTED, &mut |node| {
        let state = &run.sample.states[node];
        let Some(inverse) = backward.inverse_state(state) else { return Ok(()) };
        is_claimed = true;
        let own = possible_distances(space, state);
        let other = possible_distances(space, &inverse);
        ensure(own.start() <= other.end() && other.start() <= own.end(), || {
            let side = if other.end() < own.start() { "nearer to" } else { "farther from" };
            format!("its inverse, {}, is {side} a goal", show(space, &inverse))
        })
    })?;
    Ok(coverage.filter(|_| is_claimed))
}

/// The fewest moves to a goal are among these. `usize::MAX` stands for no way at all.
fn possible_distances(space: &dyn DynSpace, state: &DynState) -> RangeInclusive<usize> {
    let mut seen = IndexSet::from([state.clone()]);
    let mut layer = 0..1;
    for depth in 0.. {
        if seen[layer.clone()].iter().any(|state| space.is_goal(state)) {
            return depth..=depth;
        }
        for index in layer.clone() {
            if seen.len() > MOST_STATES {
                return depth + 1..=usize::MAX;
            }
            space.successors(&seen[index].clone(), &mut |_, child| _ = seen.insert(child));
        }
        layer = layer.end..seen.len();
        if layer.is_empty() {
            break;
        }
    }
    usize::MAX..=usize::MAX
}
