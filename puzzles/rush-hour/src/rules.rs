//! A car never leaves its lane, so a position is one integer: three bits a car, for how far along
//! it stands. A table gives each car's slides from what is in its lane, so listing them takes
//! one loop over a bitmask, and no test for each car.

use tremaux::{Packed, Shape, StateSpace};

pub(crate) const SIDE: u8 = 6;
const BITS: usize = 3;
/// The most places that a car has, and so how many cars' slides fit one mask.
const PLACES: usize = SIDE as usize - 1;
const CARS_A_MASK: usize = 64 / PLACES;

/// By a car's length, its place and its lane's taken cells: a bit for each place that it can reach.
static REACH: [[[u8; 1 << SIDE]; 1 << BITS]; 8] = {
    let mut table = [[[0; 1 << SIDE]; 1 << BITS]; 8];
    let mut entry = 0;
    while entry < 8 << BITS << SIDE {
        let length = entry >> 9;
        let place = (entry >> 6) % 8;
        let lane = entry % 64;
        let others = lane & !(((1 << length) - 1) << place);
        let mut to = 0;
        while to < PLACES && to + length <= SIDE as usize {
            let (near, far) = if to < place { (to, place) } else { (place, to) };
            let is_clear = others & ((1 << (far + length)) - (1 << near)) == 0;
            table[length][place][lane] |= ((is_clear && to != place) as u8) << to;
            to += 1;
        }
        entry += 1;
    }
    table
};

/// The cells row by row, and column by column.
fn both_ways(cells: u64) -> [u64; 2] {
    let turned = (0..SIDE * SIDE).map(|at| (cells >> at & 1) << (at % SIDE * SIDE + at / SIDE));
    [cells, turned.sum()]
}

/// A car park, from which the red car must reach the right edge.
#[derive(Clone, Debug)]
pub struct RushHour {
    /// The red car first.
    pub(crate) cars: Vec<Car>,
    /// A bit a cell, row by row.
    pub(crate) walls: u64,
    walls_both_ways: [u64; 2],
    start: Parking,
}

/// Where every car stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parking(u64);

/// One car's slide, of any length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    pub(crate) car: u8,
    /// Positive to the right or down.
    pub(crate) by: i8,
}

#[derive(Clone, Debug)]
pub(crate) struct Car {
    pub(crate) label: char,
    pub(crate) length: u8,
    pub(crate) is_horizontal: bool,
    /// The first bit of its lane, in the order of cells that runs along it.
    lane: u8,
    /// The cells that it covers at each place along its lane, both ways.
    covers: [[u64; 2]; 1 << BITS],
}

impl Car {
    /// The car on these cells, and its place, if they are two or more in a straight line.
    pub(crate) fn covering(label: char, cells: u64) -> Option<(Self, u8)> {
        let first = cells.trailing_zeros() as u8;
        let length = cells.count_ones() as u8;
        let is_horizontal = cells >> first & 2 != 0;
        let (step, place) = if is_horizontal { (1, first % SIDE) } else { (SIDE, first / SIDE) };
        let covers: [u64; 1 << BITS] = std::array::from_fn(|at| match at as u8 {
            at if at + length > SIDE => 0,
            at => (at..at + length).map(|along| 1 << (first - place * step + along * step)).sum(),
        });
        let is_car = length >= 2 && covers[usize::from(place)] == cells;
        let lane = SIDE * if is_horizontal { first / SIDE } else { first % SIDE };
        is_car.then(|| {
            (Self { label, length, is_horizontal, lane, covers: covers.map(both_ways) }, place)
        })
    }

    /// The cells that it covers at `place`, row by row; none past the end of its lane.
    #[inline(always)]
    pub(crate) fn cells(&self, place: usize) -> u64 {
        self.covers[place][0]
    }
}

impl Parking {
    /// How far along its lane a car stands.
    #[inline(always)]
    pub(crate) fn place(self, car: usize) -> usize {
        (self.0 >> (BITS * car)) as usize % (1 << BITS)
    }

    /// Takes the first car's place off.
    #[inline(always)]
    fn next_place(&mut self) -> usize {
        std::mem::replace(self, Self(self.0 >> BITS)).place(0)
    }
}

impl RushHour {
    /// From cars that do not overlap, the red one first, each with its place.
    pub(crate) fn of(cars: Vec<(Car, u8)>, walls: u64) -> Self {
        let start = cars.iter().rev().fold(0, |rest, (_, place)| rest << BITS | u64::from(*place));
        Self {
            cars: cars.into_iter().map(|(car, _)| car).collect(),
            walls,
            walls_both_ways: both_ways(walls),
            start: Parking(start),
        }
    }

    /// Each car's cells.
    #[inline(always)]
    pub(crate) fn covered(&self, parking: Parking) -> impl Iterator<Item = u64> {
        self.cars.iter().enumerate().map(move |(index, car)| car.cells(parking.place(index)))
    }

    /// The red car must move, and so must each car in its way.
    pub(crate) fn blockers(&self) -> impl Fn(&Parking) -> u64 + use<> {
        let puzzle = self.clone();
        move |parking| {
            let ahead = parking.place(0) + 1..PLACES;
            let way = ahead.fold(0, |way, place| way | puzzle.cars[0].cells(place));
            puzzle.covered(*parking).filter(|cells| cells & way != 0).count() as u64
        }
    }
}

impl StateSpace for RushHour {
    type State = Parking;
    type Move = Slide;

    fn start(&self) -> Parking {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, parking: &Parking) -> bool {
        parking.place(0) == usize::from(SIDE - self.cars[0].length)
    }

    #[inline(always)]
    fn successors(&self, parking: &Parking, mut emit: impl FnMut(Slide, Parking)) {
        let mut taken = self.walls_both_ways;
        let mut places = *parking;
        for car in &self.cars {
            let [by_rows, by_columns] = car.covers[places.next_place()];
            taken = [taken[0] | by_rows, taken[1] | by_columns];
        }
        places = *parking;
        for (group, cars) in self.cars.chunks(CARS_A_MASK).enumerate() {
            let mut slides = 0;
            for (index, car) in cars.iter().enumerate() {
                let lane = taken[usize::from(!car.is_horizontal)] >> car.lane & 63;
                let reach = REACH[usize::from(car.length % 8)][places.next_place()][lane as usize];
                slides |= u64::from(reach) << (PLACES * index);
            }
            while slides != 0 {
                let bit = slides.trailing_zeros() as usize;
                slides &= slides - 1;
                let car = group * CARS_A_MASK + bit / PLACES;
                let by = (bit % PLACES) as i64 - parking.place(car) as i64;
                let moved = Parking(parking.0.wrapping_add_signed(by << (BITS * car)));
                emit(Slide { car: car as u8, by: by as i8 }, moved);
            }
        }
    }

    #[inline(always)]
    fn undoes(&self, previous: &Slide, next: &Slide) -> bool {
        previous.car == next.car && previous.by == -next.by
    }

    fn shape(&self) -> Shape {
        Shape::Undirected
    }
}

impl Packed for RushHour {
    type Key = u64;

    #[inline(always)]
    fn pack(&self, parking: &Parking) -> u64 {
        parking.0
    }

    #[inline(always)]
    fn unpack(&self, key: u64) -> Parking {
        Parking(key)
    }
}
