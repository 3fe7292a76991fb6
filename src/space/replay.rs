//! Playing moves from the start, to check a solution against the rules alone.

use super::{InPlace, StateSpace, cost_of, each_successor};

/// Why a list of moves cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The move at this index is not legal where it is played.
    #[error("move {} is not legal", .0 + 1)]
    IllegalMove(usize),
    /// The total cost does not fit a `u64`.
    #[error("the total cost does not fit in 64 bits")]
    CostOverflow,
}

/// Plays `moves` from the start. Returns the last state and the total cost.
///
/// # Errors
/// If a move is not legal, or the cost overflows.
pub fn replay<S: StateSpace>(space: &S, moves: &[S::Move]) -> Result<(S::State, u64), ReplayError> {
    play_all(space, space.start(), moves, replay_by_copy)
}

/// [`replay`] without a copy of the state at each move.
///
/// # Errors
/// If a move is not legal, or the cost overflows.
pub fn replay_in_place<S: InPlace>(
    space: &S,
    moves: &[S::Move],
) -> Result<(S::State, u64), ReplayError> {
    play_all(space, space.start(), moves, replay_by_applying)
}

/// Plays the first legal move that the test accepts. Returns it, and its cost.
pub(crate) type Play<S> = fn(
    &S,
    &mut <S as StateSpace>::State,
    &mut dyn FnMut(&<S as StateSpace>::Move) -> bool,
) -> Option<(<S as StateSpace>::Move, u64)>;

pub(crate) fn play_by_copy<S: StateSpace>(
    space: &S,
    state: &mut S::State,
    is_wanted: &mut dyn FnMut(&S::Move) -> bool,
) -> Option<(S::Move, u64)> {
    let mut found = None;
    each_successor(space, state, &mut |step, child| {
        if found.is_none() && is_wanted(&step) {
            found = Some((step, child));
        }
    });
    let (step, child) = found?;
    let cost = cost_of(space, state, &step);
    *state = child;
    Some((step, cost))
}

pub(crate) fn play_in_place<S: InPlace>(
    space: &S,
    state: &mut S::State,
    is_wanted: &mut dyn FnMut(&S::Move) -> bool,
) -> Option<(S::Move, u64)> {
    let mut found = None;
    space.moves(state, |step| {
        if found.is_none() && is_wanted(&step) {
            found = Some(step);
        }
    });
    let step = found?;
    let cost = cost_of(space, state, &step);
    space.apply(state, &step);
    Some((step, cost))
}

/// Plays this very move if it is legal, and returns its cost.
pub(crate) type Replay<S> =
    fn(&S, &mut <S as StateSpace>::State, &<S as StateSpace>::Move) -> Option<u64>;

pub(crate) fn replay_by_copy<S: StateSpace>(
    space: &S,
    state: &mut S::State,
    step: &S::Move,
) -> Option<u64> {
    Some(play_by_copy(space, state, &mut |legal| legal == step)?.1)
}

pub(crate) fn replay_by_applying<S: InPlace>(
    space: &S,
    state: &mut S::State,
    step: &S::Move,
) -> Option<u64> {
    let cost = space.is_legal(state, step).then(|| cost_of(space, state, step))?;
    space.apply(state, step);
    Some(cost)
}

pub(crate) fn play_all<S: StateSpace>(
    space: &S,
    mut state: S::State,
    moves: &[S::Move],
    replay: Replay<S>,
) -> Result<(S::State, u64), ReplayError> {
    let mut total = 0_u64;
    for (index, step) in moves.iter().enumerate() {
        let cost = replay(space, &mut state, step).ok_or(ReplayError::IllegalMove(index))?;
        total = total.checked_add(cost).ok_or(ReplayError::CostOverflow)?;
    }
    Ok((state, total))
}
