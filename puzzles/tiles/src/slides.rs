//! The slides of a few tiles, worked out once so that a table is built by look-ups alone.
//!
//! A placement is a *layout*, which is a set of cells and the blank's region, and the *order* of the
//! tiles in those cells. A slide does the same to a layout whatever the order, and the same to an
//! order wherever the layout is, so each has a small table of its own. Placements with the same
//! layout also have their neighbours close together, so few look-ups miss the cache.

use rustc_hash::FxHashMap;
use tremaux::permutation;

use crate::{
    pattern::MOST_TILES,
    regions::{Numbering, Spread, cells_in},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Placement {
    /// The region's number times the number of sets, plus the set's number.
    pub(crate) layout: u32,
    /// The rank of the tiles as a permutation, read in the order of their cells.
    pub(crate) order: u32,
}

/// The layout after a slide, and below it six bits for how the slide changes the order.
#[derive(Clone, Copy, Debug)]
struct LayoutSlide(u32);

#[derive(Debug)]
pub(crate) struct Slides {
    spread: Spread,
    tiles: usize,
    /// Each set of so many cells, as a mask, in rising order.
    sets: Vec<u32>,
    /// For each layout, where its slides begin. One more entry ends the last.
    starts: Vec<u32>,
    slides: Vec<LayoutSlide>,
    /// For each order, the order after a tile moves from each place in it to each other.
    reorders: Vec<u16>,
    /// For each order, what each of its cells is multiplied by in an entry.
    weights: Vec<[u32; MOST_TILES]>,
}

/// The ways to choose `chosen` of `all`.
pub(crate) fn choices(all: u32, chosen: u32) -> u64 {
    (0..chosen)
        .fold(1, |ways, index| ways * u64::from(all.saturating_sub(index)) / u64::from(index + 1))
}

/// The sets of `chosen` cells among the first `cells`, in rising order.
fn sets(cells: u32, chosen: u32) -> Vec<u32> {
    let Some(fewer) = chosen.checked_sub(1) else { return vec![0] };
    let with_highest = |cell: u32| sets(cell, fewer).into_iter().map(move |set| set | 1 << cell);
    (fewer..cells).flat_map(with_highest).collect()
}

/// How many of the cells in `set` come before `cell`.
fn place_of(cell: u32, set: u32) -> usize {
    (set % (1 << cell)).count_ones() as usize
}

impl Slides {
    /// `weights` has the value of each tile's digit in an entry.
    pub(crate) fn new(spread: Spread, cells: u32, weights: &[u32]) -> Self {
        let tiles = weights.len();
        let mut slides = Self {
            spread,
            tiles,
            sets: sets(cells, tiles as u32),
            starts: vec![0],
            slides: Vec::new(),
            reorders: Vec::new(),
            weights: Vec::new(),
        };
        slides.list_layouts();
        slides.list_orders(weights);
        slides
    }

    fn list_layouts(&mut self) {
        let spread = self.spread;
        let numberings = Vec::from_iter(self.sets.iter().map(|&set| Numbering::new(spread, set)));
        let numbers = FxHashMap::from_iter(self.sets.iter().copied().zip(0_u32..));
        for region in 0..=self.tiles as u32 {
            for (&set, numbering) in self.sets.iter().zip(&numberings) {
                for (from, to) in spread.slides(set, numbering.cells(region) & !set) {
                    let next_set = set ^ 1 << from ^ 1 << to;
                    let number = numbers[&next_set];
                    let next_region = numberings[number as usize].of(from);
                    let layout = next_region * self.sets.len() as u32 + number;
                    let reorder = place_of(from, set) * self.tiles + place_of(to, next_set);
                    self.slides.push(LayoutSlide(layout << 6 | reorder as u32));
                }
                self.starts.push(self.slides.len() as u32);
            }
        }
        self.slides.shrink_to_fit();
    }

    fn list_orders(&mut self, weights: &[u32]) {
        let tiles = self.tiles;
        for rank in 0..(1..=tiles as u64).product() {
            let order = &mut [0; MOST_TILES][..tiles];
            permutation::unrank(tiles, rank, order);
            let weight_at =
                |place: usize| order.get(place).map_or(0, |&it| weights[usize::from(it)]);
            self.weights.push(std::array::from_fn(weight_at));
            for from in 0..tiles {
                for to in 0..tiles {
                    let mut next = order.to_vec();
                    let tile = next.remove(from);
                    next.insert(to, tile);
                    self.reorders.push(permutation::rank(tiles, next) as u16);
                }
            }
        }
    }

    /// The placement that has each tile in one of `cells`.
    pub(crate) fn place(&self, cells: &[u8], blank: u8) -> Placement {
        let set = cells.iter().map(|cell| 1 << cell).sum();
        let number = self.sets.binary_search(&set).expect("each set is listed") as u32;
        let region = Numbering::new(self.spread, set).of(blank.into());
        let mut order = Vec::from_iter(0..self.tiles as u8);
        order.sort_by_key(|&tile| cells[usize::from(tile)]);
        Placement {
            layout: region * self.sets.len() as u32 + number,
            order: permutation::rank(self.tiles, order) as u32,
        }
    }

    #[inline(always)]
    pub(crate) fn each(&self, placement: &Placement, mut emit: impl FnMut(Placement)) {
        let layout = placement.layout as usize;
        let row_length = self.tiles * self.tiles;
        let reorders = &self.reorders[placement.order as usize * row_length..][..row_length];
        for &slide in &self.slides[self.starts[layout] as usize..self.starts[layout + 1] as usize] {
            let order = reorders[slide.0 as usize % 64].into();
            emit(Placement { layout: slide.0 >> 6, order });
        }
    }

    #[inline(always)]
    pub(crate) fn entry(&self, placement: &Placement) -> u32 {
        let set = self.sets[(placement.layout % self.sets.len() as u32) as usize];
        let weights = self.weights[placement.order as usize];
        cells_in(set).zip(weights).map(|(cell, weight)| cell * weight).sum()
    }
}
