//! With no options, each kind of puzzle gets the strategy that suits it.

use tremaux_rules::{Rule, Value};

use crate::{
    plain::{Plain, discs, exactly, rotation, tiles},
    searches::{cost, instance, request},
};

/// Korf's instance 12, of 45 moves.
pub const KORF_12: [Value; 16] = [14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15];

#[test]
fn distinct_pieces_get_idastar() {
    let instance = instance(&tiles(4, &KORF_12));
    let answer = instance.solve(&request()).unwrap();
    assert_eq!((answer.strategy(), answer.moves().unwrap().len()), ("idastar", 45));
    assert!(answer.outcome().stats.generated < 1_000_000, "{answer:?}");
    let summary = answer.heuristic_summary().unwrap();
    assert!(
        summary.contains(" additive tables of ") && summary.ends_with("values, read in 2 ways")
    );
}

#[test]
fn the_wrong_half_of_the_arrangements_is_unsolvable_at_once() {
    let mut start = KORF_12;
    start.swap(0, 1);
    assert_eq!(cost(&instance(&tiles(4, &start)), &request()), None);
}

#[test]
fn many_duplicates_get_astar() {
    let instance = instance(&discs(9));
    let answer = instance.solve(&request()).unwrap();
    assert_eq!((answer.strategy(), answer.moves().unwrap().len()), ("astar", 41));
}

#[test]
fn a_goal_nearby_needs_no_tables() {
    let start = [1, 2, 3, 7, 4, 5, 6, 0, 8, 9, 10, 11, 12, 13, 14, 15];
    assert_eq!(instance(&tiles(4, &start)).strategies()[0], "bidirectional");
}

#[test]
fn where_no_table_helps_the_search_is_from_both_ends() {
    // Rows and columns of a board of three colours go round. There are too many of each to follow.
    let goal = Vec::from_iter((0..36).map(|cell| cell / 12));
    let mut plain = Plain { sizes: vec![3; 36], goals: vec![exactly(&goal)], ..Plain::default() };
    for line in 0..6 {
        for cells in [
            (0..6).map(|at| 6 * line + at).collect(),
            Vec::from_iter((0..6).map(|at| 6 * at + line)),
        ] {
            plain.rules.push(Rule { tests: Vec::new(), writes: rotation(&cells), cost: 1 });
        }
    }
    let play = |state: Vec<Value>, rule: usize| plain.moves(&state).swap_remove(rule).1;
    plain.start = [1, 2, 5, 6, 9, 10, 3, 4, 7, 8, 11, 0].into_iter().fold(goal, play);
    let instance = instance(&plain);
    assert_eq!(
        (instance.strategies()[0], instance.heuristics()[0]),
        ("bidirectional", "perimeter")
    );
}
