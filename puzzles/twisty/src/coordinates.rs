//! Ranks for a census. The pieces of an orbit change by themselves, and so do their orientations.
//! Each is therefore a coordinate: its arrangements are numbered, with a table of what the moves do
//! to those numbers. A rank has a digit for each coordinate, so a census never builds a position.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use tremaux::{StopReason, permutation};

use crate::{
    group::{Piece, Position, Source, orbits},
    rules::Rules,
};

/// In the move table of one coordinate.
const MOST_ENTRIES: f64 = (1 << 22) as f64;
/// At two bits each, this many ranks take a terabyte.
const MOST_RANKS: f64 = (1_u64 << 42) as f64;
/// More distinct pieces than this have more than [`MOST_RANKS`] permutations.
const MOST_PERMUTED: usize = 15;
/// Stands for an orientation that is ignored.
const IGNORED: u8 = u8::MAX;
/// What a listed arrangement takes beyond its slots: its allocation, and its entry in a hash set.
const LISTING_BYTES: usize = 72;
const DIGITS_PER_CHECK: usize = 64;

/// Says whether tables of so many bytes, and a census of so many ranks, are within the limits.
pub(crate) type Fits<'a> = &'a mut dyn FnMut(usize, u64) -> Result<(), StopReason>;

pub(crate) struct Coordinates {
    start: Position,
    /// The lowest digit first.
    all: Vec<Coordinate>,
    moves: usize,
}

/// The pieces in an orbit, or their orientations.
struct Aspect {
    slots: Vec<usize>,
    is_orientation: bool,
}

struct Coordinate {
    aspect: Aspect,
    /// For each move, the source of each slot, as an index in the aspect's slots.
    sources: Vec<Vec<Source>>,
    digits: Digits,
    /// How many digits it has.
    count: u64,
    /// What its digit is multiplied by in a rank.
    place_value: u64,
}

enum Digits {
    Listed {
        /// What the slots hold at each digit.
        arrangements: IndexSet<Box<[u8]>, FxBuildHasher>,
        /// For each digit and move, the next digit.
        after: Vec<u32>,
    },
    /// A digit is the rank of a permutation of these pieces, which are too many to list.
    Permuted(Vec<u8>),
}

impl Coordinates {
    /// `None` if the puzzle is too large, or if the legality of a move depends on the position.
    pub(crate) fn new(
        rules: &Rules,
        start: &[Piece],
        fits: Fits<'_>,
    ) -> Result<Option<Self>, StopReason> {
        let moves = rules.moves.len();
        let mut aspects = Vec::new();
        for slots in orbits(start.len(), &rules.transforms()) {
            aspects.push(Aspect { slots: slots.clone(), is_orientation: false });
            aspects.push(Aspect { slots, is_orientation: true });
        }
        let bound = |aspect: &Aspect| aspect.most_arrangements(rules, start);
        let is_listed = |aspect: &Aspect| bound(aspect) * moves as f64 <= MOST_ENTRIES;
        aspects.retain(|aspect| bound(aspect) > 1.0);
        let can_be_ranked = rules.illegal.is_empty()
            && aspects.iter().map(bound).product::<f64>() <= MOST_RANKS
            && aspects.iter().all(|aspect| is_listed(aspect) || aspect.distinct(start).is_some());
        if !can_be_ranked {
            return Ok(None);
        }
        let mut coordinates = Self { start: start.to_vec(), all: Vec::new(), moves };
        for aspect in aspects {
            let sources = aspect.sources(rules);
            let earlier_bytes = coordinates.bytes();
            let earlier_ranks = coordinates.count();
            let fits = &mut |bytes, count| fits(earlier_bytes + bytes, earlier_ranks * count);
            let listed = match is_listed(&aspect) {
                true => aspect.listed(start, &sources, fits),
                false => Err(StopReason::Memory),
            };
            // Distinct pieces can do without a table, at some cost in speed.
            let digits = match (listed, aspect.distinct(start)) {
                (Err(StopReason::Memory), Some(pieces)) => Digits::Permuted(pieces),
                (listed, _) => listed?,
            };
            coordinates.all.push(Coordinate {
                aspect,
                sources,
                count: digits.count(),
                digits,
                place_value: 0,
            });
        }
        coordinates.order_digits();
        Ok(Some(coordinates))
    }

