//! The help of plugins that say nothing about it.

use super::fitted;
use crate::{
    StopReason,
    cli::{count, explore, generate, grammar, solve},
    plugin::{self, Input, InputError, Instance, Notation, Puzzle},
};

/// Counting down to zero.
struct Countdown(u8);

impl crate::StateSpace for Countdown {
    type State = u8;
    type Move = ();

    fn start(&self) -> u8 {
        self.0
    }

    fn is_goal(&self, &left: &u8) -> bool {
        left == 0
    }

    fn successors(&self, left: &u8, mut emit: impl FnMut((), u8)) {
        left.checked_sub(1).into_iter().for_each(|next| emit((), next));
    }
}

impl Notation for Countdown {
    fn move_text(&self, (): &()) -> String {
        "down".to_owned()
    }

    fn state_text(&self, left: &u8) -> String {
        left.to_string()
    }
}

/// The long help of `command`, on one line, for a puzzle that makes its instances by `make`.
fn help(command: &str, examples: &'static [&'static str], make: fn(u8) -> Instance) -> String {
    let parse = |input: &mut Input| -> Result<Instance, InputError> {
        Ok(make(input.number(1..=9, "a number")?))
    };
    let puzzle = plugin::from_fn("down", "Count down", examples, parse);
    let puzzles: [&dyn Puzzle; 1] = [&puzzle];
    let commands = [solve::COMMAND, explore::COMMAND, count::COMMAND, generate::COMMAND];
    let parser = fitted(grammar::parser(&commands, &puzzles), &puzzles);
    let help = parser.try_get_matches_from(["tremaux", command, "down", "--help"]).unwrap_err();
    Vec::from_iter(help.to_string().split_whitespace()).join(" ")
}

#[test]
fn a_bare_plugin_shows_only_what_it_can_use() {
    let bare = |start| Instance::of(Countdown(start)).build();
    let solving = help("solve", &["3"], bare);
    assert!(solving.contains("[default: bfs]"), "{solving}");
    for absent in ["--heuristic", "--width", "--weight", "--cache-dir", "bidirectional", "astar"] {
        assert!(!solving.contains(absent), "{absent} in {solving}");
    }
    let exploring = help("explore", &["3"], bare);
    assert!(!exploring.contains("--workdir") && !exploring.contains("--symmetry"), "{exploring}");
    let generating = help("generate", &["3"], bare);
    assert!(generating.contains("no generator") && !generating.contains("--seed"), "{generating}");
}

#[test]
fn a_closure_s_estimate_has_no_cache() {
    let solving = help("solve", &["3"], |start| {
        let moves = |&left: &u8| left.checked_sub(1).map(|next| ("down", next));
        Instance::from_fn(start, moves, |&left| left == 0).heuristic(|&left| left).build()
    });
    assert!(solving.contains("[default: astar]") && solving.contains("[default: estimate]"));
    assert!(solving.contains("--width") && !solving.contains("--cache-dir"), "{solving}");
}

#[test]
fn heuristics_and_solvers_are_named_but_not_made() {
    let make = |start| {
        Instance::of(Countdown(start))
            .heuristic("costly", |_, _| -> Result<fn(&u8) -> u64, StopReason> { panic!("made") })
            .solver_with("formula", |_| panic!("run"))
            .prefer(if start < 5 { "bfs" } else { "formula" })
            .build()
    };
    let solving = help("solve", &["3", "7"], make);
    for part in ["[default: bfs or formula for the examples]", "[default: costly]", "--cache-dir"] {
        assert!(solving.contains(part), "{part} in {solving}");
    }
    assert!(help("count", &["3"], make).contains("[default: costly]"));
}

#[test]
fn with_no_example_to_go_by_nothing_is_left_out() {
    let bare = |start| Instance::of(Countdown(start)).build();
    let crashing = |_| panic!("the plugin has a bug");
    for solving in
        [help("solve", &[], bare), help("solve", &["ten"], bare), help("solve", &["3"], crashing)]
    {
        assert!(solving.contains("--heuristic") && solving.contains("--width"), "{solving}");
    }
}
