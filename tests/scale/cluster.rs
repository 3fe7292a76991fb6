//! Ranks as threads, each with its own sockets on loopback, for what the command cannot set up.

use std::{fs, path::Path, thread, time::Duration};

use tempfile::tempdir;
use tremaux::{Census, Cluster, Error, Limits, Packed, Search, StateSpace, StopReason, Storage};

use crate::{ports::free_address, spaces::*};

/// Runs each rank, and returns what they gave in order.
pub fn on_ranks<T: Send>(count: usize, run: impl Fn(usize, Cluster) -> T + Sync) -> Vec<T> {
    let hosts: Vec<_> = (0..count).map(|_| free_address()).collect();
    thread::scope(|scope| {
        let start = |rank| {
            let run = &run;
            let cluster = Cluster::new(&hosts, rank, b"known to these ranks only").unwrap();
            scope.spawn(move || run(rank, cluster))
        };
        let ranks: Vec<_> = (0..count).map(start).collect();
        ranks.into_iter().map(|rank| rank.join().unwrap()).collect()
    })
}

fn on_disks(count: usize, kind: Kind, folder: &Path, limits: Limits) -> Vec<Result<Census, Error>> {
    on_ranks(count, |_, cluster| {
        let storage = Storage::new("numbers").cluster(cluster).workdir(folder);
        search(&numbers(kind), limits.clone()).explore_in(&storage)
    })
}

#[test]
fn every_rank_gets_the_layers_of_one_process() {
    for (count, kind) in
        [(2, Ring(60_001)), (3, Subsets(16)), (5, Web(100_001)), (3, Chain(300)), (1, Web(99))]
    {
        let expected = layers(kind);
        let folder = tempdir().unwrap();
        for uses_disk in [false, true] {
            for census in on_ranks(count, |rank, cluster| {
                // Unlike machines, which have unlike blocks.
                let limits = Limits::new().threads(rank + 1).memory((64 * MIB) << (rank * 2 % 5));
                let storage = Storage::new("numbers").cluster(cluster);
                let storage = if uses_disk { storage.workdir(folder.path()) } else { storage };
                search(&Numbers::<[u64; 3]>::keyed(kind), limits).explore_in(&storage).unwrap()
            }) {
                assert_eq!(census.stats.expanded, census.states(), "{kind:?}");
                assert_eq!((census.stopped, &census.layers), (None, &expected), "{kind:?}");
            }
        }
    }
}

#[test]
fn a_directed_space_outgrows_the_memory_of_every_rank() {
    let kind = Web(500_001);
    let folder = tempdir().unwrap();
    let expected = layers(kind);
    for census in on_disks(2, kind, folder.path(), Limits::new().memory(8 * MIB)) {
        assert_eq!(census.unwrap().layers, expected);
    }
}

#[test]
fn a_limit_on_one_rank_stops_all_alike() {
    let kind = Subsets(20);
    let any = Limits::new;
    let expected = layers(kind);
    for (reason, limits) in [
        (StopReason::Depth, any().depth(4)),
        (StopReason::Nodes, any().nodes(5_000)),
        (StopReason::Memory, any().memory(14 * MIB)),
        (StopReason::Time, any().time(Duration::from_millis(500))),
    ] {
        let is_timed = reason == StopReason::Time;
        let space = numbers(if is_timed { Chain(u32::MAX) } else { kind });
        let ends = on_ranks(3, |rank, cluster| {
            let limits = if rank == 1 { limits.clone() } else { any() };
            let census = search(&space, limits)
                .explore_in(&Storage::new("n").cluster(cluster.timeout(Duration::from_secs(5))));
            census.map(|census| (census.stopped, census.layers)).unwrap()
        });
        assert_eq!((ends[0].0, &ends[0], &ends[0]), (Some(reason), &ends[1], &ends[2]));
        assert!(is_timed || expected.starts_with(&ends[0].1));
    }
}

/// Rank 1 is put back to where a kill just before its commit would leave it, and rank 0 to just
/// after its own: with both checkpoints, since it has not heard that all have the newer.
#[test]
fn ranks_a_commit_apart_resume_from_the_one_in_common() {
    let kind = Ring(5_001);
    let folder = tempdir().unwrap();
    let saved = tempdir().unwrap();
    let run = |limits| on_disks(2, kind, folder.path(), limits);
    let copy = |from: &Path, to: &Path| {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    };
    assert!(run(Limits::new().depth(3)).iter().all(Result::is_ok));
    copy(&folder.path().join("rank-1"), saved.path());

    // A folder in the draft's place fails rank 1's next commit, but not rank 0's.
    let own = fs::read_dir(&saved)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let keys = own.into_iter().find(|name| name.ends_with(".keys")).unwrap();
    let draft =
        folder.path().join("rank-1").join(format!("{}-draft", keys.rsplit_once('-').unwrap().0));
    let blocked = on_ranks(2, |_, cluster| {
        let space = Hooked(numbers(kind), |n: u32| {
            if n == DEEP {
                _ = fs::create_dir(&draft);
            }
        });
        let storage = Storage::new("numbers").cluster(cluster).workdir(folder.path());
        Search::new(&space).packed().limits(Limits::new().depth(4)).explore_in(&storage)
    });
    assert!(
        blocked
            .iter()
            .all(|end| matches!(end, Err(Error::Failed(cause)) if cause.contains("cannot write")))
    );
    fs::remove_dir(&draft).unwrap();
    let manifest = fs::read_to_string(folder.path().join("rank-0/tremaux.checkpoint")).unwrap();
    assert!(manifest.contains("snapshot 4\n") && manifest.contains("snapshot 5\n"), "{manifest}");

    let expected = layers(kind);
    for census in run(Limits::new()).into_iter().map(Result::unwrap) {
        assert_eq!(
            (&census.layers, census.stats.expanded),
            (&expected, expected[3..].iter().sum())
        );
    }

    // Further apart than that, they are not of one run.
    copy(saved.path(), &folder.path().join("rank-1"));
    for end in run(Limits::new()) {
        assert!(matches!(end, Err(Error::Refused(cause)) if cause.contains("rank 1 has 4")));
    }
}

