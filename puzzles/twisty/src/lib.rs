//! Twisty puzzles, such as Rubik's Cube, from twsearch's `.tws` files. Pruning, symmetry and tables
//! are derived from the definition.
//!
//! A definition is read once: `read` parses it, and `definition` compiles it into `rules` and a
//! `space`. For each instance, `read` finds its form, `start` makes it a position, and `solvable`
//! asks the group whether a search is worth it. The engine then searches the `space` with a
//! `perimeter`, with the `cosets` of a 3x3x3, or in `phases`.

mod algorithm;
mod code;
mod coordinates;
mod cosets;
mod cube;
mod definition;
mod generate;
mod group;
mod moves;
mod names;
mod pairs;
mod perimeter;
mod phases;
mod read;
mod replay;
mod rules;
mod solvable;
mod space;
mod start;
mod symmetry;
mod text;

use std::sync::Arc;

use tremaux::{
    Key,
    mode::{self, Mode},
    plugin::{
        HelpDetails, Input, InputError, Instance, InstanceBuilder, Options, Puzzle, PuzzleOption,
    },
};

use self::{
    cosets::Cosets,
    definition::{AnyWidth, Definition, Solvers},
    perimeter::HasPerimeter,
    space::{Bytes, Small, Twisty, Wide},
    start::Start,
};

/// The `twisty` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "twisty"
    }

    fn summary(&self) -> &'static str {
        "Solve Rubik's Cube, or any twisty puzzle that a .tws file defines"
    }

    fn help(&self) -> &'static str {
        "An instance is a scramble on one line, such as R U2 (F R')3 [R, U]; a cube's stickers, as \
         faces or colours, on one line in the order URFDLB or as a net; `solved`; a row of a timer's \
         export; or an entry of a twsearch scramble file. A move is a name from the definition, \
         with a number if it is repeated and a prime if it is reversed: R, R2, R'."
    }

    fn examples(&self) -> &'static [&'static str] {
        &["U2 D'", "D U' D2"]
    }

    fn options(&self) -> Vec<PuzzleOption> {
        let any = |_: &str| Ok(());
        vec![
            PuzzleOption::file::<Definition>("The puzzle, in twsearch's .tws format"),
            PuzzleOption::value(
                "goal",
                "POSITION",
                "Reach this position, written as an instance is, in place of the solved one",
                any,
            ),
            PuzzleOption::value(
                "generators",
                "MOVES",
                "Use only these moves and their multiples, such as U,R2,F",
                any,
            ),
            PuzzleOption::choice(
                "metric",
                &["half", "quarter"],
                "With half, R2 counts as one move; with quarter, as two",
            ),
            PuzzleOption::value(
                "phases",
                "SUBGROUPS",
                "Solve through these subgroups, such as U,D,R2,L2,F2,B2/U2,D2,R2,L2,F2,B2",
                any,
            ),
        ]
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
        .default_strategy("phases for Rubik's Cube or with --phases, otherwise idastar; bidirectional past 64 pieces")
        .default_heuristic("cosets for Rubik's Cube, otherwise perimeter")
        .describe("phases", "a quick solution, through a chain of subgroups")
        .describe(cosets::NAME, "for a 3x3x3: a table of the moves that its pieces' twists and layers need")
        .size("the number of random moves, from 1 to 10000", "6")
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        let definition = load(options)?;
        let written = read::instance(input, &definition.tws, definition.metric)?;
        let start = options.within_limits(|budget| Start::new(written, &definition, budget))?;
        let note = start.note(&definition);
        Ok(match &definition.solvers {
            AnyWidth::Small(solvers) => {
                finish(with_cosets(packed(solvers, start), &definition), solvers, note)
            }
            AnyWidth::Medium(solvers) => finish(packed(solvers, start), solvers, note),
            AnyWidth::Wide(solvers) => finish(wide(solvers, start), solvers, note),
        })
    }

    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let length = tremaux_common::size(size.unwrap_or("6"), 1..=10_000, "a number of moves");
        Some(load(options).and_then(|definition| Ok(definition.scramble(length?, below))))
    }
}

fn load(options: &Options) -> Result<Arc<Definition>, InputError> {
    Ok(options.load()?.expect("there is a built-in default"))
}

fn packed<const N: usize, const K: usize>(
    solvers: &Solvers<Bytes<N, K>>,
    start: Start,
) -> InstanceBuilder<Twisty<Bytes<N, K>>, mode::Packed>
where
    [u64; K]: Key,
{
    Instance::packed(Twisty::starting(&solvers.whole, start)).ranked().prefer("idastar")
}

/// Adds the heuristic for a 3x3x3, if the puzzle is one.
fn with_cosets(
    instance: InstanceBuilder<Twisty<Small>, mode::Packed>,
    definition: &Definition,
) -> InstanceBuilder<Twisty<Small>, mode::Packed> {
    let Some(cube) = definition.face_turn_cube.clone() else { return instance };
    // The tables are for all six faces. Moves that reach fewer positions do better with their own.
    let preferred = if definition.is_rubiks_cube { cosets::NAME } else { "perimeter" };
    instance
        .heuristic(cosets::NAME, move |_, tables| Cosets::new(&cube, tables))
        .prefer_heuristic(preferred)
}

fn wide(solvers: &Solvers<Wide>, start: Start) -> InstanceBuilder<Twisty<Wide>> {
    Instance::of(Twisty::starting(&solvers.whole, start))
        .heuristic("perimeter", |space, tables| Wide::perimeter(space, tables, None))
        // A table of a few sets sees few of the moves, so it guides IDA* badly.
        .prefer("bidirectional")
}

/// Adds what every width has.
fn finish<W: HasPerimeter, M: Mode<Twisty<W>>>(
    instance: InstanceBuilder<Twisty<W>, M>,
    solvers: &Solvers<W>,
    note: String,
) -> Instance {
    let instance = instance.backward().if_unsolvable(note);
    match solvers.phases.clone() {
        Some(chain) => instance
            .solver_with("phases", move |context| phases::solve(context, &chain))
            .prefer("phases")
            .build(),
        None => instance.build(),
    }
}
