//! Rows and moves as text, in the judge's format.

use tremaux::{
    StateSpace,
    plugin::{Input, InputError, Notation, Picture, Syntax},
};

use crate::{Hop, Matchsticks, Row, rules::MOST_STICKS};

/// Reads the number of sticks. A published answer may follow it.
pub(crate) fn read(input: &mut Input) -> Result<Matchsticks, InputError> {
    input.expect(Syntax::NUMBER);
    let line = input.line()?;
    let mut words = line.words();
    let count = words.next().ok_or_else(|| line.error("expected the number of sticks"))?;
    let puzzle = count.value().and_then(Matchsticks::new).ok_or_else(|| {
        count.expected(format!("an even number of sticks from 2 to {MOST_STICKS}"))
    })?;
    match words.find(|word| !is_move(word.text())) {
        Some(extra) => Err(extra.expected("one number on the line")),
        None => Ok(puzzle),
    }
}

fn is_move(word: &str) -> bool {
    matches!(word.as_bytes(), [_, _, b'T' | b't', b'o' | b'O', _, _])
}

impl Notation for Matchsticks {
    fn move_text(&self, hop: &Hop) -> String {
        format!("{:02}To{:02}", hop.from + 1, hop.to + 1)
    }

    /// Each stick points the way that it moves.
    fn state_text(&self, row: &Row) -> String {
        let symbol = |cell| match row.lefts >> cell & 1 {
            1 => '>',
            _ if cell == row.gap => '_',
            _ => '<',
        };
        (0..self.cells).map(symbol).collect()
    }

    fn draw(&self, row: &Row) -> Option<Picture> {
        Some(super::draw::picture(self.cells, row))
    }

    fn instance_text(&self, row: &Row) -> Option<String> {
        (*row == self.start()).then(|| format!("{:02}", self.cells - 1))
    }

    fn answer_text(&self, moves: Option<&[Hop]>) -> Option<String> {
        Some(moves?.iter().map(|hop| self.move_text(hop) + "|").collect::<String>() + "\n")
    }
}
