//! Iterative deepening whose iterations are run from elsewhere: threads take ranges of paths from
//! a queue, search each for a time slice, and give back the rest.

use std::{iter, mem, sync::atomic::Ordering::Relaxed};

use super::{
    bounds::Ending,
    next_bound::NextBound,
    ranges::{split, unfold, weight_of},
    reachability::SHARE,
    tree::{DynTree, Event, SLICE},
};
use crate::{
    StopReason,
    run::{Conclusion, Excluded, Instant, PathRange, Report, Task, TaskQueue},
};

/// Works until the queue has a conclusion, and leaves its solution in the tree.
pub(super) fn solve(tree: &dyn DynTree, queue: &TaskQueue) -> Ending {
    let threads = tree.most_threads();
    let ending = queue.serve(threads, || tree.in_parallel(threads, &|tree| work(tree, queue)));
    // The scheduler knows the lower bound of a search that is stopped.
    let stopped = |reason| Ending { stopped: Some(reason), lower_bound: 0 };
    match queue.conclusion() {
        None => stopped(ending.expect_err("work ends with a conclusion or a limit")),
        Some(Conclusion { solution: Some(path), .. })
            if path.len() > tree.monitor().depth_limit() =>
        {
            stopped(StopReason::Depth)
        }
        Some(Conclusion { solution: Some(path), .. }) if !tree.keep_solution_at(path) => {
            queue.is_rejected.store(true, Relaxed);
            stopped(StopReason::Cancelled)
        }
        Some(&Conclusion { lower_bound, .. }) => Ending { stopped: None, lower_bound },
    }
}

/// One thread's work.
fn work(tree: &dyn DynTree, queue: &TaskQueue) -> Result<(), StopReason> {
    let monitor = tree.monitor();
    while let Some(task) = queue.take(monitor)? {
        monitor.reached(task.bound);
        monitor.estimated(task.progress);
        let mut report = Report::untouched(task.range.clone());
        let mut work = SHARE;
        let ending = search(tree, queue, &task, &mut report, &mut work).and_then(|()| {
            report.is_unsolvable = tree.proves_unsolvable(work)?;
            Ok(())
        });
        queue.report(report);
        ending?;
    }
    Ok(())
}

/// Leaves `report` true of the work so far, even at a limit. Adds that work to `work`.
fn search(
    whole: &dyn DynTree,
    queue: &TaskQueue,
    task: &Task,
    report: &mut Report,
    work: &mut u64,
) -> Result<(), StopReason> {
    let started = Instant::now();
    let earliest = &task.range.from;
    if whole.counts_moves() && task.bound > whole.monitor().depth_limit() as u64 {
        return Err(StopReason::Depth);
    }
    let mut tree = whole.within(task.bound);
    let mut next = NextBound::NONE;
    let unfolded = unfold(&mut *tree, &task.range, &mut next)?;
    let rate = task.range.share as f64 / weight_of(&unfolded.places).max(f64::MIN_POSITIVE);
    let mut worker = tree.worker();
    worker.enter(0, &unfolded.ancestors, &unfolded.roots)?;
    drop(unfolded);

    // A limit can strike anywhere, so the position is noted at pauses 1, 2, 4 and so on.
    let mut position = Vec::new();
    let mut halfway = Vec::new();
    let mut pauses = 0_u64;
    let ending = loop {
        match worker.resume() {
            Ok(Event::Paused) => pauses += 1,
            Ok(Event::Goal(_)) => {
                report.solution = Some(worker.path_to_goal(earliest));
                break Ok(true);
            }
            Ok(Event::Finished) => break Ok(true),
            Err(reason) => break Err(reason),
        }
        if pauses.is_power_of_two()
            && let Some(path) = worker.path_to_next(earliest)
        {
            halfway = mem::replace(&mut position, path);
            if started.elapsed() >= task.time_slice {
                break Ok(false);
            }
        }
        if queue.conclusion().is_some() {
            return Ok(());
        }
    };
    *work += pauses * u64::from(SLICE);
    next.merge(worker.next_bound());
    report.excluded =
        Excluded { next_bound: next.get(), was_cut: next.was_cut, overflowed: next.overflowed };
    drop(worker);
    drop(tree);
    if ending == Ok(true) {
        report.rest.clear();
    } else if !position.is_empty() {
        // A subtree that lasted half the slice is likely to have siblings that are worth a task.
        let lasting = iter::zip(&halfway, &position).take_while(|(then, now)| then == now).count();
        let rest = PathRange { from: position, ..task.range };
        let places = unfold(&mut *whole.within(task.bound), &rest, &mut next)?.places;
        report.rest = split(&rest, &places, if task.splits { lasting + 1 } else { 0 }, rate);
    }
    ending.map(drop)
}
