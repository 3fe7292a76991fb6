//! `--show`: a solution step by step, as characters. Without colour, blocks are in brackets and
//! every kind of cell has a mark of its own, so nothing is lost in a file or a pipe.

use std::{
    collections::HashMap,
    io::{self, Write},
};

use anstyle::{Ansi256Color, Color, Style};
use unicode_width::UnicodeWidthStr;

use super::{
    animation::{Animation, Extent, MOST_WORK},
    motion::Placement,
    palette::shade,
    state_text,
};
use crate::plugin::{
    Cell, Role,
    picture::{Board, Look, Shape},
};

/// Past this many characters in a row, cells give up the space between them.
const ROOMY_WIDTH: usize = 100;

/// Refuses to print more than anyone could read.
pub(super) fn check_size(animation: &Animation) -> Result<(), String> {
    let Extent { rows, columns } = animation.extent();
    let most = MOST_WORK / (rows * columns);
    if animation.moves().len() > most && animation.route().is_none() {
        return Err(format!("--show draws at most {most} moves on a board of {rows} x {columns}"));
    }
    Ok(())
}

pub(super) fn show(animation: &Animation, has_colour: bool, out: &mut dyn Write) -> io::Result<()> {
    let painter = Painter { animation, has_colour, cell_width: cell_width(animation) };
    if let Some(stops) = animation.route() {
        let caption = painter.styled("The route", Style::new().bold());
        return writeln!(out, "\n{caption}\n{}", painter.route(stops).join("\n"));
    }
    let digits = animation.moves().len().to_string().len();
    let widest_name = animation.steps.iter().map(|step| step.name.width()).max().unwrap_or(0);
    let is_stacked = animation.extent().rows == 1;
    if is_stacked {
        writeln!(out)?;
    }
    for (number, step, placements) in animation.frames() {
        let caption = match number {
            0 => "Start".to_owned(),
            _ => format!("{number:>digits$}: {}", step.name),
        };
        let rows = painter.rows(&animation.boards[step.board], &placements);
        let gap = (digits + 2 + widest_name).max("Start".len()) + 2 - caption.width();
        let caption = painter.styled(&caption, Style::new().bold());
        match &rows[..] {
            [row] if is_stacked => writeln!(out, "{caption}{:gap$}{row}", "")?,
            _ => writeln!(out, "\n{caption}\n{}", rows.join("\n"))?,
        }
    }
    Ok(())
}

/// The fewest characters for a cell that let every label fit its piece.
fn cell_width(animation: &Animation) -> usize {
    let needed = |space: usize| {
        let widths = animation.looks.iter().map(|look| {
            let label = look.label.width().max(1);
            let shortest_run = look.runs().iter().map(|&(.., length)| length).min().unwrap_or(1);
            match look.shape {
                Shape::Block => (label + 2).div_ceil(shortest_run),
                Shape::Disc | Shape::Text => (label + space).div_ceil(look.columns),
                Shape::Line => 1,
            }
        });
        widths.max().unwrap_or(1 + space)
    };
    let fits = |&width: &usize| width * animation.extent().columns <= ROOMY_WIDTH;
    [needed(2), needed(1)].into_iter().find(fits).unwrap_or(needed(0))
}

struct Painter<'a> {
    animation: &'a Animation,
    has_colour: bool,
    cell_width: usize,
}

