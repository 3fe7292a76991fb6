//! What the law checker found, and how much of the puzzle that rests on.

use std::{
    collections::BTreeMap,
    fmt,
    panic::{self, AssertUnwindSafe},
};

use super::Law;
use crate::StopReason;

/// A [`Finding`] for each law that the plugin lays claim to.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Report {
    findings: BTreeMap<Law, Finding>,
    pub(super) stopped: Option<StopReason>,
}

/// How one law fared, over all the instances checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The law.
    pub law: Law,
    /// The first case found that breaks it, if any.
    pub counterexample: Option<String>,
    /// How far it was tested.
    pub coverage: Coverage,
}

/// How far a law was tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coverage {
    /// On every reachable state of every instance checked.
    Exhaustive,
    /// On some states, or some of the instances.
    Sampled,
    /// Not at all: a limit or another fault came first.
    Skipped,
}

/// A counterexample, or how far the search for one went; `None` if the law is not claimed.
pub(super) type Tested = Result<Option<Coverage>, String>;

impl Report {
    /// The findings, in the order of [`Law::ALL`].
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        Law::ALL.iter().filter_map(|law| self.findings.get(law))
    }

    /// Whether no law was found broken.
    #[must_use]
    pub fn holds(&self) -> bool {
        self.findings().all(|finding| finding.counterexample.is_none())
    }

    /// Whether the time limit or a cancellation cut the check short.
    #[must_use]
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    pub(super) fn record(&mut self, law: Law, tested: Tested) {
        let (counterexample, coverage) = match tested {
            Ok(None) => return,
            Ok(Some(coverage)) => (None, coverage),
            Err(counterexample) => (Some(counterexample), Coverage::Sampled),
        };
        let finding = Finding { law, counterexample: None, coverage };
        let finding = self.findings.entry(law).or_insert(finding);
        finding.counterexample = finding.counterexample.take().or(counterexample);
        if finding.coverage != coverage {
            finding.coverage = Coverage::Sampled;
        }
    }

    /// Adds the findings on one instance, which `name` identifies.
    pub(super) fn merge(&mut self, other: Self, name: &str) {
        self.stopped = self.stopped.or(other.stopped);
        for Finding { law, counterexample, coverage } in other.findings.into_values() {
            let named = counterexample.map(|text| format!("{name}: {text}"));
            self.record(law, named.map_or(Ok(Some(coverage)), Err));
        }
    }
}

impl Coverage {
    /// Of a test that got through `done` cases out of `all`, where those are `whole` or a sample.
    pub(super) fn of(done: usize, all: usize, whole: bool) -> Self {
        match done {
            _ if done == all && whole => Self::Exhaustive,
            0 => Self::Skipped,
            _ => Self::Sampled,
        }
    }
}

/// Runs a plugin's code, with a panic as one more kind of fault.
pub(super) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|cause| {
        if let Some(raised) = cause.downcast_ref::<crate::plugin::InputError>() {
            return raised.to_string();
        }
        let text = cause.downcast_ref::<String>().map(String::as_str);
        let text = text.or(cause.downcast_ref::<&str>().copied()).unwrap_or("no message");
        format!("a panic: {}", short(text))
    })
}

/// `text` on one line, cut to a length that can be read.
pub(super) fn short(text: &str) -> String {
    const LONGEST: usize = 160;
    let start: String = text.trim_end().chars().take(LONGEST).collect();
    let more = if start.len() < text.trim_end().len() { "..." } else { "" };
    start.replace('\n', " / ") + more
}

/// Fails with `fault` unless `holds`.
pub(super) fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Exhaustive => "exhaustive",
            Self::Sampled => "sampled",
            Self::Skipped => "skipped",
        })
    }
}

/// A line for each law, and below a broken one its counterexample.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Finding { law, counterexample, coverage } in self.findings() {
            let mark = match (counterexample, coverage) {
                (Some(_), _) => "BROKEN",
                (None, Coverage::Exhaustive) => "ok",
                (None, Coverage::Sampled) => "ok, sampled",
                (None, Coverage::Skipped) => "skipped",
            };
            writeln!(f, "{law:<16} {mark:<12} {}", law.promise())?;
            if let Some(counterexample) = counterexample {
                writeln!(f, "    {counterexample}")?;
            }
        }
        Ok(())
    }
}
