//! The second phase of a step: keep, bucket by bucket, the candidates not seen before.

use std::sync::Mutex;

use super::Layers;
use crate::{
    Key, Packed, StopReason,
    run::{Monitor, Tickets, lock},
    store::{Halt, KeySet, Outbox, Role, Shelf, Split, keys_in},
};

impl<S: Packed + Sync> Layers<'_, S> {
    /// Makes the layer at `depth` from `candidates`.
    pub(super) fn settle(&mut self, candidates: &dyn Shelf, depth: usize) -> Result<(), Halt> {
        let split = candidates.split();
        let layer = self.home.new_shelf(Role::Layer(depth), split)?;
        let reach = self.reach().unwrap_or(0);
        let settling = Settling {
            monitor: self.job.monitor,
            buckets: Tickets::new(self.home.owned(split)),
            earlier: &self.shelves[self.shelves.len().saturating_sub(reach)..],
            lasting: self.lasting.as_ref(),
            candidates,
        };
        let pool = self.home.pool();
        let counts = self.in_parallel(split, &|| settling.work(Outbox::new(&*layer, pool)))?;
        (self.depth, self.width) = (depth, counts.iter().sum());
        self.job.monitor.reached(depth as u64);
        if !self.keeps_all {
            self.shelves.drain(..self.shelves.len().saturating_sub(reach.saturating_sub(1)));
        }
        Ok(self.lease.push(&mut self.shelves, layer)?)
    }
}

/// What the threads of one settle phase share. It knows keys only, so it is compiled once for
/// each key type and not for each puzzle.
struct Settling<'a, 'm, K> {
    monitor: &'a Monitor<'a>,
    buckets: Tickets,
    earlier: &'a [Box<dyn Shelf + 'm>],
    lasting: Option<&'a LastingSets<'m, K>>,
    candidates: &'a dyn Shelf,
}

impl<K: Key> Settling<'_, '_, K> {
    /// Settles buckets until none is left. Returns how many new keys they held.
    fn work(&self, mut layer: Outbox<'_, K>) -> Result<u64, Halt> {
        let mut scratch = KeySet::scratch(self.monitor, self.candidates.split());
        let (mut buffer, mut count) = (Vec::new(), 0);
        while let Some(bucket) = self.buckets.take() {
            self.monitor.check()?;
            count += match self.lasting {
                Some(lasting) => {
                    self.sift(bucket, &mut lock(&lasting.sets[bucket]), &mut buffer, &mut layer)?
                }
                None => {
                    self.load_earlier(bucket, &mut scratch, &mut buffer)?;
                    self.sift(bucket, &mut scratch, &mut buffer, &mut layer)?
                }
            };
        }
        Ok(count)
    }

    /// Fills `seen` with the bucket's keys from the layers that a candidate can repeat.
    fn load_earlier(
        &self,
        bucket: usize,
        seen: &mut KeySet<K>,
        buffer: &mut Vec<K>,
    ) -> Result<(), Halt> {
        let split = self.candidates.split();
        let mut filtered = Vec::new();
        seen.clear();
        for shelf in self.earlier {
            for part in split.overlap(bucket, shelf.split()) {
                shelf.read(part, &mut |block| {
                    if shelf.split() >= split {
                        seen.add(block, buffer)?;
                    } else {
                        filtered.clear();
                        filtered.extend(
                            keys_in::<K>(block).filter(|&key| split.bucket_of(key) == bucket),
                        );
                        seen.add(bytemuck::cast_slice(&filtered), buffer)?;
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// Moves the bucket's candidates that are not in `seen` to the layer, and counts them.
    fn sift(
        &self,
        bucket: usize,
        seen: &mut KeySet<K>,
        buffer: &mut Vec<K>,
        layer: &mut Outbox<'_, K>,
    ) -> Result<u64, Halt> {
        let mut count = 0;
        self.candidates.drain(bucket, &mut |block| {
            let fresh = seen.add(block, buffer)?;
            count += fresh.len() as u64;
            layer.extend(bucket, fresh)
        })?;
        layer.close(bucket)?;
        Ok(count)
    }
}

/// A set for each bucket that outlives the layers, so that a directed space is not rescanned.
pub(super) struct LastingSets<'a, K> {
    monitor: &'a Monitor<'a>,
    split: Split,
    sets: Vec<Mutex<KeySet<K>>>,
}

impl<'a, K: Key> LastingSets<'a, K> {
    pub(super) fn new(monitor: &'a Monitor<'a>, split: Split) -> Self {
        let sets =
            (0..split.buckets()).map(|_| Mutex::new(KeySet::lasting(monitor, split))).collect();
        Self { monitor, split, sets }
    }

    /// Moves to `split` if that is finer. Returns the split now in use.
    pub(super) fn refine(&mut self, split: Split) -> Result<Split, StopReason> {
        if split > self.split {
            let coarse = std::mem::replace(self, Self::new(self.monitor, split));
            let mut buffer = Vec::new();
            for set in coarse.sets {
                self.monitor.check()?;
                for key in lock(&set).keys() {
                    lock(&self.sets[split.bucket_of(key)])
                        .add(bytemuck::bytes_of(&key), &mut buffer)?;
                }
            }
        }
        Ok(self.split)
    }
}
