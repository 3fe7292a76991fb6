//! A plugin from outside the tree that lays two trominoes, and draws the move that it last made.

use tremaux::{
    StateSpace,
    plugin::{Colour, Input, InputError, Instance, Notation, Options, Picture, Piece, Puzzle},
};

const TROMINOES: [[(usize, usize); 3]; 2] = [[(0, 0), (0, 1), (1, 0)], [(0, 2), (1, 1), (1, 2)]];

pub struct Carpet;

impl StateSpace for Carpet {
    type State = usize;
    type Move = char;

    fn start(&self) -> usize {
        0
    }

    fn is_goal(&self, &laid: &usize) -> bool {
        laid == TROMINOES.len()
    }

    fn successors(&self, &laid: &usize, mut emit: impl FnMut(char, usize)) {
        if let Some(name) = "ab".chars().nth(laid) {
            emit(name, laid + 1);
        }
    }
}

impl Notation for Carpet {
    fn move_text(&self, name: &char) -> String {
        name.to_string()
    }

    fn state_text(&self, laid: &usize) -> String {
        laid.to_string()
    }

    fn draw(&self, &laid: &usize) -> Option<Picture> {
        let piece = |at: usize| Piece::polyomino(TROMINOES[at]).colour(Colour::nth(at));
        Some(Picture::new(2, 4).pieces((0..laid).map(piece)))
    }

    fn draw_after(&self, name: &char, laid: &usize) -> Option<Picture> {
        Some(self.draw(laid)?.pieces([Piece::text(0, 3, name)]))
    }
}

impl Puzzle for Carpet {
    fn name(&self) -> &'static str {
        "carpet"
    }

    fn summary(&self) -> &'static str {
        "Cover the floor"
    }

    fn examples(&self) -> &'static [&'static str] {
        &["0"]
    }

    fn parse(&self, input: &mut Input, _: &Options) -> Result<Instance, InputError> {
        input.number(0..=0_u8, "zero")?;
        Ok(Instance::of(Self).build())
    }
}
