//! What a search remembers of its finished layers, and how the next one joins them.
//!
//! An undirected space needs its last two layers, and a graded one none. Any other needs every
//! key. Those stay in lasting sets for as long as they fit. After that they are read from the
//! shelves, but only in the buckets that have candidates.

use super::{
    Crew,
    lasting::LastingSets,
    settle::{Settling, scatter},
};
use crate::{
    Key, Shape,
    external::{Halt, Outbox, Peers, Role, Shelf, Split},
    run::{Lease, TaskCounter},
};

/// Old shelves are merged once this many are within this factor of each other in size. A key is
/// then rewritten, and a file held open, only a logarithmic number of times.
const MERGED: usize = 4;
/// A shelf coarser than the candidates by more bits is rewritten, not filtered time and again.
const FILTERED_BITS: u32 = 2;

pub(super) struct History<'a, K> {
    pub(super) crew: Crew<'a>,
    /// The size of each finished layer, over all processes. A zero ends a finished search.
    pub(super) sizes: Vec<u64>,
    /// The newest layer is last.
    pub(super) shelves: Vec<Box<dyn Shelf + 'a>>,
    /// How many of the newest layers a successor can repeat, or `None` if any.
    reach: Option<usize>,
    keeps_all: bool,
    lasting: Option<LastingSets<'a, K>>,
    /// Whether some process has had to give up its lasting sets.
    has_outgrown_memory: bool,
    states: u64,
    widest: u64,
    lease: Lease,
}

impl<'a, K: Key> History<'a, K> {
    pub(super) fn new(crew: Crew<'a>, shape: Shape, keeps_all: bool) -> Self {
        Self {
            crew,
            sizes: Vec::new(),
            shelves: Vec::new(),
            reach: if shape == Shape::Undirected {
                Some(2)
            } else {
                shape.is_graded().then_some(0)
            },
            keeps_all,
            lasting: None,
            has_outgrown_memory: false,
            states: 0,
            widest: 0,
            lease: crew.monitor.lease(),
        }
    }

    /// Takes up the layers of a checkpoint.
    pub(super) fn restore(
        &mut self,
        sizes: &[u64],
        shelves: Vec<Box<dyn Shelf + 'a>>,
    ) -> Result<(), Halt> {
        self.lease.room(&mut self.sizes, sizes.len())?;
        self.lease.room(&mut self.shelves, shelves.len())?;
        sizes.iter().for_each(|&size| self.count(size));
        self.shelves.extend(shelves);
        Ok(())
    }

    pub(super) fn is_complete(&self) -> bool {
        self.sizes.last() == Some(&0)
    }

    pub(super) fn newest(&self) -> &dyn Shelf {
        &**self.shelves.last().expect("layer 0 is planted first")
    }

    /// The threads for work on the newest layer.
    pub(super) fn threads(&self, split: Split) -> usize {
        self.crew.threads(self.width(), split)
    }

    /// It depends only on what all processes know, so they choose alike.
    pub(super) fn next_split(&self) -> Split {
        let keys = match self.reach {
            Some(_) => self.width(),
            None if self.has_outgrown_memory => self.states,
            None => self.widest,
        };
        Split::after_layer_of(keys)
            .min(self.crew.finest_split)
            .max(self.crew.place.coarsest_split())
    }

    /// Makes the next layer from `candidates`. If that halts, the history is as good as before.
    pub(super) fn add_layer(
        &mut self,
        peers: &dyn Peers,
        candidates: Box<dyn Shelf + 'a>,
    ) -> Result<(), Halt> {
        let (mut candidates, mut layer) = (Some(candidates), None);
        let reports = peers.together(&mut || {
            let (shelf, count) = self.settle(candidates.take().expect("work is called once"))?;
            layer = Some(shelf);
            Ok(vec![count, u64::from(self.reach.is_none() && self.lasting.is_none())])
        })?;
        self.count(reports.iter().map(|words| words[0]).sum());
        self.has_outgrown_memory = reports.iter().any(|words| words[1] != 0);
        self.shelves.extend(layer);
        let kept = match self.reach {
            _ if self.is_complete() => 0,
            _ if self.keeps_all => usize::MAX,
            None if self.crew.home.spills() => usize::MAX,
            reach => reach.unwrap_or(0).max(1),
        };
        self.shelves.drain(..self.shelves.len().saturating_sub(kept));
        Ok(())
    }

    fn width(&self) -> u64 {
        self.sizes.last().copied().unwrap_or(0)
    }

