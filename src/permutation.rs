//! Numbers the ways to put `k` distinct things in `n` places, for `n` up to 64.
//!
//! The rank is a mixed-radix number whose digits say which of the places still free each thing
//! takes. The last thing is the lowest digit, so moving only it keeps ranks close together.
//!
//! ```
//! use tremaux::permutation::{count, rank, unrank};
//!
//! assert_eq!((count(4, 2), rank(4, [1, 0]), rank(4, [3, 2])), (Some(12), 3, 11));
//! let mut places = [0; 2];
//! unrank(4, 3, &mut places);
//! assert_eq!(places, [1, 0]);
//! ```

/// The number of arrangements of `k` things in `n` places, if it fits.
#[must_use]
pub fn count(n: usize, k: usize) -> Option<u64> {
    (n.saturating_sub(k) + usize::from(k <= n)..=n)
        .try_fold(1_u64, |count, choices| count.checked_mul(choices as u64))
}

/// The bits set in a byte. Portable x86-64 has no instruction for this.
static ONES: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    table
};

/// The rank of an arrangement: the place of each thing in turn, all different and below `n`.
#[inline(always)]
pub fn rank(n: usize, places: impl IntoIterator<Item = u8>) -> u64 {
    let mut rank = 0;
    let mut taken = 0_u64;
    let mut choices = n as u64;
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
pub fn unrank(n: usize, mut rank: u64, places: &mut [u8]) {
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
#[must_use]
pub fn is_odd(items: &[u8]) -> bool {
    let inversions = |(index, item): (usize, &u8)| {
        items[..index].iter().filter(|&earlier| earlier > item).count()
    };
    items.iter().enumerate().map(inversions).sum::<usize>() % 2 == 1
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
        assert_eq!(count(2, 3), Some(0));
        assert_eq!((count(20, 20), count(21, 21)), (Some(2_432_902_008_176_640_000), None));
    }
}
