//! One thread's work: it takes a range of paths, searches it until it is done or its time is up,
//! and gives back the rest.

use std::{
    iter, mem,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use super::{
    next_bound::NextBound,
    ranges::{split, unfold, weight_of},
    tree::{DynTree, DynWorker, Event, SLICE},
};
use crate::{
    StopReason,
    run::Instant,
    schedule::{PathRange, Report, Task, Tasks},
    search::SideSearch,
};

/// The side search has a turn at one pause in this many.
const PAUSES_PER_TURN: u64 = 32;
/// Testing every node would slow the hottest loop, so the next node at one pause in this many is
/// considered as the closest to a goal.
const PAUSES_PER_SAMPLE: u64 = 4;

/// Giving back a range takes work for each move to its position, so that waits until so many nodes
/// have been expanded for each.
const NODES_PER_MOVE: u64 = 8;
/// What the parts of a range take for each move to its position, at most.
const BYTES_PER_MOVE: usize = 256;

/// A goal that a worker has just met.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub(super) worker: &'a dyn DynWorker,
    pub(super) cost: u64,
    /// The iteration's bound.
    pub(super) bound: u64,
    /// Where the task's range begins.
    pub(super) range_start: &'a [u32],
}

/// Returns the path that the scheduler is to know the solution by, or `None` to search on.
pub(super) type OnGoal<'a> = &'a mut dyn FnMut(Goal<'_>) -> Option<Vec<u32>>;

pub(super) struct Thread<'a, 's> {
    pub(super) tasks: &'a dyn Tasks,
    /// The expansions of all threads that the side search has not had its share of.
    pub(super) unmatched: &'a AtomicU64,
    /// Only one thread has it.
    side_search: Option<SideSearch<'s>>,
    pub(super) shows_progress: bool,
    pub(super) keeps_closest: bool,
    /// The pauses in all of this thread's tasks.
    pauses: u64,
    /// The pause at which it stops taking tasks.
    last_pause: u64,
}

impl<'a, 's> Thread<'a, 's> {
    pub(super) fn new(
        tasks: &'a dyn Tasks,
        unmatched: &'a AtomicU64,
        side_search: Option<SideSearch<'s>>,
    ) -> Self {
        Self {
            tasks,
            unmatched,
            side_search,
            shows_progress: false,
            keeps_closest: true,
            pauses: 0,
            last_pause: u64::MAX,
        }
    }

    /// Works until there are no tasks left, or about `most_nodes` have been expanded.
    pub(super) fn work(
        &mut self,
        tree: &dyn DynTree,
        most_nodes: u64,
        on_goal: OnGoal<'_>,
    ) -> Result<(), StopReason> {
        self.last_pause =
            if most_nodes == u64::MAX { u64::MAX } else { most_nodes / u64::from(SLICE) };
        while self.pauses < self.last_pause
            && let Some(task) = self.tasks.take(tree.monitor())?
        {
            self.run(tree, &task, on_goal)?;
        }
        Ok(())
    }

    /// Searches a task's range, and reports on it even if a limit is met.
    pub(super) fn run(
        &mut self,
        tree: &dyn DynTree,
        task: &Task,
        on_goal: OnGoal<'_>,
    ) -> Result<(), StopReason> {
        tree.monitor().reached(task.bound);
        if self.shows_progress {
            tree.monitor().estimated(task.progress);
        }
        let mut report = Report::untouched(task.range.clone());
        let mut result = match tree.has_start(1) {
            true => self.search_below_start(tree, task, &mut report, on_goal),
            false => self.search(tree, task, 0, &task.range, &mut report, on_goal),
        };
        if result.is_ok() && report.solution.is_none() && !report.is_unsolvable {
            result = self.side_search_turn(&mut report);
        }
        self.tasks.report(report);
        result
    }

    /// With several starts, a path begins with the index of its start, and a range of that index
    /// alone stands for the start and all later ones. A task searches below one start.
    fn search_below_start(
        &mut self,
        tree: &dyn DynTree,
        task: &Task,
        report: &mut Report,
        on_goal: OnGoal<'_>,
    ) -> Result<(), StopReason> {
        let outer = &task.range;
        let start = outer.from[0];
        let is_new_start = outer.from.len() == 1;
        let range = match is_new_start {
            true => PathRange::whole(),
            false => PathRange { from: outer.from[1..].to_vec(), level: outer.level - 1, ..*outer },
        };
        report.rest = vec![range.clone()];
        let result = self.search(tree, task, start as usize, &range, report, on_goal);
        for part in &mut report.rest {
            part.from.insert(0, start);
            part.level += 1;
        }
        if is_new_start && tree.has_start(start as usize + 1) {
            report.rest.push(PathRange { from: vec![start + 1], ..PathRange::whole() });
        }
        result
    }

    /// Searches `range`, below `start`. `report` stays true of the work so far, even at a limit.
    fn search(
        &mut self,
        whole: &dyn DynTree,
        task: &Task,
        start: usize,
        range: &PathRange,
        report: &mut Report,
        on_goal: OnGoal<'_>,
    ) -> Result<(), StopReason> {
        if whole.counts_moves() && task.bound > whole.monitor().depth_limit() as u64 {
            return Err(StopReason::Depth);
        }
        let is_timed = task.time_slice != Duration::MAX;
        let started = is_timed.then(Instant::now);
        let mut tree = whole.within(task.bound);
        let mut next = NextBound::NONE;
        let unfolded = unfold(&mut *tree, start, range, &mut next)?;
        let share_per_weight =
            range.share as f64 / weight_of(&unfolded.places).max(f64::MIN_POSITIVE);
        let mut worker = tree.worker();
        worker.enter(&unfolded.subtrees)?;
        drop(unfolded);

        // A limit can strike anywhere, so the position is noted at pauses 1, 2, 4 and so on.
        let mut position = Vec::new();
        let mut halfway = Vec::new();
        let mut pauses = 0_u64;
        let is_finished = loop {
            let event = worker.resume();
            self.sample_closest(&*worker, &event);
            match event {
                Ok(Event::Paused) => {}
                Ok(Event::Goal(cost)) => {
                    let range_start = &task.range.from;
                    report.solution =
                        on_goal(Goal { worker: &*worker, cost, bound: task.bound, range_start });
                    if report.solution.is_some() {
                        break Ok(true);
                    }
                    continue;
                }
                Ok(Event::Finished) => break Ok(true),
                Err(reason) => break Err(reason),
            }
            pauses += 1;
            if let Err(reason) = self.pause(report) {
                break Err(reason);
            }
            if report.is_unsolvable || self.tasks.is_over() {
                return Ok(());
            }
            let is_last = self.pauses >= self.last_pause;
            if (is_last || is_timed)
                && pauses.is_power_of_two()
                && is_worth_noting(whole, pauses, worker.depth_of_next())
                && let Some(path) = worker.path_to_next(&range.from)
            {
                halfway = mem::replace(&mut position, path);
                if is_last || started.is_some_and(|started| started.elapsed() >= task.time_slice) {
                    break Ok(false);
                }
            }
        };
        next.merge(worker.next_bound());
        report.excluded = next.excluded();
        drop(worker);
        drop(tree);
        if is_finished == Ok(true) {
            report.rest.clear();
        } else if !position.is_empty() {
            // A subtree that lasted half the slice is likely to have siblings that are worth a task.
            let lasting =
                iter::zip(&halfway, &position).take_while(|(then, now)| then == now).count();
            let levels = if task.splits { lasting + 1 } else { 0 };
            let rest = PathRange { from: position, ..*range };
            let places = unfold(&mut *whole.within(task.bound), start, &rest, &mut next)?.places;
            report.rest = split(&rest, &places, levels, share_per_weight);
        }
        is_finished.map(drop)
    }

    fn sample_closest(&self, worker: &dyn DynWorker, event: &Result<Event, StopReason>) {
        let is_due = match event {
            // The worker may have stacked a node, and found no room for the path to it.
            Err(StopReason::Memory) => false,
            Err(_) => true,
            Ok(_) => self.pauses.is_multiple_of(PAUSES_PER_SAMPLE),
        };
        if self.keeps_closest && is_due {
            worker.keep_if_closest();
        }
    }

    fn pause(&mut self, report: &mut Report) -> Result<(), StopReason> {
        self.pauses += 1;
        if !self.pauses.is_multiple_of(PAUSES_PER_TURN) {
            return Ok(());
        }
        self.unmatched.fetch_add(PAUSES_PER_TURN * u64::from(SLICE), Relaxed);
        self.side_search_turn(report)
    }

    fn side_search_turn(&mut self, report: &mut Report) -> Result<(), StopReason> {
        if let Some(side_search) = &mut self.side_search {
            report.is_unsolvable =
                side_search.proves_unsolvable(self.unmatched.swap(0, Relaxed))?;
        }
        Ok(())
    }
}

/// Whether a position at `depth` costs little, beside the work so far and the memory that is free.
fn is_worth_noting(tree: &dyn DynTree, pauses: u64, depth: usize) -> bool {
    depth as u64 * NODES_PER_MOVE <= pauses * u64::from(SLICE)
        && depth.saturating_mul(BYTES_PER_MOVE) <= tree.monitor().free_bytes()
}
