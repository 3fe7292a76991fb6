//! `solve`: one solution for each instance, replayed before it is printed.

use clap::Args as _;

use super::{
    batch::{self, Reply},
    count::ByArg,
    exit::{Exit, Failure},
    grammar::{Call, Command, Run},
    json, long_search,
    search_args::SearchArgs,
    solve_all,
    storage_args::ResumeArgs,
    strategy_args::{self, StrategyArgs},
    views::{ViewArgs, Views},
    words,
};
use crate::{
    Solution, StopReason, Verdict,
    plugin::{Answer, Input, Instance, Request, choice::Choice},
};

pub(super) const COMMAND: Command = Command {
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
    "answer",
    "stop_reason",
    "lower_bound",
    "stats",
];

#[derive(clap::Args)]
struct Args {
    /// Print every solution with the fewest moves, or as --by says, each as it is found
    #[arg(long, conflicts_with_all = ["workdir", "hosts"])]
    all: bool,
    /// Which solutions --all prints [default: moves]
    #[arg(long, value_name = "WHAT", requires = "all")]
    by: Option<ByArg>,
    #[command(flatten)]
    strategy: StrategyArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    views: ViewArgs,
    #[command(flatten)]
    resume: ResumeArgs,
}

fn run(call: &Call<'_>) -> Result<Exit, Failure> {
    let args: Args = call.args()?;
    if args.all && args.views.is_any() {
        return Err(Failure::usage("--show, --html and --svg draw one solution, not --all"));
    }
    let storage = args.resume.storage(call)?;
    let views = Views::new(&args.views, call)?;
    let parameters = strategy_args::given(call.matches, call.puzzle);
    batch::each(call, FIELDS, |instance, reply| {
        let request = args.strategy.choose(&parameters, args.search.request(call, reply));
        if args.all {
            return solve_all::stream(instance, &request, args.by.unwrap_or_default(), reply);
        }
        let choice = choose(call, instance, &request)?;
        views.admit(instance)?;
        let request = long_search::with_observer(&choice, request);
        let answer = match storage.clone().map(|storage| storage.for_instance(reply.number)) {
            None => instance.solve(&request)?,
            // The folder and the peers are those of the whole batch.
            Some(storage) => instance
                .solve_in(&request, &storage)
                .map_err(|error| reply.end_with(error.into()))?,
        };
        let exit = match answer.outcome().verdict {
            Verdict::Solved(_) => Exit::Done,
            Verdict::Unsolvable => Exit::No,
            Verdict::Stopped { .. } => Exit::Stopped,
        };
        let exit = match args.resume.storage.prints_result() {
            true => present(instance, &answer, &views, reply)?.max(exit),
            false => exit,
        };
        // After Ctrl-C on another rank, the next instance would wait for that rank in vain.
        match answer.outcome().stop_reason() {
            Some(StopReason::Cancelled) if args.resume.storage.has_peers() => {
                Err(Failure::quiet(exit))
            }
            _ => Ok(exit),
        }
    })
}

fn present(
    instance: &Instance,
    answer: &Answer<'_>,
    views: &Views,
    reply: &mut Reply,
) -> Result<Exit, Failure> {
    if reply.wants_json {
        reply.json(json::solution(answer))?;
    } else {
        print_answer(instance, answer, reply)?;
    }
    if let Some(note) = answer.note() {
        reply.remark("note", note);
    }
    views.present(instance, answer, reply)
}

/// A request that the examples refuse too is a mistake in the command, not in one instance.
fn choose(call: &Call<'_>, instance: &Instance, request: &Request) -> Result<Choice, Failure> {
    let refusal = match instance.choose(request) {
        Ok(choice) => return Ok(choice),
        Err(refusal) => refusal,
    };
    let parse = |text: String| Input::new(&text).instances(call.puzzle, &call.options).flatten();
    let mut examples = call.options.examples(call.puzzle).into_iter().flat_map(parse);
    let ends_batch = examples.all(|example| example.choose(request).is_err());
    Err(Failure { ends_batch, ..refusal.into() })
}

fn print_answer(
    instance: &Instance,
    answer: &Answer<'_>,
    reply: &mut Reply,
) -> Result<(), Failure> {
    if let Some(text) = answer.answer_text() {
        return reply.fixed(&text);
    }
    let outcome = answer.outcome();
    let verdict = match &outcome.verdict {
        Verdict::Solved(solution) => solved(instance, solution, answer),
        Verdict::Unsolvable => "Unsolvable.".to_owned(),
        Verdict::Stopped { reason, lower_bound: 0 } => format!("{}.", words::stopped(*reason)),
        Verdict::Stopped { reason, lower_bound } => {
            let least = instance.cost_text(*lower_bound);
            format!("{}. No solution costs less than {least}.", words::stopped(*reason))
        }
    };
    if instance.has_fixed_format() {
        reply.remark("no answer", &verdict);
        return Ok(());
    }
    let heuristic = answer.heuristic().map(|name| format!(" with {name}")).unwrap_or_default();
    let summary = answer.heuristic_summary().map(|it| format!(" ({it})")).unwrap_or_default();
    let effort = words::effort(&outcome.stats);
    reply.text(&format!("{verdict}\n{}{heuristic}{summary}: {effort}", answer.strategy()))
}

fn solved(instance: &Instance, solution: &Solution<()>, answer: &Answer<'_>) -> String {
    if solution.moves.is_empty() {
        return "Already solved.".to_owned();
    }
    let (length, proof) = words::length_and_proof(instance, solution);
    let moves = answer.moves().unwrap_or_default().join(" ");
    let bound = solution.lower_bound().filter(|_| !solution.optimal);
    let bound = bound.map(|least| format!("; none costs less than {}", instance.cost_text(least)));
    let proof = proof.to_owned() + &bound.unwrap_or_default();
    format!(
        "Solved in {length} ({proof}):\n{moves}\n{}",
        words::labelled("Final state", &answer.final_text().unwrap_or_default())
    )
}
