//! A route across a large map, as a line from a ring to a dot.

use maud::{Markup, html};

use super::{
    animation::{Animation, Extent},
    motion::Placement,
    sprites::{self, CELL, Point},
};

// In pixels.
const BOLDEST_LINE: f64 = 3.5;
const END_RADIUS: f64 = 7.0;

/// The line's width in cells, if it is to cover a third of the map. A bolder line on a route that
/// winds over the whole map would hide its own turns.
pub(super) fn widest_line(animation: &Animation) -> f64 {
    let Extent { rows, columns } = animation.extent();
    let cells_per_move = (rows * columns) as f64 / animation.moves().len().max(1) as f64;
    (cells_per_move / 3.0).max(0.7)
}

/// The route through `stops`, for a picture with `scale` pixels to an SVG unit.
pub(super) fn render(animation: &Animation, stops: &[Placement], scale: f64) -> Markup {
    let corners = corners(stops.iter().map(|&stop| sprites::centre(animation, stop)));
    let width = (BOLDEST_LINE / scale).min(widest_line(animation) * CELL as f64);
    let end = |class: &str, point: Option<&Point>| {
        html! {
            @if let Some(Point { x, y }) = point {
                circle class=(class) cx=(x) cy=(y) r=((END_RADIUS / scale).round())
                    stroke-width=((2.5 / scale).round()) {}
            }
        }
    };
    html! {
        polyline class="route" stroke-width=(width.round())
            points={ @for Point { x, y } in &corners { (x) "," (y) " " } } {}
        (end("origin", corners.first()))
        (end("destination", corners.last()))
    }
}

/// The ends of a line, and the points at which it turns.
fn corners(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let step = |from: Point, to: Point| (to.x.wrapping_sub(from.x), to.y.wrapping_sub(from.y));
    let mut corners: Vec<Point> = Vec::new();
    let mut heading = None;
    for point in points {
        let next_heading = corners.last().map(|&last| step(last, point));
        if next_heading == heading {
            corners.pop();
        }
        heading = next_heading;
        corners.push(point);
    }
    corners
}
