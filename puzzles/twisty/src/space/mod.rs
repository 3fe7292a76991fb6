//! The rules as a state space.

mod bytes;
mod compiled;
mod inverse;
mod shuffle;
mod width;

use std::sync::{Arc, OnceLock};

use tremaux::{Backward, Key, Packed, Ranked, Shape, StateSpace, StopReason};

pub(crate) use self::{
    bytes::{Bytes, Medium, Small},
    compiled::Compiled,
    width::{Wide, Width},
};
use crate::{
    coordinates::{Coordinates, Fits},
    group::Piece,
    start::Start,
    text::View,
};

/// One position to solve. A move is its index in the rules.
pub(crate) struct Twisty<W: Width> {
    pub(crate) compiled: Arc<Compiled<W>>,
    start: W::State,
    /// Whether the group of the moves shows that the start cannot be solved.
    is_ruled_out: bool,
    pub(crate) view: View,
    coordinates: OnceLock<Option<Coordinates>>,
}

impl<W: Width> Twisty<W> {
    pub(crate) fn solved(compiled: &Arc<Compiled<W>>) -> Self {
        Self::new(compiled, &compiled.rules.goal)
    }

    pub(crate) fn starting(compiled: &Arc<Compiled<W>>, start: Start) -> Self {
        let Start { position, is_ruled_out, view } = start;
        Self { is_ruled_out, view, ..Self::new(compiled, &position) }
    }

    pub(crate) fn new(compiled: &Arc<Compiled<W>>, start: &[Piece]) -> Self {
        Self {
            compiled: Arc::clone(compiled),
            start: compiled.state(start),
            is_ruled_out: false,
            view: View::default(),
            coordinates: OnceLock::new(),
        }
    }

    fn make_coordinates(&self, fits: Fits<'_>) -> Result<Option<Coordinates>, StopReason> {
        Coordinates::new(&self.compiled.rules, &self.compiled.position(&self.start), fits)
    }

    /// A census has prepared them within its limits. Only `check` asks without.
    fn coordinates(&self) -> Option<&Coordinates> {
        let make = || self.make_coordinates(&mut |_, _| Ok(())).expect("there is no limit to meet");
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
        self.is_ruled_out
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

    #[inline(always)]
    fn inverse_state(&self, state: &W::State) -> Option<W::State> {
        let values = state.as_ref().iter().map(|&value| value.into());
        let inverse = self.compiled.inverter.as_ref()?.invert(values);
        Some(W::state(&inverse[..self.compiled.rules.goal.len()]))
    }

    fn table_key(&self) -> Option<String> {
        Some(self.compiled.rules.table_key.clone())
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

    fn prepare_ranks(&self, fits: Fits<'_>) -> Result<(), StopReason> {
        let mut made = None;
        let coordinates = match self.coordinates.get() {
            Some(earlier) => earlier,
            None => made.insert(self.make_coordinates(fits)?),
        };
        if let Some(coordinates) = coordinates {
            fits(coordinates.bytes(), coordinates.count())?;
        }
        if let Some(made) = made {
            self.coordinates.get_or_init(|| made);
        }
        Ok(())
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

    fn has_reversible_ranks(&self) -> bool {
        true
    }
}
