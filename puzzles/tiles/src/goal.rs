//! Where the tiles must end up: a goal with a name, or any board.

use tremaux::{
    StateSpace,
    plugin::{Input, InputError, Options, PuzzleOption},
};

use crate::{
    Goal, Tiles,
    read::{self, Position},
    size::Size,
};

const NAMES: [&str; 3] = ["blank-last", "blank-first", "snail"];
const GOALS: [Goal; 3] = [Goal::BlankLast, Goal::BlankFirst, Goal::Snail];

/// The value of `--goal`.
pub(crate) enum GoalOption {
    NotGiven,
    Named(Goal),
    Board(Position),
}

impl GoalOption {
    pub(crate) fn declare() -> PuzzleOption {
        let help = "The goal: blank-last, blank-first, snail, or a board";
        PuzzleOption::choice("goal", &NAMES, help)
            .or_value("GOAL", |text| Self::parse(text).map(drop))
    }

    pub(crate) fn of(options: &Options) -> Result<Self, InputError> {
        options.get("goal").map_or(Ok(Self::NotGiven), Self::parse).map_err(InputError::new)
    }

    fn parse(text: &str) -> Result<Self, String> {
        if let Some(index) = NAMES.iter().position(|&name| name == text) {
            return Ok(Self::Named(GOALS[index]));
        }
        let mut input = Input::new(text);
        match read::goal(&mut input) {
            Ok(board) if input.line().is_err() => Ok(Self::Board(board)),
            Err(error) if text.contains(|c: char| c.is_ascii_digit()) => {
                Err(format!("the goal is not a board: {}", error.message()))
            }
            _ => Err(format!("the goal is {} or one board, not `{text}`", NAMES.join(", "))),
        }
    }

    pub(crate) fn is_given(&self) -> bool {
        !matches!(self, Self::NotGiven)
    }

    /// The size, if the goal is for one size only.
    pub(crate) fn size(&self) -> Option<Size> {
        match self {
            Self::NotGiven | Self::Named(_) => None,
            Self::Board(board) => Some(board.size()),
        }
    }

    /// The goal for a board of this size.
    pub(crate) fn position(&self, size: Size) -> Result<Position, InputError> {
        let goal = match self {
            Self::NotGiven => GOALS[0],
            Self::Named(goal) => *goal,
            Self::Board(board) if board.size() == size => return Ok(board.clone()),
            Self::Board(board) => {
                let message = format!("the board is {size}, but the goal is {}", board.size());
                return Err(InputError::new(message));
            }
        };
        Ok(Position { columns: size.columns, tiles: goal.tiles(size.rows, size.columns) })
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
