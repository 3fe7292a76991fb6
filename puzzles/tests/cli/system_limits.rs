//! Under `ulimit`, and with the shell's redirections.

use std::{fs, os::unix::fs::PermissionsExt};

use tempfile::{TempDir, tempdir};

use crate::{Run, child::bounded, run};

/// Runs `script` in `folder`, with `$0` for the program.
fn shell(folder: &TempDir, script: &str) -> Run {
    let mut command = bounded("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_tremaux")]).current_dir(folder.path());
    run(command.env("TREMAUX_NO_PLUGINS", "1"), "")
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn files(folder: &TempDir) -> String {
    shell(folder, "find . -type f | sort | tr '\\n' ' '").out
}

#[test]
fn the_memory_limit_heeds_the_address_space() {
    for words in ["explore tiles 4x4", "analyze tiles 4x4", "explore tiles 4x4 --memory-limit 8GiB"]
    {
        let script = format!("ulimit -v 131072; $0 {words} --threads 4 --json");
        let row = shell(&tempdir().unwrap(), &script).exits(3).row();
        assert_eq!(row["stop_reason"], "memory");
        let peak = row["stats"]["peak_bytes"].as_u64().unwrap();
        assert!((16 << 20..128 << 20).contains(&peak), "{row}");
    }
}

#[test]
fn a_file_size_limit_fails_the_write_and_keeps_the_earlier_file() {
    for words in [
        "solve matchsticks 8 --html",
        "solve matchsticks 8 --svg",
        "analyze pancake 1 2 3 4 5 --dot",
        "bench pancake 2 1 -s bfs --html",
    ] {
        let folder = tempdir().unwrap();
        let result =
            shell(&folder, &format!("echo old >out; ulimit -f 1; $0 {words} out")).exits(4);
        assert!(result.err.contains("cannot write out"), "{result:?}");
        assert_eq!([files(&folder), read(&folder, "out")], ["./out ", "old\n"], "{words}");
    }
}

#[test]
fn a_file_size_limit_leaves_no_part_of_a_table_or_a_crate() {
    let folder = tempdir().unwrap();
    let solve = "ulimit -f 1; $0 solve tiles 867254301 --heuristic pdb --cache-dir cache --json";
    assert_eq!(shell(&folder, solve).exits(0).row()["length"], 31);
    shell(&folder, "ulimit -f 1; $0 new jugs").exits(4);
    assert!(!files(&folder).contains("partial") && !files(&folder).contains("jugs"));
    shell(&folder, "$0 new jugs").exits(0);
}

#[test]
fn a_results_file_that_meets_the_limit_keeps_whole_lines() {
    let folder = tempdir().unwrap();
    let bench = "$0 bench pancake --count 4 -s bfs --repeat 1 --results cells --json";
    shell(&folder, &format!("ulimit -f 3; {bench}")).exits(4);
    let kept = read(&folder, "cells");
    assert!(kept.ends_with("}\n") && kept.lines().count() < 4, "{kept}");
    shell(&folder, bench).exits(0);
    assert!(read(&folder, "cells").starts_with(&kept));
    assert_eq!(read(&folder, "cells").lines().count(), 4);
}

#[test]
fn an_output_replaces_no_input_and_no_stream() {
    let folder = tempdir().unwrap();
    shell(&folder, "echo 3 1 2 >in; ln in hard; ln -s in soft").exits(0);
    for words in [
        "solve pancake --svg in <in",
        "analyze pancake --dot hard <in",
        "bench pancake --csv soft <in",
        "solve pancake -f in --html hard",
        "solve pancake 2 1 --svg in >>in",
    ] {
        shell(&folder, &format!("$0 {words}")).refuses("cannot write");
        assert_eq!(read(&folder, "in"), "3 1 2\n", "{words}");
    }
}

#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    let folder = tempdir().unwrap();
    let script = "echo old >real; chmod 640 real; ln -s real link; ln -s new dangling
                  $0 solve pancake 2 1 --svg link --html dangling";
    shell(&folder, script).exits(0);
    assert_eq!(files(&folder), "./new ./real ");
    assert!(read(&folder, "real").contains("<svg"));
    assert_eq!(folder.path().join("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn the_time_limit_covers_writing_a_graph() {
    // The graph is far larger than a pipe holds, and its reader starts late.
    let script =
        "{ $0 analyze pancake 1 2 3 4 5 6 --time-limit 1s --dot /dev/stdout; echo $? >&2; } |
                  { read -r first; sleep 1.1; tail -n 1; }";
    let result = shell(&tempdir().unwrap(), script);
    assert!(result.err.ends_with("time limit before the graph was written\n3\n"), "{result:?}");
    assert!(!result.out.ends_with("}\n"));
}
