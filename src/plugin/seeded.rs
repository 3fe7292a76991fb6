//! Instances from a seed. People publish seeds, so the numbers are pinned: PCG's XSL RR 128/64 on
//! its default stream, scaled by one multiplication, whatever the machine's word size.

use rand_pcg::{Pcg64, rand_core::Rng};

use super::{InputError, Options, Puzzle};

/// An endless series of solvable instances as text, the same for a `seed` on every machine and in
/// every version. `size` is as for [`Puzzle::generate`].
///
/// Each is an error if the size is not valid, or the puzzle has no generator.
pub fn generate<'a>(
    puzzle: &'a dyn Puzzle,
    size: Option<&'a str>,
    options: &'a Options,
    seed: u64,
) -> impl Iterator<Item = Result<String, InputError>> + 'a {
    let mut below = numbers(seed);
    std::iter::repeat_with(move || {
        puzzle
            .generate(size, options, &mut below)
            .unwrap_or_else(|| Err(InputError::new(format!("{} has no generator", puzzle.name()))))
    })
}

/// A function from `n` to the next number in `0..n`.
pub(crate) fn numbers(seed: u64) -> impl FnMut(usize) -> usize {
    let mut random = Pcg64::new(seed.into(), 0x0a02_bdbf_7bb3_c0a7_ac28_fa16_a64a_bf96);
    move |bound| ((u128::from(random.next_u64()) * bound as u128) >> 64) as usize
}

#[cfg(test)]
mod tests {
    /// The values come from a separate implementation of the published algorithm.
    #[test]
    fn the_numbers_never_change() {
        let mut below = super::numbers(7);
        assert_eq!([1_000_000_000, 1000, 6, 1].map(&mut below), [233847277, 581, 3, 0]);
    }
}
