//! The words above a picture or a page.

use crate::{plugin::Puzzle, printable::one_line};

pub(in crate::cli) struct Caption {
    pub(in crate::cli) title: String,
    pub(in crate::cli) facts: String,
    /// Headings and what they say, for a page.
    pub(in crate::cli) notes: Vec<(&'static str, String)>,
}

/// The goal, and the part of the puzzle's help that explains moves, or else all of it.
pub(super) fn notes(puzzle: &dyn Puzzle, goal: &str) -> Vec<(&'static str, String)> {
    let help = puzzle.help();
    let notes = [("Goal", goal), ("Notation", &help[help.find("A move").unwrap_or(0)..])];
    let stated = notes.into_iter().filter(|(_, text)| !text.is_empty());
    stated.map(|(heading, text)| (heading, one_line(text))).collect()
}
