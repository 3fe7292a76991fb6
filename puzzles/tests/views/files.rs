//! Where pictures go: nothing is lost, and nothing is overwritten that was not named.

use std::fs;

use crate::{HARD_TILES, TILES, desk, support::texts};

#[test]
fn each_instance_of_a_batch_gets_a_file_of_its_own() {
    let desk = desk();
    for _ in ["first", "again, over its own files"] {
        let run = desk.run("solve pancake --svg out.svg --json", "2 1\n1 1\n1 3 2\n", 2);
        assert_eq!(run.fields(&["status"]), ["solved", "error", "solved"]);
        assert!(run.err.contains("wrote out-3.svg"));
    }
    assert_eq!(texts(&desk.read("out.svg"), "move"), ["2"]);
    assert_eq!(texts(&desk.read("out-3.svg"), "move").len(), 3);
    assert!(!desk.path("out-2.svg").exists());
}

#[test]
fn a_numbered_name_never_replaces_another_s_file() {
    let desk = desk();
    fs::write(desk.path("out-2.html"), "mine").unwrap();
    let run = desk.run("solve pancake --html out.html --svg out.svg --json", "2 1\n2 1\n2 1\n", 2);
    assert_eq!(run.fields(&["status"]), ["solved"; 3]);
    assert!(run.err.contains("cannot write out-2.html: it exists"));
    assert_eq!(desk.read("out-2.html"), "mine");
    assert!(desk.path("out-2.svg").exists() && desk.path("out-3.html").exists());
}

#[test]
fn one_output_of_a_batch_never_replaces_another() {
    let desk = desk();
    let run = desk.run("solve pancake --html out --svg out-2", "2 1\n3 2 1\n", 2);
    assert!(run.err.contains("cannot write out-2: another output"), "{}", run.err);
    assert_eq!(texts(&desk.read("out-2"), "move"), ["2"]);
}

#[test]
fn with_no_solution_a_file_is_left_as_it_was() {
    let desk = desk();
    fs::write(desk.path("old.svg"), "mine").unwrap();
    for (board, code) in [("2 1 3 / 4 5 0", 1), (TILES, 3)] {
        let run =
            desk.run("solve tiles --depth-limit 2 --svg old.svg --html new.html", board, code);
        assert!(run.err.contains("old.svg is not written"));
        assert_eq!(desk.read("old.svg"), "mine");
        assert!(!desk.path("new.html").exists());
    }
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_search() {
    let desk = desk();
    fs::write(desk.path("in.txt"), HARD_TILES).unwrap();
    for (words, cause) in [
        ("solve --svg missing/out.svg", "cannot write missing/out.svg"),
        ("solve --html .", "cannot write ."),
        ("solve --html ./in.txt", "it is the input"),
        ("solve --html out --svg ./out", "two options name it"),
        ("solve --svg -", "name a file"),
        ("solve --title alone", "--title is for"),
        ("solve --show --json", "cannot be used with"),
        ("bench --html missing/out.html", "cannot write missing/out.html"),
        ("bench --csv in.txt", "it is the input"),
    ] {
        let words = words.replacen(' ', " tiles -f in.txt -s bfs --node-limit 1 ", 1);
        let run = desk.run(&words, "", 2);
        assert!(run.out.is_empty() && run.err.contains(cause), "{words}: {}", run.err);
    }
    assert_eq!(desk.read("in.txt"), HARD_TILES);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_fails_the_run_but_the_answer_is_printed() {
    let run = desk().run("solve tiles --svg /dev/full", TILES, 4);
    assert!(run.out.contains("6 moves") && run.err.contains("cannot write /dev/full"));
}
