//! Boards and jumps as text.

use std::str::FromStr;

use tremaux::plugin::{Input, InputError, Notation, Picture};

use crate::{Bits, Jump, Pegs, bits::cells_of, lattice::Lattice, read};

impl<W: Bits> Pegs<W> {
    /// A cell as `R,C`.
    pub(crate) fn place_text(&self, cell: usize) -> String {
        format!("{},{}", cell / self.columns + 1, cell % self.columns + 1)
    }
}

/// Reads the first board in the text, by name or as drawn, with the finish anywhere.
impl<W: Bits> FromStr for Pegs<W> {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let board = read::board(&mut Input::new(text), None)?;
        match board.spots.len() <= 8 * size_of::<W>() {
            true => Ok(Self::of(&board, None)),
            false => Err(InputError::new("a board of more than 64 cells needs `Pegs<u128>`")),
        }
    }
}

impl<W: Bits> Notation for Pegs<W> {
    fn move_text(&self, jump: &Jump) -> String {
        format!("{}>{}", self.place_text(jump.from.into()), self.place_text(jump.to.into()))
    }

    fn state_text(&self, pegs: &W) -> String {
        let (rows, columns) = self.drawn_size();
        let off = if self.lattice == Lattice::Square { '#' } else { ' ' };
        let mut drawing = vec![vec![off; columns]; rows];
        for cell in cells_of(self.holes) {
            let (row, column) = self.drawn_place(cell);
            drawing[row][column] = if (*pegs >> cell & W::one()).is_zero() { '.' } else { 'o' };
        }
        // An empty line would end the board.
        let row = |row: Vec<char>| match String::from_iter(row).trim_end() {
            "" => "#".repeat(columns),
            text => text.to_owned(),
        };
        drawing.into_iter().map(row).collect::<Vec<_>>().join("\n")
    }

    fn draw(&self, pegs: &W) -> Option<Picture> {
        Some(super::draw::picture(self, *pegs))
    }

    fn goal_caption(&self) -> Option<String> {
        let finishes = Vec::from_iter(cells_of(self.finishes).map(|cell| self.place_text(cell)));
        let place = match self.finishes == self.holes {
            true => "in any hole".to_owned(),
            false => format!("at {}", finishes.join(" or ")),
        };
        Some(format!("Jump pegs over each other until one is left, {place}"))
    }
}
