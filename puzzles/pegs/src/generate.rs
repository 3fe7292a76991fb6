//! Positions on the English board or the triangle, made by taking jumps back at random from the last peg.

use std::ops::RangeInclusive;

use tremaux::{StateSpace, plugin::Notation};

use crate::{Pegs, bits::cells_of};

/// Random play seldom gets further back than this on the English board.
pub(crate) const PEGS: RangeInclusive<usize> = 2..=28;
pub(crate) const TRIANGLE_PEGS: RangeInclusive<usize> = 2..=14;

/// `board` gives the holes and the finish.
pub(crate) fn position(
    board: &Pegs,
    count: usize,
    below: &mut dyn FnMut(usize) -> usize,
) -> String {
    let finishes: Vec<_> = cells_of(board.finishes).collect();
    loop {
        let mut pegs = 1_u64 << finishes[below(finishes.len())];
        loop {
            if pegs.count_ones() as usize == count {
                return board.state_text(&pegs);
            }
            // A jump taken back is a jump among the empty holes.
            let mut earlier = Vec::new();
            board.successors(&(board.holes ^ pegs), |_, empty| earlier.push(board.holes ^ empty));
            if earlier.is_empty() {
                break;
            }
            pegs = earlier[below(earlier.len())];
        }
    }
}
