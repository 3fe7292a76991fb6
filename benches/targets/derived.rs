//! Heuristics that are derived from PSVN rules: with no options, on one thread, within 2 GiB.

use std::path::Path;

use tremaux::{
    Limits, StateSpace,
    heuristic::Tables,
    plugin::{Options, Puzzle, Request},
};
use tremaux_puzzles::{pancake, psvn, tiles};

use crate::{
    inputs::{instance, shuffled},
    suite::Suite,
};

const MOST_MIB: usize = 2048;

/// A PSVN file that is being written.
struct File {
    positions: usize,
    text: String,
}

/// One position of a rule. Those that a rule does not list are dashes.
struct Term {
    position: usize,
    before: String,
    after: String,
}

pub fn run(suite: &mut Suite) {
    fifteen_puzzles(suite);
    pancakes(suite);

    let job = "derived, four rings of 12 with costs";
    let rings = permutations(12, 4);
    let options = top_spin(12).options();
    let solve = |request: Request| total(&psvn::Plugin, &options, &rings, &request);
    let usual = suite.time(job, "default", || solve(request()));
    let informed = suite.time(job, "astar", || solve(request().strategy("astar")));
    suite.compare(&informed, &usual);
    suite.sooner_than(&usual, 60.0);
    suite.within(&usual, MOST_MIB as f64);

    let options = parcels().options();
    let start = ["0 5 5 4 3 2 1 0 0".to_owned()];
    let job = "derived, seven parcels";
    let solve = |request: Request| total(&psvn::Plugin, &options, &start, &request);
    let blind = suite.time(job, "bidirectional", || solve(request().strategy("bidirectional")));
    let delivery = suite.time(job, "default", || solve(request()));
    suite.compare(&delivery, &blind);
    suite.sooner_than(&delivery, 10.0);
    suite.within(&delivery, MOST_MIB as f64);

    // Instance 38 of Korf and Felner (2002), of 96 moves.
    let board = ["10 3 24 12 0 7 8 11 14 21 22 23 2 1 9 17 18 6 20 4 13 15 5 19 16".to_owned()];
    let options = sliding(5).options();
    let quick = suite.time("derived, 24-puzzle", "weight 3", || {
        total(&psvn::Plugin, &options, &board, &request().parameter("weight", 3.0))
    });
    assert!(quick.iter().all(|run| (96..=3 * 96).contains(&run.answer)));
    suite.sooner_than(&quick, 5.0);
}

fn fifteen_puzzles(suite: &mut Suite) {
    let boards = shuffled(1).take(100);
    let boards = Vec::from_iter(boards.map(|it| spaced((0..16).map(|at| it.start().tile(at)))));
    let rules = sliding(4).options();
    let goal = Options::new().with("goal", "blank-first");
    let folder = tempfile::tempdir().expect("a temporary folder");
    let cached_in = |folder: &Path| request().tables(Tables::new().cache_in(folder));

    let job = "derived, 100 15-puzzles, tables built";
    let plugin =
        suite.time(job, "Rust plugin", || total(&tiles::Plugin, &goal, &boards, &request()));
    let file = suite.time(job, "file", || total(&psvn::Plugin, &rules, &boards, &request()));
    suite.faster(&file, &plugin, 0.15);

    let job = "derived, 100 15-puzzles, tables cached";
    let mut time_cached = |by: &str, puzzle: &dyn Puzzle, options: &Options| {
        let solve = || total(puzzle, options, &boards, &cached_in(folder.path()));
        // The cache is filled beforehand, unless the benchmark is not picked.
        if file.is_some() {
            solve();
        }
        suite.time(job, by, solve)
    };
    let plugin = time_cached("Rust plugin", &tiles::Plugin, &goal);
    let file = time_cached("file", &psvn::Plugin, &rules);
    suite.faster(&file, &plugin, 0.2);
}

fn pancakes(suite: &mut Suite) {
    const COUNT: usize = 15;
    let mut rules = File::new(&[COUNT; COUNT]);
    for top in 2..=COUNT {
        rules.add_rule(&reversal(&Vec::from_iter(0..top)), 1);
    }
    let options = rules.with_goal(0..COUNT).options();
    let stacks = permutations(COUNT, 10);
    let job = "derived, ten stacks of 15 pancakes";
    let plugin = suite
        .time(job, "Rust plugin", || total(&pancake::Plugin, &Options::new(), &stacks, &request()));
    let file = suite.time(job, "file", || total(&psvn::Plugin, &options, &stacks, &request()));
    suite.compare(&file, &plugin);
    suite.sooner_than(&file, 60.0);
    suite.within(&file, MOST_MIB as f64);
}

