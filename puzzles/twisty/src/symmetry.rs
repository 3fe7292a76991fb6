//! Symmetry: turn the whole puzzle, and rename the pieces so that the goal looks as it did.
//!
//! Making every image of a position to find the least would dominate a search. So all the images
//! of a few sets are hashed at once, by adding up a row of a table for each slot. Only the image
//! with the least hash is then made, or the few that tie.

use rustc_hash::FxHashSet;

use crate::{
    code::twisted,
    group::{Piece, Set, Transform},
    rules::Rules,
};

/// Four times the dodecahedron's.
pub(crate) const MOST_ROTATIONS: usize = 240;
/// Hashes to a row. The low bits of each hold its place in the row.
const LANES: usize = 32;
/// Sets are hashed until their values hold this many bits.
const HASHED_BITS: usize = 32;
/// 4 MiB. Sets that would pass it are not hashed.
const MOST_ROWS: usize = 1 << 16;

/// The group that `generators` generate, with the identity first, unless it is too large.
pub(crate) fn rotations(sets: &[Set], generators: &[&Transform]) -> Option<Vec<Transform>> {
    let mut all = vec![Transform::identity(sets)];
    let mut done = 0;
    while let Some(known) = all.get(done).cloned() {
        for product in generators.iter().map(|it| known.then(it)) {
            if all.len() > MOST_ROTATIONS {
                return None;
            } else if !all.contains(&product) {
                all.push(product);
            }
        }
        done += 1;
    }
    Some(all)
}

/// A rotation that keeps the moves, the goal and the illegal positions.
#[derive(Debug)]
pub(crate) struct Symmetry {
    pub(crate) rotation: Transform,
    /// The new name of each value of each set, end to end.
    pub(crate) renamed: Vec<u16>,
}

pub(crate) fn symmetries(rules: &Rules) -> Vec<Symmetry> {
    let moves = FxHashSet::from_iter(rules.transforms());
    let illegal = FxHashSet::from_iter(&rules.illegal);
    let symmetry = |rotation: &Transform| {
        let inverse = rotation.inverse();
        moves.iter().all(|it| moves.contains(&inverse.then(it).then(rotation))).then_some(())?;
        let renamed = renaming(rules, &rotation.apply(&rules.solved))?;
        let keeps = |&(slot, number): &(usize, u16)| {
            let code = &rules.code;
            let at = rules.code.slots[slot];
            let Some(value) = code.pieces[at.set].iter().position(|it| it.number == number) else {
                return true;
            };
            let image = code.pieces[at.set][usize::from(renamed[at.offset + value])];
            illegal.contains(&(inverse.0[slot].slot.into(), image.number))
        };
        rules.illegal.iter().all(keeps).then(|| Symmetry { rotation: rotation.clone(), renamed })
    };
    rules.rotations.iter().filter_map(symmetry).collect()
}

/// The renaming that turns `rotated` back into the goal, if there is one.
fn renaming(rules: &Rules, rotated: &[Piece]) -> Option<Vec<u16>> {
    let mut renamed = vec![None; rules.code.value_count()];
    for ((slot, &from), &to) in rules.code.slots.iter().zip(rotated).zip(&rules.solved) {
        let turns = rules.sets[slot.set].orientations;
        (from.orientation.is_some() == to.orientation.is_some()).then_some(())?;
        for twist in 0..turns {
            let value = |piece: Piece| {
                let orientation = piece.orientation.map(|it| (it + twist) % turns);
                rules.code.value(slot.set, Piece { orientation, ..piece })
            };
            let known = renamed[slot.offset + usize::from(value(from))].get_or_insert(value(to));
            (*known == value(to)).then_some(())?;
        }
    }
    renamed.into_iter().collect()
}

/// The hashes of a position's images.
#[derive(Debug)]
pub(crate) struct Hashes {
    /// The slots that are hashed, each with its first row.
    slots: Vec<(usize, usize)>,
    /// For each [`LANES`] symmetries.
    tables: Vec<Table>,
}

