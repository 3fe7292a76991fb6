//! A step of the search, and its first phase: scatter the newest layer's successors into buckets.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{history::History, keyed::Keyed, resources::ResourcePlan};
use crate::{
    buckets::{
        backend::{Backend, BucketSet, BucketSink, Role},
        key_type::KeyType,
    },
    run::TaskCounter,
    storage::{
        halt::Halt,
        peers::{Peers, Process},
    },
};

/// The earliest key so far that has what is sought.
pub(super) type Hit = Option<Vec<u8>>;

pub(super) struct BucketSearch<'a> {
    pub(super) space: &'a dyn Keyed,
    pub(super) history: History<'a>,
}

impl<'a> BucketSearch<'a> {
    /// If `keeps_all`, old layers are kept, to reconstruct a path.
    pub(super) fn new(
        space: &'a dyn Keyed,
        backend: &'a dyn Backend,
        process: Process,
        keeps_all: bool,
    ) -> Self {
        let plan = ResourcePlan::new(space.monitor(), backend, space.key_type(), process);
        // A class that comes again at a greater depth spoils a count, but not a shortest path.
        let shape = space.shape(space.uses_symmetry() && !keeps_all);
        Self { space, history: History::new(plan, shape, keeps_all) }
    }

    /// Makes the next layer. But if it `seeks_goal` and a successor is one, it returns the first
    /// parent of such.
    pub(super) fn advance(&mut self, peers: &dyn Peers, seeks_goal: bool) -> Result<Hit, Halt> {
        let ResourcePlan { backend, keys, .. } = self.history.plan;
        let candidates = backend.new_bucket_set(Role::Candidates, self.history.next_partition());
        let candidates = candidates.map_err(|halt| peers.abort_phase(halt))?;
        let mut parent = None;
        let fill = &mut |sink: &dyn BucketSink| match self.history.sizes.len() {
            0 => self.add_start(sink),
            _ => self.expand(sink, seeks_goal).map(|hit| parent = hit),
        };
        peers.exchange(&*candidates, backend.pool(), keys.bytes(), fill)?;
        if parent.is_none() {
            self.history.add_layer(peers, candidates)?;
        }
        Ok(parent)
    }

    /// The candidate for layer 0.
    fn add_start(&self, candidates: &dyn BucketSink) -> Result<(), Halt> {
        let mut writer = self.history.plan.writer(candidates)?;
        self.history.plan.keys.scatter(&self.space.start(), &mut writer);
        writer.close_all()
    }

    /// After a hit, `candidates` is incomplete.
    fn expand(&self, candidates: &dyn BucketSink, seeks_goal: bool) -> Result<Hit, Halt> {
        let space = self.space;
        let plan = self.history.plan;
        let layer = self.history.newest();
        let buckets = FirstHit::new(plan.owned(layer.partition()));
        let hits = plan.in_parallel(self.history.threads(candidates.partition()), &|| {
            let mut meter = plan.monitor.meter();
            let mut writer = plan.writer(candidates)?;
            let hit = buckets.scan(layer, &mut |block, hit| {
                let on_hit = &mut |key: &[u8]| keep_earlier(plan.keys, hit, key);
                space.expand(block, &mut meter, &mut writer, seeks_goal.then_some(on_hit))
            })?;
            writer.close_all()?;
            Ok(hit)
        })?;
        Ok(first_of(plan.keys, &hits))
    }
}

/// Updates a thread's hit from a block.
type Test<'a> = &'a mut dyn FnMut(&[u8], &mut Hit) -> Result<(), Halt>;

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

    /// One thread's part.
    pub(super) fn scan(&self, layer: &dyn BucketSet, test: Test<'_>) -> Result<Hit, Halt> {
        let mut hit = None;
        while !self.found.load(Relaxed)
            && let Some(bucket) = self.buckets.take()
        {
            layer.read(bucket, &mut |block| test(block, &mut hit))?;
            if hit.is_some() {
                self.found.store(true, Relaxed);
            }
        }
        Ok(hit)
    }
}

/// Keys are in the order of their hashes, and then in their own.
pub(super) fn keep_earlier(keys: &dyn KeyType, hit: &mut Hit, key: &[u8]) {
    let order = |known| keys.hash(key).cmp(&keys.hash(known)).then(keys.compare(key, known));
    if hit.as_deref().is_none_or(|known| order(known).is_lt()) {
        *hit = Some(key.to_vec());
    }
}

pub(super) fn first_of(keys: &dyn KeyType, hits: &[Hit]) -> Hit {
    let mut first = None;
    hits.iter().flatten().for_each(|key| keep_earlier(keys, &mut first, key));
    first
}
