//! Half of all arrangements are often out of reach, because of the sign of their permutation. No
//! table of a few pieces shows that, and a depth-first search would never end.

use tremaux::permutation::is_odd;

use super::board::Board;

/// Whether the goal is out of reach even in the simpler puzzle whose state is only the sign of the
/// permutation and the cell of the piece `marker`.
pub(super) fn is_out_of_reach(board: &Board, marker: u8) -> bool {
    if !board.is_permutation() {
        return false;
    }
    let signs = Vec::from_iter(board.moves.iter().map(|shift| is_odd(&shift.sources)));
    let mut is_reached = vec![[false; 2]; board.cells()];
    let mut open = vec![(usize::from(marker), false)];
    while let Some((cell, sign)) = open.pop() {
        if std::mem::replace(&mut is_reached[cell][usize::from(sign)], true) {
            continue;
        }
        for (shift, flips_sign) in board.moves.iter().zip(&signs) {
            let passes = shift.tests.iter().all(|test| match usize::from(test.cell) == cell {
                true => test.kinds >> marker & 1 != 0,
                false => test.kinds != 1 << marker,
            });
            if passes {
                open.push((shift.sources[cell].into(), sign ^ flips_sign));
            }
        }
    }
    let cell = board.start.iter().take_while(|&&kind| kind != marker).count();
    !is_reached[cell][usize::from(is_odd(&board.start))]
}
