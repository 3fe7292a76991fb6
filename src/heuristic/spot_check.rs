//! A cached table outlives edits to its puzzle. If an edit adds a move, lowers a cost or changes
//! the goal, and the table's key stays as it was, the table overestimates and answers go wrong.
//! Such an edit nearly always shows within a few moves of a goal, so a loaded table is tried there.

use std::collections::VecDeque;

use crate::{Backward, space::cost_of};

/// About this many states are tried, in far less time than a file takes to read.
const STATES: usize = 1024;

/// Whether no state of a sample near the goals has an `estimate` above the cost of a way to one.
pub(super) fn is_admissible_near_goals<S: Backward>(
    space: &S,
    estimate: impl Fn(&S::State) -> u64,
) -> bool {
    let mut open = VecDeque::new();
    space.goals(|goal| open.extend((open.len() < STATES / 4).then_some((goal, 0_u64))));
    let mut generated = open.len();
    while let Some((state, cost)) = open.pop_front() {
        if estimate(&state) > cost {
            return false;
        }
        if generated < STATES {
            space.predecessors(&state, |step, earlier| {
                let total = cost.saturating_add(cost_of(space, &earlier, &step));
                open.push_back((earlier, total));
                generated += 1;
            });
        }
    }
    true
}
