//! The simpler puzzle behind an additive table: a few tiles, where only their slides count. The
//! blank is anywhere in one of the regions that they leave, so every move costs 1.
//!
//! An entry leaves out the region and gives each tile's cell a digit of its own. That wastes the
//! entries in which tiles overlap, and makes the entry after a slide one subtraction away.

use std::sync::OnceLock;

use tremaux::{Backward, Ranked, StateSpace, heuristic::Abstraction};

use crate::{
    Board, Tiles, Word,
    board::Frame,
    regions::Spread,
    slides::{Placement, Slides, choices},
};

pub(crate) const MOST_TILES: usize = 7;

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
    /// The orders that the chosen tiles can have.
    orders: u64,
    slides: LazySlides,
}

/// They take megabytes, and serve only to build or check a table. So they are listed when they are
/// first needed, and a copy of the pattern does without them.
#[derive(Debug, Default)]
struct LazySlides(OnceLock<Slides>);

impl Clone for LazySlides {
    fn clone(&self) -> Self {
        Self::default()
    }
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
            orders: (1..=group.len() as u64).product(),
            slides: LazySlides::default(),
        }
    }

    /// What a real tile in a real cell adds to the entry, if it is a chosen one.
    pub(crate) fn digits(&self, tile: u8) -> Option<[u32; 32]> {
        let weight = self.weights[self.tiles.iter().position(|&chosen| chosen == tile)?];
        Some(self.view.map(|cell| u32::from(cell) * weight))
    }

    #[inline(always)]
    fn slides(&self) -> &Slides {
        let weights = &self.weights[..self.tiles.len()];
        self.slides.0.get_or_init(|| Slides::new(self.spread, self.frame.cells().into(), weights))
    }
}

impl StateSpace for Pattern {
    type State = Placement;
    /// A move is known by where it leads.
    type Move = Placement;

    fn start(&self) -> Placement {
        self.slides().place(&self.homes, self.blank)
    }

    fn is_goal(&self, placement: &Placement) -> bool {
        *placement == self.start()
    }

    #[inline(always)]
    fn successors(&self, placement: &Placement, mut emit: impl FnMut(Placement, Placement)) {
        self.slides().each(placement, |child| emit(child, child));
    }
}

impl Ranked for Pattern {
    /// Most layouts have only one region, so most ranks in use lie together at the start.
    fn rank_count(&self) -> Option<u64> {
        let tiles = self.tiles.len() as u32;
        Some(u64::from(tiles + 1) * choices(self.frame.cells().into(), tiles) * self.orders)
    }

    #[inline(always)]
    fn rank(&self, placement: &Placement) -> u64 {
        u64::from(placement.layout) * self.orders + u64::from(placement.order)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Placement {
        Placement { layout: (rank / self.orders) as u32, order: (rank % self.orders) as u32 }
    }
}

impl Backward for Pattern {
    fn goals(&self, mut emit: impl FnMut(Placement)) {
        emit(self.start());
    }

    #[inline(always)]
    fn predecessors(&self, placement: &Placement, mut emit: impl FnMut(Self::Move, Placement)) {
        self.slides().each(
            placement,
            #[inline(always)]
            |parent| emit(*placement, parent),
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
        self.slides().place(&Vec::from_iter(self.tiles.iter().map(seen)), seen(&0))
    }

    fn entry_count(&self) -> Option<u64> {
        Some(self.entries)
    }

    #[inline(always)]
    fn entry(&self, placement: &Placement) -> u32 {
        self.slides().entry(placement)
    }
}
