//! One small plugin that makes every kind of promise, and can be told to break any one of them.
//!
//! A move switches a lamp, and the goal is darkness.

use std::{
    hash::{Hash, Hasher},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use tremaux::{Backward, InPlace, Packed, Ranked, Shape, StateSpace, plugin::Notation};

use crate::Flaw;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub(crate) lit: u32,
    /// Zero unless a flaw uses it. Hashed, but not compared.
    hashed: u32,
    /// Zero unless a flaw uses it. Neither hashed nor compared.
    hidden: u32,
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.lit == other.lit
    }
}

impl Eq for Row {}

impl Hash for Row {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.lit, self.hashed).hash(hasher);
    }
}

pub(crate) fn row(lit: u32) -> Row {
    Row { lit, hashed: 0, hidden: 0 }
}

pub(crate) struct Lamps {
    pub(crate) count: u32,
    pub(crate) start: u32,
    /// `Undirected` switches any lamp, `Tree` puts out the first that is lit, and the others put
    /// out any.
    pub(crate) rules: Shape,
    pub(crate) flaw: Flaw,
    calls: AtomicUsize,
}

impl Lamps {
    pub(crate) fn new(count: u32, start: u32, rules: Shape, flaw: Flaw) -> Self {
        Self { count, start, rules, flaw, calls: AtomicUsize::new(0) }
    }

    fn allows(&self, state: &Row, lamp: u32) -> bool {
        match self.rules {
            _ if state.hidden == 2 && lamp == 0 => false,
            _ if self.flaw == Flaw::OneWayRank && state.lit == 14 && lamp == 0 => false,
            Shape::Undirected => true,
            Shape::Tree => state.lit.trailing_zeros() == lamp,
            _ => state.lit >> lamp & 1 == 1,
        }
    }
}

impl StateSpace for Lamps {
    type State = Row;
    type Move = u32;

    const LABELS: usize = 32;

    fn start(&self) -> Row {
        row(self.start)
    }

    fn is_goal(&self, state: &Row) -> bool {
        state.lit == 0
    }

    fn successors(&self, state: &Row, mut emit: impl FnMut(u32, Row)) {
        assert!(self.flaw != Flaw::PanicInRules || state.lit != 1, "the bulb blew");
        let turn = if self.flaw == Flaw::Order { self.calls.fetch_add(1, Relaxed) / 3 } else { 0 };
        let last = self.count + u32::from(self.flaw == Flaw::RepeatedMove);
        let lamps = (0..last).map(|lamp| (lamp + turn as u32) % self.count);
        for lamp in lamps.filter(|&lamp| self.allows(state, lamp)) {
            let hashed = if self.flaw == Flaw::Hash { lamp } else { 0 };
            let hidden = if self.flaw == Flaw::HiddenState { lamp } else { 0 };
            emit(lamp, Row { lit: state.lit ^ 1 << lamp, hashed, hidden });
        }
    }

    fn cost(&self, state: &Row, &lamp: &u32) -> impl tremaux::Cost {
        1 + u64::from(self.flaw == Flaw::Uphill && state.lit >> lamp & 1 == 0)
    }

    fn undoes(&self, previous: &u32, next: &u32) -> bool {
        previous == next || self.flaw == Flaw::Undoes && previous + 1 == *next
    }

    /// Switches commute, so one order of two would do. The flaw forbids both.
    fn is_redundant(&self, previous: &u32, next: &u32) -> bool {
        self.flaw == Flaw::Redundant && (next < previous || (previous, next) == (&1, &2))
    }

    fn successors_where(
        &self,
        state: &Row,
        wanted: impl Fn(&u32) -> bool,
        mut emit: impl FnMut(u32, Row),
    ) {
        self.successors(state, |lamp, child| {
            if wanted(&lamp) || self.flaw == Flaw::Filter && lamp == 3 {
                emit(lamp, child);
            }
        });
    }

    fn move_label(&self, &lamp: &u32) -> Option<usize> {
        Some(lamp as usize)
    }

    fn labelled_successor(&self, state: &Row, label: usize) -> Option<(u32, Row)> {
        let lamp = label as u32 % if self.flaw == Flaw::StrayLabel { self.count } else { 32 };
        let is_missed = self.flaw == Flaw::MissedLabel && label == 2;
        (lamp < self.count && self.allows(state, lamp) && !is_missed)
            .then(|| (lamp, row(state.lit ^ 1 << lamp)))
    }

