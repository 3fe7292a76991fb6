//! The depth-first walk itself, on explicit stacks.

use std::ops::ControlFlow;

use super::Stepper;
use crate::{
    Meter, StateSpace, StopReason,
    run::Lease,
    space::{cost_of, heap_bytes_with_move},
    store::{HashedTable, Stack},
    strategy::Context,
};

/// Called with each solution's moves and cost.
pub(crate) type Visit<'a, M> = &'a mut dyn FnMut(&[M], u64) -> ControlFlow<()>;

/// Which states a walk refuses to enter again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recall {
    Nothing,
    /// Those on the current path.
    Path,
    /// All that it has entered.
    States,
    /// Those entered nearer the start, or as near and with no solution below.
    Depths,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Exhausted,
    /// Exhausted, but for paths with more than the allowed moves.
    Cut,
    /// The visitor asked to stop.
    Abandoned,
}

pub(crate) struct Walk<'a, S: StateSpace> {
    pub(crate) context: Context<'a, S>,
    pub(crate) root: S::State,
    pub(crate) recall: Recall,
    pub(crate) most_moves: usize,
}

impl<'a, S: StateSpace> Walk<'a, S> {
    pub(super) fn from_start(context: Context<'a, S>, recall: Recall, most_moves: usize) -> Self {
        Self { context, root: context.space.start(), recall, most_moves }
    }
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
    context: Context<'a, S>,
    recall: Recall,
    state: S::State,
    cost: u64,
    solutions: u64,
    path: Vec<S::Move>,
    frames: Vec<Frame<W::Behind>>,
    /// Moves not tried yet, each with the length of the path that it extends.
    untried: Stack<(S::Move, W::Ahead, usize)>,
    /// For each state, the depth from which on it is refused.
    table: HashedTable<S::State, u32>,
    meter: Meter<'a>,
    lease: Lease,
}

pub(super) fn run<S: StateSpace, W: Stepper<S>>(
    walk: Walk<'_, S>,
    visit: Visit<'_, S::Move>,
) -> Result<Ending, StopReason> {
    let Walk { context, root, recall, most_moves } = walk;
    let monitor = context.monitor;
    let mut walking = Walking::<S, W> {
        context,
        recall,
        state: root,
        cost: 0,
        solutions: 0,
        path: Vec::new(),
        frames: Vec::new(),
        untried: Stack::new(monitor),
        table: HashedTable::new(monitor),
        meter: monitor.meter(),
        lease: monitor.lease(),
    };
    let mut ending = Ending::Exhausted;
    loop {
        if context.space.is_goal(&walking.state) {
            walking.solutions += 1;
            if visit(&walking.path, walking.cost).is_break() {
                return Ok(Ending::Abandoned);
            }
        } else if !context.is_dead_end(&walking.state) && walking.may_enter()? {
            if walking.path.len() < most_moves { walking.expand()? } else { ending = Ending::Cut }
        }
        if !walking.try_next_move()? {
            return Ok(ending);
        }
    }
}

impl<S: StateSpace, W: Stepper<S>> Walking<'_, S, W> {
    /// Consults the table about the current state, and notes it there.
    #[inline(always)]
    fn may_enter(&mut self) -> Result<bool, StopReason> {
        let key = match self.recall {
            Recall::Nothing => return Ok(true),
            // A path may pass through two states of one class.
            Recall::Path => self.state.clone(),
            Recall::States | Recall::Depths => self.context.canonical(self.state.clone()),
        };
        let depth = if self.recall == Recall::Depths { self.path.len() as u32 } else { 0 };
        let (index, _) = self.table.add(self.context.space, key, u32::MAX)?;
        if depth >= self.table[index] {
            return Ok(false);
        }
        *self.table.value_mut(index) = depth;
        if let Some(frame) = self.frames.last_mut() {
            frame.entry = Some(index as u32);
        }
        Ok(true)
    }

    #[inline(always)]
    fn expand(&mut self) -> Result<(), StopReason> {
        self.meter.expand()?;
        self.untried.make_room()?;
        let (space, first, depth) = (self.context.space, self.untried.len(), self.path.len());
        W::list(space, &self.state, |step, ahead| self.untried.push((step, ahead, depth)));
        let children = &mut self.untried[first..];
        self.meter.generated(children.len() as u64);
        children.reverse();
        children.iter().try_for_each(|(_, ahead, _)| self.lease.own(W::heap_bytes(space, ahead)))
    }

    /// Backs up to the newest untried move and makes it. Returns false if there is none.
    #[inline(always)]
    fn try_next_move(&mut self) -> Result<bool, StopReason> {
        let Some((step, ahead, depth)) = self.untried.pop() else { return Ok(false) };
        while self.path.len() > depth {
            self.take_back();
        }
        let space = self.context.space;
        let cost = self.cost;
        self.cost =
            cost.checked_add(cost_of(space, &self.state, &step)).ok_or(StopReason::CostOverflow)?;
        let behind = W::enter(space, &mut self.state, &step, ahead);
        self.lease.push(
            &mut self.frames,
            Frame { behind, cost, entry: None, solutions: self.solutions },
        )?;
        self.lease.push(&mut self.path, step)?;
        Ok(true)
    }

    #[inline(always)]
    fn take_back(&mut self) {
        let (Some(step), Some(frame)) = (self.path.pop(), self.frames.pop()) else { return };
        let space = self.context.space;
        match (frame.entry, self.recall) {
            (Some(_), Recall::Path) => self.table.pop(space),
            (Some(index), Recall::Depths) if self.solutions > frame.solutions => {
                *self.table.value_mut(index as usize) += 1
            }
            _ => {}
        }
        if !W::IS_IN_PLACE {
            self.lease.disown(heap_bytes_with_move(space, &self.state));
        }
        self.cost = frame.cost;
        W::leave(space, &mut self.state, &step, frame.behind);
    }
}
