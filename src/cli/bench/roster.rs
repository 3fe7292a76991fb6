//! Who competes: strategies times heuristics times parameters times thread counts, where each option
//! applies to the strategies that take it.

use indexmap::{IndexMap, IndexSet};

use super::{
    args::Args,
    contender::{Contender, Parameters, number},
    source::Case,
};
use crate::{
    cli::{exit::Failure, grammar::Call, output, strategy_args},
    plugin::{menu::NO_HEURISTIC, unknown_name},
    strategy::StrategyInfo,
};

/// A few lists of options multiply to many contenders, and each needs a line in a table and a chart.
const MOST_CONTENDERS: usize = 10_000;

type Known = IndexMap<&'static str, StrategyInfo>;
/// The values on the command line, by parameter.
type Given = IndexMap<&'static str, Vec<f64>>;

pub(super) fn contenders(
    call: &Call<'_>,
    args: &Args,
    cases: &[Case],
) -> Result<Vec<Contender>, Failure> {
    let mut offered = Known::new();
    for info in cases.iter().flat_map(|case| &case.strategies) {
        let entry = offered.entry(info.name).or_insert(*info);
        // Whether threads help may depend on the instance.
        if info.uses_threads() {
            *entry = *info;
        }
    }
    // A strategy that exists but that this puzzle lacks is recorded as unsupported. A name that no
    // strategy has is an error.
    let table = strategy_args::table(&[call.puzzle]);
    let mut known: Known = table.into_iter().map(|info| (info.name, info)).collect();
    known.extend(&offered);
    let heuristics: IndexSet<_> = cases.iter().flat_map(|case| case.heuristics.clone()).collect();
    // With no instance that can be read, nothing is known of the puzzle's own names.
    if !offered.is_empty() {
        check_names("tremaux", "strategy", &args.strategies, known.keys())?;
        let names = heuristics.iter().chain([&NO_HEURISTIC]);
        check_names("this puzzle", "heuristic", &args.heuristics, names)?;
    }

    let chosen: Vec<_> = match &args.strategies[..] {
        [] => known.values().filter(|info| offered.contains_key(info.name)).collect(),
        named => named.iter().filter_map(|name| known.get(name.as_str())).collect(),
    };
    let heuristics: Vec<_> = match &args.heuristics[..] {
        [] if args.strategies.is_empty() && !heuristics.is_empty() => {
            heuristics.into_iter().map(Some).collect()
        }
        [] => vec![shared_default(cases)],
        named => named.iter().map(|name| Some(name.as_str())).collect(),
    };
    let thread_counts = Vec::from_iter(args.thread_counts());
    let given = Given::from_iter(strategy_args::given(call.matches, call.puzzle));
    warn_of_idle_options(args, &given, &known, &chosen);

    let mut contenders = IndexSet::new();
    for info in chosen {
        let threads = if info.uses_threads() { &thread_counts[..] } else { &[1] };
        let combinations = combinations(info, &given)?;
        for heuristic in if info.uses_heuristic() { &heuristics[..] } else { &[None] } {
            for parameters in &combinations {
                contenders.extend(threads.iter().map(|&count| {
                    let contender = Contender {
                        strategy: info.name.to_owned(),
                        heuristic: heuristic.map(str::to_owned),
                        parameters: parameters.clone(),
                        threads: count,
                        name: String::new(),
                    };
                    contender.named(threads.len() > 1)
                }));
                check_count(contenders.len())?;
            }
        }
    }
    Ok(contenders.into_iter().collect())
}

/// Each way to choose one of the values given for every parameter.
fn combinations(info: &StrategyInfo, given: &Given) -> Result<Vec<Parameters>, Failure> {
    let mut all = vec![Parameters::new()];
    for parameter in info.parameters {
        let values = given.get(parameter.name).cloned().unwrap_or(vec![parameter.default]);
        check_count(all.len() * values.len())?;
        let mut longer = Vec::new();
        for parameters in all {
            for &value in &values {
                let value = number(parameter.check(value).map_err(Failure::usage)?);
                let added = (parameter.name.to_owned(), value);
                longer.push(parameters.clone().into_iter().chain([added]).collect());
            }
        }
        all = longer;
    }
    Ok(all)
}

fn check_count(contenders: usize) -> Result<(), Failure> {
    if contenders > MOST_CONTENDERS {
        return Err(Failure::usage(format!("these lists make over {MOST_CONTENDERS} contenders")));
    }
    Ok(())
}

/// The default heuristic, if every instance has the same one.
fn shared_default(cases: &[Case]) -> Option<&'static str> {
    let mut defaults = cases.iter().filter_map(|case| case.heuristics.first().copied());
    defaults.next().filter(|&first| defaults.all(|other| other == first))
}

fn check_names<'a>(
    owner: &str,
    kind: &str,
    names: &[String],
    known: impl IntoIterator<Item = &'a &'static str>,
) -> Result<(), Failure> {
    let known: Vec<_> = known.into_iter().copied().collect();
    match names.iter().find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(Failure::usage(unknown_name(owner, kind, name, &known))),
        None => Ok(()),
    }
}

fn warn_of_idle_options(args: &Args, given: &Given, known: &Known, chosen: &[&StrategyInfo]) {
    let warn_unless_taken = |option: &str, takes: &dyn Fn(&StrategyInfo) -> bool| {
        if !chosen.is_empty() && !chosen.iter().any(|info| takes(info)) {
            let takers: Vec<_> = known.values().filter(|it| takes(it)).map(|it| it.name).collect();
            let takers = takers.join(", ");
            output::remark(&format!("warning: --{option} has no effect here: it is for {takers}"));
        }
    };
    if !args.heuristics.is_empty() {
        warn_unless_taken("heuristic", &StrategyInfo::uses_heuristic);
    }
    if args.threads.len() > 1 {
        warn_unless_taken("threads", &StrategyInfo::uses_threads);
    }
    for &name in given.keys() {
        warn_unless_taken(name, &|info| info.parameters.iter().any(|it| it.name == name));
    }
}
