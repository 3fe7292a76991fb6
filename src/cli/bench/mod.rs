//! `bench`: strategies side by side. A contender is a strategy with a heuristic and a thread
//! count, and a cell is one contender on one instance. Cells run one at a time, each in a process
//! of its own.

mod cell;
mod charts;
mod report;
mod results;
mod roster;
mod session;
mod source;
mod spreadsheet;
mod supervisor;
mod table;
mod worker;

use std::{env, num::NonZero, path::PathBuf, time::Duration};

use clap::{Args as _, ValueHint};
use indicatif::{HumanBytes, HumanCount};

use self::{roster::Roster, session::Session, source::SourceArgs};
use super::{
    exit::{Exit, Failure},
    grammar::{Call, Command, Run},
    interrupt,
    output_files::{self, OutputFiles},
    search_args::{LimitArgs, positive},
    words,
};
use crate::{Limits, plugin::Input};

pub(super) const COMMAND: Command = Command {
    name: "bench",
    about: "Compare strategies",
    examples: &[
        "tiles",
        "tiles --size 3x3 --count 20 -s bfs,bidirectional,astar,idastar --html report.html",
        "pancake -f stacks.txt -s idastar --heuristic gap,pdb --threads 1,2 --csv cells.csv",
    ],
    args: |command| {
        let help = "Stop each cell's search after this long, such as 500ms or 1h [default: 10s]";
        Args::augment_args(command).mut_arg("time_limit", |arg| arg.help(help))
    },
    run: Run::OnInstances(run),
};

/// Some strategy is hopeless on most instances, and it must not hold up the rest.
const USUAL_TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(next_help_heading = "Contenders")]
struct Args {
    /// The strategies to compare [default: all that the puzzle has]
    #[arg(short, long = "strategy", value_name = "A,B", value_delimiter = ',')]
    strategies: Vec<String>,
    /// For astar, idastar and beam [default: with -s the puzzle's best, otherwise all]
    #[arg(long = "heuristic", value_name = "A,B", value_delimiter = ',')]
    heuristics: Vec<String>,
    /// The thread counts to compare [default: one thread for each core]
    #[arg(long, value_name = "M,N", value_delimiter = ',', value_parser = positive::<NonZero<usize>>)]
    threads: Vec<NonZero<usize>>,
    /// For astar: a quicker answer that costs at most W times the least
    #[arg(long, value_name = "W", value_parser = parse_weight)]
    weight: Option<f64>,
    /// For beam: the states kept at each depth [default: 1000]
    #[arg(long, value_name = "N", value_parser = positive::<NonZero<usize>>)]
    width: Option<NonZero<usize>>,
    /// Run each cell this many times [default: up to 9, within half a second]
    #[arg(long, value_name = "N", value_parser = positive::<NonZero<usize>>)]
    repeat: Option<NonZero<usize>>,
    /// Write a row for each cell; with no FILE, to standard output in place of the tables
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    #[arg(help_heading = "Reports", value_hint = ValueHint::FilePath)]
    csv: Option<PathBuf>,
    /// Write a page with charts, the tables, the machine and the command
    #[arg(long, value_name = "FILE", help_heading = "Reports", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    /// For a search. Building tables has a limit only if one is given.
    fn time_limit(&self) -> Duration {
        self.limits.time_limit.unwrap_or(USUAL_TIME_LIMIT)
    }

    fn limits_text(&self) -> String {
        let threads = match self.threads[..] {
            [] => Some(Limits::new().thread_count()),
            [threads] => Some(threads.get()),
            _ => None,
        };
        let limits = [
            Some(humantime::format_duration(self.time_limit()).to_string()),
            self.limits.memory_limit.map(|bytes| HumanBytes(bytes).to_string()),
            self.limits.node_limit.map(|nodes| format!("{} nodes", HumanCount(nodes))),
            self.limits.depth_limit.map(|moves| format!("depth {moves}")),
            Some(threads.map_or_else(
                || "the threads shown after ×".to_owned(),
                |threads| words::counted(threads as u64, "thread"),
            )),
        ];
        limits.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

fn parse_weight(text: &str) -> Result<f64, &'static str> {
    let weight = text.parse().ok().filter(|weight| (1.0..f64::INFINITY).contains(weight));
    weight.ok_or("expected a number from 1 up")
}

/// Whether this process was started to run one cell.
pub(super) fn is_cell() -> bool {
    env::var_os(worker::WORKER_VARIABLE).is_some()
}

fn run(call: &Call<'_>) -> Result<Exit, Failure> {
    let args: Args = call.args()?;
    if is_cell() {
        return worker::run(call, &args);
    }
    let csv_path = args.csv.clone().filter(|path| path.as_os_str() != "-");
    let prints_csv = args.csv.is_some() && csv_path.is_none();
    if prints_csv && call.wants_json() {
        return Err(Failure::usage(
            "--json and --csv cannot share the output: name a file for --csv",
        ));
    }
    if let Some(name) =
        csv_path.as_ref().and_then(|path| path.to_str()).filter(|name| !name.ends_with(".csv"))
        && Input::new(name).instances(call.puzzle, &call.options).all(|read| read.is_ok())
    {
        return Err(Failure::usage(format!(
            "`{name}` is an instance, not a file: put it before --csv"
        )));
    }
    OutputFiles::new(call).claim(csv_path.iter().chain(&args.html).map(PathBuf::as_path))?;
    let cases = source::gather(call, &args.source)?;
    let roster = Roster::new(&args, &cases)?;

    let mut session = Session::new(call, &args, roster, prints_csv);
    interrupt::cancellable(|| {
        // However the run ends, what it has measured is kept.
        let ran = session.run(&cases);
        let results = &session.results;
        let is_partial = ran.is_err() || interrupt::CANCEL.is_cancelled();
        let page = || report::render(call.puzzle.name(), results, &args.limits_text(), is_partial);
        let csv = csv_path.map(|path| output_files::write(&path, &spreadsheet::whole(results)));
        let html = args.html.as_ref().map(|path| output_files::write(path, &page()));
        csv.transpose().and(html.transpose()).and(ran)
    })
}
