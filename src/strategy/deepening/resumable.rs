//! Iterative deepening whose iterations are run from elsewhere: threads take ranges of paths from
//! a queue, search each for a time slice, and give back the rest.

use std::{
    iter, mem,
    sync::{Mutex, atomic::Ordering::Relaxed},
};

use super::{
    iteration::{Iteration, NextBound},
    ranges::{Unfolded, path_of, solution_at, split, weight_of},
    reachability::{Reachability, SHARE},
    worker::{Event, SLICE, Worker},
};
use crate::{
    Solution, StateSpace, StopReason, Verdict,
    heuristic::Heuristic,
    run::{Conclusion, Excluded, Instant, PathRange, Report, Task, TaskQueue, lock},
    search::Problem,
    space::heap_bytes_with_move,
};

pub(super) struct Resumable<'a, S: StateSpace, H, const BY_MOVES: bool> {
    /// Each task sets its bound.
    iteration: Iteration<'a, S, H, BY_MOVES>,
    reachability: Mutex<Reachability<'a, S>>,
    queue: &'a TaskQueue,
}

impl<'a, S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool> Resumable<'a, S, H, BY_MOVES> {
    /// `None` for an ordinary search.
    pub(super) fn new(problem: Problem<'a, S>, heuristic: &'a H) -> Option<Self> {
        let (queue, pruning) = (problem.tasks?, problem.pruning);
        let iteration = Iteration { problem, heuristic, pruning, bound: 0 };
        Some(Self { reachability: Mutex::new(Reachability::new(problem)), iteration, queue })
    }

    /// `run` must call [`work`](Self::work) on so many threads.
    pub(super) fn solve(
        &self,
        threads: usize,
        run: &dyn Fn() -> Result<(), StopReason>,
    ) -> Verdict<S::Move> {
        let (problem, ending) = (self.iteration.problem, self.queue.serve(threads, run));
        // The scheduler knows the lower bound of a search that is stopped.
        let stopped = |reason| Verdict::Stopped { reason, lower_bound: 0 };
        match self.queue.conclusion() {
            None => stopped(ending.expect_err("work ends with a conclusion or a limit")),
            Some(Conclusion { solution: None, .. }) => Verdict::Unsolvable,
            Some(Conclusion { solution: Some(path), .. })
                if path.len() > problem.monitor.depth_limit() =>
            {
                stopped(StopReason::Depth)
            }
            Some(Conclusion { solution: Some(path), lower_bound }) => {
                match solution_at(problem.space, path) {
                    Some((moves, cost)) => {
                        Verdict::Solved(Solution::new(moves, cost, cost <= *lower_bound))
                    }
                    None => {
                        self.queue.is_rejected.store(true, Relaxed);
                        stopped(StopReason::Cancelled)
                    }
                }
            }
        }
    }

    /// One thread's work.
    pub(super) fn work(&self) -> Result<(), StopReason> {
        let monitor = self.iteration.problem.monitor;
        while let Some(task) = self.queue.take(monitor)? {
            monitor.reached(task.bound);
            monitor.estimated(task.progress);
            let (mut report, mut work) = (Report::untouched(task.range.clone()), SHARE);
            let ending = self.search(&task, &mut report, &mut work).and_then(|()| {
                report.is_unsolvable = lock(&self.reachability).proves_unsolvable(work)?;
                Ok(())
            });
            self.queue.report(report);
            ending?;
        }
        Ok(())
    }

    /// Leaves `report` true of the work so far, even at a limit. Adds that work to `work`.
    fn search(&self, task: &Task, report: &mut Report, work: &mut u64) -> Result<(), StopReason> {
        let iteration = Iteration { bound: task.bound, ..self.iteration };
        let (space, monitor, started) =
            (iteration.problem.space, iteration.problem.monitor, Instant::now());
        if Iteration::<S, H, BY_MOVES>::counts_moves() && task.bound > monitor.depth_limit() as u64
        {
            return Err(StopReason::Depth);
        }
        let mut worker = Worker::new(monitor);
        let unfolded = iteration.unfold(&task.range, &mut worker.next)?;
        let rate = task.range.share as f64 / weight_of(&unfolded.places).max(f64::MIN_POSITIVE);
        enter(&iteration, &mut worker, unfolded)?;

        // A limit can strike anywhere, so the position is noted at pauses 1, 2, 4 and so on.
        let (mut position, mut halfway, mut pauses) = (Vec::new(), Vec::new(), 0_u64);
        let ending = loop {
            match worker.resume(&iteration) {
                Ok(Event::Paused) => pauses += 1,
                Ok(Event::Goal(_)) => {
                    report.solution = Some(path_of(space, &worker.path.moves(), &task.range.from));
                    break Ok(true);
                }
                Ok(Event::Finished) => break Ok(true),
                Err(reason) => break Err(reason),
            }
            if pauses.is_power_of_two()
                && let Some(top) = worker.stack.last()
            {
                let mut moves = worker.path.moves_to(top.parent);
                moves.push(top.step.clone());
                halfway = mem::replace(&mut position, moves);
                if started.elapsed() >= task.time_slice {
                    break Ok(false);
                }
            }
            if self.queue.conclusion().is_some() {
                return Ok(());
            }
        };
        *work += pauses * u64::from(SLICE);
        let next = worker.next;
        report.excluded =
            Excluded { next_bound: next.get(), was_cut: next.was_cut, overflowed: next.overflowed };
        drop(worker);
        if ending == Ok(true) {
            report.rest.clear();
        } else if !position.is_empty() {
            // A subtree that lasted half the slice is likely to have siblings that are worth a task.
            let lasting =
                iter::zip(&halfway, &position).take_while(|(then, now)| then == now).count();
            let rest =
                PathRange { from: path_of(space, &position, &task.range.from), ..task.range };
            let places = iteration.unfold(&rest, &mut { NextBound::NONE })?.places;
            report.rest = split(&rest, &places, if task.splits { lasting + 1 } else { 0 }, rate);
        }
        ending.map(drop)
    }
}

fn enter<S: StateSpace, H: Heuristic<S>, const BY_MOVES: bool>(
    iteration: &Iteration<'_, S, H, BY_MOVES>,
    worker: &mut Worker<'_, S, H::Memo>,
    Unfolded { ancestors, mut roots, .. }: Unfolded<S, H::Memo>,
) -> Result<(), StopReason> {
    let (space, Some(first)) = (iteration.problem.space, roots.pop()) else { return Ok(()) };
    let nodes: Vec<_> = ancestors.iter().chain([&first]).collect();
    worker.enter(space, &space.start(), &nodes, iteration.checks_cycles())?;
    roots.iter().try_for_each(|node| worker.lease.own(heap_bytes_with_move(space, &node.state)))?;
    worker.lease.room(&mut worker.stack, roots.len())?;
    worker.stack.splice(..0, roots);
    Ok(())
}
