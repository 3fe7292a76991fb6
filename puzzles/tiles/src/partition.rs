//! Splits the tiles' goal cells into compact groups, since tiles that are near each other get in
//! each other's way most.

use std::cmp::Reverse;

use crate::board::Frame;

/// Four blocks of six round the centre of the 5x5 board, each with its corner's cells first.
const PINWHEEL: [[u8; 6]; 4] =
    [[0, 1, 5, 6, 2, 7], [4, 9, 3, 8, 14, 13], [24, 23, 19, 18, 22, 17], [20, 15, 21, 16, 10, 11]];
const CENTRE: u8 = 12;

/// Groups of at most `size` cells, best first. `is_crossed` swaps the roles of rows and columns,
/// which on a square board mirrors the groups in a diagonal.
pub(crate) fn groups(frame: &Frame, blank: u8, size: usize, is_crossed: bool) -> Vec<Vec<u8>> {
    if (frame.rows, frame.columns) == (5, 5) {
        return pinwheel(blank, size, is_crossed);
    }
    let mut homes: Vec<u8> = (0..frame.cells()).filter(|&cell| cell != blank).collect();
    // Measured from the corner nearest to the blank, so that no group lies on both sides of it.
    let from_corner =
        |at: u8, blank: u8, length: u8| if 2 * blank < length { at } else { length - 1 - at };
    homes.sort_by_key(|&cell| {
        let row = from_corner(cell / frame.columns, blank / frame.columns, frame.rows);
        let column = from_corner(cell % frame.columns, blank % frame.columns, frame.columns);
        // Cells are taken in strips two wide, the farthest from the blank first. The blank's own line
        // comes last, except that a group of seven takes one cell of it.
        let is_upright = (frame.rows >= frame.columns) != is_crossed;
        let along = if is_upright { row } else { column };
        let across = if is_upright { column } else { row };
        let is_last =
            along == 0 && frame.rows.min(frame.columns) > 2 && (size < 7 || across % 2 == 0);
        Reverse((!is_last, across / 2, along, across))
    });
    homes.chunks(size).map(<[u8]>::to_vec).collect()
}

/// The partition of Korf and Felner (2002). The block with the blank takes the centre instead.
fn pinwheel(blank: u8, size: usize, is_crossed: bool) -> Vec<Vec<u8>> {
    // The board is mirrored to put the blank in the top left quarter. With the blank in a corner,
    // the groups are then exactly those of the paper.
    let fold = |at: u8, blank: u8| if blank > 2 { 4 - at } else { at };
    let place = |cell: u8| {
        let row = if is_crossed { cell % 5 } else { cell / 5 };
        let column = if is_crossed { cell / 5 } else { cell % 5 };
        fold(row, blank / 5) * 5 + fold(column, blank % 5)
    };
    let group = |block: [u8; 6]| {
        let cells = block.into_iter().map(place).chain([CENTRE]);
        cells.filter(|&cell| cell != blank).take(size.min(block.len())).collect()
    };
    PINWHEEL.map(group).to_vec()
}
