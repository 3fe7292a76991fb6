//! Where the tiles must end up: a goal with a name, or any board.

use tremaux::{
    StateSpace,
    plugin::{Input, InputError, Options, PuzzleOption},
};

use crate::{Goal, Tiles, read};

const NAMES: [&str; 3] = ["blank-last", "blank-first", "snail"];
const GOALS: [Goal; 3] = [Goal::BlankLast, Goal::BlankFirst, Goal::Snail];

/// The value of `--goal`.
pub(crate) enum GoalOption {
    Named(Goal),
    Board { columns: usize, tiles: Vec<u8> },
}

impl GoalOption {
    pub(crate) fn declare() -> PuzzleOption {
        let help = "The goal: blank-last, blank-first, snail, or a board";
        PuzzleOption::choice("goal", &NAMES, help)
            .or_value("GOAL", |text| Self::parse(text).map(drop))
    }

    pub(crate) fn of(options: &Options) -> Result<Self, InputError> {
        Self::parse(options.get("goal").unwrap_or(NAMES[0])).map_err(InputError::new)
    }

    fn parse(text: &str) -> Result<Self, String> {
        if let Some(index) = NAMES.iter().position(|&name| name == text) {
            return Ok(Self::Named(GOALS[index]));
        }
        let mut input = Input::new(text);
        let board = read::board(&mut input, &|rows, columns| Ok(GOALS[0].tiles(rows, columns)));
        match board {
            Ok((columns, tiles)) if input.line().is_err() => Ok(Self::Board { columns, tiles }),
            Err(error) if text.contains(|c: char| c.is_ascii_digit()) => {
                Err(format!("the goal is not a board: {}", error.message()))
            }
            _ => Err(format!("the goal is {} or one board, not `{text}`", NAMES.join(", "))),
        }
    }

    /// Rows and columns, if the goal is for one size only.
    pub(crate) fn size(&self) -> Option<(usize, usize)> {
        match self {
            Self::Named(_) => None,
            Self::Board { columns, tiles } => Some((tiles.len() / columns, *columns)),
        }
    }

    /// The goal for a board of this size, row by row.
    pub(crate) fn tiles(&self, rows: usize, columns: usize) -> Result<Vec<u8>, InputError> {
        if let Some((high, wide)) = self.size().filter(|&size| size != (rows, columns)) {
            let message = format!("the board is {rows}x{columns}, but the goal is {high}x{wide}");
            return Err(InputError::new(message));
        }
        Ok(match self {
            Self::Named(goal) => goal.tiles(rows, columns),
            Self::Board { tiles, .. } => tiles.clone(),
        })
    }
}

pub(crate) fn is_solvable(columns: usize, tiles: &[u8], goal: &[u8]) -> bool {
    Tiles::<u128>::with_goal(columns, tiles, goal).is_some_and(|puzzle| !puzzle.is_unsolvable())
}

/// Names the goals that an unsolvable board can reach.
pub(crate) fn hint(columns: usize, tiles: &[u8]) -> Option<String> {
    let reaches =
        |goal: Goal| is_solvable(columns, tiles, &goal.tiles(tiles.len() / columns, columns));
    let names = NAMES.iter().zip(GOALS).filter(|&(_, goal)| reaches(goal));
    let options: Vec<_> = names.map(|(name, _)| format!("--goal {name}")).collect();
    (!options.is_empty())
        .then(|| format!("this board can be solved for another goal: try {}", options.join(" or ")))
}
