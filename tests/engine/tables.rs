//! Perimeters, tables for unit costs, and tables on demand.

use std::{fs, ops::ControlFlow, path::Path, time::Duration};

use proptest::prelude::*;
use tremaux::{
    Backward, Heuristic, Limits, Search, StateSpace, StopReason,
    heuristic::{Coordinate, NO_SOLUTION, Tables, max_of, sum, sum_of},
    plugin::{Input, Instance, Options, Request},
};
use tremaux_puzzles::tiles::{self, Goal, Tiles, pattern_databases};

use crate::{
    graphs::{graphs, seeded},
    spaces::Unweighted,
};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_coordinates_table_holds_what_petgraph_finds(graph in graphs()) {
        let space = Unweighted(graph.with_unit_costs());
        let before = |node: u32| {
            space.0.edges.iter().filter(move |edge| edge.1 == u64::from(node)).map(|edge| edge.0 as u32)
        };
        let count = graph.bounds.len() as u32;
        let goals = graph.goals.iter().map(|&it| it as u32);
        let mut nodes = Coordinate::new(&space, "graph", count, goals, |&node| node as u32, before);
        if graph.shape == tremaux::Shape::Undirected {
            nodes = nodes.undirected();
        }
        let expected = Vec::from_iter(space.0.costs_to_goal().iter().map(|it| it.unwrap_or(255) as u8));
        prop_assert_eq!(Tables::new().pattern_db(nodes).unwrap().distances().to_vec(), expected);
    }

    #[test]
    fn a_perimeter_of_any_size_never_overestimates(graph in graphs(), bytes in 0..4_000_usize) {
        let space = Unweighted(graph.with_unit_costs());
        let perimeter = Tables::new().perimeter_of(&space, bytes).unwrap();
        for (node, cost) in (0..).zip(space.0.costs_to_goal()) {
            prop_assert!(perimeter.estimate(&space, &node).0 <= cost.unwrap_or(NO_SOLUTION));
        }
    }
}

/// Each state of a board with its distance, by a plain search from the goal.
fn distances(puzzle: &Tiles) -> Vec<(tiles::Board<u64>, u64)> {
    let mut all = Vec::new();
    let mut seen = std::collections::HashSet::new();
    puzzle.goals(|goal| all.push((goal, 0)));
    seen.insert(all[0].0);
    for next in 0.. {
        let Some(&(board, distance)) = all.get(next) else { break };
        puzzle.successors(&board, |_, child| {
            all.extend(seen.insert(child).then_some((child, distance + 1)))
        });
    }
    all
}

fn two_by_four() -> Tiles {
    Tiles::new(4, &[1, 2, 3, 4, 5, 6, 7, 0], Goal::BlankLast).unwrap()
}

#[test]
fn a_perimeter_is_nearly_exact_within_its_depth() {
    let puzzle = two_by_four();
    let mut last_depth = 0;
    let all = distances(&puzzle);
    for bytes in [1 << 10, 1 << 13, 1 << 23] {
        let [one, three] = [1, 3].map(|threads| {
            Tables::new()
                .limits(Limits::new().threads(threads))
                .perimeter_of(&puzzle, bytes)
                .unwrap()
        });
        let mut near = 0;
        let mut exact = 0;
        for (board, distance) in &all {
            let estimate = one.estimate(&puzzle, board).0;
            assert!(estimate <= *distance && estimate == three.estimate(&puzzle, board).0);
            near += usize::from(*distance <= one.depth());
            exact += usize::from(*distance <= one.depth() && estimate == *distance);
        }
        assert!(one.depth() > last_depth && 2 * exact > near, "{one:?}: {exact} of {near}");
        last_depth = one.depth();
    }
    assert_eq!(last_depth, 36);
}

#[test]
fn a_whole_perimeter_knows_the_states_with_no_solution() {
    let swapped = Tiles::<u64>::new(4, &[2, 1, 3, 4, 5, 6, 7, 0], Goal::BlankLast).unwrap();
    let perimeter = Tables::new().perimeter_of(&swapped, 1 << 23).unwrap();
    let search = Search::new(&swapped).prune(false).limits(Limits::new().nodes(10));
    assert!(search.idastar(&perimeter).is_unsolvable());
}

/// Stopped at once, the perimeter can only have come from the file.
#[test]
fn a_perimeter_in_format_1_opens() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/table-format-1");
    let puzzle = two_by_four();
    let stopped = Tables::new().limits(Limits::new().time(Duration::ZERO));
    assert_eq!(stopped.perimeter_of(&puzzle, 2_048).err(), Some(StopReason::Time));
    let perimeter = stopped.cache_in(folder).perimeter_of(&puzzle, 2_048).unwrap();
    let fresh = Tables::new().perimeter_of(&puzzle, 2_048).unwrap();
    for (board, _) in distances(&puzzle) {
        assert_eq!(perimeter.estimate(&puzzle, &board), fresh.estimate(&puzzle, &board));
    }
}

#[test]
fn the_tiles_tables_never_overestimate_and_beat_manhattan_distance() {
    for (columns, goal) in [(4, &[1, 2, 3, 4, 5, 6, 7, 0][..]), (2, &[1, 2, 0, 3, 4, 5, 6, 7])] {
        let puzzle = Tiles::<u64>::with_goal(columns, goal, goal).unwrap();
        let tables = pattern_databases::<u64, 4>(&puzzle, &Tables::new()).unwrap();
        let manhattan = tiles::Manhattan::new(&puzzle);
        let mut gain = 0;
        for (board, distance) in distances(&puzzle) {
            let estimate = tables.estimate(&puzzle, &board).0;
            let plain = manhattan.estimate(&puzzle, &board).0;
            assert!((plain..=distance).contains(&estimate));
            gain += estimate - plain;
        }
        assert!(gain > 3 * 20_160);
    }
}

