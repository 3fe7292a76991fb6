//! The moves down to the nodes on the stack. They are recorded on the way, so no state is asked
//! for its successors a second time.
//!
//! Each move links to the one before it. That is the entry just below, unless nodes are expanded
//! in batches, when the paths to several nodes are interleaved. Moves that lead to no node any more
//! then pile up among the others, until they are swept out.

use std::{
    iter,
    mem::{self, needs_drop},
};

use crate::{StopReason, run::Lease};

/// No fewer moves than this are worth a sweep.
const FEWEST_SWEPT: usize = 1 << 13;

pub(super) struct Path<M> {
    /// A move, and where the moves before it end.
    steps: Vec<(M, u32)>,
    /// What each move owns on the heap, if moves can own anything.
    owned: Vec<usize>,
    /// The length at which a sweep is due.
    sweep_at: usize,
    lease: Lease,
}

impl<M: Clone> Path<M> {
    pub(super) fn new(lease: Lease) -> Self {
        Self { steps: Vec::new(), owned: Vec::new(), sweep_at: FEWEST_SWEPT, lease }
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

    /// [`push`](Self::push), for moves that own no memory.
    #[inline(always)]
    pub(super) fn extend(
        &mut self,
        steps: impl ExactSizeIterator<Item = (M, u32)>,
    ) -> Result<(), StopReason> {
        self.lease.room(&mut self.steps, steps.len())?;
        self.steps.extend(steps);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn needs_sweep(&self) -> bool {
        self.steps.len() >= self.sweep_at
    }

    /// Keeps only the moves on the way to `ends`, and renumbers those. No move may own memory.
    pub(super) fn sweep(
        &mut self,
        ends: &mut dyn ExactSizeIterator<Item = &mut u32>,
    ) -> Result<(), StopReason> {
        let mut lease = self.lease.sibling();
        let mut to_renumber = Vec::new();
        lease.room(&mut to_renumber, ends.len())?;
        to_renumber.extend(ends);
        // For each end, first whether it is needed, and then its new number.
        let mut numbers = lease.filled(self.steps.len() + 1, || 0_u32)?;
        for end in &to_renumber {
            let mut end = **end as usize;
            while end > 0 && mem::replace(&mut numbers[end], 1) == 0 {
                end = self.steps[end - 1].1 as usize;
            }
        }
        let mut end = 0;
        let mut kept = 0;
        self.steps.retain_mut(|(_, parent)| {
            end += 1;
            let is_needed = numbers[end] != 0;
            if is_needed {
                kept += 1;
                *parent = numbers[*parent as usize];
                numbers[end] = kept;
            }
            is_needed
        });
        to_renumber.into_iter().for_each(|end| *end = numbers[*end as usize]);
        self.sweep_at = FEWEST_SWEPT + 2 * self.steps.len();
        Ok(())
    }

    /// Claims the most that a copy of the moves can take, unless memory is short.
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

    /// How many moves from the start end at `end`.
    pub(super) fn depth_at(&self, mut end: u32) -> usize {
        let mut depth = 0;
        while end > 0 {
            end = self.steps[end as usize - 1].1;
            depth += 1;
        }
        depth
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
