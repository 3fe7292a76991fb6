//! Many small searches, as a game makes them: the same closures on a grid with walls, and the path
//! built each time.

use pathfinding::prelude as pathfinding;
use tremaux::{Search, from_fn_mut, from_weighted_fn_mut};

use crate::{inputs::cost, suite::Suite};

type Cell = (i32, i32);

pub fn run(suite: &mut Suite) {
    for (side, reach, queries) in
        [(32, 1, 10_000), (32, 3, 10_000), (32, 32, 10_000), (200, 200, 100)]
    {
        queries_on_a_grid(suite, side, reach, queries);
    }
}

/// A fifth of the cells are walls. Each goal is at most `reach` cells from its start each way.
fn queries_on_a_grid(suite: &mut Suite, side: i32, reach: i32, count: usize) {
    let mut random = fastrand::Rng::with_seed(1);
    let tolls: Vec<u32> = (0..side * side).map(|_| random.u32(0..5)).collect();
    let toll = |(x, y): Cell| {
        let is_inside = (0..side).contains(&x) && (0..side).contains(&y);
        if is_inside { tolls[(y * side + x) as usize] } else { 0 }
    };
    let next = |&(x, y): &Cell| {
        [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter().filter(|&cell| toll(cell) > 0)
    };
    let unit = |cell: &Cell| next(cell).map(|cell| (cell, 1_u32));
    let priced = |cell: &Cell| next(cell).map(|cell| (cell, toll(cell)));
    let distance = |a: &Cell, b: Cell| a.0.abs_diff(b.0) + a.1.abs_diff(b.1);

    let any = std::iter::repeat_with(|| {
        let start = (random.i32(0..side), random.i32(0..side));
        (start, (start.0 + random.i32(-reach..=reach), start.1 + random.i32(-reach..=reach)))
    });
    let is_solvable = |&(start, goal): &(Cell, Cell)| {
        let is_open = start != goal && toll(start) > 0 && toll(goal) > 0;
        is_open
            && pathfinding::astar(&start, unit, |at| distance(at, goal), |&at| at == goal).is_some()
    };
    let queries: Vec<_> = any.filter(is_solvable).take(count).collect();
    let mut compare =
        |name: &str, peer: &dyn Fn(Cell, Cell) -> u64, ours: &dyn Fn(Cell, Cell) -> u64| {
            let job = format!("small {name}, {side} x {side} within {reach}");
            let all =
                |solve: &dyn Fn(Cell, Cell) -> u64| queries.iter().map(|&(a, b)| solve(a, b)).sum();
            let peer = suite.time(&job, "pathfinding", || all(peer));
            let ours = suite.time(&job, "tremaux", || all(ours));
            // In a search of one or two moves, reading the clock for the statistics is what counts.
            match reach {
                1 => suite.compare(&ours, &peer),
                _ => suite.faster(&ours, &peer, 1.0),
            }
        };
    let peer_cost = |found: Option<(Vec<Cell>, u32)>| u64::from(found.expect("solvable").1);

    compare(
        "bfs",
        &|start, goal| {
            pathfinding::bfs(&start, next, |&at| at == goal).expect("solvable").len() as u64 - 1
        },
        &|start, goal| cost(Search::new(&from_fn_mut(start, next, |&at| at == goal)).bfs()),
    );
    compare(
        "astar",
        &|start, goal| {
            peer_cost(pathfinding::astar(&start, unit, |at| distance(at, goal), |&at| at == goal))
        },
        &|start, goal| {
            let space = from_fn_mut(start, next, |&at| at == goal);
            cost(Search::new(&space).astar(&space.heuristic(|at| distance(at, goal))))
        },
    );
    compare(
        "astar with costs",
        &|start, goal| {
            peer_cost(pathfinding::astar(&start, priced, |at| distance(at, goal), |&at| at == goal))
        },
        &|start, goal| {
            let space = from_weighted_fn_mut(start, priced, |&at| at == goal);
            cost(Search::new(&space).astar(&space.heuristic(|at| distance(at, goal))))
        },
    );
    compare(
        "dijkstra",
        &|start, goal| peer_cost(pathfinding::dijkstra(&start, priced, |&at| at == goal)),
        &|start, goal| {
            cost(Search::new(&from_weighted_fn_mut(start, priced, |&at| at == goal)).dijkstra())
        },
    );
}
