//! Square boards of one-character cells, on one line or a row to a line.
//!
//! A board's lines are all taken before any is judged, so a bad board is reported once.

use std::cmp::Ordering;

use super::{
    Input,
    error::InputError,
    line::{Line, Word},
    rows::{cell_count, has_decimals},
    syntax::Syntax,
};

/// A row of a list has at most this many words: a spaced 16 x 16 board and its solution.
const MOST_LISTED_WORDS: usize = 520;

/// A square board, as [`Input::grid`] reads it.
#[derive(Clone, Debug)]
pub struct Grid {
    cells: Vec<u8>,
    /// Each line, with the offset of each of its cells. There are none if its characters are the cells.
    rows: Vec<(Line, Vec<usize>)>,
}

/// Where a board's cells stand among the fields of a table's row.
#[derive(Clone, Copy)]
struct Fields {
    /// How many each row has, or 0 if the line is not a row.
    count: usize,
    /// How many empty ones come before the cells.
    skipped: usize,
}

impl Fields {
    fn exactly(count: usize) -> Self {
        Self { count, skipped: 0 }
    }
}

impl Grid {
    /// The cells row by row, each one of the [`Syntax`]'s symbols.
    #[must_use]
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// An error that points at the cell with this index.
    pub fn error(&self, cell: usize, message: impl Into<String>) -> InputError {
        let width = self.cells.len() / self.rows.len();
        let (line, places) = &self.rows[(cell / width).min(self.rows.len() - 1)];
        let character = || line.words().flat_map(Word::characters).nth(cell % width);
        let place = places.get(cell % width).copied().or_else(|| Some(character()?.start));
        line.error_at(place.map_or(0, |place| place - line.span.start), message)
    }

    fn push(
        &mut self,
        syntax: &Syntax,
        line: Line,
        width: usize,
        fields: Fields,
    ) -> Result<(), InputError> {
        let before = self.cells.len();
        let empty = syntax.empty_field.unwrap_or(0);
        let words = cell_words(syntax, &line, width, fields);
        for word in words.iter().flatten() {
            let cell = word.text().chars().next().map_or(Some(empty), |c| syntax.cell(c));
            self.cells.push(cell.ok_or_else(|| word.expected(syntax.legend))?);
        }
        for word in line.words().take_while(|_| words.is_none()) {
            let before = self.cells.len();
            self.cells.extend(word.text().bytes().map_while(|byte| syntax.cell(byte.into())));
            let read = self.cells.len() - before;
            if let Some(stray) =
                (read < word.text().len()).then(|| word.characters().nth(read)).flatten()
            {
                return Err(stray.expected(syntax.legend));
            }
        }
        let found = self.cells.len() - before;
        if found != width {
            let place = if fields.count > 0 { "in this row" } else { "on this line" };
            let message = format!("expected {width} cells {place}, found {found}");
            return Err(match line.words().flat_map(Word::characters).nth(width) {
                Some(extra) if found > width => extra.error(message),
                _ => line.error_at(usize::MAX, message),
            });
        }
        let places = words.iter().flatten().map(|word| word.start).collect();
        self.rows.push((line, places));
        Ok(())
    }
}

/// A word for each cell, where they are a table's fields or numbers such as `5.0`.
fn cell_words<'a>(
    syntax: &Syntax,
    line: &'a Line,
    width: usize,
    fields: Fields,
) -> Option<Vec<Word<'a>>> {
    let Fields { count, skipped } = fields;
    // A line may hold millions of words, and is then reported by its characters.
    let has_decimals = has_decimals(line) && cell_count(line) / 2 <= width;
    let is_cell =
        |field: &Word<'_>| field.text().len() <= 1 || has_decimals && !field.text().contains(' ');
    let fields = (syntax.empty_field.is_some() && cell_count(line) < width)
        .then(|| line.fields().take(count.saturating_add(1)).collect::<Vec<_>>());
    let fields = fields.filter(|fields| fields.len() == count && fields.iter().all(is_cell));
    let cells = fields.map(|fields| fields[skipped..skipped + width].to_vec());
    cells.or_else(|| has_decimals.then(|| line.words().collect()))
}

