//! Work and memory follow the states, whatever the shape of the space, and classes are counted once.

use std::time::Duration;

use tremaux::{Cancel, Limits, Packed, Ranked, Search, Shape, StateSpace, StopReason, Storage};

use crate::spaces::MIB;

/// Numbers below `ranks`, from 0, with the moves that `next` gives.
struct Graph {
    next: fn(u64, &mut dyn FnMut(u64)),
    ranks: u64,
    shape: Shape,
    class: fn(u64) -> u64,
}

fn graph(ranks: u64, next: fn(u64, &mut dyn FnMut(u64))) -> Graph {
    Graph { next, ranks, shape: Shape::Directed, class: |n| n }
}

impl StateSpace for Graph {
    type State = u64;
    type Move = u64;

    fn start(&self) -> u64 {
        0
    }

    fn is_goal(&self, _: &u64) -> bool {
        false
    }

    fn successors(&self, &n: &u64, mut emit: impl FnMut(u64, u64)) {
        (self.next)(n, &mut |to| {
            if to < self.ranks {
                emit(to, to);
            }
        });
    }

    fn shape(&self) -> Shape {
        self.shape
    }

    fn canonicalize(&self, n: u64) -> u64 {
        (self.class)(n)
    }
}

impl Packed for Graph {
    type Key = u64;

    fn pack(&self, &n: &u64) -> u64 {
        n
    }

    fn unpack(&self, key: u64) -> u64 {
        key
    }
}

impl Ranked for Graph {
    fn rank_count(&self) -> Option<u64> {
        Some(self.ranks)
    }

    fn rank(&self, &n: &u64) -> u64 {
        n
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

fn binary_tree(n: u64, emit: &mut dyn FnMut(u64)) {
    [2 * n + 1, 2 * n + 2].into_iter().for_each(emit);
}

/// Ample for these searches, and minutes short of what quadratic work would take.
fn patience() -> Limits {
    Limits::new().time(Duration::from_secs(30))
}

/// Two million states are in one set when the layers grow wide enough to be partitioned.
#[test]
fn a_deep_and_then_wide_space_takes_linear_time() {
    let plane = graph(u64::MAX, |n, emit| {
        const MIDDLE: u64 = 1 << 48 | 1 << 16;
        let at = n ^ MIDDLE;
        [at + 1, at - 1, at + (1 << 32), at - (1 << 32)]
            .into_iter()
            .for_each(|to| emit(to ^ MIDDLE));
    });
    let census = Search::new(&plane).packed().limits(patience().depth(1_030)).explore();
    assert_eq!(census.stopped, Some(StopReason::Depth));
    assert!(census.layers[1..].iter().copied().eq((1..=1_030).map(|depth| 4 * depth)));
}

/// A scan of the bits for each layer would read 10^11 words.
#[test]
fn a_ranked_census_of_thin_layers_takes_linear_time() {
    let chain = graph(200_000 * 100, |n, emit| emit(n + 100));
    let census = Search::new(&chain).ranked().limits(patience()).explore();
    assert_eq!((census.stopped, census.layers), (None, vec![1; 200_000]));
}

#[test]
fn a_ranked_census_of_few_states_takes_little_memory() {
    let chain = graph(1 << 30, |n, emit| emit(n + (1 << 26)));
    let census = Search::new(&chain).ranked().explore();
    assert_eq!(census.layers, [1; 16]);
    assert!(census.stats.peak_bytes < 10_000, "{}", census.stats.peak_bytes);
}

/// The set gives way to the bits at a different state for each size, and layers are thin and wide.
#[test]
fn a_ranked_census_counts_as_the_plain_one_does() {
    for ranks in (1..12).map(|step| step * 19_001) {
        let web = graph(ranks, |n, emit| [n + 997, n * 2 + 1, n / 3].into_iter().for_each(emit));
        let census = Search::new(&web).ranked().explore();
        assert_eq!(census.layers, Search::new(&web).explore().layers, "{ranks}");
        assert_eq!(census.stats.expanded, census.states());
    }
}

#[test]
fn a_ranked_census_obeys_every_limit() {
    let tree = graph(1 << 26, binary_tree);
    let cancel = Cancel::new();
    cancel.cancel();
    for (reason, limits) in [
        (StopReason::Nodes, Limits::new().nodes(100)),
        (StopReason::Nodes, Limits::new().nodes(100_000).threads(3)),
        (StopReason::Time, Limits::new().time(Duration::from_millis(20))),
        (StopReason::Cancelled, Limits::new().cancelled_by(&cancel)),
        (StopReason::Depth, Limits::new().depth(9)),
        (StopReason::Memory, Limits::new().memory(MIB)),
    ] {
        let census = Search::new(&tree).ranked().limits(limits).explore();
        assert_eq!(census.stopped, Some(reason));
        assert!((0..).zip(&census.layers).all(|(depth, &size)| size == 1 << depth), "{reason}");
        assert!(reason != StopReason::Nodes || census.stats.expanded <= 100_000);
    }
    // The bits only just fit, beside the set and the lists.
    let limit = MIB / 4 + MIB / 60 + 1_000;
    let tree = graph(1 << 20, binary_tree);
    let census = Search::new(&tree).ranked().limits(Limits::new().memory(limit)).explore();
    assert_eq!((census.stopped, census.states()), (None, 1 << 20));
    assert!((MIB / 4..=limit).contains(&census.stats.peak_bytes));
}

/// States 2n and 2n + 1 are alike. The start reaches 8 in one move, and 9 in four.
#[test]
fn a_class_at_two_depths_of_a_graded_space_counts_once() {
    let next: fn(u64, &mut dyn FnMut(u64)) = |n, emit| match n {
        0 | 1 => [n + 8, 3 - n].into_iter().for_each(emit),
        _ => emit(n + 2),
    };
    for shape in [Shape::Graded, Shape::Tree] {
        let space = Graph { next, ranks: 12, shape, class: |n| n & !1 };
        let search = Search::new(&space);
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(search.explore().layers, [1, 2, 2, 1, 1, 1]);
        assert_eq!(search.explore_classes().layers, [1, 2, 2, 1]);
        let search = search.packed();
        let storage = Storage::new("n").workdir(folder.path());
        assert_eq!(search.explore_classes().layers, [1, 2, 2, 1]);
        let first = search.clone().limits(Limits::new().depth(3)).explore_classes_in(&storage);
        assert_eq!(first.unwrap().layers, [1, 2, 2, 1]);
        assert_eq!(search.explore_classes_in(&storage).unwrap().layers, [1, 2, 2, 1]);
    }
}
