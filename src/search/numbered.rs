//! States numbered in the order in which they are met. A search that needs only the graph is
//! written against [`Numbering`], and is then compiled once for all spaces.

use super::problem::Problem;
use crate::{
    Lease, Meter, StateSpace, StopReason,
    space::{cost_of, each_successor, heap_bytes_with_move},
    store::{Children, CompactTable, Encoding, HashedState},
};

/// A move out of the state that was expanded last.
#[derive(Clone, Copy)]
pub(crate) struct Successor {
    pub(crate) state: u32,
    pub(crate) cost: u64,
}

/// A table of states, by number. It applies the problem's symmetry and dead-end test.
pub(crate) trait Numbering {
    /// Gives the starts the first numbers.
    fn add_starts(&mut self) -> Result<(), StopReason>;

    /// Numbers the successors of `state`, and lists them in move order.
    fn expand(
        &mut self,
        meter: &mut Meter<'_>,
        state: u32,
        successors: &mut Children<Successor>,
    ) -> Result<(), StopReason>;

    /// Keeps the move to the successor at `index`, if moves are kept. Kept moves count from 0.
    fn keep_move(&mut self, index: usize) -> Result<(), StopReason>;

    fn len(&self) -> usize;

    fn is_goal(&self, state: u32) -> bool;

    /// Forgets every state, and gives back the memory.
    fn clear(&mut self);
}

/// The states and moves that the numbers stand for.
pub(crate) struct Named<S: StateSpace, E: Encoding<S>> {
    table: CompactTable<S, E, ()>,
    pub(crate) moves: Vec<S::Move>,
    lease: Lease,
}

impl<S: StateSpace, E: Encoding<S>> Named<S, E> {
    pub(crate) fn with_state<R>(
        &self,
        space: &S,
        state: u32,
        read: impl FnOnce(&S::State) -> R,
    ) -> R {
        self.table.with_state(space, state, read)
    }
}

pub(crate) struct Numbered<'a, S: StateSpace, E: Encoding<S>> {
    problem: Problem<'a, S>,
    pub(crate) named: Named<S, E>,
    /// Each with the cost of its move.
    children: Children<(HashedState<S, E>, u64)>,
    /// The moves of the last expansion, each with its heap bytes, if they are wanted.
    last_moves: Option<Children<(S::Move, usize)>>,
}

impl<'a, S: StateSpace, E: Encoding<S>> Numbered<'a, S, E> {
    pub(crate) fn new(problem: Problem<'a, S>, keeps_moves: bool) -> Self {
        let monitor = problem.monitor;
        let table = CompactTable::new(monitor);
        let lease = monitor.lease();
        let children = Children::new(monitor);
        let last_moves = keeps_moves.then(|| Children::new(monitor));
        Self { problem, named: Named { table, moves: Vec::new(), lease }, children, last_moves }
    }

    /// A copy of a state, and its heap bytes.
    pub(crate) fn copy_of_state(&self, state: u32) -> (S::State, usize) {
        let space = self.problem.space;
        self.named.with_state(space, state, |state| (state.clone(), space.heap_bytes(state)))
    }

    /// The same for the move to the successor at `index`, if moves are kept.
    pub(crate) fn copy_of_move(&self, index: usize) -> Option<(S::Move, usize)> {
        self.last_moves.as_ref().map(|moves| moves[index].clone())
    }
}

impl<S: StateSpace, E: Encoding<S>> Numbering for Numbered<'_, S, E> {
    fn add_starts(&mut self) -> Result<(), StopReason> {
        let problem = self.problem;
        for start in problem.starts() {
            let start = HashedState::new(problem.space, problem.canonical(start));
            self.named.table.add(problem.space, start, ())?;
        }
        Ok(())
    }

    fn expand(
        &mut self,
        meter: &mut Meter<'_>,
        state: u32,
        successors: &mut Children<Successor>,
    ) -> Result<(), StopReason> {
        let problem = self.problem;
        let space = self.problem.space;
        meter.expand()?;
        self.last_moves.iter_mut().for_each(Children::clear);
        self.named.table.with_state(space, state, |state| {
            each_successor(space, state, &mut |step, child| {
                meter.generated(1);
                if problem.is_dead_end(&child) {
                    return;
                }
                let cost = cost_of(space, state, &step);
                if let Some(moves) = &mut self.last_moves {
                    let bytes = heap_bytes_with_move(space, &child) - space.heap_bytes(&child);
                    moves.push(bytes, (step, bytes));
                }
                let child = HashedState::new(space, problem.canonical(child));
                self.children.push(child.heap_bytes(space), (child, cost));
            });
        });
        self.last_moves.as_ref().map_or(Ok(()), Children::check)?;
        self.named.table.prefetch(&self.children);
        for (child, cost) in self.children.drain()? {
            let (state, _) = self.named.table.add(space, child, ())?;
            successors.push(0, Successor { state, cost });
        }
        Ok(())
    }

    fn keep_move(&mut self, index: usize) -> Result<(), StopReason> {
        let Some((step, bytes)) = self.copy_of_move(index) else { return Ok(()) };
        self.named.lease.own(bytes)?;
        self.named.lease.push(&mut self.named.moves, step)
    }

    fn len(&self) -> usize {
        self.named.table.len()
    }

    fn is_goal(&self, state: u32) -> bool {
        let space = self.problem.space;
        self.named.with_state(space, state, |state| space.is_goal(state))
    }

    fn clear(&mut self) {
        *self = Self::new(self.problem, self.last_moves.is_some());
    }
}
