//! `--hosts`, with a process for each rank on loopback.

use std::{
    fs,
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    thread,
    time::Duration,
};

use tempfile::{TempDir, tempdir};

use crate::{ports::free_address, process::*, solve};

const SECRET: &str = "known to these processes only";
/// A search that is still running whenever a test wants it to be.
const LONG: &str = "tiles 4x4 --depth-limit 27 --threads 1 --workdir w";

struct Hosts {
    home: TempDir,
    addresses: Vec<String>,
}

impl Hosts {
    fn new(count: usize) -> Self {
        let addresses = (0..count).map(|_| free_address()).collect();
        let hosts = Self { home: tempdir().unwrap(), addresses };
        hosts.write("hosts", &format!("# the cluster\r\n\r\n{}\r\n", hosts.addresses.join("\r\n")));
        hosts.write("secret", SECRET);
        hosts
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.home.path().join(name), text).unwrap();
    }

    fn start_with(&self, rank: usize, words: &str, hosts: &str, secret: &str) -> Process {
        explore(
            self.home.path(),
            &format!("{words} --hosts {hosts} --secret-file {secret} --rank {rank}"),
        )
    }

    fn start(&self, rank: usize, words: &str) -> Process {
        self.start_with(rank, words, "hosts", "secret")
    }

    fn start_all(&self, words: &str) -> Vec<Process> {
        (0..self.addresses.len()).map(|rank| self.start(rank, words)).collect()
    }

    /// Starts [`LONG`], and returns once it is under way.
    fn start_long(&self, options: &str) -> Vec<Process> {
        let ranks = self.start_all(&format!("{LONG} {options}"));
        await_layers(&self.home.path().join("w/rank-0"), 10);
        ranks
    }

    fn name(&self, rank: usize) -> String {
        format!("rank {rank} ({})", self.addresses[rank])
    }

    /// Connects to rank 0 as soon as it listens.
    fn call_first(&self) -> TcpStream {
        let attempt = |_| {
            thread::sleep(Duration::from_millis(5));
            TcpStream::connect(&self.addresses[0]).ok()
        };
        (0..4_000).find_map(attempt).unwrap()
    }
}

/// Rank 0's layers. The others must end alike and print nothing.
#[track_caller]
fn layers(ranks: Vec<Process>, code: i32) -> Vec<u64> {
    let endings: Vec<_> = ranks.into_iter().map(Process::end).collect();
    assert!(
        endings[1..].iter().all(|end| end.code == Some(code) && end.out.is_empty()),
        "{endings:?}"
    );
    endings[0].layers(code)
}

#[test]
fn ranks_count_what_one_process_does() {
    let undirected = "tiles 4x4 --depth-limit 18";
    let graded = "pegs english --depth-limit 8 --symmetry";
    let directed = "matchsticks 24";
    for search in [undirected, graded, directed] {
        let expected = in_memory(search);
        for (count, options) in
            [(2, "--threads 1"), (3, "--threads 2"), (3, "--workdir w --memory-limit 32MiB")]
        {
            let hosts = Hosts::new(count);
            assert_eq!(
                layers(hosts.start_all(&format!("{search} {options}")), 0),
                expected,
                "{search}"
            );
        }
    }
}

#[test]
fn a_rank_killed_at_random_moments_loses_nothing() {
    let mut random = fastrand::Rng::with_seed(6);
    let hosts = Hosts::new(3);
    let words = "tiles 4x4 --depth-limit 20 --workdir w --peer-timeout 2s";
    for finished in [0, 0, 16, 17, 18, 19] {
        let mut ranks = hosts.start_all(words);
        await_layers(&hosts.home.path().join(format!("w/rank-{}", random.usize(..3))), finished);
        thread::sleep(Duration::from_micros(random.u64(..20_000)));
        drop(ranks.remove(random.usize(..3)));
        for ending in ranks.into_iter().map(Process::end) {
            assert!(matches!(ending.code, Some(0 | 4)), "{ending:?}");
        }
    }
    assert_eq!(layers(hosts.start_all(words), 0), FIFTEEN[..=20]);
}

#[test]
fn a_killed_or_frozen_rank_is_named_by_all_the_others() {
    for (signal, lost) in [("KILL", 2), ("STOP", 0)] {
        let hosts = Hosts::new(3);
        let mut ranks = hosts.start_long("--peer-timeout 2s");
        let victim = ranks.remove(lost);
        victim.signal(signal);
        ranks
            .into_iter()
            .for_each(|rank| rank.end().assert_error(4, &format!("lost {}", hosts.name(lost))));
    }
}

#[test]
fn a_missing_rank_is_named() {
    let hosts = Hosts::new(3);
    for rank in [0, 2].map(|rank| hosts.start(rank, "tiles 3x3 --peer-timeout 2s")) {
        rank.end().assert_error(4, &hosts.name(1));
    }
}

#[test]
fn ctrl_c_on_one_rank_stops_all() {
    let hosts = Hosts::new(3);
    let ranks = hosts.start_long("");
    ranks[1].signal("INT");
    let finished = layers(ranks, 3);
    assert!(
        finished.len() >= 10 && finished.iter().zip(&FIFTEEN).all(|(found, known)| found == known)
    );
}

#[test]
fn a_failed_write_on_one_rank_is_reported_by_all() {
    let hosts = Hosts::new(2);
    let words = format!("{LONG} --hosts hosts --secret-file secret --rank 1");
    let starved = explore_after("trap '' XFSZ; ulimit -f 500", hosts.home.path(), &words);
    hosts.start(0, LONG).end().assert_error(4, &format!("{} gave up: cannot write", hosts.name(1)));
    starved.end().assert_error(4, "cannot write");
}

