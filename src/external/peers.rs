//! The processes that share a search. Each owns a range of the buckets, and all go through the
//! same phases together. A search in one process is the case of no others.

use std::ops::Range;

use super::{Halt, Pool, Sink, Split};

/// One process among `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) rank: usize,
    pub(crate) count: usize,
}

impl Place {
    pub(crate) const ALONE: Self = Self { rank: 0, count: 1 };

    /// Buckets are dealt out at this split, so a key has the same owner at every finer one.
    /// Checkpoints depend on it.
    pub(crate) fn coarsest_split(self) -> Split {
        // Sixteen buckets or more each keep uneven shares within 7% of each other.
        let spare_bits = if self.count.is_power_of_two() { 0 } else { 4 };
        Split::new(self.count.next_power_of_two().ilog2() + spare_bits)
    }

    /// The buckets that this process expands and settles.
    pub(crate) fn owned(self, split: Split) -> Range<usize> {
        let dealt = self.coarsest_split();
        let first =
            |rank: usize| (rank << dealt.bits).div_ceil(self.count) << (split.bits - dealt.bits);
        first(self.rank)..first(self.rank + 1)
    }
}

/// What a process tells the others at the end of a phase.
pub(crate) type Words = Vec<u64>;

/// Work that puts keys into any bucket.
pub(crate) type Scatter<'a> = &'a mut (dyn FnMut(&dyn Sink) -> Result<(), Halt> + Send);

/// If the work of a phase is stopped in any process, the phase is stopped in all, for the same
/// reason. So whatever can meet a limit must be done inside a phase.
pub(crate) trait Peers {
    fn place(&self) -> Place;

    /// A phase of local work. Returns the words of every process, by rank.
    fn together(
        &self,
        work: &mut (dyn FnMut() -> Result<Words, Halt> + Send),
    ) -> Result<Vec<Words>, Halt>;

    /// A phase after which each bucket that any process scattered to is in its owner's `sink`.
    fn exchange(&self, sink: &dyn Sink, pool: &Pool, work: Scatter<'_>) -> Result<(), Halt>;

    /// Stands in for the next phase, where a process cannot even prepare for it.
    fn withdraw(&self, halt: Halt) -> Halt {
        let mut own = Some(halt);
        let outcome = self.together(&mut || Err(own.take().expect("work is called once")));
        outcome.expect_err("a phase fails if any of its work does")
    }
}

/// No other processes.
pub(crate) struct Alone;

impl Peers for Alone {
    fn place(&self) -> Place {
        Place::ALONE
    }

    fn together(
        &self,
        work: &mut (dyn FnMut() -> Result<Words, Halt> + Send),
    ) -> Result<Vec<Words>, Halt> {
        Ok(vec![work()?])
    }

    fn exchange(&self, sink: &dyn Sink, _: &Pool, work: Scatter<'_>) -> Result<(), Halt> {
        work(sink)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_split_is_shared_out_alike_and_evenly() {
        for count in 1..=70 {
            let places = (0..count).map(|rank| Place { rank, count });
            let dealt = Place { rank: 0, count }.coarsest_split();
            let finer = Split::new(dealt.bits + 3);
            assert!(places.clone().flat_map(|place| place.owned(finer)).eq(0..finer.buckets()));
            for place in places {
                let owned = place.owned(dealt);
                assert_eq!(place.owned(finer), owned.start * 8..owned.end * 8);
                assert!(owned.len() * count * 100 <= dealt.buckets() * 107, "{place:?}");
            }
        }
    }
}
