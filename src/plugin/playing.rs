//! Making given moves, by copying states or in place.

use super::Notation;
use crate::{InPlace, ReplayError, replay, replay_in_place};

pub(crate) struct Playing<S: Notation> {
    #[expect(clippy::type_complexity)]
    pub(crate) replay: fn(&S, &[S::Move]) -> Result<(S::State, u64), ReplayError>,
    /// Plays the first legal move that the test accepts, and returns it.
    #[expect(clippy::type_complexity)]
    pub(crate) play: fn(&S, &mut S::State, &dyn Fn(&S::Move) -> bool) -> Option<S::Move>,
}

impl<S: Notation> Playing<S> {
    pub(crate) fn by_copy() -> Self {
        Self {
            replay,
            play: |space, state, is_wanted| {
                let mut found = None;
                space.successors(state, |step, child| {
                    if found.is_none() && is_wanted(&step) {
                        found = Some((step, child));
                    }
                });
                let (step, child) = found?;
                *state = child;
                Some(step)
            },
        }
    }

    pub(crate) fn in_place() -> Self
    where
        S: InPlace,
    {
        Self {
            replay: replay_in_place,
            play: |space, state, is_wanted| {
                let mut found = None;
                space.moves(state, |step| {
                    if found.is_none() && is_wanted(&step) {
                        found = Some(step);
                    }
                });
                found.inspect(|step| drop(space.apply(state, step)))
            },
        }
    }
}
