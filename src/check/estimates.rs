//! The laws of heuristics and pattern databases.

use super::{
    Coverage, Law,
    report::{Tested, ensure, guarded},
    run::{CheckRun, share},
    sample::word,
    setting::Setting,
};
use crate::{
    Limits,
    heuristic::{Perimeter, Tables},
    plugin::{Instance, dyn_heuristic::DynHeuristic},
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
    pub(super) heuristic: Result<Option<Box<dyn DynHeuristic<'a> + 'a>>, String>,
    /// The same, made with whatever tables earlier instances left under the same keys.
    with_earlier: Option<Box<dyn DynHeuristic<'a> + 'a>>,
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
        run.test(Law::Updates, |run| updates(run, name, heuristic));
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

fn admissible(run: &CheckRun<'_>, name: &str, heuristic: &dyn DynHeuristic<'_>) -> Tested {
    let sample = &run.sample;
    let space = run.sample.space;
    let fault = sample.until_stopped(sample.states.iter().enumerate()).find_map(|(node, state)| {
        sample.current.set(Some(node));
        let form = space.canonicalize(state);
        let estimate = heuristic.estimate(state, &[]).max(heuristic.estimate(&form, &[]));
        let cost = run.distances[node].filter(|&cost| cost < estimate.into())?;
        Some((node, format!("`{name}` estimates {estimate}, but a goal can be reached for {cost}")))
    });
    // With no goal in sight, there is nothing to hold an estimate against.
    let is_blind = !sample.is_whole() && run.distances.iter().all(Option::is_none);
    if is_blind { Ok(Some(Coverage::Skipped)) } else { run.unless(fault) }
}

fn updates(run: &CheckRun<'_>, name: &str, heuristic: &dyn DynHeuristic<'_>) -> Tested {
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
            let updated = heuristic.estimate(&sample.states[origin], &path);
            let fresh = heuristic.estimate(&sample.states[to], &[]);
            ensure(updated == fresh, || {
                let step = word(space, step);
                format!("`{step}` updates `{name}` to {updated}, but a fresh estimate is {fresh}")
            })?;
            // Just within the bound, and just over it, there is only one right answer.
            [fresh, fresh.saturating_sub(1)].into_iter().try_for_each(|bound| {
                let found = heuristic.bounded(&sample.states[origin], &path, bound);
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
    heuristic: &dyn DynHeuristic<'_>,
    with_earlier: &dyn DynHeuristic<'_>,
) -> Tested {
    run.each(&mut |node| {
        let estimate = |heuristic: &dyn DynHeuristic<'_>| {
            heuristic.estimate(&run.sample.states[node], &[])
        };
        let own = estimate(heuristic);
        let reused = estimate(with_earlier);
        ensure(own == reused, || {
            format!("`{name}` estimates {own}, but {reused} from an earlier example's table with the same key")
        })
    })
}
