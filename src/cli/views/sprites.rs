//! Boards and pieces as SVG. Each is defined once and placed by reference, in a picture and in the
//! player alike. `sprites.css` colours them.

use std::cmp::Reverse;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::{animation::Animation, board, contour, motion::Placement, palette::shade, state_text};
use crate::plugin::{
    Role,
    picture::{Look, Shape},
};

/// The side of a cell, in SVG units.
pub(super) const CELL: usize = 40;
/// The frame round a board.
pub(super) const RIM: usize = 5;
pub(super) const STYLE: &str = include_str!("sprites.css");

/// A place in a picture, in SVG units from its top left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub(super) x: usize,
    pub(super) y: usize,
}

impl Point {
    pub(super) const ORIGIN: Self = Self { x: 0, y: 0 };

    /// The top left corner of a piece.
    pub(super) fn corner_of(placement: Placement) -> Self {
        Self { x: placement.column * CELL, y: placement.row * CELL }
    }
}

/// Where a piece's label goes.
struct LabelArea {
    middle: Point,
    width: usize,
}

/// Defines every board as `#bN`, and every look as `#pN`.
pub(super) fn definitions(animation: &Animation) -> Markup {
    html! {
        defs {
            @for (index, it) in animation.boards.iter().enumerate() {
                g id={ "b" (index) } { (board::render(it)) }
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
pub(super) fn centre(animation: &Animation, placement: Placement) -> Point {
    let look = &animation.looks[placement.look];
    let corner = Point::corner_of(placement);
    Point { x: corner.x + look.columns * CELL / 2, y: corner.y + look.rows * CELL / 2 }
}

/// A piece's shape alone, with its top left cell at `corner`.
pub(super) fn outline(look: &Look, corner: Point, class: &str) -> Markup {
    styled_outline(look, corner, class, None)
}

fn styled_outline(look: &Look, corner: Point, class: &str, style: Option<&str>) -> Markup {
    let gap = if look.shape == Shape::Disc { 5 } else { 2 };
    let width = look.columns * CELL - 2 * gap;
    let height = look.rows * CELL - 2 * gap;
    let radius = if look.shape == Shape::Disc { width.min(height) / 2 } else { 7 };
    html! {
        @if look.cells.is_empty() {
            rect class=(class) style=[style] x=(corner.x + gap) y=(corner.y + gap)
                width=(width) height=(height) rx=(radius) {}
        } @else {
            path class=(class) style=[style] d=(contour::path(&look.cells, CELL, gap))
                transform={ "translate(" (corner.x) " " (corner.y) ")" }
                stroke-linejoin="round" {}
        }
    }
}

/// The whole of a rectangle. On any other piece it is the longest run of cells, and of equal ones
/// the nearest to the middle row.
fn label_area(look: &Look) -> LabelArea {
    let fit = |&(row, _, length): &(usize, usize, usize)| {
        (length, Reverse((2 * row + 1).abs_diff(look.rows)))
    };
    match look.runs().into_iter().max_by_key(fit).filter(|_| !look.cells.is_empty()) {
        Some((row, column, length)) => {
            let middle = Point { x: column * CELL + length * CELL / 2, y: row * CELL + CELL / 2 };
            LabelArea { middle, width: length * CELL }
        }
        None => {
            let middle = Point { x: look.columns * CELL / 2, y: look.rows * CELL / 2 };
            LabelArea { middle, width: look.columns * CELL }
        }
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
    let LabelArea { middle: Point { x, y }, width } = label_area(look);
    let own = look.colour.map(shade);
    let label = |class: &str, style: Option<&str>, room: usize, largest: usize| {
        // A bold character is about two thirds as wide as it is high.
        let size = (room * 3 / 2 / look.label.width().max(1)).clamp(1, largest);
        html! {
            @if !look.label.is_empty() {
                text class={ "label " (class) "-" (role) } style=[style] x=(x)
                    y=(y + size * 9 / 25) font-size=(size) { (look.label) }
            }
        }
    };
    // With a grey edge, any colour shows on a light board and on a dark one.
    let paint = own.as_ref().map(|it| format!("fill:{};stroke:#6a7079", it.fill));
    let contrast = own.map(|it| if it.is_dark { "fill:#fff" } else { "fill:#23272e" });
    match look.shape {
        Shape::Block | Shape::Disc => html! {
            (styled_outline(look, Point::ORIGIN, &format!("body {role}"), paint.as_deref()))
            (label("on", contrast, width - 14, 23))
        },
        Shape::Text => {
            label("ink", paint.as_deref(), width - 6, if width > CELL { 32 } else { 24 })
        }
        Shape::Line => line(look),
    }
}

/// A line of a state's text.
fn line(look: &Look) -> Markup {
    html! {
        text class="line" y="30" {
            @for (part, is_changed) in state_text::parts(look) {
                // Renderers disagree on how to keep ordinary spaces.
                @let part = part.replace(' ', "\u{a0}");
                @if is_changed { tspan class="changed" { (part) } } @else { (part) }
            }
        }
    }
}
