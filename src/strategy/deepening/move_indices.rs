//! Paths as the index of each move in `successors`, which is how checkpoints and peers name them.

use crate::{
    Solution, StateSpace,
    search::BROKEN_PROMISE,
    space::{cost_of, each_successor},
};

/// The path that `moves` take from `state`, which is not before `earliest`.
pub(super) fn path_of<S: StateSpace>(
    space: &S,
    mut state: S::State,
    moves: &[S::Move],
    earliest: &[u32],
) -> Vec<u32> {
    let mut path = Vec::new();
    let mut earliest = earliest;
    for wanted in moves {
        let first = earliest.first().copied().unwrap_or(0);
        let found = first_successor(space, &state, &|index, step| index >= first && step == wanted);
        let (index, _, child) = found.expect(BROKEN_PROMISE);
        state = child;
        earliest = if index == first { earliest.get(1..).unwrap_or(&[]) } else { &[] };
        path.push(index);
    }
    path
}

/// The moves of `path`, if they lead to a goal.
pub(super) fn solution_at<S: StateSpace>(space: &S, path: &[u32]) -> Option<Solution<S::Move>> {
    let mut state = space.start();
    let mut moves = Vec::new();
    let mut cost = 0_u64;
    for &wanted in path {
        let (_, step, child) = first_successor(space, &state, &|index, _| index == wanted)?;
        cost = cost.checked_add(cost_of(space, &state, &step))?;
        moves.push(step);
        state = child;
    }
    space.is_goal(&state).then(|| Solution::new(moves, cost, false))
}

fn first_successor<S: StateSpace>(
    space: &S,
    state: &S::State,
    is_wanted: &dyn Fn(u32, &S::Move) -> bool,
) -> Option<(u32, S::Move, S::State)> {
    let mut index = 0;
    let mut found = None;
    each_successor(space, state, &mut |step, child| {
        if found.is_none() && is_wanted(index, &step) {
            found = Some((index, step, child));
        }
        index += 1;
    });
    found
}
