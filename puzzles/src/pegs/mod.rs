//! Peg solitaire: jump pegs over each other until one is left.

mod draw;
mod generate;
mod read;
mod rules;
mod symmetry;
mod text;

use tremaux::{
    StateSpace,
    plugin::{Input, InputError, Instance, OpenPuzzle, Options, Puzzle, PuzzleOption},
    strategy::Strategies,
};

pub use self::rules::{Bits, Jump, Pegs};
use self::rules::{Spot, cells_of};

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
        "An instance is `english`, `european`, or a drawn board: `o` is a peg, `.` a hole, and a \
         space or `#` is off the board. Rows are lines, or are split by `/`. A move such as 2,4>4,4 \
         jumps from row 2, column 4 to row 4, column 4."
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
        vec![PuzzleOption::value("finish", "R,C", help, |text| read::place(text).map(drop))]
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        self.parse_with::<()>(input, options)
    }

    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let mut scatter = || {
            let count = crate::size(size.unwrap_or("12"), generate::PEGS, "a number of pegs")?;
            let (columns, spots) = read::board(&mut Input::new("english"))?;
            let board = Pegs::of(columns, &spots, finish(options, columns, &spots)?);
            Ok(generate::position(&board, count, below))
        };
        Some(scatter())
    }
}

impl OpenPuzzle for Plugin {
    fn parse_with<X: Strategies>(
        &self,
        input: &mut Input,
        options: &Options,
    ) -> Result<Instance, InputError> {
        let (columns, spots) = read::board(input)?;
        let finish = finish(options, columns, &spots)?;
        Ok(match spots.len() {
            ..=64 => register::<_, X>(Pegs::<u64>::of(columns, &spots, finish)),
            _ => register::<_, X>(Pegs::<u128>::of(columns, &spots, finish)),
        })
    }
}

fn finish(options: &Options, columns: usize, spots: &[Spot]) -> Result<Option<usize>, InputError> {
    let Some(text) = options.get("finish") else { return Ok(None) };
    let (row, column) = read::place(text).map_err(InputError::new)?;
    match spots.chunks(columns).nth(row).and_then(|spots| spots.get(column)) {
        Some(Spot::Hole | Spot::Peg) => Ok(Some(row * columns + column)),
        _ => Err(InputError::new(format!("the finish, {text}, is not a hole of this board"))),
    }
}

fn register<W: Bits, X: Strategies>(board: Pegs<W>) -> Instance {
    let places: Vec<_> =
        cells_of(board.possible_finishes()).map(|cell| board.place_text(cell)).collect();
    let note = board.is_unsolvable().then(|| match &places[..] {
        [] => "by its position class, this start cannot end with one peg anywhere".to_owned(),
        _ => format!("by its position class, this start can end only at {}", places.join(" or ")),
    });
    let best = if board.start().count_ones() <= FEW_PEGS { "backtracking" } else { "beam" };
    let instance =
        Instance::packed(board).offering::<X>().heuristic("spread", |board, _| Ok(board.spread()));
    note.into_iter()
        .fold(instance, |instance, note| instance.if_unsolvable(note))
        .prefer(best)
        .build()
}
