//! Parks cars at random, and keeps the hardest of the first few car parks that can be solved.

use tremaux::Search;

use crate::rules::{Car, RushHour, SIDE};

pub(crate) const CARS: std::ops::RangeInclusive<usize> = 1..=14;
const CANDIDATES: usize = 25;
const RED_ROW: usize = 2;

pub(crate) fn car_park(cars: usize, below: &mut dyn FnMut(usize) -> usize) -> Option<RushHour> {
    let parks = std::iter::repeat_with(|| park(cars, below)).flatten();
    let solvable = parks.filter_map(|park| Some((fewest_moves(&park)?, park)));
    solvable.take(CANDIDATES).max_by_key(|&(moves, _)| moves).map(|(_, park)| park)
}

fn fewest_moves(park: &RushHour) -> Option<u64> {
    Some(Search::new(park).bfs().solution()?.cost)
}

/// Returns `None` if the cars leave no room for the last.
fn park(count: usize, below: &mut dyn FnMut(usize) -> usize) -> Option<RushHour> {
    let side = usize::from(SIDE);
    let mut taken = 0b11 << (RED_ROW * side + below(3));
    let mut cars = vec![Car::covering('A', taken)?];
    for label in ('B'..).take(count - 1) {
        let mut spots = std::iter::repeat_with(|| {
            let length = if below(4) == 0 { 3 } else { 2 };
            let lane = below(side);
            let place = below(side + 1 - length);
            // A second car in the red car's row would block it for good, or not at all.
            let is_horizontal = below(2) == 0 && lane != RED_ROW;
            let cell = |at: usize| if is_horizontal { lane * side + at } else { at * side + lane };
            (place..place + length).map(|at| 1 << cell(at)).sum::<u64>()
        });
        let cells = spots.by_ref().take(200).find(|cells| cells & taken == 0)?;
        taken |= cells;
        cars.push(Car::covering(label, cells)?);
    }
    Some(RushHour::of(cars, 0))
}
