//! `solve --workdir`.

use std::{fs, path::Path, thread, time::Duration};

use serde_json::Value;
use tempfile::tempdir;

use crate::process::*;

pub const TILES: &str = "tiles --goal blank-first -s idastar --heuristic manhattan";
/// Instance 2 of Korf (1985): 55 moves, and 15 million nodes.
pub const LONG: &str = "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6";

/// Waits until the search in `folder` is at this bound, or beyond.
pub fn await_bound(folder: &Path, bound: u64) {
    await_line(&folder.join("tremaux-solve-1.checkpoint"), |line| {
        line.strip_prefix("bound ").is_some_and(|found| found.parse::<u64>().unwrap() >= bound)
    });
}

fn expanded(row: &Value) -> u64 {
    row["stats"]["expanded"].as_u64().unwrap()
}

#[test]
fn kills_at_random_moments_change_no_move() {
    let home = tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(16);
    let whole = solve(home.path(), &format!("{TILES} {LONG} --threads 1")).end().result(0);
    let words = format!("{TILES} {LONG} --workdir w --checkpoint-every 5ms");
    for bound in [47, 51, 53, 53, 55, 55] {
        let process = solve(home.path(), &format!("{words} --threads {}", random.usize(1..4)));
        await_bound(&home.path().join("w"), bound);
        thread::sleep(Duration::from_millis(random.u64(..20)));
        process.signal("KILL");
        assert_eq!(process.end().err, "");
    }
    let rest = solve(home.path(), &format!("{words} --threads 1")).end().result(0);
    assert_eq!((&rest["moves"], &rest["optimal"]), (&whole["moves"], &true.into()));
    assert!(expanded(&rest) < expanded(&whole) * 3 / 4);
}

#[test]
fn a_batch_resumes_at_its_first_unfinished_instance() {
    let home = tempdir().unwrap();
    let run = |boards: &str, options: &str| {
        fs::write(home.path().join("boards"), boards).unwrap();
        solve(home.path(), &format!("tiles -f boards -s iddfs --threads 1 {options}")).end()
    };
    let rows = |ending: Ending| -> Vec<Value> {
        ending.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let boards = "123456780\n413726058\n213456780\n724506831\n";
    let whole = rows(run(boards, ""));
    let first = rows(run(boards, "--workdir w --node-limit 50000"));
    assert_eq!(first[3]["stop_reason"], "nodes");
    let second = rows(run(boards, "--workdir w"));
    for (resumed, whole) in second.iter().zip(&whole) {
        assert_eq!((&resumed["status"], &resumed["moves"]), (&whole["status"], &whole["moves"]));
    }
    assert_eq!((second.len(), expanded(&second[1])), (4, 0));
    assert!(expanded(&second[3]) < expanded(&whole[3]) - 20_000);

    // Another batch is refused at once, and its further instances leave nothing there.
    run(&boards.replace("123456780", "123456708").repeat(2), "--workdir w")
        .assert_error(2, "its instance is");
    assert_eq!(fs::read_dir(home.path().join("w")).unwrap().count(), 5);
}

/// The first run begins with weak tables, and stops to build stronger ones.
#[test]
fn tables_may_differ_from_run_to_run() {
    let home = tempdir().unwrap();
    let words = "pancake 9 3 7 1 8 5 2 10 4 6 -s idastar --heuristic pdb --cache-dir cache";
    let stopped = solve(home.path(), &format!("{words} --workdir w --node-limit 5")).end();
    assert_eq!(stopped.result(3)["stop_reason"], "nodes");
    let rest = solve(home.path(), &format!("{words} --workdir w --memory-limit 32MiB")).end();
    assert_eq!(rest.result(0)["moves"], solve(home.path(), words).end().result(0)["moves"]);
}

#[test]
fn a_failed_write_is_reported_and_leaves_the_last_checkpoint() {
    let home = tempdir().unwrap();
    let words = format!("solve {TILES} {LONG} --workdir w --node-limit");
    let first = start("", home.path(), &format!("{words} 100000")).end().result(3);
    start("ulimit -f 0", home.path(), &format!("{words} 500000"))
        .end()
        .assert_error(4, "cannot write");
    let kept = start("", home.path(), &format!("{words} 0")).end().result(3);
    assert_eq!(kept["lower_bound"], first["lower_bound"]);
    assert_eq!(fs::read_dir(home.path().join("w")).unwrap().count(), 2);
}

#[test]
fn options_that_cannot_resume_are_refused() {
    let home = tempdir().unwrap();
    for (options, cause) in [
        ("--workdir w -s astar", "idastar and iddfs can"),
        ("--workdir w --weight 2", "idastar and iddfs can"),
        ("--workdir w --all", "--all"),
        ("--checkpoint-every 1s", "--workdir"),
    ] {
        solve(home.path(), &format!("pancake 3 1 2 {options}")).end().assert_error(2, cause);
    }
    assert!(!home.path().join("w").exists());
    // The puzzle's own choice cannot resume, so one that can stands in.
    assert_eq!(
        solve(home.path(), "matchsticks 4 --workdir w").end().result(0)["strategy"],
        "iddfs"
    );
}

/// The sample was stopped in its last iteration, on two threads.
#[test]
fn a_checkpoint_of_format_1_still_opens() {
    let home = tempdir().unwrap();
    let sample = include_bytes!("solve-format-1/tremaux-solve-1.checkpoint");
    fs::write(home.path().join("tremaux-solve-1.checkpoint"), sample).unwrap();
    // Instance 12 of Korf (1985).
    let words = format!("{TILES} 14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15 --threads 1");
    let stopped = solve(home.path(), &format!("{words} --workdir . --node-limit 0")).end();
    assert_eq!(stopped.result(3)["lower_bound"], 45);
    let resumed = solve(home.path(), &format!("{words} --workdir .")).end().result(0);
    assert_eq!(resumed["moves"], solve(home.path(), &words).end().result(0)["moves"]);
}
