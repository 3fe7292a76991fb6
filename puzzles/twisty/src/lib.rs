//! Twisty puzzles, such as Rubik's Cube, from twsearch's `.tws` files. Pruning, symmetry and tables
//! are derived from the definition.
//!
//! A definition is read once: `read` parses it, and `definition` compiles it into `rules` and a
//! `space`. For each instance, `read` finds its form, `start` makes it a position, and `solvable`
//! asks the group whether a search is worth it. The engine then searches the `space` with a
//! `perimeter`, or in `phases`.

mod algorithm;
mod code;
mod coordinates;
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
    mode::Mode,
    plugin::{Budget, Input, InputError, Instance, InstanceBuilder, Options, Puzzle, PuzzleOption},
};

use self::{
    definition::{AnyWidth, Definition, Solvers},
    perimeter::HasPerimeter,
    read::Written,
    space::{Bytes, Twisty, Wide, Width},
    start::{Given, Start},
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
        let written = read::instance(input, &definition.tws, definition.metric)?;
        options.within_limits(|budget| instance(&definition, written, budget))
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

/// A start, and why it cannot be solved if the group shows that.
struct Judged {
    start: Start,
    is_ruled_out: bool,
    /// What to say if it proves unsolvable.
    note: String,
}

fn instance(
    definition: &Definition,
    written: Written,
    budget: &Budget,
) -> Result<Instance, InputError> {
    let tws = &definition.tws;
    let rules = definition.rules();
    let given = Given::new(written, tws, &rules.moves, budget)?;
    let start = Start::new(given, definition.goal.as_ref(), tws, rules)?;
    let is_ruled_out =
        !start.is_solvable && definition.solvability.rules_out(&start.position, budget)?;
    let cube = tws.cube.as_ref().filter(|_| is_ruled_out);
    let note = match cube.and_then(|cube| cube.fault(&start.position, &rules.goal)) {
        Some(fault) => format!("no turns can solve this cube: {fault}"),
        None => "the moves cannot make this position: look for a twisted or swapped piece, a rotation, or a move that is not among the generators".to_owned(),
    };
    let judged = Judged { start, is_ruled_out, note };
    Ok(match &definition.solvers {
        AnyWidth::Small(solvers) => packed(solvers, judged),
        AnyWidth::Medium(solvers) => packed(solvers, judged),
        AnyWidth::Wide(solvers) => wide(solvers, judged),
    })
}

fn space<W: Width>(solvers: &Solvers<W>, start: Start, is_ruled_out: bool) -> Twisty<W> {
    let mut space = Twisty::new(&solvers.whole, &start.position);
    space.is_ruled_out = is_ruled_out;
    space.view = start.view;
    space
}

fn packed<const N: usize, const K: usize>(
    solvers: &Solvers<Bytes<N, K>>,
    judged: Judged,
) -> Instance
where
    [u64; K]: Key,
{
    let instance = Instance::packed(space(solvers, judged.start, judged.is_ruled_out));
    finish(instance.ranked().prefer("idastar").if_unsolvable(judged.note), solvers)
}

fn wide(solvers: &Solvers<Wide>, judged: Judged) -> Instance {
    let instance = Instance::of(space(solvers, judged.start, judged.is_ruled_out))
        .heuristic("perimeter", |space, tables| Wide::perimeter(space, tables, None))
        // A table of a few sets sees few of the moves, so it guides IDA* badly.
        .prefer("bidirectional");
    finish(instance.if_unsolvable(judged.note), solvers)
}

fn finish<W: HasPerimeter, M: Mode<Twisty<W>>>(
    instance: InstanceBuilder<Twisty<W>, M>,
    solvers: &Solvers<W>,
) -> Instance {
    let instance = instance.backward();
    match solvers.phases.clone() {
        Some(chain) => instance
            .solver_with("phases", move |context| phases::solve(context, &chain))
            .prefer("phases")
            .build(),
        None => instance.build(),
    }
}
