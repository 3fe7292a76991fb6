//! The laws of heuristics and pattern databases.

use super::{
    Coverage, Law,
    report::{Tested, ensure, guarded},
    sample::word,
    trial::{Setting, Trial, share},
};
use crate::{
    Limits,
    heuristic::Tables,
    plugin::{Notation, guide::Guide, model::Model},
};

/// Updates are chained over this many moves, since a wrong memo shows only in a later bound.
const CHAIN: usize = 4;
/// An audit searches the simpler puzzle's moves for each real one, in every table.
const MOST_AUDITED: usize = 2_000;

/// A heuristic, made for a trial.
pub(super) struct Made<S: Notation, M> {
    pub(super) name: &'static str,
    /// `None` if a limit stopped it from being made.
    pub(super) guide: Result<Option<Box<dyn Guide<S, M>>>, String>,
    /// The same, made with whatever tables earlier instances left under the same keys.
    twin: Option<Box<dyn Guide<S, M>>>,
}

pub(super) fn make<S: Notation, M>(
    model: &Model<S, M>,
    setting: &Setting<'_>,
    limits: &Limits,
) -> Vec<Made<S, M>> {
    let limited = |tables: &Tables| {
        tables.clone().limits(share(limits, 3)).observed_by(setting.request.observer.clone())
    };
    let own = match setting.earlier_tables {
        Some(_) => limited(&Tables::new()),
        None => limited(&setting.request.tables),
    };
    let made = model.heuristics.iter().map(|(name, make)| {
        let guide = guarded(|| make(&model.space, &own).ok());
        let twin = |tables| guarded(|| make(&model.space, &limited(tables)).ok()).ok().flatten();
        Made { name, guide, twin: setting.earlier_tables.and_then(twin) }
    });
    made.collect()
}

pub(super) fn test<S: Notation, M>(trial: &mut Trial<'_, S>, heuristics: &[Made<S, M>]) {
    for Made { name, guide, twin } in heuristics {
        let guide = match guide {
            Ok(Some(guide)) => guide.as_ref(),
            Ok(None) => {
                for law in [Law::Admissible, Law::Updates] {
                    trial.report.record(law, Ok(Some(Coverage::Skipped)));
                }
                continue;
            }
            Err(panic) => {
                trial.report.record(Law::Admissible, Err(format!("making `{name}`: {panic}")));
                continue;
            }
        };
        trial.test(Law::Admissible, |trial| admissible(trial, name, guide));
        trial.test(Law::Updates, |trial| updates(trial, name, guide));
        let mut has_tables = false;
        trial.test(Law::Abstraction, |trial| {
            let coverage = trial.each_of(MOST_AUDITED, &mut |node| {
                let audit = guide.audit(trial.sample.space, &trial.sample.states[node]);
                has_tables |= audit.is_some();
                audit.unwrap_or(Ok(())).map_err(|fault| format!("in `{name}`, {fault}"))
            })?;
            Ok(coverage.filter(|_| has_tables))
        });
        if let Some(twin) = twin.as_deref().filter(|_| has_tables) {
            trial.test(Law::TableKeys, |trial| table_keys(trial, name, guide, twin));
        }
    }
}

fn admissible<S: Notation, M>(trial: &Trial<'_, S>, name: &str, guide: &dyn Guide<S, M>) -> Tested {
    let (sample, space) = (&trial.sample, trial.sample.space);
    let fault = sample.until_stopped(sample.states.iter().enumerate()).find_map(|(node, state)| {
        sample.current.set(Some(node));
        let form = space.canonicalize(state.clone());
        let estimate = guide.estimate(space, state, &[]).max(guide.estimate(space, &form, &[]));
        let cost = trial.distances[node].filter(|&cost| cost < estimate.into())?;
        Some((node, format!("`{name}` estimates {estimate}, but a goal can be reached for {cost}")))
    });
    // With no goal in sight, there is nothing to hold an estimate against.
    let is_blind = !sample.is_whole() && trial.distances.iter().all(Option::is_none);
    if is_blind { Ok(Some(Coverage::Skipped)) } else { trial.unless(fault) }
}

fn updates<S: Notation, M>(trial: &Trial<'_, S>, name: &str, guide: &dyn Guide<S, M>) -> Tested {
    let (sample, space) = (&trial.sample, trial.sample.space);
    trial.each(&mut |node| {
        let (mut origin, mut path) = (node, Vec::new());
        for (from, place) in sample.graph.way_back(node).take(CHAIN - 1) {
            path.insert(0, (&sample.moves[from][place], &sample.states[origin]));
            origin = from;
        }
        sample.out_of(node).try_for_each(|(step, to)| {
            path.push((step, &sample.states[to]));
            let updated = guide.estimate(space, &sample.states[origin], &path);
            path.pop();
            let fresh = guide.estimate(space, &sample.states[to], &[]);
            ensure(updated == fresh, || {
                let step = word(space, step);
                format!("`{step}` updates `{name}` to {updated}, but a fresh estimate is {fresh}")
            })
        })
    })
}

fn table_keys<S: Notation, M>(
    trial: &Trial<'_, S>,
    name: &str,
    guide: &dyn Guide<S, M>,
    twin: &dyn Guide<S, M>,
) -> Tested {
    trial.each(&mut |node| {
        let estimate = |guide: &dyn Guide<S, M>| {
            guide.estimate(trial.sample.space, &trial.sample.states[node], &[])
        };
        let (own, reused) = (estimate(guide), estimate(twin));
        ensure(own == reused, || {
            format!("`{name}` estimates {own}, but {reused} from an earlier example's table with the same key")
        })
    })
}
