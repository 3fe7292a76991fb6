//! Anytime search: better and better answers, and what it keeps when it is stopped.

use tremaux::{Limits, Search, heuristic::Zero};
use tremaux_puzzles::tiles::{Goal, Manhattan, Tiles};

use crate::spaces::{Graph, Weighted};

/// Instance 1 of Korf (1985), which takes 57 moves.
fn hard() -> Tiles<u64> {
    Tiles::new(4, &[14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3], Goal::BlankFirst)
        .unwrap()
}

#[test]
fn it_improves_within_its_bounds_and_repeats_itself() {
    let puzzle = hard();
    let search = Search::new(&puzzle).packed().limits(Limits::new().nodes(150_000));
    let manhattan = Manhattan::new(&puzzle);
    let mut reports = Vec::new();
    let outcome = search
        .anytime(&manhattan, |found| reports.push((found.cost, found.lower_bound().unwrap())));
    assert!(
        reports.len() > 1
            && reports.windows(2).all(|pair| pair[1].0 < pair[0].0 && pair[1].1 >= pair[0].1),
        "{reports:?}"
    );
    let best = outcome.solution().unwrap();
    let lower_bound = outcome.lower_bound().unwrap();
    assert!(
        (41..=57).contains(&lower_bound) && (57..=75).contains(&best.cost) && !best.optimal,
        "{outcome:?}"
    );
    assert_eq!(best.cost, reports[reports.len() - 1].0);
    assert_eq!(search.anytime(&manhattan, |_| {}).verdict, outcome.verdict);
}

#[test]
fn given_time_it_proves_the_optimum() {
    let puzzle = Tiles::<u64>::new(3, &[8, 6, 7, 2, 5, 4, 3, 0, 1], Goal::BlankLast).unwrap();
    let outcome = Search::new(&puzzle).anytime(&Manhattan::new(&puzzle), |_| {});
    assert_eq!(
        (outcome.solution().map(|it| (it.cost, it.optimal)), outcome.lower_bound()),
        (Some((31, true)), Some(31))
    );
}

#[test]
fn each_solution_is_on_the_progress_report() {
    let puzzle = hard();
    let costs = std::sync::Mutex::new(Vec::new());
    let search = Search::new(&puzzle).limits(Limits::new().nodes(20_000));
    let outcome = search
        .on_progress(|progress| costs.lock().unwrap().extend(progress.best))
        .anytime(&Manhattan::new(&puzzle), |_| {});
    assert_eq!(costs.lock().unwrap().last(), Some(&outcome.solution().unwrap().cost));
}

#[test]
fn a_cheaper_but_longer_way_does_not_lose_it_a_solution() {
    let graph = Graph::new([(0, 1, 0), (0, 2, 1), (1, 2, 0), (2, 3, 1)], &[3]);
    let outcome =
        Search::new(&Weighted(graph)).limits(Limits::new().depth(2)).anytime(&Zero, |_| {});
    assert_eq!(outcome.solution().map(|it| (it.cost, it.optimal)), Some((2, false)));
}

#[test]
fn a_new_beam_does_not_forget_the_closest_state() {
    let line = tremaux::from_fn(0_u64, |&n| [n + 1], |&n| n == 1_000);
    let outcome =
        Search::new(&line).limits(Limits::new().nodes(260)).anytime(&|n: &u64| 1_000 - n, |_| {});
    assert_eq!(outcome.closest.unwrap().moves.len(), 256);
}
