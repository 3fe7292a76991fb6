//! The two streams. Results go to standard output; messages, and a progress line that makes way
//! for both, go to standard error.

use std::{
    io::{self, BufWriter, ErrorKind, Write},
    process::ExitCode,
    sync::Mutex,
};

use indicatif::{ProgressBar, ProgressStyle};

use super::{
    exit::{Exit, Failure, without_panic},
    words,
};
use crate::{Progress, printable::printable, run::lock};

/// Made at the first report, so that a quick search never touches the terminal.
static PROGRESS: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Writes a result, and flushes it so that the reader has it at once.
pub(super) fn write(result: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    clear_progress();
    let mut out = BufWriter::new(io::stdout().lock());
    result(&mut out).and_then(|()| out.flush()).map_err(|error| write_failure(&error))
}

/// Writes text as whole lines.
pub(super) fn print(text: &str) -> Result<(), Failure> {
    write(|out| writeln!(out, "{}", printable(text.strip_suffix('\n').unwrap_or(text))))
}

/// Prints texts one after another, with a blank line around any that has several lines.
#[derive(Default)]
pub(super) struct Blocks {
    last_had_lines: Option<bool>,
}

impl Blocks {
    pub(super) fn print(&mut self, text: &str) -> Result<(), Failure> {
        let has_lines = text.trim_end().contains('\n');
        if self.last_had_lines.replace(has_lines).is_some_and(|had_lines| had_lines || has_lines) {
            print("")?;
        }
        print(text)
    }
}

/// A closed pipe, as `head` leaves, ends the run without an error.
pub(super) fn write_failure(error: &io::Error) -> Failure {
    match error.kind() {
        ErrorKind::BrokenPipe => Failure::quiet(Exit::Done),
        _ => Failure::system(format!("cannot write the output: {error}")),
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(super) fn remark(text: &str) {
    clear_progress();
    let _ = io::stderr().write_all(format!("{}\n", printable(text)).as_bytes());
}

pub(super) fn show_progress(progress: &Progress) {
    show_progress_to("depth", progress);
}

/// `measure` names what the search has reached.
pub(super) fn show_progress_to(measure: &str, progress: &Progress) {
    show_status(words::progress(measure, progress));
}

/// Sets the progress line, which is drawn only on a terminal.
pub(super) fn show_status(text: String) {
    let mut bar = lock(&PROGRESS);
    let bar = bar.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{wide_msg}");
        ProgressBar::new_spinner().with_style(style.expect("the template is valid"))
    });
    bar.set_message(text);
}

pub(super) fn clear_progress() {
    if let Some(bar) = lock(&PROGRESS).take() {
        bar.finish_and_clear();
    }
}

impl Failure {
    pub(super) fn report(&self) {
        if !self.message.is_empty() {
            remark(&format!("error: {}", self.message));
        }
    }
}

/// Clap's "errors" include `--help` and `--version`, which are results like any other.
impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        match error.print() {
            _ if error.use_stderr() => Self::quiet(Exit::BadInput),
            Ok(()) => Self::quiet(Exit::Done),
            Err(error) => write_failure(&error),
        }
    }
}

/// Runs a whole command, and reports how it ended.
pub(super) fn conclude(command: impl FnOnce() -> Result<Exit, Failure>) -> ExitCode {
    let result = without_panic(command);
    clear_progress();
    result.inspect_err(Failure::report).unwrap_or_else(|failure| failure.exit).code().into()
}
