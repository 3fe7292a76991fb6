//! The size of a board, as it is written: `3x4` is three rows of four.

use std::fmt;

use tremaux::plugin::InputError;

use crate::row::MOST_CELLS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

impl Size {
    pub(crate) fn square(side: usize) -> Self {
        Self { rows: side, columns: side }
    }

    /// Reads the form `3x4`.
    pub(crate) fn with_cross(text: &str) -> Option<Self> {
        let (rows, columns) = text.split_once(['x', 'X', '×'])?;
        Some(Self { rows: rows.trim().parse().ok()?, columns: columns.trim().parse().ok()? })
    }

    /// Reads the `--size` of a board to generate.
    pub(crate) fn of_option(text: &str) -> Result<Self, InputError> {
        let size = Self::with_cross(text).or_else(|| text.trim().parse().ok().map(Self::square));
        let size = size.ok_or_else(|| {
            InputError::new(format!("the size is rows x columns, as in 3x4, not `{text}`"))
        })?;
        size.check().map_err(InputError::new)?;
        Ok(size)
    }

    pub(crate) fn cells(self) -> usize {
        self.rows.saturating_mul(self.columns)
    }

    pub(crate) fn check(self) -> Result<(), String> {
        match self.cells() {
            2..=MOST_CELLS => Ok(()),
            _ => Err(format!("a board has 2 to {MOST_CELLS} cells, not {self}")),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}
