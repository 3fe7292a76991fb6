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
    stock: Mutex<Stock>,
}

struct Stock {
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
        let (returned, uncut) = (Vec::new(), BytesMut::new());
        let stock = Stock { returned, uncut, blocks: 0, lease: monitor.lease() };
        Self { block_bytes, stock: Mutex::new(stock) }
    }

    pub(crate) fn block_bytes(&self) -> usize {
        self.block_bytes
    }

    /// An empty block.
    pub(crate) fn take(&self) -> Result<BytesMut, StopReason> {
        let stock = &mut *lock(&self.stock);
        if let Some(block) = stock.returned.pop() {
            return Ok(block);
        }
        if stock.uncut.capacity() == 0 {
            let wanted = stock.lease.bytes().min(LARGEST_SLAB).min(stock.lease.free() / 4);
            let blocks = (wanted / self.block_bytes).max(1);
            // Each block also has a handle, in some list that may be half empty.
            stock.lease.grow(blocks * (self.block_bytes + 2 * size_of::<BytesMut>()))?;
            stock.returned.try_reserve(stock.blocks + blocks).or(Err(StopReason::Memory))?;
            stock.uncut = allocate(blocks * self.block_bytes)?;
            stock.blocks += blocks;
        }
        let rest = stock.uncut.split_off(self.block_bytes);
        Ok(std::mem::replace(&mut stock.uncut, rest))
    }

    /// Takes back a block. Other buffers are just freed.
    pub(crate) fn give_back(&self, mut block: BytesMut) {
        if block.capacity() == self.block_bytes {
            block.clear();
            lock(&self.stock).returned.push(block);
        }
    }
}

/// An empty buffer of this capacity. `BytesMut` itself would abort if the system refused it.
pub(crate) fn allocate(capacity: usize) -> Result<BytesMut, StopReason> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(capacity).or(Err(StopReason::Memory))?;
    Ok(Bytes::from(buffer).into())
}
