//! `solve` and `explore`: where instances come from, the JSON, limits and exit codes.

use std::fs;

use serde_json::json;

use crate::{HARD, command, run, tremaux};

#[test]
fn an_instance_may_come_from_anywhere() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "3 1 2\n").unwrap();
    for result in [
        tremaux("solve pancake 3 1 2 --json"),
        tremaux("solve --json -s bfs pancake 3 1 2"),
        run(command("solve pancake --json").arg("3 1 2"), ""),
        run(command("solve pancake --json -f").arg(file.path()), ""),
        run(&mut command("solve pancake --json"), "3 1 2"),
        run(&mut command("solve pancake --json -"), "3 1 2"),
        run(&mut command("solve pancake --json -f -"), "3 1 2"),
    ] {
        assert_eq!(result.exits(0).row()["moves"], json!(["3", "2"]));
    }
}

#[test]
fn every_line_has_every_field() {
    let input = "1 2 3 / 4 0 5\n2 1 3 / 4 5 0\n4 5 0 / 1 2 3\n1 1 3 / 4 5 0\n";
    let result = run(&mut command("solve tiles --json -s bfs --depth-limit 3"), input).exits(2);
    for (field, values) in [
        ("instance", json!([1, 2, 3, 4])),
        ("status", json!(["solved", "unsolvable", "stopped", "error"])),
        ("strategy", json!(["bfs", "bfs", "bfs", null])),
        ("moves", json!([["5"], null, null, null])),
        ("length", json!([1, null, null, null])),
        ("cost", json!([1, null, null, null])),
        ("optimal", json!([true, null, null, null])),
        ("final", json!(["1 2 3 / 4 5 0", null, null, null])),
        ("stop_reason", json!([null, null, "depth", null])),
        ("lower_bound", json!([null, null, 4, null])),
    ] {
        assert_eq!(result.column(field), values, "{field}");
    }
    let rows = result.rows();
    let fields = |row: usize| rows[row].as_object().unwrap().keys().collect::<Vec<_>>();
    assert!((1..4).all(|row| fields(row) == fields(0)));
    assert!(rows[3]["error"].as_str().unwrap().contains("line 4") && result.err.contains("line 4"));
    for field in ["expanded", "generated", "seconds", "setup_seconds", "peak_bytes"] {
        assert!(rows[0]["stats"][field].is_number(), "{field}");
    }
}

#[test]
fn the_gravest_ending_gives_the_exit_code() {
    let by_code =
        [(0, "1 2 3 / 4 0 5"), (1, "2 1 3 / 4 5 0"), (3, "4 5 0 / 1 2 3"), (2, "1 1 3 / 4 5 0")];
    for pair in by_code.windows(2) {
        let [(_, milder), (code, graver)] = [pair[0], pair[1]];
        for input in [format!("{milder}\n{graver}"), format!("{graver}\n{milder}")] {
            run(&mut command("solve tiles -s bfs --depth-limit 3"), &input).exits(code);
        }
    }
}

#[test]
fn each_limit_stops_the_search_and_is_named() {
    for (limit, reason) in [
        ("--time-limit 50ms", "time"),
        ("--time-limit 0.05", "time"),
        ("--node-limit 1000", "nodes"),
        ("--memory-limit 2MiB", "memory"),
        ("--depth-limit 5", "depth"),
    ] {
        let row = tremaux(&format!("solve {HARD} -s bfs --json {limit}")).exits(3).row();
        assert_eq!(row["stop_reason"], reason);
    }
}

#[test]
fn explore_is_done_at_its_depth_limit_and_at_no_other() {
    let row = tremaux("explore tiles 4x4 --depth-limit 4 --json").exits(0).row();
    assert_eq!((&row["layers"], &row["states"]), (&json!([1, 2, 4, 10, 24]), &json!(41)));
    assert_eq!(row["status"], "stopped");
    tremaux("explore tiles 4x4 --node-limit 100").exits(3);
    assert_eq!(tremaux("explore tiles 2x3 --json").exits(0).row()["status"], "complete");
}

#[test]
fn titles_head_the_results() {
    let input = "Breakfast:\n2 1\n\nSupper:\n3 1 2\n";
    let titles = run(&mut command("solve pancake --json"), input).column("title");
    assert_eq!(titles, json!(["Breakfast", "Supper"]));
    assert!(run(&mut command("solve pancake"), input).out.contains("\n\nInstance 2: Supper\n"));
}

#[test]
fn a_damaged_table_is_rebuilt_with_a_warning() {
    let cache = tempfile::tempdir().unwrap();
    let words = "solve pancake 5 3 6 1 4 2 --heuristic pdb --json --cache-dir";
    let solve = || run(command(words).arg(cache.path()), "").exits(0);
    let first = solve();
    assert_eq!(first.err + &solve().err, "");
    for file in fs::read_dir(&cache).unwrap() {
        fs::write(file.unwrap().path(), "not a table").unwrap();
    }
    assert!(solve().err.starts_with("warning: rebuilding"));
}

#[test]
fn a_parsers_note_goes_to_standard_error() {
    let result = tremaux("solve rush-hour AA.B.....B..XX.B.C.....C..DD........ --json").exits(0);
    assert!(result.err.starts_with("note: `X` lies along the third row"), "{}", result.err);
    assert_eq!(result.rows()[0]["length"], 4);
}

#[test]
fn a_moves_file_is_decoded_as_instances_are() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let utf16: Vec<_> = "\u{FEFF}3\r\n2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(&file, utf16).unwrap();
    run(command("verify pancake 3 1 2 --moves-file").arg(file.path()), "").exits(0);
}
