//! The rules of the sliding-tile puzzle, and the opt-ins that follow from them.

use tremaux::{Backward, Packed, Ranked, Shape, StateSpace, pruning::Learnable};

use crate::board::{Board, Frame, Slide, Word};
use tremaux_common::permutation;

/// A goal that has a name. For any other, see [`Tiles::with_goal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// `1 2 .. n _`, as the toy is sold.
    BlankLast,
    /// `_ 1 2 .. n`, as research papers have it.
    BlankFirst,
    /// A clockwise spiral from the top left, with the blank last: `1 2 3 / 8 _ 4 / 7 6 5`.
    Snail,
}

impl Goal {
    pub(crate) fn tiles(self, rows: usize, columns: usize) -> Vec<u8> {
        let cells = rows * columns;
        let mut order: Vec<_> = (0..cells).collect();
        match self {
            Self::BlankLast => {}
            Self::BlankFirst => order.rotate_left(1),
            // Ring by ring: along the top and down the right, then back by the other two sides.
            Self::Snail => order.sort_by_key(|cell| {
                let row = cell / columns;
                let column = cell % columns;
                let ring = row.min(column).min(rows - 1 - row).min(columns - 1 - column);
                let is_outward = row == ring || column == columns - 1 - ring;
                (ring, if is_outward { row + column } else { 2 * cells - row - column })
            }),
        }
        let mut tiles = vec![0; cells];
        (1..cells as u8).zip(order).for_each(|(tile, cell)| tiles[cell] = tile);
        tiles
    }
}

/// A sliding-tile puzzle, with boards held in `W`.
#[derive(Clone, Debug)]
pub struct Tiles<W = u64> {
    pub(crate) frame: Frame,
    pub(crate) goal: Board<W>,
    start: Board<W>,
}

impl<W: Word> Tiles<W> {
    /// A puzzle from its tiles row by row, with 0 for the blank. Returns `None` unless they are
    /// each number from 0 up once, in whole rows, and few enough for `W`.
    #[must_use]
    pub fn new(columns: usize, tiles: &[u8], goal: Goal) -> Option<Self> {
        let rows = tiles.len().checked_div(columns).filter(|&rows| rows > 0)?;
        Self::with_goal(columns, tiles, &goal.tiles(rows, columns))
    }

    /// As [`new`](Self::new), for a goal that is any arrangement of the same tiles.
    #[must_use]
    pub fn with_goal(columns: usize, tiles: &[u8], goal: &[u8]) -> Option<Self> {
        let cells = tiles.len();
        let fits = (2..=W::CELLS).contains(&cells) && cells.is_multiple_of(columns);
        let is_board = |board: &[u8]| {
            board.len() == cells && (0..cells as u8).all(|tile| board.contains(&tile))
        };
        (fits && is_board(tiles) && is_board(goal)).then(|| Self {
            frame: Frame::new((cells / columns) as u8, columns as u8),
            goal: Board::from_tiles(goal),
            start: Board::from_tiles(tiles),
        })
    }

    pub(crate) fn tiles_of(&self, board: &Board<W>) -> impl Iterator<Item = u8> {
        (0..self.frame.cells()).map(|cell| board.tile(cell))
    }

    /// The cell of each tile.
    pub(crate) fn cells_of(&self, board: &Board<W>) -> [u8; 32] {
        let mut cells = [0; 32];
        (0..).zip(self.tiles_of(board)).for_each(|(cell, tile)| cells[usize::from(tile)] = cell);
        cells
    }
}

impl<W: Word> StateSpace for Tiles<W> {
    type State = Board<W>;
    type Move = Slide;

    const LABELS: usize = 4;

    fn start(&self) -> Board<W> {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, board: &Board<W>) -> bool {
        *board == self.goal
    }

    #[inline(always)]
    fn successors(&self, board: &Board<W>, emit: impl FnMut(Slide, Board<W>)) {
        self.successors_where(board, |_| true, emit);
    }

