//! Which lines are a square board's rows.
//!
//! A row of blanks can look just like a gap: `,,,,,,,,` or `---------`. Such a line is doubtful. The
//! lines around it are counted, and it is a row if they make whole boards only when it is one.

use super::{
    Input,
    error::InputError,
    line::{Line, LineRole, Word},
    queue::Ahead,
};

/// A longer stretch is judged by this many lines.
const LONGEST_STRETCH: usize = 20_000;

/// How many cells a line's words hold. A spreadsheet's `5.0` is one, if all the words are like it.
pub(super) fn cell_count(line: &Line) -> usize {
    match has_decimals(line) {
        true => line.words().count(),
        false => line.words().map(|word| word.text().chars().count()).sum(),
    }
}

/// Whether each word is one digit, perhaps with the `.0` that a spreadsheet adds.
pub(super) fn has_decimals(line: &Line) -> bool {
    line.words().all(|word| matches!(word.text().as_bytes(), [b'0'..=b'9', rest @ ..] if b".0".starts_with(rest)))
}

/// An unbroken stretch of lines, from a board's first row on.
#[derive(Default)]
struct Stretch {
    /// How many lines of the queue it covers.
    length: usize,
    /// How many of those are certainly rows.
    rows: usize,
    doubtful: Vec<Doubtful>,
    /// Whether any row has `-` for a blank, so that a line of dashes could be a row too.
    has_dashes: bool,
}

/// A line that may be a gap or a row of blanks.
struct Doubtful {
    /// Its place in the queue.
    index: usize,
    rows_above: usize,
}

impl Input {
    /// Takes up to `side` lines that could be rows. A later block of lines is taken whole or not
    /// at all, so a board that lacks a row does not borrow one from the next.
    pub(super) fn rows(&mut self, mut first: Line, side: usize) -> Result<Vec<Line>, InputError> {
        if self.queue.syntax.empty_field.is_some() {
            first = self.settle_blank_rows(first, side)?;
        }
        let mut lines = vec![first];
        while lines.len() < side && self.is_at_row(Ahead::PastGaps, side) {
            lines.push(self.line()?);
        }
        if let Some(block) = lines.iter().rposition(Line::follows_gap).filter(|&block| block > 0)
            && self.is_at_row(Ahead::InBlock, side)
        {
            lines.drain(block..).rev().for_each(|line| self.put_back(line));
        }
        Ok(lines)
    }

    fn is_at_row(&mut self, ahead: Ahead, side: usize) -> bool {
        let has_digits = self.queue.syntax.cell('1').is_some();
        let is_size = |word: Word<'_>| word.value().is_some_and(|size: u64| size > 1);
        self.peek(ahead).is_some_and(|line| {
            is_row(line, side) && (has_digits || !line.words().next().is_some_and(is_size))
        })
    }

    /// Decides the doubtful lines of the whole stretch at once, and returns the board's true first row.
    fn settle_blank_rows(&mut self, first: Line, side: usize) -> Result<Line, InputError> {
        let width = first.fields().count();
        let is_blank = |gap: &Line| match cell_count(gap) {
            0 => width >= side && gap.fields().count() == width,
            cells => {
                cells == side && gap.words().all(|word| word.text().bytes().all(|c| c == b'-'))
            }
        };
        let may_be_header = self.may_be_header(&first, side);
        self.put_back(first.clone());
        while let Some(gap) = self.queue.gaps.pop_if(|gap| is_blank(gap)) {
            self.queue.lines.push_front(gap);
        }
        let stretch = self.stretch(side, may_be_header, is_blank);
        let total = stretch.rows + stretch.doubtful.len();
        let is_cut_short = stretch.length == LONGEST_STRETCH;
        let lines = &mut self.queue.lines;
        let are_gaps = (stretch.rows.is_multiple_of(side) || is_cut_short)
            && stretch.doubtful.iter().all(|it| it.rows_above.is_multiple_of(band(side)));
        let is_header = may_be_header && !is_cut_short && total > side && total % side == 1;
        let are_rows = is_header || !are_gaps && (total.is_multiple_of(side) || is_cut_short);
        for &Doubtful { index, .. } in &stretch.doubtful {
            match are_rows && (stretch.has_dashes || cell_count(&lines[index]) == 0) {
                true => lines[index].role = LineRole::BlankRow,
                false => lines[index].narrow(0..0),
            }
        }
        let mut follows_gap = first.follows_gap;
        for line in
            lines.iter_mut().take(stretch.length).filter(|line| line.role != LineRole::Comment)
        {
            line.follows_gap = std::mem::replace(&mut follows_gap, line.role == LineRole::Gap);
        }
        if is_header && lines.get(1).is_some_and(is_markdown_rule) {
            self.line()?;
            self.reading.lines.pop();
        } else if is_header {
            (0..=side).try_for_each(|_| self.line().map(drop))?;
            return Err(first.error(format!(
                "expected {side} rows, found {total}: if this one is a header, put `#` before it"
            )));
        }
        self.line()
    }

    /// Whether the line could be the numbers or the names of the columns.
    fn may_be_header(&self, line: &Line, side: usize) -> bool {
        let counts_from = |from| line.words().map(Word::value).eq((from..from + side).map(Some));
        let is_name =
            |word: Word<'_>| word.text().starts_with(|c| self.queue.syntax.cell(c).is_none());
        counts_from(0) || counts_from(1) || line.has_column_letters() || line.words().any(is_name)
    }

    /// Finds the stretch at the front of the queue. It reads past the first board only if
    /// something in it is doubtful, so a pipe need not wait.
    fn stretch(
        &mut self,
        side: usize,
        is_in_doubt: bool,
        is_blank: impl Fn(&Line) -> bool,
    ) -> Stretch {
        let mut stretch = Stretch::default();
        let mut is_in_doubt = is_in_doubt;
        let mut has_rules = false;
        while stretch.length < LONGEST_STRETCH
            && (stretch.rows < side || is_in_doubt || has_rules && stretch.has_dashes)
            && let Some(line) = self.queue.get(stretch.length)
        {
            let total = stretch.rows + stretch.doubtful.len();
            let is_inside = !total.is_multiple_of(side) && !stretch.rows.is_multiple_of(side);
            match line.role {
                LineRole::Content | LineRole::BlankRow
                    if line.label.is_none() && is_row(line, side) =>
                {
                    stretch.rows += 1;
                    stretch.has_dashes |= line.text().contains('-');
                }
                LineRole::Gap if is_blank(line) => {
                    stretch
                        .doubtful
                        .push(Doubtful { index: stretch.length, rows_above: stretch.rows });
                    is_in_doubt |= cell_count(line) == 0;
                    has_rules |= cell_count(line) > 0;
                }
                LineRole::Gap
                    if is_inside && (cell_count(line) > 0 || total.is_multiple_of(band(side))) => {}
                LineRole::Comment => {}
                _ => break,
            }
            stretch.length += 1;
        }
        stretch
    }
}

/// `|---|---|`, which marks the line above it as a header.
fn is_markdown_rule(line: &Line) -> bool {
    line.role == LineRole::Gap && line.raw().contains('|') && line.raw().contains('-')
}

/// Whether a line is too short to be a whole board.
fn is_row(line: &Line, side: usize) -> bool {
    cell_count(line) < (side.saturating_mul(side) / 2).max(2 * side)
}

/// The rows between one rule and the next, as in a sudoku.
fn band(side: usize) -> usize {
    if side.isqrt().pow(2) == side { side.isqrt() } else { side }
}
