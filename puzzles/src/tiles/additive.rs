//! Additive pattern databases: the tiles are split into groups, each with its own table, and a
//! square board is looked up a second time across its diagonal.

use tremaux::{
    Heuristic, StopReason,
    heuristic::{Tables, max, sum},
};

use super::{Tiles, Word, pattern::Pattern};
use crate::permutation;

/// Larger tables would take minutes to build. This allows six tiles of 15, or five of 24.
const MOST_RANKS: u64 = 150_000_000;

/// The sum of `N` tables, as large as `tables` has room for. `N` should be at least a fifth of
/// the cells; tiles that no group has room for are left out, which only weakens the estimate.
///
/// # Errors
/// If a limit stops a table from being built.
pub fn pattern_databases<W: Word, const N: usize>(
    puzzle: &Tiles<W>,
    tables: &Tables,
) -> Result<impl Heuristic<Tiles<W>, Memo: Send + Sync> + Sync + use<W, N>, StopReason> {
    let cells = usize::from(puzzle.frame.cells());
    let patterns = |size, is_mirrored| {
        groups::<W, N>(puzzle, size).map(|homes| Pattern::new(puzzle, &homes, is_mirrored))
    };
    let is_affordable = |&size: &usize| {
        permutation::count(cells, size + 1).is_some_and(|ranks| ranks <= MOST_RANKS)
            && tables.fit::<Tiles<W>, _>(&patterns(size, false))
    };
    // Two groups at least: a table of all the tiles would be the whole search.
    let size = (1..=(cells / 2).min(6)).rev().find(is_affordable).unwrap_or(1);
    let add_up = |is_mirrored| {
        let parts = patterns(size, is_mirrored)
            .into_iter()
            .map(|pattern| tables.pattern_db::<Tiles<W>, _>(pattern));
        let parts: Vec<_> = parts.collect::<Result<_, _>>()?;
        Ok(sum(std::array::from_fn::<_, N, _>(|part| parts[part].clone())))
    };
    Ok(max(add_up(false)?, add_up(puzzle.frame.rows == puzzle.frame.columns)?))
}

/// Splits the tiles' goal cells into compact groups of at most `size`, since tiles that are near
/// each other get in each other's way most. The groups far from the blank are filled first.
fn groups<W: Word, const N: usize>(puzzle: &Tiles<W>, size: usize) -> [Vec<u8>; N] {
    let (frame, blank) = (puzzle.frame, puzzle.goal.blank);
    let mut homes: Vec<u8> = (0..frame.cells()).filter(|&cell| cell != blank).collect();
    // Measured from the corner nearest to the blank, so that no group lies on both sides of it.
    let from_corner =
        |at: u8, blank: u8, length: u8| if 2 * blank < length { at } else { length - 1 - at };
    homes.sort_by_key(|&cell| {
        let row = from_corner(cell / frame.columns, blank / frame.columns, frame.rows);
        let column = from_corner(cell % frame.columns, blank % frame.columns, frame.columns);
        // Along the long side, in strips two cells wide, leaving the blank's own line for last.
        let (along, across) =
            if frame.rows >= frame.columns { (row, column) } else { (column, row) };
        let is_last = along == 0 && frame.rows.min(frame.columns) > 2;
        std::cmp::Reverse((!is_last, across / 2, along, across))
    });
    let mut groups = homes.chunks(size);
    std::array::from_fn(|_| groups.next().unwrap_or_default().to_vec())
}
