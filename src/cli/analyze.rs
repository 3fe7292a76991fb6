//! `analyze`: goals, dead ends and the hardest position, from the whole reachable graph.

use std::path::PathBuf;

use clap::Args as _;
use indicatif::HumanCount;

use super::{
    batch,
    dot_file::DotFile,
    exit::{Exit, Failure},
    grammar::{Call, Command, Run},
    json::{self, Row},
    output_files::OutputFiles,
    search_args::{self, SearchArgs},
    words,
};
use crate::{
    plugin::{GraphSummary, Hardest},
    run::Monitor,
};

pub(super) const COMMAND: Command = Command {
    name: "analyze",
    about: "Find the goals, the dead ends and the hardest position",
    examples: &["tiles 2x4", "matchsticks 4 --dot states.dot"],
    args: augment,
    run: Run::OnInstances(run),
};

const FIELDS: &[&str] =
    &["status", "stop_reason", "states", "goals", "dead_ends", "distance", "hardest", "stats"];

#[derive(clap::Args)]
struct Args {
    /// Write the graph for Graphviz; with many instances, one graph after another
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    dot: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

fn augment(command: clap::Command) -> clap::Command {
    // The graph is built on one thread.
    search_args::for_every_state(Args::augment_args(command))
        .mut_arg("threads", |arg| arg.hide(true))
}

fn run(call: &Call<'_>) -> Result<Exit, Failure> {
    let args: Args = call.args()?;
    let path = args.dot.as_deref();
    OutputFiles::new(call).claim(path)?;
    let mut dot = path.map(DotFile::new);
    let exit = batch::each(call, FIELDS, |instance, reply| {
        let request = &args.search.request(call, reply);
        // The time limit covers the writing too, which can take longer than the search.
        let monitor = Monitor::new(&request.limits, None);
        let overview = instance.analyze(request)?;
        let graph = overview.graph.as_ref().map_err(|&reason| reason);
        if reply.wants_json {
            let figures = graph.map(row).unwrap_or_default();
            reply.json(json::ending(graph.err(), &overview.stats).and(figures))?;
        } else {
            let found = graph.map_or_else(|reason| words::stopped(reason) + ".", text);
            reply.text(&format!("{found}\n{}", words::effort(&overview.stats)))?;
        }
        let Ok(graph) = graph else { return Ok(Exit::Stopped) };
        let Some(dot) = &mut dot else { return Ok(Exit::Done) };
        let Some(reason) = dot.append(graph, &monitor)? else { return Ok(Exit::Done) };
        reply.remark("note", &format!("{} before the graph was written", words::stopped(reason)));
        Ok(Exit::Stopped)
    });
    dot.map(DotFile::finish).transpose().and(exit)
}

fn row(graph: &GraphSummary<'_>) -> Row {
    let hardest = graph.hardest.as_ref().map(|Hardest { distance, state, instance }| {
        Row::default().with("distance", distance).with("instance", instance).with("state", state)
    });
    Row::default()
        .with("states", graph.states)
        .with("goals", graph.goals)
        .with("dead_ends", graph.dead_ends)
        .with("distance", graph.distance)
        .with("hardest", hardest)
}

fn text(graph: &GraphSummary<'_>) -> String {
    let [states, goals, dead_ends] =
        [graph.states, graph.goals, graph.dead_ends].map(|count| HumanCount(count as u64));
    let away = |moves: usize| words::counted(moves as u64, "move") + " from a goal";
    let start = graph.distance.map_or_else(|| "unsolvable".to_owned(), away);
    let hardest = graph.hardest.as_ref().map(|hardest| {
        let position = hardest.instance.as_ref().unwrap_or(&hardest.state);
        words::labelled(&format!("\nHardest:   {}", away(hardest.distance)), position)
    });
    format!(
        "States:    {states}\nGoals:     {goals}\nDead ends: {dead_ends}\nStart:     {start}{}",
        hardest.unwrap_or_default()
    )
}
