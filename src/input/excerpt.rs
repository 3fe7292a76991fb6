//! One instance's share of an input, for another process to read. How a row is read can depend on
//! the row before it, so an excerpt holds that knowledge as well as the lines.

use serde::{Deserialize, Serialize};

use super::{Input, InputError, Instance, Layout, Line, Options, Puzzle, Syntax};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    /// Each line as the puzzle was given it, and whether it follows a gap.
    lines: Vec<(String, bool)>,
    layout: Layout,
}

impl Input {
    /// As [`instances`](Self::instances), each with its excerpt.
    pub(crate) fn excerpts<'a>(
        mut self,
        puzzle: &'a dyn Puzzle,
        options: &'a Options,
    ) -> impl Iterator<Item = Result<(Instance, Excerpt), InputError>> + 'a {
        let mut next = self.reader(puzzle, options);
        std::iter::from_fn(move || {
            let layout = self.layout.clone();
            self.kept = Some(Vec::new());
            let instance = next(&mut self)?;
            let lines = self.kept.take().unwrap_or_default();
            Some(instance.map(|instance| (instance, Excerpt { lines, layout })))
        })
    }
}

impl Excerpt {
    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|(text, _)| text.trim())
    }

    pub(crate) fn read(
        self,
        puzzle: &dyn Puzzle,
        options: &Options,
    ) -> Result<Instance, InputError> {
        let line = |(number, (text, follows_gap))| {
            let mut line = Line::new(number, text);
            line.follows_gap = follows_gap;
            line
        };
        let mut input = Input {
            source: None,
            syntax: Syntax::like(puzzle.examples()),
            ahead: (1..).zip(self.lines).map(line).collect(),
            layout: self.layout,
            ..Input::new("")
        };
        puzzle.parse(&mut input, options)
    }
}
