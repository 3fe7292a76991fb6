//! `--svg`: a whole solution as one still picture. What the moves do decides its form: a route or a
//! numbered tour if one piece makes them all, the finished board if they only add pieces, and
//! otherwise a storyboard. It has a background of its own, so it reads well on any page.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use maud::{Markup, PreEscaped, html};
use unicode_width::UnicodeWidthStr;

use super::{
    Caption,
    animation::{Animation, Extent, Step},
    caption::NOTATION,
    lettering,
    motion::Placement,
    numbering::SIGNATURE,
    route,
    sprites::{self, CELL, Point, RIM},
};
use crate::plugin::Cell;

/// A longer solution is shown as evenly spaced positions.
const MOST_PANELS: usize = 64;
// In pixels.
const MARGIN: usize = 20;
const FIRST_LINE: usize = 53;
const GAP: usize = 16;
const STORYBOARD_WIDTH: usize = 760;
const MAP_SIDE: usize = 1100;
const NARROWEST_NOTE: usize = 520;
// The sizes of the fonts, as in `svg.css`, and the heights of their lines.
const TITLE_FONT: usize = 17;
const FONT: usize = 12;
const TITLE_LINE: usize = 22;
const LINE: usize = 17;

/// What stands under the title, with its size in pixels.
struct Body {
    markup: Markup,
    width: usize,
    height: usize,
    /// How to read it.
    key: String,
}

pub(super) fn render(animation: &Animation, caption: &Caption) -> String {
    let body = match animation.tour() {
        Some(stops) if animation.is_large_map() => route(animation, &stops),
        Some(stops) if reads_as_tour(animation) => tour(animation, &stops),
        _ if animation.only_fills() => finished_board(animation),
        _ => storyboard(animation),
    };
    let title = lettering::wrap(&caption.title, TITLE_FONT, body.width.max(STORYBOARD_WIDTH));
    let lines = lines_under_title(caption, body.width.max(NARROWEST_NOTE));
    let title_widths = title.iter().map(|line| lettering::width(line, TITLE_FONT));
    let other_widths = lines.iter().chain([&body.key]).map(|text| lettering::width(text, FONT));
    let inner = title_widths.chain(other_widths).fold(body.width, usize::max);
    let first_line = FIRST_LINE + (title.len() - 1) * TITLE_LINE;
    let header = first_line + lines.len() * LINE;
    let footer = if body.key.is_empty() { 0 } else { 24 };
    let width = inner + 2 * MARGIN;
    let height = header + body.height + footer + MARGIN;
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } role="img" {
            title { (caption.title) ": " (caption.facts) }
            style { (PreEscaped(sprites::STYLE)) (PreEscaped(include_str!("svg.css"))) }
            (sprites::definitions(animation))
            rect class="card" x=".5" y=".5" width=(width - 1) height=(height - 1) rx="10" {}
            text class="words title" x=(MARGIN) y="34" {
                (title[0])
                @for line in &title[1..] { tspan x=(MARGIN) dy=(TITLE_LINE) { (line) } }
            }
            @for (index, line) in lines.iter().enumerate() {
                text class="words" x=(MARGIN) y=(first_line + index * LINE) { (line) }
            }
            g transform={ "translate(" ((width - body.width) / 2) " " (header) ")" } {
                (body.markup)
            }
            text class="words" x=(MARGIN) y=(height - MARGIN + 2) { (body.key) }
        }
    };
    format!("{SIGNATURE}\n{}\n", svg.into_string())
}

/// The facts, and the notes that state the question, wrapped to `width`.
fn lines_under_title(caption: &Caption, width: usize) -> Vec<String> {
    let mut lines = vec![caption.facts.clone()];
    for (heading, text) in caption.notes.iter().filter(|(heading, _)| *heading != NOTATION) {
        let note = format!("{heading}: {text}");
        lines.extend(lettering::wrap(&note, FONT, width).into_iter().map(str::to_owned));
    }
    lines
}

/// Whether a tour would be clear. A single move is clearer as two pictures, and on numbered pieces
/// the numbers of the moves would be confusing.
fn reads_as_tour(animation: &Animation) -> bool {
    let is_numbered = animation.looks.iter().any(|look| look.label.contains(char::is_numeric));
    animation.moves().len() > 1 && !is_numbered
}

