//! The same rules for boards too wide for a bitmask: a flag for each column and diagonal, changed
//! in place.

use tremaux::{InPlace, Shape, StateSpace};

#[derive(Clone, Debug)]
pub(crate) struct WideQueens {
    pub(crate) side: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WideRows {
    /// Each queen's column, from the top row down.
    pub(crate) columns: Vec<u16>,
    /// For the columns, and then for the diagonals in each direction.
    is_attacked: Box<[bool]>,
}

impl WideQueens {
    /// The three lines through a square of the next row.
    fn lines(&self, rows: &WideRows, column: u16) -> [usize; 3] {
        let row = rows.columns.len();
        let column = usize::from(column);
        [column, self.side + row + column, 4 * self.side + row - column]
    }

    fn mark(&self, rows: &mut WideRows, column: u16, is_attacked: bool) {
        for line in self.lines(rows, column) {
            rows.is_attacked[line] = is_attacked;
        }
    }
}

impl StateSpace for WideQueens {
    type State = WideRows;
    type Move = u16;

    fn start(&self) -> WideRows {
        WideRows { columns: Vec::new(), is_attacked: vec![false; 5 * self.side].into() }
    }

    fn is_goal(&self, rows: &WideRows) -> bool {
        rows.columns.len() == self.side
    }

    fn successors(&self, rows: &WideRows, emit: impl FnMut(u16, WideRows)) {
        self.successors_by_copy(rows, emit);
    }

    fn shape(&self) -> Shape {
        Shape::Tree
    }

    fn solution_length(&self) -> Option<usize> {
        Some(self.side)
    }

    fn heap_bytes(&self, rows: &WideRows) -> usize {
        size_of::<u16>() * rows.columns.capacity() + rows.is_attacked.len()
    }
}

impl InPlace for WideQueens {
    type Undo = ();

    fn moves(&self, rows: &WideRows, emit: impl FnMut(u16)) {
        let is_safe =
            |&column: &u16| self.lines(rows, column).iter().all(|&line| !rows.is_attacked[line]);
        (0..self.side as u16).filter(is_safe).for_each(emit);
    }

    fn apply(&self, rows: &mut WideRows, &column: &u16) {
        self.mark(rows, column, true);
        rows.columns.push(column);
    }

    fn undo(&self, rows: &mut WideRows, &column: &u16, (): ()) {
        rows.columns.pop();
        self.mark(rows, column, false);
    }
}
