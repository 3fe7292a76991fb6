//! One run of a resumable search. The search itself runs on the caller's thread, as it always does,
//! and takes its tasks from a queue. A second thread fills that queue, so peers stay in touch
//! while tables are built, and the search may begin again with stronger ones.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{Arc, OnceLock, atomic::Ordering::Relaxed, mpsc},
    thread,
    time::Duration,
};

use super::session::Session;
use crate::{
    Cancel, Error, Limits, Outcome, StopReason, Verdict,
    run::Monitor,
    schedule::TaskQueue,
    storage::{Storage, halt::Halt, identity::Identity},
};

/// A search, as far as its checkpoints and its peers must agree on it.
pub(crate) struct Resumable<'a> {
    pub(crate) storage: &'a Storage,
    pub(crate) limits: &'a Limits,
    pub(crate) by_moves: bool,
    pub(crate) has_costs: bool,
    pub(crate) prunes: bool,
    pub(crate) heuristic: Option<&'a str>,
    pub(crate) fingerprint: u64,
}

/// Runs the search under these limits, on the tasks of this queue.
type Search<'a, T> = &'a mut dyn FnMut(Limits, Arc<TaskQueue>) -> Result<T, Error>;

impl Resumable<'_> {
    /// `outcome` finds the outcome in what `search` returns, to make it that of the whole cluster.
    pub(crate) fn run<T, M>(
        &self,
        search: Search<'_, T>,
        outcome: fn(&mut T) -> &mut Outcome<M>,
    ) -> Result<T, Error> {
        let mut result = None;
        let monitor = Monitor::new(self.limits, None);
        let lower_bound = self.beside(&monitor, &mut |limits, queue| {
            let Outcome { verdict, stats, .. } = outcome(result.insert(search(limits, queue.clone())?));
            if queue.is_rejected.load(Relaxed) {
                let cause = "the work folder belongs to another search: its solution does not solve this puzzle";
                return Err(Error::Refused(cause.to_owned()));
            }
            monitor.add_work(stats.expanded, stats.generated);
            Ok(if let Verdict::Stopped { reason, .. } = verdict { Some(*reason) } else { None })
        })?;
        let mut result = result.expect("the search has run");
        let Outcome { verdict, stats, .. } = outcome(&mut result);
        let totals = monitor.stats();
        (stats.expanded, stats.generated) = (totals.expanded, totals.generated);
        stats.peak_bytes += totals.peak_bytes;
        if let Verdict::Stopped { reason, .. } = verdict {
            *verdict = Verdict::Stopped { reason: monitor.stop(*reason), lower_bound };
        }
        Ok(result)
    }

    /// Runs `search`, which says why it stopped, with the second thread beside it. Returns the
    /// proven lower bound.
    fn beside(
        &self,
        monitor: &Monitor<'_>,
        search: Search<'_, Option<StopReason>>,
    ) -> Result<u64, Error> {
        let (sender, messages) = mpsc::channel();
        let (on_ready, ready) = mpsc::channel::<()>();
        let queue = Arc::new(TaskQueue::new(self.storage.process().rank, sender.clone()));
        let session = Session {
            storage: self.storage,
            identity: self.identity(),
            bounds_cost: !(self.by_moves && self.has_costs),
            monitor,
            queue,
            sender,
            cancel: Cancel::new(),
            end: OnceLock::new(),
        };
        thread::scope(|scope| {
            let session = &session;
            let passing = thread::Builder::new().spawn_scoped(scope, move || {
                let ending =
                    panic::catch_unwind(AssertUnwindSafe(|| session.run(messages, &on_ready)));
                session.cancel.cancel();
                ending
            });
            let passing = passing
                .map_err(|cause| Error::Failed(format!("cannot start a thread: {cause}")))?;
            // No tables are built for a search that is refused.
            _ = ready.recv();
            let limits = self.storage.share_of_nodes(self.limits).cancelled_by(&session.cancel);
            let limits = limits.less(Duration::ZERO, monitor.stats().peak_bytes);
            let searched =
                panic::catch_unwind(AssertUnwindSafe(|| search(limits, session.queue.clone())));
            session.finish(match &searched {
                Ok(Ok(stopped)) => Ok(*stopped),
                Ok(Err(error)) => Err(error.to_string()),
                Err(_) => Err("its search crashed".to_owned()),
            });
            let passed = passing.join().and_then(|ending| ending);
            searched.unwrap_or_else(|cause| panic::resume_unwind(cause))?;
            match passed.unwrap_or_else(|cause| panic::resume_unwind(cause)) {
                Ok(lower_bound) => Ok(lower_bound),
                Err(Halt::Stopped(_)) => Ok(0),
                Err(Halt::Failed(error)) => Err(error),
            }
        })
    }

    /// Checkpoints hold these names and values.
    fn identity(&self) -> Identity {
        let mut identity = (self.storage.identity.clone())
            .with("strategy", if self.by_moves { "iddfs" } else { "idastar" })
            .with("pruning", if self.prunes { "on" } else { "off" });
        if let Some(name) = self.heuristic {
            identity = identity.with("heuristic", name);
        }
        // Otherwise the limit only says which iteration is the last.
        if let Some(depth) = self.limits.depth.filter(|_| self.has_costs && !self.by_moves) {
            identity = identity.with("depth limit", depth);
        }
        identity.with("fingerprint of the start and rules", format!("{:016x}", self.fingerprint))
    }
}