#[derive(Debug)]
struct Table {
    /// Each lane's place, and the greatest hash where there is no symmetry.
    first: Row,
    /// What each value in each slot adds.
    rows: Vec<Row>,
    lanes: usize,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Row([i16; LANES]);

impl Hashes {
    pub(crate) fn new(rules: &Rules, symmetries: &[Symmetry]) -> Self {
        let code = &rules.code;
        let mut sets = Vec::from_iter(0..rules.sets.len());
        sets.retain(|&set| {
            let is_moved = |slot| rules.moves.iter().any(|it| it.transform.moves(slot));
            code.pieces[set].len() > 1 && rules.sets[set].slots.clone().any(is_moved)
        });
        sets.sort_by_key(|&set| rules.sets[set].slots.len());
        let mut slots = Vec::new();
        let mut rows = 0;
        let mut bits = 0;
        for set in sets {
            let range = rules.sets[set].slots.clone();
            let values = code.pieces[set].len();
            let fits =
                (rows + range.len() * values) * symmetries.len().div_ceil(LANES) <= MOST_ROWS;
            if bits < HASHED_BITS && fits {
                slots.extend(range.clone().zip((rows..).step_by(values)));
                rows += range.len() * values;
                bits += range.len() * values.ilog2() as usize;
            }
        }
        let tables = symmetries.chunks(LANES).map(|some| Table::new(rules, some, &slots, rows));
        Self { tables: tables.collect(), slots }
    }

    /// The least of the images that have the least hash. `image` makes the one for a symmetry.
    #[inline(always)]
    pub(crate) fn least<V: Copy + Into<usize>, T: Ord>(
        &self,
        values: &[V],
        image: impl Fn(usize) -> T,
    ) -> T {
        let mut best = i16::MAX;
        let mut found = None;
        for (index, table) in self.tables.iter().enumerate() {
            let sums = self.sums(table, values);
            let least = sums.iter().copied().fold(i16::MAX, i16::min);
            let hash = least | (LANES as i16 - 1);
            let is_alone = sums.iter().fold(0_i16, |ties, &sum| ties + i16::from(sum <= hash)) == 1;
            if hash < best && is_alone {
                (best, found) = (hash, Some(index * LANES + least as usize % LANES));
            } else if hash <= best {
                (best, found) = (hash, None);
            }
        }
        match found {
            Some(symmetry) => image(symmetry),
            None => self.least_of_ties(values, best, &image),
        }
    }

    #[inline(always)]
    fn sums<V: Copy + Into<usize>>(&self, table: &Table, values: &[V]) -> [i16; LANES] {
        // With no way to panic, the sums stay in registers.
        let mut sums = table.first.0;
        for &(slot, first) in &self.slots {
            let row = values.get(slot).and_then(|&value| table.rows.get(first + value.into()));
            if let Some(Row(row)) = row {
                sums = std::array::from_fn(|lane| sums[lane].wrapping_add(row[lane]));
            }
        }
        sums
    }

    #[inline(never)]
    fn least_of_ties<V: Copy + Into<usize>, T: Ord>(
        &self,
        values: &[V],
        hash: i16,
        image: &dyn Fn(usize) -> T,
    ) -> T {
        let all = self
            .tables
            .iter()
            .flat_map(|table| self.sums(table, values).into_iter().take(table.lanes));
        let ties = all.enumerate().filter(|&(_, sum)| sum <= hash);
        ties.map(|(symmetry, _)| image(symmetry)).min().expect("some image has the least hash")
    }
}

impl Table {
    fn new(rules: &Rules, symmetries: &[Symmetry], slots: &[(usize, usize)], rows: usize) -> Self {
        let lanes = symmetries.len();
        let first =
            Row(std::array::from_fn(|lane| if lane < lanes { lane as i16 } else { i16::MAX }));
        let mut rows = vec![Row([0; LANES]); rows];
        for (lane, Symmetry { rotation, renamed }) in symmetries.iter().enumerate() {
            let inverse = rotation.inverse();
            let steps = rules.code.steps(rotation);
            for &(from, first) in slots {
                let to = usize::from(inverse.0[from].slot);
                let slot = rules.code.slots[from];
                for value in 0..rules.code.pieces[slot.set].len() {
                    let turned = twisted(value as u16, steps[to].1, slot.modulus);
                    rows[first + value].0[lane] =
                        hash(to, renamed[slot.offset + usize::from(turned)]);
                }
            }
        }
        Self { first, rows, lanes }
    }
}

/// Cached tables and checkpoints hold canonical forms, so this must never change.
fn hash(slot: usize, value: u16) -> i16 {
    let mix = |word: u64| (word ^ word >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix((slot as u64 + 1) << 16 | u64::from(value))) >> 48) as i16 & -(LANES as i16)
}
