//! Breadth-first search and iterative deepening on the 15-puzzle.

use tremaux::{Limits, Search};

use crate::{
    inputs::{cost, on, scrambled},
    peer::Peer,
    suite::Suite,
};

const CENSUS_DEPTH: usize = 24;
/// The states within 23 moves of the goal (OEIS A089484), which that census expands.
const EXPANDED: u64 = 23_102_481;

pub fn run(suite: &mut Suite) {
    let solved = scrambled(0, 0);
    let census = |threads| {
        let limits = Limits::new().depth(CENSUS_DEPTH).threads(threads);
        Search::new(&solved).packed().limits(limits).explore().layers[..CENSUS_DEPTH].iter().sum()
    };
    let peer = suite.time("census", "pathfinding", || Peer::<_, 4>(&solved).reach(EXPANDED));
    let one = suite.time("census", "1 thread", || census(1));
    let two = suite.time("census", "2 threads", || census(2));
    suite.faster(&one, &peer, 8.0);
    suite.faster(&two, &peer, 14.0);
    suite.leaner(&one, &peer, 2.0);

    let puzzle = scrambled(1, 23);
    let peer = suite.time("bfs", "pathfinding", || Peer::<_, 4>(&puzzle).bfs());
    let two = suite.time("bfs", "2 threads", || cost(on(&puzzle, 2).bfs()));
    suite.faster(&two, &peer, 8.0);
    suite.leaner(&two, &peer, 2.0);

    let puzzle = scrambled(1, 21);
    let peer = suite.time("iddfs", "pathfinding", || Peer::<_, 4>(&puzzle).iddfs());
    let one = suite.time("iddfs", "1 thread", || cost(on(&puzzle, 1).iddfs()));
    suite.faster(&one, &peer, 5.0);
}
