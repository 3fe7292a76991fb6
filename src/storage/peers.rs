//! The processes that share a search. Each owns a range of the buckets, and all go through the
//! same phases together. A search in one process is the case of no others.

use std::{ops::Range, sync::mpsc::Sender};

use crate::{
    buckets::{backend::BucketSink, partition::Partition, pool::Pool},
    schedule::TaskMessage,
    storage::halt::Halt,
};

/// One process among `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Process {
    pub(crate) rank: usize,
    pub(crate) count: usize,
}

impl Process {
    pub(crate) const SINGLE: Self = Self { rank: 0, count: 1 };

    /// Owners are assigned at this partition, so a key has the same owner at every finer one.
    /// Checkpoints depend on it.
    pub(crate) fn coarsest_partition(self) -> Partition {
        // Sixteen buckets or more each keep uneven shares within 7% of each other.
        let spare_bits = if self.count.is_power_of_two() { 0 } else { 4 };
        Partition::new(self.count.next_power_of_two().ilog2() + spare_bits)
    }

    /// The buckets that this process expands and deduplicates.
    pub(crate) fn owned(self, partition: Partition) -> Range<usize> {
        let coarsest = self.coarsest_partition();
        let first = |rank: usize| {
            (rank << coarsest.bits).div_ceil(self.count) << (partition.bits - coarsest.bits)
        };
        first(self.rank)..first(self.rank + 1)
    }

    /// The rank that has `bucket` among its [`owned`](Self::owned).
    #[cfg(any(test, feature = "cluster"))]
    pub(crate) fn owner(self, partition: Partition, bucket: usize) -> usize {
        let coarsest = self.coarsest_partition();
        ((bucket >> (partition.bits - coarsest.bits)) * self.count) >> coarsest.bits
    }
}

/// What a process tells the others at the end of a phase.
pub(crate) type Values = Vec<u64>;

/// Work that puts keys into any bucket.
pub(crate) type Scatter<'a> = &'a mut (dyn FnMut(&dyn BucketSink) -> Result<(), Halt> + Send);

/// Sends each message to its rank.
pub(crate) type SendTasks<'a> = &'a dyn Fn(Vec<(usize, TaskMessage)>);

/// Work that sends messages to other processes.
pub(crate) type Messaging<'a> = &'a mut (dyn FnMut(SendTasks<'_>) -> Result<Values, Halt> + Send);

/// If the work of a phase is stopped in any process, the phase is stopped in all, for the same
/// reason. So whatever can meet a limit must be done inside a phase.
pub(crate) trait Peers {
    fn process(&self) -> Process;

    /// A phase of local work. Returns the values of every process, by rank.
    fn all_gather(
        &self,
        work: &mut (dyn FnMut() -> Result<Values, Halt> + Send),
    ) -> Result<Vec<Values>, Halt>;

    /// A phase after which each bucket that any process scattered to is in its owner's `sink`.
    fn exchange(
        &self,
        sink: &dyn BucketSink,
        pool: &Pool,
        key_bytes: usize,
        work: Scatter<'_>,
    ) -> Result<(), Halt>;

    /// An [`all_gather`](Self::all_gather) during which messages for this process go to `arrivals`,
    /// each with the rank that it is from.
    fn exchange_tasks(
        &self,
        arrivals: &Sender<(usize, TaskMessage)>,
        work: Messaging<'_>,
    ) -> Result<Vec<Values>, Halt>;

    /// Takes part in the next phase only to stop it. A process whose preparation failed calls this,
    /// so that its peers do not wait for it.
    fn abort_phase(&self, halt: Halt) -> Halt {
        let mut own = Some(halt);
        let outcome = self.all_gather(&mut || Err(own.take().expect("work is called once")));
        outcome.expect_err("a phase fails if any of its work does")
    }
}

/// No other processes.
pub(crate) struct SingleProcess;

impl Peers for SingleProcess {
    fn process(&self) -> Process {
        Process::SINGLE
    }

    fn all_gather(
        &self,
        work: &mut (dyn FnMut() -> Result<Values, Halt> + Send),
    ) -> Result<Vec<Values>, Halt> {
        Ok(vec![work()?])
    }

    fn exchange(
        &self,
        sink: &dyn BucketSink,
        _: &Pool,
        _: usize,
        work: Scatter<'_>,
    ) -> Result<(), Halt> {
        work(sink)
    }

    fn exchange_tasks(
        &self,
        _: &Sender<(usize, TaskMessage)>,
        work: Messaging<'_>,
    ) -> Result<Vec<Values>, Halt> {
        Ok(vec![work(&|_| ())?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_partition_is_shared_out_alike_and_evenly() {
        for count in 1..=70 {
            let processes = (0..count).map(|rank| Process { rank, count });
            let coarsest = Process { rank: 0, count }.coarsest_partition();
            let finer = Partition::new(coarsest.bits + 3);
            assert!(
                processes.clone().flat_map(|process| process.owned(finer)).eq(0..finer.buckets())
            );
            for process in processes {
                let owned = process.owned(coarsest);
                assert!(
                    process.owned(finer).all(|bucket| process.owner(finer, bucket) == process.rank)
                );
                assert_eq!(process.owned(finer), owned.start * 8..owned.end * 8);
                assert!(owned.len() * count * 100 <= coarsest.buckets() * 107, "{process:?}");
            }
        }
    }
}
