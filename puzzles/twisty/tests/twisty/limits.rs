//! What is derived from a definition keeps to the limits, and large groups still rule out.

use std::time::Duration;

use tremaux::{
    Limits, StopReason,
    plugin::{Input, Options, Request},
};
use tremaux_twisty::Plugin;

use super::{built_in, defined, layers, read};

const CUBE: &str = include_str!("../../src/built_in/3x3x3.tws");

fn is_ruled_out(block: &str, options: &Options) -> bool {
    let instance = read(&format!("Scramble s\n{block}\nEnd"), options);
    let no_search = Request::new().limits(Limits::new().nodes(0));
    instance.solve(&no_search).unwrap().outcome().is_unsolvable()
}

#[test]
fn a_twist_shows_through_identical_pieces_and_ignored_orientations() {
    let with_goal = |block: &str| defined(&CUBE.replace("Solved\n", &format!("Solved\n{block}\n")));
    let corners = "CORNERS\n1 1 1 1 2 2 2 2";
    let edges = "EDGES\n1 1 1 1 2 2 2 2 3 3 3 3";
    let alike = with_goal(&format!("{corners}\n{edges}"));
    assert!(is_ruled_out(&format!("{corners}\n1 0 0 0 0 0 0 0"), &alike));
    assert!(is_ruled_out(&format!("{edges}\n1 0 0 0 0 0 0 0 0 0 0 0"), &alike));
    assert!(!is_ruled_out("CORNERS\n2 1 1 1 1 2 2 2\n1 2 0 0 0 0 0 0", &alike));

    let partly = with_goal("CORNERS\n1 2 3 4 5 6 7 8\n0 0 0 0 0 0 0 ?");
    assert!(!is_ruled_out("CORNERS\n1 2 3 4 5 6 7 8\n1 0 0 0 0 0 0 ?", &partly));
    assert!(is_ruled_out("CORNERS\n2 1 3 4 5 6 7 8\n0 0 0 0 0 0 0 ?", &partly));
}

/// `sets` rings of `slots`. `T` turns them all by one place, and `S` swaps two pieces of each.
fn rings(sets: usize, slots: usize) -> String {
    let mut text = String::from_iter((0..sets).map(|set| format!("Set S{set} {slots} 1\n")));
    text += "Solved\nEnd\n";
    let turn = row((2..=slots).chain([1]));
    for (name, row) in [("T", turn), ("S", swap(slots))] {
        text += &format!("Move {name}\n");
        text.extend((0..sets).map(|set| format!("S{set}\n{row}\n")));
        text += "End\n";
    }
    text
}

fn row(pieces: impl Iterator<Item = usize>) -> String {
    Vec::from_iter(pieces.map(|piece| piece.to_string())).join(" ")
}

fn swap(slots: usize) -> String {
    row([2, 1].into_iter().chain(3..=slots))
}

#[test]
fn parity_ties_the_orbits_of_a_large_puzzle() {
    let options = defined(&rings(20, 10));
    let swapped = |sets| String::from_iter((0..sets).map(|set| format!("S{set}\n{}\n", swap(10))));
    assert!(is_ruled_out(&swapped(19), &options));
    assert!(!is_ruled_out(&swapped(20), &options));
}

#[test]
fn a_large_definition_keeps_to_the_limits() {
    let text = rings(32, 255);
    let stop = |limits: Limits| {
        let options = defined(&text).limits(limits);
        let first = Input::new("T").instances(&Plugin, &options).next().unwrap();
        first.err().and_then(|error| error.stop_reason())
    };
    // The powers of `T` take 8 MB, though the file has 60 kB.
    assert_eq!(stop(Limits::new().memory(4 << 20)), Some(StopReason::Memory));
    assert_eq!(stop(Limits::new().time(Duration::ZERO)), Some(StopReason::Time));
    assert_eq!(stop(Limits::new().memory(64 << 20)), None);
}

#[test]
fn a_census_counts_its_move_tables() {
    let explore = |limits: Limits| {
        read("solved", &built_in("2x2x2")).explore(&Request::new().limits(limits)).unwrap()
    };
    let bits = 3_674_160 / 4;
    // The 5,040 permutations have nine moves each, at four bytes.
    let move_table = 5_040 * 9 * 4;
    let ranked = explore(Limits::new().memory(8 << 20).nodes(1_000));
    assert!(ranked.stats.peak_bytes > bits + move_table, "{:?}", ranked.stats);
    // With room for the bits alone, keys are stored for as long as they fit.
    let keyed = explore(Limits::new().memory(bits + move_table));
    assert_eq!(keyed.stopped, Some(StopReason::Memory));
    assert!(keyed.layers.starts_with(&[1, 9, 54]), "{keyed:?}");
}

#[test]
fn distinct_pieces_are_ranked_without_a_table_that_does_not_fit() {
    let census = layers(&defined(&rings(1, 8)), Limits::new().memory(256 << 10));
    assert_eq!(census.iter().sum::<u64>(), 40_320);
}
