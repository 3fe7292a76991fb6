//! How each contender is drawn. Only about twelve colours can be told apart, so each further twelve
//! also get other dashes and another marker.

use plotters::style::{Color, HSLColor, RGBColor};

/// Each is legible on white and on near black.
const PALETTE: [u32; 12] = [
    0x3B7DD8, 0xE8710A, 0x1E9E6A, 0xD93A49, 0x9A62D6, 0x9C6B43, 0xE268B8, 0x15AEC4, 0xB5A100,
    0x8A919C, 0x6DB52E, 0x5B5FE8,
];

#[derive(Clone, Copy)]
pub(super) enum Marker {
    Dot,
    Triangle,
    Cross,
    Ring,
}

/// How one contender is drawn. The number is its place in the roster.
#[derive(Clone, Copy)]
pub(super) struct Series(pub(super) usize);

impl Series {
    fn group(self) -> usize {
        self.0 / PALETTE.len()
    }

    /// Each contender has a colour of its own, which lets a style sheet find this contender's marks.
    pub(super) fn colour(self) -> RGBColor {
        const GOLDEN_RATIO: f64 = 0.618_033_988_75;
        if let Some(value) = PALETTE.get(self.0) {
            let [_, red, green, blue] = value.to_be_bytes();
            return RGBColor(red, green, blue);
        }
        let lightness = 0.38 + (self.group() as f64 * GOLDEN_RATIO).fract() * 0.2;
        let (red, green, blue) =
            HSLColor((self.0 as f64 * GOLDEN_RATIO).fract(), 0.7, lightness).rgb();
        RGBColor(red, green, blue)
    }

    /// The colour as `plotters` writes it.
    pub(super) fn hex(self) -> String {
        let RGBColor(red, green, blue) = self.colour();
        format!("#{red:02X}{green:02X}{blue:02X}")
    }

    /// For `stroke-dasharray`: solid, dashes, dots, and then a dash with more and more dots.
    pub(super) fn dashes(self) -> String {
        match self.group() {
            0 => "none".to_owned(),
            1 => "7 4".to_owned(),
            2 => "2 3".to_owned(),
            group => "9 3".to_owned() + &" 2 3".repeat((group - 2).min(8)),
        }
    }

    pub(super) fn marker(self) -> Marker {
        [Marker::Dot, Marker::Triangle, Marker::Cross, Marker::Ring][self.group() % 4]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn hundreds_of_contenders_have_a_colour_each() {
        assert_eq!((0..300).map(|index| Series(index).hex()).collect::<HashSet<_>>().len(), 300);
    }
}