    fn count(&mut self, size: u64) {
        self.crew.monitor.reached(self.sizes.len() as u64);
        self.sizes.push(size);
        (self.states, self.widest) = (self.states.saturating_add(size), self.widest.max(size));
    }

    /// This process's part of the next layer, and its size.
    fn settle(
        &mut self,
        mut candidates: Box<dyn Shelf + 'a>,
    ) -> Result<(Box<dyn Shelf + 'a>, u64), Halt> {
        self.crew.monitor.check()?;
        self.lease.room(&mut self.sizes, 1)?;
        self.lease.room(&mut self.shelves, 1)?;
        candidates.seal()?;
        let split = candidates.split();
        if self.reach.is_none() {
            self.prepare_lasting_sets(&*candidates)?;
        }
        let read = if self.lasting.is_some() { 0 } else { self.reach.unwrap_or(usize::MAX) };
        if self.crew.home.spills() {
            self.merge_old_shelves(split)?;
            self.refine_shelves(read, split)?;
        }
        let mut layer = self.crew.home.new_shelf(Role::Layer, split)?;
        let earlier = &self.shelves[self.shelves.len().saturating_sub(read)..];
        let settling = Settling::new(self.crew, self.threads(split), self.lasting.as_ref());
        let count = settling.run(earlier, &*candidates, &*layer)?;
        layer.seal()?;
        Ok((layer, count))
    }

    /// Leaves lasting sets at the candidates' split, or none if they might not fit.
    fn prepare_lasting_sets(&mut self, candidates: &dyn Shelf) -> Result<(), Halt> {
        if let Some(room) = self.crew.lasting_bytes() {
            let known = self.shelves.iter().map(|shelf| shelf.bytes()).sum::<Result<u64, _>>()?;
            let needed = LastingSets::<K>::bytes_for(known + candidates.bytes()?);
            if self.has_outgrown_memory || needed > room as u64 {
                self.lasting = None;
                return Ok(());
            }
        }
        match &mut self.lasting {
            Some(lasting) => lasting.refine(candidates.split())?,
            None => {
                self.lasting = Some(LastingSets::of(self.crew, &self.shelves, candidates.split())?)
            }
        }
        Ok(())
    }

    fn merge_old_shelves(&mut self, split: Split) -> Result<(), Halt> {
        loop {
            let old = &self.shelves[..self.shelves.len().saturating_sub(1)];
            let tier = |shelf: &dyn Shelf| Ok(shelf.bytes()?.max(1).ilog(MERGED as u64));
            let tiers = old.iter().map(|shelf| tier(&**shelf)).collect::<Result<Vec<_>, Halt>>()?;
            let like =
                |tier: u32| (0..old.len()).filter(|&at| tiers[at] == tier).collect::<Vec<_>>();
            match tiers.iter().map(|&tier| like(tier)).find(|alike| alike.len() >= MERGED) {
                Some(alike) => self.rewrite(&alike, split)?,
                None => return Ok(()),
            }
        }
    }

    /// Sees that the `newest` few shelves are not much coarser than `split`.
    fn refine_shelves(&mut self, newest: usize, split: Split) -> Result<(), Halt> {
        for at in self.shelves.len().saturating_sub(newest)..self.shelves.len() {
            if self.shelves[at].split().bits + FILTERED_BITS < split.bits {
                self.rewrite(&[at], split)?;
            }
        }
        Ok(())
    }

    /// Replaces the shelves at these rising positions by one that has all their keys.
    fn rewrite(&mut self, positions: &[usize], split: Split) -> Result<(), Halt> {
        let crew = self.crew;
        let mut merged = crew.home.new_shelf(Role::Layer, split)?;
        for &at in positions {
            let source = &*self.shelves[at];
            let buckets = TaskCounter::new(crew.owned(source.split()));
            let threads = crew.threads(source.bytes()? / size_of::<K>() as u64, split);
            crew.in_parallel(threads, &|| {
                let mut outbox = Outbox::<K>::new(&*merged, crew.home.pool())?;
                while let Some(bucket) = buckets.take() {
                    source.read(bucket, &mut |block| scatter(crew, block, &mut outbox))?;
                }
                outbox.close_all()
            })?;
        }
        merged.seal()?;
        self.shelves[positions[0]] = merged;
        positions[1..].iter().rev().for_each(|&at| drop(self.shelves.remove(at)));
        Ok(())
    }
}
