//! The layer stepper, for breadth-first questions about any state: an `IndexMap` is the visited
//! set and the queue in one, and old layers can be dropped from its front.

use std::ops::Range;

use super::problem::Problem;
use crate::{
    Meter, Shape, StateSpace, StopReason,
    store::{Children, HashedTable},
};

/// A successor that has just been looked up. The numbers are indices in the table.
pub(crate) struct Edge<Label> {
    pub(crate) parent: usize,
    pub(crate) label: Label,
    pub(crate) child: usize,
    pub(crate) is_new: bool,
}

/// A successor, its parent's index and its edge's label.
pub(crate) type Waiting<State, Label> = Children<(State, usize, Label)>;

/// States with a value each, a layer at a time.
pub(crate) struct Layers<'a, S: StateSpace, V, Label = ()> {
    problem: Problem<'a, S>,
    /// The newest layer, after those older states that are still needed.
    pub(crate) table: HashedTable<S::State, V>,
    pub(crate) layer: Range<usize>,
    pub(crate) depth: usize,
    /// Says which older layers are needed.
    pub(crate) shape: Shape,
    meter: Meter<'a>,
    waiting: Waiting<S::State, Label>,
}

impl<'a, S: StateSpace, V: Default, Label> Layers<'a, S, V, Label> {
    /// Layer 0. `on_start` is called with the value of each start's class.
    pub(crate) fn new(
        problem: Problem<'a, S>,
        on_start: impl Fn(&mut V),
    ) -> Result<Self, StopReason> {
        let (monitor, mut table) = (problem.monitor, HashedTable::new(problem.monitor));
        for start in problem.starts() {
            let (index, _) = table.add(problem.space, problem.canonical(start), V::default())?;
            on_start(table.value_mut(index));
        }
        let (layer, meter, waiting) = (0..table.len(), monitor.meter(), Children::new(monitor));
        Ok(Self { problem, table, layer, depth: 0, shape: problem.shape(), meter, waiting })
    }

    /// Makes the next layer. `list` pushes a parent's successors and returns how many it saw.
    #[inline(always)]
    pub(crate) fn advance_by(
        &mut self,
        list: impl Fn(&S::State, usize, &mut Waiting<S::State, Label>) -> u64,
        mut visit: impl FnMut(&mut HashedTable<S::State, V>, Edge<Label>) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        for parent in self.layer.clone() {
            self.meter.expand()?;
            self.meter.generated(list(self.table.state(parent), parent, &mut self.waiting));
            if self.waiting.is_due() || parent + 1 == self.layer.end {
                for (state, parent, label) in self.waiting.drain()? {
                    let (child, is_new) =
                        self.table.add(self.problem.space, state, V::default())?;
                    visit(&mut self.table, Edge { parent, label, child, is_new })?;
                }
            }
        }
        (self.layer, self.depth) = (self.layer.end..self.table.len(), self.depth + 1);
        self.problem.monitor.reached(self.depth as u64);
        Ok(())
    }
}

impl<S: StateSpace, V: Default> Layers<'_, S, V> {
    /// Makes the next layer of those canonical states that are `wanted`, and forgets what the
    /// space's shape allows.
    #[inline(always)]
    pub(crate) fn advance(
        &mut self,
        wanted: impl Fn(&S::State) -> bool,
        visit: impl FnMut(&mut HashedTable<S::State, V>, Edge<()>) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        let (problem, space) = (self.problem, self.problem.space);
        let unneeded = self.shape.forgettable(&self.layer);
        self.advance_by(
            #[inline(always)]
            |state, parent, waiting| {
                problem.canonical_children(state, |child| {
                    if wanted(&child) {
                        waiting.push(space.heap_bytes(&child), (child, parent, ()))
                    }
                })
            },
            visit,
        )?;
        self.table.forget_oldest(space, unneeded);
        self.layer = self.layer.start - unneeded..self.table.len();
        Ok(())
    }
}
