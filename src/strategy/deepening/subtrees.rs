//! An iteration as an ordered list of subtrees. Threads take them in order, and the earliest subtree
//! with a solution wins, so the answer is the one that a single thread would give.

use std::{
    iter,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::iteration::{Iteration, IterationResult, NextBound, Node};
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
    iteration: Iteration<'a, S, H, BY_MOVES>,
    /// The top of the tree. The last level holds the subtrees' roots.
    levels: Vec<Level<S, H::Memo>>,
    next: NextBound,
    tasks: TaskCounter,
    first_solved: AtomicUsize,
    lease: Lease,
}

/// One thread's results: what was beyond the bound, and a subtree with the moves that solve it.
pub(super) type WorkerResult<M> = Result<(NextBound, Option<(usize, Vec<M>)>), StopReason>;

impl<'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> Subtrees<'a, S, H, BY_MOVES> {
    /// Expands the top of the tree until there are `wanted` subtrees, if it is that wide.
    pub(super) fn new(
        iteration: Iteration<'a, S, H, BY_MOVES>,
        wanted: usize,
    ) -> Result<Self, StopReason> {
        let (space, monitor) = (iteration.context.space, iteration.context.monitor);
        let mut meter = monitor.meter();
        let (mut next, mut level) = (NextBound::NONE, Vec::new());
        meter.expand()?;
        meter.generated(iteration.expand_start(&mut next, |node| level.push((node, 0))));
        let (tasks, first_solved) = (TaskCounter::new(0..0), AtomicUsize::new(usize::MAX));
        let mut this = Self {
            iteration,
            levels: Vec::new(),
            next,
            tasks,
            first_solved,
            lease: monitor.lease(),
        };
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
            let mut next = this.next;
            for (index, (node, _)) in this.roots().iter().enumerate() {
                if !(this.iteration.checks_cycles() && this.closes_cycle(index)) {
                    meter.expand()?;
                    meter.generated(
                        this.iteration.expand(node, &mut next, |child| level.push((child, index))),
                    );
                }
            }
            this.next = next;
        }
    }

    fn roots(&self) -> &Level<S, H::Memo> {
        &self.levels[self.levels.len() - 1]
    }

    /// A root and the nodes above it, upward.
    fn path_up(&self, root: usize) -> impl Iterator<Item = &Node<S, H::Memo>> {
        self.levels.iter().rev().scan(root, |index, level| {
            let (node, parent) = &level[*index];
            *index = *parent;
            Some(node)
        })
    }

    /// The states above a root, upward.
    fn ancestors(&self, root: usize) -> impl Iterator<Item = S::State> {
        self.path_up(root)
            .skip(1)
            .map(|node| node.state.clone())
            .chain(iter::once(self.iteration.context.space.start()))
    }

    fn closes_cycle(&self, root: usize) -> bool {
        self.ancestors(root).any(|state| state == self.roots()[root].0.state)
    }

    /// Searches subtrees until none is left that could hold the first solution.
    pub(super) fn search(&self) -> WorkerResult<S::Move> {
        self.search_until_stopped().map_err(|reason| self.iteration.context.monitor.stop(reason))
    }

    fn search_until_stopped(&self) -> WorkerResult<S::Move> {
        let (space, mut worker) = (self.iteration.context.space, self.iteration.worker());
        while let Some(root) =
            self.tasks.take().filter(|&root| root < self.first_solved.load(Relaxed))
        {
            if self.iteration.checks_cycles() {
                worker.ancestors.forget_oldest(space, worker.ancestors.len());
                for state in self.ancestors(root) {
                    worker.ancestors.add(space, state, ())?;
                }
            }
            let is_outrun = || self.first_solved.load(Relaxed) < root;
            if let Some(moves) =
                self.iteration.descend(&self.roots()[root].0, &mut worker, is_outrun)?
            {
                self.first_solved.fetch_min(root, Relaxed);
                return Ok((worker.next, Some((root, moves))));
            }
        }
        Ok((worker.next, None))
    }

    /// Joins the threads' results. If any was stopped, an earlier solution may have been missed.
    pub(super) fn conclude(
        &self,
        results: Vec<WorkerResult<S::Move>>,
    ) -> Result<IterationResult<S::Move>, StopReason> {
        let results = results.into_iter().collect::<Result<Vec<_>, _>>()?;
        let next = results.iter().fold(self.next, |all, share| all.merge(share.0));
        let first = results.into_iter().filter_map(|share| share.1).min_by_key(|found| found.0);
        Ok(next.with_solution(first.map(|(root, below)| {
            let mut moves: Vec<_> = self.path_up(root).map(|node| node.step.clone()).collect();
            moves.reverse();
            moves.extend(below);
            moves
        })))
    }
}
