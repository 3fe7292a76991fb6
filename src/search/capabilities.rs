//! The opt-ins that do not change a search's type, as code chosen where their bounds were known.

use super::{
    problem::Problem,
    stepper::{ByCopy, ByUndo},
    walk::Walker,
};
use crate::{
    InPlace, StateSpace, StopReason,
    space::{Play, Replay, play_by_copy, play_in_place, replay_by_applying, replay_by_copy},
};

/// Pushes the size of each layer, or returns `None` if it has no room to try.
type RankedCensus<S> = fn(Problem<'_, S>, &mut Vec<u64>) -> Option<Result<(), StopReason>>;

pub(crate) struct Capabilities<S: StateSpace> {
    in_place: Option<(Walker<S>, Play<S>, Replay<S>)>,
    pub(crate) ranked_census: Option<RankedCensus<S>>,
}

impl<S: StateSpace> Clone for Capabilities<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: StateSpace> Copy for Capabilities<S> {}

impl<S: StateSpace> Capabilities<S> {
    pub(crate) const NONE: Self = Self { in_place: None, ranked_census: None };

    pub(crate) fn in_place(self) -> Self
    where
        S: InPlace,
    {
        Self { in_place: Some((Walker::of::<ByUndo>(), play_in_place, replay_by_applying)), ..self }
    }

    pub(crate) fn walker(&self) -> Walker<S> {
        self.in_place.map_or(Walker::of::<ByCopy>(), |(walker, ..)| walker)
    }

    pub(crate) fn play(&self) -> Play<S> {
        self.in_place.map_or(play_by_copy, |(_, play, _)| play)
    }

    pub(crate) fn replay(&self) -> Replay<S> {
        self.in_place.map_or(replay_by_copy, |(.., replay)| replay)
    }
}
