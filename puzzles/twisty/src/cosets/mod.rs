//! The heuristic for Rubik's Cube, after Rokicki's nxopt.
//!
//! Hide enough of a cube, such as which of the upper corners is which, and what is left is a coset
//! of a subgroup. There are few enough of those to keep each one's exact distance from solved. One
//! table then gives six bounds: with each of three axes upright, for the cube and for its inverse.
//!
//! | File | Job |
//! |---|---|
//! | `cubies`, `turns` | a cube and its moves, in one form for every definition |
//! | `coset`, `coordinates`, `classes` | cosets as numbers, and what turns and symmetries do to them |
//! | `layout`, `build`, `table` | the table |
//! | `node`, `look_ahead` | the search that does nearly all of IDA*'s work |

mod build;
mod classes;
mod coordinates;
mod coset;
mod cubies;
mod layout;
mod look_ahead;
mod node;
mod table;
#[cfg(test)]
mod tests;
mod turns;

use std::sync::Arc;

use tremaux::{Heuristic, Meter, StopReason, heuristic::Tables};

use self::{
    cubies::{Cubies, piece_and_place},
    look_ahead::rules_out,
    node::Probed,
    table::CosetTable,
    turns::Turns,
};
use crate::{
    cube::{
        Cube,
        numbering::{Numbering, TURNS},
    },
    moves::Metric,
    rules::Rules,
    space::{Small, Twisty},
};

/// The heuristic's name.
pub(crate) const NAME: &str = "cosets";

/// A look-ahead begins this far above the table's base, where it takes about a millisecond.
const HORIZON: u8 = 5;

/// A definition that is a 3x3x3, whose searched moves are all turns of its faces.
pub(crate) struct FaceTurnCube {
    slots: Vec<Slot>,
    turns: Turns,
    metric: Metric,
}

/// One of the definition's slots for corners and edges.
struct Slot {
    index: usize,
    /// For each value that a state can have there, the piece and where its first sticker then is.
    pieces: Vec<(usize, u8)>,
}

impl FaceTurnCube {
    pub(crate) fn new(rules: &Rules, cube: &Cube) -> Option<Self> {
        let cube = cube.numbered(&rules.goal)?;
        let slot = |index: usize| {
            let values = rules.code.pieces[rules.code.slots[index].set].iter();
            let stickers = values.map(|&piece| cube.home_and_place(index, piece));
            Slot {
                index,
                pieces: stickers.map(|(home, place)| piece_and_place(home, place)).collect(),
            }
        };
        let slots = Vec::from_iter(cube.slots().map(slot));
        let numbering = Numbering::new();
        let turned =
            Vec::from_iter((0..TURNS).map(|turn| Cubies::SOLVED.turned(&numbering.turn(turn))));
        let mut turns = Vec::new();
        for step in &rules.moves {
            let values = rules.code.encode(&step.transform.apply(&rules.goal));
            let cubies = cubies(&slots, &values);
            turns.push(turned.iter().position(|&it| it == cubies)?);
        }
        let turns = Turns::new(turns, &rules.pairs);
        Some(Self { slots, metric: turns.metric(), turns })
    }
}

/// The cube that a state's `values` stand for. It is solved if they are the goal.
fn cubies<V: Copy + Into<usize>>(slots: &[Slot], values: &[V]) -> Cubies {
    let mut cubies = Cubies::SOLVED;
    for slot in slots {
        let (piece, place) = slot.pieces[values[slot.index].into()];
        cubies.0[piece] = place;
    }
    cubies
}

pub(crate) struct Cosets {
    cube: Arc<FaceTurnCube>,
    table: CosetTable,
}

impl Cosets {
    pub(crate) fn new(cube: &Arc<FaceTurnCube>, tables: &Tables) -> Result<Self, StopReason> {
        Ok(Self { cube: Arc::clone(cube), table: CosetTable::largest(cube.metric, tables)? })
    }

    /// The least length from `moves` up that a solution of `cubies` can have.
    fn possible_length(&self, cubies: &Cubies, moves: u8) -> u64 {
        let is_impossible =
            self.cube.metric == Metric::Quarter && cubies.is_odd() != (moves % 2 == 1);
        u64::from(moves) + u64::from(is_impossible)
    }
}

impl Heuristic<Twisty<Small>> for Cosets {
    type Memo = ();

    fn estimate(&self, _: &Twisty<Small>, state: &[u8; 32]) -> (u64, ()) {
        let cubies = cubies(&self.cube.slots, state);
        (self.possible_length(&cubies, Probed::new(&self.table, cubies).lower_bound()), ())
    }

    fn look_ahead(
        &self,
        _: &Twisty<Small>,
        state: &[u8; 32],
        previous: Option<&u16>,
        bound: u64,
        meter: &mut Meter<'_>,
    ) -> Result<u64, StopReason> {
        if bound > u64::from(self.table.base + HORIZON) {
            return Ok(0);
        }
        let bound = bound as u8;
        let turns = &self.cube.turns;
        let cubies = cubies(&self.cube.slots, state);
        let first_turns = previous.map_or(turns.all, |&step| turns.after_move(step));
        let is_ruled_out = rules_out(&self.table, turns, cubies, first_turns, bound, meter)?;
        Ok(if is_ruled_out { self.possible_length(&cubies, bound + 1) } else { 0 })
    }

    fn summary(&self) -> Option<String> {
        Some(format!("a table of {} KiB", self.table.bytes.len() / 1024))
    }
}
