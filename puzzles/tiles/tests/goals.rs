//! Sliding tiles towards any goal.

use tremaux::plugin::{self, Input, Options, Request};
use tremaux_tiles::Plugin;

use tremaux_testing::{instance, instance_with, solve_by, start};

fn towards(goal: &str) -> Options {
    Options::new().with("goal", goal)
}

#[test]
fn the_snail_is_a_clockwise_spiral() {
    for (size, goal) in [
        ("3x3", "1 2 3 / 8 0 4 / 7 6 5"),
        ("4x4", "1 2 3 4 / 12 13 14 5 / 11 0 15 6 / 10 9 8 7"),
        ("3x4", "1 2 3 4 / 10 11 0 5 / 9 8 7 6"),
        ("4x3", "1 2 3 / 10 11 4 / 9 0 5 / 8 7 6"),
        ("3x2", "1 2 / 0 3 / 5 4"),
        ("3x1", "1 / 2 / 0"),
    ] {
        assert_eq!(start(&instance_with(&Plugin, size, &towards("snail"))), goal);
    }
}

/// The blank's goal is on both diagonals, on one, on neither, and on a board that has none.
#[test]
fn every_heuristic_agrees_with_bfs_on_any_goal() {
    for goal in
        ["snail", "8 7 0 / 6 5 4 / 1 2 3", "3 0 1 / 2 4 5 / 8 7 6", "5 0 1 / 2 4 3", "2 0 3 1 /"]
    {
        let options = towards(goal);
        for text in plugin::generate(&Plugin, None, &options, 1).take(3) {
            let board = instance_with(&Plugin, &text.unwrap(), &options);
            let length = |request: Request| solve_by(&board, &request).unwrap().len();
            let fewest = length(Request::new().strategy("bidirectional"));
            for heuristic in board.heuristics() {
                assert_eq!(
                    length(Request::new().heuristic(heuristic)),
                    fewest,
                    "{goal} {heuristic}"
                );
            }
        }
    }
}

#[test]
fn the_textbook_board_names_its_goal() {
    let text = "2 8 3 1 6 4 7 0 5";
    let board = instance(&Plugin, text);
    assert!(board.solve(&Request::new()).unwrap().note().unwrap().ends_with("try --goal snail"));
    let board = instance_with(&Plugin, text, &towards("snail"));
    assert_eq!(
        solve_by(&board, &Request::new().strategy("bfs")).unwrap(),
        ["6", "8", "2", "1", "8"]
    );
}

#[test]
fn a_goal_must_be_one_board_of_the_same_size() {
    for (goal, error) in [
        ("1 2 3 / 4 5 0", "the board is 3x3, but the goal is 2x3"),
        ("1 1 2 0", "the goal is not a board: 1 appears twice, and 3 is missing"),
        ("spiral", "the goal is blank-last, blank-first, snail or one board, not `spiral`"),
    ] {
        let read = Input::new("1 2 3 4 5 6 7 0 8").instances(&Plugin, &towards(goal)).next();
        assert_eq!(read.unwrap().unwrap_err().message(), error);
    }
}

#[test]
fn a_start_and_a_goal_are_one_instance() {
    let start = "1 2 3\n4 0 6\n7 5 8";
    let goal = "4 1 3\n7 2 6\n0 5 8";
    let on_one_line = |board: &str| board.replace('\n', " ");
    for pair in [
        format!("Start\n{start}\n\nGoal\n{goal}\n"),
        format!("Goal state:\n{goal}\nInitial state:\n{start}\n"),
        format!("Exercise 3\n{start}\n\nTarget\n{goal}\n"),
        format!("{start}\nGoal:\n{goal}\n"),
        format!("From: {}\nTo: {}\n", on_one_line(start), on_one_line(goal)),
    ] {
        let options = Options::new();
        let read = Input::new(&[&pair[..], &pair].join("\n")).instances(&Plugin, &options);
        let moves: Vec<_> =
            read.map(|it| solve_by(&it.unwrap(), &Request::new()).unwrap()).collect();
        assert_eq!(moves, [["2", "1", "4", "7"]; 2], "{pair}");

        let options = towards("snail");
        let read: Vec<_> = Input::new(&pair).instances(&Plugin, &options).collect();
        let [Err(error)] = &read[..] else { panic!("{pair}") };
        assert_eq!(error.message(), "this goal is not the one that --goal gives");
    }
}
