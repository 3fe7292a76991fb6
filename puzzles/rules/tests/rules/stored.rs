//! Tables are kept for a batch, and those in the cache are shared by what the rules do.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use tremaux::heuristic::Tables;

use crate::{
    defaults::KORF_12,
    plain::{Plain, tiles},
    searches::{cost, instance, request},
};

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let tables = paths.filter(|path| path.extension().is_some_and(|it| it == "pdb"));
    tables.map(|path| (path.file_name().unwrap().into(), fs::read(path).unwrap())).collect()
}

fn solve(plain: &Plain, cache: &Path) -> Option<u64> {
    let tables = Tables::new().cache_in(cache).on_warning(|warning| panic!("{warning}"));
    cost(&instance(plain), &request().strategy("astar").tables(tables))
}

#[test]
fn another_start_and_another_order_of_rules_use_the_same_tables() {
    let cache = tempfile::tempdir().unwrap();
    assert_eq!(solve(&tiles(4, &KORF_12), cache.path()), Some(45));
    let first = files(cache.path());
    let mut other = tiles(4, &[1, 2, 3, 7, 4, 5, 6, 0, 8, 9, 10, 11, 12, 13, 14, 15]);
    other.rules.reverse();
    assert_eq!(solve(&other, cache.path()), Some(4));
    assert!(!first.is_empty() && first.keys().eq(files(cache.path()).keys()));
}

#[test]
fn a_batch_keeps_its_tables_without_a_cache() {
    let korf_2 = tiles(4, &[13, 5, 4, 10, 9, 12, 8, 14, 2, 3, 7, 1, 0, 15, 11, 6]);
    let batch = request();
    let expanded = || instance(&korf_2).solve(&batch).unwrap().outcome().stats.expanded;
    let [first, _, third] = [expanded(), expanded(), expanded()];
    assert!(third < first / 4, "{first} states at first, and then {third}");
}
