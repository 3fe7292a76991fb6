//! Moves and positions as text, and cubes as pictures.

use tremaux::plugin::{Notation, Picture};

use crate::space::{Twisty, Width};

impl<W: Width> Notation for Twisty<W> {
    fn move_text(&self, &step: &u16) -> String {
        self.compiled.rules.moves[usize::from(step)].name.clone()
    }

    fn state_text(&self, state: &W::State) -> String {
        self.compiled.style.block(&self.compiled.position(state))
    }

    fn instance_text(&self, state: &W::State) -> Option<String> {
        Some(format!("Scramble position\n{}\nEnd", self.state_text(state)))
    }

    fn draw(&self, state: &W::State) -> Option<Picture> {
        Some(self.compiled.style.net.as_ref()?.draw(&self.compiled.position(state)))
    }

    fn moves_in_answer(&self, text: &str) -> Option<String> {
        Some(self.compiled.style.respelt(&self.compiled.rules.moves, text))
    }
}
