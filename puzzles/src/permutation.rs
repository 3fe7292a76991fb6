//! Numbers the ways to put `k` distinct things in `n` places, for `n` up to 64.
//!
//! The rank is a mixed-radix number whose digits say which of the places still free each thing
//! takes. The last thing is the lowest digit, so moving only it keeps ranks close together.

use tremaux::plugin::{InputError, Word};

/// The number of arrangements, if it fits.
pub(crate) fn count(n: usize, k: usize) -> Option<u64> {
    (n - k + 1..=n).try_fold(1_u64, |count, choices| count.checked_mul(choices as u64))
}

/// The bits set in a byte. Portable x86-64 has no instruction for this.
static ONES: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    table
};

#[inline(always)]
pub(crate) fn rank(n: usize, places: impl IntoIterator<Item = u8>) -> u64 {
    let (mut rank, mut taken, mut choices) = (0, 0_u64, n as u64);
    for place in places {
        let below = taken & ((1 << place) - 1);
        let skipped = if n <= 16 {
            (ONES[below as u8 as usize] + ONES[(below >> 8) as u8 as usize]).into()
        } else {
            below.count_ones()
        };
        rank = rank * choices + u64::from(u32::from(place) - skipped);
        taken |= 1 << place;
        choices -= 1;
    }
    rank
}

/// Fills `places` with the arrangement that has this rank.
#[inline(always)]
pub(crate) fn unrank(n: usize, mut rank: u64, places: &mut [u8]) {
    for (index, digit) in places.iter_mut().enumerate().rev() {
        let choices = n - index;
        // A narrow division is several times quicker on many processors.
        (rank, *digit) = match u32::try_from(rank) {
            Ok(narrow) => ((narrow / choices as u32).into(), (narrow % choices as u32) as u8),
            Err(_) => (rank / choices as u64, (rank % choices as u64) as u8),
        };
    }
    // From the back, each digit pushes up the later ones that it does not lie above.
    for index in (0..places.len()).rev() {
        let place = places[index];
        places[index + 1..].iter_mut().for_each(|later| *later += u8::from(*later >= place));
    }
}

/// Whether sorting `items`, which are `0..n` in some order, takes an odd number of swaps.
pub(crate) fn is_odd(items: &[u8]) -> bool {
    let inversions = |(index, item): (usize, &u8)| {
        items[..index].iter().filter(|&earlier| earlier > item).count()
    };
    items.iter().enumerate().map(inversions).sum::<usize>() % 2 == 1
}

/// A uniform shuffle, where `below(n)` is a random number in `0..n`.
pub(crate) fn shuffle(items: &mut [u8], below: &mut dyn FnMut(usize) -> usize) {
    for last in (1..items.len()).rev() {
        items.swap(last, below(last + 1));
    }
}

/// Whether `words` are each number from `first` up, once. A blank stands for 0.
pub(crate) fn is_spelt_by(words: &[Word<'_>], first: u8) -> bool {
    let bit = |&word| 1_u128.checked_shl(value(word)?.checked_sub(first)?.into());
    let found = words.iter().try_fold(0, |found, word| Some(found | bit(word)?));
    found.is_some_and(|found| found.trailing_ones() as usize == words.len())
}

/// The numbers, of which there are at most 64, or the first that spoils a permutation.
pub(crate) fn read(words: &[Word<'_>], first: u8, what: &str) -> Result<Vec<u8>, InputError> {
    let (range, mut numbers) = (first..=first + words.len() as u8 - 1, Vec::new());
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

pub(crate) fn value(word: Word<'_>) -> Option<u8> {
    let is_blank = ["_", "", ".", "*", "-", "x", "X", "b", "B"].contains(&word.text());
    if is_blank { Some(0) } else { word.value() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_list_arrangements_in_lexicographic_order() {
        for (n, k) in [(5, 5), (6, 3), (20, 2), (64, 2), (4, 0)] {
            let mut previous = None;
            for number in 0..count(n, k).unwrap() {
                let mut places = vec![0; k];
                unrank(n, number, &mut places);
                assert!(
                    places
                        .iter()
                        .enumerate()
                        .all(|(i, &p)| usize::from(p) < n && !places[..i].contains(&p))
                );
                assert_eq!(rank(n, places.iter().copied()), number);
                assert!(previous < Some(places.clone()));
                previous = Some(places);
            }
        }
        assert_eq!((count(20, 20), count(21, 21)), (Some(2_432_902_008_176_640_000), None));
    }
}
