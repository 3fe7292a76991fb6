//! Runs a strategy that uses tables, with stronger ones each time it has earned them, and counts
//! shortest solutions with the same tables.

use super::{
    answer::Answer,
    dyn_heuristic::DynHeuristic,
    menu::Choice,
    request::{By, Request},
    rules::Question,
    typed::DynInstance,
};
use crate::{
    Count, Error, Outcome, Stats, StopReason, Verdict,
    heuristic::{Reliance, Stages, Tables},
};

type MaybeHeuristic<'a> = Option<Box<dyn DynHeuristic<'a> + 'a>>;

/// The last stage of a search.
struct Finished<'a> {
    answer: Answer<'a>,
    heuristic: MaybeHeuristic<'a>,
    stages: Stages,
}

pub(super) fn solve<'a>(
    typed: &'a dyn DynInstance,
    choice: &Choice,
    request: &Request,
) -> Result<Answer<'a>, Error> {
    run(typed, choice, request).map(|finished| finished.answer)
}

/// Finds the fewest moves by `choice`, and then all solutions of that length. Every move costs 1.
pub(super) fn ask_shortest(
    typed: &dyn DynInstance,
    choice: &Choice,
    request: &Request,
    question: Question<'_>,
) -> Result<Count, Error> {
    let Finished { answer, heuristic, mut stages } = run(typed, choice, request)?;
    let Outcome { verdict, stats, .. } = &answer.outcome;
    let (Verdict::Solved(solution), Some(heuristic)) = (verdict, heuristic) else {
        let stopped = answer.outcome.stop_reason();
        return Ok(Count { solutions: 0_u8.into(), stopped, stats: *stats });
    };
    let request = request.clone().limits(stages.limits_left());
    let count = heuristic.ask_shortest(&request, question, solution.cost, choice.deepens)?;
    stages.add(count.stats);
    Ok(Count { stats: stages.stats(), ..count })
}

/// Counts or lists the cheapest solutions. That cannot begin again with stronger tables, so it
/// takes what a search of a second or two would have earned.
pub(super) fn ask_cheapest(
    typed: &dyn DynInstance,
    name: &str,
    request: &Request,
    question: Question<'_>,
) -> Result<Count, Error> {
    let mut stages = Stages::new(request.limited_tables(), &request.limits, Reliance::Answer);
    let count = match stages
        .make(|tables| typed.make_heuristic(name, &tables.clone().with_allowance(1 << 26)))
    {
        Ok(heuristic) => {
            heuristic.ask(&request.clone().limits(stages.limits_left()), (By::Cost, question))?
        }
        Err(reason) => {
            Count { solutions: 0_u8.into(), stopped: Some(reason), stats: Stats::default() }
        }
    };
    stages.add(count.stats);
    Ok(Count { stats: stages.stats(), ..count })
}

fn run<'a>(
    typed: &'a dyn DynInstance,
    choice: &Choice,
    request: &Request,
) -> Result<Finished<'a>, Error> {
    let reliance = if choice.deepens { Reliance::Speed } else { Reliance::Answer };
    let mut stages = Stages::new(request.limited_tables(), &request.limits, reliance);
    let make = |tables: &Tables| {
        let heuristic = choice.heuristic.map(|name| typed.make_heuristic(name, tables));
        let prunes = choice.deepens && !request.keeps_all;
        let automaton = prunes.then(|| typed.make_automaton(tables)).flatten();
        Ok((heuristic.transpose()?, automaton.transpose()?))
    };
    let mut earlier = None;
    loop {
        let (answer, heuristic, goes_on) = match stages.make(make) {
            Ok((heuristic, automaton)) => {
                let limits = stages.limits();
                let observer = stages.observer(&request.observer);
                let request = Request { limits, observer, automaton, ..request.clone() };
                let answer = match &heuristic {
                    Some(heuristic) => heuristic.solve(choice, &request)?,
                    None => typed.solve_blind(choice, &request)?,
                };
                let goes_on = stages.goes_on_after(&answer.outcome);
                (answer, heuristic, goes_on)
            }
            Err(reason) => (stopped(choice, reason), None, false),
        };
        let mut answer = better(earlier, answer);
        if !goes_on {
            answer.outcome.stats = stages.stats();
            return Ok(Finished { answer, heuristic, stages });
        }
        earlier = Some(answer);
    }
}

fn stopped<'a>(&Choice { strategy, heuristic, .. }: &Choice, reason: StopReason) -> Answer<'a> {
    let outcome = Outcome::new(Verdict::Stopped { reason, lower_bound: 0 }, Stats::default());
    Answer { strategy, heuristic, outcome, solution: None, unsolvable_text: None, note: None }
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
            (solution.lower_bound, solution.optimal) = (Some(proven), solution.cost <= proven);
        }
        _ => {}
    }
    best
}
