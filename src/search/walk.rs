//! The depth-first walk of backtracking, on explicit stacks. It either copies states or changes one
//! in place.

use std::ops::ControlFlow;

use super::{problem::Problem, space_graph::Estimate, stepper::Stepper};
use crate::{
    Lease, Meter, Shape, Solution, StateSpace, StopReason,
    space::{cost_of, heap_bytes_with_move},
    store::HashedTable,
};

/// Called with each solution, none of which is marked optimal.
pub(crate) type Visit<'a, M> = &'a mut dyn FnMut(&Solution<M>) -> ControlFlow<()>;

type Run<S> = fn(Walk<'_, S>, Visit<'_, <S as StateSpace>::Move>) -> Result<Ending, StopReason>;

/// A way of stepping, chosen at run time so that it can be combined with any mode.
pub(crate) struct Walker<S: StateSpace> {
    pub(crate) run: Run<S>,
    pub(crate) is_in_place: bool,
}

impl<S: StateSpace> Walker<S> {
    pub(super) fn of<W: Stepper<S>>() -> Self {
        Self { run: run::<S, W>, is_in_place: W::IS_IN_PLACE }
    }

    /// Whether a walk can do without a table of states. In place, a table's copies of the state
    /// would cost more than meeting some states twice.
    pub(crate) fn needs_no_table(self, problem: Problem<'_, S>) -> bool {
        problem.shape() == Shape::Tree || self.is_in_place && problem.shape().is_acyclic()
    }
}

/// Which states a walk refuses to enter again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DuplicateCheck {
    Nothing,
    /// Those on the current path.
    Path,
    /// All that it has entered.
    States,
    /// Those entered nearer the start, or as near and with no solution below.
    Depths,
}

/// Why a walk may have missed solutions.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ending {
    /// A path had more than the allowed moves.
    pub(crate) was_cut: bool,
    /// A path's cost passed `u64::MAX`.
    pub(crate) overflowed: bool,
    /// The visitor asked to stop.
    pub(crate) was_abandoned: bool,
}

pub(crate) struct Walk<'a, S: StateSpace> {
    pub(crate) problem: Problem<'a, S>,
    /// In place of the problem's starts.
    pub(crate) root: Option<S::State>,
    pub(crate) check: DuplicateCheck,
    pub(crate) most_moves: usize,
    /// A lower bound on the moves from a state to a goal.
    pub(crate) estimate: Option<Estimate<'a, S::State>>,
}

/// A move that has been made.
struct Frame<Behind> {
    behind: Behind,
    /// The cost before it.
    cost: u64,
    /// The table entry of the state after it, if that was entered.
    entry: Option<u32>,
    /// The solutions found before it.
    solutions: u64,
}

struct Walking<'a, S: StateSpace, W: Stepper<S>> {
    problem: Problem<'a, S>,
    check: DuplicateCheck,
    state: S::State,
    /// The moves to `state`, and their cost.
    path: Solution<S::Move>,
    solutions: u64,
    ending: Ending,
    frames: Vec<Frame<W::Behind>>,
    /// The table entry of the root, if that was entered.
    root_entry: Option<u32>,
    /// Moves not tried yet, each with the length of the path that it extends.
    untried: Vec<(S::Move, W::Ahead, usize)>,
    /// For each state, the depth from which on it is refused.
    table: HashedTable<S::State, u32>,
    meter: Meter<'a>,
    lease: Lease,
}

fn run<S: StateSpace, W: Stepper<S>>(
    walk: Walk<'_, S>,
    visit: Visit<'_, S::Move>,
) -> Result<Ending, StopReason> {
    let Walk { problem, root, check, most_moves, estimate } = walk;
    let monitor = problem.monitor;
    let has_root = root.is_some();
    let Some(state) = root.or_else(|| problem.start(0)) else {
        return Ok(Ending::default());
    };
    let mut walking = Walking::<S, W> {
        problem,
        check,
        state,
        path: Solution::new(Vec::new(), 0, false),
        solutions: 0,
        ending: Ending::default(),
        frames: Vec::new(),
        root_entry: None,
        untried: Vec::new(),
        table: HashedTable::new(monitor),
        meter: monitor.meter(),
        lease: monitor.lease(),
    };
    loop {
        if problem.space.is_goal(&walking.state) {
            walking.solutions += 1;
            if visit(&walking.path).is_break() {
                return Ok(Ending { was_abandoned: true, ..walking.ending });
            }
        } else if !problem.is_dead_end(&walking.state)
            && estimate.is_none_or(|it| {
                it(&walking.state) <= (most_moves - walking.path.moves.len()) as u64
            })
            && walking.may_enter()?
        {
            match walking.path.moves.len() < most_moves {
                true => walking.expand()?,
                false => walking.ending.was_cut = true,
            }
        }
        if !walking.try_next_move()? {
            let next = if has_root { None } else { problem.start(walking.path.start + 1) };
            let Some(start) = next else { return Ok(walking.ending) };
            walking.restart(start);
        }
    }
}

