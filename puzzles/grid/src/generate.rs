//! Random mazes, and random queries on a given map. The goal is drawn from the cells that the start
//! can reach, which are the same in four directions as in eight.

use tremaux::plugin::InputError;

use crate::{
    map::{Direction, MOST_SIDE, Map, Point},
    text::{write_maze, write_query},
};

/// One cell in this many is a wall.
const CELLS_PER_WALL: usize = 4;

/// `size` is a side, or rows x columns.
pub(crate) fn maze(
    size: &str,
    below: &mut dyn FnMut(usize) -> usize,
) -> Result<String, InputError> {
    let (rows, columns) = size.split_once(['x', 'X']).unwrap_or((size, size));
    let side = |text| {
        tremaux_common::size(text, 2..=MOST_SIDE, "N or ROWSxCOLUMNS, each").map(|it| it as u16)
    };
    let height = side(rows)?;
    let width = side(columns)?;
    loop {
        let map = Map::new(width, height, |_| below(CELLS_PER_WALL) != 0).expect("the sides fit");
        let start = map.point(below(map.width * map.height));
        let reached = nearest(&map, start, usize::MAX);
        // A start that is walled in makes a dull maze. A narrow one is all in short stretches.
        if let [_, .., farthest] = reached[..]
            && reached.len() >= usize::from(width.min(height)).pow(2) / 2
        {
            return Ok(write_maze(&map, start, farthest));
        }
    }
}

pub(crate) fn query(
    map: &Map,
    below: &mut dyn FnMut(usize) -> usize,
) -> Result<String, InputError> {
    let start = map.open_cells().nth(below(map.open_cells().count()));
    let start = start.ok_or_else(|| InputError::new("the map has no open cell"))?;
    let reached = nearest(map, start, usize::MAX);
    Ok(write_query(start, reached[below(reached.len())]))
}

/// A few queries, spread over the map, that even a blind search can settle.
pub(crate) fn short_queries(map: &Map) -> Vec<String> {
    let open = map.open_cells().count();
    let starts = map.open_cells().skip(open / 6).step_by(open.div_ceil(3).max(1));
    starts.filter_map(|start| Some(write_query(start, nearest(map, start, 30).pop()?))).collect()
}

/// About `most` of the cells that `start` can reach, nearest first.
fn nearest(map: &Map, start: Point, most: usize) -> Vec<Point> {
    let mut reached = vec![start];
    let mut is_seen = vec![false; map.width * map.height];
    is_seen[map.index(start)] = true;
    let mut next = 0;
    while next < reached.len() && reached.len() < most {
        map.each_step(reached[next], Direction::STRAIGHT, |_, at| {
            if !std::mem::replace(&mut is_seen[map.index(at)], true) {
                reached.push(at);
            }
        });
        next += 1;
    }
    reached
}
