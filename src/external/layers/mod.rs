//! Breadth-first search with delayed duplicate detection, over hash-partitioned layers of keys.
//!
//! A step has two phases. *Expand* scatters a layer's successors into buckets by hash.
//! *Deduplicate* takes one bucket at a time and keeps the keys not seen before. Both read and write
//! memory in order, and random access stays inside one cache-sized table. A layer is a set, whatever
//! the threads did, and every choice from it is by hash order: answers do not depend on scheduling.
//!
//! The same steps run wherever the buckets are: a backend keeps them in memory or in files, and
//! peers share them out among processes.

mod census;
mod closed_sets;
mod deduplicate;
mod expand;
mod fingerprint;
mod history;
mod reconstruct;
mod resources;
mod storage;

pub use self::storage::Storage;
pub(crate) use self::{census::census, storage::census_in};
use self::{history::History, resources::ResourcePlan};
use crate::search::Context;
use crate::{
    Packed, StopReason, Verdict,
    external::{
        Backend, BucketSink, BucketWriter, Halt, MemoryBackend, Peers, Process, Role, SingleProcess,
    },
    space::census_shape,
};

pub(crate) fn solve<S: Packed + Sync>(context: Context<'_, S>) -> Verdict<S::Move> {
    let backend = MemoryBackend::new(context.monitor);
    let mut layers = Layers::new(context, &backend, Process::SINGLE, true);
    let mut search = || -> Result<Verdict<S::Move>, Halt> {
        while !layers.history.is_complete() {
            if layers.history.sizes.len() > context.monitor.depth_limit() {
                return Err(StopReason::Depth.into());
            }
            if let Some(parent) =
                layers.advance(&SingleProcess, |state| context.space.is_goal(state))?
            {
                return layers.reconstruct(parent);
            }
        }
        Ok(Verdict::Unsolvable)
    };
    search().unwrap_or_else(|halt| {
        context.stopped_before(layers.history.sizes.len().max(1), stop_reason(halt))
    })
}

fn stop_reason(halt: Halt) -> StopReason {
    match halt {
        Halt::Stopped(reason) => reason,
        Halt::Failed(error) => unreachable!("buckets in memory cannot fail: {error}"),
    }
}

/// The part of the search that knows the puzzle. The rest knows keys only, so it is compiled once
/// for each key type.
struct Layers<'a, S: Packed> {
    context: Context<'a, S>,
    history: History<'a, S::Key>,
}

impl<'a, S: Packed + Sync> Layers<'a, S> {
    /// If `keeps_all`, old layers are kept, to reconstruct a path.
    fn new(
        context: Context<'a, S>,
        backend: &'a dyn Backend,
        process: Process,
        keeps_all: bool,
    ) -> Self {
        let plan = ResourcePlan::new(context.monitor, backend, process);
        // A class that comes again at a greater depth spoils a count, but not a shortest path.
        let shape = census_shape(context.space, context.uses_symmetry && !keeps_all);
        Self { context, history: History::new(plan, shape, keeps_all) }
    }

    /// Makes the next layer, unless a successor `is_wanted`: then returns its first parent.
    fn advance(
        &mut self,
        peers: &dyn Peers,
        is_wanted: impl Fn(&S::State) -> bool + Sync,
    ) -> Result<Option<S::Key>, Halt> {
        let backend = self.history.plan.backend;
        let candidates = backend.new_bucket_set(Role::Candidates, self.history.next_partition());
        let candidates = candidates.map_err(|halt| peers.abort_phase(halt))?;
        let mut parent = None;
        peers.exchange(
            &*candidates,
            backend.pool(),
            &mut |sink| match self.history.sizes.len() {
                0 => self.add_start(sink),
                _ => self.expand(sink, &is_wanted).map(|hit| parent = hit),
            },
        )?;
        if parent.is_none() {
            self.history.add_layer(peers, candidates)?;
        }
        Ok(parent)
    }

    /// The candidate for layer 0.
    fn add_start(&self, candidates: &dyn BucketSink) -> Result<(), Halt> {
        let mut writer = BucketWriter::new(candidates, self.history.plan.backend.pool())?;
        writer.push(self.context.space.pack(&self.context.canonical(self.context.space.start())));
        writer.close_all()
    }
}
