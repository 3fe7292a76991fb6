//! Many instances in, one result each out: in order, as soon as it is known, and with a bad
//! instance spoiling no other.

use std::{
    fs::File,
    io::{self, BufRead, IsTerminal},
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    exit::{Exit, Failure, without_panic},
    grammar::Call,
    interrupt,
    json::Row,
    output,
};
use crate::plugin::{Input, InputError, Instance};

/// Where one instance's result goes.
pub(super) struct Reply {
    /// The instance's place in the input, from 1.
    pub(super) number: usize,
    pub(super) wants_json: bool,
    /// The part of this instance's time limit that went on reading definitions.
    pub(super) reading_time: Duration,
    /// Whether there are other instances, or may yet be.
    is_one_of_many: bool,
    title: Option<String>,
    fields: &'static [&'static str],
    has_heading: bool,
    blocks: output::Blocks,
}

impl Reply {
    /// Prints `row`, with `null` for the command's other fields.
    pub(super) fn json(&self, row: Row) -> Result<(), Failure> {
        let blank = Row::default().with("instance", self.number).and_null(self.fields);
        blank.with("title", &self.title).with("error", ()).and(row).print()
    }

    /// Prints lines for people, under a heading if the instance is one of many.
    pub(super) fn text(&mut self, text: &str) -> Result<(), Failure> {
        if self.is_one_of_many && !std::mem::replace(&mut self.has_heading, true) {
            let gap = if self.number > 1 { "\n" } else { "" };
            let title = self.title.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
            return output::print(&format!("{gap}Instance {}{title}\n{text}", self.number));
        }
        output::print(text)
    }

    /// Prints an answer in the puzzle's own format, which has no heading.
    pub(super) fn fixed(&mut self, text: &str) -> Result<(), Failure> {
        self.blocks.print(text)
    }

    /// Says something about this instance on standard error.
    pub(super) fn remark(&self, kind: &str, text: &str) {
        match self.is_one_of_many {
            true => output::remark(&format!("{kind}: instance {}: {text}", self.number)),
            false => output::remark(&format!("{kind}: {text}")),
        }
    }

    /// Reports a failure of this instance, and returns one that ends the batch without more words.
    pub(super) fn end_with(&self, failure: Failure) -> Failure {
        self.fail(failure).map_or_else(|failure| failure, Failure::quiet)
    }

    /// Reports an instance that could not be read, through its own fault or for a limit.
    fn unread(&self, error: InputError) -> Result<Exit, Failure> {
        let Some(reason) = error.stop_reason() else { return Err(error.into()) };
        self.remark("no answer", &error.to_string());
        if self.wants_json {
            let row = Row::default().with("status", "stopped");
            self.json(row.with("stop_reason", reason.to_string()))?;
        }
        Ok(Exit::Stopped)
    }

    fn fail(&self, failure: Failure) -> Result<Exit, Failure> {
        if failure.ends_batch {
            return Err(failure);
        }
        self.remark("error", &failure.message);
        if self.wants_json {
            self.json(Row::default().with("status", "error").with("error", &failure.message))?;
        }
        Ok(failure.exit)
    }
}

/// The input that the command line names, if it names any.
pub(super) fn named_input(call: &Call<'_>) -> Result<Option<Input>, Failure> {
    let words = call.matches.get_many::<String>("instance");
    let text = words.map(|words| words.map(String::as_str).collect::<Vec<_>>().join(" "));
    match (text.as_deref(), call.matches.get_one::<PathBuf>("file")) {
        (None, None) => Ok(None),
        (Some(_), Some(_)) => Err(Failure::usage("give an instance or -f FILE, not both")),
        (Some("-"), None) => standard_input().map(Some),
        (Some(text), None) => {
            if text.contains('.') && Path::new(text).is_file() {
                output::remark(&format!("note: to read the file, write -f {text}"));
            }
            Ok(Some(Input::new(text)))
        }
        (None, Some(path)) if path == Path::new("-") => standard_input().map(Some),
        (None, Some(path)) if path.is_dir() => {
            Err(Failure::reading(path, &io::ErrorKind::IsADirectory.into()))
        }
        (None, Some(path)) => {
            let file = File::open(path).map_err(|error| Failure::reading(path, &error))?;
            Ok(Some(Input::read(file)?))
        }
    }
}

pub(super) fn standard_input() -> Result<Input, Failure> {
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        output::remark(&format!("Type the puzzle, then press {end}."));
    }
    Ok(Input::read(io::stdin())?)
}

/// Whether something was piped in, for commands that can do without. It waits to see.
pub(super) fn has_piped_input() -> bool {
    let mut input = io::stdin().lock();
    !input.is_terminal() && !input.fill_buf().is_ok_and(<[u8]>::is_empty)
}

fn is_stream(call: &Call<'_>) -> bool {
    match call.matches.get_one::<PathBuf>("file") {
        Some(path) => !path.is_file(),
        None => call.matches.get_one::<String>("instance").is_none_or(|text| text == "-"),
    }
}

/// Has `answer` reply to each instance. `fields` are those of the command's JSON.
pub(super) fn each(
    call: &Call<'_>,
    fields: &'static [&'static str],
    mut answer: impl FnMut(&Instance, &mut Reply) -> Result<Exit, Failure>,
) -> Result<Exit, Failure> {
    let wants_json = call.wants_json();
    let mut reply = Reply {
        number: 1,
        wants_json,
        reading_time: Duration::ZERO,
        is_one_of_many: false,
        title: None,
        fields,
        has_heading: false,
        blocks: output::Blocks::default(),
    };
    let takes_instances = call.options.takes_instances(call.puzzle);
    let unnamed = || if takes_instances { standard_input() } else { Ok(Input::new("")) };
    let is_stream = takes_instances && is_stream(call);
    let input = match named_input(call).and_then(|named| named.map_or_else(unnamed, Ok)) {
        Ok(input) => input,
        Err(failure) => return reply.fail(failure),
    };
    let instances = input.instances(call.puzzle, &call.options);
    let mut instances = instances.map(|read| (read, call.options.take_time_spent())).peekable();
    let mut worst = Exit::Done;
    while let Some((instance, reading_time)) = instances.next() {
        reply.reading_time = reading_time;
        // Looking ahead in a stream would hold this answer back until the next instance came.
        reply.is_one_of_many = reply.number > 1 || is_stream || instances.peek().is_some();
        reply.title = instance.as_ref().ok().and_then(Instance::title).map(str::to_owned);
        instance.iter().flat_map(Instance::notes).for_each(|note| reply.remark("note", note));
        let result = interrupt::cancellable(|| {
            let answered = without_panic(|| match instance {
                Ok(instance) => answer(&instance, &mut reply),
                Err(error) => reply.unread(error),
            });
            let result = answered.or_else(|failure| reply.fail(failure));
            result.inspect(|&exit| interrupt::exit_at_least(worst.max(exit)))
        });
        worst = worst.max(result.map_err(|end| Failure { exit: worst.max(end.exit), ..end })?);
        if interrupt::CANCEL.is_cancelled() {
            return Ok(worst.max(Exit::Stopped));
        }
        reply.number += 1;
        reply.has_heading = false;
    }
    Ok(worst)
}
