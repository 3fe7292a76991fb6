//! Where the instances come from: the input, the puzzle's generator, or its examples. Only their
//! text is kept, since each cell's process reads its instance afresh.

use std::num::NonZero;

use crate::cli::search_args::positive;
use crate::{
    cli::{batch, exit::Failure, grammar::Call, output, views::printable},
    plugin::{self, Excerpt, Input, InputError, Instance},
};

const USUAL_COUNT: usize = 10;
/// Every result is held until the end, and input may be endless.
const MOST_INSTANCES: usize = 100_000;
const LONGEST_LABEL: usize = 82;

#[derive(clap::Args)]
#[command(next_help_heading = "Instances")]
pub(super) struct SourceArgs {
    /// Use the puzzle's examples, as also happens when no instance is given
    #[arg(long, conflicts_with_all = ["size", "seed", "count"])]
    examples: bool,
    /// Generate instances of this size, in the puzzle's own terms, such as 3x3 or 30
    #[arg(long, value_name = "SIZE")]
    size: Option<String>,
    /// Generate instances from this seed [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Generate this many instances [default: 10]
    #[arg(long, value_name = "N", value_parser = positive::<NonZero<usize>>)]
    count: Option<NonZero<usize>>,
}

/// One instance to run on.
pub(super) struct Case {
    pub(super) text: Result<Excerpt, InputError>,
    pub(super) title: Option<String>,
    /// Its title, or else the start of its text.
    pub(super) label: String,
    pub(super) strategies: Vec<&'static str>,
    pub(super) heuristics: Vec<&'static str>,
}

impl Case {
    fn of(read: Result<(Instance, Excerpt), InputError>) -> Self {
        let (instance, text) = match read {
            Ok(read) => read,
            Err(error) => {
                let (title, label, strategies, heuristics) = Default::default();
                return Self { text: Err(error), title, label, strategies, heuristics };
            }
        };
        let lines = || text.lines().take(LONGEST_LABEL).collect::<Vec<_>>().join(" / ");
        let title = instance.title().map(str::to_owned);
        let mut label = printable(&title.clone().unwrap_or_else(lines));
        if let Some((end, _)) = label.char_indices().nth(LONGEST_LABEL) {
            label.replace_range(end.., "…");
        }
        let (strategies, heuristics) = (instance.strategies(), instance.heuristics());
        Self { text: Ok(text), title, label, strategies, heuristics }
    }
}

pub(super) fn gather(call: &Call<'_>, args: &SourceArgs) -> Result<Vec<Case>, Failure> {
    let generates = args.size.is_some() || args.seed.is_some() || args.count.is_some();
    let examples =
        || call.options.examples(call.puzzle).into_iter().map(|text| Ok(Input::new(&text)));
    let cases = match batch::named_input(call)? {
        Some(_) if generates || args.examples => Err(Failure::usage(
            "the instances are already given, so --examples, --size, --seed and --count do not apply",
        )),
        Some(input) => read(call, [Ok(input)]),
        None if generates => {
            let (size, seed) = (args.size.as_deref(), args.seed.unwrap_or(0));
            let texts = plugin::generate(call.puzzle, size, &call.options, seed);
            let texts = texts.take(args.count.map_or(USUAL_COUNT, NonZero::get));
            read(call, texts.map(|text| Ok(Input::new(&text?))))
        }
        None if args.examples => read(call, examples()),
        None if batch::has_piped_input() => read(call, [batch::standard_input()]),
        None => {
            output::remark("note: no instance is given, so these are the puzzle's examples");
            read(call, examples())
        }
    }?;
    if cases.is_empty() {
        return Err(Failure::usage("this puzzle has no examples: give an instance, or -f FILE"));
    }
    Ok(cases)
}

fn read(
    call: &Call<'_>,
    inputs: impl IntoIterator<Item = Result<Input, Failure>>,
) -> Result<Vec<Case>, Failure> {
    let mut cases = Vec::new();
    for input in inputs {
        for read in input?.excerpts(call.puzzle, &call.options) {
            if cases.len() == MOST_INSTANCES {
                return Err(Failure::usage(format!(
                    "bench takes at most {MOST_INSTANCES} instances"
                )));
            }
            for note in read.iter().flat_map(|(instance, _)| instance.notes()) {
                output::remark(&format!("note: instance {}: {note}", cases.len() + 1));
            }
            cases.push(Case::of(read));
        }
    }
    Ok(cases)
}
