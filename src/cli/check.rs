//! `check`: tests every promise that a plugin makes.

use std::{num::NonZero, panic, time::Duration};

use clap::Args as _;

use super::{
    batch,
    exit::{Exit, Failure},
    grammar::{Call, Command, Run},
    interrupt,
    json::Row,
    output,
    search_args::{LimitArgs, parse_size, parse_time, positive},
    words,
};
use crate::{
    heuristic::Tables,
    plugin::{Checker, Coverage, Finding, Report},
};

pub(super) const COMMAND: Command = Command {
    name: "check",
    about: "Test a plugin against the laws, on its examples or on a given instance",
    examples: &["pancake", "tiles 3x3 --node-limit 200000"],
    args: Args::augment_args,
    run: Run::OnInstances(run),
};

#[derive(clap::Args)]
#[command(next_help_heading = "Limits on each instance")]
struct Args {
    /// Test the laws on at most this many states [default: 20000]
    #[arg(long, value_name = "N", value_parser = positive::<NonZero<u64>>)]
    node_limit: Option<NonZero<u64>>,
    /// Test for at most this long [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Use about this much memory at most [default: 512MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = positive::<NonZero<usize>>)]
    threads: Option<NonZero<usize>>,
}

fn run(call: &Call<'_>) -> Result<Exit, Failure> {
    let Args { node_limit, time_limit, memory_limit, threads } = call.args()?;
    let input = match batch::named_input(call)? {
        None if batch::has_piped_input() => Some(batch::standard_input()?),
        named => named,
    };
    let node_limit = node_limit.map(NonZero::get);
    let limits = LimitArgs { node_limit, time_limit, memory_limit, ..LimitArgs::default() };
    // A cached table may predate the code under test, and a new one may be wrong.
    let held = call.options.held_bytes();
    let mut request = limits.request(threads.map(NonZero::get), held).tables(Tables::new());
    if memory_limit.is_none() {
        request.limits.memory = None;
    }
    let checker = Checker::new(call.puzzle).options(call.options.clone()).request(request);
    note_where_panics_happen();
    let report = interrupt::cancellable(|| match input {
        Some(input) => checker.instances(input),
        None => Ok(checker.examples()),
    })?;
    if call.wants_json() {
        report.findings().try_for_each(|finding| row(finding).print())?;
    } else {
        output::print(&format!("{report}\n{}", summary(&report)))?;
    }
    Ok(match (report.holds(), report.stopped()) {
        (false, _) => Exit::No,
        (true, Some(_)) => Exit::Stopped,
        (true, None) => Exit::Done,
    })
}

/// The report has each panic's message, but only a hook is told the line.
fn note_where_panics_happen() {
    let noted = std::sync::Mutex::new(Vec::new());
    panic::set_hook(Box::new(move |panic| {
        let mut noted = crate::run::lock(&noted);
        let place = panic.location().map(|at| at.to_string());
        if let Some(place) = place.filter(|place| !noted.contains(place)) {
            output::remark(&format!("note: a panic came from {place}"));
            noted.push(place);
        }
    }));
}

fn row(Finding { law, counterexample, coverage }: &Finding) -> Row {
    Row::default()
        .with("law", law.name())
        .with("ok", counterexample.is_none())
        .with("counterexample", counterexample)
        .with("coverage", coverage.to_string())
}

fn summary(report: &Report) -> String {
    let count = |test: &dyn Fn(&Finding) -> bool| report.findings().filter(|&f| test(f)).count();
    let laws = words::counted(count(&|_| true) as u64, "law");
    let verdict = match count(&|finding| finding.counterexample.is_some()) {
        0 => {
            let [all, some, none] = [Coverage::Exhaustive, Coverage::Sampled, Coverage::Skipped]
                .map(|coverage| count(&|finding| finding.coverage == coverage));
            format!(
                "No fault found in {laws}: {all} tested exhaustively, {some} sampled, {none} skipped."
            )
        }
        broken => {
            format!("Broken: {broken} of {laws}. Mend the first, since others may follow from it.")
        }
    };
    match report.stopped() {
        Some(reason) => format!("{}. {verdict}", words::stopped(reason)),
        None => verdict,
    }
}
