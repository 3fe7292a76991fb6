//! What each view shows of the puzzles that come with tremaux.

use std::{fs, path::Path};

use crate::{
    CHECKERS, TILES, desk, solvable_example,
    support::{Run, texts},
};

#[test]
fn every_puzzle_has_all_three_views() {
    for puzzle in tremaux_puzzles::ALL {
        let desk = desk();
        let words = format!("solve {} --show --html out.html --svg out.svg", puzzle.name());
        let run = desk.run(&words, solvable_example(*puzzle), 0);
        let svg = desk.read("out.svg");
        assert!(run.out.contains("\nStart") && desk.read("out.html").contains("id=\"slider\""));
        assert!(texts(&svg, "line").is_empty(), "{} falls back on text", puzzle.name());
        assert!(!texts(&svg, "label").is_empty() || !texts(&svg, "body").is_empty());
    }
}

#[test]
fn show_draws_each_step_after_the_answer() {
    let out = desk().run("solve tiles --show", "1 2 / 0 3", 0).out;
    assert!(out.ends_with("\nStart\n[1][2]\n . [3]\n\n1: 3\n[1][2]\n[3] .\n"), "{out}");

    let out = desk().run("solve matchsticks --show", "2", 0).out;
    let steps = [
        "Start       →  .  ←",
        "1: 01To02   .  →  ←",
        "2: 03To01   ←  →  .",
        "3: 02To03   ←  .  →",
    ];
    assert_eq!(out, format!("01To02|03To01|02To03|\n\n{}\n", steps.join("\n")));
}

#[test]
fn with_no_drawing_what_a_move_changed_is_marked() {
    let desk = desk();
    let words = "solve twisty --rules pyraminx -s bfs --show --svg out.svg --html out.html";
    let mut command = desk.command(words);
    command.env("CLICOLOR_FORCE", "1");
    let out = Run::of(command, "U", 0).out;
    let (start, after) = out.split_once("Start").unwrap().1.split_once("1: U'").unwrap();
    let underline = "\x1b[4m";
    let plain = after.replace("\x1b[1m", "").replace("\x1b[0m", "").replace(underline, "");
    let pairs = start.split_whitespace().skip(1).zip(plain.split_whitespace());
    let changed = Vec::from_iter(pairs.filter(|(old, new)| old != new).map(|(_, new)| new));
    assert!(changed.len() >= 4 && !start.contains(underline), "{out}");
    assert_eq!(after.matches(underline).count(), changed.len());
    assert_eq!(texts(&desk.read("out.svg"), "changed"), changed);
    assert_eq!(desk.read("out.html").matches("class=\"changed\"").count(), changed.len());
}

#[test]
fn the_values_that_a_psvn_rule_changed_are_outlined() {
    let desk = desk();
    desk.run("solve psvn --svg out.svg", "4 1 3 5 2 6", 0);
    assert_eq!(texts(&desk.read("out.svg"), "moved").len(), 4);
}

