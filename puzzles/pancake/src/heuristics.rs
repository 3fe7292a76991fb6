//! Two bounds on the flips that a stack needs.

use tremaux::{
    Backward, Heuristic, Ranked, Shape, StateSpace, StopReason,
    heuristic::{Abstraction, Tables, max},
};

use crate::{Pancakes, Stack};
use tremaux_common::permutation;

const MOST_CHOSEN: usize = 8;

/// Counts neighbours whose sizes are not consecutive, with the plate as the largest pancake.
/// A flip separates only one pair, so it closes at most one gap (Helmert, 2010).
#[derive(Clone, Copy, Debug)]
pub struct Gaps;

/// The size at `place`, or the plate's below the last.
#[inline(always)]
fn size_at<const N: usize>(puzzle: &Pancakes<N>, stack: &Stack<N>, place: usize) -> u8 {
    if place < puzzle.height { stack[place % N] } else { puzzle.height as u8 }
}

#[inline(always)]
fn gap(above: u8, below: u8) -> u32 {
    u32::from(above.abs_diff(below) > 1)
}

impl<const N: usize> Heuristic<Pancakes<N>> for Gaps {
    type Memo = u32;

    fn is_incremental(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        true
    }

    #[inline]
    fn estimate(&self, puzzle: &Pancakes<N>, stack: &Stack<N>) -> (u64, u32) {
        let gaps = (0..puzzle.height)
            .map(|place| gap(stack[place], size_at(puzzle, stack, place + 1)))
            .sum();
        (u64::from(gaps), gaps)
    }

    #[inline(always)]
    fn update(
        &self,
        puzzle: &Pancakes<N>,
        before: &u32,
        &count: &u8,
        stack: &Stack<N>,
    ) -> (u64, u32) {
        let below = size_at(puzzle, stack, count.into());
        let gaps = before + gap(stack[usize::from(count - 1) % N], below) - gap(stack[0], below);
        (gaps.into(), gaps)
    }
}

/// [`Gaps`] towards the start: each pancake is renamed by its place there.
pub(crate) struct GapsToStart<const N: usize> {
    /// By size.
    places: Stack<N>,
}

impl<const N: usize> GapsToStart<N> {
    pub(crate) fn new(puzzle: &Pancakes<N>) -> Self {
        let mut places = [0; N];
        for (place, &size) in (0..).zip(&puzzle.start()[..puzzle.height]) {
            places[usize::from(size)] = place;
        }
        Self { places }
    }
}

impl<const N: usize> Heuristic<Pancakes<N>> for GapsToStart<N> {
    type Memo = ();

    fn estimate(&self, puzzle: &Pancakes<N>, stack: &Stack<N>) -> (u64, ()) {
        let renamed = stack.map(|size| self.places[usize::from(size) % N]);
        (Gaps.value(puzzle, &renamed), ())
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

/// The larger of two tables: the flips that the largest few pancakes need on their own, and those
/// that the next few need. Every flip may move both groups, so the two cannot be added.
///
/// # Errors
/// If a limit stops a table from being built.
pub fn pattern_databases<const N: usize>(
    puzzle: &Pancakes<N>,
    tables: &Tables,
) -> Result<impl Heuristic<Pancakes<N>, Memo: Send + Sync> + Sync + use<N>, StopReason> {
    let height = puzzle.height;
    let groups = |chosen: usize| {
        [height - chosen, height.saturating_sub(2 * chosen)].map(|smallest| Chosen {
            height,
            smallest,
            chosen,
        })
    };
    let is_worth_building = |&chosen: &usize| tables.afford::<Pancakes<N>, _>(&groups(chosen));
    let [largest, next] =
        groups((1..=(height * 2 / 3).min(MOST_CHOSEN)).rev().find(is_worth_building).unwrap_or(1));
    Ok(max(
        tables.pattern_db::<Pancakes<N>, _>(largest)?,
        tables.pattern_db::<Pancakes<N>, _>(next)?,
    ))
}

/// The puzzle in which only a run of sizes can be told apart. A state is their places.
#[derive(Clone, Debug)]
struct Chosen {
    height: usize,
    smallest: usize,
    chosen: usize,
}

type Places = [u8; MOST_CHOSEN];

impl StateSpace for Chosen {
    type State = Places;
    type Move = u8;

    fn start(&self) -> Places {
        std::array::from_fn(|index| {
            if index < self.chosen { (self.smallest + index) as u8 } else { u8::MAX }
        })
    }

    fn is_goal(&self, places: &Places) -> bool {
        *places == self.start()
    }

    #[inline(always)]
    fn successors(&self, places: &Places, mut emit: impl FnMut(u8, Places)) {
        for count in 2..self.height as u8 + 1 {
            emit(count, places.map(|place| if place < count { count - 1 - place } else { place }));
        }
    }

    fn shape(&self) -> Shape {
        Shape::Undirected
    }
}

impl Ranked for Chosen {
    fn rank_count(&self) -> Option<u64> {
        permutation::count(self.height, self.chosen)
    }

    #[inline(always)]
    fn rank(&self, places: &Places) -> u64 {
        permutation::rank(self.height, places[..self.chosen].iter().copied())
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Places {
        let mut places = [u8::MAX; MOST_CHOSEN];
        permutation::unrank(self.height, rank, &mut places[..self.chosen]);
        places
    }
}

impl Backward for Chosen {
    fn goals(&self, mut emit: impl FnMut(Places)) {
        emit(self.start());
    }

    #[inline(always)]
    fn predecessors(&self, places: &Places, emit: impl FnMut(u8, Places)) {
        self.successors(places, emit);
    }
}

impl<const N: usize> Abstraction<Pancakes<N>> for Chosen {
    type Space = Self;

    fn space(&self) -> &Self {
        self
    }

    fn key(&self) -> String {
        format!(
            "pancake v1 height {} sizes {} to {}",
            self.height,
            self.smallest + 1,
            self.smallest + self.chosen
        )
    }

    #[inline]
    fn project(&self, _: &Pancakes<N>, stack: &Stack<N>) -> Places {
        let mut place_of = [0; 64];
        (0..)
            .zip(&stack[..self.height])
            .for_each(|(place, &size)| place_of[usize::from(size % 64)] = place);
        std::array::from_fn(|index| {
            if index < self.chosen { place_of[self.smallest + index] } else { u8::MAX }
        })
    }
}
