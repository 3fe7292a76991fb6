//! A weight in fixed point, so that priorities are exact and the same on every machine.

/// How much an estimate counts against cost so far, in 1024ths.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Weight(u64);

impl Weight {
    pub(super) const ONE: Self = Self(1024);

    /// Rounds down, so that the cost stays within `weight` times the best.
    pub(super) fn new(weight: f64) -> Self {
        assert!(weight >= 1.0, "a weight must be at least 1, not {weight}");
        Self((weight * 1024.0) as u64)
    }

    #[inline(always)]
    pub(super) fn times(self, estimate: u64) -> u64 {
        if self == Self::ONE {
            return estimate;
        }
        u64::try_from(u128::from(estimate) * u128::from(self.0) / 1024).unwrap_or(u64::MAX)
    }

    pub(super) fn divide(self, priority: u64) -> u64 {
        (u128::from(priority) * 1024 / u128::from(self.0)) as u64
    }
}
