//! One solution for any board, with no search: queens go down the even columns and then the odd
//! ones, a knight's move apart. If N divided by 6 leaves 2 or 3, a few must move to the end.

use tremaux::{Solution, StateSpace, StopReason, Verdict, mode::Mode, strategy::Context};

pub(crate) fn solve<S: StateSpace<Move = u16>, M: Mode<S>>(
    context: &Context<'_, S, M>,
) -> Result<Verdict<u16>, StopReason> {
    let side = context.space().solution_length().unwrap_or(0);
    let mut meter = context.meter();
    context.prove(side as u64);
    if meter.depth_limit().is_some_and(|limit| limit < side) {
        return Err(StopReason::Depth);
    }
    (0..side).try_for_each(|_| meter.expand())?;
    Ok(match side {
        2 | 3 => Verdict::Unsolvable,
        _ => Verdict::Solved(Solution::new(columns(side as u16), side as u64, true)),
    })
}

fn columns(side: u16) -> Vec<u16> {
    // Counted from 1, these are the even columns and the odd ones.
    let [mut evens, mut odds] = [1, 0].map(|first| (first..side).step_by(2).collect::<Vec<_>>());
    match side % 6 {
        2 => {
            odds.swap(0, 1);
            odds[2..].rotate_left(1);
        }
        3 => {
            evens.rotate_left(1);
            odds.rotate_left(2);
        }
        _ => {}
    }
    [evens, odds].concat()
}
