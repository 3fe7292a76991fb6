//! The pegs are a bitboard, row by row, so every jump in one direction is found at once by two
//! shifts. A jump is an exclusive-or of three bits.

use tremaux::{Packed, Shape, StateSpace};

use crate::{
    bits::{Bits, cells_of, set_of},
    lattice::{Board, Lattice, Spot},
    symmetry::Symmetry,
};

/// A peg solitaire board, to be cleared down to one peg. A state is the set of pegs.
#[derive(Clone, Debug)]
pub struct Pegs<W = u64> {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) holes: W,
    /// The holes in which the last peg may stand.
    pub(crate) finishes: W,
    start: W,
    pub(crate) lattice: Lattice,
    /// Along a row, a column and the triangular lattice's diagonal: the step between cells, and
    /// the first of each three holes.
    lines: [(usize, W); 3],
    symmetry: Symmetry<W>,
}

/// One peg's jump over another, between cells counted row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    pub(crate) from: u8,
    pub(crate) to: u8,
}

impl<W: Bits> Pegs<W> {
    /// From a rectangle that fits `W` and has a peg, and the hole to finish in, if there is one.
    pub(crate) fn of(board: &Board, finish: Option<usize>) -> Self {
        let &Board { columns, ref spots, lattice } = board;
        let rows = spots.len() / columns;
        let cells = 0..spots.len();
        let is_hole = |cell| spots.get(cell).is_some_and(|&spot| spot != Spot::Off);
        let line = |step: usize, width: usize| {
            let firsts = cells.clone().filter(|cell| cell % columns + width < columns);
            let firsts = firsts.filter(|cell| (0..3).all(|along| is_hole(cell + along * step)));
            // A board of two rows or fewer could otherwise shift by more than `W` holds.
            (if 2 * step < spots.len() { step } else { 0 }, set_of(firsts))
        };
        let diagonal =
            if lattice == Lattice::Square { (0, W::zero()) } else { line(columns + 1, 2) };
        let holes = set_of(cells.clone().filter(|&cell| is_hole(cell)));
        let finishes = finish.map_or(holes, |cell| W::one() << cell);
        Self {
            rows,
            columns,
            holes,
            finishes,
            start: set_of(cells.clone().filter(|&cell| spots[cell] == Spot::Peg)),
            lattice,
            lines: [line(1, 2), line(columns, 0), diagonal],
            symmetry: Symmetry::keeping([holes, finishes], rows, columns, lattice),
        }
    }

    /// Number the diagonals 0, 1, 2, 0, 1, 2 in each direction. A jump changes the parity of the
    /// pegs on all three, so whether two of them agree never changes. A triangular lattice has
    /// jumps along one direction of diagonals, which leaves the other.
    fn class(&self, pegs: W) -> [bool; 4] {
        let mut is_odd = [[false; 3]; 2];
        for (row, column) in cells_of(pegs).map(|cell| (cell / self.columns, cell % self.columns)) {
            is_odd[0][(row + column) % 3] ^= true;
            is_odd[1][(row + 2 * column) % 3] ^= self.lattice == Lattice::Square;
        }
        let [[a, b, c], [d, e, f]] = is_odd;
        [a == b, b == c, d == e, e == f]
    }

    /// The holes in which the position class allows the last peg to stand.
    pub(crate) fn possible_finishes(&self) -> W {
        let class = self.class(self.start);
        set_of(cells_of(self.holes).filter(|&cell| self.class(W::one() << cell) == class))
    }

    /// The row and the column in which a hole is drawn.
    pub(crate) fn drawn_place(&self, cell: usize) -> (usize, usize) {
        let staggered = |cell: usize| 2 * (cell % self.columns) + self.rows - cell / self.columns;
        let column = match self.lattice {
            Lattice::Square => cell % self.columns,
            Lattice::Triangular => staggered(cell)
                .saturating_sub(cells_of(self.holes).map(staggered).min().unwrap_or(0)),
        };
        (cell / self.columns, column)
    }

    pub(crate) fn drawn_size(&self) -> (usize, usize) {
        let ends = cells_of(self.holes).map(|cell| self.drawn_place(cell).1 + 1);
        (self.rows, ends.fold(self.columns, usize::max))
    }

    /// How far the pegs lie from the board's middle, but no more than the jumps that remain. Every
    /// solution is as long as any other, so this only ranks states: it keeps a beam's pegs together.
    pub(crate) fn spread(&self) -> impl Fn(&W) -> u64 + use<W> {
        let (rows, columns) = self.drawn_size();
        let from_middle = |at: usize, length: usize| (2 * at + 1).abs_diff(length).pow(2) as u64;
        // Staggered rows are further apart than their half-cell columns.
        let stretch = if self.lattice == Lattice::Square { 1 } else { 3 };
        let places = (0..self.rows * self.columns).map(|cell| self.drawn_place(cell));
        let weights: Vec<_> = places
            .map(|(row, column)| stretch * from_middle(row, rows) + from_middle(column, columns))
            .collect();
        let weigh = move |pegs: W| cells_of(pegs).map(|cell| weights[cell]).sum::<u64>();
        let mean = 1 + weigh(self.holes) / u64::from(self.holes.count_ones());
        move |&pegs| (weigh(pegs) / mean).min(pegs.count_ones().saturating_sub(1).into())
    }
}

impl<W: Bits> StateSpace for Pegs<W> {
    type State = W;
    type Move = Jump;

    fn start(&self) -> W {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, &pegs: &W) -> bool {
        !(pegs & self.finishes).is_zero() && (pegs & (pegs - W::one())).is_zero()
    }

    #[inline(always)]
    fn successors(&self, &pegs: &W, mut emit: impl FnMut(Jump, W)) {
        for (step, firsts) in self.lines {
            if firsts.is_zero() {
                continue;
            }
            let three = W::one() | W::one() << step | W::one() << (2 * step);
            // A peg in the middle hole, and in just one of the outer two.
            for first in cells_of(firsts & pegs >> step & (pegs ^ pegs >> (2 * step))) {
                let near = first as u8;
                let far = (first + 2 * step) as u8;
                let is_forward = !(pegs >> first & W::one()).is_zero();
                let (from, to) = if is_forward { (near, far) } else { (far, near) };
                emit(Jump { from, to }, pegs ^ three << first);
            }
        }
    }

    fn is_unsolvable(&self) -> bool {
        (self.possible_finishes() & self.finishes).is_zero()
    }

    fn shape(&self) -> Shape {
        Shape::Graded
    }

    fn solution_length(&self) -> Option<usize> {
        Some(self.start.count_ones() as usize - 1)
    }

    #[inline(always)]
    fn canonicalize(&self, pegs: W) -> W {
        self.symmetry.least_image(pegs)
    }

    fn symmetry_keeps_depth(&self) -> bool {
        true
    }
}

impl<W: Bits> Packed for Pegs<W> {
    type Key = W;

    #[inline(always)]
    fn pack(&self, pegs: &W) -> W {
        *pegs
    }

    #[inline(always)]
    fn unpack(&self, key: W) -> W {
        key
    }
}
