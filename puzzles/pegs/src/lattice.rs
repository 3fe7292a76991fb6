//! A board's cells, and which of them are in line.
//!
//! A triangular lattice is held as a square one with a third line, down and to the right. Drawn,
//! each of its rows stands half a cell left of the one above.

/// What is in one cell of a board's rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spot {
    Off,
    Hole,
    Peg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lattice {
    Square,
    Triangular,
}

/// A rectangle of cells, row by row.
pub(crate) struct Board {
    pub(crate) columns: usize,
    pub(crate) spots: Vec<Spot>,
    pub(crate) lattice: Lattice,
}

impl Board {
    /// The row and the column of each hole, empty or not.
    fn holes(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let cells = (0..self.spots.len()).filter(|&cell| self.spots[cell] != Spot::Off);
        cells.map(|cell| (cell / self.columns, cell % self.columns))
    }

    /// How many holes have another one this far down and to the right.
    fn pairs(&self, down: usize, right: isize) -> usize {
        let other = |(row, column): (usize, usize)| {
            let column = column.checked_add_signed(right).filter(|&it| it < self.columns)?;
            self.spots.get((row + down) * self.columns + column)
        };
        self.holes().filter_map(other).filter(|&&spot| spot != Spot::Off).count()
    }

    /// Puts a square drawing on the lattice asked for, or else on the one that it shows.
    pub(crate) fn on(self, lattice: Option<Lattice>) -> Result<Self, &'static str> {
        let is_apart = self.holes().count() > 1 && self.pairs(0, 1) + self.pairs(1, 0) == 0;
        let colours: Vec<_> = self.holes().map(|(row, column)| (row + column) % 2).collect();
        let is_staggered = is_apart
            && colours.iter().min() == colours.iter().max()
            && self.pairs(1, 1) + self.pairs(1, -1) > 0;
        match lattice {
            None | Some(Lattice::Triangular) if is_staggered => {
                Ok(self.sheared(|row, column| (row + column) / 2))
            }
            Some(Lattice::Triangular) if self.pairs(1, -1) > self.pairs(1, 1) => {
                Ok(self.sheared(|row, column| row + column))
            }
            Some(Lattice::Triangular) => Ok(self.sheared(|_, column| column)),
            _ if is_staggered => {
                Err("no two holes are side by side on the square lattice: try --lattice triangular")
            }
            _ if is_apart => Err("no two holes are side by side"),
            None if self.is_triangle() => Err(
                "a triangle may have jumps along its long side: give --lattice triangular, or square",
            ),
            _ => Ok(self),
        }
    }

    /// The triangular board that has each hole in a new column.
    fn sheared(&self, new_column: fn(usize, usize) -> usize) -> Self {
        let places = self.holes().map(|(row, column)| new_column(row, column));
        let first = places.clone().min().unwrap_or(0);
        let last = places.max().unwrap_or(0);
        let columns = last - first + 1;
        let mut spots = vec![Spot::Off; self.spots.len() / self.columns * columns];
        for (row, column) in self.holes() {
            spots[row * columns + new_column(row, column) - first] =
                self.spots[row * self.columns + column];
        }
        Self { columns, spots, lattice: Lattice::Triangular }
    }

    /// Whether the rows grow by a hole each, or shrink, as a triangle's do.
    fn is_triangle(&self) -> bool {
        let rows = self.spots.chunks(self.columns);
        let lengths = rows.map(|row| row.iter().filter(|&&spot| spot != Spot::Off).count());
        self.columns > 2
            && (lengths.clone().eq(1..=self.columns) || lengths.rev().eq(1..=self.columns))
    }
}