/// A state of the ring's layer 3 that a search meets only when it expands that layer.
const DEEP: u32 = 81 + 729 + 2_187;

/// A space that calls a hook with each state that it expands.
struct Hooked<F>(Numbers, F);

impl<F: Fn(u32)> StateSpace for Hooked<F> {
    type State = u32;
    type Move = u32;

    fn start(&self) -> u32 {
        0
    }

    fn is_goal(&self, _: &u32) -> bool {
        false
    }

    fn successors(&self, &n: &u32, emit: impl FnMut(u32, u32)) {
        self.1(n);
        self.0.successors(&n, emit);
    }

    fn shape(&self) -> tremaux::Shape {
        self.0.shape()
    }
}

impl<F: Fn(u32)> Packed for Hooked<F> {
    type Key = u64;

    fn pack(&self, n: &u32) -> u64 {
        self.0.pack(n)
    }

    fn unpack(&self, key: u64) -> u32 {
        self.0.unpack(key)
    }
}

fn with_hook(cluster: Cluster, hook: impl Fn() + Sync) -> Result<Census, Error> {
    let space = Hooked(numbers(Ring(5_001)), |n| {
        if n == DEEP {
            hook()
        }
    });
    let storage = Storage::new("numbers").cluster(cluster.timeout(Duration::from_secs(2)));
    Search::new(&space).packed().explore_in(&storage)
}

#[test]
fn a_busy_rank_is_not_taken_for_a_frozen_one() {
    for census in
        on_ranks(2, |_, cluster| with_hook(cluster, || thread::sleep(Duration::from_secs(3))))
    {
        assert_eq!(census.unwrap().layers, layers(Ring(5_001)));
    }
}

#[test]
fn a_panic_in_one_rank_is_a_failure_in_the_others() {
    let ends = on_ranks(3, |_, cluster| {
        std::panic::catch_unwind(|| with_hook(cluster, || panic!("a bug"))).ok()
    });
    let others: Vec<_> = ends.into_iter().flatten().collect();
    assert_eq!(others.len(), 2);
    assert!(
        others
            .iter()
            .all(|end| matches!(end, Err(Error::Failed(cause)) if cause.contains("crashed")))
    );
}

#[test]
fn a_folder_serves_one_number_of_processes() {
    let kind = Web(99);
    let shared = tempdir().unwrap();
    let own = tempdir().unwrap();
    let alone = |folder: &Path| {
        search(&numbers(kind), Limits::new()).explore_in(&Storage::new("numbers").workdir(folder))
    };
    assert!(
        on_disks(2, kind, shared.path(), Limits::new()).iter().all(Result::is_ok)
            && alone(own.path()).is_ok()
    );
    let mut ends = on_disks(3, kind, shared.path(), Limits::new());
    ends.extend(
        on_disks(2, kind, own.path(), Limits::new()).into_iter().chain([alone(shared.path())]),
    );
    for end in ends {
        assert!(
            matches!(&end, Err(Error::Refused(cause)) if cause.contains("another search")),
            "{end:?}"
        );
    }
    assert!(!shared.path().join("rank-2").exists());
}

#[test]
fn a_cluster_that_cannot_be_is_refused() {
    let refusal = |hosts: &[&str], rank, secret: &[u8]| {
        Cluster::new(hosts.to_vec(), rank, secret).unwrap_err().to_string()
    };
    assert!(refusal(&[], 0, b"s").contains("not 0"));
    assert!(refusal(&["localhost"], 0, b"s").contains("port"));
    assert!(refusal(&["localhost:1", "localhost:1"], 0, b"s").contains("two ranks"));
    assert!(refusal(&["localhost:1", "[::1]:2"], 2, b"s").contains("no rank 2"));
    assert!(refusal(&["localhost:1"], 0, &[123; 15]).contains("at least 16 bytes"));
    assert!(
        !format!("{:?}", Cluster::new(["localhost:1"], 0, &[123; 16]).unwrap()).contains("123")
    );
}
