//! Which positions the moves can solve, as far as their group tells without a search.

mod part;
mod stabilizer_chain;
mod sums;

use std::sync::{Mutex, MutexGuard, PoisonError};

use tremaux::{StopReason, plugin::Budget};

use self::{
    part::{Orbit, Part},
    sums::Sums,
};
use crate::group::{Piece, Position, Set, Transform, orbits};

/// The most slots of several orbits that are tested as one group.
const MOST_TOGETHER: usize = 160;

/// How far a test goes where pieces are identical, or orientations are ignored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Microseconds, for a test at every node of a search. It finds twists and parities.
    Quick,
    /// Up to some milliseconds, to try the ways in which identical pieces can be matched.
    Thorough,
}

pub(crate) struct Solvability {
    goal: Position,
    identity: Transform,
    orbits: Vec<Vec<usize>>,
    /// The slots that no move changes.
    fixed_slots: Vec<usize>,
    /// The groups are worked out when a position first needs them.
    tests: Mutex<Tests>,
}

struct Tests {
    /// All the orbits together, if they are few enough. If this has an answer, it is exact.
    whole: Option<Part>,
    /// Otherwise these may still rule a position out.
    sums: Sums,
    /// Each orbit, the smallest first, and then together those that hide no change.
    parts: Vec<Part>,
}

impl Solvability {
    pub(crate) fn new(
        sets: &[Set],
        goal: &[Piece],
        generators: &[&Transform],
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        let identity = Transform::identity(sets);
        let orbits = orbits(goal.len(), generators);
        let is_fixed = |slot: usize| !generators.iter().any(|step| step.moves(slot));
        let fixed_slots = (0..goal.len()).filter(|&slot| is_fixed(slot)).collect();
        let moving = orbits.iter().filter(|slots| !is_fixed(slots[0]));
        let visible = Vec::from_iter(moving.filter_map(|it| visible_orbit(it, goal, &identity)));
        let together = |orbits: &[Orbit]| {
            let slots: usize = orbits.iter().map(|orbit| orbit.slots.len()).sum();
            let part = || Part::new(orbits, goal, generators, budget);
            (1..=MOST_TOGETHER).contains(&slots).then(part).transpose()
        };
        let mut parts = Vec::new();
        for orbit in visible.chunks(1).filter(|orbit| orbit[0].slots.len() > 1) {
            parts.push(Part::new(orbit, goal, generators, budget)?);
        }
        parts.sort_by_key(Part::slot_count);
        let plain = Vec::from_iter(visible.iter().filter(|it| !it.hides_changes()).cloned());
        if plain.len() < visible.len() {
            parts.extend(together(&plain)?);
        }
        let sums = Sums::new(&visible, generators, budget)?;
        let tests = Mutex::new(Tests { whole: together(&visible)?, sums, parts });
        Ok(Self { goal: goal.to_vec(), identity, orbits, fixed_slots, tests })
    }

    fn tests(&self) -> MutexGuard<'_, Tests> {
        self.tests.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether no sequence of moves can take `position` to the goal.
    pub(crate) fn rules_out(
        &self,
        position: &[Piece],
        effort: Effort,
        budget: &Budget,
    ) -> Result<bool, StopReason> {
        if self.has_stray_piece(position) {
            return Ok(true);
        }
        let mut tests = self.tests();
        if let Some(whole) = &mut tests.whole
            && let Some(is_reached) = whole.reaches(position, effort, budget)?
        {
            return Ok(!is_reached);
        }
        let transform = Transform::between(&self.goal, position, &self.orbits, &self.identity);
        if tests.sums.rule_out(&transform, budget)? {
            return Ok(true);
        }
        // One group that is too much work costs a second, so others of its size are not tried.
        let mut too_large = usize::MAX;
        for part in &mut tests.parts {
            if part.slot_count() >= too_large {
                continue;
            }
            match part.reaches(position, effort, budget)? {
                Some(false) => return Ok(true),
                None if part.is_given_up() => too_large = part.slot_count(),
                Some(true) | None => {}
            }
        }
        Ok(false)
    }

    /// Whether a piece is in the wrong orbit, or is turned in a slot that no move changes.
    fn has_stray_piece(&self, position: &[Piece]) -> bool {
        let is_mixed = |slots: &Vec<_>| numbers(position, slots) != numbers(&self.goal, slots);
        let is_turned = |&slot: &usize| position[slot] != self.goal[slot];
        self.orbits.iter().any(is_mixed) || self.fixed_slots.iter().any(is_turned)
    }

    /// The size of the moves' group, as far as it acts on what can be seen, if that is known.
    pub(crate) fn order(&self, budget: &Budget) -> Result<Option<u128>, StopReason> {
        self.tests().whole.as_mut().map_or(Ok(None), |whole| whole.order(budget))
    }
}

/// `None` if no move makes a difference that can be seen in these slots.
fn visible_orbit(slots: &[usize], goal: &[Piece], identity: &Transform) -> Option<Orbit> {
    let oriented = slots.iter().filter(|&&slot| goal[slot].orientation.is_some()).count();
    let orientations = if oriented > 0 { identity.0[slots[0]].orientations } else { 1 };
    let mut kinds = numbers(goal, slots);
    kinds.dedup();
    (kinds.len() > 1 || orientations > 1).then(|| Orbit {
        slots: slots.to_vec(),
        orientations,
        has_twins: kinds.len() < slots.len(),
        is_partly_oriented: orientations > 1 && oriented < slots.len(),
    })
}

/// The pieces in `slots`, in rising order.
fn numbers(position: &[Piece], slots: &[usize]) -> Vec<u16> {
    let mut numbers = Vec::from_iter(slots.iter().map(|&slot| position[slot].number));
    numbers.sort_unstable();
    numbers
}
