//! Boards and slides as text.

use tremaux::plugin::{Input, InputError, Notation, Picture};

use super::{Board, Goal, Slide, Tiles, Word};

/// Reads one board: its width, and its tiles row by row.
pub(super) fn read(input: &mut Input, goal: Goal) -> Result<(usize, Vec<u8>), InputError> {
    let line = input.line()?;
    if let Ok((rows, columns)) = size(line.text()) {
        return Ok((columns, goal.tiles((rows * columns) as u8)));
    }
    let tiles: Vec<u8> =
        line.text().split([' ', '/']).filter_map(|word| word.parse().ok()).collect();
    let rows = line.text().split('/').count();
    Ok((if rows > 1 { tiles.len() / rows } else { tiles.len().isqrt() }, tiles))
}

/// Reads a size such as `3x4`: rows, then columns.
pub(super) fn size(text: &str) -> Result<(usize, usize), InputError> {
    let parse = || {
        text.split_once('x')
            .and_then(|(rows, columns)| Some((rows.parse().ok()?, columns.parse().ok()?)))
    };
    parse().ok_or_else(|| InputError::new("expected a size such as 3x4"))
}

/// A board on one line.
pub(super) fn write(columns: usize, tiles: &[u8]) -> String {
    let row = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
    tiles.chunks(columns).map(row).collect::<Vec<_>>().join(" / ")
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
}
