//! The words above a picture or a page.

use crate::{
    plugin::{Instance, Options, Puzzle},
    printable::one_line,
};

/// The heading of the note that explains how moves are written.
pub(super) const NOTATION: &str = "Notation";
/// In characters. A scramble or a goal may be of any length.
const LONGEST_NOTE: usize = 1000;

pub(in crate::cli) struct Caption {
    pub(in crate::cli) title: String,
    pub(in crate::cli) facts: String,
    /// Headings, and what they say.
    pub(in crate::cli) notes: Vec<(&'static str, String)>,
}

/// What the notes of all the instances of a run have in common.
pub(super) struct Notes {
    summary: String,
    options: String,
    notation: &'static str,
}

impl Notes {
    pub(super) fn new(puzzle: &dyn Puzzle, options: &Options, summary: String) -> Self {
        // The part of the help that explains moves, or else all of it.
        let help = puzzle.help();
        let notation = &help[help.find("A move").unwrap_or(0)..];
        Self { summary, options: options.as_typed(puzzle), notation }
    }

    pub(super) fn on(&self, instance: &Instance) -> Vec<(&'static str, String)> {
        let start = instance.typed.start_caption().unwrap_or_default();
        let goal = instance.typed.goal_caption().unwrap_or_else(|| self.summary.clone());
        let notes = [
            ("Start", clipped(&start)),
            ("Goal", clipped(&goal)),
            ("Options", clipped(&self.options)),
            (NOTATION, one_line(self.notation)),
        ];
        notes.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }
}

fn clipped(text: &str) -> String {
    match text.char_indices().nth(LONGEST_NOTE) {
        Some((end, _)) => one_line(&text[..end]) + "…",
        None => one_line(text),
    }
}
