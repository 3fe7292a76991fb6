//! The second phase of a step: keep, bucket by bucket, the candidates not seen before.
//!
//! On disk, a bucket too large for a thread's set is divided by further bits of the
//! hash, and its parts are deduplicated in the same way. So no size of layer needs more memory.

use super::{closed_sets::ClosedSets, resources::ResourcePlan};
use crate::{
    buckets::{
        backend::{BucketSet, Role, Visit},
        blocks::BucketWriter,
        key_set::{Buffer, Density, KeySet},
        key_type::KeyType,
        partition::Partition,
    },
    run::TaskCounter,
    storage::halt::Halt,
};

/// A set's bytes for each byte of keys, at worst: it is sparse, it doubles, and it holds its
/// old slots while it does.
const SCRATCH_FACTOR: u64 = 8;
/// A bucket is divided by at least this many bits at a time.
const FEWEST_BITS: u32 = 4;

/// What the threads of one deduplicate phase share.
pub(super) struct Deduplication<'a, 'm> {
    plan: ResourcePlan<'m>,
    threads: usize,
    closed: Option<&'a ClosedSets<'m>>,
}

/// One bucket's candidates, and the bucket sets whose keys they may repeat.
#[derive(Clone, Copy)]
struct Bucket<'a, 'm> {
    number: usize,
    candidates: &'a dyn BucketSet,
    earlier: &'a [Box<dyn BucketSet + 'm>],
}

/// How a bucket is deduplicated without a closed set.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// All its earlier keys go into the set.
    Whole,
    /// Only those that are also candidates do, so a long history is read and never held.
    Narrowed,
    /// Its keys are too many either way.
    Divided(Partition),
}

/// One thread's set and buffer, and where its new keys go.
struct Deduplicator<'a> {
    scratch: Box<dyn KeySet>,
    /// The partition that `scratch` is made for.
    partition: Partition,
    buffer: Buffer,
    layer: BucketWriter<'a>,
    layer_bucket: usize,
    count: u64,
}

impl<'a, 'm> Deduplication<'a, 'm> {
    pub(super) fn new(
        plan: ResourcePlan<'m>,
        threads: usize,
        closed: Option<&'a ClosedSets<'m>>,
    ) -> Self {
        Self { plan, threads, closed }
    }

