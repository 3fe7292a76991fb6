//! The 3x3x3's own heuristic gives the answers that the general one does.

use std::{fs, path::Path};

use tremaux::{
    Limits, Storage,
    heuristic::Tables,
    plugin::{self, Instance, Options, Request},
};
use tremaux_testing::solve_by;
use tremaux_twisty::Plugin;

use super::{built_in, defined, read};

const CUBE: &str = include_str!("../../src/built_in/3x3x3.tws");

fn idastar(heuristic: &str, tables: &Tables) -> Request {
    Request::new().strategy("idastar").heuristic(heuristic).tables(tables.clone())
}

/// The cube, where it shows how far the upper centre has turned.
fn picture_cube() -> String {
    let with_set = CUBE.replace("Set CENTERS 6 1", "Set CENTERS 6 1\nSet LOGO 1 4");
    with_set.replace("MoveTransformation U\n", "MoveTransformation U\nLOGO\n0\n1\n")
}

fn scrambled(options: &Options, length: usize, count: usize) -> Vec<Instance> {
    let size = length.to_string();
    let scrambles = plugin::generate(&Plugin, Some(&size), options, 1).take(count);
    scrambles.map(|scramble| read(&scramble.unwrap(), options)).collect()
}

#[test]
fn the_moves_are_those_that_a_perimeter_finds() {
    let cube = || built_in("3x3x3");
    let cases = [
        (cube(), 9),
        (cube().with("metric", "quarter"), 10),
        (cube().with("generators", "U,D,F,R,L"), 9),
        (cube().with("generators", "U,R"), 12),
        (cube().with("generators", "U,D,F2,R2").with("metric", "quarter"), 9),
        (cube().with("goal", "F U'"), 7),
        (defined(CUBE).with("goal", "F U'"), 7),
        (defined(&format!("{CUBE}Illegal EDGES 1 5 6 7 8\n")), 7),
        (defined(&format!("{CUBE}MoveSequence Twin R\n")), 7),
        (defined(&picture_cube()), 7),
    ];
    let tables = Tables::new();
    for (options, length) in cases {
        for instance in scrambled(&options, length, 6) {
            let [own, general] =
                ["cosets", "perimeter"].map(|name| solve_by(&instance, &idastar(name, &tables)));
            assert_eq!(own.unwrap(), general.unwrap(), "{options:?}");
        }
    }
}

#[test]
fn it_is_the_default_where_the_moves_reach_every_cube() {
    let heuristics = |options: Options| read("solved", &options).heuristics();
    let by = |generators| built_in("3x3x3").with("generators", generators);
    assert_eq!(heuristics(defined(CUBE)), ["cosets", "perimeter"]);
    assert_eq!(heuristics(by("U,D,F,R,L")), ["cosets", "perimeter"]);
    assert_eq!(heuristics(by("U,R")), ["perimeter", "cosets"]);
    assert_eq!(heuristics(by("U,M")), ["perimeter"]);
    assert_eq!(heuristics(built_in("2x2x2")), ["perimeter"]);
}

/// The shortest T-permutation has 11 turns, by twsearch.
#[test]
fn the_answer_is_the_same_with_any_table_threads_and_stops() {
    let instance = read("R U R' U' R' F R2 U' R' U' R U R' F'", &built_in("3x3x3"));
    let tables = Tables::new();
    let limited = |limits| idastar("cosets", &tables).limits(limits);
    let expected = solve_by(&instance, &limited(Limits::new().threads(1))).unwrap();
    assert_eq!(expected.len(), 11);
    let small = idastar("cosets", &Tables::new()).limits(Limits::new().memory(2 << 20).threads(3));
    assert_eq!(solve_by(&instance, &small).unwrap(), expected);
    assert_eq!(solve_by(&instance, &limited(Limits::new()).prune(false)).unwrap(), expected);

    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::new("cube").workdir(folder.path());
    let stopped = instance.solve_in(&limited(Limits::new().nodes(100)), &storage).unwrap();
    assert_eq!(stopped.moves(), None);
    let resumed = instance.solve_in(&limited(Limits::new()), &storage).unwrap();
    assert_eq!(resumed.moves().unwrap(), expected);
}

/// Two opposite faces turn in either order, and the chequerboard's three axes in any.
#[test]
fn every_shortest_solution_is_counted() {
    let cases: [(_, u8); 3] =
        [("U D R L' F2 B", 8), ("U2 D2 F2 B2 R2 L2", 48), ("R U R' U' F B2 L", 2)];
    for (scramble, solutions) in cases {
        let instance = read(scramble, &built_in("3x3x3"));
        let count = instance.count(&Request::new(), None).unwrap();
        assert_eq!(count.solutions, solutions.into(), "{scramble}");
    }
}

#[test]
fn a_table_of_version_1_is_read_and_not_built_again() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1");
    let name = "cosets-v1-corners-half-3ce4fa09bb064c8a.pdb";
    let folder = tempfile::tempdir().unwrap();
    fs::copy(fixtures.join(name), folder.path().join(name)).unwrap();
    let tables = Tables::new().cache_in(folder.path()).on_warning(|warning| panic!("{warning}"));
    let instance = read("R U F2 L' D", &built_in("3x3x3"));
    assert_eq!(
        solve_by(&instance, &idastar("cosets", &tables)).unwrap().join(" "),
        "D' L F2 U' R'"
    );
    let files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(files.filter(|path| path.extension().is_some_and(|it| it == "pdb")).count(), 1);

    // A fresh table is the same, so the version still says what the file holds.
    let fresh = tempfile::tempdir().unwrap();
    solve_by(&instance, &idastar("cosets", &Tables::new().cache_in(fresh.path())));
    assert!(fs::read(fresh.path().join(name)).unwrap() == fs::read(fixtures.join(name)).unwrap());
}

/// One look-ahead may be larger than the limit, and must not then be tried for ever.
#[test]
fn a_solve_ends_in_sittings_of_a_few_nodes() {
    let instance = read("R U2 F' L D2 B R2 U' F2 D", &built_in("3x3x3"));
    let request = |limits| idastar("cosets", &Tables::new()).limits(limits);
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::new("cube").workdir(folder.path());
    let brief = request(Limits::new().nodes(1_000).threads(1));
    let moves = (0..2_000).find_map(|_| instance.solve_in(&brief, &storage).unwrap().moves());
    assert_eq!(moves, solve_by(&instance, &request(Limits::new())));
}
