//! Optimal cubes beside vcube, if its `vc-optimal` is on the `PATH` with variant 108 enabled: one
//! thread and 400 MiB each, first from an empty cache and then with the tables that this has built.

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use tremaux::{
    Limits,
    heuristic::Tables,
    plugin::{self, Options, Request},
};
use tremaux_puzzles::twisty::Plugin;

use crate::{inputs::instance, suite::Suite};

const SCRAMBLES_OF_EACH_LENGTH: usize = 20;

pub fn run(suite: &mut Suite) {
    let options = Options::new();
    let of_length = |length| {
        plugin::generate(&Plugin, Some(length), &options, 1).take(SCRAMBLES_OF_EACH_LENGTH)
    };
    let scrambles: Vec<_> = of_length("15").chain(of_length("16")).flatten().collect();
    let folder = tempfile::tempdir().expect("a scratch folder");
    let input = folder.path().join("scrambles.txt");
    fs::write(&input, scrambles.join("\n") + "\n").expect("it is writable");
    // vcube keeps its tables beside itself, so a copy begins with none.
    let program = folder.path().join("vc-optimal");
    let has_peer = find_vcube().is_some_and(|found| fs::copy(found, &program).is_ok());

    for (job, is_cold) in
        [("cubes of 15 and 16 moves, cold", true), ("cubes of 15 and 16 moves", false)]
    {
        let cache = |name: &str| {
            let cache = folder.path().join(name);
            _ = is_cold.then(|| fs::remove_dir_all(&cache));
            cache
        };
        let ours = suite.time(job, "1 thread", || solve_all(&scrambles, &cache("ours")));
        let by_peer = || {
            cache("tables");
            solve_by_vcube(&program, &input)
        };
        let peer = has_peer.then(|| suite.time(job, "vcube", by_peer)).flatten();
        suite.faster(&ours, &peer, 1.0);
    }
}

/// The total of the optimal lengths.
fn solve_all(scrambles: &[String], cache: &Path) -> u64 {
    let limits = Limits::new().threads(1).memory(400 << 20);
    let request =
        Request::new().strategy("idastar").limits(limits).tables(Tables::new().cache_in(cache));
    let length = |scramble: &String| {
        let cube = instance(&Plugin, scramble, &Options::new());
        let answer = cube.solve(&request).expect("a valid request");
        answer.outcome().solution().expect("solvable").cost
    };
    scrambles.iter().map(length).sum()
}

fn find_vcube() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    env::split_paths(&path).find_map(|folder| folder.join("vc-optimal").canonicalize().ok())
}

/// Each line that it prints has a cube's number, a time, and then the length.
fn solve_by_vcube(program: &Path, input: &Path) -> u64 {
    let mut command = Command::new(program);
    command.args(["--coord=108", "--workers=1"]).stdin(File::open(input).expect("it is readable"));
    let output = command.output().expect("vcube runs");
    let text = String::from_utf8_lossy(&output.stdout);
    text.lines().filter_map(|line| line.split(' ').nth(2)?.parse::<u64>().ok()).sum()
}
