//! A map keeps a byte for each cell, with a bit for each step that may be taken from it. Edges,
//! walls and corners are settled once, and a search only reads the bits.

/// The most cells on a side.
pub(crate) const MOST_SIDE: usize = 4096;

/// A cell of a map, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
}

/// Where a path begins and ends.
#[derive(Clone, Copy)]
pub(crate) struct Ends {
    pub(crate) start: Point,
    pub(crate) goal: Point,
}

/// A step to a neighbouring cell. North is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction(pub(crate) u8);

/// A step stays on one kind of terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Terrain {
    Wall,
    Land,
    Water,
}

/// Open cells and walls. One map serves any number of [queries](super::Query).
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) width: usize,
    pub(crate) height: usize,
    terrain: Vec<Terrain>,
    steps: Vec<u8>,
}

impl Direction {
    /// Clockwise from north, so the diagonals are odd.
    const OFFSETS: [(i16, i16); 8] =
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
    pub(crate) const STRAIGHT: u8 = 0b0101_0101;

    /// What the step adds to x and to y.
    #[inline(always)]
    #[must_use]
    pub fn offset(self) -> (i16, i16) {
        Self::OFFSETS[usize::from(self.0 & 7)]
    }

    #[inline(always)]
    pub(crate) fn is_diagonal(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        Self(self.0 ^ 4)
    }
}

impl Map {
    /// Its terrain, and its steps.
    pub(crate) const BYTES_PER_CELL: usize = 2;

    /// A map whose open cells pass `is_open`, or `None` unless each side is from 1 to 4,096.
    pub fn new(width: u16, height: u16, mut is_open: impl FnMut(Point) -> bool) -> Option<Self> {
        let fits = |side: u16| (1..=MOST_SIDE).contains(&side.into());
        let points = (0..height).flat_map(|y| (0..width).map(move |x| Point { x, y }));
        let terrain = points.map(|at| if is_open(at) { Terrain::Land } else { Terrain::Wall });
        (fits(width) && fits(height)).then(|| Self::of(width.into(), terrain.collect()))
    }

    /// `terrain` is whole rows, at least one.
    pub(crate) fn of(width: usize, terrain: Vec<Terrain>) -> Self {
        let height = terrain.len() / width;
        let mut steps = Vec::with_capacity(terrain.len());
        let walled = |y: usize| {
            let mut row = vec![Terrain::Wall; width + 2];
            if y < height {
                row[1..=width].copy_from_slice(&terrain[y * width..][..width]);
            }
            row
        };
        for y in 0..height {
            let [above, row, below] = [y.wrapping_sub(1), y, y + 1].map(walled);
            let blocks = above.windows(3).zip(row.windows(3)).zip(below.windows(3));
            steps.extend(blocks.map(|((above, row), below)| steps_from(above, row, below)));
        }
        Self { width, height, terrain, steps }
    }

    #[inline(always)]
    pub(crate) fn index(&self, at: Point) -> usize {
        usize::from(at.y) * self.width + usize::from(at.x)
    }

    #[inline(always)]
    pub(crate) fn point(&self, index: usize) -> Point {
        Point { x: (index % self.width) as u16, y: (index / self.width) as u16 }
    }

    /// Whether `at` is on the map, and no wall.
    pub(crate) fn is_open(&self, at: Point) -> bool {
        usize::from(at.x) < self.width
            && self.terrain.get(self.index(at)).is_some_and(|&it| it != Terrain::Wall)
    }

    pub(crate) fn open_cells(&self) -> impl Iterator<Item = Point> + Clone {
        let open = self.terrain.iter().enumerate().filter(|&(_, &it)| it != Terrain::Wall);
        open.map(|(index, _)| self.point(index))
    }

    /// The legal steps from `at` whose bits are in `allowed`, each with the cell that it enters.
    #[inline(always)]
    pub(crate) fn each_step(&self, at: Point, allowed: u8, mut emit: impl FnMut(Direction, Point)) {
        let mut steps = self.steps[self.index(at)] & allowed;
        while steps != 0 {
            let direction = Direction(steps.trailing_zeros() as u8);
            let (dx, dy) = direction.offset();
            steps &= steps - 1;
            emit(
                direction,
                Point { x: at.x.wrapping_add_signed(dx), y: at.y.wrapping_add_signed(dy) },
            );
        }
    }
}

/// The steps from the middle of three rows of three cells.
#[inline(always)]
fn steps_from(above: &[Terrain], row: &[Terrain], below: &[Terrain]) -> u8 {
    let around = [above[1], above[2], row[2], below[2], below[1], below[0], row[0], above[0]];
    let alike = (0..8).fold(0_u8, |bits, bit| bits | u8::from(around[bit] == row[1]) << bit);
    // A diagonal step cuts no corner: it needs the straight step on each side of it.
    let legal = alike & (Direction::STRAIGHT | alike.rotate_left(1) & alike.rotate_right(1));
    if row[1] == Terrain::Wall { 0 } else { legal }
}
