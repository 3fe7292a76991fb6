//! `--workdir`.

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use tempfile::tempdir;

use crate::process::*;

/// An undirected and a directed search, each of some tenths of a second.
const SEARCHES: [&str; 2] = ["tiles 4x4 --depth-limit 19", "matchsticks 28"];

#[test]
fn kills_at_random_moments_lose_nothing() {
    let mut random = fastrand::Rng::with_seed(6);
    for search in SEARCHES {
        let expected = in_memory(search);
        let home = tempdir().unwrap();
        let started = Instant::now();
        let whole = explore(home.path(), &format!("{search} --workdir whole --memory-limit 8MiB"));
        assert_eq!(whole.end().layers(0), expected);
        let whole = started.elapsed();
        for _ in 0..12 {
            let threads = random.usize(1..4);
            let mib = 4 << random.usize(..6);
            let options = format!("--workdir w --threads {threads} --memory-limit {mib}MiB");
            let process = explore(home.path(), &format!("{search} {options}"));
            thread::sleep(whole.mul_f64(random.f64() / 3.0));
            process.signal("KILL");
            let ending = process.end();
            assert!(ending.err.is_empty() && ending.code.unwrap_or(0) == 0, "{ending:?}");
        }
        assert_eq!(
            explore(home.path(), &format!("{search} --workdir w")).end().layers(0),
            expected
        );
    }
}

/// A limit on the size of files makes writes fail as a full disk does, at every kind of file.
#[test]
fn a_failed_write_leaves_the_last_checkpoint() {
    let home = tempdir().unwrap();
    let run = |setup: &str, depth: usize| {
        explore_after(setup, home.path(), &format!("tiles 4x4 --depth-limit {depth} --workdir w"))
            .end()
    };
    let fail = |blocks: u32, depth| {
        run(&format!("trap '' XFSZ; ulimit -f {blocks}"), depth).assert_error(4, "cannot write");
    };
    fail(0, 3);
    for (depth, blocks) in [(3, 0), (8, 1), (12, 100), (14, 1_000), (16, 3_000)] {
        assert_eq!(run("", depth).layers(0), FIFTEEN[..=depth]);
        fail(blocks, depth + 3);
        let kept = run("", depth).result(0);
        assert_eq!(kept["stats"]["expanded"], 0, "{kept}");
    }
    assert_eq!(run("", 19).layers(0), FIFTEEN[..=19]);
    assert_eq!(fs::read_dir(home.path().join("w")).unwrap().count(), 4);
}

#[test]
fn few_files_are_open_at_once() {
    let home = tempdir().unwrap();
    let search = SEARCHES[1];
    let words = format!("{search} --workdir w --threads 2 --memory-limit 2MiB");
    assert_eq!(
        explore_after("ulimit -n 48", home.path(), &words).end().layers(0),
        in_memory(search)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn resident_memory_stays_within_the_limit() {
    let home = tempdir().unwrap();
    let process =
        explore(home.path(), "tiles 4x4 --depth-limit 21 --workdir w --memory-limit 24MiB");
    let peak = || {
        thread::sleep(Duration::from_millis(5));
        let status = fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
        let kib =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
        kib.trim().parse::<u64>().ok()
    };
    let kib = std::iter::from_fn(peak).max().unwrap();
    assert_eq!(process.end().layers(0), FIFTEEN);
    assert!(kib <= 24 << 10, "{kib} KiB");
}

#[test]
fn a_running_search_keeps_its_folder_until_it_is_interrupted() {
    let home = tempdir().unwrap();
    let words = "tiles 4x4 --workdir w --depth-limit";
    let first = explore(home.path(), &format!("{words} 26 --threads 1"));
    await_layers(&home.path().join("w"), 10);
    explore(home.path(), &format!("{words} 5")).end().assert_error(2, "in use");
    first.signal("INT");
    let layers = first.end().layers(3);
    let again = explore(home.path(), &format!("{words} {}", layers.len() - 1)).end();
    assert_eq!((again.layers(0), &again.result(0)["stats"]["expanded"]), (layers, &0.into()));
}

#[test]
fn another_search_is_named() {
    let home = tempdir().unwrap();
    let run =
        |words: &str| explore(home.path(), &format!("{words} --workdir w --depth-limit 4")).end();
    let layers = run("tiles 2x3").layers(0);
    assert_eq!(run("tiles 1 2 3 / 4 5 0 --goal blank-last").layers(0), layers);
    run("tiles 3x2").assert_error(2, "its instance is");
    run("tiles 1 2 3 / 4 5 0 --goal blank-first").assert_error(2, "not `tiles --goal blank-first`");
    run("tiles 2x3 --symmetry").assert_error(2, "its symmetry is `off`, not `on`");
    run("pancake 2 1 3").assert_error(2, "its puzzle is `tiles`, not `pancake`");
}

/// The first release wrote the fixture with `explore tiles 3x3 --depth-limit 6 --workdir`. This pins
/// the puzzle's keys and text as well as the format.
#[cfg(target_endian = "little")]
#[test]
fn a_checkpoint_of_format_1_still_opens() {
    let home = tempdir().unwrap();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scale/format-1");
    for entry in fs::read_dir(fixture).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), home.path().join(entry.file_name())).unwrap();
    }
    let ending = explore(home.path(), "tiles 3x3 --workdir .").end();
    let expected = in_memory("tiles 3x3");
    assert_eq!(ending.result(0)["stats"]["expanded"], expected[6..].iter().sum::<u64>());
    assert_eq!(ending.layers(0), expected);
}

#[test]
fn a_puzzle_that_is_not_packed_is_refused() {
    let home = tempdir().unwrap();
    let ending = explore(home.path(), "checkers --workdir w '4 K-+- -o-+ +-+- -+-+'").end();
    ending.assert_error(2, "packed");
    assert!(!home.path().join("w").exists());
}

#[cfg(not(feature = "cluster"))]
#[test]
fn hosts_need_the_cluster_feature() {
    let ending = explore(".".as_ref(), "tiles 3x3 --hosts h --rank 0 --secret-file s").end();
    ending.assert_error(2, "--features cluster");
}

/// The system's limit is met long before the search's own.
#[test]
#[cfg(target_os = "linux")]
fn a_refused_allocation_is_a_memory_stop() {
    let home = tempdir().unwrap();
    for (search, mib) in
        [("tiles 4x4", 90), ("tiles 4x4", 131), ("matchsticks 60", 100), ("tiles 3x4", 110)]
    {
        let words = format!("{search} --memory-limit 2GiB --threads 2");
        let ending = explore_after(&format!("ulimit -v {}", mib << 10), home.path(), &words).end();
        assert_eq!(ending.result(3)["stop_reason"], "memory", "{search}");
    }
}
