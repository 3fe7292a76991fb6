//! Titles that mark two boards as the start and the goal of one instance.

use super::{Ahead, Input};

const START_WORDS: &[&str] =
    &["start", "starting", "initial", "init", "begin", "from", "source", "current", "before"];
const GOAL_WORDS: &[&str] = &["goal", "target", "final", "end", "finish", "to", "desired", "after"];
/// These add nothing to such a title, as in `The goal state`.
const FILLER_WORDS: &[&str] =
    &["the", "is", "state", "board", "position", "configuration", "config", "grid", "puzzle"];

/// What a title such as `Start` or `Goal state:` says that its board is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Where the moves begin.
    Start,
    /// Where they must end.
    Goal,
}

impl Part {
    fn named_by(title: &str) -> Option<Self> {
        let is_among =
            |list: &[&str], word: &str| list.iter().any(|it| it.eq_ignore_ascii_case(word));
        let words = title.split(|c: char| !c.is_alphabetic());
        let mut words = words.filter(|word| !word.is_empty() && !is_among(FILLER_WORDS, word));
        match (words.next()?, words.next()) {
            (word, None) if is_among(START_WORDS, word) => Some(Self::Start),
            (word, None) if is_among(GOAL_WORDS, word) => Some(Self::Goal),
            _ => None,
        }
    }
}

impl Input {
    /// The part that the instance's title names, if any.
    #[must_use]
    pub fn part(&self) -> Option<Part> {
        let first_title = self.reading.line_titles.first().map(|(_, title)| title);
        Part::named_by(first_title.or(self.reading.title.as_ref())?)
    }

    /// The part that the next title names, if a title comes next. Nothing is taken. A puzzle that
    /// leaves a `Goal` after its `Start` unread gets one error for the two.
    pub fn next_part(&mut self, ahead: Ahead) -> Option<Part> {
        Part::named_by(&self.queue.next_title(ahead)?)
    }

    /// Whether one board of a start and a goal has been read, and the other comes next.
    pub(crate) fn is_amid_pair(&mut self) -> bool {
        match self.part() {
            Some(part) if self.reading.line_titles.len() <= 1 => {
                self.next_part(Ahead::PastGaps).is_some_and(|next| next != part)
            }
            _ => false,
        }
    }
}