    /// Puts the largest coordinate highest, so that a census reads its move table in order.
    fn order_digits(&mut self) {
        self.all.retain(|coordinate| coordinate.count > 1);
        self.all.sort_by_key(|coordinate| coordinate.count);
        let mut place_value = 1;
        for coordinate in &mut self.all {
            coordinate.place_value = place_value;
            place_value *= coordinate.count;
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.all.iter().map(Coordinate::bytes).sum()
    }

    pub(crate) fn count(&self) -> u64 {
        self.all.iter().map(|coordinate| coordinate.count).product()
    }

    pub(crate) fn rank(&self, position: &[Piece]) -> u64 {
        self.all.iter().map(|coordinate| coordinate.digit(position) * coordinate.place_value).sum()
    }

    pub(crate) fn unrank(&self, rank: u64) -> Position {
        let mut position = self.start.clone();
        for coordinate in &self.all {
            coordinate.set(rank / coordinate.place_value % coordinate.count, &mut position);
        }
        position
    }

    /// Appends the rank after each move.
    #[inline]
    pub(crate) fn successors(&self, rank: u64, ranks: &mut Vec<u64>) {
        let first = ranks.len();

        let mut higher = &self.all[..];
        // A pass costs more to set up than to make, so the two lowest digits share the first.
        if let [low, next, others @ ..] = higher
            && let Digits::Listed { after: low_after, .. } = &low.digits
            && let Digits::Listed { after: next_after, .. } = &next.digits
        {
            let low_row = self.row(low_after, rank % low.count);
            let rest = rank / low.count;
            let next_row =
                self.row(next_after, if others.is_empty() { rest } else { rest % next.count });
            // A listed coordinate is small, and vector instructions multiply 32 bits quickest.
            let radix = u64::from(low.count as u32);
            let both = |(&low, &next): (&u32, &u32)| u64::from(low) + u64::from(next) * radix;
            ranks.extend(low_row.iter().zip(next_row).map(both));
            higher = others;
        } else {
            ranks.resize(first + self.moves, 0);
        }
        if !higher.is_empty() {
            self.add_digits(higher, rank, &mut ranks[first..]);
        }
    }

    /// The digit after each move.
    #[inline(always)]
    fn row<'a>(&self, after: &'a [u32], digit: u64) -> &'a [u32] {
        &after[digit as usize * self.moves..][..self.moves]
    }

    /// Adds the `highest` coordinates' part of the rank after each move.
    #[inline(never)]
    fn add_digits(&self, highest: &[Coordinate], mut rank: u64, ranks: &mut [u64]) {
        for coordinate in highest.iter().rev() {
            let place_value = coordinate.place_value;
            let digit = rank / place_value;
            rank -= digit * place_value;
            match &coordinate.digits {
                Digits::Listed { after, .. } => {
                    for (rank, &digit) in ranks.iter_mut().zip(self.row(after, digit)) {
                        *rank += u64::from(digit) * place_value;
                    }
                }
                Digits::Permuted(pieces) => {
                    let order = order(pieces.len(), digit);
                    for (rank, sources) in ranks.iter_mut().zip(&coordinate.sources) {
                        let moved = sources.iter().map(|source| order[usize::from(source.slot)]);
                        *rank += permutation::rank(pieces.len(), moved) * place_value;
                    }
                }
            }
        }
    }
}

/// The permutation of so many `pieces` that has this `rank`.
fn order(pieces: usize, rank: u64) -> [u8; MOST_PERMUTED] {
    let mut order = [0; MOST_PERMUTED];
    permutation::unrank(pieces, rank, &mut order[..pieces]);
    order
}

impl Aspect {
    /// What its slots hold in `position`.
    fn arrangement(&self, position: &[Piece]) -> Box<[u8]> {
        let held = |&slot: &usize| match self.is_orientation {
            true => position[slot].orientation.unwrap_or(IGNORED),
            false => (position[slot].number - 1) as u8,
        };
        self.slots.iter().map(held).collect()
    }

    /// The pieces in rising order, if they are pieces and all differ.
    fn distinct(&self, start: &[Piece]) -> Option<Vec<u8>> {
        let mut pieces = self.arrangement(start).into_vec();
        pieces.sort_unstable();
        (!self.is_orientation && pieces.is_sorted_by(|a, b| a < b)).then_some(pieces)
    }

