use std::collections::{HashMap, VecDeque};

use tremaux::heuristic::Tables;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    coordinates::COORDINATES,
    coset::{Corners, Coset},
    cubies::Cubies,
    layout::{Detail, Layout, ROWS},
    table::CosetTable,
    turns::turns_in,
};
use crate::{
    cube::numbering::{Numbering, SYMMETRIES, TURNS},
    moves::Metric,
};

fn random_cubes(count: usize) -> impl Iterator<Item = Cubies> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut cube = Cubies::SOLVED;
    (0..count).map(move |_| {
        for _ in 0..7 {
            cube = cube.turned(&COORDINATES.turns[random.usize(..TURNS)]);
        }
        cube
    })
}

fn coset(cube: &Cubies) -> Coset {
    COORDINATES.projection.cosets(cube, false)[0]
}

fn distance(table: &CosetTable, cube: &Cubies) -> u8 {
    table.entries().distance(table.layout.address(&coset(cube)))
}

#[test]
fn the_corners_fall_into_the_published_number_of_classes() {
    assert_eq!(COORDINATES.classes.representatives.len(), ROWS);
}

#[test]
fn the_tables_of_numbers_agree_with_the_pieces() {
    let numbering = Numbering::new();
    let projection = &COORDINATES.projection;
    for cube in random_cubes(100) {
        let cosets = projection.cosets(&cube, false);
        assert_eq!(coset(&projection.cube(cosets[0])), cosets[0]);
        assert_eq!(projection.cosets(&cube, true), projection.cosets(&cube.inverse(), false));
        for (axis, about_axis) in cosets.iter().enumerate() {
            assert_eq!(*about_axis, coset(&cube.conjugate(&numbering.upright(axis))));
            for (turn, map) in COORDINATES.turns.iter().enumerate() {
                let turned = projection.cosets(&cube.turned(map), false)[axis];
                assert_eq!(COORDINATES.turned(about_axis, axis, turn), turned);
            }
        }
        for symmetry in 0..SYMMETRIES {
            let image = coset(&cube.conjugate(&numbering.symmetry(symmetry)));
            let actions = &COORDINATES.after_symmetry;
            assert_eq!(actions.corners(&cosets[0].corners, symmetry), image.corners);
            assert_eq!(actions.edges(&cosets[0].edges, symmetry), image.edges);
        }
    }
}

#[test]
fn each_entry_of_each_size_stands_for_a_real_cube() {
    for detail in Detail::ALL {
        for watched in Layout::new(detail).watched.into_iter().step_by(7) {
            for packed in 0..1 << detail.flip_bits() {
                let flips = watched.unpack(packed);
                assert_eq!((watched.pack(flips), flips.count_ones() % 2), (packed, 0));
            }
        }
    }
}

#[test]
fn the_table_of_corners_has_the_distances_of_a_plain_search() {
    let key = |cube: &Cubies| {
        let Corners { twists, layer } = coset(cube).corners;
        (twists, layer)
    };
    for metric in [Metric::Half, Metric::Quarter] {
        let table = CosetTable::new(Detail::Corners, metric, &Tables::new()).unwrap();
        let mut depths = HashMap::from([(key(&Cubies::SOLVED), 0)]);
        let mut open = VecDeque::from([(Cubies::SOLVED, 0_u8)]);
        while let Some((cube, depth)) = open.pop_front() {
            assert_eq!(distance(&table, &cube), depth.min(table.base + 3));
            for turn in turns_in(metric) {
                let next = cube.turned(&COORDINATES.turns[turn]);
                depths.entry(key(&next)).or_insert_with(|| {
                    open.push_back((next, depth + 1));
                    depth + 1
                });
            }
        }
        assert_eq!(depths.len(), 2187 * 70);
    }
}

/// A distance is one more than the least of its neighbours'. The hashes are of `cosets v1`.
#[test]
fn larger_tables_hold_distances_and_keep_their_format() {
    let sizes = [
        (Detail::Slice, Metric::Quarter, 0x1F8CB56F2C6F444A),
        (Detail::FourFlips, Metric::Half, 0xF6CEC3EA7B1B462),
    ];
    for (detail, metric, hash) in sizes {
        let table = CosetTable::new(detail, metric, &Tables::new()).unwrap();
        let exact = |cube: &Cubies| distance(&table, cube).max(table.base);
        for cube in random_cubes(2_000).filter(|cube| exact(cube) > table.base) {
            let neighbours =
                turns_in(metric).map(|turn| exact(&cube.turned(&COORDINATES.turns[turn])));
            assert_eq!(exact(&cube), (neighbours.min().unwrap() + 1).min(table.base + 3));
        }
        assert_eq!(xxh3_64(&table.bytes), hash, "{detail:?}");
    }
}