    /// Puts in `layer` each candidate that is new, once. Returns how many there were.
    pub(super) fn run(
        &self,
        earlier: &[Box<dyn BucketSet + 'm>],
        candidates: &dyn BucketSet,
        layer: &dyn BucketSet,
    ) -> Result<u64, Halt> {
        let plan = self.plan;
        let partition = candidates.partition();
        let buckets = TaskCounter::new(plan.owned(partition));
        let counts = plan.in_parallel(self.threads, &|| {
            let scratch = self.scratch(partition);
            let buffer = Vec::new();
            let layer = plan.writer(layer)?;
            let mut deduplicator =
                Deduplicator { scratch, partition, buffer, layer, layer_bucket: 0, count: 0 };
            while let Some(number) = buckets.take() {
                deduplicator.layer_bucket = number;
                self.deduplicate(Bucket { number, candidates, earlier }, &mut deduplicator)?;
                deduplicator.layer.close(number)?;
            }
            Ok(deduplicator.count)
        })?;
        Ok(counts.iter().sum())
    }

    fn scratch(&self, partition: Partition) -> Box<dyn KeySet> {
        self.plan.keys.set(self.plan.monitor, partition, Density::Scratch)
    }

    fn deduplicate(
        &self,
        bucket: Bucket<'_, 'm>,
        deduplicator: &mut Deduplicator<'_>,
    ) -> Result<(), Halt> {
        let candidate_bytes = bucket.candidates.bytes_in(bucket.number)?;
        if candidate_bytes == 0 {
            return Ok(());
        }
        self.plan.monitor.check()?;
        let mut closed = self.closed.map(|sets| sets.set(bucket.number));
        if closed.is_none() {
            match self.method(bucket, candidate_bytes)? {
                Method::Divided(finer) => return self.divide(bucket, finer, deduplicator),
                method => self.load_earlier(bucket, method, deduplicator)?,
            }
        }
        let seen = closed.as_deref_mut().unwrap_or(&mut deduplicator.scratch);
        bucket.candidates.drain(bucket.number, &mut |block| {
            let fresh = seen.add(block, &mut deduplicator.buffer)?;
            deduplicator.count += (fresh.len() / self.plan.keys.bytes()) as u64;
            deduplicator.layer.extend(deduplicator.layer_bucket, fresh)
        })
    }

    fn method(&self, bucket: Bucket<'_, 'm>, candidate_bytes: u64) -> Result<Method, Halt> {
        let Some(room) = self.plan.scratch_bytes(self.threads) else { return Ok(Method::Whole) };
        let partition = bucket.candidates.partition();
        let earlier_bytes = bucket.earlier_bytes()?;
        let (method, bytes) = match earlier_bytes > 2 * candidate_bytes {
            true => (Method::Narrowed, 2 * candidate_bytes),
            false => (Method::Whole, earlier_bytes + candidate_bytes),
        };
        let parts = (bytes * SCRATCH_FACTOR).div_ceil(room.max(1) as u64);
        // Each part takes an open block, and the thread can afford one for each outer bucket.
        let bits = (parts.ilog2() + 2).min(partition.bits).max(FEWEST_BITS);
        Ok(partition.within(bits).filter(|_| parts > 1).map_or(method, Method::Divided))
    }

    /// Fills the deduplicator's set with the earlier keys that a candidate may repeat.
    fn load_earlier(
        &self,
        bucket: Bucket<'_, 'm>,
        method: Method,
        deduplicator: &mut Deduplicator<'_>,
    ) -> Result<(), Halt> {
        let ResourcePlan { monitor, keys, .. } = self.plan;
        let partition = bucket.candidates.partition().overall();
        if std::mem::replace(&mut deduplicator.partition, partition) != partition {
            deduplicator.scratch = self.scratch(partition);
        }
        let Deduplicator { scratch, buffer, .. } = deduplicator;
        // About half as many keys again will be new.
        scratch.clear_for((bucket.earlier_bytes()? / keys.bytes() as u64 * 3 / 2) as usize)?;
        if method == Method::Whole {
            let mut blocks = 0_u32;
            return bucket.read_earlier(keys, &mut |block| {
                // After a wide layer, a thin one has all the earlier keys in one bucket.
                blocks += 1;
                if blocks.is_multiple_of(64) {
                    monitor.check()?;
                }
                Ok(scratch.add(block, buffer).map(drop)?)
            });
        }
        let mut wanted = self.scratch(partition);
        let mut repeats = Vec::new();
        bucket
            .candidates
            .read(bucket.number, &mut |block| Ok(wanted.add(block, buffer).map(drop)?))?;
        bucket.read_earlier(keys, &mut |block| {
            monitor.check()?;
            repeats.clear();
            wanted.keep_known(block, &mut repeats);
            Ok(scratch.add(&repeats, buffer).map(drop)?)
        })
    }

    fn divide(
        &self,
        bucket: Bucket<'_, 'm>,
        finer: Partition,
        deduplicator: &mut Deduplicator<'_>,
    ) -> Result<(), Halt> {
        let divided = |read: &dyn Fn(Visit<'_>) -> Result<(), Halt>| {
            let mut bucket_set = self.plan.backend.new_bucket_set(Role::Candidates, finer)?;
            let mut writer = self.plan.writer(&*bucket_set)?;
            read(&mut |block| self.plan.scatter(block, &mut writer))?;
            writer.close_all()?;
            bucket_set.seal().map(|()| bucket_set)
        };
        let earlier = &[divided(&|visit| bucket.read_earlier(self.plan.keys, visit))?];
        let candidates = &*divided(&|visit| bucket.candidates.drain(bucket.number, visit))?;
        (0..finer.buckets()).try_for_each(|number| {
            self.deduplicate(Bucket { number, candidates, earlier }, deduplicator)
        })
    }
}

impl Bucket<'_, '_> {
    /// The size of the earlier keys that belong in this bucket, roughly.
    fn earlier_bytes(self) -> Result<u64, Halt> {
        let partition = self.candidates.partition();
        let mut bytes = 0;
        for bucket_set in self.earlier {
            for part in partition.overlap(self.number, bucket_set.partition()) {
                bytes += bucket_set.bytes_in(part)?
                    >> partition.bits.saturating_sub(bucket_set.partition().bits);
            }
        }
        Ok(bytes)
    }

    /// Visits the earlier keys that belong in this bucket.
    fn read_earlier(self, keys: &dyn KeyType, visit: Visit<'_>) -> Result<(), Halt> {
        let partition = self.candidates.partition();
        let mut filtered = Vec::new();
        for bucket_set in self.earlier {
            for part in partition.overlap(self.number, bucket_set.partition()) {
                bucket_set.read(part, &mut |block| {
                    if bucket_set.partition() >= partition {
                        return visit(block);
                    }
                    filtered.clear();
                    keys.keep_bucket(block, partition, self.number, &mut filtered);
                    visit(&filtered)
                })?;
            }
        }
        Ok(())
    }
}