/// The size at which boards are drawn.
struct Scale {
    factor: f64,
    width: usize,
    height: usize,
}

impl Scale {
    /// Makes a board's longer side about `side` pixels, within bounds on the pixels for a cell.
    fn fitting(animation: &Animation, side: usize, cell_pixels: RangeInclusive<usize>) -> Self {
        let (least, most) = cell_pixels.into_inner();
        let Extent { rows, columns } = animation.extent();
        let cell =
            if animation.is_text() { 18 } else { (side / rows.max(columns)).clamp(least, most) };
        let pixels = |cells: usize| ((cells * CELL + 2 * RIM) * cell).div_ceil(CELL);
        Self { factor: cell as f64 / CELL as f64, width: pixels(columns), height: pixels(rows) }
    }

    /// For a picture of one board.
    fn single(animation: &Animation) -> Self {
        match animation.is_large_map() {
            true => Self::fitting(animation, MAP_SIDE, 1..=20),
            false => Self::fitting(animation, 360, 26..=56),
        }
    }

    fn place(&self, corner: Point, board: &Markup) -> Markup {
        let Point { x, y } = corner;
        html! {
            g transform={
                "translate(" (x) " " (y) ") scale(" (self.factor) ") translate(" (RIM) " " (RIM) ")"
            } { (board) }
        }
    }
}

fn one_board(animation: &Animation, contents: &Markup, key: &str) -> Body {
    let scale = Scale::single(animation);
    let markup = scale.place(Point::ORIGIN, &html! { (sprites::place_board(0)) (contents) });
    Body { markup, width: scale.width, height: scale.height, key: key.to_owned() }
}

fn finished_board(animation: &Animation) -> Body {
    let last = animation.frames_where(|number| number == animation.moves().len());
    let pieces = html! { @for (_, _, placements) in last { (sprites::place_pieces(&placements)) } };
    one_board(animation, &pieces, "The board after the last move.")
}

fn route(animation: &Animation, stops: &[Placement]) -> Body {
    let start = animation.steps[0].changes.iter().filter_map(|change| change.to.as_ref());
    let contents = html! {
        (sprites::place_pieces(start))
        (route::render(animation, stops, Scale::single(animation).factor))
    };
    one_board(animation, &contents, "The route runs from the ring to the green dot.")
}

fn tour(animation: &Animation, stops: &[Placement]) -> Body {
    let centres: Vec<_> =
        stops.iter().map(|&placement| sprites::centre(animation, placement)).collect();
    let mut visits: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (number, &centre) in centres.iter().enumerate().skip(1) {
        visits.entry(centre).or_default().push(number);
    }
    let start = animation.steps[0].changes.iter().filter_map(|change| change.to.as_ref());
    let contents = html! {
        polyline class="trail" points={ @for Point { x, y } in &centres { (x) "," (y) " " } } {}
        @for leg in centres.windows(2) { (arrowhead(leg[0], leg[1])) }
        (sprites::place_pieces(start))
        @for (&centre, numbers) in &visits {
            // The mover is drawn on its first square, so a return there is noted beside it.
            @let aside = if centre == centres[0] { CELL / 2 - 4 } else { 0 };
            (stop(Point { x: centre.x + aside, y: centre.y - aside }, numbers))
        }
    };
    one_board(animation, &contents, "Numbers show where each move lands.")
}

/// Points along a leg, just short of the number at its end.
fn arrowhead(from: Point, to: Point) -> Markup {
    let angle = (to.y as f64 - from.y as f64).atan2(to.x as f64 - from.x as f64).to_degrees();
    html! {
        path class="head" d="M-14 0l-12-6.5v13z"
            transform={ "translate(" (to.x) " " (to.y) ") rotate(" (angle.round()) ")" } {}
    }
}

