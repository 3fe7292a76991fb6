//! Puzzles that take strategies from outside the engine. An instance's types are erased inside
//! `parse`, so that is where a strategy must be compiled for them.

use std::{fmt, marker::PhantomData};

use super::{
    instance::Instance,
    options::Options,
    puzzle::{Puzzle, PuzzleOption},
};
use crate::{
    input::{Input, InputError},
    search::{Strategies, StrategyInfo},
};

/// A [`Puzzle`] that other people's strategies can run on. Move the body of `parse` to
/// [`parse_with`](Self::parse_with), add [`offering`](super::InstanceBuilder::offering) after
/// `Instance::of`, and have `parse` call `self.parse_with::<()>(input, options)`.
pub trait OpenPuzzle: Puzzle {
    /// [`Puzzle::parse`], for an instance that offers the strategies `X` too.
    ///
    /// # Errors
    /// As for `parse`.
    fn parse_with<X: Strategies>(
        &self,
        input: &mut Input,
        options: &Options,
    ) -> Result<Instance, InputError>;
}

/// The puzzle `P`, with the strategies `X` beside the built-in ones.
pub struct Offering<P, X>(P, PhantomData<fn() -> X>);

impl<P: OpenPuzzle, X: Strategies> Offering<P, X> {
    /// Wraps `puzzle`.
    pub const fn new(puzzle: P) -> Self {
        Self(puzzle, PhantomData)
    }
}

impl<P: OpenPuzzle, X: Strategies> Puzzle for Offering<P, X> {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn summary(&self) -> &'static str {
        self.0.summary()
    }

    fn examples(&self) -> &'static [&'static str] {
        self.0.examples()
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        self.0.parse_with::<X>(input, options)
    }

    fn help(&self) -> &'static str {
        self.0.help()
    }

    fn options(&self) -> Vec<PuzzleOption> {
        self.0.options()
    }

    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        self.0.generate(size, options, below)
    }

    fn outside_strategies(&self) -> Vec<StrategyInfo> {
        let mut all = Vec::new();
        X::list(&mut all);
        all
    }
}

impl<P: OpenPuzzle, X> fmt::Debug for Offering<P, X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Offering").field(&self.0.name()).finish()
    }
}
