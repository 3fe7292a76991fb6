//! A car never leaves its lane, so a position is one integer: three bits a car, for how far along
//! it stands. The cells that are taken are a bitboard, and a slide is one addition.

use tremaux::{Packed, Shape, StateSpace};

pub(super) const SIDE: u8 = 6;
const BITS: usize = 3;

/// A car park, from which the red car must reach the right edge.
#[derive(Clone, Debug)]
pub struct RushHour {
    /// The red car first.
    pub(super) cars: Vec<Car>,
    /// A bit a cell, row by row.
    pub(super) walls: u64,
    start: Parking,
}

/// Where every car stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parking(u64);

/// One car's slide, of any length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    pub(super) car: u8,
    /// Positive to the right or down.
    pub(super) by: i8,
}

#[derive(Clone, Debug)]
pub(super) struct Car {
    pub(super) label: char,
    pub(super) length: u8,
    pub(super) is_horizontal: bool,
    /// The cells that it covers at each place along its lane, and every cell past the lane's end.
    pub(super) covers: [u64; 1 << BITS],
}

impl Car {
    /// The car on these cells, and its place, if they are two or more in a straight line.
    pub(super) fn covering(label: char, cells: u64) -> Option<(Self, u8)> {
        let (first, length) = (cells.trailing_zeros() as u8, cells.count_ones() as u8);
        let is_horizontal = cells >> first & 2 != 0;
        let (step, place) = if is_horizontal { (1, first % SIDE) } else { (SIDE, first / SIDE) };
        let covers = std::array::from_fn(|at| match at as u8 {
            at if at + length > SIDE => u64::MAX,
            at => (at..at + length).map(|along| 1 << (first - place * step + along * step)).sum(),
        });
        let is_car = length >= 2 && covers[usize::from(place)] == cells;
        is_car.then_some((Self { label, length, is_horizontal, covers }, place))
    }
}

impl Parking {
    /// How far along its lane a car stands.
    #[inline(always)]
    pub(super) fn place(self, car: usize) -> usize {
        (self.0 >> (BITS * car)) as usize % (1 << BITS)
    }
}

impl RushHour {
    /// From cars that do not overlap, the red one first, each with its place.
    pub(super) fn of(cars: Vec<(Car, u8)>, walls: u64) -> Self {
        let start = cars.iter().rev().fold(0, |rest, (_, place)| rest << BITS | u64::from(*place));
        Self { cars: cars.into_iter().map(|(car, _)| car).collect(), walls, start: Parking(start) }
    }

    /// Each car's cells.
    #[inline(always)]
    pub(super) fn covered(&self, parking: Parking) -> impl Iterator<Item = u64> {
        self.cars.iter().enumerate().map(move |(index, car)| car.covers[parking.place(index)])
    }

    /// The red car must move, and so must each car in its way.
    pub(super) fn blockers(&self) -> impl Fn(&Parking) -> u64 + use<> {
        let puzzle = self.clone();
        move |parking| {
            let ahead = puzzle.cars[0].covers[parking.place(0) + 1..].iter();
            let way = ahead.filter(|&&cells| cells != u64::MAX).fold(0, |way, cells| way | cells);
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
        // The top bit is no cell, and stops a car at either end of its lane.
        let taken = self.covered(*parking).fold(self.walls | 1 << 63, |taken, cells| taken | cells);
        for (index, car) in self.cars.iter().enumerate() {
            let place = parking.place(index);
            let others = taken ^ car.covers[place];
            for direction in [-1, 1] {
                let mut by: i8 = direction;
                while car.covers[place.wrapping_add_signed(by.into()) % (1 << BITS)] & others == 0 {
                    let moved = parking.0.wrapping_add_signed(i64::from(by) << (BITS * index));
                    emit(Slide { car: index as u8, by }, Parking(moved));
                    by += direction;
                }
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
