//! What a search remembers of its finished layers, and how the next one joins them.
//!
//! This is frontier search where the shape allows: an undirected space needs its last two layers,
//! and a graded one none. Any other needs every key. Those stay in closed sets for as long as they
//! fit. After that they are read from the old layers, but only in the buckets that have candidates.

use super::{closed_sets::ClosedSets, deduplicate::Deduplication, resources::ResourcePlan};
use crate::{
    Shape,
    buckets::{
        backend::{BucketSet, Role},
        partition::Partition,
    },
    run::{Lease, TaskCounter},
    storage::{halt::Halt, peers::Peers},
};

/// Old bucket sets are merged once this many are within this factor of each other in size. A key is
/// then rewritten, and a file held open, only a logarithmic number of times.
const MERGED: usize = 4;
/// A bucket set coarser than the candidates by more bits is rewritten, not filtered time and again.
const FILTERED_BITS: u32 = 2;

pub(super) struct History<'a> {
    pub(super) plan: ResourcePlan<'a>,
    /// The size of each finished layer, over all processes. A zero ends a finished search.
    pub(super) sizes: Vec<u64>,
    /// The newest layer is last.
    pub(super) bucket_sets: Vec<Box<dyn BucketSet + 'a>>,
    /// How many of the newest layers a successor can repeat, or `None` if any.
    reach: Option<usize>,
    keeps_all: bool,
    closed: Option<ClosedSets<'a>>,
    /// Whether some process has had to give up its closed sets.
    has_outgrown_memory: bool,
    states: u64,
    widest: u64,
    lease: Lease,
}

impl<'a> History<'a> {
    pub(super) fn new(plan: ResourcePlan<'a>, shape: Shape, keeps_all: bool) -> Self {
        Self {
            plan,
            sizes: Vec::new(),
            bucket_sets: Vec::new(),
            reach: if shape == Shape::Undirected {
                Some(2)
            } else {
                shape.is_graded().then_some(0)
            },
            keeps_all,
            closed: None,
            has_outgrown_memory: false,
            states: 0,
            widest: 0,
            lease: plan.monitor.lease(),
        }
    }

    /// Takes up the layers of a checkpoint.
    pub(super) fn restore(
        &mut self,
        sizes: &[u64],
        bucket_sets: Vec<Box<dyn BucketSet + 'a>>,
    ) -> Result<(), Halt> {
        self.lease.room(&mut self.sizes, sizes.len())?;
        self.lease.room(&mut self.bucket_sets, bucket_sets.len())?;
        sizes.iter().for_each(|&size| self.count(size));
        self.bucket_sets.extend(bucket_sets);
        Ok(())
    }

    pub(super) fn is_complete(&self) -> bool {
        self.sizes.last() == Some(&0)
    }

    pub(super) fn newest(&self) -> &dyn BucketSet {
        &**self.bucket_sets.last().expect("layer 0 is added first")
    }

    /// The threads for work on the newest layer.
    pub(super) fn threads(&self, partition: Partition) -> usize {
        self.plan.threads(self.width(), partition)
    }

    /// It depends only on what all processes know, so they choose alike.
    pub(super) fn next_partition(&self) -> Partition {
        let keys = match self.reach {
            Some(_) => self.width(),
            None if self.has_outgrown_memory => self.states,
            None => self.widest,
        };
        Partition::after_layer_of(keys)
            .min(self.plan.finest_partition)
            .max(self.plan.process.coarsest_partition())
    }

    /// Makes the next layer from `candidates`. If that halts, the history is as good as before.
    pub(super) fn add_layer(
        &mut self,
        peers: &dyn Peers,
        candidates: Box<dyn BucketSet + 'a>,
    ) -> Result<(), Halt> {
        let mut candidates = Some(candidates);
        let mut layer = None;
        let reports = peers.all_gather(&mut || {
            let (bucket_set, count) =
                self.deduplicate(candidates.take().expect("work is called once"))?;
            layer = Some(bucket_set);
            Ok(vec![count, u64::from(self.reach.is_none() && self.closed.is_none())])
        })?;
        self.count(reports.iter().map(|values| values[0]).sum());
        self.has_outgrown_memory = reports.iter().any(|values| values[1] != 0);
        self.bucket_sets.extend(layer);
        let kept = match self.reach {
            _ if self.is_complete() => 0,
            _ if self.keeps_all => usize::MAX,
            None if self.plan.backend.spills() => usize::MAX,
            reach => reach.unwrap_or(0).max(1),
        };
        self.bucket_sets.drain(..self.bucket_sets.len().saturating_sub(kept));
        Ok(())
    }

    fn width(&self) -> u64 {
        self.sizes.last().copied().unwrap_or(0)
    }

