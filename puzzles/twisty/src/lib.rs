//! Twisty puzzles, such as Rubik's Cube, from twsearch's `.tws` files. The plugin holds the rules
//! and the text. Pruning, symmetry and tables are derived from the definition.

mod code;
mod coordinates;
mod definition;
mod generate;
mod group;
mod moves;
mod names;
mod net;
mod pairs;
mod perimeter;
mod phases;
mod read;
mod rules;
mod solvable;
mod space;
mod stabilizer_chain;
mod style;
mod symmetry;
mod text;

use std::sync::Arc;

use tremaux::{
    Key,
    mode::Mode,
    plugin::{Input, InputError, Instance, InstanceBuilder, Options, Puzzle, PuzzleOption},
};

use self::{
    definition::{AnyWidth, Definition, Solvers},
    group::Piece,
    perimeter::HasPerimeter,
    space::{Bytes, Twisty, Wide},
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
        "An instance is a scramble on one line, such as R U2 (F R')3 [R, U]; or `solved`; or an \
         entry of a twsearch scramble file. A move is a name from the definition, with a number if \
         it is repeated and a prime if it is reversed: R, R2, R'."
    }

    fn examples(&self) -> &'static [&'static str] {
        &["U2 D'", "D U' D2"]
    }

    fn options(&self) -> Vec<PuzzleOption> {
        let any = |_: &str| Ok(());
        vec![
            PuzzleOption::file::<Definition>("The puzzle, in twsearch's .tws format"),
            PuzzleOption::value(
                "generators",
                "MOVES",
                "Use only these moves and their multiples, such as U,R2,F",
                any,
            ),
            PuzzleOption::choice(
                "metric",
                &["half", "quarter"],
                "With quarter, only a generator and its inverse count as one move",
            ),
            PuzzleOption::value(
                "phases",
                "SUBGROUPS",
                "Solve through these subgroups, such as U,D,R2,L2,F2,B2/U2,D2,R2,L2,F2,B2",
                any,
            ),
        ]
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        let definition = load(options)?;
        let (position, is_in_group) =
            definition.position(read::start(input, &definition.style.tws)?)?;
        Ok(match &definition.solvers {
            AnyWidth::Small(solvers) => packed::<32, 3>(solvers, &position, is_in_group),
            AnyWidth::Medium(solvers) => packed::<64, 6>(solvers, &position, is_in_group),
            AnyWidth::Wide(solvers) => {
                let instance = Instance::of(Twisty::new(&solvers.whole, &position, is_in_group));
                let partial = |space: &_, tables: &_| Wide::perimeter(space, tables, None);
                // A table of a few sets sees few of the moves.
                finish(instance.heuristic("perimeter", partial).prefer("bidirectional"), solvers)
            }
        })
    }

    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let length = tremaux_common::size(size.unwrap_or("6"), 1..=10_000, "a number of moves");
        Some(
            load(options)
                .and_then(|definition| Ok(generate::scramble(definition.rules(), length?, below))),
        )
    }
}

fn load(options: &Options) -> Result<Arc<Definition>, InputError> {
    Ok(options.load()?.expect("there is a built-in default"))
}

fn packed<const N: usize, const K: usize>(
    solvers: &Solvers<Bytes<N, K>>,
    position: &[Piece],
    is_in_group: bool,
) -> Instance
where
    [u64; K]: Key,
{
    let instance = Instance::packed(Twisty::new(&solvers.whole, position, is_in_group));
    finish(instance.ranked().prefer("idastar"), solvers)
}

fn finish<W: HasPerimeter, M: Mode<Twisty<W>>>(
    instance: InstanceBuilder<Twisty<W>, M>,
    solvers: &Solvers<W>,
) -> Instance {
    let instance = instance.backward().if_unsolvable(
        "the moves cannot make this position: look for a twisted or swapped piece, a rotation, or a move that is not among the generators",
    );
    match solvers.phases.clone() {
        Some(chain) => instance
            .solver_with("phases", move |context| phases::solve(context, &chain))
            .prefer("phases")
            .build(),
        None => instance.build(),
    }
}
