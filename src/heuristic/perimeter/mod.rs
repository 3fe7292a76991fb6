//! A perimeter is a table of the states near the goals. Any state that is not in it is farther.
//!
//! States are hashed and their keys are not kept, so a collision can only weaken an estimate.
//! Nearly all of them lie in the last two layers, so the outer table has two bits an entry: one for
//! each of those layers. With both set, the distance is in a small inner table, a byte an entry.

mod build;

use std::{fmt, sync::Arc};

use super::{Heuristic, NO_SOLUTION, Tables, tables::Spec};
use crate::{
    Backward, Key, Packed, StopReason, mode::Shareable, space::has_unit_costs, store::scattered,
};

/// The smallest table, and each that is tried after it on demand, is a power of this many bytes.
const STEP_BITS: u32 = 3;
const LEAST_BITS: u32 = 12;
const MOST_BITS: u32 = if usize::BITS > 36 { 36 } else { usize::BITS - 3 };

/// A table of the states near the goals, made by [`Tables::perimeter`]: a [`Heuristic`] for the
/// space that it was made for. Clones share the table.
#[derive(Clone)]
pub struct Perimeter {
    /// The outer table, the inner table, and the layout.
    table: Arc<Vec<u8>>,
    layout: Layout,
}

#[derive(Clone, Copy, Debug)]
struct Layout {
    outer_bytes: usize,
    inner_bytes: usize,
    /// The distance of the last layer.
    depth: u8,
    /// Whether every state that can reach a goal is in the table.
    is_whole: bool,
}

impl Layout {
    const BYTES: usize = 10;

    fn write(self, table: &mut [u8]) {
        let fields =
            [&(self.inner_bytes as u64).to_le_bytes()[..], &[self.depth, self.is_whole.into()]];
        table[self.outer_bytes + self.inner_bytes..].copy_from_slice(&fields.concat());
    }

    fn read(table: &[u8]) -> Option<Self> {
        let (tables, &[inner @ .., depth, is_whole]) =
            table.split_last_chunk::<{ Self::BYTES }>()?;
        let inner_bytes = u64::from_le_bytes(inner).try_into().ok()?;
        let outer_bytes = tables.len().checked_sub(inner_bytes)?;
        Some(Self { outer_bytes, inner_bytes, depth, is_whole: is_whole != 0 })
    }

    /// The byte of a hash's outer entry, and the place of its two bits.
    #[inline(always)]
    fn outer(self, hash: u64) -> (usize, u32) {
        let entry = scale(hash, 4 * self.outer_bytes as u64);
        ((entry / 4) as usize, entry as u32 % 4 * 2)
    }

    /// The byte of a hash's inner entry. It holds the distance short of `depth - 1`.
    #[inline(always)]
    fn inner(self, hash: u64) -> usize {
        let other = hash.rotate_left(32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.outer_bytes + scale(other, self.inner_bytes as u64) as usize
    }
}

/// A number below `count`, from the high bits of `hash`.
#[inline(always)]
fn scale(hash: u64, count: u64) -> u64 {
    ((u128::from(hash) * u128::from(count)) >> 64) as u64
}

/// The key of a state's class.
#[inline(always)]
fn key_of<S: Packed>(space: &S, state: &S::State) -> S::Key {
    space.pack(&space.canonicalize(state.clone()))
}

#[inline(always)]
fn hash_of(key: impl Key) -> u64 {
    key.pinned_hash()
}

impl Tables {
    /// A [`Perimeter`] for `space`, of the largest size that is [affordable](Self::afford).
    /// It is reused and cached only if the space has a [`Backward::table_key`].
    ///
    /// # Errors
    /// If a limit stops the build.
    ///
    /// # Panics
    /// If the space has a `cost` of its own.
    pub fn perimeter<S: Packed + Backward + Shareable>(
        &self,
        space: &S,
    ) -> Result<Perimeter, StopReason> {
        self.perimeter_of(space, self.perimeter_bytes(space.table_key().as_deref()))
    }

    /// [`perimeter`](Self::perimeter), in at most `bytes`. Building takes a quarter as much again.
    /// The estimates depend on nothing but the space and `bytes`.
    ///
    /// # Errors
    /// If a limit stops the build.
    ///
    /// # Panics
    /// If the space has a `cost` of its own.
    pub fn perimeter_of<S: Packed + Backward + Shareable>(
        &self,
        space: &S,
        bytes: usize,
    ) -> Result<Perimeter, StopReason> {
        assert!(has_unit_costs::<S>(), "a perimeter counts moves, so each must cost 1");
        let bytes = bytes.max(64);
        let spec = spec(space.table_key().as_deref(), bytes);
        let table = self.table(&spec, &|monitor| build::build(space, bytes, monitor))?;
        let layout = Layout::read(&table).expect("a table's checksum vouches for its layout");
        Ok(Perimeter { table, layout })
    }

    fn perimeter_bytes(&self, key: Option<&str>) -> usize {
        let spec = |bits: u32| [spec(key, 1 << bits)];
        let fits = |&bits: &u32| spec(bits)[0].peak_bytes() <= self.memory_limit() / 8 * 7;
        let most = (LEAST_BITS..=MOST_BITS).rev().find(fits).unwrap_or(LEAST_BITS);
        let steps = (LEAST_BITS..most.saturating_sub(1)).step_by(STEP_BITS as usize);
        let earned = steps.chain([most]).rev().find(|&bits| self.is_earned(&spec(bits)));
        1 << earned.unwrap_or(LEAST_BITS)
    }
}

fn spec(key: Option<&str>, bytes: usize) -> Spec {
    Spec {
        key: key.map(|key| format!("perimeter v1 {bytes} {key}")),
        bytes: Layout::BYTES..=bytes,
        scratch: bytes / 4,
        // Only whole layers go in, so a large table is seldom near full. To price it as full would
        // keep a search waiting several times as long as the build takes.
        work: (4 * bytes as u64).min(bytes as u64 / 2 + (1 << 23)),
        is_filed: true,
    }
}

impl Perimeter {
    pub(crate) const NAME: &str = "perimeter";

    /// Every state within this many moves of a goal is in the table.
    #[must_use]
    pub fn depth(&self) -> u64 {
        self.layout.depth.into()
    }

    #[inline(always)]
    fn distance(&self, hash: u64) -> u64 {
        let (byte, shift) = self.layout.outer(hash);
        match self.table[byte] >> shift & 3 {
            0 if self.layout.is_whole => NO_SOLUTION,
            3 => self.depth().saturating_sub(1 + u64::from(self.table[self.layout.inner(hash)])),
            code => (self.depth() + 1).saturating_sub(code.into()),
        }
    }
}

impl<S: Packed> Heuristic<S> for Perimeter {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, ()) {
        (self.distance(hash_of(key_of(space, state))), ())
    }

    #[inline(always)]
    fn prefetches(&self) -> bool {
        true
    }

    #[inline(always)]
    fn prefetch(&self, space: &S, _: &(), _: &S::Move, child: &S::State) -> u64 {
        let hash = hash_of(key_of(space, child));
        scattered::prefetch(&self.table, self.layout.outer(hash).0);
        hash
    }

    #[inline(always)]
    fn update_prefetched(
        &self,
        _: &S,
        _: &(),
        _: &S::Move,
        _: &S::State,
        _: u64,
        hash: u64,
    ) -> (u64, ()) {
        (self.distance(hash), ())
    }
}

impl fmt::Debug for Perimeter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Perimeter").field(&self.layout).finish()
    }
}
