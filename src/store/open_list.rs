//! The priority queue of a best-first search: a binary heap, with its first entry kept apart,
//! since the child that was pushed last is often the next to be popped. With unit costs few
//! priorities are distinct, so a long list gives each a plain stack.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    mem,
};

use super::registry::Node;
use crate::{
    StopReason,
    run::{Lease, Monitor},
};

/// What a map entry takes, roughly.
const BUCKET_BYTES: usize = 96;
/// Below this many entries a heap is quicker than allocating stacks.
const FEW: usize = 4_096;

/// Priority, tie-breaker and inverted node, high bits first.
type Entry = u128;

/// Nodes that wait to be expanded: the lowest priority first, then the lowest tie-breaker. The
/// order is the same on every run. It claims its own memory.
#[derive(Debug)]
pub struct OpenList {
    /// If there is one, it comes before all of `heap`.
    first: Option<Entry>,
    heap: BinaryHeap<Reverse<Entry>>,
    stacks: BTreeMap<(u64, u32), Vec<Node>>,
    has_few_priorities: bool,
    uses_stacks: bool,
    len: usize,
    lease: Lease,
}

impl OpenList {
    pub(crate) fn new(monitor: &Monitor<'_>, has_few_priorities: bool) -> Self {
        Self {
            first: None,
            heap: BinaryHeap::new(),
            stacks: BTreeMap::new(),
            has_few_priorities,
            uses_stacks: false,
            len: 0,
            lease: monitor.lease(),
        }
    }

    /// Makes a new list quicker for a breadth-first search, which with unit costs has two priorities
    /// at most.
    #[must_use]
    pub fn in_layers(self) -> Self {
        Self { uses_stacks: self.has_few_priorities, ..self }
    }

    /// How many entries there are. A node that was pushed twice has two.
    #[must_use]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds an entry. Tie-breakers of 2<sup>32</sup> and more count as equal.
    ///
    /// # Errors
    /// If that would pass the memory limit.
    #[inline(always)]
    pub fn push(&mut self, priority: u64, tie: u64, node: Node) -> Result<(), StopReason> {
        let tie = u32::try_from(tie).unwrap_or(u32::MAX);
        if !self.uses_stacks && self.heap.len() == self.heap.capacity() {
            self.grow()?;
        }
        if self.uses_stacks {
            self.push_on_stack(priority, tie, node)?;
        } else {
            let entry = u128::from(priority) << 64 | u128::from(tie) << 32 | u128::from(!node.0);
            let is_first = self.least().is_none_or(|least| entry < least);
            if let Some(later) = if is_first { self.first.replace(entry) } else { Some(entry) } {
                self.heap.push(Reverse(later));
            }
        }
        self.len += 1;
        Ok(())
    }

    /// The lowest priority in the list.
    #[must_use]
    #[inline(always)]
    pub fn peek(&self) -> Option<u64> {
        match self.uses_stacks {
            true => self.peek_at_stack(),
            false => self.least().map(|entry| unpack(entry).0),
        }
    }

    /// Takes the first entry: its priority, and its node.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u64, Node)> {
        self.len = self.len.checked_sub(1)?;
        if !self.uses_stacks {
            let (priority, _, node) =
                unpack(self.first.take().or_else(|| Some(self.heap.pop()?.0))?);
            return Some((priority, node));
        }
        self.pop_from_stack()
    }

    // The stacks' code is long, so it is not copied into each search.
    #[inline(never)]
    fn peek_at_stack(&self) -> Option<u64> {
        self.stacks.first_key_value().map(|(&(priority, _), _)| priority)
    }

    #[inline(never)]
    fn pop_from_stack(&mut self) -> Option<(u64, Node)> {
        let mut first = self.stacks.first_entry()?;
        let priority = first.key().0;
        let node = first.get_mut().pop()?;
        if first.get().is_empty() {
            self.lease.disown(BUCKET_BYTES);
            self.lease.disown(first.remove().capacity() * size_of::<Node>());
        }
        Some((priority, node))
    }

    #[inline(always)]
    fn least(&self) -> Option<Entry> {
        self.first.or_else(|| Some(self.heap.peek()?.0))
    }

    #[inline(never)]
    fn push_on_stack(&mut self, priority: u64, tie: u32, node: Node) -> Result<(), StopReason> {
        let stack = self.stacks.entry((priority, tie)).or_default();
        if stack.len() == stack.capacity() {
            grow_stack(stack, &mut self.lease)?;
        }
        stack.push(node);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) -> Result<(), StopReason> {
        let mut entries = mem::take(&mut self.heap).into_vec();
        if !self.has_few_priorities || entries.len() < FEW {
            let grown = self.lease.room(&mut entries, 1);
            self.heap = entries.into();
            return grown;
        }
        self.uses_stacks = true;
        let bytes = entries.capacity() * size_of::<Entry>();
        entries.sort_unstable();
        let last_to_first = entries.into_iter().map(|entry| entry.0).chain(self.first.take());
        last_to_first
            .map(unpack)
            .try_for_each(|(priority, tie, node)| self.push_on_stack(priority, tie, node))?;
        self.lease.shrink(bytes);
        Ok(())
    }
}

/// Stacks come and go, so they draw on what the lease has spare, and not on the shared ledger.
#[cold]
fn grow_stack(stack: &mut Vec<Node>, lease: &mut Lease) -> Result<(), StopReason> {
    let old = stack.capacity();
    let size = size_of::<Node>();
    let more = old.min(lease.free() / 4 / size).max(8);
    lease.own(if old == 0 { BUCKET_BYTES } else { 0 })?;
    lease.disown(old * size);
    lease.own((old + more) * size)?;
    stack.try_reserve_exact(more).or(Err(StopReason::Memory))
}

#[inline(always)]
fn unpack(entry: Entry) -> (u64, u32, Node) {
    ((entry >> 64) as u64, (entry >> 32) as u32, Node(!(entry as u32)))
}
