//! The way in from `pathfinding`: the very same closures over plain states, on one thread.

use std::hash::Hash;

use arrayvec::ArrayVec;
use pathfinding::prelude as pathfinding;
use tremaux::{Search, from_fn, from_weighted_fn};

use crate::{inputs::cost, suite::Suite};

const GRID_SIDE: u32 = 1_000;

pub fn run(suite: &mut Suite) {
    // A knight reaches about 14 d^2 squares in d moves.
    for (states, distance) in [("1k", 9), ("30k", 46), ("1M", 268), ("5M", 598)] {
        let leaps = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
        let next = |&(x, y): &(i32, i32)| leaps.map(|(dx, dy)| (x + dx, y + dy));
        let job = format!("plain bfs, {states} pairs");
        bfs(suite, &job, (0, 0), next, |&square| square == (2 * distance, distance));
    }
    // The reversed stack is one flip away, so the goal is an order that needs many.
    for (states, size) in [("5k", 7), ("300k", 9), ("3M", 10)] {
        let next = |stack: &Vec<u8>| {
            let flip = |top| {
                let mut flipped = stack.clone();
                flipped[..top].reverse();
                flipped
            };
            (2..=stack.len()).map(flip).collect::<ArrayVec<_, 9>>()
        };
        let goal: Vec<u8> = (1..size).step_by(2).chain((0..size).step_by(2)).collect();
        let job = format!("plain bfs, {states} vectors");
        bfs(suite, &job, (0..size).collect(), next, |stack| *stack == goal);
    }
    weighted_grid(suite);
}

fn bfs<T: Clone + Eq + Hash, I: IntoIterator<Item = T>>(
    suite: &mut Suite,
    job: &str,
    start: T,
    next: impl Fn(&T) -> I + Copy,
    is_goal: impl Fn(&T) -> bool + Copy,
) {
    let peer = suite.time(job, "pathfinding", || {
        pathfinding::bfs(&start, next, is_goal).expect("solvable").len() as u64 - 1
    });
    let space = from_fn(start.clone(), next, is_goal);
    let ours = suite.time(job, "tremaux", || cost(Search::new(&space).bfs()));
    suite.faster(&ours, &peer, 1.0);
}

/// From corner to corner, where entering a cell costs 1 to 9.
fn weighted_grid(suite: &mut Suite) {
    let mut random = fastrand::Rng::with_seed(1);
    let tolls: Vec<u8> = (0..GRID_SIDE * GRID_SIDE).map(|_| random.u8(1..=9)).collect();
    let next = |&(x, y): &(u32, u32)| {
        let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        let inside = around.into_iter().filter(|&(x, y)| x < GRID_SIDE && y < GRID_SIDE);
        inside.map(|(x, y)| ((x, y), u64::from(tolls[(y * GRID_SIDE + x) as usize])))
    };
    let is_goal = |&cell: &(u32, u32)| cell == (GRID_SIDE - 1, GRID_SIDE - 1);
    let distance = |&(x, y): &(u32, u32)| u64::from(2 * (GRID_SIDE - 1) - x - y);
    let space = from_weighted_fn((0, 0), next, is_goal);

    let peer = suite.time("grid dijkstra", "pathfinding", || {
        pathfinding::dijkstra(&(0, 0), next, is_goal).expect("solvable").1
    });
    let ours = suite.time("grid dijkstra", "tremaux", || cost(Search::new(&space).dijkstra()));
    suite.faster(&ours, &peer, 1.0);

    let peer = suite.time("grid astar", "pathfinding", || {
        pathfinding::astar(&(0, 0), next, distance, is_goal).expect("solvable").1
    });
    let ours = suite.time("grid astar", "tremaux", || cost(Search::new(&space).astar(&distance)));
    suite.faster(&ours, &peer, 1.0);
}
