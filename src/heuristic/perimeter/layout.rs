//! Where a perimeter keeps a state's distance.
//!
//! Nearly all states lie in the last two layers, so the outer table has two bits an entry: one for
//! each of those layers. With both set, the distance is in a small inner table, a byte an entry.

use crate::{Key, Packed, heuristic::NO_SOLUTION};

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) outer_bytes: usize,
    pub(super) inner_bytes: usize,
    /// The distance of the last layer.
    pub(super) depth: u8,
    /// Whether every state that can reach a goal is in the table.
    pub(super) is_whole: bool,
}

impl Layout {
    pub(super) const BYTES: usize = 10;

    pub(super) fn table_bytes(self) -> usize {
        self.outer_bytes + self.inner_bytes + Self::BYTES
    }

    pub(super) fn write(self, table: &mut [u8]) {
        let fields =
            [&(self.inner_bytes as u64).to_le_bytes()[..], &[self.depth, self.is_whole.into()]];
        table[self.outer_bytes + self.inner_bytes..].copy_from_slice(&fields.concat());
    }

    pub(super) fn read(table: &[u8]) -> Option<Self> {
        let (tables, &[inner @ .., depth, is_whole]) =
            table.split_last_chunk::<{ Self::BYTES }>()?;
        let inner_bytes = u64::from_le_bytes(inner).try_into().ok()?;
        let outer_bytes = tables.len().checked_sub(inner_bytes)?;
        Some(Self { outer_bytes, inner_bytes, depth, is_whole: is_whole != 0 })
    }

    /// What `table` says of the state with this hash.
    #[inline(always)]
    pub(super) fn distance(self, table: &[u8], hash: u64) -> u64 {
        let depth = u64::from(self.depth);
        let (byte, shift) = self.outer(hash);
        match table[byte] >> shift & 3 {
            0 if self.is_whole => NO_SOLUTION,
            3 => depth.saturating_sub(1 + u64::from(table[self.inner(hash)])),
            code => (depth + 1).saturating_sub(code.into()),
        }
    }

    /// The byte of a hash's outer entry, and the place of its two bits.
    #[inline(always)]
    pub(super) fn outer(self, hash: u64) -> (usize, u32) {
        let entry = scale(hash, 4 * self.outer_bytes as u64);
        ((entry / 4) as usize, entry as u32 % 4 * 2)
    }

    /// The byte of a hash's inner entry. It holds the distance short of `depth - 1`.
    #[inline(always)]
    pub(super) fn inner(self, hash: u64) -> usize {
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
pub(super) fn key_of<S: Packed>(space: &S, state: &S::State) -> S::Key {
    space.pack(&space.canonicalize(state.clone()))
}

#[inline(always)]
pub(super) fn hash_of(key: impl Key) -> u64 {
    key.pinned_hash()
}
