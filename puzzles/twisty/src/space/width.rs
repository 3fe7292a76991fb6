//! How states are held. The hot loops are compiled for each width, so there are only three: two
//! sizes of [`Bytes`](super::bytes::Bytes), and [`Wide`] for the rest.

use std::hash::Hash;

use tremaux::{StopReason, plugin::Budget};

use crate::{
    code::{Change, twisted},
    group::Transform,
    rules::Rules,
    symmetry::{Hashes, Symmetry},
};

/// A puzzle's moves and symmetries, compiled for one kind of state.
pub(crate) trait Width: Sized + Send + Sync + 'static {
    type Value: Copy + Into<usize> + Into<u16>;
    type State: Clone + Ord + Hash + Send + Sync + AsRef<[Self::Value]>;

    /// Whether a state packs into a key, which a perimeter needs.
    const HAS_KEYS: bool;

    fn new(rules: &Rules, symmetries: Vec<Symmetry>, budget: &Budget) -> Result<Self, StopReason>;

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
    symmetries: Vec<WideSymmetry>,
}

struct WideSymmetry {
    changes: Vec<Change>,
    renamed: Vec<u16>,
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

    const HAS_KEYS: bool = false;

    fn new(rules: &Rules, symmetries: Vec<Symmetry>, budget: &Budget) -> Result<Self, StopReason> {
        let real_changes = |transform: &Transform| {
            let mut changes = rules.code.changes(transform);
            changes.retain(|change| transform.moves(change.to.into()));
            changes.shrink_to_fit();
            budget.claim(size_of_val(&changes[..])).map(|()| changes)
        };
        let compiled = |Symmetry { rotation, renamed }| {
            Ok(WideSymmetry { changes: real_changes(&rotation)?, renamed })
        };
        Ok(Self {
            moduli: rules.code.slots.iter().map(|slot| slot.modulus).collect(),
            offsets: rules.code.slots.iter().map(|slot| slot.offset).collect(),
            moves: rules.transforms().into_iter().map(real_changes).collect::<Result<_, _>>()?,
            symmetries: symmetries.into_iter().map(compiled).collect::<Result<_, _>>()?,
        })
    }

    fn state(values: &[u16]) -> Box<[u16]> {
        values.into()
    }

    fn turn(&self, state: &Box<[u16]>, step: usize) -> Box<[u16]> {
        self.changed(state, &self.moves[step])
    }

    fn least_image(&self, state: &Box<[u16]>, hashes: &Hashes) -> Box<[u16]> {
        hashes.least(state, |symmetry| {
            let WideSymmetry { changes, renamed } = &self.symmetries[symmetry];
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
