//! Every strategy finds the least cost, with whatever is derived from the rules.

use std::sync::Arc;

use fastrand::Rng;
use tremaux::{
    Limits, StopReason,
    plugin::{Instance, Request},
};

use crate::plain::{Numbers, Plain, discs, tiles};

pub fn instance(plain: &Plain) -> Instance {
    tremaux_rules::instance(plain.compile(), &plain.start, Arc::new(Numbers))
}

pub fn request() -> Request {
    Request::new().limits(Limits::new().threads(1))
}

pub fn cost(instance: &Instance, request: &Request) -> Option<u64> {
    let answer = instance.solve(request).unwrap();
    assert_eq!(answer.outcome().stop_reason(), None);
    answer.outcome().solution().map(|solution| solution.cost)
}

#[test]
fn every_optimal_strategy_agrees_with_brute_force() {
    let mut random = Rng::with_seed(3);
    let mut solved = 0;
    for case in 0..250 {
        let plain = Plain::of_any_kind(&mut random, case);
        let least = plain.distances()[&plain.start];
        solved += usize::from(least > Some(0));
        let instance = instance(&plain);
        assert_eq!(cost(&instance, &request()), least, "{plain:?}");
        for strategy in ["bidirectional", "astar", "idastar", "anytime", "bae", "bts"] {
            assert_eq!(
                cost(&instance, &request().strategy(strategy)),
                least,
                "{strategy} on {plain:?}"
            );
        }
    }
    assert!(solved > 60, "{solved}");
}

#[test]
fn the_derived_tables_guide_a_search_from_both_ends() {
    let solve = |plain: &Plain, request: Request| {
        let instance = instance(plain);
        let answer = instance.solve(&request.strategy("bae")).unwrap();
        let solution = answer.outcome().solution().unwrap();
        assert!(solution.optimal);
        (solution.cost, answer.outcome().stats.expanded)
    };
    for (plain, least) in [(tiles(3, &[8, 0, 6, 5, 4, 7, 2, 3, 1]), 31), (discs(7), 25)] {
        let guided = solve(&plain, request());
        let blind = solve(&plain, request().heuristic("none"));
        assert_eq!((guided.0, blind.0), (least, least));
        assert!(guided.1 * 4 < blind.1, "{guided:?}, {blind:?}");
    }
}

#[test]
fn learned_pruning_keeps_the_first_solution_and_saves_work() {
    let mut random = Rng::with_seed(4);
    let mut saved = 0;
    for case in 0..400 {
        let mut plain = Plain::of_any_kind(&mut random, case);
        let distances = plain.distances();
        plain.start = distances.iter().max_by_key(|(_, distance)| **distance).unwrap().0.clone();
        let instance = instance(&plain);
        let request =
            Request::new().limits(Limits::new().threads(1).nodes(20_000)).strategy("iddfs");
        let plainly = instance.solve(&request.clone().prune(false)).unwrap();
        if plainly.moves().is_some() {
            let pruned = instance.solve(&request).unwrap();
            assert_eq!(pruned.moves(), plainly.moves(), "{plain:?}");
            saved +=
                usize::from(pruned.outcome().stats.generated < plainly.outcome().stats.generated);
        }
    }
    assert!(saved > 30, "{saved}");
}

#[test]
fn counts_are_the_same_with_the_tables() {
    // Both 8-puzzles of 31 moves have 40 shortest solutions (Reinefeld, 1993).
    let instance = instance(&tiles(3, &[8, 0, 6, 5, 4, 7, 2, 3, 1]));
    assert_eq!(cost(&instance, &request().strategy("idastar")), Some(31));
    assert_eq!(instance.count(&request(), None).unwrap().solutions, 40_u8.into());
}

#[test]
fn any_memory_limit_gives_the_answer_or_a_stop() {
    for (plain, least) in [(tiles(3, &[8, 0, 6, 5, 4, 7, 2, 3, 1]), 31), (discs(7), 25)] {
        let instance = instance(&plain);
        for bits in 8..24 {
            let request = Request::new().limits(Limits::new().threads(1).memory(1 << bits));
            let answer = instance.solve(&request.strategy("astar")).unwrap();
            match answer.outcome().solution() {
                Some(solution) => assert_eq!(solution.cost, least),
                None => {
                    assert!(bits < 22 && answer.outcome().stop_reason() == Some(StopReason::Memory))
                }
            }
        }
    }
}
