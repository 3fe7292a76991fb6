//! The laws of [`Shape`], and of a stated solution length.

use super::{
    Law,
    run::CheckRun,
    sample::{Sample, word},
};
use crate::Shape;

pub(super) fn test(run: &mut CheckRun<'_>) {
    let shape = |run: &CheckRun<'_>| run.sample.space.shape();
    run.test(Law::Undirected, |run| {
        let Sample { space, graph, moves, .. } = &run.sample;
        let fault = |(node, place): (usize, usize)| {
            let step = word(*space, &moves[node][place]);
            (node, format!("no move takes back `{step}` at the same cost"))
        };
        match shape(run) {
            Shape::Undirected => run.unless(graph.one_way_move().map(fault)),
            _ => Ok(None),
        }
    });
    run.test(Law::Acyclic, |run| match shape(run) {
        Shape::Acyclic => run.unless(run.sample.graph.cycle()),
        _ => Ok(None),
    });
    run.test(Law::Graded, |run| match shape(run) {
        Shape::Graded => run.unless(run.sample.graph.uneven_paths()),
        _ => Ok(None),
    });
    run.test(Law::Tree, |run| match shape(run) {
        Shape::Tree => run.unless(run.sample.graph.second_path()),
        _ => Ok(None),
    });
    run.test(Law::SolutionLength, |run| match run.sample.space.solution_length() {
        Some(length) => run.unless(run.sample.graph.solution_not_of(length)),
        None => Ok(None),
    });
}
