//! A pass as an ordered list of subtrees. Threads take them in order, and the earliest subtree
//! with a solution wins, so the answer is the one that a single thread would give.

use std::{
    iter,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::pass::{Beyond, Findings, Node, Pass};
use crate::{
    StateSpace, StopReason,
    heuristic::Heuristic,
    run::{Lease, TaskCounter},
    space::heap_bytes_with_move,
};

/// A tree that stays thin this far down is not worth splitting further.
const MOST_LEVELS: usize = 96;

/// A node, and its parent's index in the level above.
type Level<S, Memo> = Vec<(Node<S, Memo>, usize)>;

pub(super) struct Subtrees<'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> {
    pass: Pass<'a, S, H, BY_MOVES>,
    /// The top of the tree. The last level holds the subtrees' roots.
    levels: Vec<Level<S, H::Memo>>,
    beyond: Beyond,
    tasks: TaskCounter,
    first_solved: AtomicUsize,
    lease: Lease,
}

/// One thread's results: what was beyond the bound, and a subtree with the moves that solve it.
pub(super) type Share<M> = Result<(Beyond, Option<(usize, Vec<M>)>), StopReason>;

impl<'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> Subtrees<'a, S, H, BY_MOVES> {
    /// Expands the top of the tree until there are `wanted` subtrees, if it is that wide.
    pub(super) fn new(pass: Pass<'a, S, H, BY_MOVES>, wanted: usize) -> Result<Self, StopReason> {
        let (space, monitor) = (pass.context.space, pass.context.monitor);
        let mut meter = monitor.meter();
        let (mut beyond, mut level) = (Beyond::NOTHING, Vec::new());
        meter.expand()?;
        meter.generated(pass.expand_start(&mut beyond, |node| level.push((node, 0))));
        let (tasks, first_solved) = (TaskCounter::new(0..0), AtomicUsize::new(usize::MAX));
        let mut this =
            Self { pass, levels: Vec::new(), beyond, tasks, first_solved, lease: monitor.lease() };
        loop {
            let held = this.lease.bytes();
            this.lease.own(level.capacity() * size_of::<(Node<S, H::Memo>, usize)>())?;
            level.iter().try_for_each(|(node, _)| {
                this.lease.own(heap_bytes_with_move(space, &node.state))
            })?;
            let is_enough = level.is_empty()
                || level.len() >= wanted
                || this.levels.len() == MOST_LEVELS
                || this.lease.bytes() - held > monitor.free_bytes() / 256
                || level.iter().any(|(node, _)| space.is_goal(&node.state));
            this.tasks = TaskCounter::new(0..level.len());
            this.levels.push(std::mem::take(&mut level));
            if is_enough {
                return Ok(this);
            }
            let mut beyond = this.beyond;
            for (index, (node, _)) in this.roots().iter().enumerate() {
                if !(this.pass.checks_cycles() && this.closes_cycle(index)) {
                    meter.expand()?;
                    meter.generated(
                        this.pass.expand(node, &mut beyond, |child| level.push((child, index))),
                    );
                }
            }
            this.beyond = beyond;
        }
    }

    fn roots(&self) -> &Level<S, H::Memo> {
        &self.levels[self.levels.len() - 1]
    }

    /// A root and the nodes above it, upward.
    fn lineage(&self, root: usize) -> impl Iterator<Item = &Node<S, H::Memo>> {
        self.levels.iter().rev().scan(root, |index, level| {
            let (node, parent) = &level[*index];
            *index = *parent;
            Some(node)
        })
    }

    /// The states above a root, upward.
    fn ancestors(&self, root: usize) -> impl Iterator<Item = S::State> {
        self.lineage(root)
            .skip(1)
            .map(|node| node.state.clone())
            .chain(iter::once(self.pass.context.space.start()))
    }

    fn closes_cycle(&self, root: usize) -> bool {
        self.ancestors(root).any(|state| state == self.roots()[root].0.state)
    }

    /// Searches subtrees until none is left that could hold the first solution.
    pub(super) fn search(&self) -> Share<S::Move> {
        self.search_until_stopped().map_err(|reason| self.pass.context.monitor.stop(reason))
    }

    fn search_until_stopped(&self) -> Share<S::Move> {
        let (space, mut scratch) = (self.pass.context.space, self.pass.scratch());
        while let Some(root) =
            self.tasks.take().filter(|&root| root < self.first_solved.load(Relaxed))
        {
            if self.pass.checks_cycles() {
                scratch.ancestors.forget_oldest(space, scratch.ancestors.len());
                for state in self.ancestors(root) {
                    scratch.ancestors.add(space, state, ())?;
                }
            }
            let is_outrun = || self.first_solved.load(Relaxed) < root;
            if let Some(moves) =
                self.pass.descend(&self.roots()[root].0, &mut scratch, is_outrun)?
            {
                self.first_solved.fetch_min(root, Relaxed);
                return Ok((scratch.beyond, Some((root, moves))));
            }
        }
        Ok((scratch.beyond, None))
    }

    /// Joins the threads' results. If any was stopped, an earlier solution may have been missed.
    pub(super) fn conclude(
        &self,
        shares: Vec<Share<S::Move>>,
    ) -> Result<Findings<S::Move>, StopReason> {
        let shares = shares.into_iter().collect::<Result<Vec<_>, _>>()?;
        let beyond = shares.iter().fold(self.beyond, |all, share| all.merge(share.0));
        let first = shares.into_iter().filter_map(|share| share.1).min_by_key(|found| found.0);
        Ok(beyond.with_solution(first.map(|(root, below)| {
            let mut moves: Vec<_> = self.lineage(root).map(|node| node.step.clone()).collect();
            moves.reverse();
            moves.extend(below);
            moves
        })))
    }
}
