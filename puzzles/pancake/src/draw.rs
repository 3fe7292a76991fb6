//! A stack seen from the side. The sorted pancakes at the bottom are green.

use tremaux::plugin::{Cell, Picture, Piece, Role};

/// Draws sizes that count from 0, top first.
pub(crate) fn picture(sizes: &[u8]) -> Picture {
    let height = sizes.len();
    let unsorted = (0..height).rfind(|&row| usize::from(sizes[row]) != row);
    let pancake = |(row, &size): (usize, &u8)| {
        let size = usize::from(size) + 1;
        let role = if Some(row) > unsorted { Role::Home } else { Role::Plain };
        Piece::block(row, height - size).span(1, 2 * size + 1).label(size).role(role)
    };
    Picture::new(height, 2 * height + 1)
        .cells(|_, _| Cell::Outside)
        .pieces(sizes.iter().enumerate().map(pancake))
}
