//! The laws of heuristics and pattern databases.

use super::{
    Coverage, Law, look_ahead,
    report::{Tested, ensure, guarded},
    run::{CheckRun, share},
    sample::word,
    setting::Setting,
};
use crate::{
    Limits,
    heuristic::{Perimeter, Tables},
    plugin::{
        Instance,
        dyn_heuristic::{DynHeuristic, MadeHeuristic, MadeToStart},
        value::{DynMove, DynState},
    },
};

/// Updates are chained over this many moves, since a wrong memo shows only in a later bound.
const CHAIN: usize = 4;
/// An audit searches the simpler puzzle's moves for each real one, in every table.
const MOST_AUDITED: usize = 2_000;

/// Small tables show the same faults as large ones.
const TABLE_WORK: u64 = 1 << 18;

/// A heuristic, made for a run.
pub(super) struct NamedHeuristic<'a> {
    pub(super) name: &'static str,
    /// `None` if a limit stopped it from being made.
    pub(super) heuristic: Result<Option<Box<dyn MadeHeuristic<'a> + 'a>>, String>,
    /// The same, made with whatever tables earlier instances left under the same keys.
    with_earlier: Option<Box<dyn MadeHeuristic<'a> + 'a>>,
}

/// Tables for a run. Their size depends on nothing but the limits.
pub(super) fn limited(tables: &Tables, setting: &Setting<'_>, limits: &Limits) -> Tables {
    let tables = tables.clone().limits(share(limits, 3)).with_allowance(TABLE_WORK);
    tables.observed_by(setting.request.observer.clone())
}

pub(super) fn make<'a>(
    instance: &'a Instance,
    setting: &Setting<'_>,
    limits: &Limits,
) -> Vec<NamedHeuristic<'a>> {
    let limited = |tables: &Tables| limited(tables, setting, limits);
    let own = match setting.earlier_tables {
        Some(_) => limited(&Tables::new()),
        None => limited(&setting.request.tables),
    };
    let made = instance.heuristics().into_iter().map(|name| {
        let make = |tables: &Tables| guarded(|| instance.typed.make_heuristic(name, tables).ok());
        let heuristic = make(&own);
        let with_earlier = |tables| make(&limited(tables)).ok().flatten();
        NamedHeuristic {
            name,
            heuristic,
            with_earlier: setting.earlier_tables.and_then(with_earlier),
        }
    });
    made.collect()
}

pub(super) fn test(run: &mut CheckRun<'_>, heuristics: &[NamedHeuristic<'_>]) {
    for NamedHeuristic { name, heuristic, with_earlier } in heuristics {
        let heuristic = match heuristic {
            Ok(Some(heuristic)) => heuristic.as_ref(),
            Ok(None) => {
                for law in [Law::Admissible, Law::Updates] {
                    run.report.record(law, Ok(Some(Coverage::Skipped)));
                }
                continue;
            }
            Err(panic) => {
                run.report.record(Law::Admissible, Err(format!("making `{name}`: {panic}")));
                continue;
            }
        };
        run.test(Law::Admissible, |run| admissible(run, name, heuristic));
        if heuristic.is_consistent() {
            run.test(Law::Consistent, |run| consistent(run, name, heuristic));
        }
        run.test(Law::Updates, |run| updates(run, name, heuristic));
        run.test(Law::LookAhead, |run| look_ahead::test(run, name, heuristic));
        let mut has_tables = false;
        run.test(Law::Abstraction, |run| {
            let coverage = run.each_of(MOST_AUDITED, &mut |node| {
                let audit = heuristic.audit(&run.sample.states[node]);
                has_tables |= audit.is_some();
                audit.unwrap_or(Ok(())).map_err(|fault| format!("in `{name}`, {fault}"))
            })?;
            Ok(coverage.filter(|_| has_tables))
        });
        if let Some(with_earlier) =
            with_earlier.as_deref().filter(|_| has_tables || *name == Perimeter::NAME)
        {
            run.test(Law::TableKeys, |run| table_keys(run, name, heuristic, with_earlier));
        }
    }
}

fn admissible(run: &CheckRun<'_>, name: &str, heuristic: &dyn DynHeuristic) -> Tested {
    let sample = &run.sample;
    let space = run.sample.space;
    let fault = sample.until_stopped(sample.states.iter().enumerate()).find_map(|(node, state)| {
        sample.current.set(Some(node));
        let form = space.canonicalize(state);
        let estimate = heuristic.value(state).max(heuristic.value(&form));
        let cost = run.distances[node].filter(|&cost| cost < estimate.into())?;
        Some((node, format!("`{name}` estimates {estimate}, but a goal can be reached for {cost}")))
    });
    // With no goal in sight, there is nothing to hold an estimate against.
    let is_blind = !sample.is_whole() && run.distances.iter().all(Option::is_none);
    if is_blind { Ok(Some(Coverage::Skipped)) } else { run.unless(fault) }
}

