//! The census of the 15-puzzle on disk and over two processes, beside the same census in memory.
//! Ends with a table of ratios, and fails if one misses its target.
//!
//! `cargo bench --features cluster --bench scale -- --quick`. It needs 2 GB of disk in `target/`.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
#[path = "targets/suite.rs"]
mod suite;

use std::{
    env,
    net::TcpListener,
    process::{Command, ExitCode},
};

use tremaux::{Cluster, Limits, Search, Storage};
use tremaux_puzzles::tiles::{Goal, Tiles};

/// Makes a process rank 1 of these hosts.
const SECOND_OF: &str = "TREMAUX_BENCH_SECOND_OF";
const DISK_DEPTH: usize = 26;
const DISK_MIB: usize = 128;
const CLUSTER_DEPTH: usize = 24;

fn main() -> ExitCode {
    if let Ok(hosts) = env::var(SECOND_OF) {
        as_rank(1, &hosts);
        return ExitCode::SUCCESS;
    }
    let mut suite = suite::Suite::new();

    let limits = Limits::new().depth(DISK_DEPTH);
    let in_memory = suite.time("depth 26", "memory", || states(limits.clone(), &storage()));
    let on_disk = suite.time("depth 26", "disk", || {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a work folder");
        states(limits.clone().memory(DISK_MIB << 20), &storage().workdir(folder.path()))
    });
    suite.faster(&on_disk, &in_memory, 0.334);
    suite.within(&on_disk, DISK_MIB as f64);

    let one = suite.time("depth 24", "1 process", || states(one_thread(), &storage()));
    let two = suite.time("depth 24", "2 processes", two_processes);
    suite.faster(&two, &one, 1.3);
    suite.leaner(&two, &one, 1.334);
    suite.finish()
}

fn storage() -> Storage {
    Storage::new("15-puzzle")
}

fn one_thread() -> Limits {
    Limits::new().depth(CLUSTER_DEPTH).threads(1)
}

fn states(limits: Limits, storage: &Storage) -> u64 {
    let tiles: Vec<u8> = (1..16).chain([0]).collect();
    let puzzle = Tiles::<u64>::new(4, &tiles, Goal::BlankLast).expect("a board");
    Search::new(&puzzle).packed().limits(limits).explore_in(storage).expect("a census").states()
}

fn as_rank(rank: usize, hosts: &str) -> u64 {
    let cluster = Cluster::new(hosts.split(' '), rank, b"a benchmark").expect("two hosts");
    states(one_thread(), &storage().cluster(cluster))
}

/// The time includes starting the second process and meeting it.
fn two_processes() -> u64 {
    let free = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").expect("a free port"));
    let hosts = free.map(|port| port.local_addr().expect("an address").to_string()).join(" ");
    let program = env::current_exe().expect("this program");
    let mut second = Command::new(program).env(SECOND_OF, &hosts).spawn().expect("a process");
    let states = as_rank(0, &hosts);
    assert!(second.wait().expect("rank 1 ends").success());
    states
}