/// Finds the cells in a table that may have empty columns at its sides, as a comma after each row makes.
fn table_fields(lines: &[Line], side: usize) -> Result<Fields, InputError> {
    let count = lines[0].fields().count();
    if count <= side || lines.iter().any(|line| line.fields().count() != count) {
        return Ok(Fields::exactly(side));
    }
    let filled = lines.iter().flat_map(|line| line.fields().enumerate());
    let filled = filled.filter(|(_, field)| !field.text().is_empty()).map(|(column, _)| column);
    let first = filled.clone().min().unwrap_or(0);
    let last = filled.max().unwrap_or(0);
    let fewest_skipped = (last + 1).saturating_sub(side);
    let most_skipped = first.min(count - side);
    match fewest_skipped.cmp(&most_skipped) {
        Ordering::Equal => Ok(Fields { count, skipped: fewest_skipped }),
        // The cells span too many columns, and each row will be reported as it is.
        Ordering::Greater => Ok(Fields::exactly(side)),
        Ordering::Less => Err(lines[0].error(format!(
            "expected {side} fields, found {count}: the empty column at either end could be extra"
        ))),
    }
}

impl Input {
    /// Reads the `side` x `side` board that begins with the line `first`, in the cells that were
    /// [expected](Self::expect). Blank lines and rules between its rows are skipped.
    ///
    /// # Errors
    /// If there are too few rows, a row has the wrong length, or a character is not a cell.
    pub fn grid(&mut self, first: Line, side: usize) -> Result<Grid, InputError> {
        let side = side.max(1);
        let syntax = self.queue.syntax.clone();
        let area = side.saturating_mul(side);
        let mut grid = Grid { cells: Vec::new(), rows: Vec::new() };
        if area > 1
            && cell_words(&syntax, &first, area, Fields::exactly(area))
                .is_some_and(|cells| cells.len() == area)
        {
            return grid.push(&syntax, first, area, Fields::exactly(area)).map(|()| grid);
        }
        if cell_count(&first) >= 2 * side {
            let line = self.board_in_row(first, area)?;
            return grid.push(&syntax, line, area, Fields::exactly(0)).map(|()| grid);
        }
        let lines = self.rows(first, side)?;
        let fields = match syntax.empty_field {
            Some(_) => table_fields(&lines, side)?,
            None => Fields::exactly(side),
        };
        lines.into_iter().try_for_each(|line| grid.push(&syntax, line, side, fields))?;
        match grid.rows.last() {
            Some((last, _)) if grid.rows.len() < side => {
                let message =
                    format!("expected {side} rows, but the board ends after {}", grid.rows.len());
                Err(last.error_at(usize::MAX, message))
            }
            _ => Ok(grid),
        }
    }

    /// The row of a list, without the columns around its board.
    fn board_in_row(&mut self, mut line: Line, area: usize) -> Result<Line, InputError> {
        let syntax = self.queue.syntax.clone();
        line.separators = line.separators.set(":", syntax.cell(':').is_none());
        let words: Vec<_> = line.words().take(MOST_LISTED_WORDS + 1).collect();
        if !(1..=MOST_LISTED_WORDS).contains(&words.len()) {
            return Ok(line);
        }
        // Words of one length, so that a row number cannot make up for a missing cell.
        let fits = |run: &[Word<'_>]| {
            run.len() * run[0].text().len() == area
                && run.iter().all(|word| word.text().len() == run[0].text().len())
                && run.iter().all(|word| word.text().chars().all(|c| syntax.cell(c).is_some()))
        };
        // Among single cells, an extra one is as likely a slip as a column.
        let mut run = self.without_extra_columns(&words, words.len() < area, fits)?;
        if !fits(run)
            && let Some(long) =
                words.iter().position(|word| word.text().len() * 4 > area.saturating_mul(3))
        {
            run = &words[long..=long];
            if fits(run) {
                return Err(run[0].error("expected at most a row number before the board"));
            }
        }
        line.span = run[0].start..run[run.len() - 1].end;
        Ok(line)
    }
}
