//! A cached table belongs to one puzzle.

use std::{fs, path::Path};

use tremaux::{
    Limits,
    heuristic::Tables,
    plugin::{self, Options, Request},
};
use tremaux_testing::solve_by;
use tremaux_twisty::Plugin;

use super::{built_in, defined, read};

/// Twice `H` is a power of `F`, but `H2` is `S`.
const CLASH: &str = "Set P 11 1\nSolved\nEnd\n\
    Move F\nP\n2 3 4 1 5 6 7 8 9 10 11\nEnd\nMove G\nP\n1 2 3 4 6 7 8 9 10 11 5\nEnd\n\
    Move S\nP\n1 2 3 4 6 5 7 8 9 10 11\nEnd\nMoveAlias H F\nMoveAlias H2 S\n";

#[test]
fn moves_of_the_same_name_share_no_table() {
    let folder = tempfile::tempdir().unwrap();
    let request = || Request::new().strategy("astar").tables(Tables::new().cache_in(folder.path()));
    let first = read("F2 G3", &defined(CLASH).with("generators", "H6,G"));
    let moves = solve_by(&first, &request()).unwrap();
    assert!(moves.contains(&"H6".to_owned()), "{moves:?}");
    assert_eq!(first.verify(&moves.join(" ")).error, None);

    let options = defined(CLASH).with("generators", "H2,G");
    for scramble in plugin::generate(&Plugin, Some("40"), &options, 1).take(5) {
        let instance = read(&scramble.unwrap(), &options);
        let length = |request| solve_by(&instance, &request).map(|moves| moves.len());
        assert_eq!(length(request()), length(Request::new().strategy("bfs")));
    }
}

/// The files that solving a long scramble leaves in an empty cache.
fn cached(options: &Options, scramble: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let request = Request::new().tables(Tables::new().cache_in(folder.path()));
    solve_by(&read(scramble, options), &request.limits(Limits::new().memory(1 << 20))).unwrap();
    let paths = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
    let mut names = Vec::from_iter(paths.map(|path| name(&path)).filter(|it| it.ends_with(".pdb")));
    names.sort();
    names
}

#[test]
fn tables_have_the_names_that_caches_hold() {
    let scramble = "R U2 F' R2 U F2 R' U F R2 U' F";
    let options = built_in("2x2x2").with("phases", "U,R2,F2");
    assert_eq!(
        cached(&options, scramble),
        ["perimeter-v1-32768-twisty-v1-c808e9273d3582e6-U--f2932d21e6e9b0a1.pdb"]
    );
    assert_eq!(cached(&options.clone().with("goal", "F U"), scramble), cached(&options, scramble));
    let clash = defined(CLASH).with("generators", "H2,G").with("phases", "G");
    assert_eq!(
        cached(&clash, "S G")[..1],
        ["perimeter-v1-32768-twisty-v2-acea582c5fd798af162-d4b26d8e7adcb4f1.pdb"]
    );
}
