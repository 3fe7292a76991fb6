//! The matchsticks puzzle, against independent answers.

use tremaux::{Search, StateSpace, plugin::Request};
use tremaux_matchsticks::{Matchsticks, Plugin};

use tremaux_testing::{count, instance, refuses, solve, solve_by, starts};

/// The samples of Code Golf Stack Exchange, question 10700.
#[test]
fn prints_the_published_answers() {
    for (sticks, expected) in [
        ("02", "01To02|03To01|02To03|\n"),
        ("04", "02To03|04To02|05To04|03To05|01To03|02To01|04To02|03To04|\n"),
    ] {
        let instance = instance(&Plugin, sticks);
        assert_eq!(instance.solve(&Request::new()).unwrap().answer_text().unwrap(), expected);
    }
}

#[test]
fn n_sticks_a_side_take_n_times_n_plus_two_moves() {
    for n in 1..=49 {
        let moves = solve(&instance(&Plugin, &(2 * n).to_string())).unwrap();
        assert_eq!(moves.len(), n * (n + 2));
    }
}

#[test]
fn every_strategy_finds_the_one_solution() {
    for sticks in ["02", "06", "12"] {
        let instance = instance(&Plugin, sticks);
        assert_eq!(count(&instance), "1");
        for (strategy, prunes) in
            instance.strategies().into_iter().flat_map(|s| [(s, true), (s, false)])
        {
            let request = Request::new().strategy(strategy).prune(prunes);
            assert_eq!(solve_by(&instance, &request), solve(&instance), "{strategy}");
        }
    }
}

#[test]
fn the_dead_end_test_leaves_a_thin_space() {
    assert_eq!(Search::new(&Matchsticks::new(24).unwrap()).explore().states(), 46_152);
    let puzzle = Matchsticks::new(98).unwrap();
    let mut live = vec![puzzle.start()];
    let mut next = 0;
    while let Some(&row) = live.get(next) {
        puzzle.successors(&row, |_, child| {
            if !puzzle.is_dead_end(&child) && !live.contains(&child) {
                live.push(child);
            }
        });
        next += 1;
    }
    assert_eq!(live.len(), 2_548);
}

#[test]
fn reads_a_count_however_it_is_written() {
    for text in [
        "2",
        " 002 ",
        "２",
        "\"2\"",
        "2.0",
        "Sticks: 2",
        "1. 02",
        "02\t01To02|03To01|02To03|",
        "02 -> 3",
    ] {
        assert_eq!(starts(&Plugin, text), [">_<"], "{text}");
    }
    for text in ["3", "0", "-2", "100", "four", "2.5", "99999999999999999999999"] {
        refuses(&Plugin, text, "line 1, column 1: expected an even number of sticks from 2 to 98");
    }
    refuses(&Plugin, "2 4", "line 1, column 3: expected one number");
}
