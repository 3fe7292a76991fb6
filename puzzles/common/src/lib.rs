//! Reading that several of the built-in puzzles share.

pub mod blanks;
pub mod permutation;

use std::ops::RangeInclusive;

use tremaux::plugin::InputError;

/// Reads the `--size` of an instance to generate.
pub fn size(text: &str, range: RangeInclusive<usize>, what: &str) -> Result<usize, InputError> {
    text.trim().parse().ok().filter(|size| range.contains(size)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        InputError::new(format!("the size is {what} from {least} to {most}, not `{text}`"))
    })
}
