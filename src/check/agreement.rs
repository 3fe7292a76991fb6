//! The last law: all strategies, with pruning and without, agree on the least cost.

use super::{
    Coverage,
    claims::{Claim, contradiction},
    estimates::NamedHeuristic,
    report::{Tested, guarded},
    run::{CheckRun, share},
};
use crate::{
    Error, Limits, Verdict,
    plugin::{
        Answer, Instance, Request,
        choice::Choice,
        dyn_heuristic::MadeToStart,
        run::{self, Heuristics},
        value::DynMove,
    },
    run::Monitor,
};

/// A search may expand this many states for each that the sample holds.
const NODES_PER_STATE: u64 = 4;

/// What each search said. Only the cheapest solution's moves are kept.
pub(super) struct Searches {
    claims: Vec<Claim>,
    fault: Option<String>,
    cheapest: Option<(u64, Vec<DynMove>)>,
}

pub(super) fn search<'a>(
    instance: &'a Instance,
    heuristics: &[NamedHeuristic<'a>],
    to_start: Option<&MadeToStart<'a>>,
    request: &Request,
    limits: &Limits,
    monitor: &Monitor<'_>,
) -> Searches {
    let mut runs = Vec::new();
    for strategy in instance.menu.strategies() {
        if !strategy.info.uses_heuristic() || heuristics.is_empty() {
            runs.push((Choice::plain(&strategy, None), strategy.info.name.to_owned(), None));
            continue;
        }
        for NamedHeuristic { name, heuristic, .. } in heuristics {
            if let Ok(Some(heuristic)) = heuristic {
                let by = format!("{} with {name}", strategy.info.name);
                runs.push((Choice::plain(&strategy, Some(name)), by, Some(heuristic)));
            }
        }
    }
    // Two passes, in a third of the time.
    let nodes = limits.nodes.map(|states| states.saturating_mul(NODES_PER_STATE));
    let limits = Limits { nodes, ..share(limits, 6 * runs.len().max(1) as u32) };
    let mut searches = Searches { claims: Vec::new(), fault: None, cheapest: None };
    for (prunes, suffix) in [(true, ""), (false, " (unpruned)")] {
        let request = Request { observer: request.observer.clone(), ..Request::new() };
        let request = request.limits(limits.clone()).prune(prunes);
        for (choice, name, heuristic) in &runs {
            let by = format!("{name}{suffix}");
            // Even a search that stops at once may first expand a large state.
            if monitor.check().is_err() {
                searches.claims.push(Claim::unknown(&by));
                continue;
            }
            let added = guarded(|| {
                let heuristics = Heuristics { to_goal: heuristic.map(Box::as_ref), to_start };
                searches.add(&by, run::once(instance, choice, heuristics, &request))
            });
            if let Err(fault) = added.and_then(|added| added) {
                searches.fault.get_or_insert(format!("{by} ends in {fault}"));
            }
        }
    }
    if instance.menu.has_counter && monitor.check().is_ok() {
        let fault = guarded(|| compare_counts(instance, &limits)).and_then(|it| it).err();
        searches.fault = searches.fault.or(fault);
    }
    searches
}

/// Without pruning, solutions are counted in the puzzle's first space.
fn compare_counts(instance: &Instance, limits: &Limits) -> Result<(), String> {
    let count = |prunes| {
        let count =
            instance.count(&Request::new().limits(limits.clone()).prune(prunes), None).ok()?;
        count.stopped.is_none().then_some(count.solutions)
    };
    match (count(false), count(true)) {
        (Some(own), Some(other)) if own != other => {
            Err(format!("there are {own} solutions, but the space of `count_in` has {other}"))
        }
        _ => Ok(()),
    }
}

impl Searches {
    fn add(&mut self, by: &str, answer: Result<Answer<'_>, Error>) -> Result<(), String> {
        let answer = answer.map_err(|error| format!("a fault: {error}"))?;
        let lower_bound = answer.outcome().lower_bound().unwrap_or(0);
        let claim = match (&answer.outcome().verdict, &answer.solution) {
            (Verdict::Solved(summary), Some(solution)) => {
                let cost = summary.cost;
                // The puzzle's own solver comes first, and may use moves that are not listed.
                if self.cheapest.as_ref().is_none_or(|&(least, _)| cost <= least) {
                    self.cheapest = Some((cost, solution.erased_moves()));
                }
                Claim::solved(by, cost.into(), summary.optimal)
            }
            (Verdict::Unsolvable, _) => Claim::unsolvable(by),
            _ => Claim::unknown(by),
        };
        self.claims.push(claim.at_least(lower_bound));
        Ok(())
    }

    /// The cheapest solution found, or no moves.
    pub(super) fn solution(&self) -> &[DynMove] {
        self.cheapest.as_ref().map_or(&[], |(_, moves)| moves)
    }

    /// Holds the searches against each other, and against the sample.
    pub(super) fn compare(&self, run: &CheckRun<'_>) -> Tested {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let by = "plain enumeration";
        let own = match (run.distances[0], run.sample.is_whole()) {
            (Some(cost), is_whole) => Claim::solved(by, cost, is_whole),
            (None, true) => Claim::unsolvable(by),
            (None, false) => Claim::unknown(by),
        };
        if let Some(fault) = contradiction(std::iter::once(&own).chain(&self.claims)) {
            return Err(fault);
        }
        let ended = self.claims.iter().filter(|claim| claim.is_answer());
        Ok(Some(Coverage::of(ended.count(), self.claims.len(), true)))
    }
}
