//! A finished table, of the most detail that is worth its time and memory.

use tremaux::{
    StopReason,
    heuristic::{Table, TableSpec, Tables, prefetch},
};

use super::{
    build::{ALL_UNREACHED, build},
    layout::{Address, Detail, Layout, ROWS},
};
use crate::moves::Metric;

/// The locks of the rows, and the builder's small tables.
const SCRATCH_BYTES: usize = 1 << 19;

pub(super) struct CosetTable {
    pub(super) layout: Layout,
    pub(super) bytes: Table,
    /// Distances up to this are known only by the block.
    pub(super) base: u8,
}

fn spec(detail: Detail, metric: Metric) -> TableSpec {
    let turns = if metric == Metric::Half { "half" } else { "quarter" };
    TableSpec {
        key: format!("cosets v1 {} {turns}", detail.name()),
        bytes: detail.table_bytes(),
        scratch: SCRATCH_BYTES,
        work: ROWS as u64 * detail.entries_per_row() as u64 / 2,
        is_cached_on_disk: true,
    }
}

impl CosetTable {
    pub(super) fn largest(metric: Metric, tables: &Tables) -> Result<Self, StopReason> {
        let chosen = tables.largest_own(&Detail::ALL.map(|detail| spec(detail, metric)));
        Self::new(Detail::ALL[chosen], metric, tables)
    }

    pub(super) fn new(detail: Detail, metric: Metric, tables: &Tables) -> Result<Self, StopReason> {
        let layout = Layout::new(detail);
        let bytes = tables.own_table_in_passes(
            &spec(detail, metric),
            ALL_UNREACHED,
            &|table, passes| build(&layout, metric, table, passes),
        )?;
        Ok(Self { layout, base: bytes[bytes.len() - 1], bytes })
    }

    #[inline(always)]
    pub(super) fn entries(&self) -> Entries<'_> {
        Entries { layout: &self.layout, bytes: &self.bytes, base: self.base }
    }
}

/// A table, with what a loop of look-ups should keep in registers.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a> {
    layout: &'a Layout,
    bytes: &'a [u8],
    base: u8,
}

impl Entries<'_> {
    #[inline(always)]
    pub(super) fn prefetch(self, address: Address) {
        prefetch(self.bytes, address.byte());
    }

    /// A lower bound on a coset's distance.
    pub(super) fn distance(self, address: Address) -> u8 {
        self.distance_beyond(address, 0)
    }

    /// The [`distance`](Self::distance). Where that is surely within `bound`, it may be 0, which
    /// saves reading the block's.
    #[inline(always)]
    pub(super) fn distance_beyond(self, address: Address, bound: u8) -> u8 {
        let entry = self.bytes[address.byte()] >> address.shift() & 3;
        // Any entry but 0 is shifted above the base, so one seldom-taken branch makes both tests.
        if bound.max(entry << 6) <= self.base {
            return self.bytes[self.layout.block_byte(address)];
        }
        (self.base + entry) * u8::from(entry != 0)
    }
}
