//! Strategies on the erased space, as plugins run them: the built-in ones, and some from outside.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use proptest::prelude::*;
use tremaux::{
    Heuristic, Limits, Search, Solution, StateSpace, StopReason, Verdict,
    heuristic::{Zero, consistent},
    mode::{Mode, Shareable},
    plugin::{
        self, AnyStrategy, Input, Instance, Law, Notation, Options, Puzzle, Request, WithStrategies,
    },
    strategy::{Context, Strategy, StrategyInfo, TreeNode},
};

use crate::{
    graphs::{graphs, seeded},
    spaces::{Graph, Unweighted, Weighted},
};

impl Notation for Weighted {
    fn move_text(&self, step: &Self::Move) -> String {
        format!("{step:?}")
    }
    fn state_text(&self, state: &u64) -> String {
        state.to_string()
    }
    fn instance_text(&self, _: &u64) -> Option<String> {
        None
    }
}

impl Notation for Unweighted {
    fn move_text(&self, step: &Self::Move) -> String {
        format!("{step:?}")
    }
    fn state_text(&self, state: &u64) -> String {
        state.to_string()
    }
    fn instance_text(&self, _: &u64) -> Option<String> {
        None
    }
}

/// The true costs to a goal and from the start, each cut off at some height: both are consistent.
fn estimates(graph: &Graph, heights: [u64; 2]) -> [Vec<u64>; 2] {
    let reversed = Graph::new(graph.edges.iter().map(|&(from, to, cost)| (to, from, cost)), &[0]);
    let cut = |costs: Vec<Option<u64>>, height: u64| {
        (0..32)
            .map(|node| costs.get(node).copied().flatten().unwrap_or(height).min(height))
            .collect()
    };
    [cut(graph.costs_to_goal(), heights[0]), cut(reversed.costs_to_goal(), heights[1])]
}

macro_rules! register {
    ($space:expr, $estimates:expr) => {{
        let [to_goal, to_start] = $estimates;
        let look_up = |costs: &Vec<u64>| {
            let costs = costs.clone();
            Ok(consistent(move |&node: &u64| costs[node as usize]))
        };
        Instance::packed($space)
            .backward()
            .heuristic("cut", move |_, _| look_up(&to_goal))
            .heuristic_to_start(move |_, _| look_up(&to_start))
            .build()
    }};
}

