//! Moves and positions as text, and cubes as pictures.

use tremaux::plugin::{MovesRead, Notation, Picture};

use crate::{
    algorithm::Algorithm,
    cube::Scheme,
    group::{Piece, Position, Set},
    replay,
    space::{Twisty, Width},
};

/// How the states of one instance are shown.
#[derive(Default)]
pub(crate) struct View {
    /// What the searched goal stands for, where the pieces were renamed to make it the solved state.
    pub(crate) real_goal: Option<Position>,
    pub(crate) scheme: Scheme,
    /// The moves that made the start, if it was given so.
    pub(crate) scramble: Option<Algorithm>,
    /// Whether a position's text would mean another instance, since the goal was rotated to match.
    pub(crate) is_goal_rotated: bool,
}

impl<W: Width> Twisty<W> {
    fn shown(&self, state: &W::State) -> Position {
        let position = self.compiled.position(state);
        let Some(real_goal) = &self.view.real_goal else { return position };
        self.compiled.tws.transform_to(&position).apply(real_goal)
    }
}

impl<W: Width> Notation for Twisty<W> {
    fn move_text(&self, &step: &u16) -> String {
        self.compiled.rules.moves[usize::from(step)].name.clone()
    }

    fn state_text(&self, state: &W::State) -> String {
        block(&self.compiled.tws.sets, &self.shown(state))
    }

    fn instance_text(&self, state: &W::State) -> Option<String> {
        let text = || format!("Scramble position\n{}\nEnd", self.state_text(state));
        (!self.view.is_goal_rotated).then(text)
    }

    fn draw(&self, state: &W::State) -> Option<Picture> {
        Some(self.compiled.tws.cube.as_ref()?.draw(&self.shown(state), self.view.scheme))
    }

    fn start_caption(&self) -> Option<String> {
        let scramble = self.view.scramble.as_ref().filter(|it| !it.0.is_empty())?;
        Some(format!("The scramble {}", scramble.text(&self.compiled.tws.names)))
    }

    fn read_moves<'a>(&self, _: &W::State, text: &'a str) -> Option<MovesRead<'a, u16>> {
        Some(replay::read(text, &self.compiled.tws, &self.compiled.rules))
    }
}

/// The lines of a block. A set's orientations are left out if it has only one.
fn block(sets: &[Set], position: &[Piece]) -> String {
    let mut lines = Vec::new();
    for set in sets {
        let row = |word: fn(&Piece) -> String| {
            Vec::from_iter(position[set.slots.clone()].iter().map(word)).join(" ")
        };
        lines.push(set.name.clone());
        lines.push(row(|piece| piece.number.to_string()));
        if set.orientations > 1 {
            lines.push(row(|piece| piece.orientation.map_or("?".to_owned(), |it| it.to_string())));
        }
    }
    lines.join("\n")
}
