//! The thread beside a resumable search. It passes messages between this process's task queue and
//! the scheduler, and on rank 0 it is the scheduler, and writes the checkpoints.

use std::{
    sync::{
        Arc, OnceLock,
        mpsc::{Receiver, Sender},
    },
    time::Duration,
};

use super::checkpoint::Checkpoint;
use crate::{
    Cancel, Error, StopReason,
    run::Monitor,
    schedule::{Conclusion, Pending, Scheduler, TaskMessage, TaskQueue, TimeSlices},
    storage::{
        Storage,
        halt::Halt,
        identity::Identity,
        peers::{Peers, SendTasks, Values},
    },
};

/// How long a limit can go unnoticed.
const CHECK_EVERY: Duration = Duration::from_millis(10);

/// What the two threads share.
pub(super) struct Session<'a> {
    pub(super) storage: &'a Storage,
    pub(super) identity: Identity,
    /// A bound on moves says nothing of costs, since a move may be free.
    pub(super) bounds_cost: bool,
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) queue: Arc<TaskQueue>,
    pub(super) sender: Sender<(usize, TaskMessage)>,
    /// Stops the search, and any table that it is building.
    pub(super) cancel: Cancel,
    /// Set once the search has returned, with the cause if it failed.
    pub(super) end: OnceLock<Option<String>>,
}

impl Session<'_> {
    /// Takes why the search stopped, if it did, or why it failed.
    pub(super) fn finish(&self, ending: Result<Option<StopReason>, String>) {
        // A search can also end with no task at all, as when its start is a goal.
        if self.queue.conclusion().is_none() {
            self.monitor.stop(ending.clone().ok().flatten().unwrap_or(StopReason::Cancelled));
        }
        self.end.get_or_init(|| ending.err());
        // Any message wakes the other thread.
        self.queue.send(TaskMessage::Threads(0));
    }

    /// Connects, opens the checkpoint, and serves the search. Returns the proven lower bound.
    pub(super) fn run(
        &self,
        messages: Receiver<(usize, TaskMessage)>,
        on_ready: &Sender<()>,
    ) -> Result<u64, Halt> {
        let storage = self.storage;
        let identity = &self.identity;
        let mut messages = Some(messages);
        let mut lower_bound = 0;
        storage.with_peers(self.monitor, identity, &mut |peers: &dyn Peers| {
            let mut scheduler = None;
            let mut checkpoint = None;
            peers.all_gather(&mut || {
                if storage.process().rank == 0 {
                    let pending;
                    (checkpoint, pending) = Checkpoint::open(storage, identity)?;
                    scheduler = Some(Scheduler::new(
                        pending,
                        storage.process().count,
                        TimeSlices::RESUMABLE,
                    ));
                }
                Ok(Values::new())
            })?;
            _ = on_ready.send(());
            let bounds = peers.exchange_tasks(&self.sender, &mut |send| {
                let messages = messages.take().expect("work is called once");
                let passed =
                    self.pass_messages(&messages, scheduler.as_mut(), checkpoint.as_mut(), send);
                if let (Some(scheduler), Some(checkpoint)) = (&scheduler, &mut checkpoint) {
                    checkpoint.write(&scheduler.pending)?;
                }
                passed.map(|()| scheduler.iter().map(|it| self.lower_bound(&it.pending)).collect())
            })?;
            lower_bound = bounds[0][0];
            Ok(())
        })?;
        Ok(lower_bound)
    }

    /// Returns once the search has. Only rank 0 has a scheduler.
    fn pass_messages(
        &self,
        messages: &Receiver<(usize, TaskMessage)>,
        mut scheduler: Option<&mut Scheduler>,
        mut checkpoint: Option<&mut Checkpoint>,
        send: SendTasks<'_>,
    ) -> Result<(), Halt> {
        loop {
            // Read first, so that the search's last reports are among the messages.
            let end = self.end.get();
            let first =
                messages.recv_timeout(if end.is_some() { Duration::ZERO } else { CHECK_EVERY });
            let mut outgoing = Vec::new();
            for (from, message) in first.into_iter().chain(messages.try_iter()) {
                match (message, &mut scheduler) {
                    (TaskMessage::Assign(task), _) => self.queue.push(task),
                    (TaskMessage::Conclude(conclusion), _) => self.queue.conclude(conclusion),
                    (TaskMessage::Threads(threads), Some(scheduler)) => {
                        scheduler.set_threads(from, threads)
                    }
                    (TaskMessage::Report(report), Some(scheduler)) => {
                        scheduler.record(from, report)
                    }
                    (message, None) => outgoing.push((0, message)),
                }
            }
            if let Some(scheduler) =
                scheduler.as_mut().filter(|_| self.queue.conclusion().is_none())
            {
                self.schedule(scheduler, &mut outgoing);
            }
            send(outgoing);
            if self.monitor.check().is_err() {
                self.cancel.cancel();
            }
            if let Some(end) = end {
                return end.clone().map_or(Ok(()), |cause| Err(Error::Failed(cause).into()));
            }
            if let (Some(scheduler), Some(checkpoint)) = (&scheduler, &mut checkpoint) {
                checkpoint.write_if_due(&scheduler.pending)?;
            }
        }
    }

    fn schedule(&self, scheduler: &mut Scheduler, outgoing: &mut Vec<(usize, TaskMessage)>) {
        let pending = &scheduler.pending;
        match pending.ending() {
            Some(Ok(())) => {
                let conclusion = Conclusion {
                    solution: pending.solution.clone(),
                    lower_bound: self.lower_bound(pending),
                };
                let others = 1..self.storage.process().count;
                outgoing
                    .extend(others.map(|rank| (rank, TaskMessage::Conclude(conclusion.clone()))));
                self.queue.conclude(conclusion);
            }
            Some(Err(reason)) => _ = self.monitor.stop(reason),
            None => {
                while let Some((rank, task)) = scheduler.assign() {
                    match rank {
                        0 => self.queue.push(task),
                        _ => outgoing.push((rank, TaskMessage::Assign(task))),
                    }
                }
            }
        }
    }

    fn lower_bound(&self, pending: &Pending) -> u64 {
        if self.bounds_cost { pending.lower_bound() } else { 0 }
    }
}
