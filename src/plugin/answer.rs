//! What a search of an instance found. A solution's text and pictures are made on demand, since
//! there may be millions of moves.

use std::{fmt, ops::ControlFlow};

use super::{notation::Notation, picture::Picture, value::DynMove};
use crate::{Outcome, space::Replay};

/// What [`Instance::solve`](super::Instance::solve) found. A solution has been replayed against
/// the rules.
pub struct Answer<'a> {
    pub(crate) strategy: &'static str,
    pub(crate) heuristic: Option<&'static str>,
    pub(crate) heuristic_summary: Option<String>,
    pub(crate) outcome: Outcome<()>,
    pub(crate) solution: Option<Box<dyn DynSolution + 'a>>,
    pub(crate) unsolvable_text: Option<String>,
    pub(crate) note: Option<&'a str>,
}

impl Answer<'_> {
    /// The strategy that ran.
    #[must_use]
    pub fn strategy(&self) -> &'static str {
        self.strategy
    }

    /// The heuristic that it used, if any.
    #[must_use]
    pub fn heuristic(&self) -> Option<&'static str> {
        self.heuristic
    }

    /// What that heuristic [was made of](crate::Heuristic::summary), if it says.
    #[must_use]
    pub fn heuristic_summary(&self) -> Option<&str> {
        self.heuristic_summary.as_deref()
    }

    /// The verdict and statistics. A solution's moves are placeholders: see [`moves`](Self::moves).
    pub fn outcome(&self) -> &Outcome<()> {
        &self.outcome
    }

    /// The solution's moves as text, if there is one.
    #[must_use]
    pub fn moves(&self) -> Option<Vec<String>> {
        self.solution.as_ref().map(|solution| solution.moves().collect())
    }

    /// The state at the end of the solution, as text.
    #[must_use]
    pub fn final_text(&self) -> Option<String> {
        self.solution.as_ref().map(|solution| solution.final_text())
    }

    /// The answer in the puzzle's [fixed format](super::Notation::answer_text), if it has one and
    /// the search was not stopped.
    #[must_use]
    pub fn answer_text(&self) -> Option<String> {
        self.solution
            .as_ref()
            .map_or_else(|| self.unsolvable_text.clone(), |solution| solution.answer_text())
    }

    /// The puzzle's [remark](super::InstanceBuilder::if_unsolvable) on an unsolvable instance.
    #[must_use]
    pub fn note(&self) -> Option<&str> {
        self.note
    }
}

impl fmt::Debug for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answer")
            .field("strategy", &self.strategy)
            .field("outcome", &self.outcome)
            .finish_non_exhaustive()
    }
}

/// One state along a solution.
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands draw"))]
pub(crate) struct Frame {
    /// The move that led here, except at the start.
    pub(crate) step: Option<String>,
    pub(crate) picture: Option<Picture>,
    /// The state's text, where it has no picture.
    pub(crate) text: Option<String>,
}

impl Frame {
    pub(super) fn of<S: Notation>(space: &S, step: Option<&S::Move>, state: &S::State) -> Self {
        let picture = step.map_or_else(|| space.draw(state), |step| space.draw_after(step, state));
        let text = picture.is_none().then(|| space.state_text(state));
        Self { step: step.map(|step| space.move_text(step)), picture, text }
    }
}

/// A replayed solution, whatever its types.
pub(crate) trait DynSolution {
    fn moves(&self) -> Box<dyn ExactSizeIterator<Item = String> + '_>;
    fn erased_moves(&self) -> Vec<DynMove>;
    fn final_text(&self) -> String;
    fn answer_text(&self) -> Option<String>;
    /// Visits the start and the state after each move.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands draw"))]
    fn each_frame(&self, visit: &mut dyn FnMut(Frame) -> ControlFlow<()>);
}

pub(super) struct TypedSolution<'a, S: Notation> {
    pub(super) space: &'a S,
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands draw"))]
    pub(super) replay: Replay<S>,
    pub(super) moves: Vec<S::Move>,
    pub(super) last: S::State,
}

impl<S: Notation> DynSolution for TypedSolution<'_, S> {
    fn moves(&self) -> Box<dyn ExactSizeIterator<Item = String> + '_> {
        Box::new(self.moves.iter().map(|step| self.space.move_text(step)))
    }

    fn erased_moves(&self) -> Vec<DynMove> {
        self.moves.iter().cloned().map(DynMove::new).collect()
    }

    fn final_text(&self) -> String {
        self.space.state_text(&self.last)
    }

    fn answer_text(&self) -> Option<String> {
        self.space.answer_text(Some(&self.moves))
    }

    fn each_frame(&self, visit: &mut dyn FnMut(Frame) -> ControlFlow<()>) {
        let space = self.space;
        let mut state = self.space.start();
        for step in std::iter::once(None).chain(self.moves.iter().map(Some)) {
            if let Some(step) = step {
                (self.replay)(space, &mut state, step);
            }
            if visit(Frame::of(space, step, &state)).is_break() {
                return;
            }
        }
    }
}
