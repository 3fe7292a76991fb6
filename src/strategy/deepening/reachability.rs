//! Deepening never runs out of paths in a cyclic space. So a breadth-first search runs beside it,
//! on a small share of the work, and proves "unsolvable" if it runs out of states.

use crate::{Shape, StopReason, run::Monitor, search::Numbering, store::Children};

/// Depth-first expansions for each one here. These cost about ten times as much.
pub(super) const SHARE: u64 = 256;
/// Past this many states the space is likely too large, so memory is spent far more slowly.
const FEW_STATES: usize = 200_000;
const LATER_SHARE: u64 = 1 << 16;
const MOST_STATES: usize = 1 << 22;

pub(super) struct Reachability<T: ?Sized> {
    expanded: usize,
    /// Depth-first expansions that have not been matched here yet.
    credit: u64,
    /// Set once there is nothing to prove, or no room to prove it.
    has_given_up: bool,
    /// Their order is the queue.
    states: T,
}

impl<T> Reachability<T> {
    pub(super) fn new(states: T, shape: Shape) -> Self {
        Self { expanded: 0, credit: 0, has_given_up: shape == Shape::Tree, states }
    }
}

impl Reachability<dyn Numbering + '_> {
    /// Advances by its share of `work` depth-first expansions.
    pub(super) fn proves_unsolvable(
        &mut self,
        monitor: &Monitor<'_>,
        work: u64,
    ) -> Result<bool, StopReason> {
        let share = if self.states.len() < FEW_STATES { SHARE } else { LATER_SHARE };
        let states = (self.credit + work) / share;
        self.credit = (self.credit + work) % share;
        if self.has_given_up || states == 0 {
            return Ok(false);
        }
        match self.advance(monitor, states as usize) {
            Ok(Some(true)) => return Ok(true),
            Ok(Some(false)) if monitor.free_bytes() > monitor.memory_limit() / 8 => {}
            Ok(_) | Err(StopReason::Memory) => {
                self.states.clear();
                self.has_given_up = true;
            }
            Err(reason) => return Err(reason),
        }
        Ok(false)
    }

    /// Whether every state is now expanded, or `None` if it is time to give up.
    fn advance(&mut self, monitor: &Monitor<'_>, count: usize) -> Result<Option<bool>, StopReason> {
        if self.expanded == 0 {
            self.states.add_starts()?;
        }
        let mut meter = monitor.meter();
        let mut edges = Children::new(monitor);
        let target = self.expanded + count;
        while self.expanded < target.min(self.states.len()) {
            let known = self.states.len();
            self.states.expand(&mut meter, self.expanded as u32, &mut edges)?;
            self.expanded += 1;
            edges.clear();
            let mut new = known as u32..self.states.len() as u32;
            if self.states.len() > MOST_STATES || new.any(|state| self.states.is_goal(state)) {
                return Ok(None);
            }
        }
        Ok(Some(self.expanded == self.states.len()))
    }
}
