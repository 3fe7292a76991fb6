//! The options that searching commands share, and the [`Request`] that they come to.

use std::{
    cell::OnceCell,
    io::{self, IsTerminal},
    num::NonZero,
    path::PathBuf,
    time::Duration,
};

use bytesize::ByteSize;
use clap::ArgMatches;

use super::{batch::Reply, grammar::Call, interrupt, memory, output};
use crate::{Limits, heuristic::Tables, plugin::Request};

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchArgs {
    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = positive::<NonZero<usize>>)]
    pub(super) threads: Option<NonZero<usize>>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
    #[arg(skip)]
    request: OnceCell<Request>,
}

impl SearchArgs {
    /// The request for one instance, with the time and memory that its definitions have left.
    /// A whole batch shares one set of tables, so they are built once.
    pub(super) fn request(&self, call: &Call<'_>, reply: &Reply) -> Request {
        let held = call.options.held_bytes();
        let threads = self.threads.map(NonZero::get);
        // Made once the first instance is read, so that the input's memory is allowed for.
        let shared = self.request.get_or_init(|| self.limits.shared_request(threads, held));
        shared.clone().limits(shared.limits.clone().less(reply.reading_time, held))
    }
}

/// Leaves out of the help what does nothing in a command that visits every state.
pub(super) fn for_every_state(command: clap::Command) -> clap::Command {
    let idle = ["cache_dir", "cache_limit", "no_prune"];
    command.mut_args(|arg| if idle.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg })
}

/// The limits on reading definitions, for any command. Without a definition no instance can be
/// read, so limits that are meant for tiny searches still leave enough for a small file.
pub(super) fn definition_limits(matches: &ArgMatches) -> Limits {
    const LEAST_TIME: Duration = Duration::from_millis(500);
    const LEAST_MEMORY: usize = 1 << 20;
    let time = matches.try_get_one::<Duration>("time_limit").ok().flatten().copied();
    let memory = matches.try_get_one::<u64>("memory_limit").ok().flatten().copied();
    Limits {
        time: time.map(|time| time.max(LEAST_TIME)),
        memory: memory::available(memory, Some(1), 0).map(|bytes| bytes.max(LEAST_MEMORY)),
        cancel: Some(interrupt::CANCEL.clone()),
        ..Limits::new()
    }
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct LimitArgs {
    /// Stop each instance after this long, such as 500ms, 2s or 1h
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub(super) time_limit: Option<Duration>,
    /// Stop rather than use more memory, such as 512MiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub(super) memory_limit: Option<u64>,
    /// Stop after expanding this many states
    #[arg(long, value_name = "N")]
    pub(super) node_limit: Option<u64>,
    /// Follow no path of more than this many moves
    #[arg(long, value_name = "MOVES")]
    pub(super) depth_limit: Option<usize>,
    /// Where heuristics' tables are kept [default: `tremaux` in your cache folder]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub(super) cache_dir: Option<PathBuf>,
    /// The most space that those tables may take; the least recently used go first [default: 8GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub(super) cache_limit: Option<u64>,
    /// Turn off solvability checks, dead-end tests, symmetry and move pruning
    #[arg(long)]
    pub(super) no_prune: bool,
}

impl LimitArgs {
    /// A request with these limits, Ctrl-C, the table cache, and on a terminal a progress line.
    /// Definitions hold `held` bytes of the memory limit.
    pub(super) fn request(&self, threads: Option<usize>, held: usize) -> Request {
        let request = self.shared_request(threads, held);
        Request { limits: request.limits.less(Duration::ZERO, held), ..request }
    }

    /// As [`request`](Self::request), with a memory limit that still includes the `held` bytes.
    fn shared_request(&self, threads: Option<usize>, held: usize) -> Request {
        let limits = Limits {
            time: self.time_limit,
            nodes: self.node_limit,
            depth: self.depth_limit,
            memory: memory::available(self.memory_limit, threads, held),
            threads,
            cancel: Some(interrupt::CANCEL.clone()),
        };
        let mut tables =
            Tables::new().on_warning(|text| output::remark(&format!("warning: {text}")));
        let usual = || Some(dirs::cache_dir()?.join("tremaux"));
        if let Some(folder) = self.cache_dir.clone().or_else(usual) {
            tables = tables.cache_in(folder);
        }
        if let Some(bytes) = self.cache_limit {
            tables = tables.cache_limit(bytes);
        }
        let request = Request::new().limits(limits).prune(!self.no_prune).tables(tables);
        if io::stderr().is_terminal() {
            request.on_progress(output::show_progress)
        } else {
            request
        }
    }
}

pub(super) fn positive<T: std::str::FromStr>(text: &str) -> Result<T, &'static str> {
    text.parse().or(Err("expected a whole number from 1 up"))
}

/// A bare number is seconds. A time past a century counts as one, so that no deadline overflows.
pub(super) fn parse_time(text: &str) -> Result<Duration, String> {
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);
    const EXPECTED: &str = "expected a time such as 500ms, 2s or 1h";
    if let Ok(seconds) = text.parse::<f64>() {
        let seconds = seconds.clamp(f64::MIN, CENTURY.as_secs_f64());
        return Duration::try_from_secs_f64(seconds).or(Err(EXPECTED.to_owned()));
    }
    // Term by term, since `humantime` panics on a sum that only just overflows.
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let terms =
        text.trim().as_bytes().chunk_by(|left, right| is_numeric(left) || !is_numeric(right));
    let mut total = None;
    for term in terms.map(String::from_utf8_lossy) {
        if let Some(number) = term.trim_end().strip_suffix('M') {
            return Err(format!("write {number}m for minutes, or {number}months"));
        }
        let time = humantime::parse_duration(&term).or(Err(EXPECTED))?;
        total = Some(time.saturating_add(total.unwrap_or_default()).min(CENTURY));
    }
    total.ok_or_else(|| EXPECTED.to_owned())
}

pub(super) fn parse_size(text: &str) -> Result<u64, String> {
    let size = text.parse().ok().map(|ByteSize(bytes)| bytes).filter(|&bytes| bytes > 0);
    size.ok_or_else(|| "expected a size above zero, such as 512MiB or 4GB".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_exactly_or_refused() {
        let century = 3_153_600_000.0;
        for (text, seconds) in [
            ("0.25", 0.25),
            ("5m", 300.0),
            (" 1.5h 2 min500ms", 5520.5),
            ("1month", 2_630_016.0),
            ("1e30", century),
            ("18446744073709551615s 1000ms", century),
        ] {
            assert_eq!(parse_time(text).unwrap().as_secs_f64(), seconds, "{text}");
        }
        for text in ["", "-1", "NaN", "h", "1h 30", "1 0s"] {
            assert!(parse_time(text).unwrap_err().contains("such as"), "{text}");
        }
        assert_eq!(parse_time("1h 5M").unwrap_err(), "write 5m for minutes, or 5months");
    }
}
