//! The rules as a state space.

mod bytes;
mod shuffle;
mod width;

use std::sync::{Arc, OnceLock};

use tremaux::{Backward, Key, Packed, Ranked, Shape, StateSpace};

pub(crate) use self::{
    bytes::{Bytes, Medium, Small},
    width::{Wide, Width},
};
use crate::{
    coordinates::Coordinates,
    group::{Piece, Position},
    rules::Rules,
    style::Style,
    symmetry::{Hashes, symmetries},
};

/// What all the instances of a puzzle share.
pub(crate) struct Compiled<W: Width> {
    pub(crate) rules: Rules,
    pub(crate) style: Arc<Style>,
    width: W,
    goal: W::State,
    /// `None` if there is no symmetry.
    hashes: Option<Hashes>,
    /// Slots, each with whether each value is illegal there.
    illegal: Vec<(usize, Vec<bool>)>,
}

impl<W: Width> Compiled<W> {
    pub(crate) fn new(rules: Rules, style: &Arc<Style>) -> Arc<Self> {
        let symmetries = symmetries(&rules);
        let code = &rules.code;
        let mut illegal: Vec<(usize, Vec<bool>)> = Vec::new();
        for slot in
            (0..code.slots.len()).filter(|&slot| rules.illegal.iter().any(|it| it.0 == slot))
        {
            let mut is_listed = [false; 257];
            rules
                .illegal
                .iter()
                .filter(|it| it.0 == slot)
                .for_each(|it| is_listed[usize::from(it.1)] = true);
            let pieces = code.pieces[code.slots[slot].set].iter();
            illegal
                .push((slot, pieces.map(|piece| is_listed[usize::from(piece.number)]).collect()));
        }
        Arc::new(Self {
            width: W::new(&rules, &symmetries),
            goal: W::state(&code.encode(&rules.solved)),
            hashes: (symmetries.len() > 1).then(|| Hashes::new(&rules, &symmetries)),
            style: Arc::clone(style),
            illegal,
            rules,
        })
    }

    pub(crate) fn state(&self, position: &[Piece]) -> W::State {
        W::state(&self.rules.code.encode(position))
    }

    pub(crate) fn position(&self, state: &W::State) -> Position {
        self.rules.code.decode(state.as_ref().iter().map(|&value| value.into()))
    }

    #[inline(always)]
    fn is_legal(&self, state: &W::State) -> bool {
        let value = |slot: usize| Into::<usize>::into(state.as_ref()[slot]);
        self.illegal.iter().all(|(slot, is_illegal)| !is_illegal[value(*slot)])
    }

    /// `state` after `moves`, which are taken to be legal.
    pub(crate) fn after(&self, state: &W::State, moves: &[u16]) -> W::State {
        moves.iter().fold(state.clone(), |state, &step| self.width.turn(&state, step.into()))
    }
}

/// One position to solve. A move is its place in the rules.
pub(crate) struct Twisty<W: Width> {
    pub(crate) compiled: Arc<Compiled<W>>,
    start: W::State,
    /// Whether the start is known to be in the group of the moves.
    is_in_group: bool,
    coordinates: OnceLock<Option<Coordinates>>,
}

impl<W: Width> Twisty<W> {
    pub(crate) fn solved(compiled: &Arc<Compiled<W>>) -> Self {
        Self::new(compiled, &compiled.rules.solved, true)
    }

    pub(crate) fn new(compiled: &Arc<Compiled<W>>, start: &[Piece], is_in_group: bool) -> Self {
        let start = compiled.state(start);
        let compiled = Arc::clone(compiled);
        Self { compiled, start, is_in_group, coordinates: OnceLock::new() }
    }

    fn coordinates(&self) -> Option<&Coordinates> {
        let make = || Coordinates::new(&self.compiled.rules, &self.compiled.position(&self.start));
        self.coordinates.get_or_init(make).as_ref()
    }
}

impl<W: Width> StateSpace for Twisty<W> {
    type State = W::State;
    type Move = u16;

    fn start(&self) -> W::State {
        self.start.clone()
    }

    #[inline(always)]
    fn is_goal(&self, state: &W::State) -> bool {
        *state == self.compiled.goal
    }

    #[inline(always)]
    fn successors(&self, state: &W::State, emit: impl FnMut(u16, W::State)) {
        self.successors_where(state, |_| true, emit);
    }

    #[inline(always)]
    fn successors_where(
        &self,
        state: &W::State,
        wanted: impl Fn(&u16) -> bool,
        mut emit: impl FnMut(u16, W::State),
    ) {
        let compiled = &*self.compiled;
        for step in 0..compiled.rules.moves.len() as u16 {
            if wanted(&step) {
                let child = compiled.width.turn(state, step.into());
                if compiled.is_legal(&child) {
                    emit(step, child);
                }
            }
        }
    }

    #[inline(always)]
    fn undoes(&self, &previous: &u16, &next: &u16) -> bool {
        self.compiled.rules.pairs.inverses[usize::from(previous)] == next
    }

    #[inline(always)]
    fn is_redundant(&self, &previous: &u16, &next: &u16) -> bool {
        self.compiled.rules.pairs.is_redundant(previous, next)
    }

    fn is_unsolvable(&self) -> bool {
        !self.is_in_group
            && self.compiled.rules.solvability().rules_out(&self.compiled.position(&self.start))
    }

    fn shape(&self) -> Shape {
        Shape::Undirected
    }

    #[inline(always)]
    fn canonicalize(&self, state: W::State) -> W::State {
        match &self.compiled.hashes {
            Some(hashes) => self.compiled.width.least_image(&state, hashes),
            None => state,
        }
    }

    fn heap_bytes(&self, _: &W::State) -> usize {
        self.compiled.width.heap_bytes()
    }
}

impl<W: Width> Backward for Twisty<W> {
    fn goals(&self, mut emit: impl FnMut(W::State)) {
        emit(self.compiled.goal.clone());
    }

    #[inline(always)]
    fn predecessors(&self, state: &W::State, mut emit: impl FnMut(u16, W::State)) {
        let compiled = &*self.compiled;
        for (step, &inverse) in (0..).zip(&compiled.rules.pairs.inverses) {
            let parent = compiled.width.turn(state, inverse.into());
            if compiled.is_legal(&parent) {
                emit(step, parent);
            }
        }
    }

    fn table_key(&self) -> Option<String> {
        Some(self.compiled.rules.key.clone())
    }
}

impl<const N: usize, const K: usize> Packed for Twisty<Bytes<N, K>>
where
    [u64; K]: Key,
{
    type Key = [u64; K];

    #[inline(always)]
    fn pack(&self, state: &[u8; N]) -> [u64; K] {
        Bytes::<N, K>::pack(state)
    }

    #[inline(always)]
    fn unpack(&self, key: [u64; K]) -> [u8; N] {
        Bytes::<N, K>::unpack(key)
    }
}

const RANKED: &str = "ranks are used only if they can be counted";

impl<W: Width> Ranked for Twisty<W> {
    fn rank_count(&self) -> Option<u64> {
        self.coordinates().map(Coordinates::count)
    }

    fn rank(&self, state: &W::State) -> u64 {
        self.coordinates().expect(RANKED).rank(&self.compiled.position(state))
    }

    fn unrank(&self, rank: u64) -> W::State {
        self.compiled.state(&self.coordinates().expect(RANKED).unrank(rank))
    }

    #[inline(always)]
    fn successor_ranks(&self, rank: u64, ranks: &mut Vec<u64>) {
        self.coordinates().expect(RANKED).successors(rank, ranks);
    }
}
