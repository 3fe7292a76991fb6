//! Where a table keeps each coset's distance.
//!
//! A table has a row for each class of corners, and in it an entry for each arrangement of the
//! edges. Nearly all cosets are about equally far from solved, so an entry has two bits: 1 or 2 for
//! that far above a base distance, 3 for farther, and 0 for the base or less. After its entries, a
//! row has the least distance of each block of them, which stands in for a 0. The base is the last
//! byte of the table.

use std::array::from_fn;

use super::{
    classes::Class,
    coordinates::{COORDINATES, Coordinates},
    coset::{Coset, Edges, SLICES},
    cubies::EDGES,
};

/// The classes of corners under the 16 symmetries.
pub(super) const ROWS: usize = 9_930;
pub(super) const ENTRIES_PER_BLOCK: usize = 64;
/// Entries are scanned a word at a time.
pub(super) const ENTRIES_PER_WORD: usize = 32;

/// How much a table sees of the edges. Each but the first sees where the middle slice's are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    Corners,
    Slice,
    /// With the flips of the slice's edges.
    FourFlips,
    /// With the flips of the other edges.
    EightFlips,
    AllFlips,
}

impl Detail {
    /// The smallest first.
    pub(super) const ALL: [Self; 5] =
        [Self::Corners, Self::Slice, Self::FourFlips, Self::EightFlips, Self::AllFlips];

    /// What a table's key calls it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Corners => "corners",
            Self::Slice => "slice",
            Self::FourFlips => "4-flips",
            Self::EightFlips => "8-flips",
            Self::AllFlips => "12-flips",
        }
    }

    /// The slots whose flips it sees, if the slice's edges are in `slice_mask`.
    fn watched_slots(self, slice_mask: u16) -> u16 {
        match self {
            Self::Corners | Self::Slice => 0,
            Self::FourFlips => slice_mask,
            Self::EightFlips => !slice_mask % (1 << EDGES),
            Self::AllFlips => (1 << (EDGES - 1)) - 1,
        }
    }

    pub(super) fn flip_bits(self) -> u32 {
        self.watched_slots(0b1111).count_ones()
    }

    pub(super) fn entries_per_row(self) -> usize {
        if self == Self::Corners { 1 } else { SLICES << self.flip_bits() }
    }

    /// The part of a row that holds entries.
    pub(super) fn entry_bytes(self) -> usize {
        self.entries_per_row().next_multiple_of(ENTRIES_PER_WORD) / 4
    }

    pub(super) fn row_bytes(self) -> usize {
        self.entry_bytes() + self.entries_per_row().div_ceil(ENTRIES_PER_BLOCK)
    }

    pub(super) fn table_bytes(self) -> usize {
        ROWS.saturating_mul(self.row_bytes()).saturating_add(1)
    }
}

/// For each mask of six bits, and each six bits: those under the mask, side by side.
static GATHERED: [[u8; 64]; 64] = {
    let mut gathered = [[0; 64]; 64];
    let mut index = 64;
    while index < 64 * 64 {
        let mask = index / 64;
        let bits = index % 64;
        let higher = gathered[mask / 2][bits / 2];
        gathered[mask][bits] = if mask % 2 == 1 { 2 * higher + bits as u8 % 2 } else { higher };
        index += 1;
    }
    gathered
};

/// The slots whose flips a table sees, where the slice's edges are in one set of slots.
#[derive(Clone, Copy)]
pub(super) struct Watched {
    /// The first six slots, and the other six.
    low: u8,
    high: u8,
    low_count: u8,
}

impl Watched {
    fn new(slots: u16) -> Self {
        let low = (slots % 64) as u8;
        Self { low, high: (slots / 64) as u8, low_count: low.count_ones() as u8 }
    }

    /// The watched flips, side by side.
    #[inline(always)]
    pub(super) fn pack(self, flips: u16) -> usize {
        let gathered =
            |mask: u8, bits: u16| GATHERED[usize::from(mask % 64)][usize::from(bits % 64)];
        usize::from(gathered(self.low, flips))
            | usize::from(gathered(self.high, flips / 64)) << self.low_count
    }

    /// Flips that [`pack`](Self::pack) to `packed`.
    #[inline(always)]
    pub(super) fn unpack(self, mut packed: usize) -> u16 {
        let watched = u16::from(self.low) | u16::from(self.high) << 6;
        let mut slots = watched;
        let mut flips = 0;
        while slots != 0 {
            flips |= (packed as u16 % 2) << slots.trailing_zeros();
            packed /= 2;
            slots &= slots - 1;
        }
        // An even number of edges are flipped, so a slot that is not watched makes up the difference.
        flips | (flips.count_ones() as u16 % 2) << watched.trailing_ones()
    }
}

/// An entry, counted in pairs of bits from the start of the table.
#[derive(Clone, Copy, Default)]
pub(super) struct Address(u64);

impl Address {
    #[inline(always)]
    pub(super) fn byte(self) -> usize {
        (self.0 / 4) as usize
    }

    /// Where it is in its byte.
    #[inline(always)]
    pub(super) fn shift(self) -> u64 {
        self.0 % 4 * 2
    }
}

pub(super) struct Layout {
    pub(super) coordinates: &'static Coordinates,
    pub(super) detail: Detail,
    row_bytes: usize,
    /// The entries from one slice to the next.
    slice_stride: usize,
    /// By slice.
    pub(super) watched: [Watched; SLICES],
}

impl Layout {
    pub(super) fn new(detail: Detail) -> Self {
        let coordinates = &*COORDINATES;
        let slots = |slice| detail.watched_slots(coordinates.projection.slice_mask(slice as u16));
        Self {
            coordinates,
            detail,
            row_bytes: detail.row_bytes(),
            slice_stride: detail.entries_per_row() / SLICES,
            watched: from_fn(|slice| Watched::new(slots(slice))),
        }
    }

    /// Where a slice's entries begin in a row.
    #[inline(always)]
    pub(super) fn first_entry(&self, slice: u16) -> usize {
        usize::from(slice) * self.slice_stride
    }

    #[inline(always)]
    pub(super) fn address(&self, coset: &Coset) -> Address {
        self.address_in(self.coordinates.classes.of(&coset.corners), &coset.edges)
    }

    /// The address of a coset whose corners' class is known.
    #[inline(always)]
    pub(super) fn address_in(&self, class: Class, edges: &Edges) -> Address {
        let Edges { flips, slice } =
            self.coordinates.after_symmetry.edges(edges, class.symmetry.into());
        let entry = self.first_entry(slice) + self.watched[usize::from(slice)].pack(flips);
        Address(4 * (usize::from(class.number) * self.row_bytes) as u64 + entry as u64)
    }

    /// The byte of the table that holds the least distance in an entry's block.
    #[cold]
    pub(super) fn block_byte(&self, address: Address) -> usize {
        let in_row = address.byte() % self.row_bytes;
        address.byte() - in_row + self.detail.entry_bytes() + 4 * in_row / ENTRIES_PER_BLOCK
    }
}
