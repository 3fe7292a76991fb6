//! A puzzle with more strategies than the built-in ones.

use std::{fmt, sync::Arc};

use super::{
    help_details::HelpDetails,
    instance::Instance,
    options::Options,
    puzzle::{Puzzle, PuzzleOption},
    strategies::AnyStrategy,
};
use crate::input::{Input, InputError};

/// Any puzzle, with your strategies beside the built-in ones. Its author need do nothing for this.
/// `docs/writing-a-strategy.md` has an example.
pub struct WithStrategies<'a> {
    puzzle: &'a dyn Puzzle,
    strategies: Arc<[AnyStrategy]>,
}

impl<'a> WithStrategies<'a> {
    /// Adds `strategies` to `puzzle`. One with the name of a built-in strategy replaces that.
    #[must_use]
    pub fn new(puzzle: &'a dyn Puzzle, strategies: &[AnyStrategy]) -> Self {
        Self { puzzle, strategies: [puzzle.added_strategies(), strategies].concat().into() }
    }
}

impl Puzzle for WithStrategies<'_> {
    fn name(&self) -> &'static str {
        self.puzzle.name()
    }

    fn summary(&self) -> &'static str {
        self.puzzle.summary()
    }

    fn examples(&self) -> &'static [&'static str] {
        self.puzzle.examples()
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        let mut instance = self.puzzle.parse(input, options)?;
        instance.menu.added = Some(Arc::clone(&self.strategies));
        Ok(instance)
    }

    fn help(&self) -> &'static str {
        self.puzzle.help()
    }

    fn help_details(&self) -> HelpDetails {
        self.puzzle.help_details()
    }

    fn options(&self) -> Vec<PuzzleOption> {
        self.puzzle.options()
    }

    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        self.puzzle.generate(size, options, below)
    }

    fn added_strategies(&self) -> &[AnyStrategy] {
        &self.strategies
    }
}

impl fmt::Debug for WithStrategies<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WithStrategies").field(&self.puzzle.name()).finish()
    }
}
