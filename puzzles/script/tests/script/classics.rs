//! The built-in scripts and two others, against known answers and a plugin in Rust.

use tremaux::plugin::{Checker, Options, generate};
use tremaux_script::Plugin;
use tremaux_testing::{count, solve};

use crate::{cost, instance, layers, read_with, states};

fn built_in(name: &str) -> Options {
    Options::new().with("rules", name)
}

#[test]
fn the_classics_have_their_known_answers() {
    for (name, text, least) in [
        ("jugs", "3 5 4", Some(6)),
        ("jugs", "2 6 5", None),
        ("river", "wolf>goat>cabbage", Some(7)),
        ("river", "wolf>goat>cabbage wolf>rabbit>cabbage", None),
        ("missionaries", "3 3 2", Some(11)),
        ("missionaries", "4 4 2", None),
        ("missionaries", "4 4 3", Some(9)),
        ("missionaries", "5 5 3", Some(11)),
        ("bridge", "1 2 5 10", Some(17)),
        ("bridge", "1 3 6 8 12", Some(29)),
        ("hanoi", "6", Some(63)),
        ("hanoi", "7 4", Some(25)),
        ("lights", "***/***/***", Some(5)),
        ("lights", "* . . .\n. . . .\n. . . .\n. . . .", None),
        ("knights", "B.B/.../W.W", Some(16)),
        ("sokoban", "#######/#@$  .#/#  $ .#/#######", Some(8)),
        ("sokoban", "; 1\n\n  ####\n###  #\n#@$ .#\n######\n", Some(2)),
    ] {
        let instance = read_with(&built_in(name), text).unwrap();
        assert!(instance.notes().is_empty(), "{name}: {:?}", instance.notes());
        assert_eq!(cost(&instance), least, "{name} {text}");
    }
}

#[test]
fn the_classics_keep_the_laws() {
    for name in ["river", "missionaries", "bridge", "hanoi", "lights", "knights", "sokoban"] {
        let limits = tremaux::Limits::new().nodes(500).threads(1);
        let request = tremaux::plugin::Request::new().limits(limits);
        let report = Checker::new(&Plugin).options(built_in(name)).request(request).examples();
        assert!(report.holds(), "{name}: {report}");
    }
}

#[test]
fn the_classics_name_what_is_wrong_with_an_instance() {
    for (name, text, cause) in [
        ("jugs", "3 0 4", "line 1: a jug's size must be"),
        ("jugs", "3 five 4", "line 1, column 3: expected a number, found `five`"),
        ("hanoi", "3 1", "from 2 to 9 pegs"),
        ("lights", "**/*", "equally long"),
        ("knights", "W.W/B..", "as many white knights as black"),
        ("sokoban", "Level 1\n#@$.#", "`L` is no part of a level"),
        ("sokoban", "#@$$.#", "as many boxes as targets"),
    ] {
        let error = read_with(&built_in(name), text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn matchsticks_as_a_script_is_the_plugins_puzzle() {
    for sticks in ["2", "4", "6", "10", "14"] {
        let script = instance(include_str!("matchsticks.lua"), sticks);
        let plugin = tremaux_testing::instance(&tremaux_matchsticks::Plugin, sticks);
        assert_eq!(layers(&script), layers(&plugin));
        assert_eq!(cost(&script), cost(&plugin));
        assert_eq!(count(&script), count(&plugin));
        for [solver, judge] in [[&script, &plugin], [&plugin, &script]] {
            assert_eq!(judge.verify(&solve(solver).unwrap().join(" ")).error, None);
        }
    }
}

/// The worst stacks of 4 and 5 burnt pancakes take 8 and 10 flips (Cohen and Blum 1995).
#[test]
fn burnt_pancakes_are_the_same_traced_or_interpreted() {
    let traced = instance(include_str!("burnt.lua"), "-1 -2 -3 -4");
    assert!(traced.notes().is_empty());
    assert_eq!((cost(&traced), states(&traced)), (Some(8), 24 << 4));

    let interpreted = instance(include_str!("burnt.lua"), "-1 -2 -3 -4 -5");
    let [note] = interpreted.notes() else { panic!("{:?}", interpreted.notes()) };
    assert!(note.starts_with("the move `flip5` (line 13) branches too widely"), "{note}");
    assert_eq!((cost(&interpreted), states(&interpreted)), (Some(10), 120 << 5));
}

#[test]
fn generated_instances_follow_the_seed_and_are_solvable() {
    let generated =
        |name, size, seed| Vec::from_iter(generate(&Plugin, size, &built_in(name), seed).take(5));
    for (name, size) in [("jugs", None), ("jugs", Some("3")), ("bridge", Some("5"))] {
        for text in generated(name, size, 1) {
            assert!(cost(&read_with(&built_in(name), &text.unwrap()).unwrap()).is_some());
        }
    }
    let first = |seed| generated("jugs", Some("999"), seed).remove(0).unwrap();
    // Seeds are pinned.
    assert_eq!([first(1), first(2)], ["79 797 490", "109 615 117"]);
    let error = |name, size| generated(name, size, 1).remove(0).unwrap_err().to_string();
    assert!(error("jugs", Some("big")).starts_with("the size is from 3 to 9999"));
    assert!(error("hanoi", None).contains("has no generator"));
}
