//! `analyze`: goals, dead ends and the hardest position, from the whole reachable graph.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use clap::Args as _;
use indicatif::HumanCount;

use super::{
    batch,
    exit::{Exit, Failure},
    grammar::{Call, Command, Run},
    json::{self, Row},
    search_args::SearchArgs,
    views::Destination,
    words,
};
use crate::plugin::{GraphSummary, Hardest};

pub(super) const COMMAND: Command = Command {
    name: "analyze",
    about: "Find the goals, the dead ends and the hardest position",
    examples: &["tiles 2x4", "matchsticks 4 --dot states.dot"],
    args: Args::augment_args,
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

fn run(call: &Call<'_>) -> Result<Exit, Failure> {
    let args: Args = call.args()?;
    Destination::claim([&args.dot], call)?;
    let mut dot_file = None;
    batch::each(call, FIELDS, |instance, reply| {
        let overview = instance.analyze(args.search.request())?;
        let graph = overview.graph.as_ref().map_err(|&reason| reason);
        if reply.wants_json {
            let figures = graph.map(row).unwrap_or_default();
            reply.json(json::ending(graph.err(), &overview.stats).and(figures))?;
        } else {
            let found = graph.map_or_else(|reason| words::stopped(reason) + ".", text);
            reply.text(&format!("{found}\n{}", words::effort(&overview.stats)))?;
        }
        let Ok(graph) = graph else { return Ok(Exit::Stopped) };
        if let Some(path) = &args.dot {
            append(graph, path, &mut dot_file).map_err(|error| {
                Failure::system(format!("cannot write {}: {error}", path.display()))
            })?;
        }
        Ok(Exit::Done)
    })
}

/// The file is made only once there is a graph, so a failed run leaves an older one alone.
fn append(graph: &GraphSummary<'_>, path: &Path, file: &mut Option<File>) -> io::Result<()> {
    let mut out = BufWriter::new(match file {
        Some(file) => file,
        None => file.insert(File::create(path)?),
    });
    graph.write_dot(&mut out)?;
    out.flush()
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
