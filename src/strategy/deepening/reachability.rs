//! Deepening never runs out of paths in a cyclic space. So a breadth-first search creeps along
//! beside it, on a small share of the work, and proves "unsolvable" if it runs out of states.

use crate::{
    Shape, StateSpace, StopReason,
    strategy::{Context, bfs::Reached},
};

/// Depth-first expansions for each one here. These cost about ten times as much.
const SHARE: u64 = 256;
/// Past this many states the space is likely too large, so memory is spent far more slowly.
const FEW_STATES: usize = 200_000;
const LATER_SHARE: u64 = 1 << 16;
const MOST_STATES: usize = 1 << 22;

pub(super) struct Reachability<'a, S: StateSpace> {
    context: Context<'a, S>,
    /// Made at the first use, since many searches are over by then.
    reached: Option<Reached<'a, S>>,
    expanded: usize,
    /// Set once there is nothing to prove, or no room to prove it.
    has_given_up: bool,
}

impl<'a, S: StateSpace> Reachability<'a, S> {
    pub(super) fn new(context: Context<'a, S>) -> Self {
        Self {
            context,
            reached: None,
            expanded: 0,
            has_given_up: context.space.shape() == Shape::Tree,
        }
    }

    /// Advances by its share of an iteration that expanded `work` states.
    pub(super) fn proves_unsolvable(&mut self, work: u64) -> Result<bool, StopReason> {
        let monitor = self.context.monitor;
        let held = self.reached.as_ref().map_or(0, |reached| reached.len());
        let share = (work / SHARE).min(FEW_STATES.saturating_sub(held) as u64 / 2);
        match self.advance(share.max(work / LATER_SHARE) as usize + 1) {
            Ok(Some(is_exhausted)) if monitor.free_bytes() > monitor.memory_limit() / 8 => {
                Ok(is_exhausted)
            }
            Ok(Some(true)) => Ok(true),
            Ok(_) | Err(StopReason::Memory) => {
                (self.reached, self.has_given_up) = (None, true);
                Ok(false)
            }
            Err(reason) => Err(reason),
        }
    }

    /// Whether every state is now expanded, or `None` if it is time to give up.
    fn advance(&mut self, states: usize) -> Result<Option<bool>, StopReason> {
        let (context, reached) = match &mut self.reached {
            _ if self.has_given_up => return Ok(None),
            Some(reached) => (self.context, reached),
            None => (self.context, self.reached.insert(Reached::new(self.context)?)),
        };
        let (mut meter, target) = (context.monitor.meter(), self.expanded + states);
        while self.expanded < target.min(reached.len()) {
            let parents = self.expanded..target.min(reached.len()).min(self.expanded + 1_024);
            self.expanded = parents.end;
            if reached.expand(&mut meter, parents)?.is_some() || reached.len() > MOST_STATES {
                return Ok(None);
            }
        }
        Ok(Some(self.expanded == reached.len()))
    }
}
