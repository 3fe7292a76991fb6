//! A file that an option names: read once, known by what it says, and never replaced.

use std::{fs, path::Path};

use crate::{Run, command, run};

const MAP: &str = "type octile\nheight 2\nwidth 40\nmap\n\
                   ........................................\n\
                   .......................................@\n";

fn run_in(folder: &Path, words: &str, input: &str) -> Run {
    run(command(words).current_dir(folder), input)
}

fn folder_with_map() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.map"), MAP).unwrap();
    folder
}

#[test]
fn a_file_that_cannot_be_used_ends_any_command() {
    let folder = folder_with_map();
    let folder = folder.path();
    fs::write(folder.join("bad.map"), MAP.replace('@', "?")).unwrap();
    fs::File::create(folder.join("huge.map")).unwrap().set_len(65 << 20).unwrap();
    for verb in ["solve", "check", "bench", "generate"] {
        let with = |file| run_in(folder, &format!("{verb} grid --map {file}"), "0 0 1 1\n0 0 1 1");
        with("bad.map").refuses("error: bad.map, line 6, column 40: expected one of");
        with("none.map").refuses("cannot read none.map");
    }
    run_in(folder, "solve grid --map huge.map", "")
        .refuses("huge.map: a definition may take at most 64 MiB");
}

#[test]
fn it_counts_against_the_memory_limit() {
    let folder = tempfile::tempdir().unwrap();
    let row = ".".repeat(1000) + "\n";
    let map = format!("height 1000\nwidth 1000\nmap\n{}", row.repeat(1000));
    fs::write(folder.path().join("a.map"), map).unwrap();
    let solve = |limit| {
        let words = format!("solve grid --map a.map -s bfs --json --memory-limit {limit}");
        run_in(folder.path(), &words, "0 0 999 999")
    };
    let unread = solve("5MB").exits(3);
    assert!(unread.err.contains("a.map: reading stopped at the memory limit"), "{unread:?}");
    // Half of the limit is for the program, and the map and its text take 3 MB of the rest.
    let row = solve("6.2MB").exits(3).row();
    assert!(row["stats"]["peak_bytes"].as_u64().unwrap() < 100_000, "{row}");
}

#[test]
fn no_output_replaces_it() {
    let folder = folder_with_map();
    for words in ["solve grid --svg", "analyze grid --dot", "bench grid --csv"] {
        run_in(folder.path(), &format!("{words} ./a.map --map a.map"), "0 0 1 1")
            .refuses("the puzzle reads it");
    }
    assert_eq!(fs::read_to_string(folder.path().join("a.map")).unwrap(), MAP);
}

#[test]
fn a_checkpoint_follows_the_contents_and_not_the_path() {
    let folder = folder_with_map();
    let folder = folder.path();
    let explore =
        |rest| run_in(folder, &format!("explore grid 0 0 1 1 --workdir work --json {rest}"), "");
    explore("--map a.map --depth-limit 30");
    fs::write(folder.join("b.map"), format!("# moved\r\n{}", MAP.replace('\n', "\r\n"))).unwrap();
    fs::write(folder.join("a.map"), MAP.replace('@', ".")).unwrap();
    let changed = explore("--map a.map").exits(2);
    assert!(changed.err.contains("contents"), "{changed:?}");
    let resumed = explore("--map b.map").exits(0).row();
    assert!(
        resumed["states"] == 79 && resumed["stats"]["expanded"].as_u64() < Some(30),
        "{resumed}"
    );
}

#[cfg(unix)]
#[test]
fn bench_hands_a_piped_file_to_its_cells() {
    let words = "bench grid --map /dev/stdin --examples -s astar,dijkstra --repeat 1 --json";
    let rows = run(&mut command(words), MAP).exits(0).rows();
    assert!(rows.len() == 6 && rows.iter().all(|row| row["status"] == "solved"), "{rows:?}");
}

#[test]
fn text_gives_costs_in_cells_and_json_in_millionths() {
    let folder = folder_with_map();
    let solve = |rest| run_in(folder.path(), &format!("solve grid --map a.map {rest}"), "");
    assert!(solve("0 0 1 1").out.starts_with("Solved in 1 move at a cost of 1.414214 (optimal)"));
    assert!(solve("0 0 2 0").out.starts_with("Solved in 2 moves (optimal)"));
    assert!(solve("0 0 30 1 --node-limit 1").out.contains("less than 30.414214."));
    assert_eq!(solve("0 0 1 1 --json").row()["cost"], 1_414_214);
}

#[test]
fn a_built_in_name_needs_no_file() {
    let folder = folder_with_map();
    let solve = |rest| run_in(folder.path(), &format!("solve psvn {rest}"), "");
    assert_eq!(solve("--rules wheels 2 1 3 4 5 6").exits(1).err, "");
    solve("--rules weels 1").refuses("the built-in names are wheels");
    solve("1 2 3").refuses("--rules FILE");
}

#[test]
fn a_warning_about_a_definition_is_given_once_for_a_batch() {
    let folder = folder_with_map();
    fs::write(folder.path().join("my.psvn"), "1 2\n0 => 1").unwrap();
    let said = run_in(folder.path(), "explore psvn --rules my.psvn", "0\n1").exits(0).err;
    assert!(said.starts_with("warning: my.psvn") && said.contains("no `GOAL`"), "{said}");
    assert_eq!(said.matches("warning").count(), 1, "{said}");
}

#[test]
fn a_file_stands_in_place_of_its_puzzle() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("flip.PSVN"), "2\n2 2\nA B => B A\nGOAL 0 1").unwrap();
    fs::write(folder.join("start.psvn"), "1 0").unwrap();
    for words in [
        "solve flip.PSVN 1 0 --json",
        "solve --json -s bfs flip.PSVN -- 1 0",
        "solve --json -f start.psvn flip.PSVN",
    ] {
        assert_eq!(run_in(folder, words, "").exits(0).row()["length"], 1, "{words}");
    }
    run_in(folder, "solve none.tws R", "").refuses("cannot read none.tws");
    run_in(folder, "solve flip.txt", "").refuses("flip.txt");
}
