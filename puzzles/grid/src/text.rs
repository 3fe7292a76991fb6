//! Steps, cells, costs and instances as text.

use tremaux::plugin::{Notation, Picture};

use crate::{
    map::{Direction, Map, Point},
    rules::{Query, STRAIGHT},
};

/// A larger maze is not written out again, in a checkpoint for example.
const MOST_WRITTEN_CELLS: usize = 4096;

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
        Some(super::draw::picture(self, *at))
    }

    fn goal_caption(&self) -> Option<String> {
        let [start, goal] = [self.start, self.goal].map(|at| format!("x {}, y {}", at.x, at.y));
        Some(format!("Find the cheapest way from {start} to {goal}"))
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