fn consistent(run: &CheckRun<'_>, name: &str, heuristic: &dyn DynHeuristic) -> Tested {
    each_move(run, &|state| heuristic.value(state), &|before, cost, after| {
        ensure(before <= after.saturating_add(cost), || {
            format!("lowers `{name}` from {before} to {after}, but costs only {cost}")
        })
    })
}

/// The laws of a heuristic towards the start.
pub(super) fn test_to_start(run: &mut CheckRun<'_>, to_start: &MadeToStart<'_>) {
    run.test(Law::Admissible, |run| {
        let sample = &run.sample;
        let costs = sample.graph.costs_from_start();
        run.each(&mut |node| {
            let estimate = (to_start.estimate)(&sample.space.canonicalize(&sample.states[node]));
            let cost = costs[node].filter(|&cost| cost < estimate.into());
            cost.map_or(Ok(()), |cost| {
                Err(format!(
                    "the estimate to the start is {estimate}, but this state is reached for {cost}"
                ))
            })
        })
    });
    if to_start.is_consistent {
        run.test(Law::Consistent, |run| {
            each_move(run, &to_start.estimate, &|before, cost, after| {
                ensure(after <= before.saturating_add(cost), || {
                    format!("raises the estimate to the start from {before} to {after}, but costs only {cost}")
                })
            })
        });
    }
}

/// Calls `test` with the estimate before each move, its cost, and the estimate after it. Tables hold
/// canonical forms, so those are what is estimated.
fn each_move(
    run: &CheckRun<'_>,
    estimate: &dyn Fn(&DynState) -> u64,
    test: &dyn Fn(u64, u64, u64) -> Result<(), String>,
) -> Tested {
    let sample = &run.sample;
    let space = sample.space;
    let estimate = |node: usize| estimate(&space.canonicalize(&sample.states[node]));
    run.each(&mut |node| {
        let before = estimate(node);
        sample.out_of(node).try_for_each(|(step, to)| {
            let cost = space.cost(&sample.states[node], step);
            test(before, cost, estimate(to))
                .map_err(|fault| format!("`{}` {fault}", word(space, step)))
        })
    })
}

/// Moves, each with the state after it.
type Path<'a> = [(&'a DynMove, &'a DynState)];

/// The estimate for `origin`, updated along `path`.
fn update_along(heuristic: &dyn DynHeuristic, origin: &DynState, path: &Path<'_>) -> u64 {
    let mut updated = heuristic.estimate(origin);
    for (step, child) in path {
        updated = heuristic.update(&updated.1, step, child);
    }
    updated.0
}

/// The same as IDA* gets it, without batches and with them, with `bound` on the last move.
fn bounded_along(
    heuristic: &dyn DynHeuristic,
    origin: &DynState,
    path: &Path<'_>,
    bound: u64,
) -> [u64; 2] {
    let mut single = heuristic.estimate(origin);
    let (mut batched, mut memo) = single.clone();
    for (moves, (step, child)) in (1..).zip(path) {
        let bound = if moves == path.len() { bound } else { u64::MAX };
        single = heuristic.update_within(&single.1, step, child, bound);
        batched = heuristic.look_up(&mut memo, step, child, bound);
    }
    [single.0, batched]
}

fn updates(run: &CheckRun<'_>, name: &str, heuristic: &dyn DynHeuristic) -> Tested {
    let sample = &run.sample;
    let space = run.sample.space;
    run.each(&mut |node| {
        let mut origin = node;
        let mut path = Vec::new();
        for (from, place) in sample.graph.way_back(node).take(CHAIN - 1) {
            path.insert(0, (&sample.moves[from][place], &sample.states[origin]));
            origin = from;
        }
        sample.out_of(node).try_for_each(|(step, to)| {
            let path = [&path[..], &[(step, &sample.states[to])]].concat();
            let updated = update_along(heuristic, &sample.states[origin], &path); let fresh = heuristic.value(&sample.states[to]);
            ensure(updated == fresh, || {
                let step = word(space, step);
                format!("`{step}` updates `{name}` to {updated}, but a fresh estimate is {fresh}")
            })?;
            // Just within the bound, and just over it, there is only one right answer.
            [fresh, fresh.saturating_sub(1)].into_iter().try_for_each(|bound| {
                let found = bounded_along(heuristic, &sample.states[origin], &path, bound);
                ensure(found == [fresh; 2], || {
                    let step = word(space, step);
                    format!("under a bound of {bound}, `{step}` updates `{name}` to {found:?}, not {fresh}")
                })
            })
        })
    })
}

fn table_keys(
    run: &CheckRun<'_>,
    name: &str,
    heuristic: &dyn DynHeuristic,
    with_earlier: &dyn DynHeuristic,
) -> Tested {
    run.each(&mut |node| {
        let estimate = |heuristic: &dyn DynHeuristic| {
            heuristic.value(&run.sample.states[node])
        };
        let own = estimate(heuristic);
        let reused = estimate(with_earlier);
        ensure(own == reused, || {
            format!("`{name}` estimates {own}, but {reused} from an earlier example's table with the same key")
        })
    })
}
