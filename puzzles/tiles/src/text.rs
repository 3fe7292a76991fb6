//! Boards and slides as text.

use tremaux::plugin::{Notation, Picture};

use crate::{Board, Slide, Tiles, Word};

/// A board on one line.
pub(crate) fn write(columns: usize, tiles: &[u8]) -> String {
    let row = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
    // Without a `/`, a single row would be read as a square.
    let end = if columns == tiles.len() { " /" } else { "" };
    tiles.chunks(columns).map(row).collect::<Vec<_>>().join(" / ") + end
}

impl<W: Word> Notation for Tiles<W> {
    fn move_text(&self, slide: &Slide) -> String {
        slide.tile.to_string()
    }

    fn state_text(&self, board: &Board<W>) -> String {
        write(self.frame.columns.into(), &self.tiles_of(board).collect::<Vec<_>>())
    }

    fn draw(&self, board: &Board<W>) -> Option<Picture> {
        Some(super::draw::picture(self, board))
    }

    fn goal_caption(&self) -> Option<String> {
        Some(format!("Slide the tiles to {}, where 0 is the blank", self.state_text(&self.goal)))
    }
}
