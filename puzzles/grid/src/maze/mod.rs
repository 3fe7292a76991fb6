//! A drawn maze: its map, its start and its goal in one block of text.
//!
//! People draw mazes with many symbols and spacings. [`block`] finds a maze's lines, [`legend`]
//! decides what its symbols mean, and [`spacing`] decides which characters are cells.

mod block;
mod legend;
mod size;
mod spacing;

use tremaux::plugin::{Input, InputError};

use self::{
    block::Block,
    legend::{Legend, Symbol},
    spacing::{Row, Spacing},
};
use crate::map::{Ends, MOST_SIDE, Map, Point, Terrain};

/// The cells that have been read so far.
#[derive(Default)]
struct Drawing {
    terrain: Vec<Terrain>,
    start: Option<Point>,
    goal: Option<Point>,
}

pub(crate) fn read(input: &mut Input) -> Result<(Map, Ends), InputError> {
    let Block { size, lines } = block::read(input)?;
    let legend = Legend::of(&lines);
    let rows = spacing::rows(&lines, &legend)?;
    if let Some(row) = rows.get(MOST_SIDE) {
        return Err(row.error(0, format!("a maze may have at most {MOST_SIDE} rows")));
    }
    let spacing = Spacing::of(&rows, &legend, size.as_ref())?;
    if spacing.width > MOST_SIDE {
        return Err(lines[0].error(format!("a maze may have at most {MOST_SIDE} columns")));
    }
    let mut drawing = Drawing::default();
    for (y, row) in rows.iter().enumerate() {
        drawing.push(y, row, &spacing, &legend)?;
    }
    if let Some(size) = &size {
        size.check(rows.len(), spacing.width)?;
    }
    let start = drawing.start.ok_or_else(|| lines[0].error("this maze has no start, `S`"))?;
    let goal = drawing.goal.ok_or_else(|| lines[0].error("this maze has no goal, `G`"))?;
    spacing.check_margins(&drawing.terrain, &rows[0])?;
    for note in legend.note().into_iter().chain(spacing.note()) {
        input.note(note);
    }
    Ok((Map::of(spacing.width, drawing.terrain), Ends { start, goal }))
}

impl Drawing {
    fn push(
        &mut self,
        y: usize,
        row: &Row<'_>,
        spacing: &Spacing,
        legend: &Legend,
    ) -> Result<(), InputError> {
        let mut x = 0;
        spacing.each_cell(row, |offset, c| {
            let symbol = legend.symbol(c).map_err(|fault| row.error(offset, fault))?;
            let mark = |end: &mut Option<Point>, name: &str| match end
                .replace(Point { x: x as u16, y: y as u16 })
            {
                Some(_) => Err(row.error(offset, format!("this maze already has a {name}"))),
                None => Ok(()),
            };
            match symbol {
                Symbol::Start => mark(&mut self.start, "start")?,
                Symbol::Goal => mark(&mut self.goal, "goal")?,
                Symbol::Wall | Symbol::Floor => {}
            }
            self.terrain.push(if symbol == Symbol::Wall { Terrain::Wall } else { Terrain::Land });
            x += 1;
            Ok(())
        })?;
        let width = spacing.width;
        if !legend.has_space_as_floor() && x != width {
            return Err(
                row.error(row.end(), format!("expected {width} cells in this row, found {x}"))
            );
        }
        // Editors drop the spaces at the end of a line.
        self.terrain.resize((y + 1) * width, Terrain::Land);
        Ok(())
    }
}
