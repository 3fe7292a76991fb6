//! Other states that are just as far from the goal, so that one table gives several bounds. They
//! are sought only where no two pieces are alike and there is one goal. A piece is then named by
//! its cell at the goal.

use rustc_hash::FxHashMap;

use super::board::{Board, CellTest, Shift};

/// Each costs a look-up in every table, and adds less than the one before.
const MOST_USED: usize = 4;
const MOST_READS: usize = 32;
/// The search ends after this many symmetries, or this many steps.
const MOST_FOUND: usize = 64;
const MOST_STEPS: usize = 20_000;

/// The ways to see a state.
#[derive(Clone)]
pub(super) struct Views {
    symmetries: Vec<Vec<u8>>,
    has_duals: bool,
}

impl Views {
    pub(super) fn new(board: &Board) -> Self {
        Self { symmetries: symmetries(board), has_duals: has_duals(board) }
    }

    /// Those whose greatest estimate is consistent.
    pub(super) fn without_duals(&self) -> Self {
        Self { has_duals: false, ..self.clone() }
    }

    /// Those that are worth reading so many `tables` for: the new number of each cell, and whether
    /// the state is the dual. The first is the state itself.
    pub(super) fn iter(&self, tables: usize) -> impl Iterator<Item = (&[u8], bool)> {
        let duals = if self.has_duals { &[false, true][..] } else { &[false] };
        let symmetries = self.symmetries.iter().map(Vec::as_slice);
        let all = symmetries.flat_map(|images| duals.iter().map(move |&is_dual| (images, is_dual)));
        all.take((MOST_READS / tables).max(1))
    }
}

/// Ways to renumber the cells that turn every move into a move of the same cost. Each gives the new
/// number of each cell. The first is the identity.
fn symmetries(board: &Board) -> Vec<Vec<u8>> {
    let identity = Vec::from_iter(0..board.cells() as u8);
    if !board.is_permutation() {
        return vec![identity];
    }
    let mut search = Search::new(board);
    search.extend(&mut Vec::new());
    search.found.retain(|found| *found != identity);
    search.found.insert(0, identity);
    let stride = search.found.len().div_ceil(MOST_USED);
    search.found.into_iter().step_by(stride).collect()
}

/// Whether a state is as far from the goal as its inverse, in which cells and pieces exchange
/// roles (Felner and others, 2005). It is if any move can always be made, and taken back.
fn has_duals(board: &Board) -> bool {
    board.is_permutation()
        && board.moves.iter().all(|shift| {
            let reverse = Shift { sources: inverse(&shift.sources), tests: Vec::new(), ..*shift };
            shift.tests.is_empty() && board.moves.binary_search(&reverse).is_ok()
        })
}

pub(super) fn inverse(permutation: &[u8]) -> Vec<u8> {
    let mut inverse = vec![0; permutation.len()];
    for (from, &to) in permutation.iter().enumerate() {
        inverse[usize::from(to)] = from as u8;
    }
    inverse
}

/// Backtracks over the new number of each cell in turn.
struct Search<'a> {
    board: &'a Board,
    /// A summary of the moves that carry a piece from one cell to another. A symmetry keeps it.
    traffic: FxHashMap<[u8; 2], u64>,
    steps: usize,
    found: Vec<Vec<u8>>,
}

impl<'a> Search<'a> {
    fn new(board: &'a Board) -> Self {
        let mut traffic = FxHashMap::default();
        for shift in &board.moves {
            let summary = u64::from(shift.cost) << 16 | shift.moved().count() as u64;
            for cell in shift.moved() {
                let sum: &mut u64 = traffic.entry([shift.sources[cell], cell as u8]).or_default();
                *sum = sum.wrapping_add(summary);
            }
        }
        Self { board, traffic, steps: 0, found: Vec::new() }
    }

    fn extend(&mut self, images: &mut Vec<u8>) {
        let cell = images.len() as u8;
        if images.len() == self.board.cells() {
            self.steps += images.len();
            if self.keeps_moves(images) {
                self.found.push(images.clone());
            }
            return;
        }
        for image in 0..self.board.cells() as u8 {
            if self.steps >= MOST_STEPS || self.found.len() >= MOST_FOUND {
                return;
            }
            if images.contains(&image) {
                continue;
            }
            self.steps += 1;
            let keeps_traffic = (0..cell).zip(images.iter()).all(|(other, &other_image)| {
                self.traffic.get(&[cell, other]) == self.traffic.get(&[image, other_image])
            });
            if keeps_traffic {
                images.push(image);
                self.extend(images);
                images.pop();
            }
        }
    }

    fn keeps_moves(&self, images: &[u8]) -> bool {
        let image = |cell: u8| images[usize::from(cell)];
        let renamed = |test: &CellTest| {
            let kinds = (0..images.len()).filter(|kind| test.kinds >> kind & 1 != 0);
            let kinds = kinds.fold(0, |bits, kind| bits | 1 << images[kind]);
            CellTest { cell: image(test.cell), kinds }
        };
        self.board.moves.iter().all(|shift| {
            let mut sources = vec![0; images.len()];
            for (&to, &source) in images.iter().zip(&shift.sources) {
                sources[usize::from(to)] = image(source);
            }
            let mut tests = Vec::from_iter(shift.tests.iter().map(renamed));
            tests.sort_unstable();
            self.board.moves.binary_search(&Shift { sources, tests, cost: shift.cost }).is_ok()
        })
    }
}
