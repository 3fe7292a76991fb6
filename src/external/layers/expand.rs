//! A step of the search, and its first phase: scatter the newest layer's successors into buckets.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{history::History, resources::ResourcePlan};
use crate::{
    Key, Packed,
    external::{
        backend::{Backend, BucketSet, BucketSink, Role},
        buckets::{BucketWriter, keys_in},
        halt::Halt,
        peers::{Peers, Process},
    },
    run::TaskCounter,
    search::Problem,
    space::census_shape,
};

/// The part of the search that knows the puzzle. The rest knows keys only, so it is compiled once
/// for each key type.
pub(super) struct Layers<'a, S: Packed> {
    pub(super) problem: Problem<'a, S>,
    pub(super) history: History<'a, S::Key>,
}

impl<'a, S: Packed + Sync> Layers<'a, S> {
    /// If `keeps_all`, old layers are kept, to reconstruct a path.
    pub(super) fn new(
        problem: Problem<'a, S>,
        backend: &'a dyn Backend,
        process: Process,
        keeps_all: bool,
    ) -> Self {
        let plan = ResourcePlan::new(problem.monitor, backend, process);
        // A class that comes again at a greater depth spoils a count, but not a shortest path.
        let shape = census_shape(problem.space, problem.uses_symmetry && !keeps_all);
        Self { problem, history: History::new(plan, shape, keeps_all) }
    }

    /// Makes the next layer, unless a successor `is_wanted`: then returns its first parent.
    pub(super) fn advance(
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
            size_of::<S::Key>(),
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
        writer.push(self.problem.space.pack(&self.problem.canonical(self.problem.space.start())));
        writer.close_all()
    }

    /// Returns the first key with a successor that `is_wanted`; `candidates` is then incomplete.
    fn expand(
        &self,
        candidates: &dyn BucketSink,
        is_wanted: impl Fn(&S::State) -> bool + Sync,
    ) -> Result<Option<S::Key>, Halt> {
        let (problem, plan, layer) = (self.problem, self.history.plan, self.history.newest());
        let buckets = FirstHit::new(plan.owned(layer.partition()));
        let hits = plan.in_parallel(self.history.threads(candidates.partition()), &|| {
            let mut meter = problem.monitor.meter();
            let mut writer = BucketWriter::new(candidates, plan.backend.pool())?;
            let hit = buckets.scan(layer, |key, hit| {
                meter.expand()?;
                let generated = problem.canonical_children(
                    &problem.space.unpack(key),
                    #[inline(always)]
                    |child| {
                        if is_wanted(&child) {
                            *hit = earlier(*hit, key);
                        }
                        writer.push(problem.space.pack(&child));
                    },
                );
                meter.generated(generated);
                writer.check()
            })?;
            writer.close_all()?;
            Ok(hit)
        })?;
        Ok(first_of(hits))
    }
}

/// Shares out a layer's buckets until some thread has a hit. Buckets go out in hash order and
/// each is scanned whole, so the earliest hit is always among those found.
pub(super) struct FirstHit {
    buckets: TaskCounter,
    found: AtomicBool,
}

impl FirstHit {
    pub(super) fn new(buckets: std::ops::Range<usize>) -> Self {
        Self { buckets: TaskCounter::new(buckets), found: AtomicBool::new(false) }
    }

    /// Calls `test` with each key and this thread's earliest hit, for it to update.
    #[inline(always)]
    pub(super) fn scan<K: Key>(
        &self,
        layer: &dyn BucketSet,
        mut test: impl FnMut(K, &mut Option<K>) -> Result<(), Halt>,
    ) -> Result<Option<K>, Halt> {
        let mut hit = None;
        while !self.found.load(Relaxed)
            && let Some(bucket) = self.buckets.take()
        {
            layer.read(bucket, &mut |block| {
                keys_in(block).try_for_each(|key| test(key, &mut hit))
            })?;
            if hit.is_some() {
                self.found.store(true, Relaxed);
            }
        }
        Ok(hit)
    }
}

#[cold]
pub(super) fn earlier<K: Key>(hit: Option<K>, key: K) -> Option<K> {
    first_of([hit, Some(key)])
}

pub(super) fn first_of<K: Key>(hits: impl IntoIterator<Item = Option<K>>) -> Option<K> {
    hits.into_iter().flatten().min_by_key(|&key| (key.pinned_hash(), key))
}
