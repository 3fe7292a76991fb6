//! The simpler puzzle behind an additive table: a few tiles, where only their slides count. The
//! blank is anywhere in one of the regions that they leave, so every move costs 1.
//!
//! An entry leaves out the region and gives each tile's cell a digit of its own. That wastes the
//! entries in which tiles overlap, and makes the entry after a slide one subtraction away.

use std::sync::{Arc, OnceLock};

use tremaux::{Backward, Ranked, StateSpace, heuristic::Abstraction};

use crate::{
    Board, Tiles, Word,
    board::Frame,
    regions::{Numbering, Regions, Spread},
};

pub(crate) const MOST_TILES: usize = 7;

/// The chosen tiles' cells, as an entry, and the number of the blank's region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Placement {
    entry: u32,
    region: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    frame: Frame,
    spread: Spread,
    /// The goal cells of the chosen tiles, rising, and the first cell of the blank's region there.
    homes: Vec<u8>,
    blank: u8,
    /// The real tiles that are read as the chosen ones.
    tiles: Vec<u8>,
    /// For each real cell, the cell that it is read as: the board may be turned or mirrored.
    view: [u8; 32],
    /// The value of each chosen tile's digit.
    weights: [u32; MOST_TILES],
    entries: u64,
    /// 2^64 over the number of cells, rounded up: multiplying by it divides any entry exactly.
    reciprocal: u64,
    /// Made only when a table is built or loaded, and not for each instance.
    regions: Arc<OnceLock<Regions>>,
}

impl Pattern {
    /// The pattern of the tiles whose goal cells are `group`. It reads the board through the
    /// symmetry that gives the least cells, so groups that are images of each other share a table.
    pub(crate) fn new<W: Word>(puzzle: &Tiles<W>, group: &[u8]) -> Self {
        let frame = puzzle.frame;
        let spread = Spread::new(&puzzle.frame);
        let image = |view: &[u8; 32]| {
            let taken = group.iter().map(|&home| 1 << view[usize::from(home)]).sum();
            let region = spread.region(1 << view[usize::from(puzzle.goal.blank())], taken);
            (taken, region.trailing_zeros() as u8)
        };
        let view = frame.symmetries().min_by_key(image).expect("the identity is a symmetry");
        let mut group = group.to_vec();
        group.sort_by_key(|&home| view[usize::from(home)]);
        Self {
            frame,
            spread,
            homes: group.iter().map(|&home| view[usize::from(home)]).collect(),
            blank: image(&view).1,
            tiles: group.iter().map(|&home| puzzle.goal.tile(home)).collect(),
            view,
            weights: std::array::from_fn(|it| u32::from(frame.cells()).wrapping_pow(it as u32)),
            entries: u64::from(frame.cells()).pow(group.len() as u32),
            reciprocal: u64::MAX / u64::from(frame.cells()) + 1,
            regions: Arc::default(),
        }
    }

    /// What a real tile in a real cell adds to the entry, if it is a chosen one.
    pub(crate) fn digits(&self, tile: u8) -> Option<[u32; 32]> {
        let weight = self.weights[self.tiles.iter().position(|&chosen| chosen == tile)?];
        Some(self.view.map(|cell| u32::from(cell) * weight))
    }

    fn place(&self, cells: impl Iterator<Item = u8> + Clone, blank: u8) -> Placement {
        let taken = cells.clone().map(|cell| 1 << cell).sum();
        Placement {
            entry: cells.zip(self.weights).map(|(cell, weight)| u32::from(cell) * weight).sum(),
            region: Numbering::new(self.spread, taken).of(blank.into()),
        }
    }
}

impl StateSpace for Pattern {
    type State = Placement;
    /// The cell that a tile leaves, and the one that it takes.
    type Move = (u32, u32);

    fn start(&self) -> Placement {
        self.place(self.homes.iter().copied(), self.blank)
    }

    fn is_goal(&self, placement: &Placement) -> bool {
        *placement == self.start()
    }

    #[inline(always)]
    fn successors(&self, placement: &Placement, mut emit: impl FnMut(Self::Move, Placement)) {
        let count = self.tiles.len();
        let radix = u32::from(self.frame.cells());
        let regions = self.regions.get_or_init(|| Regions::new(self.spread, count as u32));
        let mut rest = placement.entry;
        let mut taken = 0_u32;
        let mut weight_at = [0; 32];
        for &weight in &self.weights[..count] {
            let higher = ((u128::from(rest) * u128::from(self.reciprocal)) >> 64) as u32;
            let cell = (rest - higher * radix) % 32;
            weight_at[cell as usize] = weight;
            taken |= 1 << cell;
            rest = higher;
        }
        let region = regions.around(taken).cells(placement.region) & !taken;
        // The slides to all four sides are in one mask. A loop for each side would be slower, since
        // the end of each loop is a mispredicted branch.
        let mut slides = self.spread.slides(taken, region);
        while slides != 0 {
            let (from, to) = self.spread.slide(slides.trailing_zeros());
            slides &= slides - 1;
            let weight = weight_at[from as usize % 32];
            let entry = placement.entry - from * weight + to * weight;
            let region = regions.around(taken ^ 1 << from ^ 1 << to).of(from);
            emit((from, to), Placement { entry, region });
        }
    }
}

impl Ranked for Pattern {
    fn rank_count(&self) -> Option<u64> {
        Some(self.entries * (self.tiles.len() as u64 + 1))
    }

    /// The blank is nearly always in region 0, so most ranks in use lie close together.
    #[inline(always)]
    fn rank(&self, placement: &Placement) -> u64 {
        u64::from(placement.region) * self.entries + u64::from(placement.entry)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Placement {
        Placement { entry: (rank % self.entries) as u32, region: (rank / self.entries) as u32 }
    }
}

impl Backward for Pattern {
    fn goals(&self, mut emit: impl FnMut(Placement)) {
        emit(self.start());
    }

    #[inline(always)]
    fn predecessors(&self, placement: &Placement, mut emit: impl FnMut(Self::Move, Placement)) {
        self.successors(
            placement,
            #[inline(always)]
            |(from, to), parent| emit((to, from), parent),
        );
    }
}

impl<W: Word> Abstraction<Tiles<W>> for Pattern {
    type Space = Self;

    fn space(&self) -> &Self {
        self
    }

    fn key(&self) -> String {
        let Frame { rows, columns, .. } = self.frame;
        let Self { homes, blank, .. } = self;
        format!("tiles v2 {rows}x{columns} homes {homes:?} blank {blank}")
    }

    fn project(&self, puzzle: &Tiles<W>, board: &Board<W>) -> Placement {
        let cells = puzzle.cells_of(board);
        let seen = |&tile: &u8| self.view[usize::from(cells[usize::from(tile)])];
        self.place(self.tiles.iter().map(seen), seen(&0))
    }

    fn entry_count(&self) -> Option<u64> {
        Some(self.entries)
    }

    #[inline(always)]
    fn entry(&self, placement: &Placement) -> u32 {
        placement.entry
    }
}
