//! Shuffling and reading permutations, beside the engine's ranking of them.

pub use tremaux::permutation::{count, is_odd, rank, unrank};
use tremaux::plugin::{InputError, Word};

/// A uniform shuffle, where `below(n)` is a random number in `0..n`.
pub fn shuffle(items: &mut [u8], below: &mut dyn FnMut(usize) -> usize) {
    for last in (1..items.len()).rev() {
        items.swap(last, below(last + 1));
    }
}

/// Whether `words` are each number from `first` up, once. A blank stands for 0.
pub fn is_spelt_by(words: &[Word<'_>], first: u8) -> bool {
    let bit = |&word| 1_u128.checked_shl(value(word)?.checked_sub(first)?.into());
    let found = words.iter().try_fold(0, |found, word| Some(found | bit(word)?));
    found.is_some_and(|found| found.trailing_ones() as usize == words.len())
}

/// The numbers, of which there are at most 64, or the first that spoils a permutation.
pub fn read(words: &[Word<'_>], first: u8, what: &str) -> Result<Vec<u8>, InputError> {
    let range = first..=first + words.len() as u8 - 1;
    let mut numbers = Vec::new();
    for &word in words {
        let is_blank = first == 0 && value(word) == Some(0);
        let number = if is_blank { 0 } else { word.number(range.clone(), what)? };
        if numbers.contains(&number)
            && let Some(missing) =
                range.clone().find(|&n| words.iter().all(|&w| value(w) != Some(n)))
        {
            return Err(word.error(format!("{number} appears twice, and {missing} is missing")));
        }
        numbers.push(number);
    }
    Ok(numbers)
}

/// The number that a word stands for, where any of the usual blanks is 0.
pub fn value(word: Word<'_>) -> Option<u8> {
    let is_blank = ["_", "", ".", "*", "-", "x", "X", "b", "B"].contains(&word.text());
    if is_blank { Some(0) } else { word.value() }
}
