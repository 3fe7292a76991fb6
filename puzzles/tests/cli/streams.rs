//! Pipes and signals.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use crate::{HARD, Run, command};

fn start(words: &str) -> Child {
    let mut command = command(words);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Sends `input`, and waits for a line in reply with the input still open.
fn converse(child: &mut Child, input: &str) -> String {
    child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    let mut line = String::new();
    BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    line
}

fn interrupt(mut child: Child) -> Run {
    let _open_input = child.stdin.take();
    let signal = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    child.wait_with_output().unwrap().into()
}

#[test]
fn an_answer_does_not_wait_for_the_next_instance() {
    let mut child = start("solve matchsticks");
    assert_eq!(converse(&mut child, "02\n"), "01To02|03To01|02To03|\n");
    assert!(converse(&mut child, "04\n").starts_with("02To03|"));
    Run::from(child.wait_with_output().unwrap()).exits(0);
}

#[test]
fn ctrl_c_ends_a_wait_for_input() {
    for (input, code) in [("02\n", 3), ("03\n", 2)] {
        let mut child = start("solve matchsticks --json");
        converse(&mut child, input);
        interrupt(child).exits(code);
    }
}

#[test]
fn ctrl_c_reports_what_was_proven_and_ends_the_batch() {
    let board = HARD.trim_start_matches("tiles ").trim_end_matches(" --goal blank-first");
    let input = format!("2x2\n{board}\n2x2\n");
    // Nothing shows when the second search has begun, so wait longer until one is caught running.
    let caught = [50, 200, 1_000, 5_000].into_iter().find_map(|millis| {
        let mut child = start("solve tiles --goal blank-first -s iddfs --threads 1 --json");
        converse(&mut child, &input);
        thread::sleep(Duration::from_millis(millis));
        Some(interrupt(child).exits(3)).filter(|result| !result.out.is_empty())
    });
    let row = caught.unwrap().row();
    assert!(row["instance"] == 2 && row["stop_reason"] == "cancelled", "{row}");
    assert!(row["lower_bound"].as_u64().unwrap() <= 57);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = start("generate pancake --count 1000000000");
    converse(&mut child, "");
    drop(child.stdout.take());
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).err, "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failed_run() {
    for words in ["solve pancake 2 1", "solve pancake 2 1 --all --json", "list", "--help"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let result = Run::from(command(words).stdout(full).output().unwrap()).exits(4);
        assert!(result.err.contains("cannot write the output"), "{result:?}");
    }
}
