//! `bench` as an experiment: sweeps, a results file that outlives any kill, and a baseline.

use std::fs;

use serde_json::{Value, json};

use crate::{HARD_TILES, TILES, desk};

/// Written by version 1 of the format, with `FIXTURE_COMMAND`. Never regenerate it.
const FIXTURE: &str = include_str!("results-1.jsonl");
const FIXTURE_COMMAND: &str = "bench tiles --goal blank-first -s bfs,astar --heuristic manhattan \
                               --weight 1,2.5 --threads 1 --node-limit 1000 --time-limit 1m";
const FIXTURE_INPUT: &str = "1 2 0 / 3 4 5 / 6 7 8\n4 1 3 / 7 2 6 / 0 5 8\n";
const QUICK: &str = "bench pancake -s bfs --repeat 1 --json";

fn stats(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["stats"].take()).collect()
}

#[test]
fn a_sweep_is_recorded_in_every_output() {
    let desk = desk();
    let words = "bench tiles -s astar,beam --heuristic manhattan --weight 1.5,5,5.0 --width 2,30";
    let words = format!("{words} --repeat 1 --csv out.csv --html out.html");
    let rows = desk.run(&format!("{words} --json"), TILES, 0).rows();
    let parameters: Value = rows.iter().map(|row| row["parameters"].clone()).collect();
    assert_eq!(parameters, json!([{"weight": 1.5}, {"weight": 5}, {"width": 2}, {"width": 30}]));
    let solved = desk.run("solve tiles -s beam --heuristic manhattan --width 2 --json", TILES, 0);
    assert_eq!(rows[2]["stats"]["expanded"], solved.rows()[0]["stats"]["expanded"]);

    let tables = desk.run(&words, TILES, 0).out;
    let csv = desk.read("out.csv");
    for name in ["astar manhattan weight=1.5", "astar manhattan weight=5", "beam manhattan width=2"]
    {
        assert!(tables.contains(name) && desk.read("out.html").contains(name), "{name}");
    }
    let fields =
        [",parameters,weight,width,", ",weight=1.5,1.5,,", ",weight=5,5,,", ",width=2,,2,"];
    assert!(csv.lines().zip(fields).all(|(line, fields)| line.contains(fields)), "{csv}");
}

#[test]
fn each_size_gets_the_instances_of_its_own_run_and_its_own_totals() {
    let desk = desk();
    let cells = |sizes| {
        let words = format!("{QUICK} --count 2 --seed 5 --size {sizes}");
        desk.run(&words, "", 0).fields(&["size", "length"])
    };
    assert_eq!(cells("4,7"), [cells("4"), cells("7")].concat());
    let out = desk.run("bench pancake -s bfs --repeat 1 --count 2 --size 4,7", "", 0).out;
    let totals: Vec<_> =
        out.split_whitespace().filter(|word| matches!(*word, "2/2" | "4/4")).collect();
    assert_eq!(totals, ["2/2", "2/2", "4/4"]);
    assert!(desk.run("bench pancake --size 4,x", "", 2).err.contains("`x`"));
}

#[test]
fn totals_show_a_long_solution_and_why_a_cell_stopped() {
    let desk = desk();
    let words = "bench tiles -s bfs,astar --heuristic manhattan --weight 1,9 --node-limit 30000";
    let input = format!("8 6 7 / 2 5 4 / 3 0 1\n{TILES}\n");
    let out = desk.run(&format!("{words} --repeat 1 --csv out.csv --html out.html"), &input, 0).out;
    let csv = desk.read("out.csv");
    let cost =
        |line| csv.lines().nth(line).unwrap().split(',').nth(6).unwrap().parse::<f64>().unwrap();
    let ratio = (cost(3) / 31.0 * cost(6) / 6.0).sqrt();
    let totals = out.split_once("All instances").unwrap().1;
    assert!(ratio > 1.0 && totals.contains(&format!(" {ratio:.2}x* ")), "{totals}");
    assert!(totals.contains("1/2 (1 stopped: nodes)"), "{totals}");
    assert!(desk.read("out.html").contains("at the least cost: astar manhattan weight=1."));
}

#[test]
#[cfg(unix)]
fn cpu_time_is_that_of_the_search() {
    let words = "bench tiles -s iddfs --threads 1 --time-limit 100ms --json";
    let stats = desk().run(words, HARD_TILES, 0).rows().remove(0)["stats"].take();
    let [cpu, wall] = ["cpu_seconds", "seconds"].map(|name| stats[name].as_f64().unwrap());
    assert!(cpu > 0.0 && cpu < wall * 1.5, "{stats}");
}

#[test]
fn a_search_that_uses_all_its_time_is_not_repeated() {
    let words = "bench tiles -s anytime --heuristic manhattan --time-limit 300ms --repeat 3 --json";
    let row = desk().run(words, HARD_TILES, 0).rows().remove(0);
    assert!(row["stats"]["runs"] == 1 && row["optimal"] != true, "{row}");
}

#[test]
fn the_first_format_is_resumed_whole() {
    let desk = desk();
    fs::write(desk.path("cells"), FIXTURE).unwrap();
    let run = desk.run(&format!("{FIXTURE_COMMAND} --results cells --json"), FIXTURE_INPUT, 0);
    for (row, line) in run.rows().iter().zip(FIXTURE.lines()) {
        let stored: Value = serde_json::from_str(line).unwrap();
        for field in ["status", "cost", "optimal", "lower_bound", "parameters"] {
            assert_eq!(row[field], stored[field], "{field}");
        }
        assert_eq!(row["stats"]["seconds"], stored["stats"]["seconds"]);
    }
    assert!(run.err.contains("6 cells came from cells"), "{}", run.err);
    assert_eq!(desk.read("cells"), FIXTURE);
}

