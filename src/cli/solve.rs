//! `solve`: one solution for each instance, replayed before it is printed.

use clap::Args as _;

use super::{
    batch::{self, Reply},
    exit::{Exit, Failure},
    grammar::{Call, Run, Verb},
    json, output,
    search_args::{SearchArgs, StrategyArgs},
    views::{ViewArgs, Views},
    words,
};
use crate::{
    Solution, Verdict,
    plugin::{Answer, Input, Instance, Request},
};

pub(super) const VERB: Verb = Verb {
    name: "solve",
    about: "Find a solution",
    examples: &[
        "tiles \"8 6 7 / 2 5 4 / 3 0 1\"",
        "pancake 3 1 4 2 --strategy bfs",
        "tiles -f boards.txt --time-limit 2s --json",
    ],
    args: Args::augment_args,
    run: Run::OnInstances(run),
};

const FIELDS: &[&str] = &[
    "status",
    "strategy",
    "heuristic",
    "moves",
    "length",
    "cost",
    "optimal",
    "final",
    "stop_reason",
    "lower_bound",
    "stats",
];

#[derive(clap::Args)]
struct Args {
    #[command(flatten)]
    strategy: StrategyArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    views: ViewArgs,
}

fn run(call: &Call<'_>) -> Result<Exit, Failure> {
    let args: Args = call.args()?;
    let views = Views::new(&args.views, call)?;
    let mut follows_lines = false;
    batch::each(call, FIELDS, |instance, reply| {
        let request = args.strategy.choose(args.search.request().clone());
        refuse_once(call, instance, &request)?;
        views.admit(instance)?;
        let answer = instance.solve(&request)?;
        if reply.wants_json {
            let row = json::answer(&answer).with("moves", json::Moves(&answer));
            reply.json(row.with("final", answer.final_text()))?;
        } else {
            tell(&answer, reply, &mut follows_lines)?;
        }
        if let Some(note) = answer.note() {
            reply.remark("note", note);
        }
        let shown = views.present(&answer, reply)?;
        Ok(shown.max(match answer.outcome().verdict {
            Verdict::Solved(_) => Exit::Done,
            Verdict::Unsolvable => Exit::No,
            Verdict::Stopped { .. } => Exit::Stopped,
        }))
    })
}

/// A request that the examples refuse too is a mistake in the command, not in one instance.
fn refuse_once(call: &Call<'_>, instance: &Instance, request: &Request) -> Result<(), Failure> {
    let Err(refusal) = instance.choose(request) else { return Ok(()) };
    let parse = |text| Input::new(text).instances(call.puzzle, &call.options).flatten();
    let mut examples = call.puzzle.examples().iter().copied().flat_map(parse);
    let ends_batch = examples.all(|example| example.choose(request).is_err());
    Err(Failure { ends_batch, ..refusal.into() })
}

fn tell(answer: &Answer<'_>, reply: &mut Reply, follows_lines: &mut bool) -> Result<(), Failure> {
    if let Some(text) = answer.answer_text() {
        return print_fixed(&text, reply.number > 1, follows_lines);
    }
    let outcome = answer.outcome();
    let verdict = match &outcome.verdict {
        Verdict::Solved(solution) => solved(solution, answer),
        Verdict::Unsolvable => "Unsolvable.".to_owned(),
        Verdict::Stopped { reason, lower_bound: 0 } => format!("{}.", words::stopped(*reason)),
        Verdict::Stopped { reason, lower_bound } => {
            format!("{}. No solution costs less than {lower_bound}.", words::stopped(*reason))
        }
    };
    if answer.unsolvable_text.is_some() {
        reply.remark("no answer", &verdict);
        return Ok(());
    }
    let guide = answer.heuristic().map(|name| format!(" with {name}")).unwrap_or_default();
    let effort = words::effort(&outcome.stats);
    reply.text(&format!("{verdict}\n{}{guide}: {effort}", answer.strategy()))
}

/// Prints an answer in the puzzle's own format. Answers of several lines are set apart.
pub(super) fn print_fixed(text: &str, follows: bool, had_lines: &mut bool) -> Result<(), Failure> {
    let has_lines = text.trim_end().contains('\n');
    if follows && (has_lines || *had_lines) {
        output::print("")?;
    }
    *had_lines = has_lines;
    output::print(text)
}

fn solved(solution: &Solution<()>, answer: &Answer<'_>) -> String {
    let length = solution.moves.len() as u64;
    if length == 0 {
        return "Already solved.".to_owned();
    }
    let cost = (solution.cost != length).then(|| format!(" at a cost of {}", solution.cost));
    let proof = if solution.optimal { "optimal" } else { "not proven optimal" };
    let moves = answer.moves().unwrap_or_default().join(" ");
    let last = answer.final_text().unwrap_or_default();
    let gap = if last.trim_end().contains('\n') { '\n' } else { ' ' };
    format!(
        "Solved in {}{} ({proof}):\n{moves}\nFinal state:{gap}{}",
        words::counted(length, "move"),
        cost.unwrap_or_default(),
        last.trim_end()
    )
}
