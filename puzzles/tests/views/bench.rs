//! `bench` on the puzzles that come with tremaux.

use crate::{CHECKERS, HARD_TILES, TILES, desk, solvable_example, support::Run};

#[test]
fn with_no_options_every_strategy_runs_on_the_examples() {
    let run = desk().run("bench pancake", "", 0);
    let totals = run.out.split_once("All instances").unwrap().1;
    for name in ["bfs", "iddfs", "bidirectional", "astar gap", "idastar pdb", "beam gap"] {
        assert!(totals.contains(&format!("\n  {name} ")), "{name} in {totals}");
    }
    assert!(run.out.starts_with("Instance 1: 3 1 4 2\n") && totals.contains(" 1."));
}

#[test]
fn every_puzzle_s_strategies_agree_on_an_example() {
    for puzzle in tremaux_puzzles::ALL {
        let words = format!("bench {} --repeat 1 --node-limit 20000 --json", puzzle.name());
        let statuses = desk().run(&words, solvable_example(*puzzle), 0).fields(&["status"]);
        assert!(statuses.iter().filter(|&it| it == "solved").count() >= 2, "{}", puzzle.name());
    }
}

#[test]
fn an_option_applies_to_the_strategies_that_take_it() {
    let words = "bench tiles -s bfs,astar --heuristic manhattan,pdb --threads 1,2 --width 9 --json";
    let run = desk().run(words, TILES, 0);
    let expected = ["bfs null 1 6", "bfs null 2 6", "astar manhattan 1 6", "astar pdb 1 6"];
    assert_eq!(run.fields(&["strategy", "heuristic", "threads", "length"]), expected);
    assert!(run.err.contains("--width has no effect"));
}

#[test]
fn a_cell_has_the_fields_and_the_counts_of_solve() {
    let desk = desk();
    let [solved, cell] = ["solve", "bench"].map(|name| {
        desk.run(
            &format!("{name} tiles -s idastar --threads 1 --json"),
            &format!("Easy: {TILES}"),
            0,
        )
        .rows()
        .remove(0)
    });
    for (name, value) in solved.as_object().unwrap() {
        if !["moves", "final", "answer", "stats"].contains(&name.as_str()) {
            assert_eq!(cell.get(name), Some(value), "{name}");
        }
    }
    assert_eq!(cell["stats"]["expanded"], solved["stats"]["expanded"]);
}

#[test]
fn runs_are_repeated_and_tables_are_timed_apart() {
    let rows =
        desk().run("bench tiles -s bfs,astar --heuristic pdb --repeat 4 --json", TILES, 0).rows();
    for (row, has_tables) in rows.iter().zip([false, true]) {
        let figure = |name: &str| row["stats"][name].as_f64().unwrap();
        assert!([figure("min_seconds"), figure("seconds"), figure("max_seconds")].is_sorted());
        assert_eq!((figure("runs"), figure("setup_seconds") > 0.0), (4.0, has_tables));
    }
}

#[test]
fn a_stopped_cell_leaves_the_next_its_own_limits_and_memory() {
    let words = "bench tiles -s bfs,beam --heuristic manhattan --width 200 --memory-limit 64MiB";
    let run = desk().run(&format!("{words} --time-limit 10m --repeat 1 --json"), HARD_TILES, 0);
    assert_eq!(run.fields(&["status", "stop_reason"]), ["stopped memory", "solved null"]);
    if cfg!(target_os = "linux") {
        let peak = |cell: usize| run.rows()[cell]["stats"]["process_peak_bytes"].as_u64().unwrap();
        assert!(peak(0) <= 64 << 20 && peak(1) + (8 << 20) < peak(0), "{}", run.out);
    }
}

#[test]
fn a_strategy_that_the_puzzle_lacks_is_recorded_and_a_misspelt_one_is_refused() {
    let run = desk().run("bench checkers -s bidirectional,hierholzer --json", CHECKERS, 0);
    assert_eq!(run.fields(&["status", "length"]), ["unsupported null", "solved 3"]);
    for words in ["-s bfs,idastr", "--heuristic manhatan", "--weight 0.5", "--json --csv"] {
        assert_eq!(desk().run(&format!("bench tiles {words}"), TILES, 2).out, "");
    }
}

#[test]
fn a_bad_instance_spoils_no_other() {
    let run = desk().run("bench pancake -s bfs --json --html out.html", "2 1\n1 1 2\n3 2 1\n", 2);
    assert_eq!(run.fields(&["instance", "status"]), ["1 solved", "2 error", "3 solved"]);
    assert!(run.err.contains("line 2"), "{}", run.err);

    let run = desk().run("bench pancake -s astar --heuristic gap", "1 1 2\n", 2);
    assert!(run.out.is_empty() && run.err.contains("line 1"), "{}", run.err);
}

