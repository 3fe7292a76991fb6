//! Reading and solving through the plugin interface, for the puzzles' tests.

use std::{cell::RefCell, collections::HashMap, io::Cursor, rc::Rc};

use proptest::test_runner::{Config, RngSeed};
use tremaux::plugin::{self, Input, InputError, Instance, Options, Puzzle, Request};

/// Settings for a property test that gives the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Options with no values. They are kept, so that a built-in definition is read once.
fn defaults(puzzle: &dyn Puzzle) -> Rc<Options> {
    thread_local!(static ALL: RefCell<HashMap<&'static str, Rc<Options>>> = RefCell::default());
    ALL.with_borrow_mut(|all| Rc::clone(all.entry(puzzle.name()).or_default()))
}

/// Each instance of a file, or its error.
pub fn read(puzzle: &dyn Puzzle, bytes: impl AsRef<[u8]>) -> Vec<Result<Instance, InputError>> {
    let input = Input::read(Cursor::new(bytes.as_ref().to_vec())).unwrap();
    input.instances(puzzle, &defaults(puzzle)).collect()
}

/// An instance's start, as text.
pub fn start(instance: &Instance) -> String {
    instance.verify("").final_text
}

/// Each instance's start as text, or `error on line N`.
pub fn starts(puzzle: &dyn Puzzle, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |result: Result<Instance, InputError>| match result {
        Ok(instance) => start(&instance),
        Err(error) => format!("error on line {}", error.line().unwrap_or(0)),
    };
    read(puzzle, bytes).into_iter().map(describe).collect()
}

/// The one instance that `text` holds under `options`.
pub fn instance_with(puzzle: &dyn Puzzle, text: &str, options: &Options) -> Instance {
    let mut instances: Vec<_> = Input::new(text).instances(puzzle, options).collect();
    assert_eq!(instances.len(), 1, "{text:?}: {instances:?}");
    instances.remove(0).unwrap_or_else(|error| panic!("{error}"))
}

/// The one instance that `text` holds.
pub fn instance(puzzle: &dyn Puzzle, text: &str) -> Instance {
    instance_with(puzzle, text, &defaults(puzzle))
}

/// Checks that `text` gives one error and nothing else, and how that error begins.
#[track_caller]
pub fn refuses(puzzle: &dyn Puzzle, text: &str, beginning: &str) {
    let results = read(puzzle, text);
    let [Err(error)] = &results[..] else { panic!("{text:?} gave {results:?}") };
    assert!(error.to_string().starts_with(beginning), "{text:?} gave {error}");
}

/// The moves that the default strategy finds, or `None` if it proves that there are none.
pub fn solve(instance: &Instance) -> Option<Vec<String>> {
    solve_by(instance, &Request::new())
}

/// As [`solve`], for a request of your own.
pub fn solve_by(instance: &Instance, request: &Request) -> Option<Vec<String>> {
    let answer = instance.solve(request).unwrap();
    assert_eq!(answer.outcome().stop_reason(), None);
    answer.moves()
}

/// The number of solutions.
pub fn count(instance: &Instance) -> String {
    instance.count(&Request::new(), None).unwrap().solutions.to_string()
}

/// The first `count` instances of a seed.
pub fn generate(puzzle: &dyn Puzzle, size: Option<&str>, seed: u64, count: usize) -> Vec<String> {
    plugin::generate(puzzle, size, &Options::new(), seed).take(count).map(Result::unwrap).collect()
}
