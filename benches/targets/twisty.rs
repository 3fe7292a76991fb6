//! Twisty puzzles beside twsearch, if that is on the `PATH`: one thread and 1 GiB each.

use std::{fs, path::Path, process::Command};

use tremaux::{
    Limits,
    heuristic::Tables,
    plugin::{self, Options, Request},
};
use tremaux_puzzles::twisty::Plugin;

use crate::{inputs::instance, suite::Suite};

const CUBE: &str = include_str!("../../puzzles/twisty/src/built_in/3x3x3.tws");
const POCKET_CUBE: &str = include_str!("../../puzzles/twisty/src/built_in/2x2x2.tws");
const SCRAMBLES: usize = 7;

pub fn run(suite: &mut Suite) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    census(suite, folder.path(), "2x2x2 census", POCKET_CUBE, 1.5);
    let six_faces = POCKET_CUBE.replace("MoveAlias", "MoveSequence");
    census(suite, folder.path(), "2x2x2 census, six faces", &six_faces, 1.2);
    cubes(suite, folder.path());
}

fn request() -> Request {
    Request::new().limits(Limits::new().threads(1).memory(1 << 30))
}

/// What twsearch prints for `rules`, or `None` if it is not installed.
fn twsearch(folder: &Path, rules: &str, before: &[&str], after: &[&str]) -> Option<String> {
    // Its aliases are of one move each.
    let lines = rules.lines().filter(|line| !line.starts_with("MoveAlias"));
    fs::write(folder.join("rules.tws"), Vec::from_iter(lines).join("\n")).expect("it is writable");
    let mut command = Command::new("twsearch");
    command.current_dir(folder).args(["-M", "1024", "-t", "1", "--cachedir", "theirs"]);
    let output = command.args(before).arg("rules.tws").args(after).output().ok()?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn is_installed(folder: &Path) -> bool {
    twsearch(folder, POCKET_CUBE, &[], &[]).is_some()
}

fn census(suite: &mut Suite, folder: &Path, job: &str, rules: &str, floor: f64) {
    let options = Options::new().with_text("rules", "rules.tws", rules);
    let explore = || instance(&Plugin, "solved", &options).explore(&request());
    let ours = suite.time(job, "1 thread", || explore().expect("it is allowed").states());
    let by_peer = || {
        let out = twsearch(folder, rules, &["--nosymmetry", "-g"], &[]).unwrap_or_default();
        let sizes = out.lines().filter_map(|line| line.strip_prefix("Dist ")?.split(' ').nth(2));
        sizes.filter_map(|size| size.parse::<u64>().ok()).sum()
    };
    let peer = is_installed(folder).then(|| suite.time(job, "twsearch", by_peer)).flatten();
    suite.faster(&ours, &peer, floor);
}

/// The answer is the total of the optimal lengths.
fn cubes(suite: &mut Suite, folder: &Path) {
    let options = Options::new();
    let scrambles = plugin::generate(&Plugin, Some("14"), &options, 1).take(SCRAMBLES);
    let scrambles: Vec<_> = scrambles.map(|text| text.expect("the size is valid")).collect();
    let entries = scrambles.iter().map(|text| format!("ScrambleAlg s\n{text}\nEnd\n"));
    fs::write(folder.join("cubes.scr"), String::from_iter(entries)).expect("it is writable");
    for (job, is_cold, target) in
        [("14-move cubes, cold", true, 2.0), ("14-move cubes", false, 3.0)]
    {
        let cache = |name: &str| {
            let cache = folder.join(name);
            _ = is_cold.then(|| fs::remove_dir_all(&cache));
            cache
        };
        let ours = suite.time(job, "1 thread", || {
            let request =
                request().strategy("idastar").tables(Tables::new().cache_in(cache("ours")));
            let length = |text: &String| {
                let cube = instance(&Plugin, text, &options);
                cube.solve(&request).ok().and_then(|it| it.moves()).expect("solvable").len() as u64
            };
            scrambles.iter().map(length).sum()
        });
        let by_peer = || {
            cache("theirs");
            let out = twsearch(folder, CUBE, &[], &["cubes.scr"]).unwrap_or_default();
            let solutions = out.lines().filter(|line| line.starts_with(' '));
            solutions.map(|line| line.split_whitespace().count() as u64).sum()
        };
        let peer = is_installed(folder).then(|| suite.time(job, "twsearch", by_peer)).flatten();
        suite.faster(&ours, &peer, target);
    }
}