    #[inline(always)]
    fn successors_where(
        &self,
        board: &Board<W>,
        wanted: impl Fn(&Slide) -> bool,
        mut emit: impl FnMut(Slide, Board<W>),
    ) {
        self.frame.each_neighbour(
            board.blank(),
            #[inline(always)]
            |from, side| {
                let slide = board.slide(from, side);
                if wanted(&slide) {
                    emit(slide, board.after(slide));
                }
            },
        );
    }

    #[inline(always)]
    fn move_label(&self, slide: &Slide) -> Option<usize> {
        Some(slide.side.into())
    }

    #[inline(always)]
    fn labelled_successor(&self, board: &Board<W>, side: usize) -> Option<(Slide, Board<W>)> {
        let slide = board.slide(self.frame.neighbour(board.blank(), side as u8)?, side as u8);
        Some((slide, board.after(slide)))
    }

    fn move_context(&self, board: &Board<W>) -> usize {
        board.blank().into()
    }

    #[inline(always)]
    fn undoes(&self, previous: &Slide, next: &Slide) -> bool {
        next.side == 3 - previous.side
    }

    /// A slide is one swap and moves the blank one step, so the two parities change together.
    /// In a single row or column, tiles cannot pass each other at all.
    fn is_unsolvable(&self) -> bool {
        let [start, goal] =
            [&self.start, &self.goal].map(|board| self.tiles_of(board).collect::<Vec<_>>());
        if self.frame.rows == 1 || self.frame.columns == 1 {
            let order = |tiles: Vec<u8>| tiles.into_iter().filter(|&tile| tile != 0);
            return order(start).ne(order(goal));
        }
        let steps = self.frame.distance(self.start.blank(), self.goal.blank());
        (permutation::is_odd(&start) != permutation::is_odd(&goal)) != (steps % 2 == 1)
    }

    fn shape(&self) -> Shape {
        Shape::Undirected
    }
}

impl<W: Word> Packed for Tiles<W> {
    type Key = W;

    #[inline(always)]
    fn pack(&self, board: &Board<W>) -> W {
        board.tiles
    }

    #[inline(always)]
    fn unpack(&self, tiles: W) -> Board<W> {
        Board::from_word(tiles)
    }
}

impl<W: Word> Ranked for Tiles<W> {
    fn rank_count(&self) -> Option<u64> {
        permutation::count(self.frame.cells().into(), self.frame.cells().into())
    }

    #[inline]
    fn rank(&self, board: &Board<W>) -> u64 {
        permutation::rank(self.frame.cells().into(), self.tiles_of(board))
    }

    #[inline]
    fn unrank(&self, rank: u64) -> Board<W> {
        let tiles = &mut [0; 32][..self.frame.cells().into()];
        permutation::unrank(tiles.len(), rank, tiles);
        Board::from_tiles(tiles)
    }
}

impl<W: Word> Backward for Tiles<W> {
    fn goals(&self, mut emit: impl FnMut(Board<W>)) {
        emit(self.goal);
    }

    #[inline]
    fn predecessors(&self, board: &Board<W>, mut emit: impl FnMut(Slide, Board<W>)) {
        self.successors(board, |Slide { tile, from, to, side }, parent| {
            emit(Slide { tile, from: to, to: from, side: 3 - side }, parent)
        });
    }

    fn table_key(&self) -> Option<String> {
        let rows = self.frame.rows;
        let columns = self.frame.columns;
        let goal = self.goal.tiles;
        Some(format!("tiles v1 {rows}x{columns} in {} bits, goal {goal:?}", 8 * size_of::<W>()))
    }
}

impl<W: Word> Learnable for Tiles<W> {
    fn representatives(&self, mut emit: impl FnMut(Board<W>)) {
        let mut tiles: Vec<_> = (0..self.frame.cells()).collect();
        for _ in 0..tiles.len() {
            emit(Board::from_tiles(&tiles));
            tiles.rotate_right(1);
        }
    }

    /// Sequences of 14 slides prune a little more, but their larger automaton makes the search slower.
    fn longest_sequence(&self) -> usize {
        12
    }

    fn automaton_key(&self) -> String {
        format!("tiles v1 {}x{}", self.frame.rows, self.frame.columns)
    }
}
