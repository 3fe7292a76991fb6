//! Measurements in few characters, for tables and axes.

use indicatif::HumanCount;

/// `1.5x`, with this many decimals below 100.
pub(super) fn ratio(ratio: f64, decimals: usize) -> String {
    match ratio {
        ..99.95 => format!("{ratio:.decimals$}x"),
        _ => format!("{}x", HumanCount(ratio.round() as u64)),
    }
}

/// `12.5 ms`.
pub(super) fn seconds(seconds: f64) -> String {
    scaled(seconds * 1e6, &[" µs", " ms", " s"])
}

/// `12.5M`.
pub(super) fn quantity(value: f64) -> String {
    scaled(value, &["", "k", "M", "G", "T"])
}

/// Up to three digits, in the first of `units` that holds them. Each is a thousand of the last.
fn scaled(value: f64, units: &[&str]) -> String {
    if value >= 999.5 && units.len() > 1 {
        return scaled(value / 1e3, &units[1..]);
    }
    let decimals = usize::from(value < 99.95);
    format!("{value:.decimals$}{}", units[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_rounds_up_takes_the_next_unit() {
        let times = [0.0, 12.34e-6, 999.6e-6, 0.099_96, 4000.0].map(seconds);
        assert_eq!(times, ["0.0 µs", "12.3 µs", "1.0 ms", "100 ms", "4000 s"]);
        assert_eq!([999.0, 999_999.0].map(quantity), ["999", "1.0M"]);
        assert_eq!([1.0, 99.96, 12_345.6].map(|it| ratio(it, 1)), ["1.0x", "100x", "12,346x"]);
    }
}
