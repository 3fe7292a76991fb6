//! A cell's own process: the same program with the same arguments, so any plugin's binary will do.
//!
//! It reads one [`CellSpec`] from standard input. It writes a [`REPORT_PREFIX`] once its tables are built, and
//! then the cell as it stands after each run.

use std::{
    fs,
    io::{self, Read},
    process, thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::{
    Args,
    cell::{Cell, Measurement, Status},
    roster::Contender,
};
use crate::{
    Error, Limits, StopReason,
    cli::{
        exit::{Exit, Failure},
        grammar::Call,
        json, output,
    },
    plugin::{Answer, Excerpt, Instance, Request},
};

/// The environment variable that makes `bench` run as one cell.
pub(super) const WORKER_VARIABLE: &str = "TREMAUX_BENCH_CELL";
/// Sets reports apart from whatever a plugin prints.
pub(super) const REPORT_PREFIX: &str = "\u{1e}cell:";

const USUAL_RUNS: usize = 9;
/// Unless `--repeat` is given, no run begins after this long.
const REPEAT_FOR: Duration = Duration::from_millis(500);

#[derive(Serialize, Deserialize)]
pub(super) struct CellSpec {
    pub(super) contender: Contender,
    pub(super) text: Excerpt,
    /// The text of each file that an option names, which may be a pipe or have changed since.
    pub(super) files: Vec<(String, String)>,
}

pub(super) fn run(call: &Call<'_>, args: &Args) -> Result<Exit, Failure> {
    let CellSpec { contender, text, files } = read_spec().map_err(Failure::system)?;
    let options = files.into_iter().fold(call.options.clone(), |options, (name, text)| {
        options.with_text(&name, call.options.get(&name).unwrap_or_default(), &text)
    });
    let instance = text.read(call.puzzle, &options)?;
    // The pipe closes when the parent ends, however it ends.
    thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        process::exit(Exit::Stopped.code().into());
    });
    let request = Request {
        parameters: [
            ("weight", args.weight, "astar"),
            ("width", args.width.map(|it| it.get() as f64), "beam"),
        ]
        .into_iter()
        .filter_map(|(name, value, taker)| {
            Some((name.to_owned(), value.filter(|_| contender.strategy == taker)?))
        })
        .collect(),
        strategy: Some(contender.strategy),
        heuristic: contender.heuristic,
        ..args.limits.request(Some(contender.threads))
    };
    match measure(&instance, request, args) {
        Ok(()) => {}
        Err(Error::Refused(cause)) => send(Some(&Cell::without_result(Status::Unsupported, cause))),
        Err(error) => send(Some(&Cell::without_result(Status::Error, error))),
    }
    Ok(Exit::Done)
}

fn read_spec() -> io::Result<CellSpec> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

fn measure(instance: &Instance, mut request: Request, args: &Args) -> Result<(), Error> {
    // A search of no nodes builds the tables, and the request keeps them. So the cell that must
    // build a table has as long to search as those that later find it cached.
    let mut setup_seconds = 0.0;
    if instance.choose(&request)?.heuristic.is_some() {
        let limits = Limits { nodes: Some(0), ..request.limits.clone() };
        let answer = instance.solve(&request.clone().limits(limits))?;
        setup_seconds = answer.outcome().stats.setup.as_secs_f64();
        if let Some(StopReason::Time | StopReason::Memory) = answer.outcome().stop_reason() {
            let (mut cell, measurement) = cell_of(&answer);
            cell.stats = Some(measurement.timed(&[measurement.seconds]));
            send(Some(&cell));
            return Ok(());
        }
    }
    send(None);
    forget_peak_memory();

    request.limits.time = Some(args.time_limit());
    let started = Instant::now();
    let (mut cell, measurement) = cell_of(&instance.solve(&request)?);
    let measurement = Measurement { setup_seconds, ..measurement };
    let mut times = vec![measurement.seconds];
    loop {
        cell.stats = Some(measurement.timed(&times));
        send(Some(&cell));
        let is_enough = match args.repeat {
            Some(runs) => times.len() >= runs.get(),
            None => times.len() >= USUAL_RUNS || started.elapsed() >= REPEAT_FOR,
        };
        if is_enough || cell.status == Status::Stopped {
            return Ok(());
        }
        let (again, measurement) = cell_of(&instance.solve(&request)?);
        if again.status == Status::Stopped {
            return Ok(());
        } else if (again.status, again.cost) != (cell.status, cell.cost) {
            return Err(Error::Failed("a second run gave a different answer".to_owned()));
        }
        times.push(measurement.seconds);
    }
}

/// By way of the JSON of `solve`, so that the two commands cannot drift apart.
fn cell_of(answer: &Answer<'_>) -> (Cell, Measurement) {
    let cell = serde_json::to_value(json::answer(answer)).and_then(serde_json::from_value);
    let cell: Cell = cell.expect("a cell has the fields of an answer");
    let measurement =
        Measurement { process_peak_bytes: peak_memory(), ..cell.stats.unwrap_or_default() };
    (cell, measurement)
}

fn send(cell: Option<&Cell>) {
    let report = serde_json::to_string(&cell).expect("plain data is valid JSON");
    // If the parent has gone, this process is about to follow.
    let _ = output::write(|out| writeln!(out, "{REPORT_PREFIX}{report}"));
}

/// Linux only. Unlike `getrusage`, this does not start from the parent's peak.
fn peak_memory() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let figure = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(figure.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024)
}

/// Leaves the scratch space of table building out of the peak, where the system allows that.
fn forget_peak_memory() {
    if cfg!(target_os = "linux") {
        let _ = fs::write("/proc/self/clear_refs", "5");
    }
}