fn request() -> Request {
    Request::new().limits(Limits::new().threads(1).memory(MOST_MIB << 20))
}

/// The cost of all the solutions, as one batch.
fn total(puzzle: &dyn Puzzle, options: &Options, starts: &[String], request: &Request) -> u64 {
    let cost = |start: &String| {
        let instance = instance(puzzle, start, options);
        let answer = instance.solve(request).expect("the options suit it");
        answer.outcome().solution().expect("it is solved").cost
    };
    starts.iter().map(cost).sum()
}

fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(" ")
}

/// So many shuffles of the numbers below `size`. Each is even, so that a ring can be sorted.
fn permutations(size: usize, count: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut items = Vec::from_iter(0..size as u8);
    let shuffles = std::iter::repeat_with(|| {
        random.shuffle(&mut items);
        items.clone()
    });
    shuffles.filter(|items| !tremaux::permutation::is_odd(items)).take(count).map(spaced).collect()
}

fn term(position: usize, before: impl ToString, after: impl ToString) -> Term {
    Term { position, before: before.to_string(), after: after.to_string() }
}

fn reversal(positions: &[usize]) -> Vec<Term> {
    let pairs = positions.iter().zip(positions.iter().rev());
    pairs.map(|(&at, other)| term(at, format!("X{at}"), format!("X{other}"))).collect()
}

/// The rules of a square puzzle of sliding tiles.
pub fn sliding_tiles(side: usize) -> String {
    sliding(side).text
}

fn sliding(side: usize) -> File {
    let cells = side * side;
    let mut file = File::new(&vec![cells; cells]);
    for blank in 0..cells {
        for tile in 0..cells {
            if (tile / side).abs_diff(blank / side) + (tile % side).abs_diff(blank % side) == 1 {
                file.add_rule(&[term(blank, 0, "X"), term(tile, "X", 0)], 1);
            }
        }
    }
    file.with_goal(0..cells)
}

/// Any four neighbours on a ring can be reversed, each four at a price of their own.
fn top_spin(size: usize) -> File {
    let mut random = fastrand::Rng::with_seed(2);
    let mut file = File::new(&vec![size; size]);
    for first in 0..size {
        let positions = Vec::from_iter((first..first + 4).map(|position| position % size));
        file.add_rule(&reversal(&positions), random.u32(1..10_000));
    }
    file.with_goal(0..size)
}

/// Two vans on a ring of six towns carry seven parcels. A state is the town of each van, and then
/// the town or the van of each parcel.
fn parcels() -> File {
    const VANS: usize = 2;
    const TOWNS: usize = 6;
    const ADDRESSES: [&str; 7] = ["2", "1", "0", "5", "4", "3", "4"];
    let mut file = File::new(&[&[TOWNS; VANS][..], &[TOWNS + VANS; ADDRESSES.len()]].concat());
    for van in 0..VANS {
        for town in 0..TOWNS {
            for step in [1, TOWNS - 1] {
                file.add_rule(&[term(van, town, (town + step) % TOWNS)], 1);
            }
            for parcel in VANS..VANS + ADDRESSES.len() {
                file.add_rule(&[term(van, town, "-"), term(parcel, town, TOWNS + van)], 1);
                file.add_rule(&[term(van, town, "-"), term(parcel, TOWNS + van, town)], 1);
            }
        }
    }
    file.with_goal(["-"; VANS].into_iter().chain(ADDRESSES))
}

impl File {
    /// `sizes` are those of the positions' domains.
    fn new(sizes: &[usize]) -> Self {
        Self { positions: sizes.len(), text: format!("{}\n{}\n", sizes.len(), spaced(sizes)) }
    }

    fn add_rule(&mut self, terms: &[Term], cost: u32) {
        let mut left = vec!["-"; self.positions];
        let mut right = left.clone();
        for Term { position, before, after } in terms {
            left[*position] = before;
            right[*position] = after;
        }
        self.text += &format!("{} => {} COST {cost}\n", left.join(" "), right.join(" "));
    }

    fn with_goal(mut self, goal: impl IntoIterator<Item = impl ToString>) -> Self {
        self.text += &format!("GOAL {}\n", spaced(goal));
        self
    }

    fn options(&self) -> Options {
        Options::new().with_text("rules", "generated", &self.text)
    }
}
