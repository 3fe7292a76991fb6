//! A page and a picture state the question that they answer.

use std::fs;

use crate::{
    desk,
    support::{Desk, Run, texts},
};

/// The heading, and the lines under it, which the page and the picture must agree on.
fn caption(desk: &Desk, words: &str, more: &[&str], input: &str) -> String {
    let mut command = desk.command(&format!("solve {words} --html out.html --svg out.svg"));
    command.args(more);
    Run::of(command, input, 0);
    let page = desk.read("out.html");
    let header = &page[page.find("<header>").unwrap()..page.find("<div").unwrap()];
    let header = roxmltree::Document::parse(header).unwrap();
    let text = |node: roxmltree::Node<'_, '_>| {
        String::from_iter(node.descendants().filter(|it| it.is_text()).filter_map(|it| it.text()))
    };
    let lines = header.root_element().children().map(text);
    let lines = Vec::from_iter(lines.filter(|line| !line.starts_with("Notation")));
    assert!(texts(&desk.read("out.svg"), "words").concat().starts_with(&lines.concat()));
    lines.join("\n") + "\n"
}

#[test]
fn the_goal_is_the_one_in_force() {
    for (words, input, goal) in [
        ("tiles", "1 2 / 0 3", "to 1 2 / 3 0,"),
        ("tiles --goal snail", "1 2 3 / 0 8 4 / 7 6 5", "to 1 2 3 / 8 0 4 / 7 6 5,"),
        ("tiles", "Start: 1 2 / 0 3\nGoal: 0 2 / 1 3", "to 0 2 / 1 3,"),
        ("pegs", "oo.", "one is left, in any hole\n"),
        ("pegs --finish 1,4", ".oo.", "one is left, at 1,4\nOptions: --finish 1,4\n"),
        ("rush-hour --red Z", "ooooooooooooZZoooooooooooooooooooooo", "the red one, Z,"),
        ("grid --directions 4", "S./.G", "from x 0, y 0 to x 1, y 1\nOptions: --directions 4\n"),
        ("twisty -s bfs --goal U2", "U", "Goal: Reach the position U2\n"),
        ("psvn", "4 1 3 5 2 6", "matches 1 2 3 4 5 6\n"),
    ] {
        let caption = caption(&desk(), words, &[], input);
        assert!(caption.contains(goal), "{caption}");
    }
}

#[test]
fn a_rules_file_gives_its_name_and_its_goals_but_not_its_folder() {
    let desk = desk();
    fs::create_dir(desk.path("private")).unwrap();
    let rules = "DOMAIN d 3 <a> b c\n2\nd d\nX Y => Y X\nGOAL <a> -\nGOAL X X\n";
    fs::write(desk.path("private/swap.psvn"), rules).unwrap();
    let text = caption(&desk, "psvn --rules private/swap.psvn", &[], "b <a>");
    assert!(text.starts_with("swap\n"), "{text}");
    assert!(text.ends_with("matches <A> -, or X X\nOptions: --rules swap.psvn\n"), "{text}");

    fs::write(desk.path("many.psvn"), format!("{rules}GOAL c b\nGOAL b c\n")).unwrap();
    let text = caption(&desk, "psvn --rules many.psvn", &[], "b <a>");
    assert!(text.contains("or C B, or another of the file's 4 goals\n"), "{text}");
}

#[test]
fn a_twisty_puzzle_is_named_with_its_scramble() {
    for (rules, scramble) in [
        ("3x3x3", "x2 R U R'"),
        ("2x2x2", "[R: U2] (F R')2'"),
        ("pyraminx", "[R, U]"),
        ("skewb", "R"),
    ] {
        let text = caption(&desk(), "twisty -s bidirectional", &["--rules", rules], scramble);
        assert!(text.starts_with(&format!("{rules}\n")), "{text}");
        assert!(text.contains(&format!("\nStart: The scramble {scramble}\n")), "{text}");
    }
    assert!(!caption(&desk(), "twisty -s bfs", &[], "solved").contains("scramble"));
    assert!(caption(&desk(), "twisty -s bfs", &[], &"R2 ".repeat(999)).contains("…\nGoal"));
}
