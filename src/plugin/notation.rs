//! How a space's moves and states are shown to people.

use super::picture::Picture;
use crate::mode::Shareable;

/// Text, and optionally pictures, for a space. Two methods are required.
pub trait Notation: Shareable + Send + 'static {
    /// A move as one word. The moves out of a state must read differently, since `verify` finds
    /// a move by its text.
    fn move_text(&self, step: &Self::Move) -> String;

    /// A state, on one line or several.
    fn state_text(&self, state: &Self::State) -> String;

    /// Input that starts the puzzle from `state`, or `None` if the input format cannot say that.
    fn instance_text(&self, state: &Self::State) -> Option<String> {
        Some(self.state_text(state))
    }

    /// A cost as people read it, for a puzzle that scales fractions to integers. JSON and CSV
    /// always give the integer.
    fn cost_text(&self, cost: u64) -> String {
        cost.to_string()
    }

    /// A drawing of `state`. Without one, its text is shown.
    fn draw(&self, state: &Self::State) -> Option<Picture> {
        let _ = state;
        None
    }

    /// A drawing of `state` as `step` left it, for what the state does not record: where a
    /// Sokoban's player stands, say, if states keep only the player's region.
    fn draw_after(&self, step: &Self::Move, state: &Self::State) -> Option<Picture> {
        let _ = step;
        self.draw(state)
    }

    /// This instance's goal as a sentence, for the caption of a page or a picture. Without it, the
    /// caption gives the puzzle's [summary](super::Puzzle::summary).
    fn goal_caption(&self) -> Option<String> {
        None
    }

    /// What the caption says of the start, where a drawing does not tell all: a cube's scramble, say.
    fn start_caption(&self) -> Option<String> {
        None
    }

    /// The whole output for a solution, or for `None` if there is none, where the puzzle has a
    /// fixed answer format.
    fn answer_text(&self, moves: Option<&[Self::Move]>) -> Option<String> {
        let _ = moves;
        None
    }

    /// The moves, as words, in text that has the format of [`answer_text`](Self::answer_text), for
    /// `verify`. Needed only if that format does not simply list the moves.
    fn moves_in_answer(&self, text: &str) -> Option<String> {
        let _ = text;
        None
    }

    /// Reads one or more moves from the start of `text`, for `verify`, where the puzzle has a
    /// notation of its own. They are to be played from `state`. It is called again for the text
    /// that is left. With `None`, the next move is found by its [text](Self::move_text).
    fn read_moves<'a>(
        &self,
        state: &Self::State,
        text: &'a str,
    ) -> Option<MovesRead<'a, Self::Move>> {
        let _ = (state, text);
        None
    }

    /// Checks a solution in a second way before it is given as an answer: against the text that the
    /// space was compiled from, say. The space itself has accepted it.
    ///
    /// # Errors
    /// With the cause, if `moves` are no solution.
    fn confirm(&self, moves: &[Self::Move]) -> Result<(), String> {
        let _ = moves;
        Ok(())
    }

    /// Plays a move that the rules allow but `successors` does not offer, for `verify`: a search
    /// may fill cells in one order, where a person may use any. Returns whether it was legal.
    fn play_unlisted(&self, state: &mut Self::State, text: &str) -> bool {
        let _ = (state, text);
        false
    }
}

/// What [`Notation::read_moves`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MovesRead<'a, Move> {
    /// The moves, in order. `verify` checks that each is legal in its turn.
    pub moves: Vec<Move>,
    /// The text after them, or why what follows them cannot be played.
    pub rest: Result<&'a str, String>,
}
