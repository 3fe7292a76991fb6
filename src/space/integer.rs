//! Costs and estimates may be of any integer type. The engine counts in `u64`.

use std::sync::OnceLock;

use crate::run::StopReason;

/// A primitive integer, signed or not, as a cost or an estimate.
pub trait Integer: sealed::Convert {}

mod sealed {
    pub trait Convert {
        fn to_cost(self) -> Result<u64, crate::run::StopReason>;
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Integer for $integer {}
        impl sealed::Convert for $integer {
            #[inline(always)]
            fn to_cost(self) -> Result<u64, StopReason> {
                let fault = if self < Self::default() { StopReason::Negative } else { StopReason::CostOverflow };
                u64::try_from(self).or(Err(fault))
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// What was wrong with the first number that was no `u64`.
#[derive(Clone, Default)]
pub(super) struct NumberFault(OnceLock<StopReason>);

impl NumberFault {
    #[inline(always)]
    pub(super) fn convert(&self, number: impl Integer) -> Option<u64> {
        number.to_cost().inspect_err(|&reason| _ = self.0.set(reason)).ok()
    }

    #[inline(always)]
    pub(super) fn get(&self) -> Option<StopReason> {
        self.0.get().copied()
    }
}
