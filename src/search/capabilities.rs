//! The opt-ins that do not change a search's type. Each is stored as function pointers, by the
//! builder method that has the trait bound for it.

use super::{
    problem::Problem,
    stepper::{ByCopy, ByUndo},
    walk::Walker,
};
use crate::{
    Backward, InPlace, StateSpace, StopReason,
    space::{Play, Replay, play_by_copy, play_in_place, replay_by_applying, replay_by_copy},
};

/// Pushes the size of each layer, or returns `None` if it has no room to try.
type RankedCensus<S> = fn(Problem<'_, S>, &mut Vec<u64>) -> Option<Result<(), StopReason>>;

type EachPredecessor<S, State, Move> = fn(&S, &State, &mut dyn FnMut(Move, State));

/// The methods of [`Backward`].
pub(crate) struct BackwardMoves<S: StateSpace> {
    pub(crate) goals: fn(&S, &mut dyn FnMut(S::State)),
    pub(crate) predecessors: EachPredecessor<S, S::State, S::Move>,
}

impl<S: StateSpace> BackwardMoves<S> {
    pub(crate) fn required(backward: Option<Self>) -> Self {
        backward.expect("a strategy that follows moves backward must declare `.backward()`")
    }
}

/// The ways of playing moves without copying the state.
struct InPlaceMoves<S: StateSpace> {
    walker: Walker<S>,
    play: Play<S>,
    replay: Replay<S>,
}

pub(crate) struct Capabilities<S: StateSpace> {
    in_place: Option<InPlaceMoves<S>>,
    pub(crate) backward: Option<BackwardMoves<S>>,
    pub(crate) ranked_census: Option<RankedCensus<S>>,
}

/// `derive` would ask that the space be `Copy` too.
macro_rules! copy_for_any_space {
    ($($name:ident),*) => {$(
        impl<S: StateSpace> Clone for $name<S> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<S: StateSpace> Copy for $name<S> {}
    )*};
}
copy_for_any_space!(BackwardMoves, InPlaceMoves, Capabilities, Walker);

impl<S: StateSpace> Capabilities<S> {
    pub(crate) const NONE: Self = Self { in_place: None, backward: None, ranked_census: None };

    pub(crate) fn in_place(self) -> Self
    where
        S: InPlace,
    {
        let walker = Walker::of::<ByUndo>();
        let moves = InPlaceMoves { walker, play: play_in_place, replay: replay_by_applying };
        Self { in_place: Some(moves), ..self }
    }

    pub(crate) fn backward(self) -> Self
    where
        S: Backward,
    {
        let moves = BackwardMoves::<S> {
            goals: |space, emit| space.goals(emit),
            predecessors: |space, state, emit| space.predecessors(state, emit),
        };
        Self { backward: Some(moves), ..self }
    }

    pub(crate) fn walker(&self) -> Walker<S> {
        self.in_place.map_or(Walker::of::<ByCopy>(), |moves| moves.walker)
    }

    pub(crate) fn play(&self) -> Play<S> {
        self.in_place.map_or(play_by_copy, |moves| moves.play)
    }

    pub(crate) fn replay(&self) -> Replay<S> {
        self.in_place.map_or(replay_by_copy, |moves| moves.replay)
    }
}
