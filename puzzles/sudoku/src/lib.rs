//! Sudoku: fill the grid so that each row, column and box has every digit once.

mod bitboards;
mod draw;
mod generate;
mod guesses;
mod rules;
mod text;

use tremaux::plugin::{HelpDetails, Input, InputError, Instance, Options, Puzzle};

pub use self::rules::{Digits, Entry, Sudoku};

/// The `sudoku` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "sudoku"
    }

    fn summary(&self) -> &'static str {
        "Fill a 9 x 9 grid so that each row, column and box has every digit once"
    }

    fn help(&self) -> &'static str {
        "An instance is 81 cells, on one line or as a grid, with `.` or `0` for a blank. \
         A move such as r1c2=5 writes a 5 in row 1, column 2."
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
            .describe("propagation", "guesses, each followed by the digits that it forces")
            .size("the number of givens, from 17 to 81", "28")
            .without_tables()
    }

    fn examples(&self) -> &'static [&'static str] {
        &[
            "....18.2.83..5.67........3.....874533.7.4.8.....593....82...947.64.2.31..13...286",
            "...4.8...37..2...6..9.....5.36...9719..1.....2.5...38.7..9.42......3.5..5.1....3.",
            "2......93...9235.....4....148......7..7......9.6.5..12.2.897....1....7....921.6..",
        ]
    }

    fn parse(&self, input: &mut Input, _: &Options) -> Result<Instance, InputError> {
        let instance = Instance::of(text::read(input)?).in_place();
        Ok(instance
            .solver_with("propagation", guesses::solve)
            .count_in(guesses::Guesses::of)
            .build())
    }

    fn generate(
        &self,
        size: Option<&str>,
        _: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let givens =
            tremaux_common::size(size.unwrap_or("28"), generate::GIVENS, "a number of givens");
        let grid = givens.map(|givens| generate::grid(givens, below)).transpose()?;
        Some(grid.map(|grid| text::write(&grid)))
    }
}
