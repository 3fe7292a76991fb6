//! Pancake sorting: put a stack in order by flipping its top few, again and again.

mod draw;
mod heuristics;
mod read;
mod rules;
mod text;

use tremaux::{
    mode::Mode,
    plugin::{
        HelpDetails, Input, InputError, Instance, InstanceBuilder, Options, Puzzle, PuzzleOption,
    },
};

pub use self::{
    heuristics::{Gaps, pattern_databases},
    rules::{Pancakes, Stack},
};
use tremaux_common::permutation;

/// The `pancake` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "pancake"
    }

    fn summary(&self) -> &'static str {
        "Sort a stack of pancakes in the fewest flips"
    }

    fn help(&self) -> &'static str {
        "An instance is the numbers 1 to n in any order, top first, for n up to 64. \
         A move is how many pancakes are flipped."
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
            .default_strategy("idastar")
            .describe("gap", "how many neighbours in the stack are not next in size")
            .describe("pdb", "pattern databases")
            .size("the number of pancakes, from 1 to 64", "10")
    }

    fn examples(&self) -> &'static [&'static str] {
        &["3 1 4 2", "5 3 6 1 4 2", "2 4 7 1 6 3 5"]
    }

    fn options(&self) -> Vec<PuzzleOption> {
        let help = "Whether the sizes must be 1 to n, or may be any distinct numbers";
        vec![PuzzleOption::choice("sizes", &["consecutive", "any"], help)]
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        let sizes = read::stack(input, options.get("sizes") == Some("any"))?;
        let short = Pancakes::<16>::new(&sizes).map(|puzzle| {
            finish(
                Instance::packed(puzzle)
                    .ranked()
                    .heuristic("gap", |_, _| Ok(Gaps))
                    .heuristic("pdb", pattern_databases),
            )
        });
        let tall = || {
            Pancakes::<64>::new(&sizes).map(|puzzle| {
                finish(
                    Instance::of(puzzle)
                        .heuristic("gap", |_, _| Ok(Gaps))
                        .heuristic("pdb", pattern_databases),
                )
            })
        };
        short.or_else(tall).ok_or_else(|| InputError::new("the numbers do not make a stack"))
    }

    fn generate(
        &self,
        size: Option<&str>,
        _: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        Some(text::height(size.unwrap_or("10")).map(|height| {
            let mut sizes: Vec<_> = (1..=height).collect();
            permutation::shuffle(&mut sizes, below);
            text::write(sizes)
        }))
    }
}

fn finish<const N: usize, M: Mode<Pancakes<N>>>(
    instance: InstanceBuilder<Pancakes<N>, M>,
) -> Instance {
    instance
        .backward()
        .heuristic_to_start(|puzzle, _| Ok(heuristics::GapsToStart::new(puzzle)))
        .prefer("idastar")
        .build()
}
