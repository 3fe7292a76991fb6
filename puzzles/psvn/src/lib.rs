//! Puzzles written in PSVN, the production system vector notation: a state is a vector of values,
//! and a rule tests some of them and writes others. `docs/psvn.md` describes the language.

mod domain;
mod generate;
mod layout;
mod program;
mod read;
mod rule;
mod rules;
mod slips;
mod space;
mod text;
mod tokens;

use std::sync::Arc;

use tremaux::{
    Key, UnitCost,
    plugin::{Input, InputError, Instance, Options, Puzzle, PuzzleOption},
};

use self::{
    layout::MOST_WORDS,
    rules::Rules,
    space::{Psvn, RuleCost},
};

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
        "An instance is the values of one state, in any case. A move is a rule's label. Rules that \
         share a label are numbered, as in UP.2, and free choices follow in brackets."
    }

    fn examples(&self) -> &'static [&'static str] {
        &["3 4 5 6 1 2", "5 1 3 6 4 2", "2 1 3 4 5 6"]
    }

    fn options(&self) -> Vec<PuzzleOption> {
        vec![PuzzleOption::file::<Rules>("The puzzle, as a .psvn file")]
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        let rules = load(options)?;
        let hint = if options.get("rules").is_none() {
            " (name your puzzle with --rules FILE)"
        } else {
            ""
        };
        input.expect(rules.syntax.clone());
        let start = text::read(input, &rules.description.layout, hint)?;
        // Each line here is another copy of every strategy, so there are few.
        Ok(match (rules.description.layout.words(), rules.has_costs) {
            (1, false) => register::<1, UnitCost>(rules, &start),
            (..=4, false) => register::<4, UnitCost>(rules, &start),
            (..=4, true) => register::<4, u64>(rules, &start),
            (_, false) => register::<MOST_WORDS, UnitCost>(rules, &start),
            (_, true) => register::<MOST_WORDS, u64>(rules, &start),
        })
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
            let state = generate::scramble(&load(options)?.description, moves, below);
            state.ok_or_else(|| InputError::new("the rules have no goal to start from"))
        };
        Some(scramble())
    }
}

fn load(options: &Options) -> Result<Arc<Rules>, InputError> {
    Ok(options.load()?.expect("there is a built-in definition"))
}

fn register<const W: usize, C: RuleCost>(rules: Arc<Rules>, start: &[u16]) -> Instance
where
    [u64; W]: Key,
{
    let best = match (rules.prefers_both_ways, rules.has_costs) {
        (true, _) => "bidirectional",
        (_, true) => "dijkstra",
        _ => "bfs",
    };
    let can_go_backward = rules.can_go_backward;
    let instance = Instance::packed(Psvn::<W, C>::new(rules, start)).prefer(best);
    if can_go_backward { instance.backward().build() } else { instance.build() }
}
