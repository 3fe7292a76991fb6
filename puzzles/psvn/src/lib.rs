//! Puzzles written in PSVN, the production system vector notation: a state is a vector of values,
//! and a rule tests some of them and writes others. `docs/psvn.md` describes the language.

mod definition;
mod domain;
mod labels;
mod read;
mod side;
mod slips;
mod stars;
mod text;
mod tokens;

use std::sync::Arc;

use tremaux::plugin::{HelpDetails, Input, InputError, Instance, Options, Puzzle, PuzzleOption};

use self::definition::Definition;

/// The `psvn` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "psvn"
    }

    fn summary(&self) -> &'static str {
        "Reach a goal by the rules of a PSVN file"
    }

    fn help(&self) -> &'static str {
        "An instance is the values of one state, in upper or lower case. A move is a rule's label. \
         Rules that share a label are numbered, as in UP.2, and a rule's free choices follow in \
         brackets. A file may stand in place of `psvn`, as in `solve mine.psvn`."
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
            .default_strategy(
                "chosen for each instance, from the rules and a look around the start",
            )
            .default_heuristic("pdb, or perimeter where pattern databases would help little")
            .describe("pdb", "pattern databases, derived from the rules")
            .size("the number of random moves from a goal, up to 100000", "20")
    }

    fn examples(&self) -> &'static [&'static str] {
        &["3 4 5 6 1 2", "5 1 3 6 4 2", "2 1 3 4 5 6"]
    }

    fn options(&self) -> Vec<PuzzleOption> {
        vec![PuzzleOption::file::<Definition>("The puzzle, as a .psvn file")]
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        let definition = load(options)?;
        let hint = if options.get("rules").is_none() {
            " (name your puzzle with --rules FILE)"
        } else {
            ""
        };
        input.expect(definition.syntax.clone());
        let start = text::read(input, &definition, hint)?;
        Ok(tremaux_rules::instance(Arc::clone(&definition.rules), &start, definition))
    }

    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let mut scramble = || {
            let moves =
                tremaux_common::size(size.unwrap_or("20"), 0..=100_000, "a number of moves")?;
            let definition = load(options)?;
            match definition.rules.scramble(moves, below) {
                Some(state) => Ok(definition.names(&state).join(" ")),
                None => Err(InputError::new("the rules have no goal to start from")),
            }
        };
        Some(scramble())
    }
}

fn load(options: &Options) -> Result<Arc<Definition>, InputError> {
    Ok(options.load()?.expect("there is a built-in definition"))
}
