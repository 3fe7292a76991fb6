//! `--json`: one object a line, with its fields in a fixed order.

use std::{io, ops::Range};

use serde::{Serialize, Serializer, ser::Error as _};
use serde_json::value::RawValue;

use super::{exit::Failure, output};
use crate::{Stats, StopReason, Verdict, plugin::Answer};

/// An object. Its values are held as text in one buffer: a tree of millions of moves would dwarf the
/// search, and a string for each field would be much of the time of an easy instance.
#[derive(Clone)]
pub(super) struct Row {
    /// Each with its place in `values`, which is empty for `null`.
    fields: Vec<(&'static str, Range<usize>)>,
    values: Vec<u8>,
}

impl Default for Row {
    fn default() -> Self {
        Self { fields: Vec::with_capacity(20), values: Vec::with_capacity(1000) }
    }
}

impl Row {
    /// Adds these new fields, all `null` until they are set.
    pub(super) fn and_null(mut self, fields: &[&'static str]) -> Self {
        self.fields.extend(fields.iter().map(|&field| (field, 0..0)));
        self
    }

    pub(super) fn with(self, field: &'static str, value: impl Serialize) -> Self {
        self.with_written(field, |out| Ok(serde_json::to_writer(out, &value)?))
    }

    /// As [`with`](Self::with), without reading the row's text again.
    fn with_row(self, field: &'static str, row: &Self) -> Self {
        self.with_written(field, |out| row.write(out))
    }

    fn with_written(
        mut self,
        field: &'static str,
        write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
    ) -> Self {
        let start = self.values.len();
        write(&mut self.values).expect("plain data is valid JSON");
        self.place(field, start..self.values.len());
        self
    }

    /// Sets every field that `other` has.
    pub(super) fn and(mut self, other: Self) -> Self {
        let offset = self.values.len();
        self.values.extend_from_slice(&other.values);
        for (field, place) in other.fields {
            self.place(field, offset + place.start..offset + place.end);
        }
        self
    }

    fn place(&mut self, field: &'static str, place: Range<usize>) {
        match self.fields.iter_mut().find(|(known, _)| *known == field) {
            Some((_, old)) => *old = place,
            None => self.fields.push((field, place)),
        }
    }

    /// The names of fields are plain words, and need no escapes.
    fn write(&self, out: &mut (impl io::Write + ?Sized)) -> io::Result<()> {
        out.write_all(b"{")?;
        for (index, (field, place)) in self.fields.iter().enumerate() {
            let opening: &[u8] = if index == 0 { b"\"" } else { b",\"" };
            let value = if place.is_empty() { b"null" } else { &self.values[place.clone()] };
            [opening, field.as_bytes(), b"\":", value]
                .iter()
                .try_for_each(|part| out.write_all(part))?;
        }
        out.write_all(b"}")
    }

    pub(super) fn print(&self) -> Result<(), Failure> {
        output::write(|out| self.write(out).and_then(|()| writeln!(out)))
    }
}

pub(super) fn print(object: &impl Serialize) -> Result<(), Failure> {
    output::write(|out| {
        serde_json::to_writer(&mut *out, object)?;
        writeln!(out)
    })
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut text = Vec::new();
        self.write(&mut text).map_err(S::Error::custom)?;
        serde_json::from_slice::<&RawValue>(&text).map_err(S::Error::custom)?.serialize(serializer)
    }
}

pub(super) fn stats(stats: &Stats) -> Row {
    Row::default()
        .with("expanded", stats.expanded)
        .with("generated", stats.generated)
        .with("seconds", stats.elapsed.as_secs_f64())
        .with("setup_seconds", stats.setup.as_secs_f64())
        .with("peak_bytes", stats.peak_bytes)
}

/// How a question about all states, or all solutions, ended.
pub(super) fn ending(stopped: Option<StopReason>, effort: &Stats) -> Row {
    Row::default()
        .with("status", if stopped.is_some() { "stopped" } else { "complete" })
        .with("stop_reason", stopped.map(|reason| reason.to_string()))
        .with_row("stats", &stats(effort))
}

/// The fields of `solve` but `moves`, `final` and `answer`.
pub(super) fn answer(answer: &Answer<'_>) -> Row {
    let outcome = answer.outcome();
    let solution = outcome.solution();
    let status = match outcome.verdict {
        Verdict::Solved(_) => "solved",
        Verdict::Unsolvable => "unsolvable",
        Verdict::Stopped { .. } => "stopped",
    };
    Row::default()
        .with("status", status)
        .with("strategy", answer.strategy())
        .with("heuristic", answer.heuristic())
        .with("length", solution.map(|solution| solution.moves.len()))
        .with("cost", solution.map(|solution| solution.cost))
        .with("optimal", solution.map(|solution| solution.optimal))
        .with("stop_reason", outcome.stop_reason().map(|reason| reason.to_string()))
        .with("lower_bound", outcome.lower_bound())
        .with_row("stats", &stats(&outcome.stats))
}

/// All the fields of `solve`.
pub(super) fn solution(found: &Answer<'_>) -> Row {
    answer(found)
        .with("moves", Moves(found))
        .with("final", found.final_text())
        .with("answer", found.answer_text())
}

/// A solution's moves, each made into text only as it is written.
struct Moves<'a>(&'a Answer<'a>);

impl Serialize for Moves<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.solution {
            Some(solution) => serializer.collect_seq(solution.moves()),
            None => serializer.serialize_none(),
        }
    }
}
