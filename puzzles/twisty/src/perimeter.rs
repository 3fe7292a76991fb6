//! The heuristic: a table of the positions near the goal. It needs keys, so for a puzzle that is
//! too wide for them it is a table of as many of the sets as fit.

use std::{cmp::Reverse, sync::Arc};

use tremaux::{
    Heuristic, Key, StopReason,
    heuristic::{Perimeter, Tables},
    plugin::Budget,
};

use crate::{
    group::{Set, Source, Transform},
    moves::Move,
    read::Tws,
    rules::{Description, Rules},
    space::{Bytes, Compiled, Medium, Twisty, Wide, Width},
};

pub(crate) trait HasPerimeter: Width {
    type Perimeter: Heuristic<Twisty<Self>>;

    /// A table of at most `bytes`, or else of the size that the engine chooses.
    fn perimeter(
        space: &Twisty<Self>,
        tables: &Tables,
        bytes: Option<usize>,
    ) -> Result<Self::Perimeter, StopReason>;
}

impl<const N: usize, const K: usize> HasPerimeter for Bytes<N, K>
where
    [u64; K]: Key,
{
    type Perimeter = Perimeter;

    fn perimeter(
        space: &Twisty<Self>,
        tables: &Tables,
        bytes: Option<usize>,
    ) -> Result<Perimeter, StopReason> {
        match bytes {
            Some(bytes) => tables.perimeter_of(space, bytes),
            None => tables.perimeter(space),
        }
    }
}

/// Some of the sets of a wide puzzle, as a puzzle of their own.
#[derive(Clone)]
pub(crate) struct Excerpt {
    compiled: Arc<Compiled<Medium>>,
    /// Its slots, as the whole puzzle numbers them.
    slots: Vec<usize>,
}

impl Excerpt {
    pub(crate) fn new(whole: &Rules, tws: &Arc<Tws>, budget: &Budget) -> Result<Self, StopReason> {
        let chosen = fitting_sets(whole);
        let mut sets = Vec::new();
        let mut slots = Vec::new();
        for set in chosen.iter().map(|&set| &whole.sets[set]) {
            let first = slots.len();
            slots.extend(set.slots.clone());
            sets.push(Set { slots: first..slots.len(), ..set.clone() });
        }
        let restricted = |transform: &Transform| {
            let sources = slots.iter().enumerate().map(|(slot, &real)| {
                let source = transform.0[real];
                Source { slot: (slot + usize::from(source.slot) - real) as u16, ..source }
            });
            Transform(sources.collect())
        };
        let restricted_move = |step: &Move| Move {
            name: step.name.clone(),
            power: step.power,
            transform: restricted(&step.transform),
        };
        let transforms = whole.moves.len() + whole.rotations.len();
        budget.claim(transforms * (size_of::<Move>() + slots.len() * size_of::<Source>()))?;
        let description = Description {
            sets,
            goal: slots.iter().map(|&slot| whole.goal[slot]).collect(),
            moves: whole.moves.iter().map(restricted_move).collect(),
            illegal: Vec::new(),
            rotations: whole.rotations.iter().map(restricted).collect(),
            name: whole.derived_name(&format!("sets {chosen:?}")),
        };
        Ok(Self { compiled: Compiled::new(Rules::new(description, budget)?, tws, budget)?, slots })
    }
}

/// As many sets as a key holds, taking first those that most moves change.
fn fitting_sets(rules: &Rules) -> Vec<usize> {
    let moves_that_change = |set: &Set| {
        let changes = |step: &&Move| set.slots.clone().any(|slot| step.transform.moves(slot));
        rules.moves.iter().filter(changes).count()
    };
    let mut candidates = Vec::from_iter(0..rules.sets.len());
    candidates.retain(|&set| rules.code.pieces[set].len() > 1);
    candidates.sort_by_cached_key(|&set| Reverse(moves_that_change(&rules.sets[set])));
    let mut chosen = Vec::new();
    for set in candidates {
        chosen.push(set);
        if !Medium::holds(rules, &chosen) {
            chosen.pop();
        }
    }
    chosen
}

/// The perimeter of an [`Excerpt`].
pub(crate) struct ExcerptPerimeter {
    space: Twisty<Medium>,
    slots: Vec<usize>,
    perimeter: Perimeter,
}

impl HasPerimeter for Wide {
    type Perimeter = ExcerptPerimeter;

    fn perimeter(
        whole: &Twisty<Self>,
        tables: &Tables,
        bytes: Option<usize>,
    ) -> Result<ExcerptPerimeter, StopReason> {
        let excerpt = whole.compiled.excerpt.clone().expect("a wide puzzle has an excerpt");
        let space = Twisty::solved(&excerpt.compiled);
        let perimeter = Medium::perimeter(&space, tables, bytes)?;
        Ok(ExcerptPerimeter { space, slots: excerpt.slots, perimeter })
    }
}

impl Heuristic<Twisty<Wide>> for ExcerptPerimeter {
    type Memo = ();

    fn estimate(&self, _: &Twisty<Wide>, state: &Box<[u16]>) -> (u64, ()) {
        let value = |slot: usize| self.slots.get(slot).map_or(0, |&real| state[real] as u8);
        (self.perimeter.estimate(&self.space, &std::array::from_fn(value)).0, ())
    }
}
