//! Sudoku, against independent answers.

use tremaux::{Limits, StopReason, plugin::Request};
use tremaux_sudoku::Plugin;

use tremaux_testing::{count, generate, instance, read, refuses, solve, starts};

/// The first of the top95 set, as Peter Norvig publishes it.
const GRID: &str =
    "4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......";
const SOLUTION: &str =
    "417369825632158947958724316825437169791586432346912758289643571573291684164875293";

/// Counts solutions by trying each digit in the first blank.
fn brute_force(cells: &mut [u8]) -> u64 {
    let Some(cell) = cells.iter().position(|&symbol| symbol == b'.') else { return 1 };
    let sees = |other: usize| {
        other / 9 == cell / 9
            || other % 9 == cell % 9
            || (other / 27, other % 9 / 3) == (cell / 27, cell % 9 / 3)
    };
    let mut solutions = 0;
    for digit in b'1'..=b'9' {
        if !(0..81).any(|other| cells[other] == digit && sees(other)) {
            cells[cell] = digit;
            solutions += brute_force(cells);
            cells[cell] = b'.';
        }
    }
    solutions
}

fn rows(cell_gap: &str, box_gap: &str) -> Vec<String> {
    let cells = |run: &[u8]| {
        run.iter().map(|&c| char::from(c).to_string()).collect::<Vec<_>>().join(cell_gap)
    };
    GRID.as_bytes()
        .chunks(9)
        .map(|row| row.chunks(3).map(cells).collect::<Vec<_>>().join(box_gap))
        .collect()
}

#[test]
fn finds_the_published_solution_and_no_other() {
    let puzzle = instance(&Plugin, GRID);
    assert_eq!(puzzle.solve(&Request::new()).unwrap().final_text().unwrap(), SOLUTION);
    assert_eq!(count(&puzzle), "1");
    assert_eq!(solve(&instance(&Plugin, &GRID.replacen('.', "6", 1))), None);
    assert_eq!(solve(&instance(&Plugin, &".".repeat(81))).unwrap().len(), 81);
}

#[test]
fn counts_agree_with_brute_force() {
    for grid in generate(&Plugin, Some("34"), 1, 8) {
        assert_eq!(
            (grid.matches('.').count(), brute_force(&mut grid.clone().into_bytes())),
            (47, 1)
        );
        let loose = grid.replacen(|c: char| c != '.', ".", 5);
        assert_eq!(
            count(&instance(&Plugin, &loose)),
            brute_force(&mut loose.into_bytes()).to_string()
        );
    }
}

/// Givens are taken away and changed at random, so there may be no solution, or thousands.
#[test]
fn propagation_agrees_with_single_entries() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut seen = [0; 3];
    for grid in generate(&Plugin, Some("28"), 2, 10).iter().cycle().take(200) {
        let mut cells = grid.clone().into_bytes();
        for _ in 0..random.usize(..6) {
            cells[random.usize(..81)] =
                if random.u8(..4) == 0 { random.u8(b'1'..=b'9') } else { b'.' };
        }
        let Ok(puzzle) = read(&Plugin, &cells).remove(0) else { continue };
        let plain = puzzle.count(&Request::new().prune(false), None).unwrap().solutions;
        assert_eq!(count(&puzzle), plain.to_string());
        assert_eq!(solve(&puzzle).is_some(), plain.bits() > 0);
        seen[plain.bits().min(2) as usize] += 1;
    }
    assert!(seen.iter().all(|&cases| cases > 5), "{seen:?}");
}

#[test]
fn propagation_keeps_to_the_limits() {
    let hard = instance(&Plugin, GRID);
    let blank = instance(&Plugin, &".".repeat(81));
    let within = |limits| Request::new().limits(limits);
    for (puzzle, limits, reason, blanks) in [
        (&hard, Limits::new().depth(63), StopReason::Depth, 64),
        (&blank, Limits::new().nodes(3), StopReason::Nodes, 81),
    ] {
        let answer = puzzle.solve(&within(limits.clone())).unwrap();
        assert_eq!(
            (answer.outcome().stop_reason(), answer.outcome().lower_bound()),
            (Some(reason), Some(blanks))
        );
        assert_eq!(puzzle.count(&within(limits), None).unwrap().stopped, Some(reason));
    }
    assert_eq!(hard.count(&within(Limits::new().depth(64)), None).unwrap().stopped, None);
    let some = blank.count(&within(Limits::new().memory(8 << 20)), Some(5000)).unwrap();
    assert_eq!((some.solutions, some.stopped), (5000_u32.into(), Some(StopReason::Solutions)));
}