#[test]
fn cells_get_the_instances_that_solve_gets() {
    let desk = desk();
    let lengths = |words: &str, input: &str| {
        desk.run(&format!("{words} -s astar --json"), input, 0).fields(&["instance", "length"])
    };
    let input =
        "Easy:\r\n1 0 2\r\n3 4 5\r\n\r\n# next\r\n7\t3 1 2 6 4 5 7 8 0\r\n8\t1 4 2 3 0 5 6 7 8\r\n";
    let solved = lengths("solve tiles --goal blank-first", input);
    assert_eq!(solved, ["1 1", "2 4", "3 2"]);
    assert_eq!(lengths("bench tiles --goal blank-first", input), solved);

    let mut generate = crate::child::bounded(env!("CARGO_BIN_EXE_tremaux"));
    generate.args("generate pancake --size 7 --seed 3 --count 4".split(' '));
    let solved = lengths("solve pancake", &Run::of(generate, "", 0).out);
    assert_eq!(lengths("bench pancake --size 7 --seed 3 --count 4", ""), solved);
}

#[test]
fn reports_keep_a_user_s_text_as_text() {
    let desk = desk();
    let input = "@HYPERLINK(<b>bold</b>, \"quoted\") title\n3 1 2\n";
    std::fs::write(desk.path("<i>.txt"), input).unwrap();
    desk.run("bench pancake -f <i>.txt -s bfs,idastar --csv out.csv --html out.html", "", 0);

    let csv = desk.read("out.csv");
    assert_eq!(csv.lines().count(), 3);
    assert!(csv.lines().nth(2).unwrap().starts_with("1,solved,idastar,gap,"));
    assert!(csv.contains(",\"'@HYPERLINK(<b>"), "{csv}");

    let page = desk.read("out.html");
    assert_eq!(page.matches("role=\"img\"").count(), 3);
    assert!(page.contains("&lt;b&gt;bold") && page.contains("bench pancake -f '&lt;i&gt;.txt'"));
    assert!(!page.contains("<b>bold") && !page.contains("<i>"));
}

#[test]
fn csv_with_no_file_takes_the_place_of_the_tables() {
    let out = desk().run("bench tiles -s bfs --csv", TILES, 0).out;
    let starts: Vec<_> = out.lines().map(|line| &line[..12]).collect();
    assert_eq!(starts, ["instance,sta", "1,solved,bfs"]);
}

#[test]
fn every_report_says_what_each_contender_had() {
    let desk = desk();
    let words = "bench pegs triangle -s bfs,idastar --threads 1 --repeat 1 --heuristic none";
    let run = desk.run(&format!("{words} --json"), "", 0);
    let fields = ["strategy", "heuristic", "symmetry", "tables"];
    assert_eq!(run.fields(&fields), ["bfs null true []", "idastar none false []"]);
    assert!(run.err.contains("differ in symmetry,"), "{}", run.err);

    let words = "bench tiles -s astar,idastar --heuristic manhattan --threads 1 --repeat 1";
    let run = desk.run(&format!("{words} --no-prune --json"), TILES, 0);
    assert_eq!(run.fields(&["pruning", "symmetry"]), ["none false", "pairs false"]);
    let run = desk.run(&format!("{words} --html page.html --csv cells.csv"), TILES, 0);
    for report in [&run.out, &desk.read("page.html")] {
        assert!(
            report.contains("What each had") && report.contains("differ in pruning"),
            "{report}"
        );
    }
    assert!(desk.read("cells.csv").lines().next().unwrap().ends_with(",pruning,symmetry,tables"));

    let run = desk.run("bench tiles -s astar,greedy --heuristic pdb --repeat 1 --json", TILES, 0);
    assert!(run.rows().iter().all(|row| row["tables"][0]["bytes"].as_u64() > Some(0)));
    assert_eq!(run.err, "");
}

#[test]
fn a_cell_sees_a_stated_goal_and_a_row_of_spaces() {
    for (puzzle, input) in [
        ("tiles", "Start\n1 2 3\n4 0 6\n7 5 8\n\nGoal\n4 1 3\n7 2 6\n0 5 8\n"),
        ("grid", "   \nS#G\n"),
        ("grid", "S#G\n   \n # \n"),
    ] {
        let run = desk().run(&format!("bench {puzzle} -s bfs --repeat 1 --json"), input, 0);
        assert_eq!(run.fields(&["length"]), ["4"], "{input}");
    }
}
