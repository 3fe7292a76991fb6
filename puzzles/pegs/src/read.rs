//! Reads a board by its name, or as it is drawn. A space can be a cell, so columns matter here.

use tremaux::plugin::{Ahead, Input, InputError, Line, Syntax};

use crate::lattice::{Board, Lattice, Spot};

pub(crate) const MOST_CELLS: usize = 128;
/// A longer line with a `/` is answered without waiting for the next.
const LONGEST_MISTYPED_ROW: usize = 24;

const NAMED: [(&str, &str); 3] = [
    ("english", "##ooo##/##ooo##/ooooooo/ooo.ooo/ooooooo/##ooo##/##ooo##"),
    ("european", "##ooo##/#ooooo#/ooooooo/ooo.ooo/ooooooo/#ooooo#/##ooo##"),
    ("triangle", "    ./   o o/  o o o/ o o o o/o o o o o"),
];
const LEGEND: &str = "`o` (a peg), `.` (a hole), or a space or `#` (off the board)";
/// A board has one symbol for its pegs and one for its holes: the first of these that it uses.
const PEGS: &str = "o+*x1@●";
const HOLES: &str = "._0○";
/// `+`, `*` and `_` are listed as cells so that a row of them is not taken for a rule.
const SYNTAX: Syntax = Syntax::cells("o.#+*_", LEGEND).titles(is_title);

fn is_title(line: &Line) -> bool {
    SYNTAX.is_prose(line) && !is_near_a_name(line)
}

/// Whether the line is a board's name, perhaps misspelt.
fn is_near_a_name(line: &Line) -> bool {
    let mut words = line.words();
    let Some(word) = words.next().filter(|_| words.next().is_none()) else { return false };
    let word = word.text().to_ascii_lowercase();
    NAMED.iter().any(|(name, _)| word.len() < 12 && strsim::osa_distance(&word, name) <= 2)
}

pub(crate) fn board(input: &mut Input, lattice: Option<Lattice>) -> Result<Board, InputError> {
    input.expect(SYNTAX);
    let is_whole = |line: &Line| line.text().contains('/') || SYNTAX.is_prose(line);
    let mut first = input.line()?;
    // Straight above a drawing, `Triangle` is its title.
    if first.text().eq_ignore_ascii_case("triangle")
        && input.peek(Ahead::InBlock).is_some_and(|line| !is_whole(line))
    {
        input.set_title(first.text());
        first = input.line()?;
    }
    if let Some(word) = first.words().next().filter(|_| SYNTAX.is_prose(&first)) {
        let is_named = |(name, _): &&(&str, _)| word.text().eq_ignore_ascii_case(name);
        return match NAMED.iter().find(is_named).filter(|_| is_near_a_name(&first)) {
            Some((_, drawing)) => board(&mut Input::new(drawing), lattice),
            None => Err(word.expected("`english`, `european`, `triangle` or a drawn board")),
        };
    }
    let mut lines = vec![first];
    // An indented row with no hole is no board by itself: a blank line after it is double spacing.
    let is_top_row =
        lines[0].drawn().starts_with([' ', '#']) && !lines[0].text().contains(['.', '/']);
    let is_spaced = |lines: &[Line]| is_top_row && lines[1..].iter().all(Line::follows_gap);
    // A line with `/` is a board of its own, unless it is short enough to be a mistyped row.
    let could_be_row = |line: &Line, beside: &Line| {
        let length = |line: &Line| line.drawn().trim_end().len();
        !line.text().contains('/')
            || !beside.text().contains('/') && length(line) <= 2 * length(beside)
    };
    let joins = |last: &Line, line: &Line| {
        could_be_row(last, line) && could_be_row(line, last) && !SYNTAX.is_prose(line)
    };
    while !(is_whole(&lines[0]) && lines[0].text().len() > LONGEST_MISTYPED_ROW)
        && let ahead = if is_spaced(&lines) { Ahead::PastGaps } else { Ahead::InBlock }
        && input.peek(ahead).is_some_and(|line| joins(&lines[lines.len() - 1], line))
    {
        let line = input.line()?;
        if lines.len() <= MOST_CELLS {
            lines.push(line);
        }
    }
    if let Some(line) = lines.iter().find(|line| is_whole(line)).filter(|_| lines.len() > 1) {
        let message = "this could be a row or a board of its own: set a board apart by blank lines";
        return Err(line.error_at(line.drawn().find('/').unwrap_or(0), message));
    }
    let tabs = |line: &Line| line.drawn().trim_end().matches('\t').count();
    if !lines.iter().any(|line| line.text().contains([',', ';', '\t']))
        && let Some(line) = lines.iter().max_by_key(|line| tabs(line))
        && lines.iter().any(|other| tabs(other) != tabs(line))
    {
        return Err(
            line.error_at(0, "a tab could stand for any number of cells: use spaces or `#`")
        );
    }
    let used = |symbols: &str| {
        let is_used = |symbol: &char| {
            lines.iter().any(|line| line.text().contains([*symbol, symbol.to_ascii_uppercase()]))
        };
        symbols.chars().find(is_used)
    };
    // Without a hole among them, `*****` are more likely a rule than pegs.
    let symbols = used(HOLES).map_or(['o', '.'], |hole| [used(PEGS).unwrap_or('o'), hole]);
    let mut rows = Vec::new();
    for line in &lines {
        push_rows(line, symbols, &mut rows)?;
    }
    let board = rectangle(rows).ok_or_else(|| too_large(&lines[0]))?;
    if !board.spots.contains(&Spot::Peg) {
        return Err(InputError::new("the board has no peg (`o`)"));
    }
    if symbols != ['o', '.'] {
        let [peg, hole] = symbols;
        input.note(&format!("`{peg}` is read as a peg, and `{hole}` as a hole"));
    }
    let board = board.on(lattice).map_err(InputError::new)?;
    if board.spots.len() > MOST_CELLS { Err(too_large(&lines[0])) } else { Ok(board) }
}

