//! Some orbits of a puzzle, and the test of whether their moves reach a position.
//!
//! With distinct pieces one transformation makes the position, and the group has it or not. With
//! identical pieces or `?`, many do. They differ by changes that nobody can see, so they all lie in
//! the group that has those changes as further generators, or none does. That settles twists and
//! parities at once. If they do lie in it, the moves' own group is searched for one of them.

use tremaux::{StopReason, plugin::Budget};

use super::{Effort, stabilizer_chain::StabilizerChain};
use crate::group::{Piece, Position, Source, Transform};

/// An orbit in which a move can make a difference that shows.
#[derive(Clone)]
pub(super) struct Orbit {
    pub(super) slots: Vec<usize>,
    /// 1, if no piece's orientation counts.
    pub(super) orientations: u8,
    pub(super) has_twins: bool,
    /// Whether some orientations count and others do not.
    pub(super) is_partly_oriented: bool,
}

impl Orbit {
    pub(super) fn hides_changes(&self) -> bool {
        self.has_twins || self.is_partly_oriented
    }
}

pub(super) struct Part {
    /// Its slots, as the whole puzzle numbers them.
    slots: Vec<usize>,
    /// The slots of each orbit, as the part numbers them.
    orbits: Vec<Vec<usize>>,
    identity: Transform,
    goal: Position,
    moves: StabilizerChain,
    /// With the changes that cannot be seen, if there are any.
    widened: Option<StabilizerChain>,
}

impl Part {
    pub(super) fn new(
        orbits: &[Orbit],
        whole_goal: &[Piece],
        generators: &[&Transform],
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        let mut slots = Vec::new();
        let mut local_orbits = Vec::new();
        let mut identity = Transform(Vec::new());
        let mut local_slots = vec![0; whole_goal.len()];
        for orbit in orbits {
            let orientations = orbit.orientations;
            local_orbits.push(Vec::from_iter(slots.len()..slots.len() + orbit.slots.len()));
            for &real in &orbit.slots {
                local_slots[real] = slots.len() as u16;
                identity.0.push(Source { slot: local_slots[real], twist: 0, orientations });
                slots.push(real);
            }
        }
        let restricted = |whole: &&Transform| {
            let sources = slots.iter().zip(&identity.0).map(|(&real, unmoved)| Source {
                slot: local_slots[usize::from(whole.0[real].slot)],
                twist: whole.0[real].twist % unmoved.orientations,
                ..*unmoved
            });
            Transform(sources.collect())
        };
        let moves =
            Vec::from_iter(generators.iter().map(restricted).filter(|it| !it.is_identity()));
        let goal = Vec::from_iter(slots.iter().map(|&real| whole_goal[real]));
        let unseen = unseen_changes(&goal, &local_orbits, &identity);
        budget.check()?;
        budget.claim((2 * moves.len() + unseen.len()) * identity.bytes())?;
        let chain = |generators| StabilizerChain::new(slots.len(), generators, budget);
        let widened = (!unseen.is_empty()).then(|| chain([&unseen[..], &moves].concat()));
        let moves = chain(moves);
        Ok(Self { slots, orbits: local_orbits, identity, goal, moves, widened })
    }

    pub(super) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Whether the moves join the goal to this part of `position`, if that can be told. Each orbit
    /// must hold the goal's pieces.
    pub(super) fn reaches(
        &mut self,
        position: &[Piece],
        effort: Effort,
        budget: &Budget,
    ) -> Result<Option<bool>, StopReason> {
        let position = Vec::from_iter(self.slots.iter().map(|&real| position[real]));
        let element = Transform::between(&self.goal, &position, &self.orbits, &self.identity);
        let Some(widened) = &mut self.widened else {
            return Ok(self.moves.finished(budget)?.map(|chain| chain.contains(element)));
        };
        if widened.finished(budget)?.is_some_and(|chain| !chain.contains(element)) {
            return Ok(Some(false));
        }
        if effort == Effort::Quick {
            return Ok(None);
        }
        match self.moves.finished(budget)? {
            Some(chain) => chain.reaches(&self.goal, &position, budget),
            None => Ok(None),
        }
    }

    /// The size of the moves' group, if it is known.
    pub(super) fn order(&mut self, budget: &Budget) -> Result<Option<u128>, StopReason> {
        Ok(self.moves.finished(budget)?.and_then(StabilizerChain::order))
    }

    /// Whether its group has proved too much work.
    pub(super) fn is_given_up(&self) -> bool {
        self.widened.iter().chain([&self.moves]).any(|chain| chain.is_given_up)
    }
}

/// Generators of the changes that leave `goal` looking the same: swaps of identical pieces, and
/// twists of pieces whose orientation is ignored.
fn unseen_changes(goal: &[Piece], orbits: &[Vec<usize>], identity: &Transform) -> Vec<Transform> {
    let mut changes = Vec::new();
    for orbit in orbits {
        for (index, &slot) in orbit.iter().enumerate() {
            let orientations = identity.0[slot].orientations;
            let piece = goal[slot];
            let twin = orbit[..index].iter().rfind(|&&other| goal[other].number == piece.number);
            let mut change = identity.clone();
            if let Some(&twin) = twin {
                let orientation = |slot: usize| goal[slot].orientation.unwrap_or(0);
                for (from, to) in [(slot, twin), (twin, slot)] {
                    let twist = (orientation(to) + orientations - orientation(from)) % orientations;
                    change.0[to] = Source { slot: from as u16, twist, orientations };
                }
            } else if piece.orientation.is_none() && orientations > 1 {
                change.0[slot].twist = 1;
            } else {
                continue;
            }
            changes.push(change);
        }
    }
    changes
}
