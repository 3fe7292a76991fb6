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
    aids::Reductions,
    args::Args,
    cell::{Cell, Measurement, Status},
    contender::Contender,
};
use crate::{
    Error, Limits, StopReason,
    cli::{
        exit::{Exit, Failure},
        grammar::Call,
        json, output,
    },
    plugin::{Excerpt, Instance, Request},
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
    // Tables are built on every thread, even for a strategy that then uses one.
    let request = args.limits.request(args.thread_counts().into_iter().max(), options.held_bytes());
    let mut request =
        Request { heuristic: contender.heuristic, ..request.strategy(&contender.strategy) };
    for (name, value) in &contender.parameters {
        request = request.parameter(name, value.as_f64().unwrap_or(f64::NAN));
    }
    match measure(&instance, request, contender.threads, args) {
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

fn measure(
    instance: &Instance,
    mut request: Request,
    threads: usize,
    args: &Args,
) -> Result<(), Error> {
    // A search of no nodes builds the tables, and the request keeps them. So the cell that must
    // build a table has as long to search as those that later find it cached.
    let mut setup_seconds = 0.0;
    let reductions = Reductions::of(instance, &request);
    if instance.choose(&request)?.estimate.name().is_some() {
        let limits = Limits { nodes: Some(0), ..request.limits.clone() };
        let (cell, run) = run_once(instance, &reductions, &request.clone().limits(limits))?;
        setup_seconds = run.setup_seconds;
        let met = |reason: StopReason| cell.stop_reason == Some(reason.to_string());
        if met(StopReason::Time) || met(StopReason::Memory) {
            send(Some(&Cell { stats: Some(Measurement::of_runs(&[run])), ..cell }));
            return Ok(());
        }
    }
    send(None);
    forget_peak_memory();

    request.limits.time = Some(args.time_limit());
    request.limits.threads = Some(threads);
    // A search may end at the time limit with a solution in hand, and with another the next time.
    let was_cut_short = |cell: &Cell, run: &Measurement| {
        let is_late = run.seconds + run.setup_seconds >= args.time_limit().as_secs_f64();
        is_late || cell.status == Status::Stopped
    };
    let started = Instant::now();
    let (mut cell, first) = run_once(instance, &reductions, &request)?;
    let mut runs = vec![Measurement { setup_seconds, ..first }];
    loop {
        cell.stats = Some(Measurement::of_runs(&runs));
        send(Some(&cell));
        let is_enough = match args.repeat {
            Some(wanted) => runs.len() >= wanted.get(),
            None => runs.len() >= USUAL_RUNS || started.elapsed() >= REPEAT_FOR,
        };
        if is_enough || was_cut_short(&cell, &first) {
            return Ok(());
        }
        let (again, run) = run_once(instance, &reductions, &request)?;
        if was_cut_short(&again, &run) {
            return Ok(());
        } else if (again.status, again.cost) != (cell.status, cell.cost) {
            return Err(Error::Failed("a second run gave a different answer".to_owned()));
        }
        runs.push(run);
    }
}

/// The cell is made from the JSON of `solve`, so that the two commands cannot drift apart.
fn run_once(
    instance: &Instance,
    reductions: &Reductions,
    request: &Request,
) -> Result<(Cell, Measurement), Error> {
    let started = Instant::now();
    let cpu_before = cpu_time();
    let answer = instance.solve(request)?;
    let cpu = cpu_time().zip(cpu_before).map(|(after, before)| after - before);
    // What is not search, such as the replay, runs on one thread, and is taken off. On a busy machine
    // that thread also waits, which must not eat into the search's own time.
    let elapsed = answer.outcome().stats.elapsed;
    let untimed = started.elapsed().saturating_sub(elapsed);
    let cpu = cpu.map(|cpu| cpu.saturating_sub(untimed).max(cpu.min(elapsed)));
    let cell = serde_json::to_value(json::answer(&answer)).and_then(serde_json::from_value);
    let mut cell: Cell = cell.expect("a cell has the fields of an answer");
    reductions.fill_in(&mut cell, answer.outcome().used, request);
    let run = Measurement {
        cpu_seconds: cpu.map(|cpu| cpu.as_secs_f64()),
        process_peak_bytes: peak_memory(),
        ..cell.stats.unwrap_or_default()
    };
    Ok((cell, run))
}

#[cfg(unix)]
fn cpu_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().ok()
}

#[cfg(not(unix))]
fn cpu_time() -> Option<Duration> {
    None
}

fn send(cell: Option<&Cell>) {
    let report = serde_json::to_string(&cell).expect("plain data is valid JSON");
    // A write fails only if the parent has gone, which ends this process too.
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
