//! Tables hold small numbers, so they count costs in a unit of their own. Each cost is rounded down
//! to that unit, so a sum of them is still a lower bound.

use tremaux::heuristic::NO_SOLUTION;

use super::distances::DEAD_END;

/// The most units in a rule's cost, before they are split. A table can then hold the distance of
/// any path of up to 257 moves.
const MOST_UNITS: u32 = 255;

#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The cost that a unit stands for.
    unit: u32,
    /// A table counts parts of a unit, so that a cost can be split evenly.
    parts: u32,
}

impl Scale {
    pub(super) fn new(costs: impl Iterator<Item = u32> + Clone) -> Self {
        let common = costs.clone().fold(0, greatest_common_divisor).max(1);
        let highest = costs.max().unwrap_or(0) / common;
        Self { unit: common * highest.div_ceil(MOST_UNITS).max(1), parts: 1 }
    }

    pub(super) fn in_parts(self, parts: u32) -> Self {
        Self { parts, ..self }
    }

    /// A rule's cost, as tables count it.
    pub(super) fn down(self, cost: u32) -> u16 {
        (u64::from(cost) * u64::from(self.parts) / u64::from(self.unit)) as u16
    }

    /// The estimate for a sum of distances. A real cost is a whole number, so this rounds up.
    #[inline(always)]
    pub(super) fn up(self, sum: u64) -> u64 {
        match self.parts {
            _ if sum >= DEAD_END => NO_SOLUTION,
            1 => sum * u64::from(self.unit),
            parts => (sum * u64::from(self.unit)).div_ceil(parts.into()),
        }
    }
}

pub(super) fn greatest_common_divisor(one: u32, other: u32) -> u32 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}