#[test]
fn cells_may_be_filled_in_any_order() {
    let puzzle = instance(&Plugin, GRID);
    let mut moves = solve(&puzzle).unwrap();
    moves.reverse();
    assert_eq!(puzzle.verify(&moves.join(" ")).error, None);
    for illegal in ["r1c1=1", "r1c2=8", "r1c2=0"] {
        assert_eq!(puzzle.verify(illegal).final_text, GRID);
    }
}

#[test]
fn reads_a_grid_in_any_layout() {
    let bands = |rows: Vec<String>, rule| {
        rows.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join(rule)
    };
    for text in [
        GRID.replace('.', "0"),
        GRID.replace("...", "…"),
        format!("No. 1\n{GRID}"),
        format!("------- Sudoku 2024-01-15 -------\n{}", GRID.replace('.', "x")),
        bands(rows("", ""), "\n---------\n").replace('.', "-"),
        bands(rows(" ", " + "), "\n- - - + - - - + - - -\n").replace(" + ", " | "),
        (rows(".0,", ".0,").join(".0\n") + ".0").replace("..0", "0.0"),
        rows(",", ",").join(",").replace('.', ""),
        format!("quizzes,solutions\n{GRID},{SOLUTION}"),
        format!("{SOLUTION}\t{GRID}"),
        format!("17 {GRID} 9.2 fiendish"),
        format!("Grid 01\n{}", rows("", "").join("\n")),
        format!("1\n{}", rows("", " ").join("\n")),
        rows(",", ",").join("\n").replace('.', ""),
        rows(",", ",").join(","),
        format!("[[{}]]", rows(", ", ", ").join("], [")).replace('.', "0"),
        bands(rows(" ", " |"), "\n------+------+------\n"),
        bands(rows(" ", " │ "), "\n──────┼───────┼──────\n"),
        bands(rows(" ", "  "), "\n\n"),
    ] {
        assert_eq!(starts(&Plugin, &text), [GRID], "{text}");
    }
}

#[test]
fn names_what_is_wrong() {
    for (text, error) in [
        (GRID[1..].to_owned(), "line 1, column 81: expected 81 cells on this line, found 80"),
        (
            format!("1 {}", &GRID[1..]),
            "line 1, column 83: expected 81 cells on this line, found 80",
        ),
        (
            format!("{},{SOLUTION}", &GRID[1..]),
            "line 1, column 81: expected 81 cells on this line, found 80",
        ),
        (GRID.replacen('4', "?", 1), "line 1, column 1: expected `.` for a blank, as elsewhere"),
        ("A.3F..B1..C..DE.\n".repeat(16), "line 1, column 1: this sudoku is 16x16"),
        (format!("{}\n", "12 0 ".repeat(8)).repeat(16), "line 1, column 1: this sudoku is 16x16"),
        ("A.3F".repeat(64), "line 1, column 1: this sudoku is 16x16"),
        (
            format!("1,2,3,4,5,6,7,8,9\n{}", rows(",", ",").join("\n")),
            "line 1, column 1: expected 9 rows, found 10: if this one is a header",
        ),
        (
            rows(",", ",").join("\n").replace('.', "").replacen('4', "NaN", 1),
            "line 1, column 1: expected a digit",
        ),
        (GRID.replace('.', "O"), "line 1, column 2: expected a digit"),
        (GRID.replacen('.', "5", 1), "line 1, column 9: this row already has a 5"),
        (
            rows("", "").join("\n").replace("1.4", "4.1"),
            "line 9, column 1: this column already has a 4",
        ),
    ] {
        refuses(&Plugin, &text, error);
    }
}

#[test]
fn a_short_grid_borrows_no_row_from_the_next() {
    let whole = rows("", "").join("\n");
    let short = rows("", "")[..8].join("\n");
    assert_eq!(starts(&Plugin, format!("{short}\n\n{whole}")), ["error on line 8", GRID]);
}
