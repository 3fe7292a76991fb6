//! Deepening never runs out of paths in a cyclic space. So a breadth-first search runs beside it,
//! on a small share of the work, and proves "unsolvable" if it runs out of states.

use crate::{Shape, StateSpace, StopReason, search::Problem, strategy::bfs::Reached};

/// Depth-first expansions for each one here. These cost about ten times as much.
pub(super) const SHARE: u64 = 256;
/// Past this many states the space is likely too large, so memory is spent far more slowly.
const FEW_STATES: usize = 200_000;
const LATER_SHARE: u64 = 1 << 16;
const MOST_STATES: usize = 1 << 22;

pub(super) struct Reachability<'a, S: StateSpace> {
    problem: Problem<'a, S>,
    /// Made at the first use, since many searches are over by then.
    reached: Option<Reached<'a, S>>,
    expanded: usize,
    /// Depth-first expansions that have not been matched here yet.
    credit: u64,
    /// Set once there is nothing to prove, or no room to prove it.
    has_given_up: bool,
}

impl<'a, S: StateSpace> Reachability<'a, S> {
    pub(super) fn new(problem: Problem<'a, S>) -> Self {
        let has_given_up = problem.shape() == Shape::Tree;
        Self { problem, reached: None, expanded: 0, credit: 0, has_given_up }
    }

    /// Advances by its share of `work` depth-first expansions.
    pub(super) fn proves_unsolvable(&mut self, work: u64) -> Result<bool, StopReason> {
        let held = self.reached.as_ref().map_or(0, Reached::len);
        let share = if held < FEW_STATES { SHARE } else { LATER_SHARE };
        let states = (self.credit + work) / share;
        self.credit = (self.credit + work) % share;
        if self.has_given_up || states == 0 {
            return Ok(false);
        }
        let monitor = self.problem.monitor;
        match self.advance(states as usize) {
            Ok(Some(true)) => return Ok(true),
            Ok(Some(false)) if monitor.free_bytes() > monitor.memory_limit() / 8 => {}
            Ok(_) | Err(StopReason::Memory) => (self.reached, self.has_given_up) = (None, true),
            Err(reason) => return Err(reason),
        }
        Ok(false)
    }

    /// Whether every state is now expanded, or `None` if it is time to give up.
    fn advance(&mut self, states: usize) -> Result<Option<bool>, StopReason> {
        let reached = match &mut self.reached {
            Some(reached) => reached,
            None => self.reached.insert(Reached::new(self.problem)?),
        };
        let (mut meter, target) = (self.problem.monitor.meter(), self.expanded + states);
        while self.expanded < target.min(reached.len()) {
            let parents = self.expanded..target.min(reached.len());
            self.expanded = parents.end;
            if reached.expand(&mut meter, parents)?.is_some() || reached.len() > MOST_STATES {
                return Ok(None);
            }
        }
        Ok(Some(self.expanded == reached.len()))
    }
}
