//! A map as a picture, with the traveller on it.

use tremaux::plugin::{Cell, Picture, Piece, Role};

use crate::{Point, Query};

pub(crate) fn picture(query: &Query, at: Point) -> Picture {
    let traveller = Piece::disc(at.y.into(), at.x.into()).role(Role::Hero);
    query.scenery.get_or_init(|| scenery(query)).clone().pieces([traveller])
}

fn scenery(query: &Query) -> Picture {
    let map = &query.map;
    let cell = |row: usize, column: usize| match (Point { x: column as u16, y: row as u16 }) {
        at if at == query.goal => Cell::Goal,
        at if map.is_open(at) => Cell::Light,
        _ => Cell::Wall,
    };
    Picture::map(map.height, map.width).cells(cell)
}
