//! The shade of each named [`Colour`], on a page and in a terminal.

use crate::plugin::Colour;

pub(super) struct Shade {
    pub(super) initial: &'static str,
    /// For CSS.
    pub(super) fill: &'static str,
    /// Whether a label on it must be light.
    pub(super) is_dark: bool,
    /// Of a terminal's 256 colours.
    pub(super) index: u8,
}

pub(super) fn shade(colour: Colour) -> Shade {
    let (initial, fill, is_dark, index) = match colour {
        Colour::Red => ("R", "#d02a2a", true, 160),
        Colour::Blue => ("B", "#2a6fdb", true, 27),
        Colour::Yellow => ("Y", "#ffdd2e", false, 226),
        Colour::Green => ("G", "#128540", true, 28),
        Colour::Orange => ("O", "#ff8c1a", false, 208),
        Colour::Purple => ("P", "#8547c6", true, 92),
        Colour::Cyan => ("C", "#52d3e6", false, 51),
        Colour::Magenta => ("M", "#f582d2", false, 213),
        Colour::Lime => ("L", "#a9e04b", false, 154),
        Colour::Navy => ("N", "#1d2f7a", true, 18),
        Colour::Tan => ("T", "#c29b6c", false, 180),
        Colour::White => ("W", "#ffffff", false, 231),
    };
    Shade { initial, fill, is_dark, index }
}
