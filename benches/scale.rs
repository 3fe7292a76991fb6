//! The census of the 15-puzzle on disk and over two processes, beside the same census in memory,
//! and IDA* with checkpoints and over two processes, beside a plain run.
//! Ends with a table of ratios, and fails if one is under its floor.
//!
//! `cargo bench --features cluster --bench scale -- --quick`. It needs 2 GB of disk in `target/`.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
#[path = "targets/suite.rs"]
mod suite;

use std::{
    env,
    io::{Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    process::{Command, ExitCode},
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use tremaux::{Cluster, Limits, Search, Storage};
use tremaux_puzzles::tiles::{Goal, Manhattan, Tiles};

/// Makes a process rank 1: the work, and then the hosts.
const SECOND_OF: &str = "TREMAUX_BENCH_SECOND_OF";
const DISK_DEPTH: usize = 26;
const DISK_MIB: usize = 128;
const CLUSTER_DEPTH: usize = 24;

fn main() -> ExitCode {
    if let Some((work, hosts)) = env::var(SECOND_OF).unwrap_or_default().split_once(' ') {
        as_rank(1, work, hosts);
        return ExitCode::SUCCESS;
    }
    suite::Suite::run(elapsed, cases)
}

/// Waiting for the disk and the network is part of what is measured.
fn elapsed(work: &mut dyn FnMut()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

fn cases(suite: &mut suite::Suite) {
    let limits = Limits::new().depth(DISK_DEPTH);
    let in_memory = suite.time("depth 26", "memory", || states(limits.clone(), &storage()));
    let on_disk = suite.time("depth 26", "disk", || {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a work folder");
        states(limits.clone().memory(DISK_MIB << 20), &storage().workdir(folder.path()))
    });
    suite.faster(&on_disk, &in_memory, 0.334);
    suite.within(&on_disk, DISK_MIB as f64);

    let one = suite.time("depth 24", "1 process", || states(one_thread(), &storage()));
    let two = suite.time("depth 24", "2 processes", || two_processes("census", |first| first));
    suite.faster(&two, &one, 1.3);
    suite.leaner(&two, &one, 1.334);
    let near = suite.time("depth 24", "relayed", || relayed(Duration::ZERO));
    let far = suite.time("depth 24", "10 ms away", || relayed(Duration::from_millis(10)));
    suite.faster(&far, &near, 0.5);

    let plain = suite.time("idastar", "1 process", || solve(None));
    let resumable = suite.time("idastar", "checkpoints", || {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a work folder");
        solve(Some(&storage().workdir(folder.path())))
    });
    let shared = suite.time("idastar", "2 processes", || two_processes("solve", |first| first));
    suite.faster(&resumable, &plain, 0.97);
    suite.faster(&shared, &plain, 1.5);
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

fn as_rank(rank: usize, work: &str, hosts: &str) -> u64 {
    let cluster =
        Cluster::new(hosts.split(' '), rank, b"a benchmark on loopback").expect("two hosts");
    let storage = storage().cluster(cluster);
    if work == "census" { states(one_thread(), &storage) } else { solve(Some(&storage)) }
}

/// Rank 1 calls rank 0 at the address that `route` gives. The time includes starting rank 1.
fn two_processes(work: &str, route: impl FnOnce(SocketAddr) -> SocketAddr) -> u64 {
    let [first, second] = [listen(), listen()].map(|(_, address)| address);
    let program = env::current_exe().expect("this program");
    let hosts = format!("{work} {} {second}", route(first));
    let mut other = Command::new(program).env(SECOND_OF, hosts).spawn().expect("a process");
    let answer = as_rank(0, work, &format!("{first} {second}"));
    assert!(other.wait().expect("rank 1 ends").success());
    answer
}

fn listen() -> (TcpListener, SocketAddr) {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
    let address = listener.local_addr().expect("an address");
    (listener, address)
}

/// Two processes, with a relay between them that holds every byte for `delay`, each way.
fn relayed(delay: Duration) -> u64 {
    let (relay, address) = listen();
    two_processes("census", |first| {
        thread::spawn(move || {
            let join =
                |caller: TcpStream| Some([caller, TcpStream::connect(first).ok()?].map(Arc::new));
            let [caller, called] = relay.incoming().flatten().find_map(join).expect("a call");
            forward(caller.clone(), called.clone(), delay);
            forward(called, caller, delay);
        });
        address
    })
}

fn forward(from: Arc<TcpStream>, to: Arc<TcpStream>, delay: Duration) {
    let (sender, held) = mpsc::channel();
    to.set_nodelay(true).expect("a socket");
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 18];
        while let Ok(read @ 1..) = (&*from).read(&mut buffer) {
            _ = sender.send((Instant::now() + delay, buffer[..read].to_vec()));
        }
    });
    thread::spawn(move || {
        for (due, bytes) in held {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            _ = (&*to).write_all(&bytes);
        }
    });
}

/// Instance 3 of Korf (1985), with Manhattan distance on one thread. Returns the number of moves.
fn solve(storage: Option<&Storage>) -> u64 {
    let tiles = [14, 7, 8, 2, 13, 11, 10, 4, 9, 12, 5, 0, 3, 6, 1, 15];
    let puzzle = Tiles::<u64>::new(4, &tiles, Goal::BlankFirst).expect("a board");
    let search = Search::new(&puzzle);
    let manhattan = Manhattan::new(&puzzle);
    let outcome = match storage {
        Some(storage) => search.idastar_in(&manhattan, storage).expect("a search"),
        None => search.idastar(&manhattan),
    };
    outcome.solution().expect("a solution").cost
}
