//! Counting the goals below each state of a layer, depth-first. Order does not matter to a
//! count, so the copying loop keeps no path and does not restore the puzzle's order.

use std::mem::{self, needs_drop};

use super::{tally::Tally, total::Total};
use crate::{
    Lease, Meter, StateSpace, StopReason,
    run::TaskCounter,
    search::{
        Problem,
        walk::{DuplicateCheck, Walk, Walker},
    },
    space,
};

/// The children that are made together take about this much.
const BATCH_BYTES: usize = 2_048;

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
    roots: &'a [(S::State, Tally)],
    moves_left: usize,
    tasks: TaskCounter,
    pub(super) total: Total,
}

impl<'a, S: StateSpace> Subtrees<'a, S> {
    pub(super) fn new(
        problem: Problem<'a, S>,
        question: &'a Question<S>,
        roots: &'a [(S::State, Tally)],
        depth: usize,
    ) -> Self {
        let moves_left = question.length - depth;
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
        while let Some((root, paths)) = self.tasks.take().and_then(|index| self.roots.get(index)) {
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

    /// States of one depth are expanded a few in a row, so that none waits for the one before.
    #[inline(never)]
    fn count_by_copy(&self, root: &S::State, goals: &mut u64) -> Result<(), StopReason> {
        let problem = self.problem;
        let space = self.problem.space;
        let mut meter = problem.monitor.meter();
        let mut heap = problem.monitor.lease();
        // The stack is in layers. Each has its start, and the moves that are left from its states.
        let mut stack = Vec::new();
        let mut layers = Vec::new();
        let mut children = Vec::new();
        heap.own(space.heap_bytes(root))?;
        heap.push(&mut stack, root.clone())?;
        heap.push(&mut layers, (0, self.moves_left))?;
        while let Some(&(start, moves_left)) = layers.last() {
            let taken = match moves_left {
                1 => count_goals(space, &stack[start..], goals, &mut meter)?,
                _ => make_children(space, &stack[start..], &mut children, &mut meter, &mut heap)?,
            };
            let below = stack.len() - taken;
            stack[below..].iter().for_each(|state| heap.disown(space.heap_bytes(state)));
            stack.truncate(below);
            layers.pop_if(|_| below == start);
            heap.room(&mut stack, children.len())?;
            match problem.skips_dead_ends {
                true => append_all_but_dead_ends(space, &mut stack, &mut children, &mut heap),
                false => stack.append(&mut children),
            }
            if stack.len() > below {
                heap.push(&mut layers, (below, moves_left - 1))?;
            }
        }
        Ok(())
    }
}

/// Adds the children of `parents` that are goals to `goals`. Returns how many parents it took: all.
#[inline(always)]
fn count_goals<S: StateSpace>(
    space: &S,
    parents: &[S::State],
    goals: &mut u64,
    meter: &mut Meter<'_>,
) -> Result<usize, StopReason> {
    for parent in parents {
        meter.expand()?;
        space::children(space, parent, |child| {
            meter.generated(1);
            *goals += u64::from(space.is_goal(&child));
        });
    }
    Ok(parents.len())
}

/// Expands `parents` from the last, until there are `children` enough. Returns how many it took.
#[inline(never)]
fn make_children<S: StateSpace>(
    space: &S,
    parents: &[S::State],
    children: &mut Vec<S::State>,
    meter: &mut Meter<'_>,
    heap: &mut Lease,
) -> Result<usize, StopReason> {
    let enough = match needs_drop::<S::State>() {
        true => 1,
        false => BATCH_BYTES.div_ceil(size_of::<S::State>().max(16)),
    };
    // A local vector stays in registers.
    let mut made = mem::take(children);
    let mut rest = parents;
    let mut result = Ok(());
    while let [others @ .., parent] = rest
        && made.len() < enough
    {
        if let Err(reason) = meter.expand() {
            result = Err(reason);
            break;
        }
        space::children(
            space,
            parent,
            #[inline(always)]
            |child| {
                let owned = heap.own(space.heap_bytes(&child));
                if let Err(reason) = owned.and_then(|()| heap.push(&mut made, child)) {
                    result = Err(reason);
                }
            },
        );
        rest = others;
    }
    meter.generated(made.len() as u64);
    *children = made;
    result.map(|()| parents.len() - rest.len())
}

/// Dead ends are hard to predict, so each is pushed and taken off again, with no branch.
#[inline(always)]
fn append_all_but_dead_ends<S: StateSpace>(
    space: &S,
    stack: &mut Vec<S::State>,
    children: &mut Vec<S::State>,
    heap: &mut Lease,
) {
    for child in children.drain(..) {
        let is_dead = space.is_dead_end(&child);
        heap.disown(if is_dead { space.heap_bytes(&child) } else { 0 });
        assert!(stack.len() < stack.capacity(), "there is room for every child");
        stack.push(child);
        stack.truncate(stack.len() - usize::from(is_dead));
    }
}
