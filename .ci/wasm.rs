//! Searches for `.ci/targets` to run as WebAssembly, with nothing imported from the host.

use std::time::Duration;

use tremaux::{Limits, Search, StopReason, from_fn};

/// The fewest moves of a knight from one corner of a board to the opposite one.
#[unsafe(no_mangle)]
pub extern "C" fn knight_moves(side: i32) -> usize {
    let jumps = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)];
    let is_on_board = |&(x, y): &(i32, i32)| (0..side).contains(&x) && (0..side).contains(&y);
    let next =
        |&(x, y): &(i32, i32)| jumps.map(|(a, b)| (x + a, y + b)).into_iter().filter(is_on_board);
    let space = from_fn((0, 0), next, |&at| at == (side - 1, side - 1));
    let limits = Limits::new().time(Duration::from_secs(10)).threads(4);
    let search = Search::new(&space).threaded().limits(limits);
    let [wide, deep] =
        [search.bfs(), search.iddfs()].map(|it| it.into_solution().unwrap().moves.len());
    assert_eq!(wide, deep);
    wide
}

/// Whether a time limit ends an endless search.
#[unsafe(no_mangle)]
pub extern "C" fn stops_in_time() -> bool {
    let endless = from_fn(0_u64, |&n| [n + 1], |_| false);
    let outcome = Search::new(&endless).limits(Limits::new().time(Duration::from_millis(50))).bfs();
    outcome.stop_reason() == Some(StopReason::Time)
}
