//! N queens, against independent answers.

use tremaux::{Limits, Search, plugin::Request};
use tremaux_queens::{Plugin, Queens};

use tremaux_testing::{count, instance, refuses, solve, solve_by};

#[track_caller]
fn assert_peaceful(columns: &[usize], side: usize) {
    assert_eq!(columns.len(), side);
    for (row, &column) in columns.iter().enumerate() {
        let attacks =
            |(above, &other): (usize, &usize)| [0, row - above].contains(&column.abs_diff(other));
        assert!((1..=side).contains(&column) && !columns[..row].iter().enumerate().any(attacks));
    }
}

/// OEIS A000170.
#[test]
fn counts_are_the_published_ones() {
    for (side, solutions) in (1..).zip([1_u32, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680]) {
        assert_eq!(count(&instance(&Plugin, &side.to_string())), solutions.to_string());
        assert_eq!(
            Search::new(&Queens::<4>::new(side).unwrap()).count().solutions,
            solutions.into()
        );
    }
}

#[test]
fn every_size_but_two_and_three_is_solved() {
    for side in (1..=80).chain([998, 999, 1000]) {
        let board = instance(&Plugin, &side.to_string());
        for request in [Request::new(), Request::new().strategy("staircase")] {
            let answer = board.solve(&request).unwrap();
            assert_eq!(answer.outcome().is_unsolvable(), side == 2 || side == 3);
            if let (Some(moves), Some(last)) = (answer.moves(), answer.final_text()) {
                assert_eq!(moves.join(" "), last);
                assert_peaceful(
                    &moves.iter().map(|m| m.parse().unwrap()).collect::<Vec<_>>(),
                    side,
                );
            }
        }
    }
}

#[test]
fn backtracking_finds_the_least_solution() {
    assert_eq!(solve(&instance(&Plugin, "8")).unwrap().join(" "), "1 5 8 6 3 7 2 4");
    let request = Request::new().strategy("backtracking");
    assert_eq!(
        solve_by(&instance(&Plugin, "25"), &request).unwrap()[..5],
        ["1", "3", "5", "2", "4"]
    );
}

/// Two rows hold (n - 1)(n - 2) placements, whichever way the board is stored.
#[test]
fn each_width_of_board_has_the_same_rules() {
    for side in [16, 17, 32, 33, 100] {
        let request = Request::new().limits(Limits::new().depth(2));
        let census = instance(&Plugin, &side.to_string()).explore(&request).unwrap();
        assert_eq!(census.layers, [1, side, (side - 1) * (side - 2)]);
    }
}

#[test]
fn names_what_is_wrong() {
    for text in ["0", "10001", "eight", "-8"] {
        refuses(&Plugin, text, "line 1, column 1: expected a number of queens from 1 to 10000");
    }
    refuses(&Plugin, "8 92", "line 1, column 3: expected the end of the line");
}
