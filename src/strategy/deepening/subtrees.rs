//! An iteration as a list of subtrees in move order. Threads take them in order, and the earliest
//! subtree with a solution wins, so the answer is the one that a single thread would give.

use std::{
    iter, mem,
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use super::{
    next_bound::NextBound,
    tree::{DynTree, Event, SLICE, Vertex},
};
use crate::{
    StopReason,
    run::{Lease, Monitor, TaskCounter, lock},
};

/// A tree that stays thin this far down is not worth splitting further.
const MOST_LEVELS: usize = 96;
/// A thread takes a turn at the side search once it has expanded this many nodes.
const TURN: u64 = 1 << 13;
/// Testing every node would slow the hottest loop, so one in this many is considered as the closest.
const SAMPLE: u64 = 4 * SLICE as u64;

pub(super) struct Subtrees {
    /// The parent of each node at the top of the tree. The last level holds the subtrees' roots.
    parents: Vec<Vertex>,
    roots: TaskCounter,
    next: Mutex<NextBound>,
    /// Subtrees from this one on are not needed, since the search is over.
    cutoff: AtomicUsize,
    lease: Lease,
}

impl Subtrees {
    /// Expands the top of the tree until there are `wanted` subtrees, if it is that wide.
    pub(super) fn new(
        tree: &mut dyn DynTree,
        monitor: &Monitor<'_>,
        starts: usize,
        wanted: usize,
    ) -> Result<Self, StopReason> {
        let mut this = Self {
            parents: Vec::new(),
            roots: TaskCounter::new(0..0),
            next: Mutex::new(NextBound::NONE),
            cutoff: AtomicUsize::new(usize::MAX),
            lease: monitor.lease(),
        };
        let mut level = 0..starts;
        let mut meter = monitor.meter();
        for depth in 1..=MOST_LEVELS {
            let first = this.parents.len();
            let held = tree.bytes();
            for number in level {
                let parent = if depth == 1 { Vertex::Start(number) } else { Vertex::Node(number) };
                if depth > 1
                    && tree.checks_cycles()
                    && this.ancestors(number).any(|above| tree.repeats(number, above))
                {
                    continue;
                }
                let nodes = tree.expand(parent, &mut lock(&this.next), Some(&mut meter))?;
                let children = nodes - this.parents.len();
                this.lease.room(&mut this.parents, children)?;
                this.parents.resize(nodes, parent);
            }
            level = first..this.parents.len();
            if !(1..wanted).contains(&level.len())
                || tree.bytes() - held > monitor.free_bytes() / 256
                || level.clone().any(|node| tree.is_goal(node))
            {
                break;
            }
        }
        Ok(Self { roots: TaskCounter::new(level), ..this })
    }

    /// From the node's parent up to its start.
    fn ancestors(&self, node: usize) -> impl Iterator<Item = Vertex> {
        iter::successors(Some(self.parents[node]), |&vertex| match vertex {
            Vertex::Node(node) => Some(self.parents[node]),
            Vertex::Start(_) => None,
        })
    }

    /// One thread's work: searches subtrees until none is left that is needed. Each solution is
    /// kept, and then `on_goal` is called. If it breaks, the rest of that subtree is dropped, and
    /// all later ones.
    pub(super) fn search(
        &self,
        tree: &dyn DynTree,
        keeps_closest: bool,
        on_goal: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<(), StopReason> {
        let mut worker = tree.worker();
        let mut above = Vec::new();
        let mut work = 0;
        let is_needed = |root: &usize| *root < self.cutoff.load(Relaxed);
        while let Some(root) = self.roots.take().filter(is_needed) {
            above.clear();
            let mut start = 0;
            for vertex in self.ancestors(root) {
                match vertex {
                    Vertex::Node(node) => above.push(node),
                    Vertex::Start(number) => start = number,
                }
            }
            above.reverse();
            worker.enter(start, &above, &[root])?;
            while is_needed(&root) {
                let event = worker.resume();
                if keeps_closest && (event.is_err() || work % SAMPLE == 0) {
                    worker.keep_if_closest();
                }
                match event? {
                    Event::Finished => break,
                    Event::Paused => work += u64::from(SLICE),
                    Event::Goal(cost) => {
                        worker.keep_solution(root, cost);
                        if on_goal().is_break() {
                            self.cutoff.fetch_min(root, Relaxed);
                        }
                    }
                }
                if work >= TURN {
                    self.search_beside(tree, mem::take(&mut work))?;
                }
            }
        }
        lock(&self.next).merge(worker.next_bound());
        if self.is_over() { Ok(()) } else { self.search_beside(tree, work) }
    }

    /// Gives the side search its share of `work`.
    pub(super) fn search_beside(&self, tree: &dyn DynTree, work: u64) -> Result<(), StopReason> {
        if tree.proves_unsolvable(work)? {
            self.cutoff.store(0, Relaxed);
        }
        Ok(())
    }

    /// Whether a solution ended the search, or there is proven to be none.
    pub(super) fn is_over(&self) -> bool {
        self.cutoff.load(Relaxed) != usize::MAX
    }

    /// What lay beyond the bound, once every subtree is searched.
    pub(super) fn next_bound(&self) -> NextBound {
        *lock(&self.next)
    }
}