impl<S: StateSpace, W: Stepper<S>> Walking<'_, S, W> {
    /// Consults the table about the current state, and notes it there.
    #[inline(always)]
    fn may_enter(&mut self) -> Result<bool, StopReason> {
        let key = match self.check {
            DuplicateCheck::Nothing => return Ok(true),
            // A path may pass through two states of one class.
            DuplicateCheck::Path => self.state.clone(),
            DuplicateCheck::States | DuplicateCheck::Depths => {
                self.problem.canonical(self.state.clone())
            }
        };
        let depth =
            if self.check == DuplicateCheck::Depths { self.path.moves.len() as u32 } else { 0 };
        let (index, _) = self.table.add(self.problem.space, key, u32::MAX)?;
        if depth >= self.table[index] {
            return Ok(false);
        }
        *self.table.value_mut(index) = depth;
        *self.frames.last_mut().map_or(&mut self.root_entry, |frame| &mut frame.entry) =
            Some(index as u32);
        Ok(true)
    }

    #[inline(always)]
    fn expand(&mut self) -> Result<(), StopReason> {
        self.meter.expand()?;
        let space = self.problem.space;
        let first = self.untried.len();
        let depth = self.path.moves.len();
        let mut claimed = Ok(());
        W::list(space, &self.state, |step, ahead| {
            let owned = self.lease.own(W::heap_bytes(space, &ahead));
            if let Err(reason) =
                owned.and_then(|()| self.lease.push(&mut self.untried, (step, ahead, depth)))
            {
                claimed = Err(reason);
            }
        });
        let children = &mut self.untried[first..];
        self.meter.generated(children.len() as u64);
        children.reverse();
        claimed
    }

    /// Backs up to the newest untried move and makes it. Returns false if there is none.
    #[inline(always)]
    fn try_next_move(&mut self) -> Result<bool, StopReason> {
        let space = self.problem.space;
        while let Some((step, ahead, depth)) = self.untried.pop() {
            self.back_up_to(depth);
            let cost = self.path.cost;
            let Some(total) = cost.checked_add(cost_of(space, &self.state, &step)) else {
                self.lease.disown(W::heap_bytes(space, &ahead));
                self.ending.overflowed = true;
                continue;
            };
            self.path.cost = total;
            let behind = W::enter(space, &mut self.state, &step, ahead);
            self.lease.push(
                &mut self.frames,
                Frame { behind, cost, entry: None, solutions: self.solutions },
            )?;
            self.lease.push(&mut self.path.moves, step)?;
            return Ok(true);
        }
        Ok(false)
    }

    #[inline(always)]
    fn back_up_to(&mut self, depth: usize) {
        let space = self.problem.space;
        while self.path.moves.len() > depth
            && let (Some(step), Some(frame)) = (self.path.moves.pop(), self.frames.pop())
        {
            self.leave(frame.entry, self.solutions > frame.solutions);
            if !W::IS_IN_PLACE {
                self.lease.disown(heap_bytes_with_move(space, &self.state));
            }
            self.path.cost = frame.cost;
            W::leave(space, &mut self.state, &step, frame.behind);
        }
    }

    /// Updates the table, once all that is below an entry has been walked.
    #[inline(always)]
    fn leave(&mut self, entry: Option<u32>, has_solutions: bool) {
        match (entry, self.check) {
            (Some(_), DuplicateCheck::Path) => self.table.pop(self.problem.space),
            (Some(index), DuplicateCheck::Depths) if has_solutions => {
                *self.table.value_mut(index as usize) += 1
            }
            _ => {}
        }
    }

    #[cold]
    fn restart(&mut self, start: S::State) {
        self.back_up_to(0);
        let entry = self.root_entry.take();
        self.leave(entry, self.solutions > 0);
        (self.state, self.path.start) = (start, self.path.start + 1);
    }
}
