//! States of a byte a slot, on which a move is a shuffle and an addition. Their keys take six bits
//! a slot: every fourth word is spread over the spare bits of the three before it.

use std::array::from_fn;

use tremaux::{StopReason, plugin::Budget};

use super::{
    shuffle::{Instructions, Layout, RenamingStep, Step},
    width::Width,
};
use crate::{
    group::Transform,
    rules::Rules,
    symmetry::{Hashes, Symmetry},
};

/// The low six bits of every byte.
const VALUES: u64 = 0x3F3F_3F3F_3F3F_3F3F;

/// Up to `N` slots, with keys of `K` words.
pub(crate) struct Bytes<const N: usize, const K: usize> {
    instructions: Instructions,
    layout: Layout<N>,
    moves: Vec<Step<N>>,
    symmetries: Vec<RenamingStep<N>>,
}

pub(crate) type Small = Bytes<32, 3>;
pub(crate) type Medium = Bytes<64, 6>;

impl<const N: usize, const K: usize> Bytes<N, K> {
    /// Whether these sets of a puzzle fit.
    pub(crate) fn holds(rules: &Rules, sets: &[usize]) -> bool {
        let values = sets.iter().map(|&set| rules.code.pieces[set].len());
        sets.iter().map(|&set| rules.sets[set].slots.len()).sum::<usize>() <= N
            && values.clone().all(|count| count <= 64)
            && values.sum::<usize>() < 256
    }

    #[inline(always)]
    pub(super) fn pack(state: &[u8; N]) -> [u64; K] {
        let word = |index: usize| u64::from_le_bytes(state.as_chunks().0[index]);
        from_fn(|index| {
            let first = index / 3 * 4;
            let place = index % 3;
            word(first + place) | word(first + 3) << (6 - 2 * place) & !VALUES
        })
    }

    #[inline(always)]
    pub(super) fn unpack(key: [u64; K]) -> [u8; N] {
        let mut state = [0; N];
        for (words, &[a, b, c]) in state.as_chunks_mut::<32>().0.iter_mut().zip(key.as_chunks().0) {
            let spread = (a & !VALUES) >> 6 | (b & !VALUES) >> 4 | (c & !VALUES) >> 2;
            let bytes = [a & VALUES, b & VALUES, c & VALUES, spread].map(u64::to_le_bytes);
            words.copy_from_slice(bytes.as_flattened());
        }
        state
    }
}

impl<const N: usize, const K: usize> Width for Bytes<N, K> {
    type Value = u8;
    type State = [u8; N];

    const HAS_KEYS: bool = true;

    /// Spare slots hold 0 and stay where they are. Their offset is just past the real values, where
    /// a symmetry's table has a 0 for them.
    fn new(rules: &Rules, symmetries: Vec<Symmetry>, budget: &Budget) -> Result<Self, StopReason> {
        let code = &rules.code;
        let spare = code.value_count();
        budget.claim((rules.moves.len() + symmetries.len()) * size_of::<Step<N>>())?;
        budget.claim(symmetries.len() * spare)?;
        let step = |transform: &Transform| {
            let changes = code.changes(transform);
            Step {
                sources: from_fn(|slot| changes.get(slot).map_or(slot as u8, |it| it.from as u8)),
                added: from_fn(|slot| changes.get(slot).map_or(0, |it| it.added as u8)),
            }
        };
        let renaming_step = |Symmetry { rotation, renamed }| {
            let entry = |value: usize| renamed.get(value).map_or(0, |&new| new as u8);
            let rows = (0..=spare / 16).map(|row| from_fn(|column| entry(row * 16 + column)));
            RenamingStep { step: step(&rotation), table: rows.collect() }
        };
        Ok(Self {
            instructions: Instructions::best(),
            layout: Layout {
                moduli: from_fn(|slot| code.slots.get(slot).map_or(0, |it| it.modulus as u8)),
                offsets: from_fn(|slot| code.slots.get(slot).map_or(spare, |it| it.offset) as u8),
            },
            moves: rules.transforms().into_iter().map(step).collect(),
            symmetries: symmetries.into_iter().map(renaming_step).collect(),
        })
    }

    fn state(values: &[u16]) -> [u8; N] {
        from_fn(|slot| values.get(slot).map_or(0, |&value| value as u8))
    }

    #[inline(always)]
    fn turn(&self, state: &[u8; N], step: usize) -> [u8; N] {
        self.instructions.turn(state, &self.moves[step], &self.layout.moduli)
    }

    /// Not inlined, since it is large and each search loop calls it in several places.
    #[inline(never)]
    fn least_image(&self, state: &[u8; N], hashes: &Hashes) -> [u8; N] {
        self.instructions.compiled(
            #[inline(always)]
            |instructions| {
                hashes.least(
                    state,
                    #[inline(always)]
                    |symmetry| {
                        instructions.turn_and_rename(
                            state,
                            &self.symmetries[symmetry],
                            &self.layout,
                        )
                    },
                )
            },
        )
    }
}
