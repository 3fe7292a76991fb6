//! The programs that speak the judges' formats.

use crate::{Run, child::bounded, command, run};

/// From USACO's December 2008 contest.
const BOARD: &str =
    "8\n-+-+-+-+\n+-+-+-+-\n-+-K-+-+\n+-+-+-+-\n-o-o-+-+\n+-K-+-+-\n-o-+-+-+\n+-K-+-K-\n";
const TOUR: &str = "8 3\n6 1\n4 3\n6 5\n";

fn matchsticks(flags: &[&str], input: &str) -> Run {
    run(bounded(env!("CARGO_BIN_EXE_matchsticks")).args(flags), input)
}

fn checkers(input: &str) -> Run {
    run(&mut bounded(env!("CARGO_BIN_EXE_checkers")), input)
}

#[test]
fn answers_are_in_the_exact_format() {
    let line = "01To02|03To01|02To03|";
    assert_eq!(matchsticks(&[], "02\n").exits(0).out, format!("{line}\n"));
    assert_eq!(matchsticks(&["--cobol"], "2").exits(0).out, format!("{line:450}\n"));
    assert_eq!(checkers(BOARD).exits(0).out, TOUR);
    assert_eq!(checkers("4\nK-+-\n-+-+\n+-+-\n-+-o\n").exits(0).out, "impossible\n");
}

#[test]
fn bad_input_prints_no_answer() {
    matchsticks(&[], "3").refuses("even");
    matchsticks(&[], "").refuses("has none");
    matchsticks(&[], "2\n4\n").refuses("more than one");
    checkers(&BOARD.replace("-+-K-+-+", "-+-K-+-")).refuses("line 4");
}

#[test]
fn solve_prints_the_same_and_nothing_when_stopped() {
    let twice = run(&mut command("solve checkers"), &BOARD.repeat(2)).exits(0);
    assert_eq!(twice.out, format!("{TOUR}\n{TOUR}"));
    for (words, input) in [("checkers -s bfs", BOARD), ("matchsticks", "14")] {
        let stopped = run(&mut command(&format!("solve {words} --node-limit 1")), input).exits(3);
        assert!(stopped.out.is_empty() && stopped.err.contains("node limit"), "{stopped:?}");
    }
}

#[test]
fn a_tour_verifies_as_it_was_printed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, TOUR).unwrap();
    run(command("verify checkers --moves-file").arg(file.path()), BOARD).exits(0);
    let wrong = run(command("verify checkers --moves").arg("8 3\n6 1\n4 5\n"), BOARD).exits(1);
    assert!(wrong.out.contains("move 2, `6,1>4,5`"), "{wrong:?}");
}
