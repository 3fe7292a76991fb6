//! A finished table of distances: an entry is one byte if all of them fit, and otherwise two.
//!
//! The cache holds these files for a rule set. Numbers are little-endian, and a digest is a hash of
//! rules.
//!
//! | Key, after `rules v1` | Contents |
//! |---|---|
//! | `pieces DIGEST KINDS OWN SHARING`, `projection DIGEST` | a distance for each entry. The highest value means that no goal can be reached |
//! | `pieces plan DIGEST ORIGIN SIZE` | the number of a grouping and of a sharing, a byte each |
//! | `projection plan DIGEST WORK` | for each table, its positions and then its costs. Each list is its length in 4 bytes, and its numbers in 2 |

use tremaux::{
    Lease, StopReason,
    heuristic::{Table, TableSpec, Tables, prefetch},
    plugin::Budget,
};

use super::dijkstra::{self, Simplified, UNREACHED};

/// What a dead end adds to a sum of distances. No sum of others comes near it.
pub(super) const DEAD_END: u64 = 1 << 40;
/// The most entries in a table.
pub(super) const MOST_ENTRIES: u64 = 1 << 31;
/// What takes less work is built again sooner than it is read from a file.
/// The tests of the stored format use tiny tables.
pub(super) const LEAST_CACHED_WORK: u64 = if cfg!(test) { 1 } else { 1 << 17 };
/// The bytes that the queue usually takes at its longest, for each state.
const QUEUED_PER_STATE: u64 = 4;

#[derive(Clone)]
pub(super) struct Distances {
    table: Table,
    is_wide: bool,
}

/// What a table takes, or all those of a plan.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) entries: u64,
    /// The entries that stand for a state.
    pub(super) states: u64,
    /// In the units of [`TableSpec::work`].
    pub(super) work: u64,
    /// Whether a distance may take two bytes. If not, any above 254 is held as 254.
    pub(super) may_be_wide: bool,
}

impl Size {
    /// The work to build a table whose states have so many `parents`, on average.
    pub(super) fn work(states: u64, parents: f64) -> u64 {
        (states as f64 * (parents + 3.0) / 3.0) as u64
    }

    /// `name` says what the table holds. The version before it is that of this crate's formats.
    pub(super) fn spec(self, name: &str) -> TableSpec {
        let bytes = |count: u64, each: u64| {
            usize::try_from(count.saturating_mul(each)).unwrap_or(usize::MAX)
        };
        TableSpec {
            key: format!("rules v1 {name}"),
            bytes: bytes(self.entries, if self.may_be_wide { 2 } else { 1 }),
            scratch: bytes(self.entries, 2).saturating_add(bytes(self.states, QUEUED_PER_STATE)),
            work: self.work,
            is_cached_on_disk: self.work >= LEAST_CACHED_WORK,
        }
    }
}

impl Distances {
    /// The table called `name`. If it is not at hand, it is built for the puzzle that `make` gives.
    pub(super) fn get<P: Simplified>(
        tables: &Tables,
        name: &str,
        size: Size,
        make: impl Fn(&Budget) -> Result<P, StopReason>,
    ) -> Result<Self, StopReason> {
        let build = |budget: &Budget| to_bytes(&make(budget)?, size, budget, &mut budget.lease());
        Ok(Self::new(tables.own_table(&size.spec(name), &build)?, size))
    }

    /// A table for a trial, which is not cached. `lease` pays for it.
    pub(super) fn build(
        puzzle: &impl Simplified,
        size: Size,
        budget: &Budget,
        lease: &mut Lease,
    ) -> Result<Self, StopReason> {
        Ok(Self::new(to_bytes(puzzle, size, budget, lease)?.into(), size))
    }

    fn new(table: Table, size: Size) -> Self {
        Self { is_wide: table.len() as u64 > size.entries, table }
    }

    /// The distance, or [`DEAD_END`]. An entry out of range is that of a state which no move from
    /// the start leads to, so any distance will do.
    #[inline(always)]
    pub(super) fn at(&self, entry: usize) -> u64 {
        if self.is_wide {
            let pair = self.table.as_chunks().0.get(entry);
            pair.map_or(0, |&pair| widened(u16::from_le_bytes(pair)))
        } else {
            let byte = self.table.get(entry).copied().unwrap_or(0);
            if byte == u8::MAX { DEAD_END } else { byte.into() }
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, entry: usize) {
        prefetch(&self.table, entry << u8::from(self.is_wide));
    }
}

/// A distance as it goes into a sum.
#[inline(always)]
fn widened(distance: u16) -> u64 {
    if distance == UNREACHED { DEAD_END } else { distance.into() }
}

fn to_bytes(
    puzzle: &impl Simplified,
    size: Size,
    budget: &Budget,
    lease: &mut Lease,
) -> Result<Vec<u8>, StopReason> {
    const FARTHEST: u16 = u8::MAX as u16 - 1;
    let mut scratch = budget.lease();
    let distances = dijkstra::distances(puzzle, budget, &mut scratch)?;
    let is_far = |&distance: &u16| distance > FARTHEST && distance != UNREACHED;
    if size.may_be_wide && distances.iter().any(is_far) {
        let mut bytes = lease.table(2 * distances.len(), 0)?;
        for (pair, distance) in bytes.as_chunks_mut().0.iter_mut().zip(distances) {
            *pair = distance.to_le_bytes();
        }
        return Ok(bytes);
    }
    let mut bytes = lease.table(distances.len(), 0)?;
    for (byte, distance) in bytes.iter_mut().zip(distances) {
        *byte = if distance == UNREACHED { u8::MAX } else { distance.min(FARTHEST) as u8 };
    }
    Ok(bytes)
}
