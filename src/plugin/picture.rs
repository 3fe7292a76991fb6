//! A state as pieces on a grid, which the host draws in a terminal, in SVG or in a web page.

use std::{ops::Range, sync::Arc};

use super::colour::Colour;

/// Past this, nothing could be made out, and drawing each move would take minutes.
const MOST_CELLS: usize = 1 << 16;
/// A map is drawn only once, and needs only a pixel for each cell.
const MOST_MAP_CELLS: usize = 1 << 24;

/// A drawing of one state, for [`Notation::draw`](super::Notation::draw): a board of square
/// cells, with pieces on it. Rows and columns count from 0, at the top left.
///
/// A picture says what is where, and the host chooses colours and sizes. It also works out what
/// moved, by comparing each picture with the one before, so pieces need no identity.
///
/// ```
/// use tremaux::plugin::{Cell, Picture, Piece, Role};
///
/// fn draw(knight: (usize, usize)) -> Picture {
///     Picture::new(8, 8)
///         .cells(Cell::chequered)
///         .pieces([Piece::disc(knight.0, knight.1).label("N").role(Role::Hero)])
/// }
/// assert_ne!(draw((7, 1)), draw((5, 2)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Picture {
    pub(crate) board: Board,
    pub(crate) pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// Row by row. Empty if the board is too large to draw. Clones share them.
    pub(crate) cells: Arc<Vec<Cell>>,
    /// Whether [`Picture::map`] made it.
    pub(crate) is_map: bool,
    /// The rows and columns in each ruled box.
    pub(crate) boxes: Option<(usize, usize)>,
}

/// One square of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cell {
    /// An ordinary square.
    Light,
    /// A shaded square.
    Dark,
    /// A square with a hole for a piece.
    Hole,
    /// A square that some piece must reach.
    Goal,
    /// No part of the board. Pieces may still be drawn there.
    Outside,
    /// A square that nothing can enter.
    Wall,
}

/// Something on a board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Piece {
    pub(crate) row: usize,
    pub(crate) column: usize,
    pub(crate) look: Look,
}

/// All of a piece but its place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    pub(crate) shape: Shape,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// The cells within those rows and columns, in reading order. Empty if it covers them all.
    pub(crate) cells: Vec<(usize, usize)>,
    pub(crate) label: String,
    pub(crate) role: Role,
    pub(crate) colour: Option<Colour>,
    /// In a line of a state's text, the bytes of the label that the last move changed.
    pub(crate) changed: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Block,
    Disc,
    Text,
    /// A line of a state's text, where the puzzle draws nothing.
    #[cfg(feature = "cli")]
    Line,
}

/// The part that a piece plays, which decides its colour unless it [has its own](Piece::colour).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// An ordinary piece: amber.
    #[default]
    Plain,
    /// The piece or the side that the puzzle is about: red.
    Hero,
    /// The other side: blue.
    Rival,
    /// A piece in its final place: green.
    Home,
    /// A wall or a clue, which never changes: grey.
    Fixed,
}

impl Picture {
    /// An empty board of [light](Cell::Light) cells.
    ///
    /// The host refuses to draw more than 65,536 cells. Such a picture costs nothing to make:
    /// it never calls what it is given for its cells and pieces.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self::empty(rows, columns, false)
    }

    /// An empty board for a piece to find its way across, of up to 4,096 x 4,096 cells. On a large
    /// one, the host draws the route as a line.
    ///
    /// Set the cells once, keep the picture, and add the pieces of each state to a clone of it.
    /// Clones share their cells, so a move then costs the same on a map of any size.
    ///
    /// ```
    /// use tremaux::plugin::{Cell, Picture, Piece};
    ///
    /// let cell = |row, column| if row == 500 && column > 0 { Cell::Wall } else { Cell::Light };
    /// let map = Picture::map(1024, 1024).cells(cell);
    /// let draw = |row, column| map.clone().pieces([Piece::disc(row, column)]);
    /// assert_ne!(draw(0, 0), draw(0, 1));
    /// ```
    pub fn map(rows: usize, columns: usize) -> Self {
        Self::empty(rows, columns, true)
    }

    fn empty(rows: usize, columns: usize, is_map: bool) -> Self {
        let mut board = Board { rows, columns, cells: Arc::default(), is_map, boxes: None };
        if board.is_drawable() {
            board.cells = Arc::new(vec![Cell::Light; rows * columns]);
        }
        Self { board, pieces: Vec::new() }
    }

    /// Sets every cell, from its row and column.
    pub fn cells(mut self, mut cell_at: impl FnMut(usize, usize) -> Cell) -> Self {
        let rows = Arc::make_mut(&mut self.board.cells).chunks_mut(self.board.columns.max(1));
        for (row, cells) in rows.enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                *cell = cell_at(row, column);
            }
        }
        self
    }

    /// Rules the board into boxes of this many rows and columns.
    pub fn boxes(mut self, rows: usize, columns: usize) -> Self {
        self.board.boxes = Some((rows.max(1), columns.max(1)));
        self
    }

    /// Adds pieces. The host refuses to draw a picture with a piece beyond its edge.
    pub fn pieces(mut self, pieces: impl IntoIterator<Item = Piece>) -> Self {
        if self.board.is_drawable() {
            self.pieces.extend(pieces.into_iter().filter(|piece| piece.look.rows > 0));
        }
        self
    }
}

