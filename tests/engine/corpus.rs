//! Every strategy and heuristic on every puzzle's examples, with pruning on and off.

use tremaux::{
    Limits, StopReason, Verdict,
    plugin::{Input, Instance, Options, Request},
};
use tremaux_puzzles::ALL;

/// Without pruning, some blind searches of these examples are beyond a quick test.
const MOST_NODES: u64 = 300_000;

fn requests(instance: &Instance) -> Vec<(String, Request)> {
    let mut requests = Vec::new();
    for info in instance.strategy_table() {
        let strategy = info.name;
        let request = Request::new().strategy(strategy);
        if info.uses_heuristic() {
            let guided = |name| (format!("{strategy} {name}"), request.clone().heuristic(name));
            requests.extend(instance.heuristics().into_iter().map(guided));
        } else {
            requests.push((strategy.to_owned(), request));
        }
    }
    requests
}

#[test]
fn all_strategies_agree_on_every_example() {
    let options = Options::new();
    for (puzzle, &text) in
        ALL.iter().flat_map(|&it| it.examples().iter().map(move |text| (it, text)))
    {
        let instance = Input::new(text).instances(puzzle, &options).next().unwrap().unwrap();
        let reference = instance.solve(&Request::new().strategy("dijkstra")).unwrap();
        let least = reference.outcome().solution().map(|solution| solution.cost);
        for ((name, request), prunes) in
            requests(&instance).iter().flat_map(|it| [(it, true), (it, false)])
        {
            let what = format!("{} `{text}`, {name}, pruning {prunes}", puzzle.name());
            let limits = if prunes { Limits::new() } else { Limits::new().nodes(MOST_NODES) };
            let answer =
                instance.solve(&request.clone().prune(prunes).limits(limits)).expect(&what);
            match &answer.outcome().verdict {
                Verdict::Solved(solution) if solution.optimal => {
                    assert_eq!(Some(solution.cost), least, "{what}")
                }
                Verdict::Solved(solution) => {
                    let has_costs = solution.cost != solution.moves.len() as u64;
                    let counts_moves = has_costs && ["bfs", "iddfs"].contains(&name.as_str());
                    assert!(
                        counts_moves
                            || name == "backtracking"
                            || ["beam", "greedy", "anytime"].iter().any(|it| name.starts_with(it))
                            || name.starts_with("bae")
                                && ["pdb", "perimeter", "cosets"]
                                    .iter()
                                    .any(|it| name.ends_with(it)),
                        "{what}"
                    );
                    assert!(least.is_some_and(|least| least <= solution.cost), "{what}");
                }
                Verdict::Unsolvable => assert_eq!(least, None, "{what}"),
                Verdict::Stopped { reason, lower_bound } => {
                    assert!(matches!(reason, StopReason::Nodes | StopReason::Width), "{what}");
                    assert!(least.is_none_or(|least| *lower_bound <= least), "{what}");
                }
            }
        }
    }
}