fn too_large(line: &Line) -> InputError {
    line.error(format!("a board must fit in a rectangle of {MOST_CELLS} cells, such as 11 x 11"))
}

/// A row's cells, with `None` for a space or an empty field.
type Row = Vec<Option<Spot>>;

fn push_rows(line: &Line, [peg, hole]: [char; 2], rows: &mut Vec<Row>) -> Result<(), InputError> {
    if line.drawn().trim_end().len() > 16 * MOST_CELLS {
        return Err(too_large(line));
    }
    let text = line.drawn().trim_end();
    let splits_fields = |c| matches!(c, ',' | ';' | '\t');
    let has_fields = text.trim_start().trim_end_matches(splits_fields).contains(splits_fields);
    let is_beside_break = |at: usize| {
        text.contains(" / ") && (text[..at].ends_with('/') || text[at..].starts_with(" /"))
    };
    let mut row = Row::new();
    let mut is_field_empty = true;
    for (offset, c) in text.char_indices() {
        let before = row.len();
        match c.to_ascii_lowercase() {
            c if c == peg => row.push(Some(Spot::Peg)),
            c if c == hole => row.push(Some(Spot::Hole)),
            '#' => row.push(Some(Spot::Off)),
            '/' => rows.push(std::mem::take(&mut row)),
            ' ' if !has_fields && !is_beside_break(offset) => row.push(None),
            ',' | ';' | '\t' if is_field_empty => row.push(None),
            ' ' | ',' | ';' | '\t' | '"' | '\'' | '[' | ']' | '|' => {}
            _ => return Err(line.error_at(offset, format!("expected {LEGEND}, found `{c}`"))),
        }
        let is_cell = row.get(before).is_some_and(Option::is_some);
        is_field_empty = splits_fields(c) || c == '/' || is_field_empty && !is_cell;
    }
    rows.push(row);
    Ok(())
}

/// Drops the indentation, and the spaces between cells if every row has them.
fn rectangle(mut rows: Vec<Row>) -> Option<Board> {
    // A line of `#` around a comment is not a row of the board.
    let is_off = |row: &Row| row.iter().all(|&spot| spot == Some(Spot::Off));
    let width = rows.iter().find(|row| !is_off(row)).map_or(0, Vec::len);
    for _ in 0..2 {
        while rows.pop_if(|row| is_off(row) && row.len() != width).is_some() {}
        rows.reverse();
    }
    let drawn = rows.iter().flat_map(|row| (0..row.len()).filter(|&at| row[at].is_some()));
    let first = drawn.clone().min().unwrap_or(0);
    let last = drawn.clone().max().unwrap_or(0);
    let step = if drawn.clone().all(|at| (at - first) % 2 == 0) { 2 } else { 1 };
    let columns = (last - first) / step + 1;
    let spot = |row: &Row, at: usize| row.get(at).copied().flatten().unwrap_or(Spot::Off);
    let spots = rows.iter().flat_map(|row| (first..=last).step_by(step).map(|at| spot(row, at)));
    // A staggered drawing is twice as wide as its board.
    let board = || Board { columns, spots: spots.collect(), lattice: Lattice::Square };
    (rows.len() * columns <= 2 * MOST_CELLS).then(board)
}

/// Reads `R,C`, counted from 1, as a row and a column counted from 0.
pub(crate) fn place(text: &str) -> Result<(usize, usize), String> {
    let index = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1);
    let place = text.split_once(',').and_then(|(row, column)| Some((index(row)?, index(column)?)));
    place.ok_or_else(|| format!("expected a row and a column from 1, as in 4,4, found `{text}`"))
}
