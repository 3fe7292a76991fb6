//! Square boards of one-character cells, on one line or a row to a line.
//!
//! A board's lines are all taken before any is judged, so a bad board is reported once.

use super::{Ahead, Input, InputError, Line, Word};

/// A row of a list has at most this many words: a spaced 16 x 16 board and its solution.
const MOST_LISTED_WORDS: usize = 520;

/// A square board, as [`Input::grid`] reads it.
#[derive(Clone, Debug)]
pub struct Grid {
    cells: Vec<u8>,
    lines: Vec<Line>,
    /// The words before the board, where it is on one line.
    skipped_words: usize,
}

impl Grid {
    /// The cells row by row, each one of the [`Syntax`](super::Syntax)'s symbols.
    #[must_use]
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// An error that points at the cell with this index.
    pub fn error(&self, cell: usize, message: impl Into<String>) -> InputError {
        let width = self.cells.len() / self.lines.len();
        let line = &self.lines[(cell / width).min(self.lines.len() - 1)];
        let place = match fields(line, width) {
            Some(fields) => {
                let before = fields[..cell % width].iter().map(|field| field.len() + 1);
                return line.error_at(before.sum(), message);
            }
            None => {
                line.words().skip(self.skipped_words).flat_map(Word::characters).nth(cell % width)
            }
        };
        match place {
            Some(place) => place.error(message),
            None => line.error(message),
        }
    }
}

/// A spreadsheet's row of `width` fields, if some are empty.
fn fields(line: &Line, width: usize) -> Option<Vec<&str>> {
    let is_short = |field: &&str| unquoted(field).len() <= 1;
    let split = |mark| line.drawn().split(mark).take(width + 2).collect::<Vec<_>>();
    let marks = [',', ';', '\t'].into_iter().filter(|_| size(line.words()) < width);
    marks.map(split).find(|fields| fields.len() == width && fields.iter().all(is_short))
}

fn unquoted(field: &str) -> &str {
    field.trim_matches([' ', '"'])
}

fn size<'a>(words: impl IntoIterator<Item = Word<'a>>) -> usize {
    words.into_iter().map(|word| word.text().chars().count()).sum()
}

impl Input {
    /// Reads the `side` x `side` board that begins with the line `first`, in the cells that were
    /// [expected](Self::expect). Blank lines and rules between its rows are skipped.
    ///
    /// # Errors
    /// If there are too few rows, a row has the wrong length, or a character is not a cell.
    pub fn grid(&mut self, first: Line, side: usize) -> Result<Grid, InputError> {
        let side = side.max(1);
        if size(first.words()) >= 2 * side {
            return self.grid_on_one_line(first, side);
        }
        let lines = self.sheet_rows(&first, side).unwrap_or_else(|| self.rows(first, side));
        let mut cells = Vec::new();
        for line in &lines {
            match (self.syntax.empty_field, fields(line, side)) {
                (Some(empty), Some(fields)) => {
                    self.push_cells(line.words(), &mut Vec::new())?;
                    let cell = |field| self.syntax.cell(unquoted(field).chars().next()?);
                    cells.extend(fields.into_iter().map(|field| cell(field).unwrap_or(empty)));
                }
                _ => {
                    self.push_cells(line.words(), &mut cells)?;
                    check_size(line, line.words(), side, "in this row")?;
                }
            }
        }
        if let Some(last) = lines.last().filter(|_| lines.len() < side) {
            let message = format!("expected {side} rows, but the board ends after {}", lines.len());
            return Err(last.error_at(usize::MAX, message));
        }
        Ok(Grid { cells, lines, skipped_words: 0 })
    }

    fn grid_on_one_line(&mut self, line: Line, side: usize) -> Result<Grid, InputError> {
        let (area, mut cells) = (side.saturating_mul(side), Vec::new());
        let words: Vec<_> = line.words().take(MOST_LISTED_WORDS + 1).collect();
        let mut skipped_words = 0;
        if words.len() > MOST_LISTED_WORDS {
            self.push_cells(line.words(), &mut cells)?;
            check_size(&line, line.words(), area, "on this line")?;
        } else {
            let syntax = self.syntax.clone();
            // Words of one length, so that a row number cannot make up for a missing cell.
            let fits = |run: &[Word<'_>]| {
                run.len() * run[0].text().len() == area
                    && run.iter().all(|word| word.text().len() == run[0].text().len())
                    && run.iter().all(|word| word.text().chars().all(|c| syntax.cell(c).is_some()))
            };
            // Among single cells, an extra one is as likely a slip as a column.
            let may_be_bare = words.len() < area;
            let mut run = self.without_extra_columns(&words, may_be_bare, fits)?;
            if !fits(run)
                && let Some(long) = words.iter().position(|word| word.text().len() * 4 > area * 3)
            {
                run = &words[long..=long];
                if fits(run) {
                    return Err(run[0].error("expected at most a row number before the board"));
                }
            }
            self.push_cells(run.iter().copied(), &mut cells)?;
            check_size(&line, run.iter().copied(), area, "on this line")?;
            skipped_words = words.iter().position(|word| std::ptr::eq(word, &run[0])).unwrap_or(0);
        }
        Ok(Grid { cells, lines: vec![line], skipped_words })
    }

