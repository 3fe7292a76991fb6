//! Which lines are one maze.

use tremaux::plugin::{Ahead, Input, InputError, Line, Syntax};

use super::{
    legend::{may_be_end, may_be_wall},
    size::SizeLine,
};
use crate::moving_ai;

/// Titles and rules are told by the usual cells alone. With every symbol, few words would be left.
const USUAL_CELLS: Syntax = Syntax::cells("#@X.SGE", "");
const SYNTAX: Syntax = USUAL_CELLS.exact_cells("ABP").titles(is_title);

pub(super) struct Block {
    pub(super) size: Option<SizeLine>,
    /// At least one.
    pub(super) lines: Vec<Line>,
}

fn is_title(line: &Line) -> bool {
    let could_be_row = || {
        let mut marks = line.text().chars().filter(|&c| !may_be_wall(c) && !" .01".contains(c));
        marks.clone().count() <= 2 && marks.all(may_be_end)
    };
    !moving_ai::is_query(line) && USUAL_CELLS.is_prose(line) && !could_be_row()
}

pub(super) fn read(input: &mut Input) -> Result<Block, InputError> {
    input.expect(SYNTAX);
    let mut first = input.line()?;
    let mut size = SizeLine::read(&first).filter(|size| !size.could_be_row());
    if size.is_some() {
        if input.peek(Ahead::PastGaps).is_none() {
            return Err(first.error("expected a drawn maze below this size"));
        }
        first = input.line()?;
    }
    let is_one_line = first.text().contains('/') && !is_query_with_words(&first);
    let mut lines = if is_one_line { vec![first] } else { rows_from(input, first)? };
    // A row of zeros and ones looks like coordinates, but a maze has letters for its ends.
    let has_letters = || lines.iter().any(|line| line.text().contains(char::is_alphabetic));
    let is_coordinates = moving_ai::is_query(&lines[0]) && !is_matrix(&lines) && !has_letters();
    if is_coordinates || is_query_with_words(&lines[0]) {
        let message = "expected a drawn maze; for coordinates, name a map with --map FILE";
        return Err(lines[0].error(message));
    }
    if size.is_none() && lines.len() > 1 && lines[0].text().len() < lines[1].text().len() {
        size = SizeLine::read(&lines[0]).filter(|size| size.gives_height(lines.len() - 1));
        lines.drain(..usize::from(size.is_some()));
    }
    if lines.iter().any(has_other_walls) {
        let rules = lines.iter().take_while(|line| is_stars(line)).count();
        lines.drain(..rules);
    }
    let blank_rows = lines.iter().take_while(|line| line.text().is_empty()).count();
    if size.is_none() && lines.get(blank_rows).is_some_and(|top| is_outer_wall(top, &lines)) {
        lines.drain(..blank_rows);
    }
    Ok(Block { size, lines })
}

/// The lines of the maze that has `first` as its first line of symbols.
fn rows_from(input: &mut Input, first: Line) -> Result<Vec<Line>, InputError> {
    let mut style = Style::default();
    style.learn_from(&first);
    let mut lines = input.take_gaps_above(|gap| style.has_row(gap, &first));
    let mut last = first.clone();
    lines.push(first);
    let is_next_size = |line: &Line| SizeLine::read(line).is_some_and(|it| !it.could_be_row());
    loop {
        let is_row = |gap: &Line| {
            style.has_row(gap, &last) && (is_stars(gap) || !is_closed_by(&last, &lines))
        };
        let line = match input.take_gap_below(is_row) {
            Some(gap) => gap,
            None if input.peek(Ahead::InBlock).is_none_or(is_next_size) => return Ok(lines),
            None => input.line()?,
        };
        style.learn_from(&line);
        if !line.text().is_empty() {
            last = line.clone();
        }
        lines.push(line);
    }
}

/// What the rows so far show about a maze. It decides which gaps are rows.
#[derive(Default)]
struct Style {
    has_floor_symbol: bool,
    has_other_walls: bool,
}

impl Style {
    fn learn_from(&mut self, line: &Line) {
        let text = line.text();
        // A lone dot may be Pac-Man's goal.
        let is_dotted = text.contains('.')
            && (text.matches('.').count() > 1 || text.contains(['S', 'G', 'E', 's', 'g', 'e']));
        self.has_floor_symbol |= is_dotted || text.contains(['0', '1']);
        self.has_other_walls |= has_other_walls(line);
    }

    /// Whether `gap` is a row, of spaces or of stars, above or below the row `beside` it.
    fn has_row(&self, gap: &Line, beside: &Line) -> bool {
        !self.has_other_walls && is_stars(gap) || !self.has_floor_symbol && is_open_row(gap, beside)
    }
}

/// Whether `gap` is a row of floor: spaces that span the row `beside` it.
fn is_open_row(gap: &Line, beside: &Line) -> bool {
    let width = beside.drawn().trim_end().chars().count();
    gap.drawn().bytes().all(|byte| byte == b' ') && gap.drawn().len() >= width
}

/// Whether `last` closes a maze that has its start and its goal.
fn is_closed_by(last: &Line, lines: &[Line]) -> bool {
    let ends = lines.iter().flat_map(|line| line.text().matches(may_be_end));
    is_outer_wall(last, lines) && ends.count() >= 2
}

/// Whether `row` is a wall from one side of the maze to the other. Spaces beyond such a wall could
/// not be reached, so they are left to part one maze from the next.
fn is_outer_wall(row: &Line, lines: &[Line]) -> bool {
    let indent = |line: &Line| line.drawn().len() - line.drawn().trim_start().len();
    let end = |line: &Line| line.drawn().trim_end().chars().count();
    let symbols = row.text().chars().filter(|&c| c != ' ');
    // In a maze that is drawn as `# # #`, no two symbols touch.
    let is_spaced = |line: &Line| line.text().split(' ').all(|word| word.chars().count() <= 1);
    let is_unbroken =
        || !row.text().contains(' ') || !row.text().contains("  ") && lines.iter().all(is_spaced);
    let spans = |line: &Line| {
        line.text().is_empty() || indent(row) <= indent(line) && end(line) <= end(row)
    };
    symbols.clone().count() > 2
        && symbols.clone().all(may_be_wall)
        && is_unbroken()
        && lines.iter().all(spans)
}

fn is_stars(line: &Line) -> bool {
    line.text().contains('*') && line.text().chars().all(|c| "* \t,;".contains(c))
}

/// Whether `line` has walls that are not stars. In its maze, a line of stars is a rule.
fn has_other_walls(line: &Line) -> bool {
    line.text().contains(['#', '%', '@'])
}

/// Whether the lines are several rows of zeros and ones.
fn is_matrix(lines: &[Line]) -> bool {
    let is_binary = |line: &Line| line.words().all(|word| matches!(word.text(), "0" | "1"));
    lines.len() > 1 && lines.iter().all(is_binary)
}

/// A scenario's row or its `version` line, whose words are longer than a maze's cells.
fn is_query_with_words(line: &Line) -> bool {
    moving_ai::is_query(line)
        && line.words().any(|word| word.text().matches(char::is_alphabetic).count() > 2)
}
