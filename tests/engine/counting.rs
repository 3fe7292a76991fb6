//! Counts and lists of solutions, against plain recursion.

use std::ops::ControlFlow;

use proptest::prelude::*;
use tremaux::{Count, Limits, Search, Shape, StateSpace, StopReason, from_fn};

use crate::{
    graphs::{graphs, seeded},
    spaces::Unweighted,
};

/// Every path to a goal that repeats no state, in move order.
fn by_recursion(space: &Unweighted, visited: &mut Vec<u64>) -> Vec<Vec<usize>> {
    let node = visited[visited.len() - 1];
    let mut paths = Vec::new();
    if space.is_goal(&node) {
        return vec![Vec::new()];
    }
    space.successors(&node, |step, child| {
        if !visited.contains(&child) {
            visited.push(child);
            paths.extend(
                by_recursion(space, visited).into_iter().map(|rest| [vec![step], rest].concat()),
            );
            visited.pop();
        }
    });
    paths
}

fn listed(
    list: impl FnOnce(&mut dyn FnMut(&[usize]) -> ControlFlow<()>) -> Count,
) -> Vec<Vec<usize>> {
    let mut paths = Vec::new();
    let count = list(&mut |moves| {
        paths.push(moves.to_vec());
        ControlFlow::Continue(())
    });
    assert_eq!((count.solutions, count.stopped), (paths.len().into(), None));
    paths
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn solutions_match_recursion(graph in graphs(), enough in 1..4_usize) {
        let space = Unweighted(graph);
        let all = by_recursion(&space, &mut vec![0]);
        let fewest = all.iter().map(Vec::len).min();
        let shortest: Vec<_> = all.iter().filter(|path| Some(path.len()) == fewest).cloned().collect();
        for search in [Search::new(&space).packed(), Search::new(&space).packed().in_place()] {
            prop_assert_eq!(&listed(|visit| search.each_solution(|found| visit(found))), &all);
            prop_assert_eq!(&listed(|visit| search.each_shortest(|found| visit(found))), &shortest);
            let count = search.count();
            let capped = search.count_up_to(enough as u64);
            prop_assert_eq!((count.solutions, count.stopped), (shortest.len().into(), None));
            prop_assert_eq!(capped.solutions, shortest.len().min(enough).into());
            prop_assert_eq!(capped.stopped, (shortest.len() >= enough).then_some(StopReason::Solutions));
        }
    }
}

#[test]
fn a_count_is_exact_past_any_machine_word() {
    let ladder =
        from_fn((0, 0), |&(rung, _)| [(rung + 1, 0), (rung + 1, 1)], |&(rung, _)| rung == 200);
    assert_eq!(Search::new(&ladder).count().solutions, num_bigint::BigUint::from(2_u8).pow(200));
}

#[test]
fn a_visitor_can_stop_the_list() {
    let grid = from_fn((0, 0), |&(x, y)| [(x + 1, y), (x, y + 1)], |&at| at == (9, 9));
    let count = Search::new(&grid).each_shortest(|_| ControlFlow::Break(()));
    assert_eq!((count.solutions, count.stopped), (1_u8.into(), Some(StopReason::Cancelled)));
}

/// A tree with so many moves at each depth. Every seventh leaf, by its number, is a goal.
struct Fan(&'static [u64]);

impl StateSpace for Fan {
    type State = (usize, u64);
    type Move = u64;

    fn start(&self) -> (usize, u64) {
        (0, 0)
    }

    fn is_goal(&self, &(depth, number): &(usize, u64)) -> bool {
        depth == self.0.len() && number % 7 == 0
    }

    fn successors(&self, &(depth, number): &(usize, u64), mut emit: impl FnMut(u64, (usize, u64))) {
        let moves = self.0.get(depth).copied().unwrap_or(0);
        (0..moves).for_each(|step| emit(step, (depth + 1, number * moves + step)));
    }

    fn shape(&self) -> Shape {
        Shape::Tree
    }

    fn solution_length(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

#[test]
fn a_tree_is_counted_with_room_for_few_states_of_each_depth() {
    let count = |moves, nodes| {
        let limits = Limits::new().memory(2 << 20).nodes(nodes);
        Search::new(&Fan(moves)).limits(limits).count()
    };
    let whole = count(&[2_048, 3, 1, 50, 5], u64::MAX);
    assert_eq!(whole.solutions, (2_048_u64 * 3 * 50 * 5).div_ceil(7).into());
    // The children of a whole layer would not fit, nor would one state's leaves.
    assert_eq!(count(&[2_048, 64, 10_000, 1], 100_000).stopped, Some(StopReason::Nodes));
    assert_eq!(count(&[2_048, 1, 1_000_000], 10).stopped, Some(StopReason::Nodes));
}
