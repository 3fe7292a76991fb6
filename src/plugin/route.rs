//! A replayed solution. Its text and pictures are made on demand, since there may be millions of moves.

use std::ops::ControlFlow;

use super::{Notation, Picture, playing::Playing};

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
    pub(crate) fn of<S: Notation>(space: &S, step: Option<&S::Move>, state: &S::State) -> Self {
        let picture = step.map_or_else(|| space.draw(state), |step| space.draw_after(step, state));
        let text = picture.is_none().then(|| space.state_text(state));
        Self { step: step.map(|step| space.move_text(step)), picture, text }
    }
}

pub(crate) trait Route {
    fn moves(&self) -> Box<dyn ExactSizeIterator<Item = String> + '_>;
    fn final_text(&self) -> String;
    fn answer_text(&self) -> Option<String>;
    /// Visits the start and the state after each move.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands draw"))]
    fn each_frame(&self, visit: &mut dyn FnMut(Frame) -> ControlFlow<()>);
}

pub(crate) struct TypedRoute<'a, S: Notation> {
    pub(crate) space: &'a S,
    pub(crate) playing: &'a Playing<S>,
    pub(crate) moves: Vec<S::Move>,
    pub(crate) last: S::State,
}

impl<S: Notation> Route for TypedRoute<'_, S> {
    fn moves(&self) -> Box<dyn ExactSizeIterator<Item = String> + '_> {
        Box::new(self.moves.iter().map(|step| self.space.move_text(step)))
    }

    fn final_text(&self) -> String {
        self.space.state_text(&self.last)
    }

    fn answer_text(&self) -> Option<String> {
        self.space.answer_text(Some(&self.moves))
    }

    fn each_frame(&self, visit: &mut dyn FnMut(Frame) -> ControlFlow<()>) {
        let (space, mut state) = (self.space, self.space.start());
        for step in std::iter::once(None).chain(self.moves.iter().map(Some)) {
            if let Some(step) = step {
                (self.playing.play)(space, &mut state, &|legal| legal == step);
            }
            if visit(Frame::of(space, step, &state)).is_break() {
                return;
            }
        }
    }
}
