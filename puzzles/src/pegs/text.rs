//! Boards and jumps as text.

use std::str::FromStr;

use tremaux::plugin::{Input, InputError, Notation, Picture};

use super::{Bits, Jump, Pegs, read};

impl<W: Bits> Pegs<W> {
    /// A cell as `R,C`.
    pub(super) fn place_text(&self, cell: usize) -> String {
        format!("{},{}", cell / self.columns + 1, cell % self.columns + 1)
    }
}

/// Reads the first board in the text, by name or as drawn, with the finish anywhere.
impl<W: Bits> FromStr for Pegs<W> {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let (columns, spots) = read::board(&mut Input::new(text))?;
        match spots.len() <= 8 * size_of::<W>() {
            true => Ok(Self::of(columns, &spots, None)),
            false => Err(InputError::new("a board of more than 64 cells needs `Pegs<u128>`")),
        }
    }
}

impl<W: Bits> Notation for Pegs<W> {
    fn move_text(&self, jump: &Jump) -> String {
        format!("{}>{}", self.place_text(jump.from.into()), self.place_text(jump.to.into()))
    }

    fn state_text(&self, pegs: &W) -> String {
        let has = |set: W, cell: usize| !(set >> cell & W::one()).is_zero();
        let symbol = |cell| match (has(*pegs, cell), has(self.holes, cell)) {
            (true, _) => 'o',
            (_, true) => '.',
            _ => '#',
        };
        let row = |row| (row * self.columns..).take(self.columns).map(symbol).collect::<String>();
        (0..self.rows).map(row).collect::<Vec<_>>().join("\n")
    }

    fn draw(&self, pegs: &W) -> Option<Picture> {
        Some(super::draw::picture(self, *pegs))
    }
}
