//! What the plugin layer decides for a puzzle: its default strategy, and which checkpoints are its.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tremaux::{
    Cost, Packed, StateSpace, Storage,
    plugin::{Input, InputError, Instance, Notation, Options, Puzzle, Request},
};

/// Steps of one or two along a road. The road's length is no part of a state, or of its text.
struct Road(u32);

impl StateSpace for Road {
    type State = u32;
    type Move = u32;

    fn start(&self) -> u32 {
        0
    }

    fn is_goal(&self, &place: &u32) -> bool {
        place == self.0
    }

    fn successors(&self, place: &u32, mut emit: impl FnMut(u32, u32)) {
        (1..=2).filter(|step| place + step <= self.0).for_each(|step| emit(step, place + step));
    }

    fn cost(&self, _: &u32, &step: &u32) -> impl Cost {
        u64::from(step * step)
    }
}

impl Packed for Road {
    type Key = u32;

    fn pack(&self, &place: &u32) -> u32 {
        place
    }

    fn unpack(&self, key: u32) -> u32 {
        key
    }
}

impl Notation for Road {
    fn move_text(&self, step: &u32) -> String {
        step.to_string()
    }

    fn state_text(&self, place: &u32) -> String {
        place.to_string()
    }

    fn instance_text(&self, _: &u32) -> Option<String> {
        None
    }
}

struct Roads;

impl Puzzle for Roads {
    fn name(&self) -> &'static str {
        "road"
    }

    fn summary(&self) -> &'static str {
        "Walk to the end"
    }

    fn examples(&self) -> &'static [&'static str] {
        &["4"]
    }

    fn parse(&self, input: &mut Input, _: &Options) -> Result<Instance, InputError> {
        Ok(Instance::packed(Road(input.number(1..=99, "a length")?)).build())
    }
}

fn road(text: &str) -> Instance {
    Input::new(text).instances(&Roads, &Options::new()).next().unwrap().unwrap()
}

#[test]
fn a_puzzle_with_costs_is_solved_at_the_least_cost_by_default() {
    assert_eq!(road("4").solve(&Request::new()).unwrap().moves().unwrap(), ["1"; 4]);
}

#[test]
fn a_checkpoint_is_refused_for_a_board_that_differs_far_from_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::new("road").workdir(folder.path());
    let explore = |text| road(text).explore_in(&Request::new(), &storage).map(|it| it.states());
    assert_eq!(explore("60").unwrap(), 61);
    assert_eq!(explore("# the same\n60\r\n").unwrap(), 61);
    assert!(explore("70").unwrap_err().to_string().contains("instance"));
}

#[test]
fn a_lazy_preference_is_worked_out_once_and_only_for_a_default() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let instance = Instance::packed(Road(5))
        .estimate("zero", |_, _| 0)
        .estimate("left", |road, place| road.0 - place)
        .prefer_lazily(|| {
            CALLS.fetch_add(1, Relaxed);
            ("idastar", Some("left"))
        })
        .build();
    let solve = |request: Request| {
        let answer = instance.solve(&request).unwrap();
        (answer.strategy(), answer.heuristic())
    };
    assert_eq!(instance.explore(&Request::new()).unwrap().states(), 6);
    assert!(instance.verify("2 2 1").error.is_none());
    assert_eq!(solve(Request::new().strategy("bfs")), ("bfs", None));
    assert_eq!(solve(Request::new().strategy("astar").heuristic("zero")), ("astar", Some("zero")));
    assert_eq!(CALLS.load(Relaxed), 0);

    assert_eq!(solve(Request::new().strategy("astar")), ("astar", Some("left")));
    assert_eq!(solve(Request::new()), ("idastar", Some("left")));
    assert_eq!(CALLS.load(Relaxed), 1);
}
