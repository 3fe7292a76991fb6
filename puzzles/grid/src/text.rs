//! Steps, cells, costs and instances as text, and the map as a picture.

use tremaux::plugin::{Cell, Notation, Picture, Piece, Role};

use crate::{
    map::{Direction, Map, Point},
    rules::{Query, STRAIGHT},
};

/// A larger maze is not written out again, in a checkpoint for example.
const MOST_WRITTEN_CELLS: usize = 4096;
/// A larger map is drawn to scale, with a square of its cells as one.
const MOST_DRAWN_SIDE: usize = 256;

impl Notation for Query {
    fn move_text(&self, step: &Direction) -> String {
        ["N", "NE", "E", "SE", "S", "SW", "W", "NW"][usize::from(step.0)].to_owned()
    }

    fn state_text(&self, at: &Point) -> String {
        format!("{} {}", at.x, at.y)
    }

    fn instance_text(&self, &at: &Point) -> Option<String> {
        if !self.is_drawn {
            return Some(write_query(at, self.goal));
        }
        let can_write = at != self.goal && self.map.width * self.map.height <= MOST_WRITTEN_CELLS;
        can_write.then(|| write_maze(&self.map, at, self.goal))
    }

    fn cost_text(&self, cost: u64) -> String {
        let text = format!("{}.{:06}", cost / STRAIGHT, cost % STRAIGHT);
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    fn draw(&self, at: &Point) -> Option<Picture> {
        let map = &self.map;
        let scale = map.width.max(map.height).div_ceil(MOST_DRAWN_SIDE);
        let place = |at: &Point| (usize::from(at.y) / scale, usize::from(at.x) / scale);
        let cell = |row: usize, column: usize| {
            // The diagonal of a square meets every row and column of it.
            let diagonal = (0..scale).map(|step| Point {
                x: (column * scale + step).min(map.width - 1) as u16,
                y: (row * scale + step).min(map.height - 1) as u16,
            });
            match diagonal.filter(|&at| map.is_open(at)).count() {
                _ if (row, column) == place(&self.goal) => Cell::Goal,
                open if open * 2 > scale => Cell::Light,
                _ => Cell::Outside,
            }
        };
        let (row, column) = place(at);
        let picture = Picture::new(map.height.div_ceil(scale), map.width.div_ceil(scale));
        Some(picture.cells(cell).pieces([Piece::disc(row, column).role(Role::Hero)]))
    }
}

pub(crate) fn write_query(start: Point, goal: Point) -> String {
    format!("{} {} {} {}", start.x, start.y, goal.x, goal.y)
}

/// The maze as [`maze::read`](super::maze::read) takes it. The start and the goal must differ.
pub(crate) fn write_maze(map: &Map, start: Point, goal: Point) -> String {
    let symbol = |index| match map.point(index) {
        at if at == start => 'S',
        at if at == goal => 'G',
        at if map.is_open(at) => '.',
        _ => '#',
    };
    let row = |y| (y * map.width..).take(map.width).map(symbol).collect::<String>();
    (0..map.height).map(row).collect::<Vec<_>>().join("\n")
}