impl Painter<'_> {
    /// The map once, with the traveller on every cell of its route but a goal.
    fn route(&self, mut stops: Vec<Placement>) -> Vec<String> {
        let board = &self.animation.boards[0];
        stops.retain(|stop| board.cells[stop.row * board.columns + stop.column] != Cell::Goal);
        stops.extend(self.animation.steps[0].changes.iter().filter_map(|change| change.to));
        self.rows(board, &stops)
    }

    fn rows(&self, board: &Board, placements: &[Placement]) -> Vec<String> {
        let mut owners = HashMap::new();
        for placement in placements {
            let look = &self.animation.looks[placement.look];
            for (row, column, length) in look.runs() {
                let is_above = |&(below, at): &(usize, usize)| {
                    below == row + 1 && (column..column + length).contains(&at)
                };
                let is_bottom = row + 1 == look.rows
                    || !look.cells.is_empty() && !look.cells.iter().any(is_above);
                let at = (placement.row + row) * board.columns + placement.column + column;
                owners.insert(at, (look, length, is_bottom));
            }
        }
        let (box_rows, box_columns) = board.boxes.unwrap_or((usize::MAX, usize::MAX));
        let mut rows = Vec::new();
        for row in 0..board.rows {
            if row > 0 && row % box_rows == 0 {
                rows.push(String::new());
            }
            let mut text = String::new();
            let mut column = 0;
            while column < board.columns {
                if column > 0 && column % box_columns == 0 {
                    text += "  ";
                }
                let at = row * board.columns + column;
                let Some(&(look, length, is_bottom)) = owners.get(&at) else {
                    text += &self.cell(board.cells[at]);
                    column += 1;
                    continue;
                };
                text += &self.piece(look, length, is_bottom, board.cells[at]);
                column += length;
            }
            rows.push(text.trim_end().to_owned());
        }
        rows
    }

    fn cell(&self, cell: Cell) -> String {
        let mark = match cell {
            Cell::Outside => " ",
            Cell::Goal => "*",
            Cell::Wall => "#",
            Cell::Dark if !self.has_colour => ":",
            _ => ".",
        };
        self.styled(&centred(mark, self.cell_width), ground(cell).fg_color(colour(245)))
    }

    /// One run of a piece's cells.
    fn piece(&self, look: &Look, length: usize, is_bottom: bool, under: Cell) -> String {
        let width = length * self.cell_width;
        let own = look.colour.map(shade);
        let by_role = match look.role {
            Role::Plain => 214,
            Role::Hero => 203,
            Role::Rival => 75,
            Role::Home => 78,
            Role::Fixed => 250,
        };
        let paint = colour(own.as_ref().map_or(by_role, |it| it.index));
        let ink = ground(under).fg_color(paint);
        let label = match &own {
            Some(own) if look.label.is_empty() && !self.has_colour => own.initial,
            _ => &look.label,
        };
        match look.shape {
            Shape::Line => self.line(look),
            Shape::Block if self.has_colour => {
                let contrast = if own.is_some_and(|it| it.is_dark) { 231 } else { 16 };
                let face = Style::new().bg_color(paint).fg_color(colour(contrast));
                // The underline parts a block from the one below it.
                let face = if is_bottom { face.underline() } else { face };
                let label = self.styled(&centred(label, width - 2), face);
                [self.styled("▐", ink), label, self.styled("▌", ink)].concat()
            }
            Shape::Block => format!("[{}]", centred(label, width - 2)),
            Shape::Disc if label.is_empty() => {
                self.styled(&centred(if self.has_colour { "●" } else { "o" }, width), ink)
            }
            Shape::Disc | Shape::Text => self.styled(&centred(label, width), ink.bold()),
        }
    }

    /// A line of a state's text.
    fn line(&self, look: &Look) -> String {
        let part = |(part, is_changed): (&str, bool)| match is_changed {
            true => self.styled(part, Style::new().bold().underline()),
            false => part.to_owned(),
        };
        state_text::parts(look).into_iter().map(part).collect()
    }

    fn styled(&self, text: &str, style: Style) -> String {
        if self.has_colour && !(text.trim().is_empty() && style.get_bg_color().is_none()) {
            format!("{style}{text}{style:#}")
        } else {
            text.to_owned()
        }
    }
}

/// The board has a background of its own, so it looks the same in a light or a dark terminal.
fn ground(cell: Cell) -> Style {
    Style::new().bg_color(match cell {
        Cell::Outside => None,
        Cell::Light | Cell::Hole => colour(238),
        Cell::Dark => colour(235),
        Cell::Goal => colour(52),
        Cell::Wall => colour(243),
    })
}

fn colour(index: u8) -> Option<Color> {
    Some(Ansi256Color(index).into())
}

/// Pads by the width on screen, which `format!` does not know.
fn centred(text: &str, width: usize) -> String {
    let spare = width.saturating_sub(text.width());
    format!("{}{text}{}", " ".repeat(spare.div_ceil(2)), " ".repeat(spare / 2))
}

#[cfg(test)]
mod tests {
    use super::{super::animation::tests::animation, *};
    use crate::plugin::{Colour, Picture, Piece};

    fn shown(picture: Picture, has_colour: bool) -> String {
        let mut out = Vec::new();
        show(&animation([picture]), has_colour, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn wide_characters_and_long_pieces_keep_the_columns_straight() {
        let pieces = [Piece::block(0, 0).span(2, 1).label("車"), Piece::block(0, 1).span(1, 2)];
        let text = shown(Picture::new(2, 3).pieces(pieces), false);
        assert_eq!(text, "\nStart\n[車][      ]\n[車]  .   .\n");
    }

    #[test]
    fn interlocked_pieces_keep_their_shapes_and_colours() {
        let cup = Piece::polyomino([(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)]).colour(Colour::Red);
        let picture = Picture::new(2, 3).pieces([cup, Piece::block(0, 1).colour(Colour::White)]);
        assert_eq!(shown(picture.clone(), false), "\nStart\n[R][W][R]\n[   R   ]\n");
        let coloured = shown(picture, true);
        assert_eq!(["48;5;160m", "48;5;231m"].map(|it| coloured.matches(it).count()), [3, 1]);
    }

    #[test]
    fn a_shared_map_is_not_printed_without_end() {
        let map = Picture::map(1000, 1000);
        let pair = |at| map.clone().pieces([Piece::disc(0, at), Piece::block(1, at)]);
        assert_eq!(check_size(&animation((0..=50).map(pair))), Ok(()));
        let refusal = check_size(&animation((0..=51).map(pair))).unwrap_err();
        assert!(refusal.contains("at most 50 moves"));
    }

    #[test]
    fn a_label_cannot_command_the_terminal() {
        let picture = Picture::new(2, 2).pieces([Piece::disc(0, 0).label("\x1b[2J\n")]);
        assert!(!shown(picture.clone(), false).contains('\x1b'));
        let coloured = shown(picture, true);
        assert!(coloured.contains("\x1b[38;5;214m") && !coloured.contains("\x1b[2J"));
    }
}
