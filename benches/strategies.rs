//! Every strategy on every puzzle's first example, and matchsticks and checkers at size. Criterion
//! compares each with its last run, so this is the place to look for a regression.

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use tremaux::{
    Limits,
    plugin::{Input, Options, Puzzle, Request, generate},
};
use tremaux_puzzles::{ALL, checkers, matchsticks};

/// A strategy that needs more than this for an instance is left out.
const PATIENCE: Duration = Duration::from_secs(1);

fn each_strategy(criterion: &mut Criterion, puzzle: &dyn Puzzle, label: &str, text: &str) {
    let options = Options::new();
    let instance = Input::new(text).instances(puzzle, &options).next().expect("an instance");
    let instance = instance.expect("valid input");
    let mut group = criterion.benchmark_group(format!("{} {label}", puzzle.name()));
    for strategy in instance.strategies() {
        let request =
            Request::new().strategy(strategy).limits(Limits::new().time(PATIENCE).memory(1 << 30));
        let stop_reason =
            || instance.solve(&request).expect("a valid request").outcome().stop_reason();
        match stop_reason() {
            None => drop(group.bench_function(strategy, |bencher| bencher.iter(stop_reason))),
            Some(reason) => eprintln!("{} {label}/{strategy} is left out: {reason}", puzzle.name()),
        }
    }
}

fn examples(criterion: &mut Criterion) {
    for &puzzle in ALL {
        each_strategy(criterion, puzzle, "example", puzzle.examples()[0]);
    }
}

fn matchsticks_and_checkers(criterion: &mut Criterion) {
    for sticks in ["14", "98"] {
        each_strategy(criterion, &matchsticks::Plugin, sticks, sticks);
    }
    for side in ["12", "30", "501"] {
        let board = generate(&checkers::Plugin, Some(side), &Options::new(), 1).next();
        each_strategy(
            criterion,
            &checkers::Plugin,
            side,
            &board.expect("endless").expect("a size"),
        );
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(PATIENCE / 5).measurement_time(PATIENCE);
    targets = examples, matchsticks_and_checkers
}
criterion_main!(benches);
