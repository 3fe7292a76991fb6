//! Placements as text: each queen's column, from the top row down.

use tremaux::plugin::{Notation, Picture};

use crate::{
    Queens, Rows,
    wide::{WideQueens, WideRows},
};

/// A row that has no queen yet is a `.`.
fn write(side: usize, columns: &[u16]) -> String {
    let row =
        |row| columns.get(row).map_or(".".to_owned(), |column: &u16| (column + 1).to_string());
    (0..side).map(row).collect::<Vec<_>>().join(" ")
}

/// The input can say only an empty board.
fn instance(side: usize, columns: &[u16]) -> Option<String> {
    columns.is_empty().then(|| side.to_string())
}

impl<const WORDS: usize> Notation for Queens<WORDS> {
    fn move_text(&self, column: &u16) -> String {
        (column + 1).to_string()
    }

    fn state_text(&self, rows: &Rows<WORDS>) -> String {
        write(self.side(), &self.columns(rows))
    }

    fn draw(&self, rows: &Rows<WORDS>) -> Option<Picture> {
        Some(super::draw::picture(self.side(), &self.columns(rows)))
    }

    fn instance_text(&self, rows: &Rows<WORDS>) -> Option<String> {
        instance(self.side(), &self.columns(rows))
    }
}

impl Notation for WideQueens {
    fn move_text(&self, column: &u16) -> String {
        (column + 1).to_string()
    }

    fn state_text(&self, rows: &WideRows) -> String {
        write(self.side, &rows.columns)
    }

    fn draw(&self, rows: &WideRows) -> Option<Picture> {
        Some(super::draw::picture(self.side, &rows.columns))
    }

    fn instance_text(&self, rows: &WideRows) -> Option<String> {
        instance(self.side, &rows.columns)
    }
}
