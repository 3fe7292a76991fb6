//! The README and the manual are true as written.

use std::{fs, path::Path};

use tremaux::plugin::Law;

use crate::{child::bounded, command, run};

const README: &str = include_str!("../../../README.md");
const MANUAL: &str = include_str!("../../../docs/commands.md");
const TWISTY: &str = include_str!("../../../docs/twisty.md");
const PUZZLES: &str = include_str!("../../../docs/puzzles.md");

#[test]
fn each_example_prints_what_is_shown() {
    // Times and tuning may vary.
    let steady = |text: &str| {
        let lines = text.lines().filter(|line| !line.contains(" expanded in "));
        lines.map(str::to_owned).collect::<Vec<_>>()
    };
    let blocks = [README, MANUAL, TWISTY, PUZZLES]
        .into_iter()
        .flat_map(|page| page.split("```console\n").skip(1))
        .map(|block| block.split("```").next().unwrap());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("$ tremaux ").skip(1)).collect();
    assert!(examples.len() > 5);
    for example in examples {
        let (line, shown) = example.split_once('\n').unwrap();
        let mut command = command("");
        for (index, part) in line.split('"').enumerate() {
            match index % 2 {
                0 => command.args(part.split_whitespace()),
                _ => command.arg(part),
            };
        }
        assert_eq!(steady(&run(&mut command, "").out), steady(shown), "{line}");
    }
}

#[test]
fn the_contest_programs_print_what_the_readme_shows() {
    let block = README.split("```console\n").nth(1).unwrap().split("```").next().unwrap();
    let examples: Vec<_> = block.split("$ echo ").skip(1).collect();
    assert_eq!(examples.len(), 2);
    for example in examples {
        let (line, shown) = example.split_once('\n').unwrap();
        let (input, name) = line.split_once(" | ").unwrap();
        let program = match name {
            "matchsticks" => env!("CARGO_BIN_EXE_matchsticks"),
            "checkers" => env!("CARGO_BIN_EXE_checkers"),
            _ => panic!("there is no program `{name}`"),
        };
        assert_eq!(run(&mut bounded(program), input.trim_matches('"')).out, shown, "{line}");
    }
}

#[test]
fn the_readme_gives_the_test_command_that_ci_runs() {
    let command = README.lines().find(|line| line.starts_with("cargo test")).unwrap();
    assert!(include_str!("../../../.ci/run").lines().any(|line| line == command));
}

#[test]
fn every_page_is_listed_and_every_link_leads_to_a_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> = pages.filter(|path| path.is_file()).collect();
    for page in &pages {
        let link = format!("(docs/{})", page.file_name().unwrap().display());
        assert!(README.contains(&link), "{link}");
    }
    for page in pages.into_iter().chain([root.join("README.md")]) {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let file = link.split([')', '#']).next().unwrap();
            assert!(
                file.contains("://") || page.parent().unwrap().join(file).exists(),
                "{}: {file}",
                page.display()
            );
        }
    }
}

#[test]
fn every_law_is_listed() {
    for law in Law::ALL {
        assert!(MANUAL.contains(&format!("| `{law}` | {} |", law.promise())), "{law}");
    }
}
