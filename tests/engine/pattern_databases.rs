//! Tables hold true distances, and survive whatever happens to their cache.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
};

use proptest::prelude::*;
use tremaux::{
    Heuristic, Limits, StopReason,
    heuristic::{Abstraction, Tables, max, sum},
};

use crate::{
    graphs::{graphs, seeded},
    spaces::{Graph, Weighted},
};

/// A graph as its own abstraction, so that its table is exact.
#[derive(Clone)]
struct Whole(Weighted, &'static str);

impl Abstraction<Weighted> for Whole {
    type Space = Weighted;

    fn space(&self) -> &Weighted {
        &self.0
    }

    fn key(&self) -> String {
        self.1.to_owned()
    }

    fn project(&self, _: &Weighted, &node: &u64) -> u64 {
        node
    }
}

fn estimates(heuristic: &impl Heuristic<Weighted>, space: &Weighted) -> Vec<u64> {
    (0..space.0.bounds.len() as u64).map(|node| heuristic.estimate(space, &node).0).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_table_holds_what_petgraph_finds(graph in graphs(), scale in 1..90_u64) {
        let graph = Graph::new(graph.edges.iter().map(|&(a, b, cost)| (a, b, cost * scale)), &graph.goals);
        let expected: Vec<_> = graph.costs_to_goal().iter().map(|cost| cost.unwrap_or(255).min(255)).collect();
        let space = Weighted(graph);
        let table = Tables::new().pattern_db(Whole(space.clone(), "graph")).unwrap();
        prop_assert_eq!(estimates(&table, &space), expected);
    }
}

fn chain(key: &'static str) -> Whole {
    Whole(Weighted(Graph::new((0..4).map(|node| (node, node + 1, 3)), &[4])), key)
}

const CHAIN: [u64; 5] = [12, 9, 6, 3, 0];

/// Gets the chain's table through `folder`, checks it, and returns the warnings.
fn warnings_through(folder: &Path, key: &'static str) -> Vec<String> {
    let (warn, warnings) = mpsc::channel();
    let tables =
        Tables::new().cache_in(folder).on_warning(move |text| warn.send(text.to_owned()).unwrap());
    assert_eq!(estimates(&tables.pattern_db(chain(key)).unwrap(), &chain(key).0), CHAIN);
    warnings.try_iter().collect()
}

fn only_file(folder: &Path) -> PathBuf {
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 1, "{files:?}");
    files[0].clone()
}

#[test]
fn heuristics_combine() {
    let space = chain("chain").0;
    let table = Tables::new().pattern_db(chain("chain")).unwrap();
    assert_eq!(estimates(&max(table.clone(), |_: &u64| 7), &space), [12, 9, 7, 7, 7]);
    assert_eq!(estimates(&sum([table.clone(), table]), &space), CHAIN.map(|cost| 2 * cost));
}

#[test]
fn any_damage_to_a_cached_table_is_noticed_and_mended() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(warnings_through(folder.path(), "chain"), [""; 0]);
    let file = only_file(folder.path());
    let whole = fs::read(&file).unwrap();
    let flipped =
        (0..whole.len()).map(|at| [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat());
    let cut = (0..whole.len()).map(|at| whole[..at].to_vec());
    for damaged in flipped.chain(cut).chain([[&whole[..], b"more"].concat()]) {
        fs::write(&file, damaged).unwrap();
        assert_eq!(warnings_through(folder.path(), "chain").len(), 1);
        assert_eq!(fs::read(&file).unwrap(), whole);
    }
}

#[test]
fn a_file_for_another_table_is_rebuilt() {
    let [ours, theirs] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    warnings_through(ours.path(), "chain");
    warnings_through(theirs.path(), "other");
    fs::copy(only_file(theirs.path()), only_file(ours.path())).unwrap();
    assert!(warnings_through(ours.path(), "chain")[0].contains("another table"));
}

#[test]
fn a_folder_that_cannot_be_written_only_costs_the_caching() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    assert!(
        warnings_through(&not_a_folder.path().join("cache"), "chain")[0].contains("not cached")
    );
}

#[test]
fn builders_can_share_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(warnings_through(folder.path(), "chain"), [""; 0]));
        }
    });
    only_file(folder.path());
}

/// With no memory to build in, the table can only have come from the file.
#[test]
fn a_table_in_format_1_opens() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/table-format-1");
    let tables = Tables::new().limits(Limits::new().memory(16));
    assert_eq!(tables.pattern_db(chain("chain")).err(), Some(StopReason::Memory));
    let table = tables.cache_in(folder).pattern_db(chain("chain")).unwrap();
    assert_eq!(estimates(&table, &chain("chain").0), CHAIN);
}
