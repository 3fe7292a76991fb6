//! Where the instances come from: the input, the puzzle's generator, or its examples. Only their
//! text is kept, since each cell's process reads its instance afresh.

use std::num::NonZero;

use indexmap::IndexSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::args::{Args, SourceArgs};
use crate::{
    cli::{batch, exit::Failure, grammar::Call, output},
    plugin::{self, Excerpt, Input, InputError, Instance},
    printable::one_line,
    strategy::StrategyInfo,
};

const USUAL_COUNT: usize = 10;
/// Every result is held until the end, and input may be endless.
const MOST_INSTANCES: usize = 100_000;
const LONGEST_LABEL: usize = 82;

/// One instance to run on.
pub(super) struct Case {
    pub(super) text: Result<Excerpt, InputError>,
    pub(super) title: Option<String>,
    /// Its title, or else the start of its text.
    pub(super) label: String,
    /// The size that it was generated for.
    pub(super) size: Option<String>,
    /// What a results file knows it by. Empty if there is no such file.
    pub(super) digest: String,
    pub(super) strategies: Vec<StrategyInfo>,
    pub(super) heuristics: Vec<&'static str>,
}

impl Case {
    fn of(read: Result<(Instance, Excerpt), InputError>, needs_digest: bool) -> Self {
        let (instance, text) = match read {
            Ok(read) => read,
            Err(error) => {
                return Self {
                    text: Err(error),
                    title: None,
                    label: String::new(),
                    size: None,
                    digest: String::new(),
                    strategies: Vec::new(),
                    heuristics: Vec::new(),
                };
            }
        };
        let lines = || text.lines().take(LONGEST_LABEL).collect::<Vec<_>>().join(" / ");
        let title = instance.title().map(str::to_owned);
        let mut label = one_line(&title.clone().unwrap_or_else(lines));
        if let Some((end, _)) = label.char_indices().nth(LONGEST_LABEL) {
            label.replace_range(end.., "…");
        }
        Self {
            text: Ok(text),
            title,
            label,
            size: None,
            digest: if needs_digest { digest(&instance) } else { String::new() },
            strategies: instance.strategy_table(),
            heuristics: instance.heuristics(),
        }
    }
}

/// A hash of the instance's lines. Its start is hashed too, since
/// how a row is read can depend on the row before it.
fn digest(instance: &Instance) -> String {
    let start = instance.verify("").final_text;
    format!("{:016x}", xxh3_64_with_seed(start.as_bytes(), instance.digest()))
}

pub(super) fn gather(call: &Call<'_>, args: &Args) -> Result<Vec<Case>, Failure> {
    let SourceArgs { examples, sizes, seed, count } = &args.source;
    let needs_digest = args.results.is_some() || args.baseline.is_some();
    let mut cases = Vec::new();
    let mut read = |input: Input, size: Option<&str>| {
        for read in input.excerpts(call.puzzle, &call.options) {
            if cases.len() == MOST_INSTANCES {
                return Err(too_many());
            }
            for note in read.iter().flat_map(|(instance, _)| instance.notes()) {
                output::remark(&format!("note: instance {}: {note}", cases.len() + 1));
            }
            cases.push(Case { size: size.map(str::to_owned), ..Case::of(read, needs_digest) });
        }
        Ok(())
    };
    let generates = !sizes.is_empty() || seed.is_some() || count.is_some();
    match batch::named_input(call)? {
        Some(_) if generates || *examples => {
            return Err(Failure::usage(
                "the instances are already given, so --examples, --size, --seed and --count do not apply",
            ));
        }
        Some(input) => read(input, None)?,
        None if generates => {
            for size in each_size(call, sizes) {
                let texts = plugin::generate(call.puzzle, size, &call.options, seed.unwrap_or(0));
                for text in texts.take(count.map_or(USUAL_COUNT, NonZero::get)) {
                    read(Input::new(&text?), size)?;
                }
            }
        }
        None if !examples && batch::has_piped_input() => read(batch::standard_input()?, None)?,
        None => {
            if !examples {
                output::remark("note: no instance is given, so these are the puzzle's examples");
            }
            for text in call.options.examples(call.puzzle) {
                read(Input::new(&text), None)?;
            }
        }
    }
    if cases.is_empty() {
        return Err(Failure::usage("this puzzle has no examples: give an instance, or -f FILE"));
    }
    Ok(cases)
}

fn too_many() -> Failure {
    Failure::usage(format!("bench takes at most {MOST_INSTANCES} instances"))
}

/// Commas part the sizes, unless the puzzle takes the whole text for one.
fn each_size<'a>(call: &Call<'_>, lists: &'a [String]) -> IndexSet<Option<&'a str>> {
    let is_size = |text: &str| {
        plugin::generate(call.puzzle, Some(text), &call.options, 0)
            .next()
            .is_some_and(|it| it.is_ok())
    };
    let split = |list: &'a String| match list.contains(',') && !is_size(list) {
        true => list.split(',').map(str::trim).collect(),
        false => vec![list.as_str()],
    };
    if lists.is_empty() { [None].into() } else { lists.iter().flat_map(split).map(Some).collect() }
}
