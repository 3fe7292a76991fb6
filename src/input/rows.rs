//! Which lines are a square board's rows.
//!
//! A row of blanks can look just like a gap: `,,,,,,,,` or `---------`. Such lines are rows if the
//! run of lines that they stand in then makes whole boards, and does not without them.

use super::{
    Input,
    error::InputError,
    line::{Line, Role, Word},
    queue::Ahead,
};

/// A longer run is judged by this many lines.
const LONGEST_RUN: usize = 20_000;

/// The cells in a line's words. A spreadsheet's `5.0` is one, if all its numbers are such.
pub(super) fn size(line: &Line) -> usize {
    match has_decimals(line) {
        true => line.words().count(),
        false => line.words().map(|word| word.text().chars().count()).sum(),
    }
}

pub(super) fn has_decimals(line: &Line) -> bool {
    line.words().all(|word| matches!(word.text().as_bytes(), [b'0'..=b'9', rest @ ..] if b".0".starts_with(rest)))
}

/// A run of lines, from a board's first row on.
#[derive(Default)]
struct Run {
    /// How many lines of the queue it covers, and how many of those are certainly rows.
    length: usize,
    rows: usize,
    /// The doubtful lines, by their place in the queue, and how many rows come before each.
    doubtful: Vec<(usize, usize)>,
    has_dashes: bool,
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

    /// Decides the doubtful lines of the whole run at once, and returns the board's true first row.
    fn settle_blank_rows(&mut self, first: Line, side: usize) -> Result<Line, InputError> {
        let width = first.fields().count();
        let is_blank = |gap: &Line| match size(gap) {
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
        let run = self.run(side, may_be_header, is_blank);
        let total = run.rows + run.doubtful.len();
        let is_cut = run.length == LONGEST_RUN;
        let lines = &mut self.queue.lines;
        let are_gaps = (run.rows.is_multiple_of(side) || is_cut)
            && run.doubtful.iter().all(|&(_, rows)| rows.is_multiple_of(band(side)));
        let is_header = may_be_header && !is_cut && total > side && total % side == 1;
        let are_rows = is_header || !are_gaps && (total.is_multiple_of(side) || is_cut);
        for &(index, _) in &run.doubtful {
            match are_rows && (run.has_dashes || size(&lines[index]) == 0) {
                true => lines[index].role = Role::BlankRow,
                false => lines[index].narrow(0..0),
            }
        }
        let mut follows_gap = first.follows_gap;
        for line in lines.iter_mut().take(run.length).filter(|line| line.role != Role::Comment) {
            line.follows_gap = std::mem::replace(&mut follows_gap, line.role == Role::Gap);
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

    /// Column numbers, or names.
    fn may_be_header(&self, line: &Line, side: usize) -> bool {
        let counts_from = |from| line.words().map(Word::value).eq((from..from + side).map(Some));
        let is_name =
            |word: Word<'_>| word.text().starts_with(|c| self.queue.syntax.cell(c).is_none());
        counts_from(0) || counts_from(1) || line.has_column_letters() || line.words().any(is_name)
    }

    /// Reads past the first board only if something in it is doubtful, so a pipe need not wait.
    fn run(&mut self, side: usize, is_in_doubt: bool, is_blank: impl Fn(&Line) -> bool) -> Run {
        let mut run = Run::default();
        let mut is_in_doubt = is_in_doubt;
        let mut has_rules = false;
        while run.length < LONGEST_RUN
            && (run.rows < side || is_in_doubt || has_rules && run.has_dashes)
            && let Some(line) = self.queue.get(run.length)
        {
            let total = run.rows + run.doubtful.len();
            let is_inside = !total.is_multiple_of(side) && !run.rows.is_multiple_of(side);
            match line.role {
                Role::Content | Role::BlankRow if line.label.is_none() && is_row(line, side) => {
                    run.rows += 1;
                    run.has_dashes |= line.text().contains('-');
                }
                Role::Gap if is_blank(line) => {
                    run.doubtful.push((run.length, run.rows));
                    *(if size(line) == 0 { &mut is_in_doubt } else { &mut has_rules }) = true;
                }
                Role::Gap if is_inside && (size(line) > 0 || total.is_multiple_of(band(side))) => {}
                Role::Comment => {}
                _ => break,
            }
            run.length += 1;
        }
        run
    }
}

/// `|---|---|`, which marks the line above it as a header.
fn is_markdown_rule(line: &Line) -> bool {
    line.role == Role::Gap && line.raw().contains('|') && line.raw().contains('-')
}

/// Whether a line is too short to be a whole board.
fn is_row(line: &Line, side: usize) -> bool {
    size(line) < (side.saturating_mul(side) / 2).max(2 * side)
}

/// The rows between one rule and the next, as in a sudoku.
fn band(side: usize) -> usize {
    if side.isqrt().pow(2) == side { side.isqrt() } else { side }
}
