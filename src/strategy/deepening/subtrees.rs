//! An iteration as a list of subtrees in move order. Threads take them in order, and the earliest
//! subtree with a solution wins, so the answer is the one that a single thread would give.

use std::{
    mem,
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use super::{
    closest::Closest,
    iteration::{Iteration, NextBound, Node, Parent},
    reachability::Reachability,
    worker::{Event, SLICE, Worker},
};
use crate::{
    Solution, StateSpace, StopReason,
    heuristic::Heuristic,
    run::{Lease, TaskCounter, lock},
    space::heap_bytes_with_move,
};

/// A tree that stays thin this far down is not worth splitting further.
const MOST_LEVELS: usize = 96;
/// A thread takes a turn at the side search once it has expanded this many nodes.
const TURN: u64 = 1 << 13;

/// One node in this many is considered as the closest.
const SAMPLE: u64 = 4 * SLICE as u64;

/// A node, and its parent's index in the level above or among the starts.
type Level<S, Memo> = Vec<(Node<S, Memo>, usize)>;

/// Takes a subtree's number and a solution in it. Breaking drops the rest of that subtree, and
/// all later ones.
pub(super) type OnGoal<'a, M> = &'a mut dyn FnMut(usize, Solution<M>) -> ControlFlow<()>;

pub(super) struct Subtrees<'r, 'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> {
    pub(super) iteration: Iteration<'a, S, H, BY_MOVES>,
    reachability: &'r Mutex<Reachability<'a, S>>,
    starts: Vec<S::State>,
    /// The top of the tree. The last level holds the subtrees' roots.
    levels: Vec<Level<S, H::Memo>>,
    next: Mutex<NextBound>,
    tasks: TaskCounter,
    /// Subtrees from this one on are not needed, since the search is over.
    cutoff: AtomicUsize,
    lease: Lease,
}

impl<'r, 'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool>
    Subtrees<'r, 'a, S, H, BY_MOVES>
{
    /// Expands the top of the tree until there are `wanted` subtrees, if it is that wide.
    pub(super) fn new(
        iteration: Iteration<'a, S, H, BY_MOVES>,
        reachability: &'r Mutex<Reachability<'a, S>>,
        wanted: usize,
    ) -> Result<Self, StopReason> {
        let (space, monitor) = (iteration.problem.space, iteration.problem.monitor);
        let mut this = Self {
            starts: iteration.problem.starts().collect(),
            iteration,
            reachability,
            levels: Vec::new(),
            next: Mutex::new(NextBound::NONE),
            tasks: TaskCounter::new(0..0),
            cutoff: AtomicUsize::new(usize::MAX),
            lease: monitor.lease(),
        };
        loop {
            let held = this.lease.bytes();
            this.add_level()?;
            let roots = &this.levels[this.levels.len() - 1];
            if !(1..wanted).contains(&roots.len())
                || this.levels.len() == MOST_LEVELS
                || this.lease.bytes() - held > monitor.free_bytes() / 256
                || roots.iter().any(|(node, _)| space.is_goal(&node.state))
            {
                this.tasks = TaskCounter::new(0..roots.len());
                return Ok(this);
            }
        }
    }

    fn add_level(&mut self) -> Result<(), StopReason> {
        let Iteration { problem, heuristic, pruning, bound } = self.iteration;
        let (space, mut meter) = (problem.space, problem.monitor.meter());
        let mut lease = mem::replace(&mut self.lease, problem.monitor.lease());
        let (mut level, mut next) = (Vec::new(), lock(&self.next));
        for index in 0..self.levels.last().map_or(self.starts.len(), Vec::len) {
            let memo;
            let parent = match self.levels.last() {
                Some(_) if self.iteration.checks_cycles() && self.closes_cycle(index) => continue,
                Some(roots) => roots[index].0.as_parent(),
                None => {
                    let (state, estimate);
                    state = &self.starts[index];
                    (estimate, memo) = heuristic.estimate(space, state);
                    if space.is_goal(state) || !next.admits(0, estimate, bound) {
                        continue;
                    }
                    let history = pruning.start(space, state);
                    Parent { state, previous: None, memo: &memo, cost: 0, depth: 0, history }
                }
            };
            let mut room = meter.expand();
            room?;
            meter.generated(self.iteration.expand(&parent, &mut next, |node| {
                room = room
                    .and_then(|()| lease.own(heap_bytes_with_move(space, &node.state)))
                    .and_then(|()| lease.push(&mut level, (node, index)));
            }));
            room?;
        }
        self.levels.push(level);
        self.lease = lease;
        Ok(())
    }

    /// The number of a root's start, and the nodes from there down to the root.
    fn way_to(&self, root: usize) -> (usize, Vec<&Node<S, H::Memo>>) {
        let (mut index, mut nodes) = (root, Vec::new());
        for level in self.levels.iter().rev() {
            nodes.push(&level[index].0);
            index = level[index].1;
        }
        nodes.reverse();
        (index, nodes)
    }

    fn closes_cycle(&self, root: usize) -> bool {
        let (start, mut nodes) = self.way_to(root);
        nodes.pop().is_some_and(|last| {
            last.state == self.starts[start] || nodes.iter().any(|node| node.state == last.state)
        })
    }

    /// One thread's work: searches subtrees until none is left that is needed.
    pub(super) fn search(
        &self,
        closest: Option<&Closest<S::Move>>,
        on_goal: OnGoal<'_, S::Move>,
    ) -> Result<(), StopReason> {
        let (problem, checks_cycles) = (self.iteration.problem, self.iteration.checks_cycles());
        let (mut worker, mut work) = (Worker::new(problem.monitor), 0);
        let is_needed = |root: &usize| *root < self.cutoff.load(Relaxed);
        while let Some(root) = self.tasks.take().filter(is_needed) {
            let (start, nodes) = self.way_to(root);
            worker.enter(problem.space, &self.starts[start], &nodes, checks_cycles)?;
            while is_needed(&root) {
                let event = worker.resume(&self.iteration);
                if let Some(closest) = closest.filter(|_| event.is_err() || work % SAMPLE == 0) {
                    closest.consider(&self.iteration, &worker, start);
                }
                match event? {
                    Event::Finished => break,
                    Event::Paused => work += u64::from(SLICE),
                    Event::Goal(cost) => {
                        let solution =
                            Solution { start, ..Solution::new(worker.path.moves(), cost, false) };
                        if on_goal(root, solution).is_break() {
                            self.cutoff.fetch_min(root, Relaxed);
                        }
                    }
                }
                if work >= TURN {
                    self.search_beside(mem::take(&mut work))?;
                }
            }
        }
        lock(&self.next).merge(worker.next);
        if self.is_over() { Ok(()) } else { self.search_beside(work) }
    }

    /// Gives the side search its share of `work`.
    pub(super) fn search_beside(&self, work: u64) -> Result<(), StopReason> {
        if lock(self.reachability).proves_unsolvable(work)? {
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
