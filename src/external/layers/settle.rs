//! The second phase of a step: keep, bucket by bucket, the candidates not seen before.
//!
//! Where shelves spill, a bucket too large for a thread's set is divided by further bits of the
//! hash, and its parts are settled in the same way. So no size of layer needs more memory.

use super::{Crew, lasting::LastingSets};
use crate::{
    Key,
    external::{Halt, KeySet, Outbox, Role, Shelf, Split, Visit, keys_in},
    run::TaskCounter,
};

/// A set's bytes for each byte of keys, at worst: it is sparse, it doubles, and it holds its
/// old slots while it does.
const SCRATCH_FACTOR: u64 = 8;
/// A bucket is divided by at least this many bits at a time.
const FEWEST_BITS: u32 = 4;

/// What the threads of one settle phase share.
pub(super) struct Settling<'a, 'm, K> {
    crew: Crew<'m>,
    threads: usize,
    lasting: Option<&'a LastingSets<'m, K>>,
}

/// One bucket's candidates, and the shelves whose keys they may repeat.
#[derive(Clone, Copy)]
struct Bucket<'a, 'm> {
    number: usize,
    candidates: &'a dyn Shelf,
    earlier: &'a [Box<dyn Shelf + 'm>],
}

/// How a bucket is settled without a lasting set.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// All its earlier keys go into the set.
    Whole,
    /// Only those that are also candidates do, so a long history is read and never held.
    Narrowed,
    /// Its keys are too many either way.
    Divided(Split),
}

/// One thread's tools, and where its new keys go.
struct Sieve<'a, K> {
    scratch: KeySet<K>,
    /// The split that `scratch` is made for.
    split: Split,
    buffer: Vec<K>,
    layer: Outbox<'a, K>,
    layer_bucket: usize,
    count: u64,
}

impl<'a, 'm, K: Key> Settling<'a, 'm, K> {
    pub(super) fn new(
        crew: Crew<'m>,
        threads: usize,
        lasting: Option<&'a LastingSets<'m, K>>,
    ) -> Self {
        Self { crew, threads, lasting }
    }

