//! Runs a strategy that uses tables, with stronger ones each time its work justifies them, and counts
//! shortest solutions with the same tables.

use super::{
    answer::Answer,
    choice::{Choice, Estimate},
    dyn_heuristic::{MadeHeuristic, MadeToStart},
    instance::Instance,
    request::Request,
    rules::Question,
    run::{self, Heuristics},
};
use crate::{
    Count, Error, Outcome, Stats, StopReason, Verdict,
    heuristic::{Stages, TablePolicy, Tables},
    pruning::Automaton,
};

/// What one stage has made of the tables.
#[derive(Default)]
struct Aids<'a> {
    to_goal: Option<Box<dyn MadeHeuristic<'a> + 'a>>,
    to_start: Option<MadeToStart<'a>>,
    automaton: Option<Automaton>,
}

impl<'a> Aids<'a> {
    fn make(
        instance: &'a Instance,
        choice: &Choice,
        request: &Request,
        tables: &Tables,
    ) -> Result<Self, StopReason> {
        let typed = &*instance.typed;
        let mut aids = Self::default();
        if let Estimate::Heuristic(name) = choice.estimate {
            aids.to_goal = Some(typed.make_heuristic(name, tables)?);
            if choice.info.needs_backward {
                aids.to_start = typed.make_to_start(tables).transpose()?;
            }
        }
        if choice.info.prunes_moves && !request.keeps_all {
            aids.automaton = typed.make_automaton(tables).transpose()?;
        }
        Ok(aids)
    }
}

/// The last stage of a search.
struct Finished<'a> {
    answer: Answer<'a>,
    aids: Aids<'a>,
    stages: Stages,
}

pub(super) fn solve<'a>(
    instance: &'a Instance,
    choice: &Choice,
    request: &Request,
) -> Result<Answer<'a>, Error> {
    in_stages(instance, choice, request).map(|finished| finished.answer)
}

/// Finds the fewest moves by `choice`, and then all solutions of that length. Every move costs 1.
pub(super) fn ask_shortest(
    instance: &Instance,
    choice: &Choice,
    request: &Request,
    question: Question<'_>,
) -> Result<Count, Error> {
    let Finished { answer, aids, mut stages } = in_stages(instance, choice, request)?;
    let Outcome { verdict, stats, .. } = &answer.outcome;
    let (Verdict::Solved(solution), Some(heuristic)) = (verdict, aids.to_goal) else {
        let stopped = answer.outcome.stop_reason();
        return Ok(Count { solutions: 0_u8.into(), stopped, stats: *stats });
    };
    let request = request.clone().limits(stages.limits_left());
    let count =
        heuristic.ask_shortest(&request, question, solution.cost, choice.info.prunes_moves)?;
    stages.add(count.stats);
    Ok(Count { stats: stages.stats(), ..count })
}

/// Counts or lists the cheapest solutions. That cannot begin again with stronger tables, so it
/// takes what a search of a second or two would justify.
pub(super) fn ask_cheapest(
    instance: &Instance,
    name: &str,
    request: &Request,
    question: Question<'_>,
) -> Result<Count, Error> {
    let mut stages =
        Stages::new(request.limited_tables(), &request.limits, TablePolicy::Reproducible);
    let count = match stages
        .make(|tables| instance.typed.make_heuristic(name, &tables.clone().with_allowance(1 << 26)))
    {
        Ok(heuristic) => {
            heuristic.ask_cheapest(&request.clone().limits(stages.limits_left()), question)?
        }
        Err(reason) => {
            Count { solutions: 0_u8.into(), stopped: Some(reason), stats: Stats::default() }
        }
    };
    stages.add(count.stats);
    Ok(Count { stats: stages.stats(), ..count })
}

fn in_stages<'a>(
    instance: &'a Instance,
    choice: &Choice,
    request: &Request,
) -> Result<Finished<'a>, Error> {
    let policy = if choice.info.has_fixed_answer {
        TablePolicy::Adaptive
    } else {
        TablePolicy::Reproducible
    };
    let tables = request.limited_tables().wanting_consistency(choice.info.wants_consistency);
    let mut stages = Stages::new(tables, &request.limits, policy);
    let mut earlier = None;
    loop {
        let (answer, aids, goes_on) =
            match stages.make(|tables| Aids::make(instance, choice, request, tables)) {
                Ok(aids) => {
                    let limits = stages.limits();
                    let observer = stages.observer(&request.observer);
                    let request = Request {
                        limits,
                        observer,
                        automaton: aids.automaton.clone(),
                        ..request.clone()
                    };
                    let heuristics = Heuristics {
                        to_goal: aids.to_goal.as_deref(),
                        to_start: aids.to_start.as_ref(),
                    };
                    let answer = run::once(instance, choice, heuristics, &request)?;
                    let goes_on = stages.goes_on_after(&answer.outcome);
                    (answer, aids, goes_on)
                }
                Err(reason) => (stopped(choice, reason), Aids::default(), false),
            };
        let mut answer = better(earlier, answer);
        if !goes_on {
            answer.outcome.stats = stages.stats();
            answer.heuristic_summary = aids.to_goal.as_ref().and_then(|it| it.summary());
            return Ok(Finished { answer, aids, stages });
        }
        earlier = Some(answer);
    }
}

fn stopped<'a>(choice: &Choice, reason: StopReason) -> Answer<'a> {
    let strategy = choice.info.name;
    let heuristic = choice.estimate.name();
    let outcome = Outcome::new(Verdict::Stopped { reason, lower_bound: 0 }, Stats::default());
    Answer {
        strategy,
        heuristic,
        heuristic_summary: None,
        outcome,
        solution: None,
        unsolvable_text: None,
        note: None,
    }
}

/// The cheaper solution of two stages, with the higher of their lower bounds.
fn better<'a>(earlier: Option<Answer<'a>>, later: Answer<'a>) -> Answer<'a> {
    let Some(earlier) = earlier else { return later };
    let proven = earlier.outcome.lower_bound().max(later.outcome.lower_bound()).unwrap_or(0);
    let cost =
        |answer: &Answer<'_>| answer.outcome.solution().map_or(u128::MAX, |it| it.cost.into());
    let mut best = if cost(&earlier) < cost(&later) { earlier } else { later };
    match &mut best.outcome.verdict {
        Verdict::Stopped { lower_bound, .. } => *lower_bound = proven,
        Verdict::Solved(solution) if solution.lower_bound.is_some() && !solution.optimal => {
            solution.lower_bound = Some(proven);
            solution.optimal = solution.cost <= proven;
        }
        _ => {}
    }
    best
}
