//! One instance on trial: the strategies run, states are sampled, and each law is put to them.

use std::time::Duration;

use super::{
    Coverage, Law, Report, agreement, estimates,
    graph::Fault,
    opt_ins, pruning,
    report::{Tested, guarded},
    rules,
    sample::{Budget, Sample, word},
    text::{self, Reader},
};
use crate::{
    Limits, Shape,
    heuristic::Tables,
    plugin::{Instance, Request},
    run::Monitor,
};

const STATES: u64 = 20_000;
const TIME: Duration = Duration::from_secs(60);
const MEMORY: usize = 512 << 20;

/// What a trial has beyond its instance.
pub(super) struct Setting<'a> {
    pub(super) request: &'a Request,
    /// Reads instance text, if the puzzle is known.
    pub(super) reader: Option<Reader<'a>>,
    /// The tables of the instances that came before, to be compared with this one's own.
    pub(super) earlier_tables: Option<&'a Tables>,
}

pub(super) struct Trial<'a> {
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

/// Limits for one part of a trial: a fraction of its time, and half of its memory.
pub(super) fn share(limits: &Limits, parts: u32) -> Limits {
    let time = limits.time.map(|time| time / parts);
    Limits { time, memory: limits.memory.map(|bytes| bytes / 2), ..limits.clone() }
}

pub(super) fn run(instance: &Instance, setting: &Setting<'_>) -> Report {
    let limits = bounded(&setting.request.limits);
    let monitor = Monitor::new(&limits, None);
    let heuristics = estimates::make(instance, setting, &limits);
    let searches = agreement::search(instance, &heuristics, setting.request, &limits, &monitor);
    let mut sample = Sample::new(instance.typed.erased().space, &monitor);
    let states = limits.nodes.and_then(|nodes| nodes.try_into().ok()).unwrap_or(usize::MAX);
    let budget = Budget { states, monitor: &Monitor::new(&share(&limits, 16), None) };
    let grown = guarded(|| sample.grow(searches.solution(), &budget));
    let distances = sample.graph.distances();
    let mut trial = Trial { sample, distances, report: Report::default() };
    trial.test(Law::Names, |_| instance.menu.check_names().map(|()| Some(Coverage::Exhaustive)));
    if let Err(panic) = grown {
        // The other laws would only meet the same panic.
        let counterexample = trial.place(panic);
        trial.report.record(Law::Deterministic, Err(counterexample));
        return trial.report;
    }
    rules::test(&mut trial);
    let tables = estimates::limited(&Tables::new(), setting, &limits);
    pruning::test(&mut trial, &|| instance.typed.make_automaton(&tables));
    text::test(&mut trial, setting.reader);
    opt_ins::test(&mut trial, instance.typed.erased());
    shapes(&mut trial);
    estimates::test(&mut trial, &heuristics);
    trial.test(Law::Strategies, |trial| searches.compare(trial));
    trial.report.stopped = monitor.check().err();
    trial.report
}

impl Trial<'_> {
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
        let (nodes, mut done) = (&self.sample.expanded, 0);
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
        let (done, all) = (self.sample.expanded.len(), self.sample.states.len());
        // A test that was stopped may have seen only some of the states.
        let coverage = Coverage::of(done, all, !self.sample.is_stopped());
        fault.map_or(Ok(Some(coverage)), |fault| Err(self.sample.describe(fault)))
    }

    fn place(&self, fault: String) -> String {
        match self.sample.current.get() {
            Some(node) => self.sample.describe((node, fault)),
            None => fault,
        }
    }
}

fn shapes(trial: &mut Trial<'_>) {
    let shape = |trial: &Trial<'_>| trial.sample.space.shape();
    trial.test(Law::Undirected, |trial| {
        let Sample { space, graph, moves, .. } = &trial.sample;
        let fault = |(node, place): (usize, usize)| {
            let step = word(*space, &moves[node][place]);
            (node, format!("no move takes back `{step}` at the same cost"))
        };
        match shape(trial) {
            Shape::Undirected => trial.unless(graph.one_way_move().map(fault)),
            _ => Ok(None),
        }
    });
    trial.test(Law::Acyclic, |trial| match shape(trial) {
        Shape::Acyclic => trial.unless(trial.sample.graph.cycle()),
        _ => Ok(None),
    });
    trial.test(Law::Graded, |trial| match shape(trial) {
        Shape::Graded => trial.unless(trial.sample.graph.uneven_paths()),
        _ => Ok(None),
    });
    trial.test(Law::Tree, |trial| match shape(trial) {
        Shape::Tree => trial.unless(trial.sample.graph.second_path()),
        _ => Ok(None),
    });
    trial.test(Law::SolutionLength, |trial| match trial.sample.space.solution_length() {
        Some(length) => trial.unless(trial.sample.graph.solution_not_of(length)),
        None => Ok(None),
    });
}
