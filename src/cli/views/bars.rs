//! Bars for a chart in the terminal, to an eighth of a character.

/// In characters: with a depth and a count beside it, a row fits in 80.
const LONGEST: u128 = 48;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// A bar for `value`, where `largest` gets the longest. Only zero gets none.
pub(in crate::cli) fn bar(value: u64, largest: u64) -> String {
    let eighths = (u128::from(value) * LONGEST * 8).div_ceil(largest.max(value).max(1).into());
    "█".repeat((eighths / 8) as usize) + EIGHTHS[(eighths % 8) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_are_in_proportion_and_none_vanishes() {
        assert_eq!(bar(u64::MAX, u64::MAX), "█".repeat(48));
        assert_eq!(bar(5, 96), "██▌");
        assert_eq!(bar(1, u64::MAX), "▏");
        assert_eq!(bar(0, 0), "");
    }
}
