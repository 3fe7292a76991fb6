//! The heuristic: a table of the positions near the goal. It needs keys, so for a puzzle that is
//! too wide for them it is a table of as many of the sets as fit.

use tremaux::{
    Heuristic, Key, StopReason,
    heuristic::{Perimeter, Tables},
};

use crate::{
    group::{Set, Source, Transform},
    moves::Move,
    rules::Rules,
    space::{Bytes, Compiled, Medium, Twisty, Wide, Width},
};

pub(crate) trait HasPerimeter: Width + Sized {
    type Perimeter: Heuristic<Twisty<Self>>;

    /// A table of at most `bytes`, or else the largest that is affordable.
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
        bytes.map_or_else(|| tables.perimeter(space), |bytes| tables.perimeter_of(space, bytes))
    }
}

/// The perimeter of some of the sets.
pub(crate) struct Partial {
    space: Twisty<Medium>,
    slots: Vec<usize>,
    perimeter: Perimeter,
}

impl HasPerimeter for Wide {
    type Perimeter = Partial;

    fn perimeter(
        whole: &Twisty<Self>,
        tables: &Tables,
        bytes: Option<usize>,
    ) -> Result<Partial, StopReason> {
        let (rules, slots) = part(&whole.compiled.rules);
        let space = Twisty::solved(&Compiled::new(rules, &whole.compiled.style));
        Medium::perimeter(&space, tables, bytes).map(|perimeter| Partial {
            space,
            slots,
            perimeter,
        })
    }
}

impl Heuristic<Twisty<Wide>> for Partial {
    type Memo = ();

    fn estimate(&self, _: &Twisty<Wide>, state: &Box<[u16]>) -> (u64, ()) {
        let value = |slot: usize| self.slots.get(slot).map_or(0, |&real| state[real] as u8);
        (self.perimeter.estimate(&self.space, &std::array::from_fn(value)).0, ())
    }
}

/// The puzzle of the sets that fit, taking first those that most moves change, and their slots.
fn part(whole: &Rules) -> (Rules, Vec<usize>) {
    let changers = |&set: &usize| {
        let changes =
            |it: &&Move| whole.sets[set].slots.clone().any(|slot| it.transform.moves(slot));
        std::cmp::Reverse(whole.moves.iter().filter(changes).count())
    };
    let mut candidates = Vec::from_iter(0..whole.sets.len());
    let mut chosen = Vec::new();
    candidates.retain(|&set| whole.code.pieces[set].len() > 1);
    candidates.sort_by_cached_key(changers);
    let mut sets = Vec::new();
    let mut slots = Vec::new();
    for set in candidates {
        if Medium::holds(whole, &[&chosen[..], &[set]].concat()) {
            let first = slots.len();
            slots.extend(whole.sets[set].slots.clone());
            sets.push(Set { slots: first..slots.len(), ..whole.sets[set].clone() });
            chosen.push(set);
        }
    }
    let restricted = |transform: &Transform| {
        let source = |(new, &real): (usize, &usize)| {
            let source = transform.0[real];
            Source { slot: (new + usize::from(source.slot) - real) as u16, ..source }
        };
        Transform(slots.iter().enumerate().map(source).collect())
    };
    let moves = whole.moves.iter().map(|it| Move {
        transform: restricted(&it.transform),
        name: it.name.clone(),
        ..*it
    });
    let solved = slots.iter().map(|&slot| whole.solved[slot]).collect();
    let name = format!("{} sets {chosen:?}", whole.key);
    let rotations = whole.rotations.iter().map(restricted);
    (Rules::new(&name, (&sets, solved), moves.collect(), Vec::new(), rotations.collect()), slots)
}
