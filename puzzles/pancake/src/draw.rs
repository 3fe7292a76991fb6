//! A stack seen from the side. The sorted pancakes at the bottom are green.

use tremaux::plugin::{Cell, Picture, Piece, Role};

/// A taller stack is lined up on its left edge. That halves its width, so that it fits a phone.
const TALLEST_CENTRED: usize = 16;

/// Draws sizes that count from 0, top first.
pub(crate) fn picture(sizes: &[u8]) -> Picture {
    let height = sizes.len();
    let unsorted = (0..height).rfind(|&row| usize::from(sizes[row]) != row);
    let is_centred = height <= TALLEST_CENTRED;
    let width = |size: usize| if is_centred { 2 * size + 1 } else { size + 1 };
    let pancake = |(row, &size): (usize, &u8)| {
        let size = usize::from(size) + 1;
        let role = if Some(row) > unsorted { Role::Home } else { Role::Plain };
        let left = if is_centred { height - size } else { 0 };
        Piece::block(row, left).span(1, width(size)).label(size).role(role)
    };
    Picture::new(height, width(height))
        .cells(|_, _| Cell::Outside)
        .pieces(sizes.iter().enumerate().map(pancake))
}