    fn is_dead_end(&self, state: &Row) -> bool {
        self.flaw == Flaw::DeadEnd && state.lit == 0b0110
    }

    fn is_unsolvable(&self) -> bool {
        self.flaw == Flaw::Unsolvable
    }

    fn shape(&self) -> Shape {
        if let Flaw::Claims(shape) = self.flaw { shape } else { self.rules }
    }

    fn solution_length(&self) -> Option<usize> {
        let is_claimed = self.rules != Shape::Undirected || self.flaw == Flaw::Length;
        is_claimed.then_some(self.start.count_ones() as usize)
    }

    fn canonicalize(&self, state: Row) -> Row {
        match self.flaw {
            Flaw::FalseSymmetry if state.lit == 0b0111 => row(0b0011),
            Flaw::SymmetricGoal => row(state.lit.min(!state.lit & ((1 << self.count) - 1))),
            _ => Row { lit: (1 << state.lit.count_ones()) - 1, ..state },
        }
    }
}

impl Packed for Lamps {
    type Key = u32;

    fn pack(&self, state: &Row) -> u32 {
        if self.flaw == Flaw::Pack { state.lit & 0b111 } else { state.lit }
    }

    fn unpack(&self, key: u32) -> Row {
        assert!(self.flaw != Flaw::PanicInUnpack || key != 9, "no such key");
        row(key)
    }
}

impl Ranked for Lamps {
    fn rank_count(&self) -> Option<u64> {
        Some((1 << self.count) - u64::from(self.flaw == Flaw::RankCount))
    }

    fn rank(&self, state: &Row) -> u64 {
        state.lit.into()
    }

    fn unrank(&self, rank: u64) -> Row {
        row(rank as u32 | u32::from(self.flaw == Flaw::Unrank))
    }

    fn has_reversible_ranks(&self) -> bool {
        self.flaw == Flaw::OneWayRank || self.flaw == Flaw::None && self.rules == Shape::Undirected
    }
}

impl Backward for Lamps {
    fn goals(&self, mut emit: impl FnMut(Row)) {
        match self.flaw {
            Flaw::MissingGoal => {}
            Flaw::StrayGoal => [0, 8].into_iter().for_each(|lit| emit(row(lit))),
            _ => emit(row(0)),
        }
    }

    /// The row, read from its other end.
    fn inverse_state(&self, state: &Row) -> Option<Row> {
        let reversed = state.lit.reverse_bits() >> (32 - self.count);
        match self.flaw {
            Flaw::FartherInverse => Some(row(reversed | 1)),
            flaw => (flaw == Flaw::None).then_some(row(reversed)),
        }
    }

    fn predecessors(&self, state: &Row, mut emit: impl FnMut(u32, Row)) {
        for lamp in u32::from(self.flaw == Flaw::MissingPredecessor)..self.count {
            let earlier = row(state.lit ^ 1 << lamp);
            if self.allows(&earlier, lamp) {
                emit(lamp, earlier);
            }
        }
        if self.flaw == Flaw::StrayPredecessor {
            emit(0, row(state.lit ^ 0b11));
        }
    }
}

impl InPlace for Lamps {
    type Undo = ();

    fn moves(&self, state: &Row, mut emit: impl FnMut(u32)) {
        self.successors(state, |lamp, _| {
            emit(if self.flaw == Flaw::MoveOrder { self.count - 1 - lamp } else { lamp });
        });
    }

    fn apply(&self, state: &mut Row, &lamp: &u32) {
        state.lit ^= 1 << if self.flaw == Flaw::Apply { lamp / 2 } else { lamp };
    }

    fn undo(&self, state: &mut Row, lamp: &u32, (): ()) {
        if self.flaw == Flaw::Undo { state.lit |= 1 << lamp } else { self.apply(state, lamp) }
    }
}

impl Notation for Lamps {
    fn move_text(&self, lamp: &u32) -> String {
        match self.flaw {
            Flaw::AlikeMoves => (lamp / 2).to_string(),
            Flaw::SpacedMove => format!("lamp {lamp}"),
            _ => lamp.to_string(),
        }
    }

    fn state_text(&self, state: &Row) -> String {
        state.lit.to_string()
    }

    fn instance_text(&self, state: &Row) -> Option<String> {
        Some(match self.flaw {
            Flaw::UnreadableText => self.state_text(state),
            Flaw::OtherText => format!("{} {}", self.count, self.start),
            _ => format!("{} {}", self.count, state.lit),
        })
    }
}
