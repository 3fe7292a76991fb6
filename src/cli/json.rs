//! `--json`: one object a line, with its fields in a fixed order.

use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use super::{exit::Failure, output};
use crate::{Stats, StopReason, Verdict, plugin::Answer};

/// An object. Values are held as text, since a tree of millions of moves would dwarf the search.
/// With so few fields, a list is quicker than a map.
#[derive(Clone, Default)]
pub(super) struct Row(Vec<(&'static str, Option<Box<RawValue>>)>);

impl Row {
    /// These fields, in this order, all `null` until they are set.
    pub(super) fn of(fields: &[&'static str]) -> Self {
        Self(fields.iter().map(|&field| (field, None)).collect())
    }

    pub(super) fn with(self, field: &'static str, value: impl Serialize) -> Self {
        self.with_raw((field, Some(to_raw_value(&value).expect("plain data is valid JSON"))))
    }

    /// Sets every field that `other` has.
    pub(super) fn and(self, other: Self) -> Self {
        other.0.into_iter().fold(self, Self::with_raw)
    }

    fn with_raw(mut self, entry: (&'static str, Option<Box<RawValue>>)) -> Self {
        match self.0.iter_mut().find(|(field, _)| *field == entry.0) {
            Some(old) => *old = entry,
            None => self.0.push(entry),
        }
        self
    }

    pub(super) fn print(&self) -> Result<(), Failure> {
        print(self)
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
        serializer.collect_map(self.0.iter().map(|(field, value)| (field, value)))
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
        .with("stats", stats(effort))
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
        .with("stats", stats(&outcome.stats))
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
            Some(route) => serializer.collect_seq(route.moves()),
            None => serializer.serialize_none(),
        }
    }
}
