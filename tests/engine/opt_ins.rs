//! Random graphs again, with the promises that prune: symmetry, dead ends and inverse moves. Also
//! a beam that is too narrow, and several starts.

use proptest::prelude::*;
use tremaux::{Limits, Search, Shape, StopReason, Verdict};

use crate::{
    graphs::{check, graphs, seeded, with_random_bounds},
    spaces::{Graph, Unweighted, Weighted},
    strategies::{Subject, every_way},
};

/// Two copies of each node, which are alike. An edge may cross from one copy to the other.
fn mirrored(graph: &Graph, random: &mut fastrand::Rng) -> Graph {
    let half = graph.bounds.len() as u64;
    let mut crosses = vec![vec![false; half as usize]; half as usize];
    for (a, b) in (0..half as usize).flat_map(|a| (0..=a).map(move |b| (a, b))) {
        (crosses[a][b], crosses[b][a]) = [random.bool(); 2].into();
    }
    let edges = graph.edges.iter().flat_map(|&(from, to, cost)| {
        let shift = u64::from(crosses[from as usize][to as usize]) * half;
        [(from, to + shift, cost), (from + half, to + half - shift, cost)]
    });
    let goals: Vec<_> = graph.goals.iter().flat_map(|&goal| [goal, goal + half]).collect();
    // The last node has a place even if no edge names it.
    let mut double =
        Graph::new(edges.chain([half - 1, 2 * half - 1].map(|it| (2 * half, it, 1))), &goals);
    (double.shape, double.half) = (graph.shape, Some(half));
    if graph.shape == Shape::Undirected {
        double.shape = Shape::Directed;
    }
    double
}

fn with_promises(graph: &Graph, seed: u64) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut graph = if random.bool() { mirrored(graph, &mut random) } else { graph.clone() };
    graph.dead_ends =
        graph.costs_to_goal().iter().map(|cost| cost.is_none() && random.bool()).collect();
    graph.knows_inverses = true;
    with_random_bounds(graph, seed)
}

fn assert_beam_claims(space: &impl Subject<State = u64>, least: Option<u64>, width: usize) {
    let bound = |node: &u64| space.bound(node);
    match Search::new(space).beam(&bound, width).verdict {
        Verdict::Solved(found) => {
            assert_eq!(
                tremaux::replay(space, &found.moves)
                    .map(|(last, cost)| (space.is_goal(&last), cost)),
                Ok((true, found.cost))
            );
            assert!(!found.optimal || Some(found.cost) == least);
        }
        Verdict::Unsolvable => assert_eq!(least, None),
        Verdict::Stopped { reason, lower_bound } => {
            assert_eq!(reason, StopReason::Width);
            assert!(least.is_none_or(|least| lower_bound <= least));
        }
    }
}

fn assert_starts_agree(space: &impl Subject<State = u64>, graph: &Graph, starts: &[u64]) {
    let least_of = |graph: &Graph| {
        starts.iter().filter_map(|&start| graph.costs_to_goal()[start as usize]).min()
    };
    let least = least_of(graph);
    let fewest = least_of(&graph.with_unit_costs());
    let search = Search::new(space).starts(starts.iter().copied());
    for way in every_way() {
        let outcome = way.search(space, search.clone());
        assert_eq!(outcome.is_unsolvable(), least.is_none(), "{way:?}");
        let Some(found) = outcome.solution() else { continue };
        assert!(starts.contains(&search.path(found)[0]), "{way:?}");
        assert!(!way.strategy.finds_least_cost() || found.optimal, "{way:?}");
        assert!(!found.optimal || Some(found.cost) == least, "{way:?}");
        assert!(
            !way.strategy.finds_fewest_moves() || Some(found.moves.len() as u64) == fewest,
            "{way:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn pruning_changes_no_answer(graph in graphs(), seed: u64, depth in prop::option::of(0..5_usize)) {
        let limits = depth.map_or_else(Limits::new, |depth| Limits::new().depth(depth));
        let unit = with_promises(&graph.with_unit_costs(), seed);
        check(&Unweighted(unit.clone()), &unit, &limits, depth, depth.is_some());
        let weighted = with_promises(&graph, seed);
        check(&Weighted(weighted.clone()), &weighted, &limits, depth, depth.is_some());
    }

    #[test]
    fn pruning_changes_no_count(graph in graphs(), seed: u64) {
        let space = Weighted(with_promises(&graph, seed));
        let counts = |search: Search<'_, _>| {
            let listed = search.each_shortest(|_| std::ops::ControlFlow::Continue(()));
            [search.count(), listed, search.count_all(), search.count_cheapest(&|&node: &u64| space.bound(&node))]
                .map(|count| (count.solutions, count.stopped))
        };
        prop_assert_eq!(counts(Search::new(&space)), counts(Search::new(&space).prune(false)));
    }

    #[test]
    fn a_narrow_beam_claims_only_what_is_true(graph in graphs(), seed: u64, width in 0..3_usize) {
        let unit = with_promises(&graph.with_unit_costs(), seed);
        assert_beam_claims(&Unweighted(unit.clone()), unit.costs_to_goal()[0], width);
        let weighted = with_promises(&graph, seed);
        assert_beam_claims(&Weighted(weighted.clone()), weighted.costs_to_goal()[0], width);
    }

    #[test]
    fn several_starts_give_the_best_of_them(graph in graphs(), seed: u64, starts in prop::collection::vec(0..10_u64, 0..4)) {
        let starts: Vec<_> = starts.iter().map(|start| start % graph.bounds.len() as u64).collect();
        let unit = with_promises(&graph.with_unit_costs(), seed);
        assert_starts_agree(&Unweighted(unit.clone()), &unit, &starts);
        let weighted = with_promises(&graph, seed);
        assert_starts_agree(&Weighted(weighted.clone()), &weighted, &starts);
    }
}
