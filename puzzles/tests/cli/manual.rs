//! `docs/commands.md` and `docs/puzzles.md` are true as written.

use tremaux::plugin::Law;

use crate::{command, run};

const MANUAL: &str = include_str!("../../../docs/commands.md");
const PUZZLES: &str = include_str!("../../../docs/puzzles.md");

#[test]
fn each_example_prints_what_is_shown() {
    // Times and tuning may vary.
    let steady = |text: &str| {
        let lines = text.lines().filter(|line| !line.contains(" expanded in "));
        lines.map(str::to_owned).collect::<Vec<_>>()
    };
    let blocks = [MANUAL, PUZZLES]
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
fn every_law_is_listed() {
    for law in Law::ALL {
        assert!(MANUAL.contains(&format!("| `{law}` | {} |", law.promise())), "{law}");
    }
}
