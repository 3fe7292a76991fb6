//! Pruning saves work and changes no answer; the visitor lists what brute force does.

use std::{cell::Cell, ops::ControlFlow, path::Path};

use proptest::prelude::*;
use tremaux::{
    Limits, Search, StateSpace, StopReason,
    heuristic::{Tables, Zero},
    pruning::{Automaton, Learnable},
};
use tremaux_puzzles::tiles::{Goal, Manhattan, Tiles};

use crate::{
    deepening::Batched,
    graphs::{graphs, seeded, with_random_bounds},
    spaces::{Graph, Unweighted, Weighted},
    strategies::Subject,
};

/// Four counters, each to be raised to 2. All moves commute.
#[derive(Default)]
struct Counters {
    children: Cell<u64>,
}

impl StateSpace for Counters {
    type State = [u8; 4];
    type Move = usize;

    const LABELS: usize = 4;

    fn start(&self) -> [u8; 4] {
        [0; 4]
    }

    fn is_goal(&self, counters: &[u8; 4]) -> bool {
        *counters == [2; 4]
    }

    fn successors(&self, counters: &[u8; 4], emit: impl FnMut(usize, [u8; 4])) {
        self.successors_where(counters, |_| true, emit);
    }

    fn successors_where(
        &self,
        counters: &[u8; 4],
        wanted: impl Fn(&usize) -> bool,
        mut emit: impl FnMut(usize, [u8; 4]),
    ) {
        for step in (0..4).filter(wanted) {
            self.children.set(self.children.get() + 1);
            emit(step, std::array::from_fn(|it| counters[it] + u8::from(it == step)));
        }
    }

    fn is_dead_end(&self, counters: &[u8; 4]) -> bool {
        counters.iter().any(|&counter| counter > 2)
    }

    fn is_redundant(&self, previous: &usize, next: &usize) -> bool {
        next < previous
    }

    fn move_label(&self, &step: &usize) -> Option<usize> {
        Some(step)
    }
}

impl Learnable for Counters {
    fn representatives(&self, mut emit: impl FnMut([u8; 4])) {
        emit([0; 4]);
    }

    fn longest_sequence(&self) -> usize {
        4
    }

    fn automaton_key(&self) -> String {
        "counters".to_owned()
    }
}

#[test]
fn every_form_of_pruning_leaves_one_order_of_moves_that_commute() {
    let space = Counters::default();
    let written = Automaton::new(4, 0, |&last, next| (next >= last).then_some(next));
    let learned = Tables::new().automaton(&space).unwrap();
    assert_eq!(learned, written);
    let search = Search::new(&space);
    let plain = search.clone().prune(false).iddfs();
    for search in [search.clone(), search.automaton(&learned)] {
        space.children.set(0);
        let pruned = search.iddfs();
        assert_eq!(pruned.solution(), plain.solution());
        assert!(pruned.stats.generated * 20 < plain.stats.generated);
        assert_eq!(space.children.get(), pruned.stats.generated, "a pruned move costs no child");
        // 8! / 2^4
        assert_eq!(search.count().solutions, 2_520_u32.into());
    }
}

/// Below the depth of the goal, every node is made whatever the order of expansion.
#[test]
fn batches_of_labelled_moves_are_pruned_as_single_nodes_are() {
    let space = Counters::default();
    let search = Search::new(&space);
    let [knows_all, knows_two] = [4, 2]
        .map(|labels| Automaton::new(labels, 0, |&last, next| (next >= last).then_some(next)));
    for search in [
        search.clone(),
        search.clone().prune(false),
        search.clone().automaton(&knows_all),
        search.automaton(&knows_two),
    ] {
        assert_eq!(search.idastar(&Batched(Zero)).verdict, search.idastar(&Zero).verdict);
        let search = search.limits(Limits::new().depth(7));
        let batched = search.idastar(&Batched(Zero));
        let single = search.idastar(&Zero);
        assert_eq!(batched.stats.generated, single.stats.generated);
    }
}

