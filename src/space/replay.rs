//! Playing moves from the start, to check a solution against the rules alone.

use super::{InPlace, StateSpace, cost_of};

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
    play_all(space, moves, |state, step| {
        let mut next = None;
        space.successors(state, |legal, child| {
            if legal == *step {
                next = Some(child);
            }
        });
        let cost = next.is_some().then(|| cost_of(space, state, step))?;
        *state = next?;
        Some(cost)
    })
}

/// [`replay`] without a copy of the state at each move.
///
/// # Errors
/// If a move is not legal, or the cost overflows.
pub fn replay_in_place<S: InPlace>(
    space: &S,
    moves: &[S::Move],
) -> Result<(S::State, u64), ReplayError> {
    play_all(space, moves, |state, step| {
        let mut is_legal = false;
        space.moves(state, |legal| is_legal |= legal == *step);
        let cost = is_legal.then(|| cost_of(space, state, step))?;
        space.apply(state, step);
        Some(cost)
    })
}

/// `play` makes one move and returns its cost, or `None` if it is illegal.
fn play_all<S: StateSpace>(
    space: &S,
    moves: &[S::Move],
    play: impl Fn(&mut S::State, &S::Move) -> Option<u64>,
) -> Result<(S::State, u64), ReplayError> {
    let (mut state, mut total) = (space.start(), 0_u64);
    for (index, step) in moves.iter().enumerate() {
        let cost = play(&mut state, step).ok_or(ReplayError::IllegalMove(index))?;
        total = total.checked_add(cost).ok_or(ReplayError::CostOverflow)?;
    }
    Ok((state, total))
}
