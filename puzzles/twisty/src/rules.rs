//! A puzzle that can be searched: a goal and some moves, with all that is derived from them.

use std::sync::OnceLock;

use crate::{
    code::Code,
    group::{Piece, Position, Set, Transform},
    moves::Move,
    pairs::Pairs,
    solvable::Solvability,
};

#[derive(Debug)]
pub(crate) struct Rules {
    pub(crate) sets: Vec<Set>,
    pub(crate) solved: Position,
    pub(crate) moves: Vec<Move>,
    /// Slots, each with the number of a piece that it may never hold.
    pub(crate) illegal: Vec<(usize, u16)>,
    /// Every way to hold the puzzle, with the identity first.
    pub(crate) rotations: Vec<Transform>,
    /// Names all the above, for tables.
    pub(crate) key: String,
    pub(crate) code: Code,
    pub(crate) pairs: Pairs,
    solvability: OnceLock<Solvability>,
}

impl Rules {
    /// `name` must tell apart all but the moves.
    pub(crate) fn new(
        name: &str,
        (sets, solved): (&[Set], Position),
        moves: Vec<Move>,
        illegal: Vec<(usize, u16)>,
        rotations: Vec<Transform>,
    ) -> Self {
        let watched = Vec::from_iter(illegal.iter().map(|&(slot, _)| slot));
        Self {
            key: moves.iter().fold(name.to_owned(), |key, it| key + " " + &it.name),
            code: Code::new(sets, &solved),
            pairs: Pairs::new(&moves, &watched),
            solvability: OnceLock::new(),
            sets: sets.to_vec(),
            solved,
            moves,
            illegal,
            rotations,
        }
    }

    /// The first entry of [`illegal`](Self::illegal) that `position` breaks.
    pub(crate) fn breach(&self, position: &[Piece]) -> Option<(usize, u16)> {
        self.illegal.iter().copied().find(|&(slot, number)| position[slot].number == number)
    }

    pub(crate) fn transforms(&self) -> Vec<&Transform> {
        self.moves.iter().map(|it| &it.transform).collect()
    }

    pub(crate) fn solvability(&self) -> &Solvability {
        self.solvability
            .get_or_init(|| Solvability::new(&self.sets, &self.solved, &self.transforms()))
    }
}
