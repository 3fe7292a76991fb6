//! Pipes and signals.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
    thread,
    time::Duration,
};

use crate::{
    HARD, Run,
    child::{Child, bounded},
    command,
};

fn start(words: &str) -> Child {
    Child::piped(command(words).stdin(Stdio::piped()))
}

/// Sends `input`, and waits for a line in reply with the input still open.
fn converse(child: &mut Child, input: &str) -> String {
    child.stdin().as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    let mut line = String::new();
    BufReader::with_capacity(1, child.stdout().as_mut().unwrap()).read_line(&mut line).unwrap();
    line
}

fn interrupt(mut child: Child, name: &str) -> Run {
    let _open_input = child.stdin().take();
    child.signal(name);
    child.end().into()
}

#[test]
fn an_answer_does_not_wait_for_the_next_instance() {
    let mut child = start("solve matchsticks");
    assert_eq!(converse(&mut child, "02\n"), "01To02|03To01|02To03|\n");
    assert!(converse(&mut child, "04\n").starts_with("02To03|"));
    Run::from(child.end()).exits(0);
}

#[test]
fn ctrl_c_ends_a_wait_for_input() {
    for (input, name, code) in [("02\n", "INT", 3), ("03\n", "INT", 2), ("02\n", "TERM", 3)] {
        let mut child = start("solve matchsticks --json");
        converse(&mut child, input);
        interrupt(child, name).exits(code);
    }
}

#[test]
fn a_signal_reports_what_was_proven_and_ends_the_batch() {
    let board = HARD.trim_start_matches("tiles ").trim_end_matches(" --goal blank-first");
    let input = format!("2x2\n{board}\n2x2\n");
    for name in ["INT", "TERM"] {
        // Nothing shows when the second search has begun, so wait longer until one is caught running.
        let caught = [50, 200, 1_000, 5_000].into_iter().find_map(|millis| {
            let mut child = start("solve tiles --goal blank-first -s iddfs --threads 1 --json");
            converse(&mut child, &input);
            thread::sleep(Duration::from_millis(millis));
            Some(interrupt(child, name).exits(3)).filter(|result| !result.out.is_empty())
        });
        let row = caught.unwrap().row();
        assert!(row["instance"] == 2 && row["stop_reason"] == "cancelled", "{row}");
        assert!(row["lower_bound"].as_u64().unwrap() <= 57);
    }
}

#[test]
fn nohup_outlives_a_hangup() {
    let mut command = bounded("nohup");
    command.args([env!("CARGO_BIN_EXE_tremaux"), "solve", "matchsticks"]);
    let mut child = Child::piped(command.stdin(Stdio::piped()));
    converse(&mut child, "02\n");
    child.signal("HUP");
    assert!(converse(&mut child, "04\n").starts_with("02To03|"));
    Run::from(child.end()).exits(0);
}

#[test]
fn ctrl_c_ends_a_long_verification() {
    let folder = tempfile::tempdir().unwrap();
    let moves = folder.path().join("moves");
    // The first stack has no such move, so its reply comes at once.
    std::fs::write(&moves, "3 ".repeat(20_000_000)).unwrap();
    let mut child = start(&format!("verify pancake --json --moves-file {}", moves.display()));
    let tall: String = (1..=64).map(|size| format!("{size} ")).collect();
    converse(&mut child, &format!("2 1\n{tall}\n"));
    thread::sleep(Duration::from_millis(50));
    assert_eq!(interrupt(child, "INT").exits(3).out, "");
}

#[test]
fn ctrl_c_leaves_no_unfinished_file() {
    let folder = tempfile::tempdir().unwrap();
    let dot = folder.path().join("out.dot");
    std::fs::write(&dot, "old").unwrap();
    let mut child = start(&format!("analyze pancake --json --dot {}", dot.display()));
    // The reply to a bad instance shows that the graph before it has been written.
    converse(&mut child, "2 1\n1 1\n");
    converse(&mut child, "");
    interrupt(child, "INT").exits(2);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    // The signal may come just before the wait for input, and the batch then ends in good order.
    let text = std::fs::read_to_string(dot).unwrap();
    assert!(text == "old" || text.ends_with("}\n"), "{text}");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = start("generate pancake --count 1000000000");
    converse(&mut child, "");
    drop(child.stdout().take());
    assert_eq!(Run::from(child.end()).exits(0).err, "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failed_run() {
    for words in ["solve pancake 2 1", "solve pancake 2 1 --all --json", "list", "--help"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let child =
            Child::spawn(command(words).stdin(Stdio::null()).stdout(full).stderr(Stdio::piped()));
        let result = Run::from(child.end()).exits(4);
        assert!(result.err.contains("cannot write the output"), "{result:?}");
    }
}
