//! A drawn maze: its map, its start and its goal in one block of text.
//!
//! The floor is `.`, and spaces then only part the cells. In a maze with no `.`, a space is floor.

use tremaux::plugin::{Ahead, Input, InputError, Line, Syntax};

use crate::{
    map::{MOST_SIDE, Map, Point, Terrain},
    moving_ai,
};

const LEGEND: &str = "`#` for a wall, `.` for floor, `S` or `G`";
const CELLS: Syntax = Syntax::cells("#@X.SGE", LEGEND);
const SYNTAX: Syntax = CELLS.titles(|line| !moving_ai::is_query(line) && CELLS.is_prose(line));

/// Part of a line, and where in it that begins.
struct Row<'a> {
    line: &'a Line,
    start: usize,
    text: &'a str,
}

pub(crate) fn read(input: &mut Input) -> Result<(Map, [Point; 2]), InputError> {
    input.expect(SYNTAX);
    let mut lines = vec![input.line()?];
    let is_whole = lines[0].text().contains('/') && !moving_ai::is_query(&lines[0]);
    while !is_whole && input.peek(Ahead::InBlock).is_some() {
        lines.push(input.line()?);
    }
    if moving_ai::is_query(&lines[0]) {
        return Err(
            lines[0].error("expected a drawn maze; for coordinates, name a map with --map FILE")
        );
    }
    let has_dots = lines.iter().any(|line| line.text().contains('.'));
    let rows = rows(&lines, is_whole);
    if let Some(row) = rows.get(MOST_SIDE) {
        return Err(row.error(0, format!("a maze may have at most {MOST_SIDE} rows")));
    }
    let width = match has_dots {
        true => rows.first().map_or(0, |row| row.cells(true).count()),
        false => rows.iter().map(|row| row.cells(false).count()).max().unwrap_or(0),
    };
    if width > MOST_SIDE {
        return Err(lines[0].error(format!("a maze may have at most {MOST_SIDE} columns")));
    }
    let mut terrain = Vec::new();
    let mut ends = [None; 2];
    for (y, row) in rows.iter().enumerate() {
        row.push(y, has_dots, &mut terrain, &mut ends)?;
        let found = terrain.len() - y * width;
        if has_dots && found != width {
            let message = format!("expected {width} cells in this row, found {found}");
            return Err(row.error(row.text.len(), message));
        }
        // Editors drop the spaces at the end of a line.
        terrain.resize((y + 1) * width, Terrain::Land);
    }
    match ends {
        [Some(start), Some(goal)] => Ok((Map::of(width, terrain), [start, goal])),
        [None, _] => Err(lines[0].error("this maze has no start, `S`")),
        [_, None] => Err(lines[0].error("this maze has no goal, `G`")),
    }
}

/// The rows, without the indentation that they all share.
fn rows(lines: &[Line], is_one_line: bool) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for line in lines {
        let mut start = 0;
        for part in line.drawn().split(|c| c == '/' && is_one_line).take(MOST_SIDE + 1) {
            let text = if is_one_line { part.trim() } else { part.trim_end() };
            rows.push(Row { line, start: start + part.trim_end().len() - text.len(), text });
            start += part.len() + 1;
        }
    }
    rows.pop_if(|row| row.text.is_empty());
    let indent = rows.iter().map(|row| row.text.len() - row.text.trim_start().len()).min();
    let indent = indent.unwrap_or(0);
    rows.iter()
        .map(|row| Row { start: row.start + indent, text: &row.text[indent..], ..*row })
        .collect()
}

impl Row<'_> {
    fn cells(&self, has_dots: bool) -> impl Iterator<Item = (usize, char)> {
        self.text.char_indices().filter(move |&(_, c)| !(has_dots && parts_cells(c)))
    }

    fn push(
        &self,
        y: usize,
        has_dots: bool,
        terrain: &mut Vec<Terrain>,
        ends: &mut [Option<Point>; 2],
    ) -> Result<(), InputError> {
        let mut words = self.text.split(parts_cells).filter(|word| !word.is_empty());
        if has_dots && words.clone().nth(1).is_some() && words.any(|word| word.len() > 1) {
            let gap = self.text.find(parts_cells).unwrap_or(0);
            return Err(
                self.error(gap, "where `.` is floor, a gap is no cell; split rows by `/`".into())
            );
        }
        for (x, (offset, c)) in self.cells(has_dots).enumerate() {
            let symbol = if c == ' ' { Some(b'.') } else { CELLS.cell(c) };
            terrain.push(match symbol {
                Some(b'#' | b'@' | b'X') => Terrain::Wall,
                Some(b'.') => Terrain::Land,
                Some(mark) => {
                    let (end, name) = if mark == b'S' { (0, "start") } else { (1, "goal") };
                    if ends[end].replace(Point { x: x as u16, y: y as u16 }).is_some() {
                        return Err(self.error(offset, format!("this maze already has a {name}")));
                    }
                    Terrain::Land
                }
                None => return Err(self.error(offset, format!("expected {LEGEND}, found `{c}`"))),
            });
        }
        Ok(())
    }

    fn error(&self, offset: usize, message: String) -> InputError {
        self.line.error_at(self.start + offset, message)
    }
}

fn parts_cells(c: char) -> bool {
    matches!(c, ' ' | '\t' | ',' | ';')
}