#[test]
fn a_file_cut_anywhere_loses_only_its_unfinished_line() {
    let desk = desk();
    let words = format!("{QUICK} --results cells");
    let input = "Café stack\n2 1\n3 1 2\n2 1\n";
    desk.run(&words, input, 0);
    let whole = desk.read("cells");
    let line = whole.find('\n').unwrap();
    let in_a_letter = whole.find('é').unwrap() + 1;
    for (cut, zeros, kept) in [
        (0, 0, 0),
        (5, 0, 0),
        (in_a_letter, 0, 0),
        (line - 1, 0, 0),
        (line, 0, 1),
        (line + 1, 0, 1),
        (line + 1, 99, 1),
        (whole.len() - 9, 0, 2),
    ] {
        fs::write(desk.path("cells"), [&whole.as_bytes()[..cut], &vec![0; zeros]].concat())
            .unwrap();
        let reported = stats(&desk.run(&words, input, 0).out);
        assert_eq!(reported[..kept], stats(&whole)[..kept], "{cut}");
        assert_eq!((reported.len(), stats(&desk.read("cells"))), (3, reported), "{cut}");
    }
}

#[test]
fn a_cell_is_reused_only_for_the_same_instance_options_and_limits() {
    let desk = desk();
    let is_reused = |words: &str, input: &str| {
        let words = format!("bench tiles --json --results cells {words}");
        desk.run(&words, input, 0).err.contains("came from")
    };
    assert!(!is_reused("-s astar", TILES));
    let manhattan = "-s astar --heuristic manhattan";
    for same in [manhattan, "-s astar --weight 1 --threads 3", "-s astar --goal blank-last"] {
        assert!(is_reused(same, &format!("1 2 / 0 3\n\n{TILES}")), "{same}");
    }
    assert!(!is_reused("-s astar", "4 1 3 / 7 2 6 / 5 0 8"));
    for other in [
        "--weight 2",
        "--heuristic pdb",
        "--goal blank-first",
        "--time-limit 9s",
        "--memory-limit 1GiB",
        "--node-limit 999",
        "--depth-limit 99",
        "--no-prune",
        "--repeat 2",
    ] {
        assert!(!is_reused(&format!("-s astar {other}"), TILES), "{other}");
    }
    assert!(!is_reused("-s bfs --threads 1", TILES) && !is_reused("-s bfs --threads 2", TILES));
}

#[test]
fn a_file_that_is_not_all_results_is_refused_and_left_alone() {
    let desk = desk();
    let line = FIXTURE.lines().next().unwrap();
    for (text, cause) in [
        ("my notes".to_owned(), "line 1 of cells was not written by"),
        (format!("{}\n{line}\n", &line[..40]), "line 1 of cells is damaged"),
        (format!("{line}\n{}", line.replacen(":1,", ":2,", 1)), "line 2 of cells has version 2"),
    ] {
        fs::write(desk.path("cells"), &text).unwrap();
        for option in ["--results", "--baseline"] {
            let run = desk.run(&format!("{QUICK} {option} cells"), "2 1", 2);
            assert!(run.out.is_empty() && run.err.contains(cause), "{}", run.err);
            assert_eq!(desk.read("cells"), text);
        }
    }
    let run = desk.run(&format!("{QUICK} --baseline cells --csv cells"), "2 1", 2);
    assert!(run.err.contains("it is the baseline"), "{}", run.err);
}

#[test]
fn a_baseline_shows_what_changed() {
    let desk = desk();
    // As an editor on Windows would save it.
    fs::write(desk.path("old"), format!("\u{feff}{}", FIXTURE.replace('\n', "\r\n"))).unwrap();
    let words = FIXTURE_COMMAND.replace("1000", "1000000") + " --baseline old --repeat 1";
    let run = desk.run(&format!("{words} --html out.html --csv out.csv"), FIXTURE_INPUT, 0);
    let comparison = run.out.split_once("Since the baseline").unwrap().1;
    let bfs: Vec<_> = comparison.lines().nth(2).unwrap().split_whitespace().take(5).collect();
    assert_eq!(bfs, ["bfs", "2", "1", "0", "1.00x"]);
    let change = "Instance 2, bfs: was stopped: nodes, now cost ";
    assert!(comparison.contains(change) && desk.read("out.html").contains(change), "{comparison}");
    assert!(!comparison.contains("Instance 1") && run.err.contains("under other limits"));
    assert!(desk.read("out.csv").lines().nth(1).unwrap().contains(",solved,2,"));

    let rows = desk.run(&format!("{words} --json"), FIXTURE_INPUT, 0).rows();
    assert_eq!(rows[0]["baseline"]["seconds"], stats(FIXTURE)[0]["seconds"]);
}

#[test]
fn the_report_has_the_terminal_s_warnings_about_a_baseline() {
    let desk = desk();
    fs::write(desk.path("<old>"), FIXTURE).unwrap();
    let same = format!("{FIXTURE_COMMAND} --baseline <old> --html out.html");
    let other = same.replace("1000", "2000");
    for (words, input, warning) in [
        (&other, FIXTURE_INPUT, "some cells of <old> were run under other limits"),
        (&same, "1 0 / 2 3", "<old> has none of these contenders on these instances"),
    ] {
        assert!(desk.run(words, input, 0).err.contains(warning));
        let page = desk.read("out.html");
        let (top, comparison) = page.split_once("Since the baseline").unwrap();
        let warning = warning.replace("<old>", "&lt;old&gt;");
        assert!(top.contains(&warning) && comparison.contains(&warning));
    }
    desk.run(&same, FIXTURE_INPUT, 0);
    assert!(!desk.read("out.html").contains("other limits"));
}
