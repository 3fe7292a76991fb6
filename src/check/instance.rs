//! All the laws, on one instance: the strategies run, states are sampled, and each law is tested.

use super::{
    Coverage, Law, Report, agreement, estimates, opt_ins, pruning,
    report::guarded,
    rules,
    run::{CheckRun, bounded, share},
    sample::{Budget, Sample},
    setting::Setting,
    shapes, text,
};
use crate::{heuristic::Tables, plugin::Instance, run::Monitor};

pub(super) fn test(instance: &Instance, setting: &Setting<'_>) -> Report {
    let limits = bounded(&setting.request.limits);
    let monitor = Monitor::new(&limits, None);
    let heuristics = estimates::make(instance, setting, &limits);
    let tables = estimates::limited(&Tables::new(), setting, &limits);
    let to_start = guarded(|| instance.typed.make_to_start(&tables).and_then(Result::ok));
    let made_to_start = to_start.as_ref().ok().and_then(Option::as_ref);
    let searches =
        agreement::search(instance, &heuristics, made_to_start, setting.request, &limits, &monitor);
    let mut sample = Sample::new(instance, &monitor);
    let states = limits.nodes.and_then(|nodes| nodes.try_into().ok()).unwrap_or(usize::MAX);
    let budget = Budget { states, monitor: &Monitor::new(&share(&limits, 16), None) };
    let grown = guarded(|| sample.grow(searches.solution(), &budget));
    let distances = sample.graph.distances();
    let mut run = CheckRun { sample, distances, report: Report::default() };
    run.test(Law::Names, |_| instance.menu.check_names().map(|()| Some(Coverage::Exhaustive)));
    if let Err(panic) = grown {
        // The other laws would only meet the same panic.
        let counterexample = run.place(panic);
        run.report.record(Law::Deterministic, Err(counterexample));
        return run.report;
    }
    rules::test(&mut run);
    let tables = estimates::limited(&Tables::new(), setting, &limits);
    pruning::test(&mut run, &|| instance.typed.make_automaton(&tables));
    text::test(&mut run, setting.reader);
    opt_ins::test(&mut run, instance.typed.erased());
    shapes::test(&mut run);
    estimates::test(&mut run, &heuristics);
    match &to_start {
        Ok(Some(to_start)) => estimates::test_to_start(&mut run, to_start),
        Ok(None) => {}
        Err(panic) => run
            .report
            .record(Law::Admissible, Err(format!("making the heuristic to the start: {panic}"))),
    }
    run.test(Law::Strategies, |run| searches.compare(run));
    run.report.stopped = monitor.check().err();
    run.report
}
