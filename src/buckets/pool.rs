//! Equal blocks of bytes, cut from large slabs and reused, so that memory is faulted in once
//! and then serves candidates and layers in turn.

use std::sync::Mutex;

use bytes::{Bytes, BytesMut};

use crate::{
    StopReason,
    run::{Lease, Monitor, lock},
};

const LARGEST_SLAB: usize = 32 << 20;

pub(crate) struct Pool {
    block_bytes: usize,
    slabs: Mutex<Slabs>,
}

struct Slabs {
    returned: Vec<BytesMut>,
    uncut: BytesMut,
    /// The blocks in all slabs. `returned` has room for them all.
    blocks: usize,
    lease: Lease,
}

impl Pool {
    /// `block_bytes` is best not a power of two: the ends of all open blocks would share a few
    /// cache sets.
    pub(crate) fn new(monitor: &Monitor<'_>, block_bytes: usize) -> Self {
        let returned = Vec::new();
        let uncut = BytesMut::new();
        let slabs = Slabs { returned, uncut, blocks: 0, lease: monitor.lease() };
        Self { block_bytes, slabs: Mutex::new(slabs) }
    }

    pub(crate) fn block_bytes(&self) -> usize {
        self.block_bytes
    }

    /// An empty block.
    pub(crate) fn take(&self) -> Result<BytesMut, StopReason> {
        let slabs = &mut *lock(&self.slabs);
        if let Some(block) = slabs.returned.pop() {
            return Ok(block);
        }
        if slabs.uncut.capacity() == 0 {
            let wanted = slabs.lease.bytes().min(LARGEST_SLAB).min(slabs.lease.free() / 4);
            let blocks = (wanted / self.block_bytes).max(1);
            // Each block also has a handle, in some list that may be half empty.
            slabs.lease.grow(blocks * (self.block_bytes + 2 * size_of::<BytesMut>()))?;
            slabs.returned.try_reserve(slabs.blocks + blocks).or(Err(StopReason::Memory))?;
            slabs.uncut = allocate(blocks * self.block_bytes)?;
            slabs.blocks += blocks;
        }
        let rest = slabs.uncut.split_off(self.block_bytes);
        Ok(std::mem::replace(&mut slabs.uncut, rest))
    }

    /// Takes back a block. Other buffers are just freed.
    pub(crate) fn give_back(&self, mut block: BytesMut) {
        if block.capacity() == self.block_bytes {
            block.clear();
            lock(&self.slabs).returned.push(block);
        }
    }
}

/// An empty buffer of this capacity. `BytesMut` itself would abort if the system refused it.
pub(crate) fn allocate(capacity: usize) -> Result<BytesMut, StopReason> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(capacity).or(Err(StopReason::Memory))?;
    Ok(Bytes::from(buffer).into())
}