/// The numbers of the moves that land on one square, one above another.
fn stop(centre: Point, numbers: &[usize]) -> Markup {
    let Point { x, y } = centre;
    let mut lines: Vec<_> = numbers.iter().take(3).map(usize::to_string).collect();
    if numbers.len() > lines.len() {
        lines[2] = "…".to_owned();
    }
    let digits = lines.iter().map(|line| line.width()).max().unwrap_or(1);
    let size = (34 / digits).min([15, 12, 9][lines.len() - 1]);
    let top = y - size * lines.len() / 2;
    html! {
        circle class="stop" cx=(x) cy=(y) r=(if lines.len() > 1 { 16 } else { 13 }) {}
        @for (index, line) in lines.iter().enumerate() {
            text class="label order" x=(x) y=(top + index * size + size * 5 / 6) font-size=(size) {
                (line)
            }
        }
    }
}

fn storyboard(animation: &Animation) -> Body {
    let moves = animation.moves().len();
    let stride = moves.div_ceil(MOST_PANELS - 1).max(1);
    let frames: Vec<_> =
        animation.frames_where(|number| number % stride == 0 || number == moves).collect();
    let captions = frames.iter().map(|(number, step, _)| format!("{number}: {} ", step.name));
    let widths = captions.chain(["Start ".to_owned()]).map(|text| lettering::width(&text, FONT));
    let caption = widths.max().unwrap_or(0);

    // Boards of one row stand under each other, so that each column shows one cell through time.
    let extent = animation.extent();
    let is_stacked = extent.rows == 1;
    let scale = match is_stacked {
        _ if animation.is_large_map() => Scale::fitting(animation, STORYBOARD_WIDTH / 3, 1..=6),
        true => Scale::fitting(animation, STORYBOARD_WIDTH, 12..=24),
        false if extent.columns <= 31 => Scale::fitting(animation, 132, 12..=28),
        false => Scale::fitting(animation, 132, 6..=28),
    };
    // With no frame round them, boards that stood close would run together.
    let is_framed = animation.boards[0].cells.iter().any(|&cell| cell != Cell::Outside);
    let gap = match is_stacked {
        true => 2,
        false if is_framed => GAP,
        false => 2 * GAP,
    };
    let most_across = ((STORYBOARD_WIDTH + gap) / (scale.width.max(caption) + gap)).max(1);
    let lines = if is_stacked { frames.len() } else { frames.len().div_ceil(most_across) };
    let across = frames.len().div_ceil(lines);
    // A caption stands beside a stacked board, and above any other.
    let left = if is_stacked { caption } else { 0 };
    let top = if is_stacked { 0 } else { 18 };
    let width = (left + scale.width).max(caption) + gap;
    let height = top + scale.height + gap;
    let baseline = if is_stacked { scale.height / 2 + 4 } else { 11 };
    let markup = html! {
        @for (index, (number, step, placements)) in frames.iter().enumerate() {
            @let x = index % across * width;
            @let y = index / across * height;
            text class="words" x=(x) y=(y + baseline) {
                @if *number == 0 { "Start" }
                @else { (number) ": " tspan class="move" { (step.name) } }
            }
            @let board = panel(animation, step, placements, stride == 1 && *number > 0);
            (scale.place(Point { x: x + left, y: y + top }, &board))
        }
    };
    let key = match stride {
        1 if moves == 0 => String::new(),
        1 if animation.is_text() => "After each move, with what changed underlined.".to_owned(),
        1 => "After each move, with what moved outlined.".to_owned(),
        _ => format!("One position in every {stride} moves."),
    };
    let height = frames.len().div_ceil(across) * height - gap;
    Body { markup, width: across * width - gap, height, key }
}

fn panel(
    animation: &Animation,
    step: &Step,
    placements: &[Placement],
    marks_changes: bool,
) -> Markup {
    let changes = if marks_changes { &step.changes[..] } else { &[] };
    let moved = || changes.iter().filter(|change| animation.is_marked(change));
    let mark = |placement: Placement, class| {
        sprites::outline(&animation.looks[placement.look], Point::corner_of(placement), class)
    };
    html! {
        (sprites::place_board(step.board))
        // When several pieces move, where each was is only clutter.
        @if moved().filter(|change| change.to.is_some()).count() <= 1 {
            @for from in moved().filter_map(|change| change.from) { (mark(from, "was")) }
        }
        (sprites::place_pieces(placements))
        @for to in moved().filter_map(|change| change.to) { (mark(to, "moved")) }
    }
}
