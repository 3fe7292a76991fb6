//! Breadth-first search over hash-partitioned layers of packed states.
//!
//! A step has two phases. *Expand* scatters a layer's successors into buckets by hash. *Settle*
//! takes one bucket at a time and keeps the keys not seen before. Both read and write memory in
//! order, and random access stays inside one cache-sized table. A layer is a set, whatever the
//! threads did, and every choice from it is by hash order: answers do not depend on scheduling.

mod expand;
mod settle;
mod walk_back;

use self::settle::LastingSets;
use super::Job;
use crate::{
    Packed, Shape, StopReason, Verdict,
    run::{Lease, on_threads},
    store::{Halt, Home, InMemory, Outbox, Role, Shelf, Split},
};

/// Fewer keys than this for each thread are not worth waking it.
const KEYS_PER_THREAD: u64 = 2_048;

pub(crate) fn solve<S: Packed + Sync>(job: Job<'_, S>) -> Verdict<S::Move> {
    let home = InMemory::new(job.monitor);
    let mut layers = Layers::new(job, &home, true);
    let mut search = || -> Result<Verdict<S::Move>, Halt> {
        layers.plant()?;
        while layers.width > 0 {
            if let Some(parent) = layers.advance(|state| job.space.is_goal(state))? {
                return layers.walk_back(parent);
            }
        }
        Ok(Verdict::Unsolvable)
    };
    search().unwrap_or_else(|halt| job.stopped_before(layers.depth + 1, stop_reason(halt)))
}

/// Pushes the size of each finished layer.
pub(crate) fn census<S: Packed + Sync>(
    job: Job<'_, S>,
    sizes: &mut Vec<u64>,
) -> Result<(), StopReason> {
    census_at(job, &InMemory::new(job.monitor), sizes).map_err(stop_reason)
}

fn census_at<S: Packed + Sync>(
    job: Job<'_, S>,
    home: &dyn Home,
    sizes: &mut Vec<u64>,
) -> Result<(), Halt> {
    let mut layers = Layers::new(job, home, false);
    layers.plant()?;
    while layers.width > 0 {
        layers.lease.push(sizes, layers.width)?;
        layers.advance(|_| false)?;
    }
    Ok(())
}

fn stop_reason(halt: Halt) -> StopReason {
    match halt {
        Halt::Stopped(reason) => reason,
        Halt::Failed(error) => unreachable!("buckets in memory cannot fail: {error}"),
    }
}

struct Layers<'a, S: Packed> {
    job: Job<'a, S>,
    home: &'a dyn Home,
    /// The newest layers, oldest first.
    shelves: Vec<Box<dyn Shelf + 'a>>,
    /// Whether old layers are kept, to walk back through.
    keeps_all: bool,
    /// Every key so far, where a successor may lie in any earlier layer.
    lasting: Option<LastingSets<'a, S::Key>>,
    /// The depth and size of the newest layer.
    depth: usize,
    width: u64,
    lease: Lease,
}

impl<'a, S: Packed + Sync> Layers<'a, S> {
    fn new(job: Job<'a, S>, home: &'a dyn Home, keeps_all: bool) -> Self {
        let lease = job.monitor.lease();
        Self { job, home, shelves: Vec::new(), keeps_all, lasting: None, depth: 0, width: 0, lease }
    }

    /// How many of the newest layers a successor can repeat, or `None` if any.
    fn reach(&self) -> Option<usize> {
        match self.job.space.shape() {
            Shape::Undirected => Some(2),
            shape => shape.is_graded().then_some(0),
        }
    }

    /// Makes layer 0.
    fn plant(&mut self) -> Result<(), Halt> {
        let split = Split::after_layer_of(0);
        self.lasting = self.reach().is_none().then(|| LastingSets::new(self.job.monitor, split));
        let candidates = self.home.new_shelf(Role::Candidates, split)?;
        let mut outbox = Outbox::new(&*candidates, self.home.pool());
        outbox.push(self.job.space.pack(&self.job.canonical(self.job.space.start())));
        outbox.close_all()?;
        self.settle(&*candidates, 0)
    }

    /// Makes the next layer, unless a successor `is_wanted`: then returns its first parent.
    fn advance(
        &mut self,
        is_wanted: impl Fn(&S::State) -> bool + Sync,
    ) -> Result<Option<S::Key>, Halt> {
        if self.depth == self.job.monitor.depth_limit() {
            return Err(StopReason::Depth.into());
        }
        let mut split = self.next_split();
        if let Some(lasting) = &mut self.lasting {
            split = lasting.refine(split)?;
        }
        let candidates = self.home.new_shelf(Role::Candidates, split)?;
        let parent = self.expand(&*candidates, is_wanted)?;
        if parent.is_none() {
            self.settle(&*candidates, self.depth + 1)?;
        }
        Ok(parent)
    }

    /// The best split whose open blocks, for one thread, fit in a share of the memory.
    fn next_split(&self) -> Split {
        Split::after_layer_of(self.width).min(Split { bits: self.affordable_blocks().ilog2() })
    }

    fn affordable_blocks(&self) -> usize {
        (self.job.monitor.memory_limit() / 4 / self.home.pool().block_bytes()).max(1)
    }

    /// Runs `work` on as many threads as the newest layer can keep busy, when each holds a
    /// block open for every bucket of `split`.
    fn in_parallel<T: Send>(
        &self,
        split: Split,
        work: &(dyn Fn() -> Result<T, Halt> + Sync),
    ) -> Result<Vec<T>, Halt> {
        let busy = usize::try_from(self.width / KEYS_PER_THREAD).unwrap_or(usize::MAX);
        let affordable = self.affordable_blocks() / split.buckets();
        let threads = self.job.monitor.threads().min(busy).min(affordable).min(split.buckets());
        let monitor = self.job.monitor;
        let results = on_threads(threads, &|| {
            work().inspect_err(|halt| {
                monitor.stop(if let Halt::Stopped(reason) = halt {
                    *reason
                } else {
                    StopReason::Cancelled
                });
            })
        });
        // A failure is the cause of the other threads' stops, so it is the one to report.
        let (failures, others): (Vec<_>, Vec<_>) =
            results.into_iter().partition(|result| matches!(result, Err(Halt::Failed(_))));
        failures.into_iter().chain(others).collect()
    }

    fn newest(&self) -> &dyn Shelf {
        &**self.shelves.last().expect("layer 0 is planted first")
    }
}