    /// A multinomial coefficient, times the twists. The moves seldom reach them all.
    fn most_arrangements(&self, rules: &Rules, start: &[Piece]) -> f64 {
        let set = &rules.sets[rules.code.slots[self.slots[0]].set];
        let mut arrangements = 1.0;
        let mut seen_of_kind = [0.0; 256];
        for (&held, seen) in self.arrangement(start).iter().zip(1_u32..) {
            let is_twisted = self.is_orientation && held != IGNORED;
            let kind = if is_twisted { 0 } else { usize::from(held) };
            let twists = if is_twisted { f64::from(set.orientations) } else { 1.0 };
            seen_of_kind[kind] += 1.0;
            arrangements = arrangements * twists * f64::from(seen) / seen_of_kind[kind];
        }
        arrangements
    }

    fn sources(&self, rules: &Rules) -> Vec<Vec<Source>> {
        let local = |source: Source| {
            let index = self.slots.partition_point(|&slot| slot < source.slot.into());
            Source { slot: index as u16, ..source }
        };
        let moves = rules.transforms().into_iter();
        moves.map(|step| self.slots.iter().map(|&slot| local(step.0[slot])).collect()).collect()
    }

    /// Numbers the arrangements that the moves reach from `start`, breadth-first.
    fn listed(
        &self,
        start: &[Piece],
        sources: &[Vec<Source>],
        fits: Fits<'_>,
    ) -> Result<Digits, StopReason> {
        let mut next = self.arrangement(start);
        let mut arrangements = IndexSet::from_iter([next.clone()]);
        let mut after = Vec::new();
        let mut digit = 0;
        while let Some(before) = arrangements.get_index(digit).cloned() {
            if digit % DIGITS_PER_CHECK == 0 {
                let count = arrangements.len();
                // The set and the table may each be about to double.
                fits(2 * listed_bytes(count, self.slots.len(), sources.len()), count as u64)?;
            }
            for sources in sources {
                for (next, source) in next.iter_mut().zip(sources) {
                    let held = before[usize::from(source.slot)];
                    let is_twisted = self.is_orientation && held != IGNORED;
                    *next = if is_twisted { source.twisted(held) } else { held };
                }
                let known = arrangements.get_index_of(&next);
                after
                    .push(known.unwrap_or_else(|| arrangements.insert_full(next.clone()).0) as u32);
            }
            digit += 1;
        }
        arrangements.shrink_to_fit();
        after.shrink_to_fit();
        Ok(Digits::Listed { arrangements, after })
    }
}

fn listed_bytes(count: usize, slots: usize, moves: usize) -> usize {
    count * (LISTING_BYTES + slots + moves * size_of::<u32>())
}

impl Digits {
    fn count(&self) -> u64 {
        match self {
            Self::Listed { arrangements, .. } => arrangements.len() as u64,
            Self::Permuted(pieces) => (1..=pieces.len() as u64).product(),
        }
    }
}

impl Coordinate {
    fn bytes(&self) -> usize {
        let slots = self.aspect.slots.len();
        let moves = self.sources.len();
        let listed = match &self.digits {
            Digits::Listed { arrangements, .. } => listed_bytes(arrangements.len(), slots, moves),
            Digits::Permuted(_) => 0,
        };
        listed + moves * slots * size_of::<Source>()
    }

    fn digit(&self, position: &[Piece]) -> u64 {
        let held = self.aspect.arrangement(position);
        match &self.digits {
            Digits::Listed { arrangements, .. } => {
                let digit = arrangements.get_index_of(&held);
                digit.expect("only what the start reaches is ranked") as u64
            }
            Digits::Permuted(pieces) => {
                let order = held.iter().map(|held| pieces.partition_point(|it| it < held) as u8);
                permutation::rank(pieces.len(), order)
            }
        }
    }

    /// Makes its aspect of `position` the arrangement that `digit` stands for.
    fn set(&self, digit: u64, position: &mut [Piece]) {
        let held = match &self.digits {
            Digits::Listed { arrangements, .. } => arrangements[digit as usize].to_vec(),
            Digits::Permuted(pieces) => {
                order(pieces.len(), digit).map(|index| pieces[usize::from(index)]).to_vec()
            }
        };
        for (&slot, held) in self.aspect.slots.iter().zip(held) {
            match self.aspect.is_orientation {
                true => position[slot].orientation = Some(held).filter(|&it| it != IGNORED),
                false => position[slot].number = u16::from(held) + 1,
            }
        }
    }
}
