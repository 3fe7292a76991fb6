//! Who competes: strategies times heuristics times thread counts, where each option applies to
//! the strategies that take it.

use std::num::NonZero;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{Args, source::Case};
use crate::{
    Limits,
    cli::{exit::Failure, output},
    plugin::unknown_name,
    strategy,
};

fn informed() -> Vec<&'static str> {
    strategy::table(Vec::new()).iter().filter(|it| it.uses_heuristic()).map(|it| it.name).collect()
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Contender {
    pub(super) strategy: String,
    /// If `None`, a strategy that needs one gets each instance's default.
    pub(super) heuristic: Option<String>,
    pub(super) threads: usize,
}

pub(super) struct Roster {
    pub(super) contenders: Vec<Contender>,
    /// What tables and charts call each.
    pub(super) names: Vec<String>,
}

impl Roster {
    pub(super) fn new(args: &Args, cases: &[Case]) -> Result<Self, Failure> {
        let offered: IndexSet<_> = cases.iter().flat_map(|it| it.strategies.clone()).collect();
        let known_heuristics: IndexSet<_> =
            cases.iter().flat_map(|it| it.heuristics.clone()).collect();
        // A real strategy that the puzzle lacks is a result to record. A misspelt one is not.
        let mut real: IndexSet<_> = strategy::table(Vec::new()).iter().map(|it| it.name).collect();
        real.extend(&offered);
        // With no instance that can be read, nothing is known of the puzzle's own names.
        if !offered.is_empty() {
            check_names("strategy", &args.strategies, &real)?;
            check_names("heuristic", &args.heuristics, &known_heuristics)?;
        }

        let strategies: Vec<_> = match &args.strategies[..] {
            [] => real.into_iter().filter(|name| offered.contains(name)).collect(),
            named => named.iter().map(String::as_str).collect(),
        };
        let heuristics: Vec<_> = match &args.heuristics[..] {
            [] if args.strategies.is_empty() => known_heuristics.into_iter().map(Some).collect(),
            [] => vec![shared_default(cases)],
            named => named.iter().map(|name| Some(name.as_str())).collect(),
        };
        let threads: IndexSet<_> = match &args.threads[..] {
            [] => [Limits::new().thread_count()].into(),
            named => named.iter().copied().map(NonZero::get).collect(),
        };
        warn_of_idle_options(args, &strategies);

        let mut contenders = IndexSet::new();
        for strategy in strategies {
            for heuristic in if informed().contains(&strategy) { &heuristics[..] } else { &[None] }
            {
                contenders.extend(threads.iter().map(|&threads| Contender {
                    strategy: strategy.to_owned(),
                    heuristic: heuristic.map(str::to_owned),
                    threads,
                }));
            }
        }
        let names = contenders.iter().map(|it| it.name(threads.len() > 1)).collect();
        Ok(Self { contenders: contenders.into_iter().collect(), names })
    }
}

impl Contender {
    fn name(&self, with_threads: bool) -> String {
        let heuristic = self.heuristic.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        let threads = if with_threads { format!(" ×{}", self.threads) } else { String::new() };
        format!("{}{heuristic}{threads}", self.strategy)
    }
}

/// The default heuristic, if every instance has the same one.
fn shared_default(cases: &[Case]) -> Option<&'static str> {
    let mut defaults = cases.iter().filter_map(|case| case.heuristics.first().copied());
    defaults.next().filter(|&first| defaults.all(|other| other == first))
}

fn check_names(kind: &str, names: &[String], known: &IndexSet<&str>) -> Result<(), Failure> {
    let Some(name) = names.iter().find(|name| !known.contains(name.as_str())) else {
        return Ok(());
    };
    let known: Vec<_> = known.iter().copied().collect();
    let owner = if kind == "strategy" { "tremaux" } else { "this puzzle" };
    Err(Failure::usage(unknown_name(owner, kind, name, &known)))
}

fn warn_of_idle_options(args: &Args, strategies: &[&str]) {
    for (option, is_given, takers) in [
        ("--heuristic", !args.heuristics.is_empty(), &informed()[..]),
        ("--weight", args.weight.is_some(), &["astar"]),
        ("--width", args.width.is_some(), &["beam"]),
    ] {
        if is_given && !takers.iter().any(|taker| strategies.contains(taker)) {
            let takers = takers.join(", ");
            output::remark(&format!("warning: {option} has no effect here: it is for {takers}"));
        }
    }
}
