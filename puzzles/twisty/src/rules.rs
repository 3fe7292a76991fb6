//! A puzzle that can be searched: a goal and some moves, with what is derived from them.

use std::collections::BTreeSet;

use tremaux::{StopReason, plugin::Budget};
use xxhash_rust::xxh3::Xxh3;

use crate::{
    code::Code,
    group::{Illegal, Piece, Position, Set, Transform},
    moves::Move,
    pairs::Pairs,
};

/// What [`Rules`] are made from.
pub(crate) struct Description {
    pub(crate) sets: Vec<Set>,
    pub(crate) goal: Position,
    pub(crate) moves: Vec<Move>,
    pub(crate) illegal: Vec<Illegal>,
    /// Every way to hold the puzzle, with the identity first.
    pub(crate) rotations: Vec<Transform>,
    /// A name for all but the moves, if it also fixes what the name of each move stands for. Caches
    /// hold tables under such names. Without one, the key is a hash of what the puzzle does.
    pub(crate) name: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Rules {
    pub(crate) sets: Vec<Set>,
    pub(crate) goal: Position,
    pub(crate) moves: Vec<Move>,
    pub(crate) illegal: Vec<Illegal>,
    pub(crate) rotations: Vec<Transform>,
    /// Two puzzles have the same key only if their goals, moves and symmetries do the same.
    pub(crate) table_key: String,
    is_named: bool,
    pub(crate) code: Code,
    pub(crate) pairs: Pairs,
}

impl Rules {
    pub(crate) fn new(description: Description, budget: &Budget) -> Result<Self, StopReason> {
        let table_key = description.table_key();
        let Description { sets, goal, moves, illegal, rotations, name } = description;
        let watched = Vec::from_iter(BTreeSet::from_iter(illegal.iter().map(|it| it.slot)));
        Ok(Self {
            table_key,
            is_named: name.is_some(),
            code: Code::new(&sets, &goal, budget)?,
            pairs: Pairs::new(&moves, &watched, budget)?,
            sets,
            goal,
            moves,
            illegal,
            rotations,
        })
    }

    /// The [name](Description::name) of a puzzle that is derived from this one in the given way.
    pub(crate) fn derived_name(&self, way: &str) -> Option<String> {
        self.is_named.then(|| format!("{} {way}", self.table_key))
    }

    /// The first entry of [`illegal`](Self::illegal) that `position` breaks.
    pub(crate) fn breach(&self, position: &[Piece]) -> Option<Illegal> {
        self.illegal.iter().copied().find(|it| position[it.slot].number == it.number)
    }

    pub(crate) fn transforms(&self) -> Vec<&Transform> {
        self.moves.iter().map(|step| &step.transform).collect()
    }
}

impl Description {
    fn table_key(&self) -> String {
        match &self.name {
            Some(name) => self.moves.iter().fold(name.clone(), |key, step| key + " " + &step.name),
            None => format!("twisty v2 {:032x}", self.hash()),
        }
    }

    /// Names cached tables, so it must be the same on every machine and in every version.
    fn hash(&self) -> u128 {
        let mut hasher = Xxh3::new();
        let mut write = |numbers: &mut dyn Iterator<Item = usize>| {
            let bytes = Vec::from_iter(numbers.flat_map(|number| (number as u32).to_le_bytes()));
            hasher.update(&(bytes.len() as u64).to_le_bytes());
            hasher.update(&bytes);
        };
        write(&mut self.sets.iter().flat_map(|set| [set.slots.len(), set.orientations.into()]));
        write(&mut self.goal.iter().map(|piece| piece.number.into()));
        write(&mut self.goal.iter().map(|piece| piece.orientation.unwrap_or(u8::MAX).into()));
        write(&mut self.illegal.iter().flat_map(|it| [it.slot, it.number.into()]));
        write(&mut [self.moves.len(), self.rotations.len()].into_iter());
        for transform in self.moves.iter().map(|step| &step.transform).chain(&self.rotations) {
            write(&mut transform.0.iter().flat_map(|it| [it.slot.into(), it.twist.into()]));
        }
        hasher.digest128()
    }
}