#[test]
fn a_learned_automaton_keeps_the_first_solution() {
    let mut random = fastrand::Rng::with_seed(1);
    for (columns, cells) in [(3, 9), (2, 8), (4, 8), (2, 4), (1, 3)] {
        let tables = Tables::new().limits(Limits::new().memory(16 << 20));
        let mut tiles = Vec::from_iter(0..cells);
        let mut with = 0;
        let mut without = 0;
        for _ in 0..20 {
            random.shuffle(&mut tiles);
            let puzzle = Tiles::<u64>::new(columns, &tiles, Goal::BlankLast).unwrap();
            let search = Search::new(&puzzle);
            let manhattan = Manhattan::new(&puzzle);
            let plain = search.idastar(&manhattan);
            let automaton = tables.automaton(&puzzle).unwrap();
            let search = search.automaton(&automaton);
            let pruned = search.idastar(&manhattan);
            assert_eq!(pruned.verdict, plain.verdict);
            assert_eq!(search.idastar(&Batched(manhattan)).verdict, plain.verdict);
            (with, without) = (with + pruned.stats.generated, without + plain.stats.generated);
        }
        assert!(with < without || cells <= 4, "{with} of {without}");
    }
}

/// Half-way round a square of cells, either way, ends at the same board.
#[test]
fn the_shortest_duplicates_of_the_tiles_have_six_moves() {
    let puzzle = Tiles::<u64>::new(3, &[0, 1, 2, 3, 4, 5, 6, 7, 8], Goal::BlankFirst).unwrap();
    let automaton = Tables::new().automaton(&puzzle).unwrap();
    let [up, left, right, down] = [0, 1, 2, 3];
    assert!(automaton.allows(0, &[right, down, left, up, right, down]));
    assert!(automaton.allows(0, &[down, right, up, left, down]));
    assert!(!automaton.allows(0, &[down, right, up, left, down, right]));
    assert!(!automaton.allows(0, &[right, left]) && !automaton.allows(0, &[up]));
}

/// Stopped at once, the automaton can only have come from the file.
#[test]
fn an_automaton_in_format_1_opens() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/table-format-1");
    let tables = Tables::new().limits(Limits::new().memory(1 << 30).time(Default::default()));
    let automaton = tables.cache_in(folder).automaton(&Counters::default()).unwrap();
    assert_eq!(automaton, Automaton::new(4, 0, |&last, next| (next >= last).then_some(next)));
    let tables = Tables::new().limits(Limits::new().time(Default::default()));
    assert_eq!(tables.automaton(&Counters::default()), Err(StopReason::Time));
}

/// Every walk from the start to its first goal within `bound`, cheapest first and then in move order.
fn walks(graph: &Graph, bound: u64) -> Vec<(u64, Vec<usize>)> {
    let mut found = Vec::new();
    let mut open = vec![(0, 0, Vec::new())];
    while let Some((node, cost, moves)) = open.pop() {
        if graph.goals.contains(&node) {
            found.push((cost, moves));
            continue;
        }
        for (edge, &(from, to, price)) in graph.edges.iter().enumerate() {
            if from == node && cost + price <= bound {
                open.push((to, cost + price, [&moves[..], &[edge]].concat()));
            }
        }
    }
    found.sort();
    found
}

fn rising<S: Subject<Move = usize>>(
    space: &S,
    heuristic: &impl tremaux::Heuristic<S>,
    bound: u64,
) -> Vec<(u64, Vec<usize>)> {
    let mut found = Vec::new();
    let count = Search::new(space).each_rising(heuristic, bound, |solution, _| {
        found.push((solution.cost, solution.moves.clone()));
        ControlFlow::Continue(())
    });
    assert_eq!((count.solutions, count.stopped), (found.len().into(), None));
    found
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn solutions_rise_as_brute_force_lists_them(graph in graphs(), seed: u64, bound in 0..5_u64) {
        let space = Unweighted(with_random_bounds(graph.with_unit_costs(), seed));
        let expected = walks(&space.0, bound);
        let estimate = |node: &u64| space.bound(node);
        prop_assert_eq!(&rising(&space, &estimate, bound), &expected);
        prop_assert_eq!(&rising(&space, &Batched(estimate), bound), &expected);

        let forward = graph.edges.iter().copied().filter(|(from, to, _)| from < to);
        let space = Weighted(with_random_bounds(Graph::new(forward, &graph.goals), seed));
        prop_assert_eq!(rising(&space, &|node: &u64| space.bound(node), 3 * bound), walks(&space.0, 3 * bound));
    }
}

#[test]
fn the_visitor_can_end_a_length_early() {
    let space = Counters::default();
    let mut seen = 0;
    let count = Search::new(&space).prune(false).each_rising(&Zero, 99, |solution, bound| {
        (seen, *bound) = (seen + 1, solution.cost - 1);
        ControlFlow::Continue(())
    });
    assert_eq!((seen, count.stopped), (1, None));
}
