//! One run of the checker on one instance: its sample, its limits, and what the laws have found.

use std::time::Duration;

use super::{
    Coverage, Law, Report,
    graph::Fault,
    report::{Tested, guarded},
    sample::Sample,
};
use crate::Limits;

const STATES: u64 = 20_000;
const TIME: Duration = Duration::from_secs(60);
const MEMORY: usize = 512 << 20;

pub(super) struct CheckRun<'a> {
    pub(super) sample: Sample<'a>,
    /// As [`Graph::distances`](super::graph::Graph::distances).
    pub(super) distances: Vec<Option<u128>>,
    pub(super) report: Report,
}

/// The caller's limits, with a default for each, since a check must end.
pub(super) fn bounded(limits: &Limits) -> Limits {
    Limits {
        time: limits.time.or(Some(TIME)),
        nodes: limits.nodes.or(Some(STATES)),
        memory: limits.memory.or(Some(MEMORY)),
        depth: None,
        ..limits.clone()
    }
}

/// Limits for one part of a run: a fraction of its time, and half of its memory.
pub(super) fn share(limits: &Limits, parts: u32) -> Limits {
    let time = limits.time.map(|time| time / parts);
    Limits { time, memory: limits.memory.map(|bytes| bytes / 2), ..limits.clone() }
}

impl CheckRun<'_> {
    pub(super) fn test(&mut self, law: Law, test: impl FnOnce(&Self) -> Tested) {
        self.sample.current.set(None);
        let tested = guarded(|| test(self)).unwrap_or_else(|panic| Err(self.place(panic)));
        self.report.record(law, tested);
    }

    /// Puts `test` to each state whose moves were listed.
    pub(super) fn each(&self, test: &mut dyn FnMut(usize) -> Result<(), String>) -> Tested {
        self.each_of(usize::MAX, test)
    }

    /// [`each`](Self::each), for a slow test: at most `most` states, evenly spread.
    pub(super) fn each_of(
        &self,
        most: usize,
        test: &mut dyn FnMut(usize) -> Result<(), String>,
    ) -> Tested {
        let nodes = &self.sample.expanded;
        let mut done = 0;
        let chosen = nodes.iter().step_by(nodes.len().div_ceil(most).max(1));
        for &node in self.sample.until_stopped(chosen) {
            self.sample.current.set(Some(node));
            test(node).map_err(|fault| self.place(fault))?;
            done += usize::from(!self.sample.is_stopped());
        }
        Ok(Some(Coverage::of(done, nodes.len(), self.sample.is_whole())))
    }

    /// The result of a test of the sample as a whole.
    pub(super) fn unless(&self, fault: Option<Fault>) -> Tested {
        let done = self.sample.expanded.len();
        let all = self.sample.states.len();
        // A test that was stopped may have seen only some of the states.
        let coverage = Coverage::of(done, all, !self.sample.is_stopped());
        fault.map_or(Ok(Some(coverage)), |fault| Err(self.sample.describe(fault)))
    }

    pub(super) fn place(&self, fault: String) -> String {
        match self.sample.current.get() {
            Some(node) => self.sample.describe((node, fault)),
            None => fault,
        }
    }
}
