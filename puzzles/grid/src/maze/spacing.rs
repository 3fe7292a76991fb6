//! Which characters of a maze are cells.
//!
//! Where the floor has a symbol, spaces only part the cells. Where a space is floor, columns count:
//! the cells are every character, or every second one if the maze is drawn as `# # #`.

use tremaux::plugin::{InputError, Line};

use super::{legend::Legend, size::SizeLine};
use crate::map::{MOST_SIDE, Terrain};

/// The most columns from one cell to the next in a maze that is drawn with spaces between cells.
const WIDEST_PITCH: usize = 4;

/// A line, or a part of one.
pub(super) struct Row<'a> {
    line: &'a Line,
    /// Where `text` begins in the line.
    start: usize,
    text: &'a str,
}

pub(super) struct Spacing {
    pub(super) width: usize,
    /// `None` where the floor has a symbol.
    columns: Option<Columns>,
}

/// Where the cells stand, in a maze that has spaces for floor. All are counted in characters.
struct Columns {
    /// The spaces that every row begins with.
    indent: usize,
    /// The spaces that every row has beyond the last column.
    padding: usize,
    /// From one cell to the next.
    pitch: usize,
}

/// The rows of a maze. They end at line ends, at `/` and at `]`.
pub(super) fn rows<'a>(lines: &'a [Line], legend: &Legend) -> Result<Vec<Row<'a>>, InputError> {
    let is_one_line = lines.len() == 1 && lines[0].text().contains('/');
    let mut rows = Vec::new();
    for line in lines {
        let mut start = 0;
        let ends_row = |c| c == '/' && is_one_line || c == ']' && !legend.has_space_as_floor();
        for text in line.drawn().split(ends_row).take(MOST_SIDE + 2) {
            if legend.has_space_as_floor() || !text.chars().all(parts_cells) {
                rows.push(Row { line, start, text });
            }
            start += text.len() + 1;
        }
    }
    if is_one_line && legend.has_space_as_floor() {
        trim_around_slashes(&mut rows)?;
    }
    match rows.is_empty() {
        true => Err(lines[0].error("expected a drawn maze")),
        false => Ok(rows),
    }
}

/// On one line, a space beside a `/` may be floor or padding. It is padding if every `/` has it.
fn trim_around_slashes(rows: &mut Vec<Row<'_>>) -> Result<(), InputError> {
    rows.pop_if(|row| row.text.trim().is_empty() && row.text.len() < 2);
    let is_padded = |pair: &[Row<'_>]| pair[0].text.ends_with(' ') && pair[1].text.starts_with(' ');
    if rows.windows(2).all(is_padded) {
        for index in 1..rows.len() {
            let before = rows[index - 1].text;
            rows[index - 1].text = before.strip_suffix(' ').unwrap_or(before);
            rows[index].text = &rows[index].text[1..];
            rows[index].start += 1;
        }
    }
    let length = |row: &Row<'_>| row.text.chars().count();
    let has_indent = rows.iter().any(|row| row.text.starts_with(' '));
    match rows.iter().find(|row| has_indent && length(row) != length(&rows[0])) {
        Some(row) => Err(row.error(0, "a space beside `/` could be floor: draw the floor as `.`")),
        None => Ok(()),
    }
}

fn parts_cells(c: char) -> bool {
    matches!(c, ' ' | '\t' | ',' | ';' | '[' | '"' | '\'')
}

impl Row<'_> {
    pub(super) fn error(&self, offset: usize, message: impl Into<String>) -> InputError {
        self.line.error_at(self.start + offset, message)
    }

    pub(super) fn end(&self) -> usize {
        self.text.trim_end().len()
    }

    /// The columns that are not spaces.
    fn symbol_columns(&self) -> impl Iterator<Item = usize> {
        let characters = self.text.trim_end().chars().enumerate();
        characters.filter(|&(_, c)| c != ' ').map(|(column, _)| column)
    }
}

