//! Two bits for each rank of a space, shared by threads.
//!
//! A rank is unseen (00), in an even layer (01), in an odd layer (10), or done (11). Marking
//! only ever sets bits, so two threads that reach a state at once agree on the result.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::scattered;
use crate::{
    StopReason,
    run::{Lease, Monitor},
};

const RANKS_PER_WORD: u64 = 32;
const WORDS_PER_CHECK: usize = 1 << 20;
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

pub(crate) struct TwoBits {
    words: Vec<AtomicU64>,
    /// Whether the limits allow several threads.
    is_shared: bool,
}

impl TwoBits {
    pub(crate) fn bytes_for(ranks: u64) -> u64 {
        ranks.div_ceil(RANKS_PER_WORD) * 8
    }

    /// Clearing gigabytes takes seconds, so the time limit is checked meanwhile.
    pub(crate) fn new(
        lease: &mut Lease,
        ranks: u64,
        monitor: &Monitor<'_>,
    ) -> Result<Self, StopReason> {
        let len = usize::try_from(ranks.div_ceil(RANKS_PER_WORD)).or(Err(StopReason::Memory))?;
        let mut words = scattered::reserve(lease, len)?;
        while words.len() < len {
            monitor.check()?;
            words.resize_with(len.min(words.len() + WORDS_PER_CHECK), AtomicU64::default);
        }
        Ok(Self { words, is_shared: monitor.threads() > 1 })
    }

    /// Call this before going on under other limits, which may allow more threads.
    pub(crate) fn share_as(&mut self, monitor: &Monitor<'_>) {
        self.is_shared = monitor.threads() > 1;
    }

    pub(crate) fn word_of(rank: u64) -> usize {
        (rank / RANKS_PER_WORD) as usize
    }

    pub(crate) fn words(&self) -> usize {
        self.words.len()
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, rank: u64) {
        scattered::prefetch(&self.words, Self::word_of(rank));
    }

    /// Keeps those of `ranks` that are not seen yet. No branch or address depends on what is
    /// loaded until many have been, so the cache misses overlap.
    #[inline]
    pub(crate) fn retain_unseen(&self, ranks: &mut Vec<u64>) {
        let mut kept = 0;
        for first in (0..ranks.len()).step_by(64) {
            let mut unseen = ranks[first..].iter().take(64).rev().fold(0_u64, |unseen, &rank| {
                let word = self.words[Self::word_of(rank)].load(Relaxed);
                unseen << 1 | u64::from(word >> (rank % RANKS_PER_WORD * 2) & 3 == 0)
            });
            while unseen != 0 {
                ranks[kept] = ranks[first + unseen.trailing_zeros() as usize];
                (kept, unseen) = (kept + 1, unseen & (unseen - 1));
            }
        }
        ranks.truncate(kept);
    }

    /// Sets `bits` in a word, and returns it as it was. One thread does without the slow atomic
    /// instruction.
    #[inline(always)]
    fn set(&self, word: usize, bits: u64) -> u64 {
        let word = &self.words[word];
        if self.is_shared {
            return word.fetch_or(bits, Relaxed);
        }
        let before = word.load(Relaxed);
        word.store(before | bits, Relaxed);
        before
    }

    /// Puts an unseen rank in layer `depth`. Returns false if another thread just did.
    #[inline]
    pub(crate) fn mark(&self, rank: u64, depth: usize) -> bool {
        let bit = 1 << (rank % RANKS_PER_WORD * 2 + depth as u64 % 2);
        self.set(Self::word_of(rank), bit) & bit == 0
    }

    /// The ranks of layer `depth` in one word, which become done.
    #[inline]
    pub(crate) fn take(&self, word: usize, depth: usize) -> impl Iterator<Item = u64> + use<> {
        let bits = self.words[word].load(Relaxed);
        let found = (bits ^ bits >> 1) & bits >> (depth % 2) & LOW_BITS;
        if found != 0 {
            self.set(word, found * 3);
        }
        ranks_in(word, found)
    }

    /// The ranks in one word that are not seen yet.
    #[inline]
    pub(crate) fn unseen(&self, word: usize) -> impl Iterator<Item = u64> + use<> {
        let bits = self.words[word].load(Relaxed);
        ranks_in(word, !(bits | bits >> 1) & LOW_BITS)
    }

    /// Whether a rank is in layer `depth`, or done.
    #[inline]
    pub(crate) fn is_within(&self, rank: u64, depth: usize) -> bool {
        let bit = rank % RANKS_PER_WORD * 2 + depth as u64 % 2;
        self.words[Self::word_of(rank)].load(Relaxed) >> bit & 1 != 0
    }
}

/// The ranks of a word whose low bits are set in `found`.
#[inline(always)]
fn ranks_in(word: usize, mut found: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let offset = (found != 0).then(|| u64::from(found.trailing_zeros() / 2))?;
        found &= found - 1;
        Some(word as u64 * RANKS_PER_WORD + offset)
    })
}
