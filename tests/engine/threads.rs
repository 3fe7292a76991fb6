//! The thread count never changes an answer.

use tremaux::{Limits, Search, StateSpace};
use tremaux_puzzles::tiles::{Goal, Manhattan, Tiles};

use crate::{spaces::Sums, strategies::every_way};

const THREADS: [usize; 3] = [1, 2, 5];

#[test]
fn the_moves_are_the_same_where_many_solutions_tie() {
    // Any order of the five steps solves it, and the last layers are wide enough to be shared.
    let steps = Sums::endless(24).steps;
    let goal = [23, 9, 17, 4, 20].iter().fold(0, |sum: u64, &index| sum.wrapping_add(steps[index]));
    let space = Sums { steps, goal };
    for way in every_way().filter(|way| way.is_packed) {
        let [one, two, five] = THREADS
            .map(|threads| way.solve(&space, Limits::new().depth(5).threads(threads)).verdict);
        assert!(matches!(one, tremaux::Verdict::Solved(_)), "{way:?}");
        assert_eq!((&two, &five), (&one, &one), "{way:?}");
    }
}

#[test]
fn idastar_gives_the_plain_answer_on_any_threads() {
    // Instance 79 of Korf (1985), which takes 42 moves.
    let tiles = [0, 1, 9, 7, 11, 13, 5, 3, 14, 12, 4, 2, 8, 6, 10, 15];
    let puzzle = Tiles::<u64>::new(4, &tiles, Goal::BlankFirst).unwrap();
    let manhattan = Manhattan::new(&puzzle);
    let plain = Search::new(&puzzle).idastar(&manhattan).into_solution().unwrap();
    assert_eq!(plain.cost, 42);
    assert!(puzzle.is_goal(&tremaux::replay(&puzzle, &plain.moves).unwrap().0));
    for threads in THREADS {
        let search = Search::new(&puzzle).threaded().limits(Limits::new().threads(threads));
        assert_eq!(search.idastar(&manhattan).solution(), Some(&plain));
    }
}

#[test]
fn a_census_is_the_same_on_any_threads() {
    let puzzle = Tiles::<u64>::new(3, &[1, 2, 3, 4, 5, 6, 7, 8, 0], Goal::BlankLast).unwrap();
    let plain = Search::new(&puzzle).explore();
    assert_eq!((plain.states(), plain.layers.len()), (181_440, 32));
    for threads in THREADS {
        let search = Search::new(&puzzle).packed().limits(Limits::new().threads(threads));
        assert_eq!(search.explore().layers, plain.layers);
        assert_eq!(search.ranked().explore().layers, plain.layers);
    }
}

#[test]
fn a_panic_in_a_puzzle_reaches_the_caller() {
    let next = |&n: &u64| {
        assert_ne!(n, 100_000, "the puzzle's own fault");
        [2 * n, 2 * n + 1]
    };
    let space = tremaux::from_fn(1, next, |_| false);
    let search = || Search::new(&space).threaded().limits(Limits::new().threads(3)).iddfs();
    let cause = std::panic::catch_unwind(search).unwrap_err();
    assert!(cause.downcast_ref::<String>().unwrap().contains("the puzzle's own fault"));
}
