//! The first phase of a step: scatter the newest layer's successors into buckets.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Layers;
use crate::{
    Key, Packed,
    external::{BucketSet, BucketSink, BucketWriter, Halt, keys_in},
    run::TaskCounter,
};

impl<S: Packed + Sync> Layers<'_, S> {
    /// Returns the first key with a successor that `is_wanted`; `candidates` is then incomplete.
    pub(super) fn expand(
        &self,
        candidates: &dyn BucketSink,
        is_wanted: impl Fn(&S::State) -> bool + Sync,
    ) -> Result<Option<S::Key>, Halt> {
        let (context, plan, layer) = (self.context, self.history.plan, self.history.newest());
        let buckets = FirstHit::new(plan.owned(layer.partition()));
        let hits = plan.in_parallel(self.history.threads(candidates.partition()), &|| {
            let mut meter = context.monitor.meter();
            let mut writer = BucketWriter::new(candidates, plan.backend.pool())?;
            let hit = buckets.scan(layer, |key, hit| {
                meter.expand()?;
                let generated = context.canonical_children(
                    &context.space.unpack(key),
                    #[inline(always)]
                    |child| {
                        if is_wanted(&child) {
                            *hit = earlier(*hit, key);
                        }
                        writer.push(context.space.pack(&child));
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
