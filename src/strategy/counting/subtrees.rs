//! Counting the goals below each state of a layer, depth-first. Order does not matter to a
//! count, so the copying loop keeps no path and does not restore the puzzle's order.

use indexmap::map::Slice;

use super::{paths::PathCounts, tally::Tally, total::Total};
use crate::{
    StateSpace, StopReason,
    run::TaskCounter,
    search::{
        Problem,
        walk::{DuplicateCheck, Walk, Walker},
    },
};

/// What to count by backtracking.
pub(super) struct Question<S: StateSpace> {
    /// The moves in a shortest solution, if there is one.
    pub(super) length: usize,
    /// If not, `length` is only a limit, and goals may lie at any depth.
    pub(super) is_exact: bool,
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
    pub(super) total: Total,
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
            total: Total::new(question.enough, question.is_exact),
        }
    }

    /// Counts subtrees until none is left.
    pub(super) fn count(&self) -> Result<(), StopReason> {
        while let Some((root, paths)) =
            self.tasks.take().and_then(|index| self.roots.get_index(index))
        {
            let Question { is_exact, enough, walker, .. } = self.question;
            let result = if walker.is_in_place || enough.is_some() || !is_exact {
                self.report_each(root, paths)
            } else {
                let mut goals = 0;
                let result = self.count_by_copy(root, &mut goals);
                self.total.add(paths, goals);
                result
            };
            result?;
        }
        Ok(())
    }

    fn report_each(&self, root: &S::State, paths: &Tally) -> Result<(), StopReason> {
        self.total.add_walk(paths, &|on_solution| {
            let walk = Walk {
                problem: self.problem,
                root: Some(root.clone()),
                check: DuplicateCheck::Nothing,
                most_moves: self.moves_left,
                estimate: None,
            };
            (self.question.walker.run)(walk, &mut |_| on_solution())
        })
    }

    #[inline(never)]
    fn count_by_copy(&self, root: &S::State, goals: &mut u64) -> Result<(), StopReason> {
        let (problem, space) = (self.problem, self.problem.space);
        let (mut meter, mut heap) = (problem.monitor.meter(), problem.monitor.lease());
        let mut stack = Vec::new();
        let (mut state, mut moves_left) = (root.clone(), self.moves_left);
        loop {
            meter.expand()?;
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
                            let owned = heap.own(space.heap_bytes(&child));
                            if let Err(reason) =
                                owned.and_then(|()| heap.push(&mut stack, (child, moves_left - 1)))
                            {
                                claimed = Err(reason);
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
