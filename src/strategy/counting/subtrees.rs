//! Counting the goals below each state of a layer, depth-first. Order does not matter to a
//! count, so the copying loop keeps no path and does not restore the puzzle's order.

use std::{ops::ControlFlow, sync::Mutex};

use indexmap::map::Slice;
use num_bigint::BigUint;

use super::{paths::PathCounts, tally::Tally};
use crate::{
    StateSpace, StopReason,
    run::{TaskCounter, lock},
    search::{
        Problem,
        walk::{DuplicateCheck, Walk, Walker},
    },
    store::Stack,
};

/// What to count by backtracking.
pub(super) struct Question<S: StateSpace> {
    /// The moves in a shortest solution, if there is one.
    pub(super) length: usize,
    pub(super) enough: Option<u64>,
    pub(super) walker: Walker<S>,
}

pub(super) struct Subtrees<'a, S: StateSpace> {
    problem: Problem<'a, S>,
    question: &'a Question<S>,
    /// Each root, with the number of paths that reach it.
    roots: &'a Slice<S::State, Tally>,
    moves_left: usize,
    tasks: TaskCounter,
    total: Mutex<BigUint>,
}

impl<'a, S: StateSpace> Subtrees<'a, S> {
    pub(super) fn new(
        problem: Problem<'a, S>,
        question: &'a Question<S>,
        paths: &'a PathCounts<'_, S>,
    ) -> Self {
        let (roots, moves_left) = (paths.layer(), question.length - paths.depth());
        Self {
            problem,
            question,
            roots,
            moves_left,
            tasks: TaskCounter::new(0..roots.len()),
            total: Mutex::default(),
        }
    }

    pub(super) fn into_total(self) -> BigUint {
        lock(&self.total).clone()
    }

    /// Counts subtrees until none is left.
    pub(super) fn count(&self) -> Result<(), StopReason> {
        while let Some((root, paths)) =
            self.tasks.take().and_then(|index| self.roots.get_index(index))
        {
            let result = if self.question.walker.is_in_place || self.question.enough.is_some() {
                self.report_each(root, paths)
            } else {
                let mut goals = 0;
                let result = self.count_by_copy(root, &mut goals);
                *lock(&self.total) += paths.exact() * goals;
                result
            };
            result?;
        }
        Ok(())
    }

    /// Adds each solution to the total as it is found, so that all threads can stop at enough.
    fn report_each(&self, root: &S::State, paths: &Tally) -> Result<(), StopReason> {
        let (paths, enough) = (paths.exact(), self.question.enough.map(BigUint::from));
        let walk = Walk {
            problem: self.problem,
            root: Some(root.clone()),
            check: DuplicateCheck::Nothing,
            most_moves: self.moves_left,
            estimate: None,
        };
        let mut result = Ok(());
        let ending = (self.question.walker.run)(walk, &mut |_| {
            let mut total = lock(&self.total);
            *total += &paths;
            if enough.as_ref().is_none_or(|enough| *total < *enough) {
                return ControlFlow::Continue(());
            }
            result = Err(StopReason::Solutions);
            ControlFlow::Break(())
        })?;
        if ending.overflowed { result.and(Err(StopReason::CostOverflow)) } else { result }
    }

    #[inline(never)]
    fn count_by_copy(&self, root: &S::State, goals: &mut u64) -> Result<(), StopReason> {
        let (problem, space) = (self.problem, self.problem.space);
        let (mut meter, mut heap) = (problem.monitor.meter(), problem.monitor.lease());
        let mut stack = Stack::new(problem.monitor);
        let (mut state, mut moves_left) = (root.clone(), self.moves_left);
        loop {
            meter.expand()?;
            stack.make_room()?;
            let (mut claimed, mut generated) = (Ok(()), 0);
            if moves_left == 1 {
                space.children(&state, |child| {
                    generated += 1;
                    *goals += u64::from(space.is_goal(&child));
                });
            } else {
                space.children(
                    &state,
                    #[inline(always)]
                    |child| {
                        generated += 1;
                        if !problem.is_dead_end(&child) {
                            match heap.own(space.heap_bytes(&child)) {
                                Ok(()) => stack.push((child, moves_left - 1)),
                                refused => claimed = refused,
                            }
                        }
                    },
                );
                claimed?;
            }
            meter.generated(generated);
            let Some(next) = stack.pop() else { return Ok(()) };
            (state, moves_left) = next;
            heap.disown(space.heap_bytes(&state));
        }
    }
}
