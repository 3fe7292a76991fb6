//! Colours that belong to a puzzle's pieces. They are names, so that each view can choose the shade.

/// A [piece's own colour](super::Piece::colour). A terminal without colour shows its initial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is its name")]
pub enum Colour {
    Red,
    Blue,
    Yellow,
    Green,
    Orange,
    Purple,
    Cyan,
    Magenta,
    Lime,
    Navy,
    Tan,
    White,
}

impl Colour {
    /// A colour for each of several pieces, counted from 0. They repeat after twelve.
    #[must_use]
    pub fn nth(index: usize) -> Self {
        use Colour::*;
        let all = [Red, Blue, Yellow, Green, Orange, Purple, Cyan, Magenta, Lime, Navy, Tan, White];
        all[index % all.len()]
    }
}