impl Board {
    pub(crate) fn is_drawable(&self) -> bool {
        self.rows.max(1).saturating_mul(self.columns.max(1)) <= self.most_cells()
    }

    pub(crate) fn most_cells(&self) -> usize {
        if self.is_map { MOST_MAP_CELLS } else { MOST_CELLS }
    }
}

#[cfg(feature = "cli")]
impl Look {
    /// Each unbroken run of its cells in a row: the row, the first column, and the length.
    pub(crate) fn runs(&self) -> Vec<(usize, usize, usize)> {
        if self.cells.is_empty() {
            return (0..self.rows).map(|row| (row, 0, self.columns)).collect();
        }
        let runs = self.cells.chunk_by(|&(row, column), &next| next == (row, column + 1));
        runs.map(|run| (run[0].0, run[0].1, run.len())).collect()
    }
}

impl Cell {
    /// The cell of a chessboard at this row and column: light at the top left.
    #[must_use]
    pub fn chequered(row: usize, column: usize) -> Self {
        if row % 2 == column % 2 { Self::Light } else { Self::Dark }
    }
}

impl Piece {
    /// A piece that fills its cells, such as a tile or a car.
    pub fn block(row: usize, column: usize) -> Self {
        Self::new(Shape::Block, row, column)
    }

    /// A block of any shape, from the row and column of each cell that it covers. With no cells,
    /// nothing is drawn.
    ///
    /// ```
    /// use tremaux::plugin::{Colour, Piece};
    ///
    /// let tromino = Piece::polyomino([(2, 0), (3, 0), (3, 1)]).colour(Colour::Green);
    /// assert_eq!(Piece::polyomino([(1, 5), (1, 4)]), Piece::block(1, 4).span(1, 2));
    /// ```
    pub fn polyomino(cells: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        cells.dedup();
        let top = cells.first().map_or(0, |&(row, _)| row);
        let left = cells.iter().map(|&(_, column)| column).min().unwrap_or(0);
        let mut piece = Self::block(top, left);
        let look = &mut piece.look;
        (look.rows, look.columns) = (0, 0);
        for (row, column) in &mut cells {
            (*row, *column) = (*row - top, *column - left);
            look.rows = row.saturating_add(1);
            look.columns = look.columns.max(column.saturating_add(1));
        }
        if cells.len() < look.rows.saturating_mul(look.columns) {
            look.cells = cells;
        }
        piece
    }

    /// A round piece, such as a peg or a chessman.
    pub fn disc(row: usize, column: usize) -> Self {
        Self::new(Shape::Disc, row, column)
    }

    /// A label written on the board itself, such as a digit.
    pub fn text(row: usize, column: usize, label: impl ToString) -> Self {
        Self::new(Shape::Text, row, column).label(label)
    }

    /// Writes a few characters on the piece. A terminal without colour tells pieces apart only
    /// by their labels.
    pub fn label(mut self, label: impl ToString) -> Self {
        self.look.label = label.to_string();
        self
    }

    /// Sets the role, which is otherwise [`Role::Plain`].
    pub fn role(mut self, role: Role) -> Self {
        self.look.role = role;
        self
    }

    /// Gives the piece a colour of its own, in place of its role's.
    pub fn colour(mut self, colour: Colour) -> Self {
        self.look.colour = Some(colour);
        self
    }

    /// Makes the piece cover this many rows and columns, down and to the right.
    pub fn span(mut self, rows: usize, columns: usize) -> Self {
        self.look.cells.clear();
        (self.look.rows, self.look.columns) = (rows.max(1), columns.max(1));
        self
    }

    fn new(shape: Shape, row: usize, column: usize) -> Self {
        let (cells, label, role, colour, changed) = Default::default();
        let look = Look { shape, rows: 1, columns: 1, cells, label, role, colour, changed };
        Self { row, column, look }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_set_row_by_row() {
        use Cell::{Dark, Light};
        let picture = Picture::new(2, 3).cells(Cell::chequered);
        assert_eq!(*picture.board.cells, [Light, Dark, Light, Dark, Light, Dark]);
    }

    #[test]
    fn a_polyomino_is_the_same_wherever_it_stands_and_however_it_is_listed() {
        let here = [(0, 1), (1, 0), (1, 1), (1, 1)];
        let there = [(6, 4), (5, 4), (6, 3)];
        let here = Piece::polyomino(here);
        let there = Piece::polyomino(there);
        assert_eq!((&here.look, there.row, there.column), (&there.look, 5, 3));
        assert_eq!(here.look.cells, [(0, 1), (1, 0), (1, 1)]);
        assert!(Picture::new(2, 2).pieces([Piece::polyomino([])]).pieces.is_empty());
    }

    #[test]
    fn an_oversized_picture_asks_for_nothing() {
        for (rows, columns) in [(257, 256), (usize::MAX, usize::MAX), (0, usize::MAX)] {
            let picture = Picture::new(rows, columns)
                .cells(|_, _| unreachable!())
                .pieces(std::iter::from_fn(|| unreachable!()));
            assert!(!picture.board.is_drawable());
        }
        assert!(Picture::new(256, 256).board.is_drawable());
        assert!(Picture::map(4096, 4096).board.is_drawable());
        assert!(Picture::map(4097, 4096).cells(|_, _| unreachable!()).board.cells.is_empty());
    }
}
