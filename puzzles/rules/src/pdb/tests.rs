//! An estimate that is too high gives a wrong "optimal" in silence. So tables of every size are held
//! against brute force, at every state that can be reached.

#[path = "../../tests/rules/plain.rs"]
pub(super) mod plain;

use std::{collections::BTreeMap, fs, path::Path, sync::Arc};

use fastrand::Rng;
use tremaux::{
    Heuristic, StateSpace,
    heuristic::{NO_SOLUTION, Tables},
};

use self::plain::{Numbers, Plain, State};
use super::{Abstraction, Pdb, classes, projection::Projections};
use crate::{Rule, Test, Write, space::Space};

pub(super) struct Case {
    pub(super) plain: Plain,
    pub(super) space: Space<1, u64>,
    pub(super) distances: BTreeMap<State, Option<u64>>,
}

/// How many states a heuristic knew something of, to show that a test has teeth.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub(super) exact: usize,
    pub(super) too_low: usize,
    pub(super) dead_ends: usize,
}

impl Case {
    pub(super) fn new(plain: Plain) -> Self {
        let space = Space::new(plain.compile(), &plain.start, Arc::new(Numbers));
        Self { distances: plain.distances(), space, plain }
    }

    /// Checks that `pdb` is a lower bound everywhere, that its updates agree with it, and that it is
    /// consistent if it says so.
    pub(super) fn check(&self, pdb: &Pdb, tally: &mut Tally) {
        let Self { plain, space, distances } = self;
        for (values, &distance) in distances {
            let state = space.rules.description.layout.pack(values);
            let (estimate, memo) = pdb.estimate(space, &state);
            let distance = distance.unwrap_or(NO_SOLUTION);
            assert!(estimate <= distance, "{estimate} > {distance} at {values:?} in {plain:?}");
            match estimate {
                0 => {}
                NO_SOLUTION => tally.dead_ends += 1,
                _ if estimate == distance => tally.exact += 1,
                _ => tally.too_low += 1,
            }
            space.successors(&state, |step, child| {
                let updated = pdb.update(space, &memo, &step, &child);
                assert_eq!(updated, pdb.estimate(space, &child), "from {values:?} in {plain:?}");
                let through_child =
                    updated.0.saturating_add(space.rules.cost(step.rule as usize).into());
                let is_consistent = <Pdb as Heuristic<Space<1, u64>>>::is_consistent(pdb);
                assert!(!is_consistent || estimate <= through_child, "at {values:?} in {plain:?}");
            });
        }
    }
}

#[test]
fn projections_of_every_size_never_overestimate() {
    let mut random = Rng::with_seed(1);
    // All cases share the tables, so a key that leaves something out would show.
    let tables = Tables::new();
    let mut tally = Tally::default();
    for case in 0..400 {
        let case = Case::new(Plain::of_any_kind(&mut random, case));
        let rules = &case.space.rules;
        let classes = classes::conserved(&rules.description);
        let projections = Projections::new(rules, &classes, &case.plain.start);
        for bits in [0, 10, 12, 13, 14, 15, 16, 19] {
            let pdb = projections
                .within(1 << bits, &tables, &|_| true, &mut Vec::new())
                .unwrap()
                .unwrap();
            case.check(&pdb, &mut tally);
        }
    }
    assert!(tally.exact.min(tally.too_low).min(tally.dead_ends) > 1_000, "{tally:?}");
}

#[test]
fn a_distance_too_long_for_a_table_is_still_a_bound() {
    const LAST: u16 = 400;
    let step = |value| Rule {
        tests: vec![Test::Is { position: 0, value }],
        writes: vec![Write::Constant { position: 0, value: value + 1 }],
        cost: 254 + u32::from(value % 2),
    };
    let case = Case::new(Plain {
        sizes: vec![u32::from(LAST) + 1],
        rules: (0..LAST).map(step).collect(),
        goals: vec![plain::exactly(&[LAST])],
        start: vec![0],
    });
    let mut tally = Tally::default();
    case.check(&case.space.abstraction().heuristic(&Tables::new()).unwrap(), &mut tally);
    assert_eq!([tally.exact, tally.too_low, tally.dead_ends], [257, 143, 0]);
}

#[test]
fn tables_and_plans_of_format_1_are_read() {
    let cache = tempfile::tempdir().unwrap();
    let count = |folder: &Path| {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|it| it == "pdb")).count()
    };
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1");
    for entry in fs::read_dir(&stored).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), cache.path().join(entry.file_name())).unwrap();
    }
    let tables = Tables::new().cache_in(cache.path()).on_warning(|warning| panic!("{warning}"));

    // Distances of two bytes for the one, and of one byte for the other.
    let mut tiles = plain::tiles(2, &[3, 2, 1, 0]);
    (0..).zip(&mut tiles.rules).for_each(|(number, rule)| rule.cost = 100 + number);
    for (plain, level) in [(tiles, 1), (plain::discs(4), 0)] {
        let case = Case::new(plain);
        let pdb = match case.space.abstraction() {
            Abstraction::Pieces(pieces) => {
                pieces.heuristic(level, &tables, &|_| true, &mut Vec::new())
            }
            Abstraction::Projections(projections) => {
                projections.heuristic(level, &tables, &|_| true, &mut Vec::new())
            }
        };
        let mut tally = Tally::default();
        case.check(&pdb.unwrap().unwrap(), &mut tally);
        assert!(tally.exact > 0, "{tally:?}");
    }
    assert_eq!(count(cache.path()), count(&stored), "a table was not found, and was built again");
}
