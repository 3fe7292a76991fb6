//! Ranks for a census. The pieces of an orbit, and their orientations, each change by themselves.
//! So each is a coordinate: its arrangements are listed, with a table of what the moves do to them.
//! A rank has a digit for each coordinate, and a move never makes a position.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use tremaux::permutation;

use crate::{
    group::{Piece, Position, Source, orbits},
    rules::Rules,
};

/// In the move table of one coordinate.
const MOST_ENTRIES: f64 = (1 << 22) as f64;
/// A quarter of this in bytes is more than a census can use.
const MOST_RANKS: f64 = (1_u64 << 42) as f64;
/// More distinct pieces than this have more ranks than that.
const MOST_PERMUTED: usize = 15;
/// The orientation that is ignored, as it is listed.
const IGNORED: u8 = u8::MAX;

pub(crate) struct Coordinates {
    start: Position,
    /// The lowest digit first, each with its place value.
    all: Vec<(Coordinate, u64)>,
    moves: usize,
}

struct Coordinate {
    slots: Vec<usize>,
    is_orientation: bool,
    /// For each move and slot, the source's place in `slots`.
    sources: Vec<Vec<(usize, Source)>>,
    digits: Digits,
}

enum Digits {
    /// What the slots hold at each digit, and the digit after each move.
    Listed(IndexSet<Box<[u8]>, FxBuildHasher>, Vec<u32>),
    /// The rank of a permutation of these pieces, which are too many to list.
    Permuted(Vec<u8>),
}

impl Coordinates {
    /// `None` if the puzzle is too large, or if the legality of a move depends on the position.
    pub(crate) fn new(rules: &Rules, start: &[Piece]) -> Option<Self> {
        let moves = rules.moves.len();
        let mut parts = Vec::new();
        for slots in orbits(start.len(), &rules.transforms()) {
            parts.extend([false, true].map(|it| Coordinate::new(rules, slots.clone(), it)));
        }
        if parts.iter().map(|it| it.bound(start)).product::<f64>() > MOST_RANKS
            || !rules.illegal.is_empty()
        {
            return None;
        }
        for part in &mut parts {
            part.digits = match part.bound(start) * moves as f64 <= MOST_ENTRIES {
                true => part.listed(start),
                false => part.permuted(start)?,
            };
        }
        parts.retain(|part| part.count() > 1);
        // The largest move table is then read in order.
        parts.sort_by_key(Coordinate::count);
        let mut product = 1;
        let placed = |part: Coordinate| {
            let next = product * part.count();
            (part, std::mem::replace(&mut product, next))
        };
        Some(Self { start: start.to_vec(), all: parts.into_iter().map(placed).collect(), moves })
    }

    pub(crate) fn count(&self) -> u64 {
        self.all.iter().map(|(coordinate, _)| coordinate.count()).product()
    }

    pub(crate) fn rank(&self, position: &[Piece]) -> u64 {
        self.all.iter().map(|(coordinate, place)| coordinate.digit(position) * place).sum()
    }

    pub(crate) fn unrank(&self, rank: u64) -> Position {
        let mut position = self.start.clone();
        for (coordinate, place) in &self.all {
            coordinate.set(rank / place % coordinate.count(), &mut position);
        }
        position
    }

    /// Appends the rank after each move.
    #[inline]
    pub(crate) fn successors(&self, mut rank: u64, ranks: &mut Vec<u64>) {
        let first = ranks.len();
        ranks.resize(first + self.moves, 0);
        for &(ref coordinate, place) in self.all.iter().rev() {
            let digit = if place == 1 { rank } else { rank / place };
            let ranks = ranks[first..].iter_mut();
            rank -= digit * place;
            match &coordinate.digits {
                Digits::Listed(_, after) => {
                    let row = &after[digit as usize * self.moves..][..self.moves];
                    ranks.zip(row).for_each(|(rank, &digit)| *rank += u64::from(digit) * place);
                }
                Digits::Permuted(pieces) => {
                    let order = order(pieces.len(), digit);
                    for (rank, sources) in ranks.zip(&coordinate.sources) {
                        let moved = sources.iter().map(|&(from, _)| order[from]);
                        *rank += permutation::rank(pieces.len(), moved) * place;
                    }
                }
            }
        }
    }
}

