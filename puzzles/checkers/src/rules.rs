//! The board never changes: a state is only the king's place and a bit for each captured square,
//! so a jump is made and taken back in constant time, however large the board.

use tremaux::{InPlace, Shape, StateSpace};

pub(crate) const LIGHT: u8 = b'-';
pub(crate) const EMPTY: u8 = b'+';
pub(crate) const KING: u8 = b'K';
pub(crate) const OPPONENT: u8 = b'o';

pub(crate) const SIDES: std::ops::RangeInclusive<usize> = 4..=4096;
/// Ordered so that the squares they lead to are in reading order.
pub(crate) const DIAGONALS: [Diagonal; 4] = [
    Diagonal { down: -1, right: -1 },
    Diagonal { down: -1, right: 1 },
    Diagonal::DOWN_LEFT,
    Diagonal::DOWN_RIGHT,
];

/// What one step along a diagonal adds to the row and to the column.
#[derive(Clone, Copy)]
pub(crate) struct Diagonal {
    down: i16,
    right: i16,
}

impl Diagonal {
    pub(crate) const DOWN_LEFT: Self = Self { down: 1, right: -1 };
    pub(crate) const DOWN_RIGHT: Self = Self { down: 1, right: 1 };
}

/// A board on which one king must capture every opponent in a single turn.
#[derive(Clone, Debug)]
pub struct Checkers {
    pub(crate) side: usize,
    /// The symbols at the start, row by row.
    pub(crate) cells: Vec<u8>,
    pub(crate) kings: Vec<Square>,
    pub(crate) opponents: usize,
}

/// A square of the board, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Square {
    pub(crate) row: u16,
    pub(crate) column: u16,
}

/// One capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Jump {
    pub(crate) from: Square,
    pub(crate) to: Square,
}

/// How far the turn has got.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    /// From the moving king's first square to where it is now, once one has moved.
    king: Option<Jump>,
    captures: usize,
    /// A bit for each dark square.
    captured: Box<[u64]>,
}

impl Square {
    pub(crate) fn at(index: usize, side: usize) -> Self {
        Self { row: (index / side) as u16, column: (index % side) as u16 }
    }

    pub(crate) fn index(self, side: usize) -> usize {
        usize::from(self.row) * side + usize::from(self.column)
    }

    /// The square `steps` along a diagonal, if it is on the board.
    #[inline(always)]
    pub(crate) fn along(self, way: Diagonal, steps: i16, side: usize) -> Option<Self> {
        let row = self.row.wrapping_add_signed(way.down * steps);
        let column = self.column.wrapping_add_signed(way.right * steps);
        (usize::from(row.max(column)) < side).then_some(Self { row, column })
    }
}

impl Jump {
    pub(crate) fn over(self) -> Square {
        let Self { from, to } = self;
        Square { row: (from.row + to.row) / 2, column: (from.column + to.column) / 2 }
    }
}

impl Checkers {
    /// The board with these symbols, which have been checked.
    pub(crate) fn of(side: usize, cells: Vec<u8>) -> Self {
        let kings = squares_with(&cells, side, KING).collect();
        let opponents = cells.iter().filter(|&&cell| cell == OPPONENT).count();
        Self { side, cells, kings, opponents }
    }

    /// The symbol on a square at the start.
    #[inline(always)]
    pub(crate) fn at(&self, square: Square) -> u8 {
        self.cells[square.index(self.side)]
    }

    /// The symbol on a square now.
    #[inline(always)]
    pub(crate) fn symbol(&self, turn: &Turn, square: Square) -> u8 {
        let (word, bit) = self.bit(square);
        match (turn.king, self.at(square)) {
            (Some(king), _) if square == king.to => KING,
            (Some(king), _) if square == king.from => EMPTY,
            (_, OPPONENT) if turn.captured[word] & bit != 0 => EMPTY,
            (_, symbol) => symbol,
        }
    }

    #[inline(always)]
    fn bit(&self, square: Square) -> (usize, u64) {
        let index =
            usize::from(square.row) * self.side.div_ceil(2) + usize::from(square.column / 2);
        (index / 64, 1 << (index % 64))
    }

    #[inline(always)]
    fn toggle(&self, turn: &mut Turn, jump: &Jump) {
        let (word, bit) = self.bit(jump.over());
        turn.captured[word] ^= bit;
    }
}

pub(crate) fn squares_with(cells: &[u8], side: usize, symbol: u8) -> impl Iterator<Item = Square> {
    (0..).zip(cells.chunks(side)).flat_map(move |(row, cells)| {
        let found = (0..).zip(cells).filter(move |&(_, &cell)| cell == symbol);
        found.map(move |(column, _)| Square { row, column })
    })
}

impl StateSpace for Checkers {
    type State = Turn;
    type Move = Jump;

    fn start(&self) -> Turn {
        let words = (self.side * self.side.div_ceil(2)).div_ceil(64);
        Turn { king: None, captures: 0, captured: vec![0; words].into() }
    }

    fn is_goal(&self, turn: &Turn) -> bool {
        turn.captures == self.opponents
    }

    fn successors(&self, turn: &Turn, emit: impl FnMut(Jump, Turn)) {
        self.successors_by_copy(turn, emit);
    }

    fn shape(&self) -> Shape {
        Shape::Graded
    }

    fn solution_length(&self) -> Option<usize> {
        Some(self.opponents)
    }

    fn heap_bytes(&self, turn: &Turn) -> usize {
        size_of_val(&*turn.captured)
    }
}

impl InPlace for Checkers {
    type Undo = ();

    #[inline]
    fn moves(&self, turn: &Turn, mut emit: impl FnMut(Jump)) {
        let movers =
            turn.king.as_ref().map_or(&self.kings[..], |king| std::slice::from_ref(&king.to));
        for &from in movers {
            for to in DIAGONALS.into_iter().filter_map(|way| from.along(way, 2, self.side)) {
                let jump = Jump { from, to };
                if self.symbol(turn, jump.over()) == OPPONENT && self.symbol(turn, to) == EMPTY {
                    emit(jump);
                }
            }
        }
    }

    #[inline]
    fn apply(&self, turn: &mut Turn, jump: &Jump) {
        self.toggle(turn, jump);
        turn.king = Some(Jump { to: jump.to, ..turn.king.unwrap_or(*jump) });
        turn.captures += 1;
    }

    #[inline]
    fn undo(&self, turn: &mut Turn, jump: &Jump, (): ()) {
        self.toggle(turn, jump);
        turn.captures -= 1;
        turn.king =
            turn.king.filter(|_| turn.captures > 0).map(|king| Jump { to: jump.from, ..king });
    }
}
