//! The layer stepper, for breadth-first questions about any state: an `IndexMap` is the visited
//! set and the queue in one, and old layers can be dropped from its front.

use std::ops::Range;

use super::problem::Problem;
use crate::{
    Meter, Shape, StateSpace, StopReason,
    store::{Children, HashedTable},
};

/// A successor that has just been looked up. The numbers are indices in the table.
pub(crate) struct Edge {
    pub(crate) parent: usize,
    pub(crate) child: usize,
}

/// States with a value each, a layer at a time.
pub(crate) struct Layers<'a, S: StateSpace, V> {
    problem: Problem<'a, S>,
    /// The newest layer, after those older states that are still needed.
    pub(crate) table: HashedTable<S::State, V>,
    pub(crate) layer: Range<usize>,
    pub(crate) depth: usize,
    /// Says which older layers are needed.
    pub(crate) shape: Shape,
    meter: Meter<'a>,
    /// Each with its parent's index.
    waiting: Children<(S::State, usize)>,
}

impl<'a, S: StateSpace, V: Default> Layers<'a, S, V> {
    /// Layer 0. `on_start` is called with the value of each start's class.
    pub(crate) fn new(
        problem: Problem<'a, S>,
        on_start: impl Fn(&mut V),
    ) -> Result<Self, StopReason> {
        let monitor = problem.monitor;
        let mut table = HashedTable::new(problem.monitor);
        for start in problem.starts() {
            let (index, _) = table.add(problem.space, problem.canonical(start), V::default())?;
            on_start(table.value_mut(index));
        }
        let layer = 0..table.len();
        let meter = monitor.meter();
        let waiting = Children::new(monitor);
        Ok(Self { problem, table, layer, depth: 0, shape: problem.shape(), meter, waiting })
    }

    /// Makes the next layer of those canonical states that are `wanted`, and forgets what the
    /// space's shape allows.
    #[inline(always)]
    pub(crate) fn advance(
        &mut self,
        wanted: impl Fn(&S::State) -> bool,
        mut visit: impl FnMut(&mut HashedTable<S::State, V>, Edge) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        let problem = self.problem;
        let space = self.problem.space;
        for parent in self.layer.clone() {
            self.meter.expand()?;
            self.meter.generated(problem.canonical_children(self.table.state(parent), |child| {
                if wanted(&child) {
                    self.waiting.push(space.heap_bytes(&child), (child, parent));
                }
            }));
            if self.waiting.is_due() || parent + 1 == self.layer.end {
                for (state, parent) in self.waiting.drain()? {
                    let (child, _) = self.table.add(space, state, V::default())?;
                    visit(&mut self.table, Edge { parent, child })?;
                }
            }
        }
        let unneeded = self.shape.forgettable(&self.layer);
        self.table.forget_oldest(space, unneeded);
        (self.layer, self.depth) = (self.layer.end - unneeded..self.table.len(), self.depth + 1);
        problem.monitor.reached(self.depth as u64);
        Ok(())
    }
}
