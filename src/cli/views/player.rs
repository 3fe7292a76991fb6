//! `--html`: a page that plays a solution. It holds each sprite once and each move's changes, and
//! `player.js` does no more than move references to the sprites. `camera.js` chooses what part of
//! the board is in view, and `trail.js` draws the way that a piece has come.

use maud::{Markup, PreEscaped, html};
use serde_json::json;

use super::{
    Caption,
    animation::{Animation, Extent},
    motion::Change,
    page, route,
    sprites::{self, CELL, Point, RIM},
};
use crate::plugin::{Cell, Picture};

const SPEEDS: [u32; 6] = [1, 3, 10, 30, 200, 2000];
/// Any more cells in one row would each be a speck.
const LONGEST_ROW: usize = 33;
/// Each comes after those that it imports.
const MODULES: [&str; 4] = [
    include_str!("element.js"),
    include_str!("camera.js"),
    include_str!("trail.js"),
    include_str!("player.js"),
];

pub(super) fn render(animation: &Animation, caption: &Caption) -> String {
    let folded = folded(animation);
    let animation = folded.as_ref().unwrap_or(animation);
    let moves = animation.moves().len();
    // The slowest speed that plays the whole solution within a minute. One move a second is never chosen.
    let speed = SPEEDS[1..].iter().find(|&&speed| moves <= 60 * speed as usize);
    let speed = *speed.unwrap_or(&SPEEDS[SPEEDS.len() - 1]);
    let body = html! {
        div class="panel" {
            (stage(animation))
            div class="controls" {
                p id="status" role="status" { "Start" }
                label class="goto" {
                    "Go to move "
                    input id="number" type="number" min="0" max=(moves) value="0" autocomplete="off";
                }
                input id="slider" type="range" min="0" max=(moves) value="0" aria-label="Move"
                    autocomplete="off";
                div class="buttons" {
                    (button("first", "To the start", "M6 5h2v14H6zM19 5v14L9 12z"))
                    (button("back", "Previous move", "M15 4.5 16.5 6l-6 6 6 6-1.5 1.5L7.5 12z"))
                    button id="play" type="button" { "Play" }
                    (button("next", "Next move", "M9 4.5 7.5 6l6 6-6 6L9 19.5l7.5-7.5z"))
                    (button("last", "To the end", "M16 5h2v14h-2zM5 5v14l10-7z"))
                }
                div class="settings" {
                    button id="zoom" type="button" aria-pressed="false" hidden { "Zoom" }
                    select id="speed" aria-label="Speed" {
                        @for option in SPEEDS {
                            option value=(option) selected[option == speed] {
                                (option) @if option == 1 { " move" } @else { " moves" } " a second"
                            }
                        }
                    }
                }
            }
        }
        noscript { p { "Playing the moves needs JavaScript." } }
        ol id="moves" aria-label="Moves" {}
        p class="note keys" {
            kbd { "←" } " " kbd { "→" } " step · " kbd { "Space" } " play or pause · "
            kbd { "Home" } " " kbd { "End" } " jump"
        }
        script id="animation" type="application/json" { (PreEscaped(data(animation))) }
        script type="module" { (PreEscaped(script())) }
    };
    page(caption, &[sprites::STYLE, include_str!("player.css")], &body)
}

/// The modules as one, since the page is one file.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n")
}

/// A board of one long row, broken into lines as text is, with a blank line between each two.
fn folded(animation: &Animation) -> Option<Animation> {
    let Extent { rows, columns } = animation.extent();
    let is_row = rows == 1 && animation.boards.len() == 1 && !animation.is_text();
    let is_row = is_row && !animation.is_large_map();
    if !is_row || columns <= LONGEST_ROW || animation.looks.iter().any(|look| look.columns > 1) {
        return None;
    }
    let lines = columns.div_ceil(LONGEST_ROW);
    let width = columns.div_ceil(lines);
    let cells = &animation.boards[0].cells;
    let cell =
        |row: usize, column| cells.get(row / 2 * width + column).filter(|_| row.is_multiple_of(2));
    let picture = Picture::new(2 * lines - 1, width)
        .cells(|row, column| cell(row, column).copied().unwrap_or(Cell::Outside));
    let mut folded = animation.clone();
    folded.boards = [picture.board].into();
    for change in folded.steps.iter_mut().flat_map(|step| &mut step.changes) {
        for placement in change.from.iter_mut().chain(&mut change.to) {
            placement.row = placement.column / width * 2;
            placement.column %= width;
        }
    }
    Some(folded)
}

fn stage(animation: &Animation) -> Markup {
    let Extent { rows, columns } = animation.extent();
    let width = columns * CELL + 2 * RIM;
    let height = rows * CELL + 2 * RIM;
    // A board shrinks to fit, but text that did so could not be read.
    let (least_cell, largest_cell) = if animation.is_text() { (7, 32) } else { (0, 104) };
    let start = animation.steps[0].changes.iter().filter_map(|change| change.to.as_ref());
    html! {
        // Wide text scrolls, and a keyboard can scroll only what takes the focus.
        div class="stage" tabindex=[animation.is_text().then_some(0)] {
            svg id="picture" .map[animation.is_large_map()] role="img" aria-label="The puzzle" aria-describedby="status"
                viewBox={ "-" (RIM) " -" (RIM) " " (width) " " (height) }
                style={ "min-width:" (columns * least_cell) "px;max-width:" (columns * largest_cell) "px;"
                    "aspect-ratio:" (width) "/" (height) } {
                (sprites::definitions(animation))
                defs {
                    @for (index, look) in animation.looks.iter().enumerate() {
                        g id={ "o" (index) } { (sprites::outline(look, Point::ORIGIN, "outline")) }
                    }
                }
                use id="board" href="#b0" {}
                @if animation.route().is_some() {
                    polyline id="plan" class="route" {}
                    polyline id="trail" class="route" {}
                    circle id="origin" class="origin" {}
                    circle id="destination" class="destination" {}
                } @else {
                    polyline id="trail" class="trail" {}
                }
                g id="origins" {}
                g id="pieces" { (sprites::place_pieces(start)) }
                g id="marks" {}
                rect id="ring" {}
            }
        }
    }
}

fn button(id: &str, name: &str, icon: &str) -> Markup {
    html! {
        button id=(id) type="button" aria-label=(name) title=(name) {
            svg viewBox="0 0 24 24" aria-hidden="true" { path d=(icon) {} }
        }
    }
}

/// The animation as `player.js` describes it.
fn data(animation: &Animation) -> String {
    let change = |change: &Change| {
        let place = change.to.into_iter().flat_map(|to| [to.look, to.row, to.column]);
        let unmarked = (change.to.is_some() && !animation.is_marked(change)).then_some(1);
        [change.piece].into_iter().chain(place).chain(unmarked).collect::<Vec<_>>()
    };
    let steps = animation.steps.iter().map(|step| {
        json!([step.name, step.board, step.changes.iter().map(change).collect::<Vec<_>>()])
            .to_string()
    });
    let steps = steps.collect::<Vec<_>>().join(",");
    let sizes = json!(animation.looks.iter().map(|it| [it.rows, it.columns]).collect::<Vec<_>>());
    let is_text = animation.is_text();
    let is_tour = animation.tour().is_some();
    let widest_line = route::widest_line(animation);
    let fields = format!(
        r#""cell":{CELL},"isText":{is_text},"isTour":{is_tour},"widestLine":{widest_line:.2},"sizes":{sizes}"#
    );
    // With no `<`, no text can end the script element that holds this.
    format!(r#"{{{fields},"steps":[{steps}]}}"#).replace('<', "\\u003c")
}
