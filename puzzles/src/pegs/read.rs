//! Reads a board by its name, or as it is drawn. A space can be a cell, so columns matter here.

use tremaux::plugin::{Ahead, Input, InputError, Line, Syntax};

use super::rules::Spot;

pub(super) const MOST_CELLS: usize = 128;

const NAMED: [(&str, &str); 2] = [
    ("english", "##ooo##/##ooo##/ooooooo/ooo.ooo/ooooooo/##ooo##/##ooo##"),
    ("european", "##ooo##/#ooooo#/ooooooo/ooo.ooo/ooooooo/#ooooo#/##ooo##"),
];
const LEGEND: &str = "`o` (a peg), `.` (a hole), or a space or `#` (off the board)";
const SYNTAX: Syntax = Syntax::cells("o.#", LEGEND).titles(is_title);

/// The width, and the cells row by row.
pub(super) type Drawing = (usize, Vec<Spot>);

fn is_title(line: &Line) -> bool {
    SYNTAX.is_prose(line) && !is_near_a_name(line)
}

/// Whether the line is a board's name, perhaps misspelt.
fn is_near_a_name(line: &Line) -> bool {
    let mut words = line.words();
    let (Some(word), None) = (words.next(), words.next()) else { return false };
    let word = word.text().to_ascii_lowercase();
    NAMED.iter().any(|(name, _)| word.len() < 12 && strsim::osa_distance(&word, name) <= 2)
}

pub(super) fn board(input: &mut Input) -> Result<Drawing, InputError> {
    input.expect(SYNTAX);
    let mut lines = vec![input.line()?];
    if let Some(word) = lines[0].words().next().filter(|_| SYNTAX.is_prose(&lines[0])) {
        let is_named = |(name, _): &&(&str, _)| word.text().eq_ignore_ascii_case(name);
        return match NAMED.iter().find(is_named).filter(|_| is_near_a_name(&lines[0])) {
            Some((_, drawing)) => board(&mut Input::new(drawing)),
            None => Err(word.expected("`english`, `european` or a drawn board")),
        };
    }
    let is_whole = |line: &Line| line.text().contains('/') || SYNTAX.is_prose(line);
    // An indented row with no hole is no board by itself: a blank line after it is double spacing.
    let is_top_row = lines[0].drawn().starts_with([' ', '#']) && !lines[0].text().contains('.');
    let is_spaced = |lines: &[Line]| is_top_row && lines[1..].iter().all(Line::follows_gap);
    while !is_whole(&lines[0])
        && let ahead = if is_spaced(&lines) { Ahead::PastGaps } else { Ahead::InBlock }
        && input.peek(ahead).is_some_and(|line| !is_whole(line))
    {
        let line = input.line()?;
        if lines.len() <= MOST_CELLS {
            lines.push(line);
        }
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
    let mut rows = Vec::new();
    for line in &lines {
        push_rows(line, &mut rows)?;
    }
    let (columns, spots) = rectangle(rows).ok_or_else(|| too_large(&lines[0]))?;
    if !spots.contains(&Spot::Peg) {
        return Err(InputError::new("the board has no peg (`o`)"));
    }
    let is_hole = |cell: usize| spots.get(cell).is_some_and(|&spot| spot != Spot::Off);
    let holes = (0..spots.len()).filter(|&cell| is_hole(cell));
    let has_neighbour =
        |cell| is_hole(cell + columns) || (cell + 1) % columns != 0 && is_hole(cell + 1);
    if holes.clone().count() > 1 && !holes.clone().any(has_neighbour) {
        return Err(InputError::new("no two holes are side by side: a board is a square grid"));
    }
    Ok((columns, spots))
}

fn too_large(line: &Line) -> InputError {
    line.error(format!("a board must fit in a rectangle of {MOST_CELLS} cells, such as 11 x 11"))
}

/// A row's cells, with `None` for a space or an empty field.
type Row = Vec<Option<Spot>>;

fn push_rows(line: &Line, rows: &mut Vec<Row>) -> Result<(), InputError> {
    if line.drawn().trim_end().len() > 16 * MOST_CELLS {
        return Err(too_large(line));
    }
    let text = line.drawn().trim_end();
    let splits_fields = |c| matches!(c, ',' | ';' | '\t');
    let has_fields = text.trim_start().trim_end_matches(splits_fields).contains(splits_fields);
    let is_beside_break = |at: usize| {
        text.contains(" / ") && (text[..at].ends_with('/') || text[at..].starts_with(" /"))
    };
    let (mut row, mut is_field_empty) = (Row::new(), true);
    for (offset, c) in text.char_indices() {
        match (c, SYNTAX.cell(c)) {
            (_, Some(b'o')) => row.push(Some(Spot::Peg)),
            (_, Some(b'.')) => row.push(Some(Spot::Hole)),
            (_, Some(_)) => row.push(Some(Spot::Off)),
            ('/', _) => rows.push(std::mem::take(&mut row)),
            (' ', _) if !has_fields && !is_beside_break(offset) => row.push(None),
            (',' | ';' | '\t', _) if is_field_empty => row.push(None),
            (' ' | ',' | ';' | '\t' | '"' | '\'' | '[' | ']' | '|', _) => {}
            _ => return Err(line.error_at(offset, format!("expected {LEGEND}, found `{c}`"))),
        }
        is_field_empty = splits_fields(c) || c == '/' || is_field_empty && SYNTAX.cell(c).is_none();
    }
    rows.push(row);
    Ok(())
}

/// Drops the indentation, and the spaces between cells if every row has them.
fn rectangle(mut rows: Vec<Row>) -> Option<Drawing> {
    // A line of `#` around a comment is not a row of the board.
    let is_off = |row: &Row| row.iter().all(|&spot| spot == Some(Spot::Off));
    let width = rows.iter().find(|row| !is_off(row)).map_or(0, Vec::len);
    for _ in 0..2 {
        while rows.pop_if(|row| is_off(row) && row.len() != width).is_some() {}
        rows.reverse();
    }
    let drawn = rows.iter().flat_map(|row| (0..row.len()).filter(|&at| row[at].is_some()));
    let (first, last) = (drawn.clone().min().unwrap_or(0), drawn.clone().max().unwrap_or(0));
    let step = if drawn.clone().all(|at| (at - first) % 2 == 0) { 2 } else { 1 };
    let columns = (last - first) / step + 1;
    let spot = |row: &Row, at: usize| row.get(at).copied().flatten().unwrap_or(Spot::Off);
    let spots = rows.iter().flat_map(|row| (first..=last).step_by(step).map(|at| spot(row, at)));
    (rows.len() * columns <= MOST_CELLS).then(|| (columns, spots.collect()))
}

/// Reads `R,C`, counted from 1, as a row and a column counted from 0.
pub(super) fn place(text: &str) -> Result<(usize, usize), String> {
    let index = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1);
    let place = text.split_once(',').and_then(|(row, column)| Some((index(row)?, index(column)?)));
    place.ok_or_else(|| format!("expected a row and a column from 1, as in 4,4, found `{text}`"))
}
