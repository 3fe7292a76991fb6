//! How a definition's positions and moves are written and drawn.

use std::fmt::Write;

use crate::{
    group::Piece,
    moves::{Move, spell},
    net::Net,
    read::{Tws, with_plain_primes},
};

pub(crate) struct Style {
    pub(crate) tws: Tws,
    pub(crate) net: Option<Net>,
}

impl Style {
    /// The lines of a block. A set's orientations are left out if it has only one.
    pub(crate) fn block(&self, position: &[Piece]) -> String {
        let mut text = String::new();
        for set in &self.tws.sets {
            let row = |word: fn(&Piece) -> String| {
                Vec::from_iter(position[set.slots.clone()].iter().map(word)).join(" ")
            };
            _ = write!(text, "\n{}\n{}", set.name, row(|piece| piece.number.to_string()));
            if set.orientations > 1 {
                let turn =
                    |piece: &Piece| piece.orientation.map_or("?".to_owned(), |it| it.to_string());
                _ = write!(text, "\n{}", row(turn));
            }
        }
        text.split_off(1)
    }

    /// `text` with each move as `moves` spell it: `R3` as `R'`, or `R2` as `R R`.
    pub(crate) fn respelt(&self, moves: &[Move], text: &str) -> String {
        let names = &self.tws.names;
        let respell = |word: &str| match names.find(word).map(|power| spell(names, moves, power)) {
            Some(Some(steps)) => {
                Vec::from_iter(steps.iter().map(|&it| moves[usize::from(it)].name.as_str()))
                    .join(" ")
            }
            // Moves are matched in any case, and `r` must not pass for `R`.
            Some(None) => format!("({word})"),
            None => word.to_owned(),
        };
        let text = with_plain_primes(text);
        let words = text.split(|c: char| c.is_whitespace() || ",;[]\"".contains(c));
        Vec::from_iter(words.map(respell)).join(" ")
    }
}