    /// A spreadsheet saves a row of blanks just as it saves a gap between boards. Such lines are
    /// rows if they complete an unbroken run of exactly `side` lines.
    fn sheet_rows(&mut self, first: &Line, side: usize) -> Option<Vec<Line>> {
        self.syntax.empty_field?;
        let blank_row = |input: &Self, number| {
            let gap = input.gaps.iter().find(|gap| gap.number() == number)?;
            fields(gap, side).map(|_| gap.clone())
        };
        let mut rows: Vec<_> =
            (1..first.number()).rev().map_while(|at| blank_row(self, at)).collect();
        rows.push(first.clone());
        let mut taken = Vec::new();
        for number in first.number() + 1.. {
            if rows.len() > side || taken.len() + 1 == side {
                break;
            }
            let is_next = self.peek(Ahead::PastGaps).is_some_and(|line| line.number() == number);
            let line = if is_next { self.line().ok() } else { blank_row(self, number) };
            let Some(line) = line else { break };
            taken.extend(is_next.then(|| line.clone()));
            rows.push(line);
        }
        if rows.len() != side || taken.len() + 1 == side {
            taken.into_iter().rev().for_each(|line| self.put_back(line));
            return None;
        }
        if let Some(kept) = &mut self.kept {
            kept.truncate(kept.len().saturating_sub(taken.len() + 1));
            kept.extend(rows.iter().map(|row| (row.drawn().to_owned(), false)));
        }
        Some(rows)
    }

    /// Takes up to `side` lines that could be rows. A later block of lines is taken whole or not
    /// at all, so a board that lacks a row does not borrow one from the next.
    fn rows(&mut self, first: Line, side: usize) -> Vec<Line> {
        let mut lines = vec![first];
        while lines.len() < side
            && self.is_at_row(Ahead::PastGaps, side)
            && let Ok(line) = self.line()
        {
            lines.push(line);
        }
        if let Some(block) = lines.iter().rposition(Line::follows_gap).filter(|&block| block > 0)
            && self.is_at_row(Ahead::InBlock, side)
        {
            lines.drain(block..).rev().for_each(|line| self.put_back(line));
        }
        lines
    }

    /// Whether the next line is neither a whole board nor the size of the next one.
    fn is_at_row(&mut self, ahead: Ahead, side: usize) -> bool {
        let has_digits = self.syntax.cell('1').is_some();
        self.peek(ahead).is_some_and(|line| {
            let is_size = |word: Word<'_>| word.value().is_some_and(|size: u64| size > 1);
            size(line.words()) < (side.saturating_mul(side) / 2).max(2 * side)
                && (has_digits || !line.words().next().is_some_and(is_size))
        })
    }

    fn push_cells<'a>(
        &self,
        words: impl Iterator<Item = Word<'a>>,
        cells: &mut Vec<u8>,
    ) -> Result<(), InputError> {
        for word in words {
            let before = cells.len();
            cells.extend(word.text().bytes().map_while(|byte| self.syntax.cell(byte.into())));
            if cells.len() - before < word.text().len()
                && let Some(stray) = word.characters().nth(cells.len() - before)
            {
                return Err(stray.expected(self.syntax.legend));
            }
        }
        Ok(())
    }
}

fn check_size<'a>(
    line: &Line,
    words: impl Iterator<Item = Word<'a>> + Clone,
    wanted: usize,
    place: &str,
) -> Result<(), InputError> {
    let found = size(words.clone());
    if found == wanted {
        return Ok(());
    }
    let message = format!("expected {wanted} cells {place}, found {found}");
    Err(match (words.clone().flat_map(Word::characters).nth(wanted), words.last()) {
        (Some(extra), _) => extra.error(message),
        (_, Some(last)) => last.error_after(message),
        _ => line.error(message),
    })
}
