//! A* and IDA* on the 15-puzzle. With Manhattan distance both sides have the same estimates.
//! Pattern databases add a gain of another kind, which is reported apart.

use tremaux::{Outcome, Search, heuristic::Tables};
use tremaux_puzzles::{
    pancake::Pancakes,
    tiles::{Manhattan, Slide, Tiles, pattern_databases},
};

use crate::{
    inputs::{cost, on, scrambled, shuffled},
    peer::Peer,
    suite::{Run, Suite},
};

pub fn run(suite: &mut Suite) {
    let puzzles: Vec<_> = (3..=6).map(|seed| scrambled(seed, 80)).collect();
    let manhattan = Manhattan::new(&puzzles[0]);
    let total = |solve: &dyn Fn(&Tiles) -> u64| puzzles.iter().map(solve).sum();

    let peer =
        suite.time("astar", "pathfinding", || total(&|it| Peer::<_, 4>(it).astar(&manhattan)));
    let one = suite.time("astar", "1 thread", || total(&|it| cost(on(it, 1).astar(&manhattan))));
    suite.faster(&one, &peer, 2.5);
    suite.leaner(&one, &peer, 2.0);

    let idastar = |threads| total(&|it| cost(on(it, threads).idastar(&manhattan)));
    let peer =
        suite.time("idastar", "pathfinding", || total(&|it| Peer::<_, 4>(it).idastar(&manhattan)));
    let one = suite.time("idastar", "1 thread", || idastar(1));
    let two = suite.time("idastar", "2 threads", || idastar(2));
    // With no automaton, so that both sides search the same nodes.
    suite.faster(&one, &peer, 7.0);
    suite.faster(&two, &one, 1.7);
    let peer_seconds_a_node = peer.map(|peer| {
        peer.seconds / total(&|it| on(it, 1).idastar(&manhattan).stats.expanded) as f64
    });
    hundred_with_tables(suite, &manhattan, peer_seconds_a_node);

    let pancakes = Pancakes::<16>::new(&Vec::from_iter(1..=11)).expect("a permutation");
    let census = || Search::new(&pancakes).packed().ranked().explore().states();
    let two_bits = suite.time("census of 11 pancakes", "two bits a state", census);
    suite.within(&two_bits, 48.0);
}

/// The peer would take about half an hour, so its time is its rate on the easier instances times the
/// nodes that Manhattan distance needs on these.
fn hundred_with_tables(suite: &mut Suite, manhattan: &Manhattan, peer_seconds_a_node: Option<f64>) {
    let hundred: Vec<_> = shuffled(1).take(100).collect();
    let totals = |solve: &dyn Fn(&Tiles) -> Outcome<Slide>| {
        let outcomes = hundred.iter().map(solve);
        outcomes.fold((0, 0), |(moves, nodes), it| {
            (cost(it.clone()) + moves, it.stats.expanded + nodes)
        })
    };
    let folder = tempfile::tempdir().expect("a temporary folder");
    let with_tables = |tables: Tables| {
        let heuristic = pattern_databases::<_, 3>(&hundred[0], &tables).expect("no limits");
        totals(&|it| on(it, 2).idastar(&heuristic))
    };
    let cached = || with_tables(Tables::new().cache_in(folder.path()));
    let job = "idastar, 100 random boards";
    let cold = suite.time(job, "tables built", || with_tables(Tables::new()).0);
    let table_nodes = cold.as_ref().map(|_| cached().1);
    let warm = suite.time(job, "tables cached", || cached().0);
    let (Some(rate), Some(table_nodes)) = (peer_seconds_a_node, table_nodes) else { return };

    let (answer, nodes) = totals(&|it| on(it, 2).idastar(manhattan));
    let name = format!("{job}/pathfinding (extrapolated)");
    let peer = Some(Run { name, answer, seconds: rate * nodes as f64 });
    suite.faster(&cold, &peer, 100.0);
    suite.faster(&warm, &peer, 1_000.0);
    let figures = format!("{table_nodes} expanded, Manhattan {nodes}");
    suite.report(&format!("{job}: fewer nodes"), nodes as f64 / table_nodes as f64, &figures);
}