fn order(pieces: usize, rank: u64) -> [u8; MOST_PERMUTED] {
    let mut order = [0; MOST_PERMUTED];
    permutation::unrank(pieces, rank, &mut order[..pieces]);
    order
}

impl Coordinate {
    /// With no digits yet.
    fn new(rules: &Rules, slots: Vec<usize>, is_orientation: bool) -> Self {
        let local = |source: Source| (slots.partition_point(|&it| it < source.slot.into()), source);
        let sources = rules
            .moves
            .iter()
            .map(|it| slots.iter().map(|&slot| local(it.transform.0[slot])).collect());
        Self {
            sources: sources.collect(),
            slots,
            is_orientation,
            digits: Digits::Permuted(Vec::new()),
        }
    }

    /// How many arrangements there could be. The moves seldom reach them all.
    fn bound(&self, start: &[Piece]) -> f64 {
        let turns = f64::from(self.sources[0][0].1.orientations);
        let mut met = [0.0; 256];
        self.held(start).iter().zip(1_u32..).fold(1.0, |count, (&held, place)| {
            let (kind, choices) =
                if self.is_orientation && held != IGNORED { (0, turns) } else { (held, 1.0) };
            met[usize::from(kind)] += 1.0;
            count * choices * f64::from(place) / met[usize::from(kind)]
        })
    }

    fn listed(&self, start: &[Piece]) -> Digits {
        let mut next = self.held(start);
        let mut after = Vec::new();
        let mut listed = IndexSet::from_iter([next.clone()]);
        while let Some(before) = listed.get_index(after.len() / self.sources.len()).cloned() {
            for sources in &self.sources {
                for (next, &(from, source)) in next.iter_mut().zip(sources) {
                    let held = before[from];
                    *next = if self.is_orientation && held != IGNORED {
                        source.twisted(held)
                    } else {
                        held
                    };
                }
                let digit = listed.get_index_of(&next);
                after.push(digit.unwrap_or_else(|| listed.insert_full(next.clone()).0) as u32);
            }
        }
        Digits::Listed(listed, after)
    }

    fn permuted(&self, start: &[Piece]) -> Option<Digits> {
        let mut pieces = self.held(start).into_vec();
        pieces.sort_unstable();
        let is_distinct = !self.is_orientation && pieces.is_sorted_by(|a, b| a < b);
        is_distinct.then_some(Digits::Permuted(pieces))
    }

    fn count(&self) -> u64 {
        match &self.digits {
            Digits::Listed(listed, _) => listed.len() as u64,
            Digits::Permuted(pieces) => (1..=pieces.len() as u64).product(),
        }
    }

    fn held(&self, position: &[Piece]) -> Box<[u8]> {
        let held = |&slot: &usize| match self.is_orientation {
            true => position[slot].orientation.unwrap_or(IGNORED),
            false => (position[slot].number - 1) as u8,
        };
        self.slots.iter().map(held).collect()
    }

    fn digit(&self, position: &[Piece]) -> u64 {
        let held = self.held(position);
        match &self.digits {
            Digits::Listed(listed, _) => {
                listed.get_index_of(&held).expect("only what the start reaches is ranked") as u64
            }
            Digits::Permuted(pieces) => {
                let order = held.iter().map(|held| pieces.partition_point(|it| it < held) as u8);
                permutation::rank(pieces.len(), order)
            }
        }
    }

    fn set(&self, digit: u64, position: &mut [Piece]) {
        let held = match &self.digits {
            Digits::Listed(listed, _) => listed[digit as usize].to_vec(),
            Digits::Permuted(pieces) => {
                order(pieces.len(), digit).map(|it| pieces[usize::from(it)]).to_vec()
            }
        };
        for (&slot, held) in self.slots.iter().zip(held) {
            match self.is_orientation {
                true => position[slot].orientation = Some(held).filter(|&it| it != IGNORED),
                false => position[slot].number = u16::from(held) + 1,
            }
        }
    }
}
