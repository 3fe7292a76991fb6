//! Boards and pieces as SVG. Each is defined once and placed by reference, in a picture and in the
//! player alike. `sprites.css` colours them.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::{animation::Animation, motion::Placement};
use crate::plugin::{
    Cell, Role,
    picture::{Board, Look, Shape},
};

/// The side of a cell, in SVG units.
pub(super) const CELL: usize = 40;
/// The frame round a board.
pub(super) const RIM: usize = 5;
pub(super) const STYLE: &str = include_str!("sprites.css");

/// Defines every board as `#bN`, and every look as `#pN`.
pub(super) fn definitions(animation: &Animation) -> Markup {
    html! {
        defs {
            @for (index, it) in animation.boards.iter().enumerate() {
                g id={ "b" (index) } { (board(it)) }
            }
            @for (index, look) in animation.looks.iter().enumerate() {
                g id={ "p" (index) } { (piece(look)) }
            }
        }
    }
}

pub(super) fn place_board(index: usize) -> Markup {
    html! { use href={ "#b" (index) } {} }
}

pub(super) fn place_pieces<'a>(placements: impl IntoIterator<Item = &'a Placement>) -> Markup {
    html! {
        @for placement in placements {
            use href={ "#p" (placement.look) } x=(placement.column * CELL) y=(placement.row * CELL) {}
        }
    }
}

/// The middle of a piece.
pub(super) fn centre(animation: &Animation, placement: Placement) -> (usize, usize) {
    let look = &animation.looks[placement.look];
    (placement.column * CELL + look.columns * CELL / 2, placement.row * CELL + look.rows * CELL / 2)
}

/// A piece's shape alone, with its top left cell at this row and column.
pub(super) fn outline(look: &Look, (row, column): (usize, usize), class: &str) -> Markup {
    let gap = if look.shape == Shape::Disc { 5 } else { 2 };
    let (width, height) = (look.columns * CELL - 2 * gap, look.rows * CELL - 2 * gap);
    let radius = if look.shape == Shape::Disc { width.min(height) / 2 } else { 7 };
    html! {
        rect class=(class) x=(column * CELL + gap) y=(row * CELL + gap)
            width=(width) height=(height) rx=(radius) {}
    }
}

fn piece(look: &Look) -> Markup {
    let role = match look.role {
        Role::Plain => "plain",
        Role::Hero => "hero",
        Role::Rival => "rival",
        Role::Home => "home",
        Role::Fixed => "fixed",
    };
    let (width, height) = (look.columns * CELL, look.rows * CELL);
    let label = |class: &str, room: usize, largest: usize| {
        // A bold character is about two thirds as wide as it is high.
        let size = (room * 3 / 2 / look.label.width().max(1)).clamp(1, largest);
        html! {
            @if !look.label.is_empty() {
                text class={ "label " (class) "-" (role) } x=(width / 2)
                    y=(height / 2 + size * 9 / 25) font-size=(size) { (look.label) }
            }
        }
    };
    match look.shape {
        Shape::Block | Shape::Disc => html! {
            (outline(look, (0, 0), &format!("body {role}")))
            (label("on", width - 14, 23))
        },
        Shape::Text => label("ink", width - 6, 24),
        // Renderers disagree on how to keep ordinary spaces.
        Shape::Line => html! { text class="line" y="30" { (look.label.replace(' ', "\u{a0}")) } },
    }
}

fn board(board: &Board) -> Markup {
    // One path for all the cells of a kind keeps a large board small and quick.
    let layer = |class: &str, is_in: fn(Cell) -> bool, (dx, dy): (usize, usize), shape: &str| {
        let cells = board.cells.iter().enumerate().filter(|&(_, &cell)| is_in(cell));
        let corners = cells.map(|(at, _)| (at % board.columns * CELL, at / board.columns * CELL));
        let path: String = corners.map(|(x, y)| format!("M{} {}{shape}", x + dx, y + dy)).collect();
        html! { @if !path.is_empty() { path class=(class) d=(path) {} } }
    };
    let square = format!("h{CELL}v{CELL}h-{CELL}z");
    let is_inside = |cell| cell != Cell::Outside;
    html! {
        (layer("rim", is_inside, (0, 0), &square))
        (layer("light", |cell| matches!(cell, Cell::Light | Cell::Goal), (0, 0), &square))
        (layer("dark", |cell| cell == Cell::Dark, (0, 0), &square))
        (layer("goal", |cell| cell == Cell::Goal, (0, 0), &square))
        (layer("hole", |cell| cell == Cell::Hole, (CELL / 2, CELL / 2), "h.01"))
        @if let Some((rows, columns)) = board.boxes {
            @let (width, height) = (board.columns * CELL, board.rows * CELL);
            path class="rule" d={
                @for row in (0..=board.rows).step_by(rows) { "M0 " (row * CELL) "h" (width) }
                @for column in (0..=board.columns).step_by(columns) {
                    "M" (column * CELL) " 0v" (height)
                }
            } {}
        }
    }
}
