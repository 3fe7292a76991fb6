//! Peg solitaire: jump pegs over each other until one is left.

mod bits;
mod draw;
mod generate;
mod lattice;
mod read;
mod rules;
mod symmetry;
mod text;

use tremaux::{
    StateSpace,
    plugin::{HelpDetails, Input, InputError, Instance, Options, Puzzle, PuzzleOption},
};

pub use self::{
    bits::Bits,
    rules::{Jump, Pegs},
};
use self::{
    bits::cells_of,
    lattice::{Board, Lattice, Spot},
};

/// With no more pegs than this, a complete search is quick whatever the answer.
const FEW_PEGS: u32 = 22;

/// The `pegs` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "pegs"
    }

    fn summary(&self) -> &'static str {
        "Peg solitaire: jump pegs over each other until one is left"
    }

    fn help(&self) -> &'static str {
        "An instance is `english`, `european`, `triangle`, or a drawn board: `o` is a peg, `.` a \
         hole, and a space or `#` is off the board. Rows are lines, or are split by `/`. A move such \
         as 2,4>4,4 jumps from row 2, column 4 to row 4, column 4."
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
            .default_strategy(format!("backtracking up to {FEW_PEGS} pegs, then beam"))
            .describe("spread", "how far the pegs lie from the board's middle")
            .size("the number of pegs, from 2 to 28, or to 14 on the triangle", "12")
            .without_tables()
    }

    fn examples(&self) -> &'static [&'static str] {
        &[
            "##...##/##.o.##/..ooo../...o.../...o.../##...##/##...##",
            "##...##/##.o.##/...o.../.ooooo./...o.../##.o.##/##...##",
            "oooo/oooo/.ooo",
            "oo.o",
        ]
    }

    fn options(&self) -> Vec<PuzzleOption> {
        let help = "The hole that the last peg must end in [default: anywhere]";
        let lines = "Whether a hole has four neighbours or six; a centred triangle needs no option";
        vec![
            PuzzleOption::value("finish", "R,C", help, |text| read::place(text).map(drop)),
            PuzzleOption::choice("lattice", &["square", "triangular"], lines),
        ]
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        let lattice = lattice(options)?;
        let board = read::board(input, lattice)?;
        let finish = finish(options, &board)?;
        Ok(match board.spots.len() {
            ..=64 => register(Pegs::<u64>::of(&board, finish)),
            _ => register(Pegs::<u128>::of(&board, finish)),
        })
    }

    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let mut scatter = || {
            let (name, pegs) = match lattice(options)? {
                Some(Lattice::Triangular) => ("triangle", generate::TRIANGLE_PEGS),
                _ => ("english", generate::PEGS),
            };
            let count = tremaux_common::size(size.unwrap_or("12"), pegs, "a number of pegs")?;
            let board = read::board(&mut Input::new(name), None)?;
            Ok(generate::position(&Pegs::of(&board, finish(options, &board)?), count, below))
        };
        Some(scatter())
    }
}

fn lattice(options: &Options) -> Result<Option<Lattice>, InputError> {
    match options.get("lattice") {
        None => Ok(None),
        Some("square") => Ok(Some(Lattice::Square)),
        Some("triangular") => Ok(Some(Lattice::Triangular)),
        Some(other) => {
            Err(InputError::new(format!("the lattice is square or triangular, not `{other}`")))
        }
    }
}

fn finish(options: &Options, board: &Board) -> Result<Option<usize>, InputError> {
    let &Board { columns, ref spots, .. } = board;
    let Some(text) = options.get("finish") else { return Ok(None) };
    let (row, column) = read::place(text).map_err(InputError::new)?;
    match spots.chunks(columns).nth(row).and_then(|spots| spots.get(column)) {
        Some(Spot::Hole | Spot::Peg) => Ok(Some(row * columns + column)),
        _ => Err(InputError::new(format!("the finish, {text}, is not a hole of this board"))),
    }
}

fn register<W: Bits>(board: Pegs<W>) -> Instance {
    let places: Vec<_> =
        cells_of(board.possible_finishes()).map(|cell| board.place_text(cell)).collect();
    let note = board.is_unsolvable().then(|| match &places[..] {
        [] => "by its position class, this start cannot end with one peg anywhere".to_owned(),
        _ => format!("by its position class, this start can end only at {}", places.join(" or ")),
    });
    let best = if board.start().count_ones() <= FEW_PEGS { "backtracking" } else { "beam" };
    let instance = Instance::packed(board).heuristic("spread", |board, _| Ok(board.spread()));
    note.into_iter()
        .fold(instance, |instance, note| instance.if_unsolvable(note))
        .prefer(best)
        .build()
}
