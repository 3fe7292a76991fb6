//! The field's weighted benchmark: many queries on one 512 x 512 map, in eight directions.

use std::sync::Arc;

use arrayvec::ArrayVec;
use tremaux::{Packed, StateSpace};
use tremaux_puzzles::grid::{Directions, Map, Point, Query};

use crate::{
    inputs::{cost, on},
    suite::Suite,
};

const SIDE: u16 = 512;
const QUERIES: usize = 20;

pub fn run(suite: &mut Suite) {
    let mut random = fastrand::Rng::with_seed(1);
    let scattered = Map::new(SIDE, SIDE, |_| random.u8(..4) != 0);
    astar(suite, "map astar, scattered walls", scattered.expect("it fits"));

    // Rooms of 15 x 15, where most walls have a door.
    let doors: Vec<_> = (0..2 * 32 * 32).map(|_| random.u16(1..20)).collect();
    let rooms = Map::new(SIDE, SIDE, |Point { x, y }| {
        let room = usize::from(y / 16 * 32 + x / 16);
        match (x % 16, y % 16) {
            (0, along) => along == doors[2 * room],
            (along, 0) => along == doors[2 * room + 1],
            _ => true,
        }
    });
    astar(suite, "map astar, rooms", rooms.expect("it fits"));
}

fn astar(suite: &mut Suite, job: &str, map: Map) {
    let map = Arc::new(map);
    let mut random = fastrand::Rng::with_seed(2);
    let mut point = move || Point { x: random.u16(..SIDE), y: random.u16(..SIDE) };
    let any =
        std::iter::repeat_with(|| Query::new(map.clone(), point(), point(), Directions::Eight));
    let solve = |query: &Query| on(query, 1).astar(&query.distance());
    let solvable = any.flatten().filter(|query| solve(query).solution().is_some());
    let queries: Vec<_> = solvable.take(QUERIES).collect();

    let peer = suite.time(job, "pathfinding", || queries.iter().map(by_peer).sum());
    let ours = suite.time(job, "1 thread", || queries.iter().map(solve).map(cost).sum());
    suite.faster(&ours, &peer, 1.3);
}

/// On the same packed keys and the same table of legal steps, with no allocation.
fn by_peer(query: &Query) -> u64 {
    let distance = query.distance();
    let next = |&key: &u32| {
        let mut children = ArrayVec::<_, 8>::new();
        query.successors(&query.unpack(key), |step, child| {
            let (dx, dy) = step.offset();
            children.push((query.pack(&child), if dx * dy == 0 { 1_000_000 } else { 1_414_214 }));
        });
        children
    };
    let estimate = |&key: &u32| distance(&query.unpack(key));
    let is_goal = |&key: &u32| query.is_goal(&query.unpack(key));
    let start = query.pack(&query.start());
    pathfinding::prelude::astar(&start, next, estimate, is_goal).expect("solvable").1
}
