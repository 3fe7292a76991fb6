//! The priority queue of a best-first search. With unit costs few priorities are distinct, so
//! each has a plain stack; with weights it is a binary heap.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    mem,
};

use crate::{
    StopReason,
    run::{Lease, Monitor},
};

/// What a map entry and its stack's first allocation take, roughly.
const BUCKET_BYTES: usize = 96;

/// Gives the lowest priority first, then the lowest tie-breaker, then the newest number.
pub(crate) struct OpenList {
    stacks: BTreeMap<(u64, u32), Vec<u32>>,
    /// Priority, tie-breaker and inverted number, high bits first.
    heap: BinaryHeap<Reverse<u128>>,
    few_priorities: bool,
    len: usize,
    lease: Lease,
}

impl OpenList {
    pub(crate) fn new(monitor: &Monitor<'_>, few_priorities: bool) -> Self {
        let (stacks, heap) = (BTreeMap::new(), BinaryHeap::new());
        Self { stacks, heap, few_priorities, len: 0, lease: monitor.lease() }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, priority: u64, tie: u32, number: u32) -> Result<(), StopReason> {
        self.len += 1;
        if self.few_priorities {
            let stack = self.stacks.entry((priority, tie)).or_default();
            if stack.capacity() == 0 {
                self.lease.own(BUCKET_BYTES)?;
            }
            return self.lease.push(stack, number);
        }
        if self.heap.len() == self.heap.capacity() {
            let mut items = mem::take(&mut self.heap).into_vec();
            self.lease.room(&mut items, 1)?;
            self.heap = items.into();
        }
        self.heap.push(Reverse(
            u128::from(priority) << 64 | u128::from(tie) << 32 | u128::from(!number),
        ));
        Ok(())
    }

    /// The lowest priority in the list.
    #[inline(always)]
    pub(crate) fn peek(&self) -> Option<u64> {
        if self.few_priorities {
            return self.stacks.first_key_value().map(|(&(priority, _), _)| priority);
        }
        self.heap.peek().map(|&Reverse(entry)| (entry >> 64) as u64)
    }

    /// Takes the first number, with its priority.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<(u64, u32)> {
        self.len = self.len.checked_sub(1)?;
        if !self.few_priorities {
            return self.heap.pop().map(|Reverse(entry)| ((entry >> 64) as u64, !(entry as u32)));
        }
        let mut first = self.stacks.first_entry()?;
        let (priority, number) = (first.key().0, first.get_mut().pop()?);
        if first.get().is_empty() {
            self.lease.disown(BUCKET_BYTES + first.remove().capacity() * size_of::<u32>());
        }
        Some((priority, number))
    }
}
