//! A query is a start and a goal on a shared map. Costs are in millionths of a cell, so that a
//! diagonal's is a whole number.

use std::sync::{Arc, OnceLock};

use tremaux::{Backward, Cost, Packed, Ranked, Shape, StateSpace, plugin::Picture};

use crate::map::{Direction, Map, Point};

pub(crate) const STRAIGHT: u64 = 1_000_000;
const DIAGONAL: u64 = 1_414_214;

/// The steps that may be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Directions {
    /// Along rows and columns, at a cost of 1,000,000.
    Four,
    /// Also diagonally, at a cost of 1,414,214, where that cuts no corner.
    Eight,
}

/// The way from one cell of a [`Map`] to another.
#[derive(Clone, Debug)]
pub struct Query {
    pub(crate) map: Arc<Map>,
    pub(crate) start: Point,
    pub(crate) goal: Point,
    pub(crate) directions: Directions,
    /// Whether the input held the map too.
    pub(crate) is_drawn: bool,
    /// The picture of the map and the goal, once it has been asked for.
    pub(crate) scenery: OnceLock<Picture>,
}

impl Query {
    /// `None` unless both cells are open.
    #[must_use]
    pub fn new(map: Arc<Map>, start: Point, goal: Point, directions: Directions) -> Option<Self> {
        let is_valid = map.is_open(start) && map.is_open(goal);
        let scenery = OnceLock::new();
        is_valid.then_some(Self { map, start, goal, directions, is_drawn: false, scenery })
    }

    /// The cost to the goal if there were no walls: the octile distance, or with four directions
    /// the Manhattan distance.
    pub fn distance(&self) -> impl Fn(&Point) -> u64 + Copy + Send + Sync + use<> {
        self.distance_to(self.goal)
    }

    /// The same to any cell.
    pub(crate) fn distance_to(
        &self,
        goal: Point,
    ) -> impl Fn(&Point) -> u64 + Copy + Send + Sync + use<> {
        let saving = match self.directions {
            Directions::Four => 0,
            Directions::Eight => 2 * STRAIGHT - DIAGONAL,
        };
        move |at| {
            let [dx, dy] = [at.x.abs_diff(goal.x), at.y.abs_diff(goal.y)].map(u64::from);
            STRAIGHT * (dx + dy) - saving * dx.min(dy)
        }
    }
}

impl StateSpace for Query {
    type State = Point;
    type Move = Direction;

    fn start(&self) -> Point {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, at: &Point) -> bool {
        *at == self.goal
    }

    #[inline(always)]
    fn successors(&self, at: &Point, emit: impl FnMut(Direction, Point)) {
        let allowed = match self.directions {
            Directions::Four => Direction::STRAIGHT,
            Directions::Eight => u8::MAX,
        };
        self.map.each_step(*at, allowed, emit);
    }

    #[inline(always)]
    fn cost(&self, _: &Point, step: &Direction) -> impl Cost {
        if step.is_diagonal() { DIAGONAL } else { STRAIGHT }
    }

    #[inline(always)]
    fn undoes(&self, previous: &Direction, next: &Direction) -> bool {
        previous.opposite() == *next
    }

    fn shape(&self) -> Shape {
        Shape::Undirected
    }
}

impl Packed for Query {
    type Key = u32;

    #[inline(always)]
    fn pack(&self, at: &Point) -> u32 {
        u32::from(at.y) << 16 | u32::from(at.x)
    }

    #[inline(always)]
    fn unpack(&self, key: u32) -> Point {
        Point { x: key as u16, y: (key >> 16) as u16 }
    }
}

impl Ranked for Query {
    fn rank_count(&self) -> Option<u64> {
        Some((self.map.width * self.map.height) as u64)
    }

    #[inline(always)]
    fn rank(&self, at: &Point) -> u64 {
        self.map.index(*at) as u64
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Point {
        self.map.point(rank as usize)
    }
}

impl Backward for Query {
    fn goals(&self, mut emit: impl FnMut(Point)) {
        emit(self.goal);
    }

    #[inline(always)]
    fn predecessors(&self, at: &Point, mut emit: impl FnMut(Direction, Point)) {
        self.successors(at, |step, earlier| emit(step.opposite(), earlier));
    }
}
