//! The two operations on a state of bytes: a move, and a look-up of every byte in a small table.
//! Where the processor has AVX2, each takes a few instructions for 32 slots.

use crate::code::twisted;

/// For each slot, the slot that it takes its value from, and what is added to that.
pub(super) struct Step<const N: usize> {
    pub(super) sources: [u8; N],
    pub(super) added: [u8; N],
}

/// A symmetry: a step, and then a new name for each value of each set.
pub(super) struct RenamingStep<const N: usize> {
    pub(super) step: Step<N>,
    /// In rows of 16, which is as far as a shuffle reaches.
    pub(super) table: Vec<[u8; 16]>,
}

/// For each slot, what its values are counted by.
pub(super) struct Layout<const N: usize> {
    /// Twists wrap around at this value. Pieces from it on have no orientation.
    pub(super) moduli: [u8; N],
    /// Where the slot's set begins in a [`RenamingStep::table`].
    pub(super) offsets: [u8; N],
}

/// Values are below 64, and `N` is a multiple of 32.
#[derive(Clone, Copy, Debug)]
pub(super) enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
}

impl Instructions {
    pub(super) fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new() {
            return Self::Avx2(simd);
        }
        Self::Portable
    }

    /// Runs `work`, compiled for these instructions as far as it is inlined.
    #[inline(always)]
    pub(super) fn compiled<T>(self, work: impl FnOnce(Self) -> T) -> T {
        match self {
            Self::Portable => work(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => simd.vectorize(
                #[inline(always)]
                move || work(Self::Avx2(simd)),
            ),
        }
    }

    #[inline(always)]
    pub(super) fn turn<const N: usize>(
        self,
        state: &[u8; N],
        step: &Step<N>,
        moduli: &[u8; N],
    ) -> [u8; N] {
        match self {
            Self::Portable => turn(state, step, moduli),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => simd.vectorize(
                #[inline(always)]
                move || avx2::turn(simd, state, step, moduli),
            ),
        }
    }

    /// A [`turn`](Self::turn), after which each value is replaced by the entry of `table` that is
    /// that far past its slot's offset.
    #[inline(always)]
    pub(super) fn turn_and_rename<const N: usize>(
        self,
        state: &[u8; N],
        RenamingStep { step, table }: &RenamingStep<N>,
        Layout { moduli, offsets }: &Layout<N>,
    ) -> [u8; N] {
        match self {
            Self::Portable => {
                let turned = turn(state, step, moduli);
                let table = table.as_flattened();
                std::array::from_fn(|slot| table[usize::from(turned[slot] + offsets[slot])])
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => simd.vectorize(
                #[inline(always)]
                move || avx2::rename(simd, &avx2::turn(simd, state, step, moduli), offsets, table),
            ),
        }
    }
}

#[inline(never)]
fn turn<const N: usize>(state: &[u8; N], step: &Step<N>, moduli: &[u8; N]) -> [u8; N] {
    let moved = step.sources.map(|source| state[usize::from(source) % N]);
    std::array::from_fn(|slot| {
        twisted(moved[slot].into(), step.added[slot].into(), moduli[slot].into()) as u8
    })
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::__m256i;

    use pulp::{cast, x86::V3};

    use super::Step;

    #[inline(always)]
    fn block<const N: usize>(bytes: &[u8; N], index: usize) -> __m256i {
        cast(bytes.as_chunks::<32>().0[index])
    }

    /// A shuffle reaches 16 bytes, and gives 0 where an index has its high bit set. So each 16 of
    /// the table are shuffled in turn, with that bit set in all the indices that lie elsewhere.
    #[inline(always)]
    fn look_up(V3 { avx, avx2, .. }: V3, table: &[[u8; 16]], mut indices: __m256i) -> __m256i {
        let mut found = avx._mm256_setzero_si256();
        for &entries in table {
            let within = avx2._mm256_adds_epu8(indices, avx._mm256_set1_epi8(0x70));
            let entries = avx2._mm256_broadcastsi128_si256(cast(entries));
            found = avx2._mm256_or_si256(found, avx2._mm256_shuffle_epi8(entries, within));
            indices = avx2._mm256_sub_epi8(indices, avx._mm256_set1_epi8(16));
        }
        found
    }

    #[inline(always)]
    pub(super) fn turn<const N: usize>(
        simd: V3,
        state: &[u8; N],
        step: &Step<N>,
        moduli: &[u8; N],
    ) -> [u8; N] {
        let avx2 = simd.avx2;
        let mut next = [0; N];
        for (index, next) in next.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let moved = look_up(simd, state.as_chunks().0, block(&step.sources, index));
            let modulus = block(moduli, index);
            let sum = avx2._mm256_add_epi8(moved, block(&step.added, index));
            let twisted = avx2._mm256_min_epu8(sum, avx2._mm256_sub_epi8(sum, modulus));
            let is_oriented = avx2._mm256_cmpgt_epi8(modulus, moved);
            *next = cast(avx2._mm256_blendv_epi8(moved, twisted, is_oriented));
        }
        next
    }

    #[inline(always)]
    pub(super) fn rename<const N: usize>(
        simd: V3,
        state: &[u8; N],
        offsets: &[u8; N],
        table: &[[u8; 16]],
    ) -> [u8; N] {
        let mut next = [0; N];
        for (index, next) in next.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let indices = simd.avx2._mm256_add_epi8(block(state, index), block(offsets, index));
            *next = cast(look_up(simd, table, indices));
        }
        next
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    fn agree<const N: usize>(random: &mut fastrand::Rng) {
        let moduli: [u8; N] = from_fn(|_| random.u8(0..=64));
        let step = Step {
            sources: from_fn(|_| random.u8(..N as u8)),
            added: moduli.map(|modulus| random.u8(..modulus.max(1))),
        };
        let state = from_fn(|_| random.u8(..64));
        let offsets = from_fn(|_| random.u8(..=192));
        let table: [[u8; 16]; 16] = from_fn(|_| from_fn(|_| random.u8(..)));
        let turned: [u8; N] = from_fn(|slot| match state[usize::from(step.sources[slot])] {
            value if value < moduli[slot] => (value + step.added[slot]) % moduli[slot],
            ignored => ignored,
        });
        let renamed =
            from_fn(|slot| table.as_flattened()[usize::from(turned[slot] + offsets[slot])]);
        let symmetry = RenamingStep { step, table: table.to_vec() };
        let layout = Layout { moduli, offsets };
        for instructions in [Instructions::Portable, Instructions::best()] {
            assert_eq!(instructions.turn(&state, &symmetry.step, &moduli), turned);
            assert_eq!(instructions.turn_and_rename(&state, &symmetry, &layout), renamed);
        }
    }

    #[test]
    fn every_instruction_set_does_the_plain_arithmetic() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            agree::<32>(&mut random);
            agree::<64>(&mut random);
        }
    }
}
