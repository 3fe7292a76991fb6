//! N queens: place one in each row of an N x N board, so that none attacks another.

mod draw;
mod rules;
mod staircase;
mod text;
mod wide;

use std::ops::RangeInclusive;

use tremaux::{
    mode::Threaded,
    plugin::{
        HelpDetails, Input, InputError, Instance, InstanceBuilder, Notation, Options, Puzzle,
        Syntax,
    },
};

pub use self::rules::{Queens, Rows};
use self::wide::WideQueens;

const SIDES: RangeInclusive<usize> = 1..=10_000;
/// Up to here, backtracking finds its first solution within 200,000 states.
const MOST_TO_SEARCH: usize = 21;

/// The `queens` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "queens"
    }

    fn summary(&self) -> &'static str {
        "Place N queens on an N x N board so that none attacks another"
    }

    fn help(&self) -> &'static str {
        "An instance is N, from 1 to 10000. A move is the column of the queen in the next row."
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
            .default_strategy(format!("backtracking up to {MOST_TO_SEARCH} queens, then staircase"))
            .describe("staircase", "one solution from a formula, with no search")
            .size("the number of queens, from 4 to 10000", "4 to 10, at random")
            .without_tables()
    }

    fn examples(&self) -> &'static [&'static str] {
        &["8", "6", "4", "3"]
    }

    fn parse(&self, input: &mut Input, _: &Options) -> Result<Instance, InputError> {
        input.expect(Syntax::NUMBER);
        let side = input.number(SIDES, "a number of queens")?;
        Ok(match (Queens::<1>::new(side), Queens::<4>::new(side)) {
            (Some(board), _) => finish(Instance::of(board), side),
            (_, Some(board)) => finish(Instance::of(board), side),
            _ => finish(Instance::of(WideQueens { side }).in_place(), side),
        })
    }

    fn generate(
        &self,
        size: Option<&str>,
        _: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let sides = 4..=*SIDES.end();
        let side = size.map(|size| tremaux_common::size(size, sides, "a number of queens"));
        Some(side.unwrap_or_else(|| Ok(4 + below(7))).map(|side| side.to_string()))
    }
}

fn finish<S: Notation<Move = u16>>(
    instance: InstanceBuilder<S, Threaded>,
    side: usize,
) -> Instance {
    let best = if side <= MOST_TO_SEARCH { "backtracking" } else { "staircase" };
    instance.solver_with("staircase", staircase::solve).prefer(best).build()
}