fn check(instance: &Instance, least: Option<u64>, limits: Option<&Limits>) {
    let always_optimal = ["dijkstra", "bidirectional", "astar", "idastar", "bae", "bts", "anytime"];
    for info in instance.strategy_table() {
        for heuristic in if info.uses_heuristic() { &["cut", "none"][..] } else { &["none"] } {
            let request = Request::new().strategy(info.name).heuristic(heuristic);
            let answer =
                instance.solve(&request.limits(limits.cloned().unwrap_or_default())).unwrap();
            let what = format!("{} with {heuristic}", info.name);
            match &answer.outcome().verdict {
                Verdict::Solved(found) if found.optimal => {
                    assert_eq!(Some(found.cost), least, "{what}")
                }
                Verdict::Solved(_) => {
                    assert!(limits.is_some() || !always_optimal.contains(&info.name), "{what}")
                }
                Verdict::Unsolvable => assert_eq!(least, None, "{what}"),
                Verdict::Stopped { lower_bound, .. } => {
                    assert!(
                        limits.is_some() && least.is_none_or(|least| *lower_bound <= least),
                        "{what}"
                    );
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_strategy_of_a_plugin_agrees_with_petgraph(
        graph in graphs(),
        heights in [0..12_u64, 0..12_u64],
        limit in 0..6_usize,
    ) {
        let unit = graph.with_unit_costs();
        let instances = [
            (register!(Weighted(graph.clone()), estimates(&graph, heights)), graph.costs_to_goal()[0]),
            (register!(Unweighted(unit.clone()), estimates(&unit, heights)), unit.costs_to_goal()[0]),
        ];
        let limits = [Limits::new().depth(limit), Limits::new().nodes(2 * limit as u64), Limits::new().memory(300 * limit)];
        for (instance, least) in &instances {
            check(instance, *least, None);
            limits.iter().for_each(|limits| check(instance, *least, Some(limits)));
        }
    }
}

#[test]
fn a_false_claim_of_consistency_breaks_a_law() {
    let line = Graph::new([(0, 1, 1), (1, 2, 1), (2, 3, 1)], &[3]);
    let broken = |to_goal: [u64; 4], to_start: [u64; 4]| {
        let instance = register!(Weighted(line.clone()), [to_goal.to_vec(), to_start.to_vec()]);
        let report = instance.check(&Request::new()).to_string();
        let is_broken = |law: &Law| {
            report.lines().any(|line| line.starts_with(law.name()) && line.contains("BROKEN"))
        };
        Vec::from_iter([Law::Admissible, Law::Consistent].into_iter().filter(is_broken))
    };
    assert_eq!(broken([3, 2, 1, 0], [0, 1, 2, 3]), []);
    assert_eq!(broken([3, 0, 1, 0], [0, 1, 2, 3]), [Law::Consistent]);
    assert_eq!(broken([3, 2, 1, 0], [0, 1, 0, 3]), [Law::Consistent]);
    assert_eq!(broken([3, 2, 1, 0], [1, 2, 3, 4]), [Law::Admissible]);
}

/// IDA* by recursion, for unit costs. Its threads share out the children of the start.
struct Recursive;

fn descend<S: StateSpace, H: Heuristic<S>>(
    context: &Context<'_, S, impl Mode<S>>,
    heuristic: &H,
    meter: &mut tremaux::Meter<'_>,
    node: &TreeNode<S, H>,
    bound: u64,
) -> Result<Option<Vec<S::Move>>, StopReason> {
    if node.total() > bound {
        return Ok(None);
    }
    let mut found = Ok(context.space().is_goal(&node.state).then(Vec::new));
    meter.expand()?;
    context.children(heuristic, node, |child| {
        if let Ok(None) = found {
            found = descend(context, heuristic, meter, &child, bound);
        }
    });
    Ok(found?.map(|rest| node.step.iter().cloned().chain(rest).collect()))
}

impl Strategy for Recursive {
    const INFO: StrategyInfo =
        StrategyInfo::new("recursive", "IDA*").depth_first().parallel().fixed_answer();

    fn solve<S: StateSpace>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &impl Heuristic<S>,
    ) -> Result<Verdict<S::Move>, StopReason> {
        let root = context.root(heuristic, context.space().start());
        let mut bound = root.total();
        loop {
            if let Some(moves) = descend(context, heuristic, &mut context.meter(), &root, bound)? {
                return Ok(Verdict::Solved(Solution::new(moves, bound, true)));
            }
            bound += 1;
        }
    }

    fn solve_threaded<S: Shareable>(
        context: &Context<'_, S, impl Mode<S>>,
        heuristic: &(impl Heuristic<S, Memo: Send + Sync> + Sync),
    ) -> Result<Verdict<S::Move>, StopReason> {
        let mut children = Vec::new();
        context.children(heuristic, &context.root(heuristic, context.space().start()), |child| {
            children.push(child)
        });
        for bound in 1.. {
            let next = AtomicUsize::new(0);
            let found = context.in_parallel(|context| {
                loop {
                    let index = next.fetch_add(1, Relaxed);
                    let Some(child) = children.get(index) else { return Ok(None) };
                    if let Some(moves) =
                        descend(context, heuristic, &mut context.meter(), child, bound)?
                    {
                        return Ok(Some((index, moves)));
                    }
                }
            })?;
            if let Some((_, moves)) = found.into_iter().flatten().min_by_key(|found| found.0) {
                return Ok(Verdict::Solved(Solution::new(moves, bound, true)));
            }
        }
        unreachable!("a limit ends the search first")
    }
}

fn read(puzzle: &dyn Puzzle, text: &str) -> Instance {
    let puzzle = WithStrategies::new(puzzle, &[AnyStrategy::of::<Recursive>()]);
    Input::new(text).instances(&puzzle, &Options::new()).next().unwrap().unwrap()
}

#[test]
fn a_depth_first_strategy_has_pruning_threads_and_no_table() {
    let board = read(&tremaux_puzzles::tiles::Plugin, "8 6 7 2 5 4 3 0 1");
    let request = Request::new().heuristic("manhattan");
    let ours = board.solve(&request.clone().strategy("idastar")).unwrap();
    let solve = |prunes, limits| {
        board.solve(&request.clone().strategy("recursive").prune(prunes).limits(limits)).unwrap()
    };
    for threads in [1, 3] {
        let theirs = solve(true, Limits::new().threads(threads));
        assert_eq!(theirs.moves(), ours.moves());
    }
    let stats = |prunes| solve(prunes, Limits::new().threads(1)).outcome().stats;
    assert!(stats(true).expanded < stats(false).expanded);
    assert_eq!(stats(false).peak_bytes, 0);

    let stopped = solve(true, Limits::new().threads(3).nodes(500));
    assert_eq!(stopped.outcome().stop_reason(), Some(StopReason::Nodes));
    assert!(stopped.outcome().stats.expanded <= 500);
}

#[test]
fn the_library_runs_a_strategy_on_one_thread_or_several() {
    let space = tremaux::from_fn(1_u32, |&n| [n + 1, n * 3], |&n| n == 100);
    let search = Search::new(&space);
    assert_eq!(search.solve::<Recursive>(&Zero, &[]).unwrap().verdict, search.iddfs().verdict);
    assert_eq!(
        search.solve_threaded::<Recursive>(&Zero, &[]).unwrap().verdict,
        search.iddfs().verdict
    );
}

#[test]
fn no_heuristic_is_a_baseline_on_any_puzzle() {
    let stairs = plugin::from_fn("stairs", "Climb", &["9"], |input| {
        let top: u8 = input.number(0..=99, "a stair")?;
        Ok(Instance::from_fn(0_u8, |&n| [(1, n + 1), (2, n + 2)], move |&n| n == top).build())
    });
    let instance = read(&stairs, "9");
    assert!(instance.solve(&Request::new().strategy("astar")).is_err());
    for strategy in ["astar", "idastar", "bts", "greedy", "beam", "anytime", "recursive"] {
        let answer = instance
            .solve(
                &Request::new()
                    .strategy(strategy)
                    .heuristic("none")
                    .limits(Limits::new().depth(20)),
            )
            .unwrap();
        assert_eq!(answer.heuristic(), Some("none"));
        assert!(strategy == "greedy" || answer.moves().unwrap().len() == 5, "{strategy}");
    }
}

#[test]
fn a_solver_of_the_puzzles_own_is_no_baseline() {
    let cube = read(&tremaux_puzzles::twisty::Plugin, "R U F D L B R2 U");
    let blinded = Request::new().heuristic("none").limits(Limits::new().nodes(10));
    assert_ne!(cube.solve(&blinded).unwrap().strategy(), "phases");
    let refusal = cube.solve(&blinded.strategy("phases")).unwrap_err();
    assert!(refusal.to_string().contains("own solver"), "{refusal}");
}

#[test]
fn bae_gets_a_consistent_heuristic_unasked() {
    let tiles =
        read(&tremaux_puzzles::tiles::Plugin, "1 2 3 4 / 5 6 7 8 / 0 10 11 12 / 9 13 14 15");
    assert_eq!(tiles.heuristics()[0], "pdb");
    let answer = tiles.solve(&Request::new().strategy("bae")).unwrap();
    assert_eq!(answer.heuristic(), Some("manhattan"));
    assert!(answer.outcome().solution().unwrap().optimal);
}

#[test]
fn a_depth_limit_below_the_estimate_ends_the_search_at_once() {
    let tiles = read(&tremaux_puzzles::tiles::Plugin, "8 6 7 / 2 5 4 / 3 0 1");
    for strategy in ["bae", "bts"] {
        let request = Request::new().strategy(strategy).limits(Limits::new().depth(15));
        let answer = tiles.solve(&request).unwrap();
        let outcome = answer.outcome();
        assert_eq!((outcome.stop_reason(), outcome.stats.expanded), (Some(StopReason::Depth), 0));
    }
}

/// From -1 to -4 by single steps, or by one dear jump. The positive numbers are its mirror image.
struct Mirrored;

impl StateSpace for Mirrored {
    type State = i32;
    type Move = i32;
    fn start(&self) -> i32 {
        -1
    }
    fn is_goal(&self, state: &i32) -> bool {
        state.abs() == 4
    }
    fn successors(&self, &state: &i32, mut emit: impl FnMut(i32, i32)) {
        for length in [1, 3].into_iter().filter(|length| state.abs() + length <= 4) {
            emit(length, state + length * state.signum());
        }
    }
    fn cost(&self, _: &i32, &length: &i32) -> impl tremaux::Cost {
        (length * length) as u64
    }
    fn canonicalize(&self, state: i32) -> i32 {
        state.abs()
    }
}

impl tremaux::Backward for Mirrored {
    fn goals(&self, emit: impl FnMut(i32)) {
        [4, -4].into_iter().for_each(emit);
    }
    fn predecessors(&self, &state: &i32, mut emit: impl FnMut(i32, i32)) {
        for length in [1, 3].into_iter().filter(|&length| state.abs() > length) {
            emit(length, state - length * state.signum());
        }
    }
}

#[test]
fn an_estimate_to_the_start_need_not_hold_for_mirror_images() {
    let to_start = consistent(|&state: &i32| u64::try_from(-1 - state).unwrap_or(50));
    let outcome = Search::new(&Mirrored).heuristic_to_start(&to_start).bae(&Zero);
    assert_eq!(outcome.solution().map(|it| (it.cost, it.optimal)), Some((3, true)));
}

#[test]
fn a_lowered_bound_does_not_hide_the_depth_limit() {
    let edges = |&n: &u8| match n {
        0 => vec![(1, 1_u64), (9, 5)],
        1 => vec![(2, 1)],
        2 => vec![(9, 1)],
        _ => vec![],
    };
    let space = tremaux::from_weighted_fn(0_u8, edges, |&n| n == 9);
    let count =
        Search::new(&space).limits(Limits::new().depth(2)).each_rising(&Zero, 6, |_, bound| {
            *bound = 4;
            std::ops::ControlFlow::Continue(())
        });
    assert_eq!(count.stopped, Some(StopReason::Depth), "the path of cost 3 has three moves");
}

#[test]
fn budgeted_search_is_not_quadratic() {
    let corridor = tremaux::from_fn(0_i32, |&n| (n < 2_000).then_some(n + 1), |&n| n == 2_000);
    let search = Search::new(&corridor);
    let budgeted = search.bts(&Zero);
    assert_eq!(budgeted.verdict, search.idastar(&Zero).verdict);
    assert!(budgeted.stats.expanded < 100_000, "{}", budgeted.stats.expanded);
}

#[test]
fn a_short_scramble_is_counted_in_little_memory() {
    let cube = read(&tremaux_puzzles::twisty::Plugin, "R U D F2 L B'");
    let count = cube.count(&Request::new().limits(Limits::new().memory(64 << 20)), None).unwrap();
    assert_eq!((count.solutions, count.stopped), (2_u8.into(), None), "U D, and D U");
}
