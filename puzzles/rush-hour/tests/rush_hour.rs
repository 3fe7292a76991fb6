//! Rush Hour, against independent answers.

use tremaux::plugin::{Options, Request};
use tremaux_rush_hour::Plugin;

use tremaux_testing::{generate, instance, instance_with, refuses, solve, solve_by, starts};

const HARDEST: &str = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM";

/// Fewest moves and reachable states, from Michael Fogleman's database.
#[test]
fn agrees_with_the_published_figures() {
    for (moves, board, states) in [
        (1, "ooooooooooooAAoooooooooooooooooooooo", 5),
        (5, "BBBCCGoooFoGAAoFooEooDDDEoooooEooooo", 766),
        (55, "ooBBMxDDDKMoAAJKoNooJEENIFFLooIGGLox", 9712),
        (60, HARDEST, 2332),
    ] {
        let instance = instance(&Plugin, board);
        for strategy in ["bfs", "astar", "dijkstra"] {
            assert_eq!(
                solve_by(&instance, &Request::new().strategy(strategy)).unwrap().len(),
                moves
            );
        }
        assert_eq!(instance.explore(&Request::new()).unwrap().states(), states);
    }
}

#[test]
fn right_and_down_are_positive() {
    let blocked = instance(&Plugin, "ooxooo ooBooo AABooo oooooo oooooo ooxooo");
    assert_eq!(solve(&blocked).unwrap(), ["B+2", "A+4"]);
    assert_eq!(solve(&instance(&Plugin, "oooooo oooooo AAoxoo oooooo oooooo oooooo")), None);
}

#[test]
fn reads_a_board_in_any_layout() {
    let rows = "IBBxoo\nIooLDD\nJAALoo\nJoKEEM\nFFKooM\nGGHHHM";
    let fields = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(",");
    let sheet = rows.lines().map(fields).collect::<Vec<_>>().join("\n");
    for text in [
        HARDEST.replace('o', "."),
        HARDEST.to_lowercase(),
        HARDEST.to_uppercase(),
        format!("60 {HARDEST} 2332"),
        format!("moves board states\n60,{HARDEST},2332"),
        format!("Expert\n{rows}"),
        format!("LEVEL 40\n{}", rows.to_lowercase()),
        format!("Rush Hour, card 40: {HARDEST}"),
        rows.to_uppercase(),
        rows.replace('\n', "/"),
        sheet.replace('o', ""),
        sheet.replace('\n', ","),
        sheet.replace(',', " "),
        format!("------ Jam-10 ------\n{}\n------\nMoves: 60", rows.replace('o', "-")),
        rows.replace('o', "0"),
    ] {
        assert_eq!(starts(&Plugin, &text), [HARDEST], "{text}");
    }
}

#[test]
fn names_what_is_wrong() {
    for (text, error) in [
        ("A 2 0 H 2\nB 0 2 V 3".to_owned(), "line 1, column 1: a list of cars is not supported"),
        (
            "AA..../....../XX.RR./....../....../......".to_owned(),
            "line 1: `X` or `R` could be the red",
        ),
        (HARDEST.replacen('o', "-", 1), "line 1, column 5: expected `o` for a blank, as elsewhere"),
        ("o".repeat(36), "line 1: the board has no red car"),
        (HARDEST[1..].to_owned(), "line 1, column 36: expected 36 cells on this line, found 35"),
        (
            format!("6 {} 2332", &HARDEST[1..]),
            "line 1, column 38: expected 36 cells on this line, found 35",
        ),
        (
            HARDEST.replace("BBx", "BBB").replace('H', "B"),
            "line 1, column 35: car `B` must be two or more",
        ),
        (HARDEST.replace('x', "Z"), "line 1, column 4: car `Z` must be two or more"),
        (HARDEST.replace('x', "?"), "line 1, column 4: expected a car's letter"),
        (
            HARDEST.replace('A', "o").replace('I', "A"),
            "line 1, column 7: car `A` must lie along a row",
        ),
        (format!("oooooAA{}", "o".repeat(29)), "line 1, column 7: car `A` must be two or more"),
        (
            HARDEST.to_uppercase().replace("BBX", "XXO"),
            "line 1, column 2: `X` could be a car or a wall",
        ),
    ] {
        refuses(&Plugin, &text, error);
    }
}

#[test]
fn generates_solvable_boards_with_the_cars_asked_for() {
    for (cars, last) in [("1", 'A'), ("8", 'H'), ("14", 'N')] {
        let board = generate(&Plugin, Some(cars), 1, 1).remove(0);
        assert_eq!(board.chars().filter(char::is_ascii_uppercase).max(), Some(last));
        assert!(!solve(&instance(&Plugin, &board)).unwrap().is_empty());
    }
}

#[test]
fn the_red_car_is_the_one_in_the_third_row() {
    let board = "AA.B.....B..XX.B.C.....C..DD........";
    for text in [board, &board.to_lowercase(), &board.replace('.', "O"), &board.replace('X', "R")] {
        let read = instance(&Plugin, text);
        assert!(read.notes()[0].contains("is the red car"), "{text}");
        assert_eq!(solve(&read).unwrap().len(), 4, "{text}");
    }
    let chosen = instance_with(&Plugin, board, &Options::new().with("red", "a"));
    assert_eq!((solve(&chosen).unwrap().len(), chosen.notes().len()), (2, 0));
    // Among capitals, a small `x` is a wall wherever it stands.
    assert_eq!(solve(&instance(&Plugin, &board.replace('X', "x"))).unwrap().len(), 2);
}
