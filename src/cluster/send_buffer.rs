//! Where a process's threads leave messages for timely's worker, which only one thread may touch.
//! They wait here while the window is full.

use std::{
    mem,
    sync::{
        Mutex,
        mpsc::{self, Receiver, SyncSender},
    },
    thread::{self, Thread},
};

use bytes::{Bytes, BytesMut};

use super::dataflow::{Batch, Message};
use crate::{
    StopReason,
    buckets::{backend::BucketSink, partition::Partition, pool::Pool},
    run::lock,
    storage::{halt::Halt, peers::Process},
};

/// The keys that a process sends in a round, to all its peers together.
pub(super) const ROUND_BYTES: usize = 256 << 10;

pub(super) struct SendBuffer {
    /// The next round, and its size.
    next: Mutex<(Batch, usize)>,
    sender: SyncSender<Batch>,
    /// After `sender`, so that the worker wakes to find the channel closed.
    worker: WakeOnDrop,
}

struct WakeOnDrop(Thread);

impl Drop for WakeOnDrop {
    fn drop(&mut self) {
        self.0.unpark();
    }
}

impl SendBuffer {
    /// A buffer for the worker on this thread, and the end that it reads.
    pub(super) fn new() -> (Self, Receiver<Batch>) {
        let (sender, batches) = mpsc::sync_channel(1);
        (Self { next: Mutex::default(), sender, worker: WakeOnDrop(thread::current()) }, batches)
    }

    pub(super) fn push(
        &self,
        rank: usize,
        message: Message,
        bytes: usize,
    ) -> Result<(), StopReason> {
        let next = &mut *lock(&self.next);
        next.0.push((rank, message));
        next.1 += bytes + size_of::<(usize, Message)>();
        if next.1 >= ROUND_BYTES { self.send(next) } else { Ok(()) }
    }

    pub(super) fn flush(&self) -> Result<(), StopReason> {
        self.send(&mut lock(&self.next))
    }

    /// The other threads wait for the lock meanwhile, so they hold no rounds of their own.
    fn send(&self, next: &mut (Batch, usize)) -> Result<(), StopReason> {
        if !next.0.is_empty() {
            self.sender.send(mem::take(next).0).or(Err(StopReason::Cancelled))?;
            self.worker.0.unpark();
        }
        Ok(())
    }
}

/// A sink for every bucket: this process's own go straight to `local`, and the others to timely.
pub(super) struct ToOwners<'a> {
    pub(super) local: &'a dyn BucketSink,
    pub(super) pool: &'a Pool,
    pub(super) buffer: &'a SendBuffer,
    pub(super) process: Process,
}

impl BucketSink for ToOwners<'_> {
    fn partition(&self) -> Partition {
        self.local.partition()
    }

    fn put(&self, bucket: usize, block: BytesMut) -> Result<(), Halt> {
        let owner = self.process.owner(self.partition(), bucket);
        if owner == self.process.rank {
            return self.local.put(bucket, block);
        }
        let keys = Bytes::copy_from_slice(&block);
        let bytes = block.len();
        self.pool.give_back(block);
        Ok(self.buffer.push(owner, Message::Block { bucket, keys }, bytes)?)
    }
}
