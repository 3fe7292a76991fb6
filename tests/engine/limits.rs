//! An endless space under each limit: stopped for that reason, and never unsolvable.

use std::{ops::ControlFlow, sync::mpsc, thread, time::Duration};

use tremaux::{Cancel, Limits, Search, StopReason};

use crate::{
    spaces::Sums,
    strategies::{Strategy, every_way},
};

/// Runs every strategy and question, and returns what each expanded.
fn assert_all_stop(space: &Sums, limits: &Limits, reason: StopReason) -> Vec<u64> {
    let search = Search::new(space).limits(limits.clone());
    let go_on = |_: &tremaux::Solution<usize>| ControlFlow::Continue(());
    let censuses =
        [search.explore(), search.clone().packed().explore()].map(|it| (it.stopped, it.stats));
    let counts = [search.count(), search.each_shortest(go_on), search.each_solution(go_on)]
        .map(|it| (it.stopped, it.stats));
    let analysis = search.analyze();
    let questions =
        censuses.into_iter().chain(counts).chain([(analysis.graph.err(), analysis.stats)]);
    let questions = questions.enumerate().map(|(index, it)| (format!("question {index}"), it));
    let strategies = every_way().map(|way| {
        let outcome = way.solve(space, limits.clone());
        (format!("{way:?}"), (outcome.stop_reason(), outcome.stats))
    });
    let check = |(what, (stopped, stats)): (String, (_, tremaux::Stats))| {
        assert_eq!(stopped, Some(reason), "{what}");
        stats.expanded
    };
    strategies.chain(questions).map(check).collect()
}

#[test]
fn the_time_limit_stops() {
    for time in [Duration::ZERO, Duration::from_millis(10)] {
        assert_all_stop(&Sums::endless(8), &Limits::new().time(time), StopReason::Time);
    }
}

#[test]
fn the_node_limit_is_never_passed() {
    for (nodes, threads) in [(0, 1), (1, 1), (30_000, 1), (30_000, 3)] {
        let limits = Limits::new().nodes(nodes).threads(threads);
        let expanded = assert_all_stop(&Sums::endless(8), &limits, StopReason::Nodes);
        assert!(
            expanded.iter().all(|count| (nodes - nodes / 10..=nodes).contains(count)),
            "{expanded:?}"
        );
    }
}

#[test]
fn the_depth_limit_stops_with_the_next_depth_as_its_bound() {
    for depth in [0, 1, 5] {
        let space = Sums::endless(3);
        let limits = Limits::new().depth(depth);
        assert_all_stop(&space, &limits, StopReason::Depth);
        for way in every_way()
            .filter(|way| way.strategy.finds_fewest_moves() || way.strategy.finds_least_cost())
        {
            if way.strategy == Strategy::Bae {
                // It sees the limit only when one side reaches it, by when it may have proven more.
                let bound = way.solve(&space, limits.clone()).lower_bound().unwrap();
                assert!(bound >= depth as u64, "{way:?}: {bound}");
                continue;
            }
            assert_eq!(
                way.solve(&space, limits.clone()).lower_bound(),
                Some(depth as u64 + 1),
                "{way:?}"
            );
        }
    }
}

#[test]
fn a_cancelled_handle_stops_later_searches() {
    let cancel = Cancel::new();
    cancel.cancel();
    assert_all_stop(&Sums::endless(8), &Limits::new().cancelled_by(&cancel), StopReason::Cancelled);
}

#[test]
fn another_thread_can_cancel_on_seeing_progress() {
    let space = Sums::endless(8);
    thread::scope(|scope| {
        for way in every_way() {
            let cancel = Cancel::new();
            let (report, reports) = mpsc::channel();
            let search = Search::new(&space).limits(Limits::new().cancelled_by(&cancel));
            scope.spawn(move || {
                reports.recv().expect("a progress report");
                cancel.cancel();
            });
            let outcome =
                way.search(&space, search.on_progress(move |progress| _ = report.send(*progress)));
            assert_eq!(outcome.stop_reason(), Some(StopReason::Cancelled), "{way:?}");
        }
    });
}

#[test]
fn a_depth_limit_that_cuts_nothing_costs_backtracking_nothing() {
    use tremaux_puzzles::tiles::{Goal, Tiles};
    let puzzle = Tiles::<u64>::new(3, &[4, 1, 3, 7, 2, 6, 0, 5, 8], Goal::BlankLast).unwrap();
    let free = Search::new(&puzzle).backtracking();
    let limited = Search::new(&puzzle).limits(Limits::new().depth(200_000)).backtracking();
    assert_eq!((limited.verdict, limited.stats.expanded), (free.verdict, free.stats.expanded));
}
