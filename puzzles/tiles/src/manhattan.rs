//! Each tile needs at least its distance home, and a slide changes one tile's distance.

use tremaux::Heuristic;

use crate::{Board, Slide, Tiles, Word};

/// The sum of the tiles' distances from their goal cells.
#[derive(Clone, Debug)]
pub struct Manhattan {
    /// By tile and cell. Zero for the blank.
    distances: [[u8; 32]; 32],
}

impl Manhattan {
    /// The heuristic for this puzzle's size and goal.
    #[must_use]
    pub fn new<W: Word>(puzzle: &Tiles<W>) -> Self {
        Self::towards(puzzle, &puzzle.goal)
    }

    /// The same towards any board, such as the start.
    #[must_use]
    pub fn towards<W: Word>(puzzle: &Tiles<W>, target: &Board<W>) -> Self {
        let mut distances = [[0; 32]; 32];
        for (home, tile) in (0..).zip(puzzle.tiles_of(target)).filter(|&(_, tile)| tile != 0) {
            distances[usize::from(tile)] =
                std::array::from_fn(|cell| puzzle.frame.distance(cell as u8, home));
        }
        Self { distances }
    }

    #[inline(always)]
    fn distance(&self, tile: u8, cell: u8) -> u32 {
        self.distances[usize::from(tile % 32)][usize::from(cell % 32)].into()
    }
}

impl<W: Word> Heuristic<Tiles<W>> for Manhattan {
    type Memo = u32;

    fn is_incremental(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        true
    }

    #[inline(always)]
    fn estimate(&self, _: &Tiles<W>, board: &Board<W>) -> (u64, u32) {
        // Cells beyond the board read as blanks, so the loop can have a fixed length.
        let total = (0..W::CELLS as u8).map(|cell| self.distance(board.tile(cell), cell)).sum();
        (u64::from(total), total)
    }

    #[inline(always)]
    fn update(&self, _: &Tiles<W>, before: &u32, slide: &Slide, _: &Board<W>) -> (u64, u32) {
        let total =
            before + self.distance(slide.tile, slide.to) - self.distance(slide.tile, slide.from);
        (total.into(), total)
    }
}
