//! Symmetry: turn the whole puzzle, and rename the pieces so that the goal looks as it did.
//!
//! Making every image of a position to find the least would dominate a search. So all the images
//! of a few sets are hashed at once, by adding up a row of a table for each slot. Only the image
//! with the least hash is then made, or the few that tie.

use rustc_hash::FxHashSet;
use tremaux::{StopReason, plugin::Budget};

use crate::{
    code::twisted,
    group::{Illegal, Piece, Transform},
    names::{Kind, Names},
    rules::Rules,
};

/// Four times the dodecahedron's.
pub(crate) const MOST_ROTATIONS: usize = 240;
/// The hashes in a row, one for each symmetry. The low bits of a hash hold its index in the row.
const LANES: usize = 32;
/// Sets are hashed until their values hold this many bits.
const HASHED_BITS: usize = 32;
/// 4 MiB. Sets that would pass it are not hashed.
const MOST_ROWS: usize = 1 << 16;

/// Every product of the definition's rotations, with the identity first, unless they are too many.
pub(crate) fn rotations(
    names: &Names,
    budget: &Budget,
) -> Result<Option<Vec<Transform>>, StopReason> {
    let mut all = vec![names.identity.clone()];
    let mut done = 0;
    while let Some(known) = all.get(done).cloned() {
        for rotation in names.of_kind(Kind::Rotation) {
            budget.check()?;
            let product = known.then(&rotation.transform);
            if all.contains(&product) {
                continue;
            }
            if all.len() == MOST_ROTATIONS {
                return Ok(None);
            }
            budget.claim(product.bytes())?;
            all.push(product);
        }
        done += 1;
    }
    Ok(Some(all))
}

/// A rotation that keeps the moves, the goal and the illegal positions.
#[derive(Debug)]
pub(crate) struct Symmetry {
    pub(crate) rotation: Transform,
    /// The new name of each value of each set, end to end.
    pub(crate) renamed: Vec<u16>,
}

pub(crate) fn symmetries(rules: &Rules, budget: &Budget) -> Result<Vec<Symmetry>, StopReason> {
    let moves = FxHashSet::from_iter(rules.transforms());
    let mut symmetries = Vec::new();
    let mut scratch = budget.lease();
    scratch.grow(rules.code.value_count() * size_of::<Option<u16>>())?;
    for rotation in &rules.rotations {
        budget.check()?;
        let inverse = rotation.inverse();
        if !moves.iter().all(|step| moves.contains(&inverse.then(step).then(rotation))) {
            continue;
        }
        let Some(renamed) = renaming(rules, &rotation.apply(&rules.goal)) else { continue };
        let symmetry = Symmetry { rotation: rotation.clone(), renamed };
        if symmetry.keeps_illegal(rules) {
            budget.claim(rotation.bytes() + size_of_val(&symmetry.renamed[..]))?;
            symmetries.push(symmetry);
        }
    }
    Ok(symmetries)
}

impl Symmetry {
    fn keeps_illegal(&self, rules: &Rules) -> bool {
        let all = FxHashSet::from_iter(&rules.illegal);
        let inverse = self.rotation.inverse();
        rules.illegal.iter().all(|&Illegal { slot, number }| {
            let coded = rules.code.slots[slot];
            let slots = rules.sets[coded.set].slots.clone();
            let Some(&piece) = rules.goal[slots].iter().find(|piece| piece.number == number) else {
                return true;
            };
            let value = usize::from(rules.code.value(coded.set, piece));
            let image =
                rules.code.pieces[coded.set][usize::from(self.renamed[coded.offset + value])];
            all.contains(&Illegal { slot: inverse.0[slot].slot.into(), number: image.number })
        })
    }
}

/// The renaming that turns `rotated` back into the goal, if there is one.
fn renaming(rules: &Rules, rotated: &[Piece]) -> Option<Vec<u16>> {
    let mut renamed = vec![None; rules.code.value_count()];
    for ((slot, &from), &to) in rules.code.slots.iter().zip(rotated).zip(&rules.goal) {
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
    slots: Vec<HashedSlot>,
    /// One for every [`LANES`] symmetries.
    tables: Vec<Table>,
}

#[derive(Clone, Copy, Debug)]
struct HashedSlot {
    slot: usize,
    /// The row of its value 0.
    first_row: usize,
}

#[derive(Debug)]
struct Table {
    /// What the sums start from: each lane's index, or the greatest hash in an unused lane.
    initial: Row,
    /// What each value in each slot adds.
    rows: Vec<Row>,
    lanes: usize,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Row([i16; LANES]);

impl Hashes {
    pub(crate) fn new(
        rules: &Rules,
        symmetries: &[Symmetry],
        budget: &Budget,
    ) -> Result<Self, StopReason> {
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
                bits += range.len() * values.ilog2() as usize;
                for slot in range {
                    slots.push(HashedSlot { slot, first_row: rows });
                    rows += values;
                }
            }
        }
        budget.claim(symmetries.len().div_ceil(LANES) * rows * size_of::<Row>())?;
        let tables = symmetries.chunks(LANES).map(|some| Table::new(rules, some, &slots, rows));
        Ok(Self { tables: tables.collect(), slots })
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
                best = hash;
                found = Some(index * LANES + least as usize % LANES);
            } else if hash <= best {
                best = hash;
                found = None;
            }
        }
        match found {
            Some(symmetry) => image(symmetry),
            None => self.least_of_ties(values, best, &image),
        }
    }

    #[inline(always)]
    fn sums<V: Copy + Into<usize>>(&self, table: &Table, values: &[V]) -> [i16; LANES] {
        // Indexing could panic, which would make the compiler keep the sums in memory.
        let mut sums = table.initial.0;
        for &HashedSlot { slot, first_row } in &self.slots {
            let row = values.get(slot).and_then(|&value| table.rows.get(first_row + value.into()));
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
    fn new(rules: &Rules, symmetries: &[Symmetry], slots: &[HashedSlot], rows: usize) -> Self {
        let lanes = symmetries.len();
        let initial =
            Row(std::array::from_fn(|lane| if lane < lanes { lane as i16 } else { i16::MAX }));
        let mut rows = vec![Row([0; LANES]); rows];
        for (lane, Symmetry { rotation, renamed }) in symmetries.iter().enumerate() {
            let inverse = rotation.inverse();
            let changes = rules.code.changes(rotation);
            for &HashedSlot { slot: from, first_row } in slots {
                let to = usize::from(inverse.0[from].slot);
                let slot = rules.code.slots[from];
                for value in 0..rules.code.pieces[slot.set].len() {
                    let turned = twisted(value as u16, changes[to].added, slot.modulus);
                    rows[first_row + value].0[lane] =
                        hash(to, renamed[slot.offset + usize::from(turned)]);
                }
            }
        }
        Self { initial, rows, lanes }
    }
}

/// Cached tables and checkpoints hold canonical forms, so this must never change.
fn hash(slot: usize, value: u16) -> i16 {
    let mix = |word: u64| (word ^ word >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix((slot as u64 + 1) << 16 | u64::from(value))) >> 48) as i16 & -(LANES as i16)
}