#[test]
fn colour_is_for_terminals_and_no_color_overrules_everything() {
    let desk = desk();
    let is_coloured = |variables: &[&str]| {
        let mut command = desk.command("solve tiles --show");
        command.envs(variables.iter().map(|name| (name, "1")));
        Run::of(command, TILES, 0).out.contains('\x1b')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&[]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_checkers_picture_numbers_the_king_s_landings() {
    let desk = desk();
    desk.run("solve checkers --svg out.svg", CHECKERS, 0);
    let svg = desk.read("out.svg");
    assert_eq!(texts(&svg, "order"), ["1", "2", "3"]);
    let middles =
        [(8, 3), (6, 1), (4, 3), (6, 5)].map(|(r, c)| format!("{},{} ", c * 40 - 20, r * 40 - 20));
    assert!(svg.contains(&format!("points=\"{}\"", middles.concat())));
}

#[test]
fn one_move_is_shown_as_before_and_after() {
    let desk = desk();
    desk.run("solve tiles --svg out.svg", "1 2 / 0 3", 0);
    let svg = desk.read("out.svg");
    assert_eq!((texts(&svg, "move"), texts(&svg, "order").len()), (vec!["3".to_owned()], 0));
}

#[test]
fn json_carries_a_puzzle_s_own_answer() {
    let desk = desk();
    let printed = desk.run("solve checkers", CHECKERS, 0).out;
    let row = desk.run("solve checkers --json", CHECKERS, 0).rows().remove(0);
    assert_eq!(row["answer"].as_str().unwrap().trim_end(), printed.trim_end());
    let row = desk.run("solve tiles --json", TILES, 0).rows().remove(0);
    assert_eq!(row.get("answer"), Some(&serde_json::Value::Null));
}

#[test]
fn thousands_of_moves_make_small_files() {
    let desk = desk();
    desk.run("solve matchsticks --html out.html --svg out.svg", "98", 0);
    let page = desk.read("out.html");
    let svg = desk.read("out.svg");
    assert!(page.contains("max=\"2499\"") && page.len() < 120_000, "{}", page.len());
    assert!(svg.contains("One position in every 40 moves") && svg.len() < 300_000);
}

#[test]
fn a_board_too_large_to_draw_is_refused_before_the_search() {
    let square = |row: usize, column: usize| match (row, column) {
        (0, 0) => 'K',
        (1, 1) => 'o',
        _ => ['+', '-'][(row + column) % 2],
    };
    let rows = (0..257).map(|row| (0..257).map(|column| square(row, column)).collect::<String>());
    let board = rows.fold("257".to_owned(), |board, row| board + "\n" + &row);
    for view in ["--show", "--html out", "--svg out"] {
        let run = desk().run(&format!("solve checkers {view}"), &board, 2);
        assert!(run.out.is_empty() && run.err.contains("257 x 257 is too large to draw"));
    }
}

#[test]
fn a_title_stays_text() {
    let desk = desk();
    let mut command = desk.command("solve tiles --svg out.svg --html out.html");
    command.args(["--title", "<script>&\"\u{1}\u{ffff}]]>"]);
    Run::of(command, TILES, 0);
    assert_eq!(texts(&desk.read("out.svg"), "title"), ["<script>&\"\\u{1}\u{fffd}]]>"]);
    assert!(desk.read("out.html").contains("<h1>&lt;script&gt;&amp;"));

    desk.run("solve pancake --svg out.svg", "Fish & <chips> stack\n2 1\n", 0);
    assert_eq!(texts(&desk.read("out.svg"), "title"), ["pancake: Fish & <chips> stack"]);
}

#[test]
fn explore_draws_a_bar_for_each_layer() {
    let out = desk().run("explore pancake 1 2 3", "", 0).out;
    let bars: Vec<_> = out.lines().skip(1).take(4).map(|row| row.matches('█').count()).collect();
    assert_eq!(bars, [24, 48, 48, 24]);
}

/// Each is made by the command that `docs/pictures.md` gives for it.
#[test]
fn the_pictures_in_the_docs_are_what_the_product_makes() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let Ok(manual) = fs::read_to_string(docs.join("pictures.md")) else {
        return assert!(!docs.exists(), "only a packaged crate has no docs");
    };
    for image in fs::read_dir(docs.join("images")).unwrap().map(Result::unwrap) {
        let ending = format!("' --svg docs/images/{}", image.file_name().display());
        let line = manual.lines().find_map(|line| line.strip_suffix(&ending)).expect(&ending);
        let (words, instance) = line.strip_prefix("tremaux ").unwrap().split_once(" '").unwrap();
        let desk = desk();
        desk.run(&format!("{words} --svg out.svg"), instance, 0);
        let kept = fs::read_to_string(image.path()).unwrap();
        assert!(desk.read("out.svg").lines().eq(kept.lines()), "run again: {line}{ending}");
    }
}
