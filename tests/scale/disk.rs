//! Spilling and resuming give the layers that memory gives.

use std::fs;

use tempfile::tempdir;
use tremaux::{Census, Limits, StopReason, Storage};

use crate::spaces::*;

fn on_disk<K: Layout>(kind: Kind, limits: Limits) -> Census {
    let folder = tempdir().unwrap();
    let storage = Storage::new("numbers").workdir(folder.path());
    search(&Numbers::<K>::keyed(kind), limits).explore_in(&storage).unwrap()
}

/// The keys alone are several times the limit, and so are the candidates of one bucket.
#[test]
fn every_shape_fits_in_far_less_memory_than_its_states() {
    for kind in [Ring(400_001), Subsets(19), Web(700_001)] {
        let census = on_disk::<u64>(kind, Limits::new().memory(MIB));
        assert_eq!((census.stopped, census.layers), (None, layers(kind)), "{kind:?}");
        let in_memory = search(&numbers(kind), Limits::new().memory(MIB)).explore();
        assert_eq!(in_memory.stopped, Some(StopReason::Memory), "{kind:?}");
    }
}

#[test]
fn any_key_size_and_thread_count_gives_the_same_layers() {
    for kind in [Ring(60_001), Subsets(16), Web(150_001)] {
        let expected = layers(kind);
        for (threads, memory) in [(1, MIB), (5, 4 * MIB), (3, 256 * MIB)] {
            let limits = Limits::new().threads(threads).memory(memory);
            assert_eq!(
                on_disk::<u32>(kind, limits.clone()).layers,
                expected,
                "{kind:?} {limits:?}"
            );
            assert_eq!(
                on_disk::<[u64; 3]>(kind, limits.clone()).layers,
                expected,
                "{kind:?} {limits:?}"
            );
        }
    }
}

#[test]
fn classes_are_counted_on_disk() {
    for kind in [Ring(100_001), Subsets(17)] {
        let folder = tempdir().unwrap();
        let storage = Storage::new("numbers").workdir(folder.path());
        let census = search(&numbers(kind), Limits::new().memory(MIB)).explore_classes_in(&storage);
        assert_eq!(census.unwrap().layers, classes(kind), "{kind:?}");
    }
}

/// With a sync, a file or a scan of all earlier keys for each layer, this would take minutes.
#[test]
fn a_deep_thin_space_leaves_few_files() {
    let folder = tempdir().unwrap();
    let storage = Storage::new("numbers").workdir(folder.path());
    let chain = numbers(Chain(40_000));
    let census = search(&chain, Limits::new().memory(2 * MIB).depth(30_000)).explore_in(&storage);
    assert_eq!(census.unwrap().layers, [1; 30_001]);
    assert!(fs::read_dir(&folder).unwrap().count() < 40);
    let census = search(&chain, Limits::new()).explore_in(&storage).unwrap();
    assert_eq!((census.layers, census.stats.expanded), (vec![1; 40_000], 10_000));
}

#[test]
fn a_search_resumes_under_other_limits_each_time() {
    let mut random = fastrand::Rng::with_seed(6);
    for kind in [Ring(100_001), Subsets(17), Web(300_001)] {
        let expected = layers(kind);
        let folder = tempdir().unwrap();
        let storage = Storage::new("numbers").workdir(folder.path());
        let mut finished = 0;
        loop {
            let nodes = random.u64(..2 * expected.iter().max().unwrap());
            let limits = Limits::new()
                .nodes(nodes)
                .threads(random.usize(1..5))
                .memory(MIB << random.usize(..7));
            let census = search(&numbers(kind), limits).explore_in(&storage).unwrap();
            assert!(census.layers.len() >= finished, "a finished layer was lost");
            finished = census.layers.len();
            assert_eq!(census.layers, expected[..finished], "{kind:?}");
            match census.stopped {
                None => break assert_eq!(finished, expected.len()),
                reason => assert_eq!(reason, Some(StopReason::Nodes)),
            }
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "a finished search needs no keys");
    }
}

#[test]
fn any_depth_can_be_asked_of_any_checkpoint() {
    let space = numbers(Subsets(6));
    let folder = tempdir().unwrap();
    let storage = Storage::new("numbers").workdir(folder.path());
    for (depth, expanded) in
        [(0, 0), (3, 22), (1, 0), (3, 0), (6, 41), (7, 1), (6, 0), (0, 0), (9, 0)]
    {
        let search = search(&space, Limits::new().depth(depth));
        let census = search.explore_in(&storage).unwrap();
        let expected = search.explore();
        assert_eq!((census.layers, census.stopped), (expected.layers, expected.stopped), "{depth}");
        assert_eq!(census.stats.expanded, expanded, "{depth}");
    }
}

/// The list of layer sizes is itself what runs out of room here.
#[test]
fn a_memory_stop_keeps_the_finished_layers() {
    let chain = numbers(Chain(20_000));
    let folder = tempdir().unwrap();
    let storage = Storage::new("numbers").workdir(folder.path());
    for memory in (0..12).map(|step| step * 20_000) {
        let census = search(&chain, Limits::new().memory(memory)).explore_in(&storage).unwrap();
        assert!(census.layers.iter().all(|&size| size == 1) && census.stats.peak_bytes <= memory);
        assert!(census.layers.len() as u64 >= census.stats.expanded, "{memory}");
    }
    assert_eq!(search(&chain, Limits::new()).explore_in(&storage).unwrap().layers, [1; 20_000]);
}
