//! The last law: every strategy, with pruning and without, tells the same story.

use super::{
    Coverage,
    estimates::Made,
    report::{Tested, guarded},
    trial::{Trial, share},
};
use crate::{
    Error, Limits, Verdict,
    plugin::{Answer, Instance, Request, erased::DynMove, menu::Choice},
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

/// What is known of the least cost, where having no solution counts as [`NEVER`].
struct Claim {
    by: String,
    at_least: u128,
    at_most: u128,
}

const NEVER: u128 = u128::MAX;

pub(super) fn search(
    instance: &Instance,
    heuristics: &[Made<'_>],
    request: &Request,
    limits: &Limits,
    monitor: &Monitor<'_>,
) -> Searches {
    let mut runs = Vec::new();
    for strategy in instance.strategy_table() {
        if !strategy.uses_heuristic() || heuristics.is_empty() {
            runs.push((Choice::plain(&strategy, None), strategy.name.to_owned(), None));
            continue;
        }
        for Made { name, heuristic, .. } in heuristics {
            if let Ok(Some(heuristic)) = heuristic {
                let by = format!("{} with {name}", strategy.name);
                runs.push((Choice::plain(&strategy, Some(name)), by, Some(heuristic)));
            }
        }
    }
    // Two passes, in a third of the time.
    let nodes = limits.nodes.map(|states| states.saturating_mul(NODES_PER_STATE));
    let limits = Limits { nodes, ..share(limits, 6 * runs.len().max(1) as u32) };
    let mut searches = Searches { claims: Vec::new(), fault: None, cheapest: None };
    for (prunes, suffix) in [(true, ""), (false, ", unpruned,")] {
        let request = Request { observer: request.observer.clone(), ..Request::new() };
        let request = request.limits(limits.clone()).prune(prunes);
        for (choice, name, heuristic) in &runs {
            let by = format!("{name}{suffix}");
            // Even a search that stops at once may first expand a large state.
            if monitor.check().is_err() {
                searches.claims.push(Claim { by, at_least: 0, at_most: NEVER });
                continue;
            }
            let added = guarded(|| {
                let answer = match heuristic {
                    Some(heuristic) => heuristic.solve(choice, &request),
                    None => instance.typed.solve_blind(choice, &request),
                };
                searches.add(&by, answer)
            });
            if let Err(fault) = added.and_then(|added| added) {
                searches.fault.get_or_insert(format!("{by} ends in {fault}"));
            }
        }
    }
    searches
}

impl Searches {
    fn add(&mut self, by: &str, answer: Result<Answer<'_>, Error>) -> Result<(), String> {
        let answer = answer.map_err(|error| format!("a fault: {error}"))?;
        let lower_bound = answer.outcome().lower_bound().unwrap_or(0);
        let (at_least, at_most) = match (&answer.outcome().verdict, &answer.solution) {
            (Verdict::Solved(summary), Some(solution)) => {
                let cost = summary.cost;
                if self.cheapest.as_ref().is_none_or(|&(least, _)| cost < least) {
                    self.cheapest = Some((cost, solution.erased_moves()));
                }
                (if summary.optimal { cost } else { lower_bound }.into(), cost.into())
            }
            (Verdict::Unsolvable, _) => (NEVER, NEVER),
            _ => (lower_bound.into(), NEVER),
        };
        self.claims.push(Claim { by: by.to_owned(), at_least, at_most });
        Ok(())
    }

    /// The cheapest solution found, or no moves.
    pub(super) fn solution(&self) -> &[DynMove] {
        self.cheapest.as_ref().map_or(&[], |(_, moves)| moves)
    }

    /// Holds the searches against each other, and against the sample.
    pub(super) fn compare(&self, trial: &Trial<'_>) -> Tested {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let (at_most, is_whole) = (trial.distances[0].unwrap_or(NEVER), trial.sample.is_whole());
        let by = "plain enumeration".to_owned();
        let own = Claim { by, at_least: if is_whole { at_most } else { 0 }, at_most };
        let claims = || self.claims.iter().chain([&own]);
        let highest = claims().rev().max_by_key(|claim| claim.at_least).unwrap_or(&own);
        let lowest = claims().min_by_key(|claim| claim.at_most).unwrap_or(&own);
        if highest.at_least > lowest.at_most {
            let denied = match highest.at_least {
                NEVER => "there is no solution".to_owned(),
                bound => format!("no solution costs less than {bound}"),
            };
            let (denier, finder, cost) = (&highest.by, &lowest.by, lowest.at_most);
            return Err(format!(
                "{denier} says that {denied}, but {finder} finds one that costs {cost}"
            ));
        }
        let ended =
            self.claims.iter().filter(|claim| claim.at_least == NEVER || claim.at_most < NEVER);
        Ok(Some(Coverage::of(ended.count(), self.claims.len(), true)))
    }
}