    fn count(&mut self, size: u64) {
        self.plan.monitor.reached(self.sizes.len() as u64);
        self.sizes.push(size);
        (self.states, self.widest) = (self.states.saturating_add(size), self.widest.max(size));
    }

    /// This process's part of the next layer, and its size.
    fn deduplicate(
        &mut self,
        mut candidates: Box<dyn BucketSet + 'a>,
    ) -> Result<(Box<dyn BucketSet + 'a>, u64), Halt> {
        self.plan.monitor.check()?;
        self.lease.room(&mut self.sizes, 1)?;
        self.lease.room(&mut self.bucket_sets, 1)?;
        candidates.seal()?;
        let partition = candidates.partition();
        if self.reach.is_none() {
            self.prepare_closed_sets(&*candidates)?;
        }
        let read = if self.closed.is_some() { 0 } else { self.reach.unwrap_or(usize::MAX) };
        if self.plan.backend.spills() {
            self.merge_old_layers(partition)?;
            self.refine_layers(read, partition)?;
        }
        let mut layer = self.plan.backend.new_bucket_set(Role::Layer, partition)?;
        let earlier = &self.bucket_sets[self.bucket_sets.len().saturating_sub(read)..];
        let deduplication =
            Deduplication::new(self.plan, self.threads(partition), self.closed.as_ref());
        let count = deduplication.run(earlier, &*candidates, &*layer)?;
        layer.seal()?;
        Ok((layer, count))
    }

    /// Leaves closed sets at the candidates' partition, or none if they might not fit.
    fn prepare_closed_sets(&mut self, candidates: &dyn BucketSet) -> Result<(), Halt> {
        if let Some(room) = self.plan.closed_bytes() {
            let known = self.bucket_sets.iter().map(|bucket_set| bucket_set.bytes()).sum::<Result<
                u64,
                _,
            >>(
            )?;
            let needed = ClosedSets::bytes_for(known + candidates.bytes()?);
            if self.has_outgrown_memory || needed > room as u64 {
                self.closed = None;
                return Ok(());
            }
        }
        match &mut self.closed {
            Some(closed) => closed.refine(candidates.partition())?,
            None => {
                self.closed =
                    Some(ClosedSets::of(self.plan, &self.bucket_sets, candidates.partition())?)
            }
        }
        Ok(())
    }

    fn merge_old_layers(&mut self, partition: Partition) -> Result<(), Halt> {
        loop {
            let old = &self.bucket_sets[..self.bucket_sets.len().saturating_sub(1)];
            let tier =
                |bucket_set: &dyn BucketSet| Ok(bucket_set.bytes()?.max(1).ilog(MERGED as u64));
            let tiers = old
                .iter()
                .map(|bucket_set| tier(&**bucket_set))
                .collect::<Result<Vec<_>, Halt>>()?;
            let like =
                |tier: u32| (0..old.len()).filter(|&at| tiers[at] == tier).collect::<Vec<_>>();
            match tiers.iter().map(|&tier| like(tier)).find(|alike| alike.len() >= MERGED) {
                Some(alike) => self.rewrite(&alike, partition)?,
                None => return Ok(()),
            }
        }
    }

    /// Sees that the `newest` few bucket sets are not much coarser than `partition`.
    fn refine_layers(&mut self, newest: usize, partition: Partition) -> Result<(), Halt> {
        for at in self.bucket_sets.len().saturating_sub(newest)..self.bucket_sets.len() {
            if self.bucket_sets[at].partition().bits + FILTERED_BITS < partition.bits {
                self.rewrite(&[at], partition)?;
            }
        }
        Ok(())
    }

    /// Replaces the bucket sets at these rising positions by one that has all their keys.
    fn rewrite(&mut self, positions: &[usize], partition: Partition) -> Result<(), Halt> {
        let plan = self.plan;
        let mut merged = plan.backend.new_bucket_set(Role::Layer, partition)?;
        for &at in positions {
            let source = &*self.bucket_sets[at];
            let buckets = TaskCounter::new(plan.owned(source.partition()));
            let threads = plan.threads(source.bytes()? / plan.keys.bytes() as u64, partition);
            plan.in_parallel(threads, &|| {
                let mut writer = plan.writer(&*merged)?;
                while let Some(bucket) = buckets.take() {
                    source.read(bucket, &mut |block| plan.scatter(block, &mut writer))?;
                }
                writer.close_all()
            })?;
        }
        merged.seal()?;
        self.bucket_sets[positions[0]] = merged;
        positions[1..].iter().rev().for_each(|&at| drop(self.bucket_sets.remove(at)));
        Ok(())
    }
}
