//! `bench`: strategies side by side. A contender is a strategy with a heuristic, parameters and a
//! thread count, and a cell is one contender on one instance. Cells run one at a time, each in a
//! process of its own.

mod aids;
mod args;
mod baseline;
mod cell;
mod charts;
mod contender;
mod figures;
mod record;
mod report;
mod results;
mod results_file;
mod roster;
mod series;
mod session;
mod source;
mod spreadsheet;
mod supervisor;
mod table;
mod worker;

use std::{env, path::Path};

use self::{
    args::Args,
    baseline::Baseline,
    results_file::ResultsFile,
    session::{OutputFormat, Session},
};
use super::{
    exit::{Exit, Failure},
    grammar::{Call, Command, Run},
    interrupt,
    output_files::{self, OutputFiles},
};
use crate::plugin::Input;

pub(super) const COMMAND: Command = Command {
    name: "bench",
    about: "Compare strategies",
    examples: &[
        "tiles",
        "tiles --size 3x3 --count 20 -s bfs,bidirectional,astar,idastar --html report.html",
        "tiles --size 3x4,4x4 -s astar,beam --weight 2,5 --width 100,1000 --results cells.jsonl",
        "pancake -f stacks.txt -s idastar --heuristic gap,pdb --threads 1,2 --csv cells.csv",
    ],
    args: Args::augment,
    run: Run::OnInstances(run),
};

/// Whether this process was started to run one cell.
pub(super) fn is_cell() -> bool {
    env::var_os(worker::WORKER_VARIABLE).is_some()
}

fn run(call: &Call<'_>) -> Result<Exit, Failure> {
    let args: Args = call.args()?;
    if is_cell() {
        return worker::run(call, &args);
    }
    let (format, csv_path) = destinations(call, &args)?;
    let mut outputs = OutputFiles::new(call);
    if let Some(path) = &args.baseline {
        outputs.protect(path, "it is the baseline");
    }
    outputs
        .claim([csv_path, args.html.as_deref(), args.results.as_deref()].into_iter().flatten())?;
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?;
    let cases = source::gather(call, &args)?;
    let contenders = roster::contenders(call, &args, &cases)?;
    let stored = args.results.as_deref().map(ResultsFile::open).transpose()?;

    let mut session = Session::new(call, &args, contenders, format, stored, baseline);
    interrupt::cancellable(|| {
        // However the run ends, what it has measured is kept.
        let ran = session.run(&cases);
        let results = &session.results;
        let is_partial = ran.is_err() || interrupt::CANCEL.is_cancelled();
        let page = || {
            let remarks = session.remarks_on_files();
            report::render(call.puzzle.name(), results, &args.limits_text(), &remarks, is_partial)
        };
        let csv = csv_path.map(|path| output_files::write(path, &spreadsheet::whole(results)));
        let html = args.html.as_ref().map(|path| output_files::write(path, &page()));
        csv.transpose().and(html.transpose()).and(ran)
    })
}

/// What goes to standard output, and the file for `--csv`.
fn destinations<'a>(
    call: &Call<'_>,
    args: &'a Args,
) -> Result<(OutputFormat, Option<&'a Path>), Failure> {
    let path = args.csv.as_deref().filter(|&path| path != Path::new("-"));
    if let Some(name) = path.and_then(Path::to_str).filter(|name| !name.ends_with(".csv"))
        && Input::new(name).instances(call.puzzle, &call.options).all(|read| read.is_ok())
    {
        return Err(Failure::usage(format!(
            "`{name}` is an instance, not a file: put it before --csv"
        )));
    }
    match (call.wants_json(), args.csv.is_some() && path.is_none()) {
        (true, true) => {
            Err(Failure::usage("--json and --csv cannot share the output: name a file for --csv"))
        }
        (true, false) => Ok((OutputFormat::Json, path)),
        (false, true) => Ok((OutputFormat::Csv, path)),
        (false, false) => Ok((OutputFormat::Tables, path)),
    }
}