impl Spacing {
    pub(super) fn of(
        rows: &[Row<'_>],
        legend: &Legend,
        size: Option<&SizeLine>,
    ) -> Result<Self, InputError> {
        if !legend.has_space_as_floor() {
            let width = rows[0].text.chars().filter(|&c| !parts_cells(c)).count();
            return Ok(Self { width, columns: None });
        }
        let indent = rows.iter().filter_map(|row| row.symbol_columns().next()).min().unwrap_or(0);
        let end = rows.iter().filter_map(|row| row.symbol_columns().last()).max().unwrap_or(0) + 1;
        let stated_width = size.and_then(|size| size.width(rows.len()));
        // A size settles every doubt: spaces at either side are floor too.
        if let Some(width) = stated_width
            && let Some(pitch) = pitch_for_width(rows, end, width)
        {
            return Ok(Self { width, columns: Some(Columns { indent: 0, padding: 0, pitch }) });
        }
        let pitch = if stated_width == Some(end - indent) { 1 } else { pitch(rows, indent)? };
        let shortest = rows.iter().map(|row| row.text.chars().count()).min().unwrap_or(0);
        let padding = shortest.saturating_sub(end);
        let width = (end - indent).div_ceil(pitch);
        Ok(Self { width, columns: Some(Columns { indent, padding, pitch }) })
    }

    /// Visits each cell of `row`, with its offset.
    pub(super) fn each_cell(
        &self,
        row: &Row<'_>,
        mut visit: impl FnMut(usize, char) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let characters = row.text.trim_end().char_indices();
        if let Some(Columns { indent, pitch, .. }) = self.columns {
            return characters.skip(indent).step_by(pitch).try_for_each(|(at, c)| visit(at, c));
        }
        let inner = row.text.trim_matches(parts_cells);
        if let Some(gap) = inner.find(parts_cells)
            && inner.split(parts_cells).any(|word| word.chars().nth(1).is_some())
        {
            let indent = row.text.len() - row.text.trim_start_matches(parts_cells).len();
            let message = "where the floor has a symbol, a gap is no cell; split rows by `/`";
            return Err(row.error(indent + gap, message));
        }
        characters.filter(|&(_, c)| !parts_cells(c)).try_for_each(|(at, c)| visit(at, c))
    }

    /// Refuses a maze where spaces at the side, if they were floor, would open a way round a wall.
    /// Wider indentation than one cell is taken to be just that.
    pub(super) fn check_margins(
        &self,
        terrain: &[Terrain],
        top: &Row<'_>,
    ) -> Result<(), InputError> {
        let Some(Columns { indent, padding, pitch }) = self.columns else { return Ok(()) };
        let has_two_openings = |x: usize| {
            let column: Vec<_> = terrain.iter().skip(x).step_by(self.width).collect();
            let stretches = column.split(|&&cell| cell == Terrain::Wall);
            stretches.filter(|stretch| !stretch.is_empty()).count() > 1
        };
        let side = if indent == pitch && has_two_openings(0) {
            "begins"
        } else if padding >= pitch && has_two_openings(self.width - 1) {
            "ends"
        } else {
            return Ok(());
        };
        let advice = "draw the floor as `.`, or put the size above the maze";
        Err(top.error(0, format!("every row {side} with a space, which could be floor: {advice}")))
    }

    pub(super) fn note(&self) -> Option<&'static str> {
        let is_spaced = self.columns.as_ref().is_some_and(|columns| columns.pitch > 1);
        is_spaced.then_some("the spaces between the columns of symbols are not read as cells")
    }
}

/// The pitch at which rows with no indentation, whose symbols stop at `end`, have `width` cells.
fn pitch_for_width(rows: &[Row<'_>], end: usize, width: usize) -> Option<usize> {
    let longest = rows.iter().map(|row| row.text.chars().count()).max()?;
    let length_at = |pitch: usize| (width - 1).saturating_mul(pitch).saturating_add(1);
    let holds_all = |pitch| rows.iter().flat_map(Row::symbol_columns).all(|it| it % pitch == 0);
    let is_spaced = |&pitch: &usize| longest > length_at(pitch - 1) && holds_all(pitch);
    let pitch = (2..=WIDEST_PITCH).rev().find(is_spaced).unwrap_or(1);
    (end <= length_at(pitch)).then_some(pitch)
}

/// The columns from one cell to the next. If every symbol stands in every second column, say, the
/// columns between would be open from top to bottom, which no one draws on purpose.
fn pitch(rows: &[Row<'_>], indent: usize) -> Result<usize, InputError> {
    let columns = || rows.iter().flat_map(Row::symbol_columns).map(|column| column - indent);
    let holds_all = |pitch: &usize| columns().all(|column| column % pitch == 0);
    let Some(pitch) = (2..=WIDEST_PITCH).rev().find(holds_all) else { return Ok(1) };
    let has_neighbours = |row: &Row<'_>| {
        let mut pairs = row.symbol_columns().zip(row.symbol_columns().skip(1));
        pairs.any(|(left, right)| right - left == pitch)
    };
    // One column, or just the start and the goal, has no walls to show a spacing.
    if columns().all(|column| column == 0) || columns().count() <= 2 {
        Ok(1)
    } else if rows.iter().any(has_neighbours) {
        Ok(pitch)
    } else {
        let message = "the spaces could be floor, or could part the cells: draw the floor as `.`";
        Err(rows[0].error(0, message))
    }
}
