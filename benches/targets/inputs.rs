//! Seeded instances, and the searches that every benchmark starts from.

use tremaux::{
    Limits, Outcome, Packed, Search, StateSpace, mode,
    plugin::{Input, Instance, Options, Puzzle},
};
use tremaux_puzzles::tiles::{Goal, Tiles};

/// A packed search on at most `threads` threads.
pub fn on<S: Packed + mode::Shareable>(space: &S, threads: usize) -> Search<'_, S, mode::Packed> {
    Search::new(space).packed().limits(Limits::new().threads(threads))
}

pub fn cost<M>(outcome: Outcome<M>) -> u64 {
    outcome.solution().expect("solvable").cost
}

pub fn instance(puzzle: &dyn Puzzle, text: &str, options: &Options) -> Instance {
    Input::new(text).instances(puzzle, options).next().expect("an instance").expect("valid input")
}

fn fifteen(tiles: &[u8]) -> Tiles {
    Tiles::new(4, tiles, Goal::BlankFirst).expect("each tile is there once")
}

/// A 15-puzzle `moves` random slides from solved, none of them straight back.
pub fn scrambled(seed: u64, moves: usize) -> Tiles {
    let solved = fifteen(&Vec::from_iter(0..16));
    let mut random = fastrand::Rng::with_seed(seed);
    let mut board = solved.start();
    let mut last = None;
    for _ in 0..moves {
        let mut options = Vec::new();
        solved.successors(&board, |slide, child| options.push((Some(slide.tile()), child)));
        options.retain(|&(tile, _)| tile != last);
        (last, board) = options[random.u32(..options.len() as u32) as usize];
    }
    fifteen(&Vec::from_iter((0..16).map(|cell| board.tile(cell))))
}

/// Solvable 15-puzzles drawn uniformly, as Korf drew his hundred.
pub fn shuffled(seed: u64) -> impl Iterator<Item = Tiles> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut tiles = Vec::from_iter(0..16);
    let any = std::iter::repeat_with(move || {
        random.shuffle(&mut tiles);
        fifteen(&tiles)
    });
    any.filter(|puzzle| !puzzle.is_unsolvable())
}