#[test]
fn a_mismatch_is_named_on_every_rank() {
    for (other, cause) in [
        ("tiles 2x4", "its instance is"),
        ("pancake 2 1 3", "its puzzle is"),
        ("tiles 3x3 --symmetry", "its symmetry is"),
        ("tiles 3x3 --workdir w", "its storage is"),
    ] {
        let hosts = Hosts::new(3);
        for rank in [(0, "tiles 3x3"), (1, other), (2, "tiles 3x3")]
            .map(|(rank, words)| hosts.start(rank, words))
        {
            rank.end().assert_error(2, cause);
        }
    }
}

#[test]
fn another_number_of_hosts_is_named() {
    let hosts = Hosts::new(3);
    hosts.write("two", &hosts.addresses[..2].join("\n"));
    for rank in [hosts.start(0, "tiles 3x3"), hosts.start_with(1, "tiles 3x3", "two", "secret")] {
        rank.end().assert_error(2, "its number of processes is");
    }
}

#[test]
fn stray_connections_are_dropped_and_learn_nothing() {
    let hosts = Hosts::new(2);
    let first = hosts.start(0, "tiles 3x3");
    let silent: Vec<_> = (0..100).map(|_| hosts.call_first()).collect();
    hosts.call_first().write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();

    // The right opening, and then no handshake.
    let mut guesser = hosts.call_first();
    let mut reply = Vec::new();
    guesser.write_all(&[&b"tremaux2"[..], &[7; 56]].concat()).unwrap();
    guesser.read_to_end(&mut reply).unwrap();
    assert_eq!(reply, [0; 0], "a stranger is told nothing");

    hosts.write("other", "known to another cluster");
    hosts.start_with(1, "tiles 3x3", "hosts", "other").end().assert_error(2, "another secret");
    hosts.write("same", &format!("{SECRET}\n"));
    let second = hosts.start_with(1, "tiles 3x3", "hosts", "same");
    assert_eq!(layers(vec![first, second], 0).iter().sum::<u64>(), 181_440);
    drop(silent);
}

#[test]
fn a_solve_outlives_a_lost_rank_and_goes_on_with_fewer() {
    let search = format!("{} {} --threads 1", solve::TILES, solve::LONG);
    let three = Hosts::new(3);
    let two = Hosts::new(2);
    let folder = three.home.path().join("w");
    let start_all = |hosts: &Hosts, options: &str| -> Vec<_> {
        let options =
            format!("--workdir {} --hosts hosts --secret-file secret {options}", folder.display());
        let start = |rank| solve(hosts.home.path(), &format!("{search} {options} --rank {rank}"));
        (0..hosts.addresses.len()).map(start).collect()
    };
    let mut ranks = start_all(&three, "--checkpoint-every 1ms");
    solve::await_bound(&folder, 49);
    drop(ranks.remove(1));
    for rank in ranks {
        rank.end().assert_error(4, &format!("lost {}", three.name(1)));
    }
    let endings: Vec<_> = start_all(&two, "").into_iter().map(Process::end).collect();
    assert_eq!((endings[1].code, &*endings[1].out), (Some(0), ""));
    let alone = solve(two.home.path(), &search).end().result(0);
    assert_eq!(endings[0].result(0)["moves"], alone["moves"]);
}

#[test]
fn ctrl_c_on_one_rank_ends_the_batch_on_all() {
    let hosts = Hosts::new(2);
    hosts.write("boards", &format!("{0}\n{0}\n", solve::LONG));
    let words = "tiles -f boards --goal blank-first -s iddfs --threads 1 --workdir w \
                 --checkpoint-every 1ms --hosts hosts --secret-file secret --rank";
    let ranks = [0, 1].map(|rank| solve(hosts.home.path(), &format!("{words} {rank}")));
    solve::await_bound(&hosts.home.path().join("w"), 10);
    ranks[1].signal("INT");
    let [first, second] = ranks.map(Process::end);
    assert_eq!((&first.result(3)["stop_reason"], second.code), (&"cancelled".into(), Some(3)));
}

#[test]
fn bad_options_are_refused() {
    let hosts = Hosts::new(2);
    hosts.write("empty", "\n");
    hosts.write("portless", "localhost\n");
    hosts.start(2, "tiles 3x3").end().assert_error(2, "no rank 2");
    hosts.start(0, "tiles 3x3 --peer-timeout 0").end().assert_error(2, "at least 1s");
    hosts
        .start_with(0, "tiles 3x3", "hosts", "empty")
        .end()
        .assert_error(2, "at least 16 bytes, and has 0");
    hosts.write("short", "fifteen letters\n");
    hosts.start_with(0, "tiles 3x3", "hosts", "short").end().assert_error(2, "/dev/urandom");
    hosts.start_with(0, "tiles 3x3", "portless", "secret").end().assert_error(2, "`localhost`");
    hosts
        .start_with(0, "tiles 3x3", "absent", "secret")
        .end()
        .assert_error(2, "cannot read absent");
    explore(hosts.home.path(), "tiles 3x3 --hosts hosts --rank 0")
        .end()
        .assert_error(2, "--secret-file");
    let _taken = TcpListener::bind(&hosts.addresses[0]).unwrap();
    hosts.start(0, "tiles 3x3").end().assert_error(4, "cannot listen");
}
