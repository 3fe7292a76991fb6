//! How states are held. Each width is a copy of every strategy, so there are only three: two sizes
//! of [`Bytes`](super::bytes::Bytes), and [`Wide`] for the rest.

use std::hash::Hash;

use crate::{
    code::twisted,
    rules::Rules,
    symmetry::{Hashes, Symmetry},
};

/// A puzzle's moves and symmetries, compiled for one kind of state.
pub(crate) trait Width: Send + Sync + 'static {
    type Value: Copy + Into<usize> + Into<u16>;
    type State: Clone + Ord + Hash + Send + Sync + AsRef<[Self::Value]>;

    fn new(rules: &Rules, symmetries: &[Symmetry]) -> Self;

    fn state(values: &[u16]) -> Self::State;

    fn turn(&self, state: &Self::State, step: usize) -> Self::State;

    /// The canonical form of `state`.
    fn least_image(&self, state: &Self::State, hashes: &Hashes) -> Self::State;

    fn heap_bytes(&self) -> usize {
        0
    }
}

/// Any puzzle, with its states on the heap.
pub(crate) struct Wide {
    moduli: Vec<u16>,
    offsets: Vec<usize>,
    /// The slots that each move changes.
    moves: Vec<Vec<Change>>,
    symmetries: Vec<(Vec<Change>, Vec<u16>)>,
}

struct Change {
    to: u16,
    from: u16,
    added: u16,
}

impl Wide {
    fn changed(&self, state: &[u16], changes: &[Change]) -> Box<[u16]> {
        let mut next = Box::<[u16]>::from(state);
        for &Change { to, from, added } in changes {
            let to = usize::from(to);
            next[to] = twisted(state[usize::from(from)], added, self.moduli[to]);
        }
        next
    }
}

impl Width for Wide {
    type Value = u16;
    type State = Box<[u16]>;

    fn new(rules: &Rules, symmetries: &[Symmetry]) -> Self {
        let changes = |transform| {
            let all = (0..).zip(rules.code.steps(transform));
            let changed = all.filter(|&(to, step)| step != (to, 0));
            changed.map(|(to, (from, added))| Change { to, from, added }).collect()
        };
        Self {
            moduli: rules.code.slots.iter().map(|slot| slot.modulus).collect(),
            offsets: rules.code.slots.iter().map(|slot| slot.offset).collect(),
            moves: rules.moves.iter().map(|it| changes(&it.transform)).collect(),
            symmetries: symmetries
                .iter()
                .map(|it| (changes(&it.rotation), it.renamed.clone()))
                .collect(),
        }
    }

    fn state(values: &[u16]) -> Box<[u16]> {
        values.into()
    }

    fn turn(&self, state: &Box<[u16]>, step: usize) -> Box<[u16]> {
        self.changed(state, &self.moves[step])
    }

    fn least_image(&self, state: &Box<[u16]>, hashes: &Hashes) -> Box<[u16]> {
        hashes.least(state, |symmetry| {
            let (changes, renamed) = &self.symmetries[symmetry];
            let mut image = self.changed(state, changes);
            for (value, offset) in image.iter_mut().zip(&self.offsets) {
                *value = renamed[offset + usize::from(*value)];
            }
            image
        })
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(&self.moduli[..])
    }
}
