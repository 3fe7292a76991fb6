//! Checkers: one king captures every opponent in a single turn (USACO December 2008, Rob Kolstad).

mod draw;
mod generate;
mod jump_graph;
mod rules;
mod text;

use tremaux::plugin::{HelpDetails, Input, InputError, Instance, Options, Puzzle};

pub use self::rules::{Checkers, Jump, Turn};

/// The `checkers` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "checkers"
    }

    fn summary(&self) -> &'static str {
        "Capture every opponent with one king in a single turn"
    }

    fn help(&self) -> &'static str {
        "An instance is N, from 4 to 4096, and then N rows of `-` (light square), `+` (empty dark \
         square), `K` (king) and `o` (opponent). A move such as 8,3>6,1 jumps from row 8, column 3 \
         to row 6, column 1."
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
            .describe("hierholzer", "an Euler trail through the opponents, in linear time")
            .size("the board's side, from 4 to 4096", "12")
            .without_tables()
    }

    fn examples(&self) -> &'static [&'static str] {
        &[
            "8\n-+-+-+-+\n+-+-+-+-\n-+-K-+-+\n+-+-+-+-\n-o-o-+-+\n+-K-+-+-\n-o-+-+-+\n+-K-+-K-",
            "5\n+-K-+\n-o-o-\n+-+-+\n-o-o-\n+-+-+",
            "7\nK-+-+-+\n-o-o-+-\n+-+-+-+\n-o-o-o-\n+-+-+-+\n-o-o-o-\n+-+-+-+",
            "9\n+-K-+-+-+\n-o-o-o-o-\n+-+-+-+-+\n-o-o-o-o-\n+-+-+-+-+\n-o-o-o-o-\n+-+-+-+-+\n-o-o-o-o-\n+-+-+-+-+",
        ]
    }

    fn parse(&self, input: &mut Input, _: &Options) -> Result<Instance, InputError> {
        let board = text::read(input)?;
        Ok(Instance::of(board).in_place().solver_with("hierholzer", jump_graph::hierholzer).build())
    }

    fn generate(
        &self,
        size: Option<&str>,
        _: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        Some(tremaux_common::size(size.unwrap_or("12"), rules::SIDES, "a board's side").map(
            |side| {
                let cells = generate::board(side, below);
                text::write(side, |square| cells[square.index(side)])
            },
        ))
    }
}
