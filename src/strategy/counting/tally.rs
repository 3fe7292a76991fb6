//! A count that is one machine word until it overflows, and exact after that.

use num_bigint::BigUint;

use crate::{Lease, StopReason};

#[derive(Clone)]
pub(super) enum Tally {
    Small(u64),
    Large(Box<BigUint>),
}

impl Default for Tally {
    fn default() -> Self {
        Self::Small(0)
    }
}

impl Tally {
    /// [`add`](Self::add), with `lease` paying for a large sum.
    #[inline(always)]
    pub(super) fn add_within(&mut self, other: &Self, lease: &mut Lease) -> Result<(), StopReason> {
        lease.disown(self.heap_bytes());
        self.add(other);
        lease.own(self.heap_bytes())
    }

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        if let (Self::Small(a), Self::Small(b)) = (&mut *self, other)
            && let Some(sum) = a.checked_add(*b)
        {
            *a = sum;
        } else {
            self.add_exactly(other);
        }
    }

    #[inline(never)]
    fn add_exactly(&mut self, other: &Self) {
        *self = Self::Large(Box::new(self.exact() + other.exact()));
    }

    pub(super) fn exact(&self) -> BigUint {
        match self {
            Self::Small(count) => BigUint::from(*count),
            Self::Large(count) => (**count).clone(),
        }
    }

    #[inline(always)]
    pub(super) fn heap_bytes(&self) -> usize {
        match self {
            Self::Small(_) => 0,
            Self::Large(count) => 2 * size_of::<BigUint>() + count.bits().div_ceil(8) as usize,
        }
    }
}
