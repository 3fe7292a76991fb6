//! Runs one cell in a process of its own, so that its peak memory is its own, and so that a crash
//! or a search that ignores its limits costs that cell and no more.

use std::{
    env,
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use super::{
    args::Args,
    cell::{Cell, Status},
    worker::{CellSpec, REPORT_PREFIX, WORKER_VARIABLE},
};
use crate::{
    StopReason,
    cli::{exit::Exit, interrupt},
};

/// How often Ctrl-C and the clock are looked at.
const POLL: Duration = Duration::from_millis(25);
/// A cell is killed this long after one and a half times its limit. That leaves it time to start, to
/// replay its solution and to free its memory.
const GRACE: Duration = Duration::from_secs(3);
/// A plugin may print without end. Only this much of a line, and these last lines, are kept.
const LONGEST_LINE: u64 = 1 << 16;
const MOST_MESSAGES: usize = 20;

enum Event {
    /// `None` says that tables are built and the search begins.
    Report(Option<Box<Cell>>),
    Message(String),
}

/// A child that does not outlive its handle.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The cell, and what its process said on standard error.
pub(super) fn run(spec: &CellSpec, args: &Args) -> io::Result<(Cell, Vec<String>)> {
    let (mut process, events) = start()?;
    let mut input = process.0.stdin.take().expect("it is piped");
    // A child that dies before it has read this is reported below.
    let _ = writeln!(input, "{}", serde_json::to_string(spec)?);

    let mut latest = None;
    let mut messages = Vec::new();
    let mut since = Instant::now();
    let mut limit = args.limits.time_limit;
    let status = loop {
        match events.recv_timeout(POLL) {
            Ok(Event::Report(cell)) => {
                latest = cell;
                since = Instant::now();
                limit = Some(args.time_limit());
            }
            Ok(Event::Message(line)) => {
                messages.drain(..messages.len().saturating_sub(MOST_MESSAGES - 1));
                messages.push(line);
            }
            Err(RecvTimeoutError::Disconnected) => break process.0.wait()?,
            Err(RecvTimeoutError::Timeout) => {}
        }
        let cut_short = if interrupt::CANCEL.is_cancelled() {
            Cell::ended(StopReason::Cancelled)
        } else if limit.is_some_and(|limit| since.elapsed().saturating_sub(GRACE) * 2 / 3 > limit) {
            let error = "it did not stop at the time limit, and was killed".to_owned();
            Cell { error: Some(error), ..Cell::ended(StopReason::Time) }
        } else {
            continue;
        };
        return Ok((latest.map_or(cut_short, |cell| *cell), messages));
    };
    Ok(match latest {
        Some(cell) if status.success() => (*cell, messages),
        _ if was_terminated(status) => (Cell::ended(StopReason::Cancelled), Vec::new()),
        _ => (Cell::without_result(Status::Crashed, crash_message(status, &messages)), Vec::new()),
    })
}

/// A scheduler sends SIGTERM to every process of a job, and the cell's may hear it first.
fn was_terminated(status: ExitStatus) -> bool {
    #[cfg(unix)]
    if std::os::unix::process::ExitStatusExt::signal(&status) == Some(signal_hook::consts::SIGTERM)
    {
        return true;
    }
    status.code() == Some(Exit::Stopped.code().into())
}

fn start() -> io::Result<(Process, Receiver<Event>)> {
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1)).env(WORKER_VARIABLE, "1").env("RUST_BACKTRACE", "0");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // Ctrl-C then reaches only this process, and a cell that it ends is not taken for a crash.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut process = Process(command.spawn()?);

    let (sender, events) = mpsc::sync_channel(64);
    let report = |line: String| {
        serde_json::from_str(line.rsplit_once(REPORT_PREFIX)?.1).ok().map(Event::Report)
    };
    listen(process.0.stdout.take(), sender.clone(), report)?;
    listen(process.0.stderr.take(), sender, |line| Some(Event::Message(line)))?;
    Ok((process, events))
}

fn listen(
    pipe: Option<impl Read + Send + 'static>,
    sender: mpsc::SyncSender<Event>,
    parse: fn(String) -> Option<Event>,
) -> io::Result<()> {
    let mut pipe = BufReader::new(pipe.expect("it is piped"));
    let relay = move || {
        let mut line = Vec::new();
        while pipe.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|n| n > 0) {
            let event = parse(String::from_utf8_lossy(&line).trim_end().to_owned());
            if event.is_some_and(|event| sender.send(event).is_err()) {
                return;
            }
            line.clear();
        }
    };
    thread::Builder::new().spawn(relay).map(drop)
}

fn crash_message(status: ExitStatus, messages: &[String]) -> String {
    let is_telling = |line: &&String| !line.is_empty() && !line.starts_with("note: run with");
    let lines: Vec<_> = messages.iter().filter(is_telling).map(String::as_str).collect();
    match &lines[lines.len().saturating_sub(3)..] {
        [] => format!("the process ended with {status}"),
        lines => format!("{} ({status})", lines.join(" ")),
    }
}