#[test]
fn tiles_with_no_table_count_their_distances() {
    let puzzle = Tiles::<u64>::new(3, &[8, 6, 7, 2, 5, 4, 3, 0, 1], Goal::BlankLast).unwrap();
    let search = Search::new(&puzzle);
    let none = pattern_databases::<_, 0>(&puzzle, &Tables::new());
    let none = none.unwrap();
    let manhattan = tiles::Manhattan::new(&puzzle);
    assert_eq!(none.estimate(&puzzle, &puzzle.start()).0, 21);
    assert_eq!(search.idastar(&none).verdict, search.idastar(&manhattan).verdict);
}

#[test]
fn lists_combine_and_stop_at_the_bound() {
    let space = tremaux::from_fn(0_u8, |_| [1], |_| false);
    let parts = |values: &[u64]| Vec::from_iter(values.iter().map(|&value| move |_: &u8| value));
    assert_eq!(max_of(parts(&[3, 9, 5])).estimate(&space, &0).0, 9);
    assert_eq!(max_of(parts(&[3, 5, 9])).update_within(&space, &(), &1, &1, 4).0, 5);
    assert_eq!(sum_of(parts(&[3, 9, 5])).estimate(&space, &0).0, 17);
    assert_eq!(sum_of(parts(&[])).estimate(&space, &0).0, 0);
    assert_eq!(sum_of(parts(&[1, NO_SOLUTION])).estimate(&space, &0).0, NO_SOLUTION);
    assert_eq!(sum([|_: &u8| u64::MAX - 1; 2]).estimate(&space, &0).0, NO_SOLUTION - 1);
}

/// Instances 79 and 12 of Korf (1985), which take 42 and 45 moves.
const KORF: [&str; 2] =
    ["0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15", "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15"];

fn board(text: &str) -> Instance {
    let options = Options::new().with("goal", "blank-first");
    Input::new(text).instances(&tiles::Plugin, &options).next().unwrap().unwrap()
}

#[test]
fn tables_come_as_the_search_earns_them_and_change_no_answer() {
    let folder = tempfile::tempdir().unwrap();
    let files =
        || fs::read_dir(folder.path()).unwrap().flatten().map(|it| it.metadata().unwrap().len());
    let request = || Request::new().tables(Tables::new().cache_in(folder.path()));
    let solve = |text, request: Request| {
        let instance = board(text);
        let answer = instance.solve(&request).unwrap();
        (answer.moves().unwrap(), answer.outcome().stats.expanded)
    };
    let weighted = solve(KORF[0], Request::new().parameter("weight", 1.5));
    solve("1 2 0 3 4 5 6 7 8 9 10 11 12 13 14 15", request());
    assert!(files().sum::<u64>() < 1_000, "a nearly solved board needs no table");

    let cold = solve(KORF[0], request());
    let warm = solve(KORF[0], request());
    assert!((1 << 16..1 << 24).contains(&files().max().unwrap()));
    assert!(cold.0 == warm.0 && warm.1 < cold.1, "{cold:?} {warm:?}");
    assert_eq!(cold.0, solve(KORF[0], Request::new().heuristic("manhattan").prune(false)).0);
    assert_eq!(solve(KORF[0], request().parameter("weight", 1.5)), weighted);
}

#[test]
fn the_node_limit_covers_every_stage() {
    let instance = board("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3");
    let request = Request::new().limits(Limits::new().nodes(300_000).threads(1));
    let answer = instance.solve(&request).unwrap();
    let outcome = answer.outcome();
    assert_eq!((outcome.stop_reason(), outcome.stats.expanded), (Some(StopReason::Nodes), 300_000));
    assert!((43..=57).contains(&outcome.lower_bound().unwrap()));
}

#[test]
fn counts_under_a_heuristic_are_those_without() {
    // The square board is counted depth-first, and the narrow one by layers.
    for text in ["8 0 6 5 4 7 2 3 1", "7 6 5 4 / 3 2 1 0"] {
        let instance = board(text);
        let request = Request::new();
        let tiles = Vec::from_iter(text.split(' ').filter_map(|word| word.parse().ok()));
        let puzzle =
            Tiles::<u64>::new(if tiles.len() == 9 { 3 } else { 4 }, &tiles, Goal::BlankFirst)
                .unwrap();
        let mut expected = Vec::new();
        let mut listed = Vec::new();
        let blind = Search::new(&puzzle).each_shortest(|moves| {
            expected.push(Vec::from_iter(moves.iter().map(|it| it.tile().to_string())));
            ControlFlow::Continue(())
        });
        let _ = instance.each_solution(&request, |answer| {
            listed.push(answer.moves().unwrap());
            ControlFlow::Continue(())
        });
        assert!(expected.len() > 1 && listed == expected, "{text}");
        let count = instance.count(&request, None).unwrap();
        assert_eq!((count.solutions, count.stopped), (blind.solutions, None));
        let some = instance.count(&request.heuristic("perimeter"), Some(2)).unwrap();
        assert_eq!((some.solutions, some.stopped), (2_u8.into(), Some(StopReason::Solutions)));
    }
    let request = Request::new().limits(Limits::new().memory(16 << 20));
    assert_eq!(board(KORF[1]).count(&request, None).unwrap().solutions, 1_u8.into());
}
