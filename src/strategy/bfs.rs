//! Breadth-first search for any state. The table's insertion order is the queue.

use std::{iter, ops::Range};

use super::Job;
use crate::{Meter, StateSpace, StopReason, Verdict, space::has_unit_costs, store::HashedTable};

/// Each state with the index of the state that it was first reached from.
type Reached<S> = HashedTable<<S as StateSpace>::State, u32>;

pub(crate) fn solve<S: StateSpace>(job: Job<'_, S>) -> Verdict<S::Move> {
    let mut reached = Reached::<S>::new(job.monitor);
    let mut depth = 0;
    match find_goal(job, &mut reached, &mut depth) {
        Ok(Some(goal)) => {
            let back = iter::successors(Some(goal), |&index| Some(reached[index] as usize));
            let path: Vec<_> = back.take_while(|&index| index != 0).collect();
            let states = path.into_iter().rev().map(|index| reached.state(index).clone());
            job.follow(states, has_unit_costs::<S>())
        }
        Ok(None) => Verdict::Unsolvable,
        Err(reason) => job.stopped_before(depth + 1, reason),
    }
}

/// Keeps `depth` at the last layer known to hold no goal.
fn find_goal<S: StateSpace>(
    job: Job<'_, S>,
    reached: &mut Reached<S>,
    depth: &mut usize,
) -> Result<Option<usize>, StopReason> {
    let mut meter = job.monitor.meter();
    reached.add(job.space, job.canonical(job.space.start()), 0)?;
    let mut layer = 0..1;
    while !layer.is_empty() {
        if *depth == job.monitor.depth_limit() {
            return Err(StopReason::Depth);
        }
        let goal =
            expand(job, &mut meter, reached, layer.clone(), |state| job.space.is_goal(state))?;
        if goal.is_some() {
            return Ok(goal);
        }
        layer = layer.end..reached.len();
        *depth += 1;
        job.monitor.reached(*depth as u64);
    }
    Ok(None)
}

/// Pushes the size of each finished layer.
pub(crate) fn census<S: StateSpace>(
    job: Job<'_, S>,
    sizes: &mut Vec<u64>,
) -> Result<(), StopReason> {
    let (mut meter, mut lease) = (job.monitor.meter(), job.monitor.lease());
    let mut reached = Reached::<S>::new(job.monitor);
    reached.add(job.space, job.canonical(job.space.start()), 0)?;
    let mut layer = 0..1;
    while !layer.is_empty() {
        job.monitor.reached(sizes.len() as u64);
        lease.push(sizes, layer.len() as u64)?;
        if sizes.len() > job.monitor.depth_limit() {
            return Err(StopReason::Depth);
        }
        expand(job, &mut meter, &mut reached, layer.clone(), |_| false)?;
        let unneeded = job.space.shape().forgettable(&layer);
        reached.forget_oldest(job.space, unneeded);
        layer = layer.end - unneeded..reached.len();
    }
    Ok(())
}

/// Adds the successors of the states in `parents`, up to the first new one that `is_wanted`.
pub(super) fn expand<S: StateSpace>(
    job: Job<'_, S>,
    meter: &mut Meter<'_>,
    reached: &mut Reached<S>,
    parents: Range<usize>,
    is_wanted: impl Fn(&S::State) -> bool,
) -> Result<Option<usize>, StopReason> {
    let mut children = Vec::new();
    for parent in parents {
        meter.expand()?;
        let generated = job.canonical_children(reached.state(parent), |child| children.push(child));
        meter.generated(generated);
        for child in children.drain(..) {
            let (index, is_new) = reached.add(job.space, child, parent as u32)?;
            if is_new && is_wanted(reached.state(index)) {
                return Ok(Some(index));
            }
        }
    }
    Ok(None)
}
