//! Puzzles read from text: beside a plugin written in Rust, and within a bound on memory.

use tremaux::{
    Limits,
    plugin::{Instance, Options, Request},
};
use tremaux_puzzles::{pancake, psvn};

use crate::{inputs::instance, suite::Suite};

const PANCAKES: usize = 10;
const DISCS: usize = 12;
const PEGS: usize = 4;

pub fn run(suite: &mut Suite) {
    let stack = Vec::from_iter((1..=PANCAKES).map(|size| size.to_string())).join(" ");
    let job = "psvn census, 10 pancakes";
    let native = instance(&pancake::Plugin, &stack, &Options::new());
    let native = suite.time(job, "Rust plugin", || census(&native));
    let file = suite.time(job, "file", || census(&defined(&pancakes(&stack), &stack)));
    suite.faster(&file, &native, 0.5);

    let tower = "1 0 0 0 ".repeat(DISCS);
    let towers =
        suite.time("psvn census, 12 discs", "file", || census(&defined(&hanoi(&tower), &tower)));
    assert!(towers.iter().all(|run| run.answer == (PEGS as u64).pow(DISCS as u32)));
    suite.within(&towers, 512.0);
}

fn defined(rules: &str, start: &str) -> Instance {
    instance(&psvn::Plugin, start, &Options::new().with_text("rules", "generated", rules))
}

fn census(instance: &Instance) -> u64 {
    instance.explore(&Request::new().limits(Limits::new().threads(1))).expect("no options").states()
}

fn pancakes(goal: &str) -> String {
    let names: Vec<_> = (0..PANCAKES).map(|at| format!("X{at}")).collect();
    let flip = |top| {
        let mut flipped = names.clone();
        flipped[..top].reverse();
        format!("{} => {}\n", names.join(" "), flipped.join(" "))
    };
    let flips: String = (2..=PANCAKES).map(flip).collect();
    format!("{PANCAKES}\n{}\n{flips}GOAL {goal}", format!("{PANCAKES}N ").repeat(PANCAKES))
}

/// The customary encoding: a bit for each disc and peg, smallest disc first, with stars.
fn hanoi(goal: &str) -> String {
    let mut text = format!("{}\n{}\n", DISCS * PEGS, "2 ".repeat(DISCS * PEGS));
    let pairs =
        (0..PEGS * PEGS).map(|pair| (pair / PEGS, pair % PEGS)).filter(|(from, to)| from != to);
    for (disc, (from, to)) in
        (0..DISCS).flat_map(|disc| pairs.clone().map(move |pair| (disc, pair)))
    {
        let [mut left, mut right] = [["-"; DISCS * PEGS]; 2];
        for smaller in 0..disc {
            (left[smaller * PEGS + from], left[smaller * PEGS + to]) = ("0", "0");
        }
        let from = disc * PEGS + from;
        let to = disc * PEGS + to;
        (left[from], left[to], right[from], right[to]) = ("1", "*0", "*0", "1");
        text += &format!("{} => {}\n", left.join(" "), right.join(" "));
    }
    format!("{text}GOAL {goal}")
}
