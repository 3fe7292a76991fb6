//! The line above a maze that gives its size: `5 7`, `5x7` or `5`.

use tremaux::plugin::{InputError, Line};

/// Formats differ on whether the rows or the columns come first, so either order will do.
pub(super) struct SizeLine {
    line: Line,
    first: usize,
    second: Option<usize>,
}

impl SizeLine {
    pub(super) fn read(line: &Line) -> Option<Self> {
        let words = line.words().take(4).flat_map(|word| word.text().split(['x', 'X']));
        let sides = words
            .filter(|word| !word.is_empty())
            .take(3)
            .map(|word| word.parse().ok().filter(|_| word.starts_with(|c| matches!(c, '1'..='9'))));
        match sides.collect::<Option<Vec<usize>>>()?[..] {
            [first] => Some(Self { line: line.clone(), first, second: None }),
            [first, second] => Some(Self { line: line.clone(), first, second: Some(second) }),
            _ => None,
        }
    }

    /// Whether the line could also be a row of a matrix, as `101` and `1 1` could.
    pub(super) fn could_be_row(&self) -> bool {
        match self.second {
            None => self.first.to_string().bytes().all(|digit| digit <= b'1'),
            Some(second) => self.first == 1 && second == 1,
        }
    }

    /// The width that the line gives to a maze of this height, if it gives one.
    pub(super) fn width(&self, height: usize) -> Option<usize> {
        match self.second? {
            second if self.first == height => Some(second),
            second if second == height => Some(self.first),
            _ => None,
        }
    }

    /// A number alone is the count of rows.
    pub(super) fn gives_height(&self, height: usize) -> bool {
        self.second.is_none() && self.first == height
    }

    pub(super) fn check(&self, height: usize, width: usize) -> Result<(), InputError> {
        if self.width(height) == Some(width) || self.gives_height(height) {
            return Ok(());
        }
        Err(self.line.error(format!("the maze below has {height} rows of {width}, not this size")))
    }
}
