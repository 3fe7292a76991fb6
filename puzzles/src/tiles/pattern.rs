//! The simpler puzzle behind an additive table: a few tiles and the blank, where only slides of
//! those tiles cost anything.
//!
//! An entry leaves out the blank and gives each tile's cell a digit of its own. That wastes the
//! entries in which tiles overlap, and makes the entry after a slide one multiplication away.

use tremaux::{Backward, Cost, Ranked, Shape, StateSpace, heuristic::Abstraction};

use super::{Board, Slide, Tiles, Word, board::Frame};
use crate::permutation;

pub(super) const MOST_TILES: usize = 7;

/// The cells of the chosen tiles and then of the blank, a byte each.
type Cells = u64;

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    frame: Frame,
    /// The goal cells of the chosen tiles, then of the blank.
    homes: Vec<u8>,
    /// The real tiles that are read as the chosen ones.
    tiles: Vec<u8>,
    /// How real cells are read: as they are, or mirrored in a diagonal.
    view: [u8; 32],
    /// For each real tile, the value of its digit in an entry; zero if it is not chosen.
    weights: [u32; 32],
}

impl Pattern {
    /// The pattern of the tiles whose goal cells are `homes`. Mirrored, it reads a square board
    /// across a diagonal, which is as far from the goal and shares the same table. The diagonal
    /// must pass through the blank's goal cell; where neither does, nothing is mirrored.
    pub(super) fn new<W: Word>(puzzle: &Tiles<W>, homes: &[u8], is_mirrored: bool) -> Self {
        let frame = puzzle.frame;
        let (side, blank) = (frame.columns, puzzle.goal.blank);
        let across_main = |cell: u8| cell % side * side + cell / side;
        let across_other = |cell: u8| frame.cells() - 1 - across_main(cell);
        let view: [u8; 32] = std::array::from_fn(|cell| match cell as u8 {
            cell if !is_mirrored || cell >= frame.cells() => cell,
            cell if across_main(blank) == blank => across_main(cell),
            cell if across_other(blank) == blank => across_other(cell),
            cell => cell,
        });
        let tiles: Vec<_> =
            homes.iter().map(|&home| puzzle.goal.tile(view[usize::from(home)])).collect();
        let mut weights = [0; 32];
        for (digit, &tile) in (0..).zip(tiles.iter().rev()) {
            weights[usize::from(tile)] = u32::from(frame.cells()).wrapping_pow(digit);
        }
        Self { frame, homes: [homes, &[puzzle.goal.blank]].concat(), tiles, view, weights }
    }
}

#[inline(always)]
fn packed(cells: impl DoubleEndedIterator<Item = u8>) -> Cells {
    cells.rev().fold(0, |word, cell| word << 8 | u64::from(cell))
}

impl StateSpace for Pattern {
    type State = Cells;
    /// The blank's old and new cells, and whether a chosen tile took its place.
    type Move = (u8, u8, bool);

    fn start(&self) -> Cells {
        packed(self.homes.iter().copied())
    }

    fn is_goal(&self, cells: &Cells) -> bool {
        *cells == self.start()
    }

    #[inline(always)]
    fn successors(&self, &cells: &Cells, mut emit: impl FnMut(Self::Move, Cells)) {
        const EACH_BYTE: u64 = u64::MAX / 0xFF;
        let blank_byte = 1 << (8 * self.tiles.len());
        let blank = (cells >> (8 * self.tiles.len())) as u8;
        self.frame.each_neighbour(
            blank,
            #[inline(always)]
            |next| {
                // Cells are below 128, so only a byte that equals `next` stays below 128 here.
                let differs = (cells ^ (EACH_BYTE * u64::from(next))) + EACH_BYTE * 0x7F;
                let tile_byte = (!differs >> 7) & EACH_BYTE & (blank_byte - 1);
                emit(
                    (blank, next, tile_byte != 0),
                    cells ^ ((tile_byte | blank_byte) * u64::from(blank ^ next)),
                );
            },
        );
    }

    #[inline(always)]
    fn cost(&self, _: &Cells, &(.., moves_tile): &Self::Move) -> impl Cost {
        u64::from(moves_tile)
    }

    fn shape(&self) -> Shape {
        Shape::Undirected
    }
}

impl Ranked for Pattern {
    fn rank_count(&self) -> Option<u64> {
        permutation::count(self.frame.cells().into(), self.homes.len())
    }

    #[inline(always)]
    fn rank(&self, cells: &Cells) -> u64 {
        permutation::rank(
            self.frame.cells().into(),
            (0..self.homes.len()).map(|byte| (cells >> (8 * byte)) as u8),
        )
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Cells {
        let mut cells = [0; MOST_TILES + 1];
        permutation::unrank(self.frame.cells().into(), rank, &mut cells[..self.homes.len()]);
        u64::from_le_bytes(cells)
    }
}

impl Backward for Pattern {
    fn goals(&self, mut emit: impl FnMut(Cells)) {
        emit(self.start());
    }

    #[inline(always)]
    fn predecessors(&self, cells: &Cells, mut emit: impl FnMut(Self::Move, Cells)) {
        self.successors(
            cells,
            #[inline(always)]
            |(from, to, moves_tile), parent| emit((to, from, moves_tile), parent),
        );
    }
}

impl<W: Word> Abstraction<Tiles<W>> for Pattern {
    type Space = Self;

    fn space(&self) -> &Self {
        self
    }

    fn key(&self) -> String {
        let homes: Vec<_> = self.homes.iter().map(u8::to_string).collect();
        format!("tiles v1 {}x{} homes {}", self.frame.rows, self.frame.columns, homes.join(" "))
    }

    #[inline]
    fn project(&self, puzzle: &Tiles<W>, board: &Board<W>) -> Cells {
        let cells = puzzle.cells_of(board);
        packed(
            self.tiles
                .iter()
                .chain(&[0])
                .map(|&tile| self.view[usize::from(cells[usize::from(tile)])]),
        )
    }

    fn entry_count(&self) -> Option<u64> {
        u64::from(self.frame.cells()).checked_pow(self.tiles.len() as u32)
    }

    #[inline(always)]
    fn entry(&self, cells: &Cells) -> u32 {
        let digits = (0..self.tiles.len()).map(|byte| u32::from((cells >> (8 * byte)) as u8));
        digits.fold(0, |entry, cell| entry * u32::from(self.frame.cells()) + cell)
    }

    #[inline(always)]
    fn entry_after(&self, _: &Tiles<W>, entry: u32, slide: &Slide, _: &Board<W>) -> u32 {
        let [from, to] =
            [slide.from, slide.to].map(|cell| u32::from(self.view[usize::from(cell % 32)]));
        entry.wrapping_add(
            self.weights[usize::from(slide.tile % 32)].wrapping_mul(to.wrapping_sub(from)),
        )
    }
}
