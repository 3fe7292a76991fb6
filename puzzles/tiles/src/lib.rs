//! The sliding-tile puzzle, on any rectangle of up to 25 cells.

mod additive;
mod board;
mod draw;
mod goal;
mod manhattan;
mod partition;
mod pattern;
mod read;
mod regions;
mod row;
mod rules;
mod size;
mod slides;
mod text;

use tremaux::plugin::{HelpDetails, Input, InputError, Instance, Options, Puzzle, PuzzleOption};

pub use self::{
    additive::pattern_databases,
    board::{Board, Slide, Word},
    manhattan::Manhattan,
    rules::{Goal, Tiles},
};
use self::{
    goal::GoalOption,
    read::{Position, Question},
    size::Size,
};
use tremaux_common::permutation;

/// The `tiles` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "tiles"
    }

    fn summary(&self) -> &'static str {
        "Slide numbered tiles into order: the 8-, 15- and 24-puzzles, and other rectangles"
    }

    fn help(&self) -> &'static str {
        "An instance is the numbers row by row, with 0 or _ for the blank. Rows are lines, or are split \
         by `/`; a square board may be one line. `3x4` alone is the solved board of that size. \
         A move is the number of the tile that slides."
    }

    fn examples(&self) -> &'static [&'static str] {
        &[
            "4 1 3 / 7 2 6 / 0 5 8",
            "2 5 3 / 1 0 7 / 8 4 6",
            "4 5 0 / 1 2 3",
            "2 1 3 / 4 5 0",
            "0 7 2 1 / 4 3 6 5",
        ]
    }

    fn options(&self) -> Vec<PuzzleOption> {
        vec![GoalOption::declare()]
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
            .default_strategy("idastar, but astar for a small board that is only 1 or 2 cells wide")
            .default_heuristic("manhattan up to 12 cells and for bae, otherwise pdb")
            .describe("manhattan", "the sum of the tiles' distances from their places")
            .describe("pdb", "additive pattern databases")
            .size("ROWSxCOLUMNS, with 2 to 25 cells", "3x3")
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        let option = GoalOption::of(options)?;
        let Question { start, goal } = read::question(input, &option)?;
        // Other goals are no help to someone who has drawn theirs beside the start.
        let hint = goal.is_none().then(|| goal::hint(start.columns, &start.tiles)).flatten();
        let goal = goal.map_or_else(|| option.position(start.size()), Ok)?;
        register::<u64>(&start, &goal, hint.as_deref())
            .or_else(|| register::<u128>(&start, &goal, hint.as_deref()))
            .ok_or_else(|| InputError::new("the tiles do not make a board"))
    }

    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let mut scramble = || {
            let goal = GoalOption::of(options)?;
            let usual_size = goal.size().unwrap_or(Size::square(3));
            let size = size.map_or(Ok(usual_size), Size::of_option)?;
            let Size { rows, columns } = size;
            let goal = goal.position(size)?.tiles;
            let mut tiles = goal.clone();
            if rows == 1 || columns == 1 {
                tiles.retain(|&tile| tile != 0);
                tiles.insert(below(rows * columns), 0);
            } else {
                permutation::shuffle(&mut tiles, below);
                while !goal::is_solvable(columns, &tiles, &goal) {
                    permutation::shuffle(&mut tiles, below);
                }
            }
            Ok(text::write(columns, &tiles))
        };
        Some(scramble())
    }
}

/// The instance, if the board fits in a `W`. `hint` is shown if it proves unsolvable.
fn register<W: Word>(start: &Position, goal: &Position, hint: Option<&str>) -> Option<Instance> {
    let columns = start.columns;
    let tiles = &start.tiles;
    let puzzle = Tiles::<W>::with_goal(columns, tiles, &goal.tiles)?;
    // Narrow boards have long solutions and many short cycles, which IDA* would go round.
    let is_narrow = columns.min(tiles.len() / columns) <= 2 && tiles.len() <= 12;
    let mut instance = Instance::packed(puzzle)
        .ranked()
        .backward()
        .heuristic("manhattan", |puzzle, _| Ok(Manhattan::new(puzzle)))
        .heuristic("pdb", pattern_databases::<W, 4>)
        .heuristic_to_start(|puzzle, _| {
            Ok(Manhattan::towards(puzzle, &tremaux::StateSpace::start(puzzle)))
        })
        .automaton(|puzzle, tables| tables.automaton(puzzle))
        .prefer_heuristic(if tiles.len() <= 12 { "manhattan" } else { "pdb" })
        .prefer_consistent("manhattan")
        .prefer(if is_narrow { "astar" } else { "idastar" });
    if let Some(hint) = hint {
        instance = instance.if_unsolvable(hint.to_owned());
    }
    Some(instance.build())
}