    /// Puts in `layer` each candidate that is new, once. Returns how many there were.
    pub(super) fn run(
        &self,
        earlier: &[Box<dyn Shelf + 'm>],
        candidates: &dyn Shelf,
        layer: &dyn Shelf,
    ) -> Result<u64, Halt> {
        let (crew, split) = (self.crew, candidates.split());
        let buckets = TaskCounter::new(crew.owned(split));
        let counts = crew.in_parallel(self.threads, &|| {
            let (scratch, buffer) = (KeySet::scratch(crew.monitor, split), Vec::new());
            let layer = Outbox::new(layer, crew.home.pool())?;
            let mut sieve = Sieve { scratch, split, buffer, layer, layer_bucket: 0, count: 0 };
            while let Some(number) = buckets.take() {
                sieve.layer_bucket = number;
                self.settle(Bucket { number, candidates, earlier }, &mut sieve)?;
                sieve.layer.close(number)?;
            }
            Ok(sieve.count)
        })?;
        Ok(counts.iter().sum())
    }

    fn settle(&self, bucket: Bucket<'_, 'm>, sieve: &mut Sieve<'_, K>) -> Result<(), Halt> {
        let candidate_bytes = bucket.candidates.bytes_in(bucket.number)?;
        if candidate_bytes == 0 {
            return Ok(());
        }
        self.crew.monitor.check()?;
        let mut lasting = self.lasting.map(|sets| sets.set(bucket.number));
        if lasting.is_none() {
            match self.method(bucket, candidate_bytes)? {
                Method::Divided(finer) => return self.divide(bucket, finer, sieve),
                method => self.recall(bucket, method, sieve)?,
            }
        }
        let seen = lasting.as_deref_mut().unwrap_or(&mut sieve.scratch);
        bucket.candidates.drain(bucket.number, &mut |block| {
            let fresh = seen.add(block, &mut sieve.buffer)?;
            sieve.count += fresh.len() as u64;
            sieve.layer.extend(sieve.layer_bucket, fresh)
        })
    }

    fn method(&self, bucket: Bucket<'_, 'm>, candidate_bytes: u64) -> Result<Method, Halt> {
        let Some(room) = self.crew.scratch_bytes(self.threads) else { return Ok(Method::Whole) };
        let (split, earlier_bytes) = (bucket.candidates.split(), bucket.earlier_bytes()?);
        let (method, bytes) = match earlier_bytes > 2 * candidate_bytes {
            true => (Method::Narrowed, 2 * candidate_bytes),
            false => (Method::Whole, earlier_bytes + candidate_bytes),
        };
        let parts = (bytes * SCRATCH_FACTOR).div_ceil(room.max(1) as u64);
        // Each part takes an open block, and the thread can afford one for each outer bucket.
        let bits = (parts.ilog2() + 2).min(split.bits).max(FEWEST_BITS);
        Ok(split.within(bits).filter(|_| parts > 1).map_or(method, Method::Divided))
    }

    /// Fills the sieve's set with the earlier keys that a candidate may repeat.
    fn recall(
        &self,
        bucket: Bucket<'_, 'm>,
        method: Method,
        sieve: &mut Sieve<'_, K>,
    ) -> Result<(), Halt> {
        let (monitor, split) = (self.crew.monitor, bucket.candidates.split().overall());
        if std::mem::replace(&mut sieve.split, split) != split {
            sieve.scratch = KeySet::scratch(monitor, split);
        }
        let Sieve { scratch, buffer, .. } = sieve;
        // About half as many keys again will be new.
        scratch.clear_for((bucket.earlier_bytes()? / size_of::<K>() as u64 * 3 / 2) as usize)?;
        if method == Method::Whole {
            let mut blocks = 0_u32;
            return bucket.read_earlier::<K>(&mut |block| {
                // After a wide layer, a thin one has all the earlier keys in one bucket.
                blocks += 1;
                if blocks.is_multiple_of(64) {
                    monitor.check()?;
                }
                Ok(scratch.add(block, buffer).map(drop)?)
            });
        }
        let (mut wanted, mut repeats) = (KeySet::scratch(monitor, split), Vec::new());
        bucket
            .candidates
            .read(bucket.number, &mut |block| Ok(wanted.add(block, buffer).map(drop)?))?;
        bucket.read_earlier::<K>(&mut |block| {
            monitor.check()?;
            repeats.clear();
            repeats.extend(keys_in::<K>(block).filter(|&key| wanted.contains(key)));
            Ok(scratch.add(bytemuck::cast_slice(&repeats), buffer).map(drop)?)
        })
    }

    fn divide(
        &self,
        bucket: Bucket<'_, 'm>,
        finer: Split,
        sieve: &mut Sieve<'_, K>,
    ) -> Result<(), Halt> {
        let divided = |read: &dyn Fn(Visit<'_>) -> Result<(), Halt>| {
            let mut shelf = self.crew.home.new_shelf(Role::Candidates, finer)?;
            let mut outbox = Outbox::<K>::new(&*shelf, self.crew.home.pool())?;
            read(&mut |block| scatter(self.crew, block, &mut outbox))?;
            outbox.close_all()?;
            shelf.seal().map(|()| shelf)
        };
        let earlier = &[divided(&|visit| bucket.read_earlier::<K>(visit))?];
        let candidates = &*divided(&|visit| bucket.candidates.drain(bucket.number, visit))?;
        (0..finer.buckets())
            .try_for_each(|number| self.settle(Bucket { number, candidates, earlier }, sieve))
    }
}

impl Bucket<'_, '_> {
    /// The size of the earlier keys that belong in this bucket, roughly.
    fn earlier_bytes(self) -> Result<u64, Halt> {
        let (split, mut bytes) = (self.candidates.split(), 0);
        for shelf in self.earlier {
            for part in split.overlap(self.number, shelf.split()) {
                bytes += shelf.bytes_in(part)? >> split.bits.saturating_sub(shelf.split().bits);
            }
        }
        Ok(bytes)
    }

    /// Visits the earlier keys that belong in this bucket.
    fn read_earlier<K: Key>(self, visit: Visit<'_>) -> Result<(), Halt> {
        let (split, mut filtered) = (self.candidates.split(), Vec::new());
        for shelf in self.earlier {
            for part in split.overlap(self.number, shelf.split()) {
                shelf.read(part, &mut |block| {
                    if shelf.split() >= split {
                        return visit(block);
                    }
                    filtered.clear();
                    filtered.extend(
                        keys_in::<K>(block).filter(|&key| split.bucket_of(key) == self.number),
                    );
                    visit(bytemuck::cast_slice(&filtered))
                })?;
            }
        }
        Ok(())
    }
}

/// Sends each key of `block` to its bucket.
pub(super) fn scatter<K: Key>(
    crew: Crew<'_>,
    block: &[u8],
    outbox: &mut Outbox<'_, K>,
) -> Result<(), Halt> {
    crew.monitor.check()?;
    keys_in(block).for_each(|key| outbox.push(key));
    outbox.check()
}
