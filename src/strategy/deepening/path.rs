//! The moves down to the nodes on the stack. They are recorded on the way, so no state is asked
//! for its successors a second time.
//!
//! Each move links to the one before it. That is the entry just below, unless nodes are expanded
//! in batches, when the paths to several nodes are interleaved.

use std::{iter, mem::needs_drop};

use crate::{StopReason, run::Lease};

pub(super) struct Path<M> {
    /// A move, and where the moves before it end.
    steps: Vec<(M, u32)>,
    /// What each move owns on the heap, if moves can own anything.
    owned: Vec<usize>,
    lease: Lease,
}

impl<M: Clone> Path<M> {
    pub(super) fn new(lease: Lease) -> Self {
        Self { steps: Vec::new(), owned: Vec::new(), lease }
    }

    #[inline(always)]
    pub(super) fn truncate(&mut self, len: u32) {
        self.steps.truncate(len as usize);
        if needs_drop::<M>() {
            self.owned.drain(len as usize..).for_each(|bytes| self.lease.disown(bytes));
        }
    }

    /// Adds a move after those that end at `parent`. It is taken to own `heap_bytes`.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        step: M,
        parent: u32,
        heap_bytes: usize,
    ) -> Result<(), StopReason> {
        if needs_drop::<M>() {
            self.lease.own(heap_bytes)?;
            self.lease.push(&mut self.owned, heap_bytes)?;
        }
        self.lease.push(&mut self.steps, (step, parent))
    }

    /// Claims the most that a copy of the moves can take, unless the search needs that more.
    pub(super) fn claim_copy(&self) -> Option<Lease> {
        let bytes = self.steps.len() * size_of::<M>() + self.owned.iter().sum::<usize>();
        let mut lease = self.lease.sibling();
        (bytes <= lease.free() / 8 && lease.grow(bytes).is_ok()).then_some(lease)
    }

    /// The moves from the start to the one pushed last.
    pub(super) fn moves(&self) -> Vec<M> {
        self.moves_to(self.steps.len() as u32)
    }

    /// The moves from the start that end at `parent`, and then `step`.
    pub(super) fn moves_through(&self, parent: u32, step: &M) -> Vec<M> {
        let mut moves = self.moves_to(parent);
        moves.push(step.clone());
        moves
    }

    fn moves_to(&self, end: u32) -> Vec<M> {
        let before = |&(_, parent): &(M, u32)| self.steps[..parent as usize].last();
        let backward = iter::successors(self.steps[..end as usize].last(), |entry| before(entry));
        // With room for a move after them.
        let mut moves = Vec::with_capacity(end as usize + 1);
        moves.extend(backward.map(|(step, _)| step.clone()));
        moves.reverse();
        moves
    }
}
