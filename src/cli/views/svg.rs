//! `--svg`: a whole solution as one still picture. What the moves do decides its form: a numbered
//! tour if one piece makes them all, the finished board if they only add pieces, and otherwise a
//! storyboard. It has a background of its own, so it reads well on any page.

use indexmap::IndexMap;
use maud::{Markup, PreEscaped, html};
use unicode_width::UnicodeWidthStr;

use super::{
    Caption,
    animation::{Animation, Step},
    lettering,
    motion::Placement,
    numbering::SIGNATURE,
    sprites::{self, CELL, RIM},
};

/// A longer solution is shown as evenly spaced positions.
const MOST_PANELS: usize = 64;
// In pixels.
const MARGIN: usize = 20;
const HEADER: usize = 68;
const GAP: usize = 16;
const STORYBOARD_WIDTH: usize = 760;
// The sizes of the fonts, as in `svg.css`, and the height of a line of the title.
const TITLE_FONT: usize = 17;
const FONT: usize = 12;
const TITLE_LINE: usize = 22;

/// What stands under the title, with its size in pixels.
struct Body {
    markup: Markup,
    width: usize,
    height: usize,
    /// How to read it.
    key: String,
}

pub(super) fn render(animation: &Animation, caption: &Caption) -> String {
    let body = match animation.tour().filter(|_| reads_as_tour(animation)) {
        Some(stops) => tour(animation, &stops),
        None if animation.only_fills() => finished_board(animation),
        None => storyboard(animation),
    };
    let title = lettering::wrap(&caption.title, TITLE_FONT, body.width.max(STORYBOARD_WIDTH));
    let title_widths = title.iter().map(|line| lettering::width(line, TITLE_FONT));
    let other_widths = [&caption.facts, &body.key].map(|text| lettering::width(text, FONT));
    let inner = title_widths.chain(other_widths).fold(body.width, usize::max);
    let header = HEADER + (title.len() - 1) * TITLE_LINE;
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
            text class="words" x=(MARGIN) y=(header - 15) { (caption.facts) }
            g transform={ "translate(" ((width - body.width) / 2) " " (header) ")" } {
                (body.markup)
            }
            text class="words" x=(MARGIN) y=(height - MARGIN + 2) { (body.key) }
        }
    };
    format!("{SIGNATURE}\n{}\n", svg.into_string())
}

/// One move is clearer as before and after, and the numbers of moves would pass for those of pieces.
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
    fn fitting(animation: &Animation, side: usize, (least, most): (usize, usize)) -> Self {
        let (rows, columns) = animation.extent();
        let cell =
            if animation.is_text() { 18 } else { (side / rows.max(columns)).clamp(least, most) };
        let pixels = |cells: usize| ((cells * CELL + 2 * RIM) * cell).div_ceil(CELL);
        Self { factor: cell as f64 / CELL as f64, width: pixels(columns), height: pixels(rows) }
    }

    fn place(&self, (x, y): (usize, usize), board: &Markup) -> Markup {
        html! {
            g transform={
                "translate(" (x) " " (y) ") scale(" (self.factor) ") translate(" (RIM) " " (RIM) ")"
            } { (board) }
        }
    }
}

fn one_board(animation: &Animation, contents: &Markup, key: &str) -> Body {
    let scale = Scale::fitting(animation, 360, (26, 56));
    let markup = scale.place((0, 0), &html! { (sprites::place_board(0)) (contents) });
    Body { markup, width: scale.width, height: scale.height, key: key.to_owned() }
}

fn finished_board(animation: &Animation) -> Body {
    let last = animation.frames_where(|number| number == animation.moves().len());
    let pieces = html! { @for (_, _, placements) in last { (sprites::place_pieces(&placements)) } };
    one_board(animation, &pieces, "The board after the last move.")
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
        polyline class="trail" points={ @for (x, y) in &centres { (x) "," (y) " " } } {}
        @for leg in centres.windows(2) { (arrowhead(leg[0], leg[1])) }
        (sprites::place_pieces(start))
        @for (&(x, y), numbers) in &visits {
            // The mover is drawn on its first square, so a return there is noted beside it.
            @let aside = if (x, y) == centres[0] { CELL / 2 - 4 } else { 0 };
            (stop((x + aside, y - aside), numbers))
        }
    };
    one_board(animation, &contents, "Numbers show where each move lands.")
}

/// Points along a leg, just short of the number at its end.
fn arrowhead(from: (usize, usize), to: (usize, usize)) -> Markup {
    let angle = (to.1 as f64 - from.1 as f64).atan2(to.0 as f64 - from.0 as f64).to_degrees();
    html! {
        path class="head" d="M-14 0l-12-6.5v13z"
            transform={ "translate(" (to.0) " " (to.1) ") rotate(" (angle.round()) ")" } {}
    }
}

/// The numbers of the moves that land on one square, one above another.
fn stop((x, y): (usize, usize), numbers: &[usize]) -> Markup {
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
    let is_stacked = animation.extent().0 == 1;
    let (scale, across, (left, top), gap) = if is_stacked {
        (Scale::fitting(animation, STORYBOARD_WIDTH, (12, 24)), 1, (caption, 0), 2)
    } else {
        let least = if animation.extent().1 <= 31 { 12 } else { 6 };
        let scale = Scale::fitting(animation, 132, (least, 28));
        let fit = ((STORYBOARD_WIDTH + GAP) / (scale.width.max(caption) + GAP)).max(1);
        (scale, frames.len().div_ceil(frames.len().div_ceil(fit)), (0, 18), GAP)
    };
    let width = (left + scale.width).max(caption) + gap;
    let height = top + scale.height + gap;
    let baseline = if is_stacked { scale.height / 2 + 4 } else { 11 };
    let markup = html! {
        @for (index, (number, step, placements)) in frames.iter().enumerate() {
            @let (x, y) = (index % across * width, index / across * height);
            text class="words" x=(x) y=(y + baseline) {
                @if *number == 0 { "Start" }
                @else { (number) ": " tspan class="move" { (step.name) } }
            }
            (scale.place((x + left, y + top), &panel(animation, step, placements, stride == 1 && *number > 0)))
        }
    };
    let key = match stride {
        1 if animation.is_text() || moves == 0 => String::new(),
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
    let place = |placement: Placement| (placement.row, placement.column);
    let moved = || changes.iter().filter(|change| animation.is_marked(change));
    let mark = |placement: Placement, class| {
        sprites::outline(&animation.looks[placement.look], place(placement), class)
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
