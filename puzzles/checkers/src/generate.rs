//! Boards with a planted tour: a king walks at random, and leaves an opponent on each square that
//! it jumps. Other kings stand where it never lands.

use crate::rules::{DIAGONALS, EMPTY, Jump, KING, LIGHT, OPPONENT, Square};

const MOST_WALKS: usize = 20;

/// The symbols, row by row. A walk that shuts itself in early is tried again.
pub(crate) fn board(side: usize, below: &mut dyn FnMut(usize) -> usize) -> Vec<u8> {
    let is_full_enough = |cells: &Vec<u8>| {
        cells.iter().filter(|&&cell| cell == OPPONENT).count() * 32 >= cells.len()
    };
    (1..MOST_WALKS)
        .map(|_| walk(side, below))
        .find(is_full_enough)
        .unwrap_or_else(|| walk(side, below))
}

fn walk(side: usize, below: &mut dyn FnMut(usize) -> usize) -> Vec<u8> {
    let is_dark = |Square { row, column }| (row + column) % 2 == 1;
    let squares = (0..side * side).map(|index| Square::at(index, side));
    let mut cells: Vec<_> = squares.map(|at| if is_dark(at) { EMPTY } else { LIGHT }).collect();
    let dark_square = |below: &mut dyn FnMut(usize) -> usize| {
        let row = below(side);
        let first = 1 - row % 2;
        Square::at(row * side + first + 2 * below((side - first).div_ceil(2)), side)
    };
    let king = dark_square(below);
    let mut is_visited = vec![false; cells.len()];
    let mut from = king;
    loop {
        is_visited[from.index(side)] = true;
        let jumps = |from: Square| {
            let landings = DIAGONALS.into_iter().filter_map(move |way| from.along(way, 2, side));
            let jumps = landings.map(move |to| Jump { from, to });
            jumps.filter(|jump| cells[jump.over().index(side)] == EMPTY)
        };
        // Walking into a dead end early would leave a large board nearly empty.
        let mut open: Vec<_> = jumps(from).filter(|jump| jumps(jump.to).count() > 1).collect();
        if open.is_empty() {
            open.extend(jumps(from));
        }
        if open.is_empty() {
            break;
        }
        let jump = open[below(open.len())];
        cells[jump.over().index(side)] = OPPONENT;
        from = jump.to;
    }
    for _ in 0..side / 4 {
        let index = dark_square(below).index(side);
        if cells[index] == EMPTY && !is_visited[index] {
            cells[index] = KING;
        }
    }
    cells[king.index(side)] = KING;
    cells
}
