//! The solutions that the threads of a depth-first count have found.

use std::{
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use num_bigint::BigUint;

use super::tally::Tally;
use crate::{StopReason, run::lock, search::walk::Ending};

/// Walks a subtree, with a call for each solution.
type Walk<'a> = &'a dyn Fn(&mut dyn FnMut() -> ControlFlow<()>) -> Result<Ending, StopReason>;

/// The solutions that a count has found.
pub(super) struct Counted {
    pub(super) solutions: BigUint,
    /// Why there may be more.
    pub(super) stopped: Option<StopReason>,
}

impl From<Result<BigUint, StopReason>> for Counted {
    fn from(result: Result<BigUint, StopReason>) -> Self {
        match result {
            Ok(solutions) => Self { solutions, stopped: None },
            Err(reason) => Self { solutions: BigUint::ZERO, stopped: Some(reason) },
        }
    }
}

impl Counted {
    /// The same, as far as `enough`.
    pub(super) fn up_to(self, enough: Option<u64>) -> Self {
        match enough.map(BigUint::from).filter(|enough| self.solutions >= *enough) {
            Some(solutions) => Self { solutions, stopped: Some(StopReason::Solutions) },
            None => self,
        }
    }
}

pub(super) struct Total {
    solutions: Mutex<BigUint>,
    enough: Option<BigUint>,
    /// If so, a path that is cut could not have been a solution.
    is_length_exact: bool,
    /// Whether the depth limit may have hidden a solution.
    was_cut: AtomicBool,
}

impl Total {
    pub(super) fn new(enough: Option<u64>, is_length_exact: bool) -> Self {
        Self {
            solutions: Mutex::default(),
            enough: enough.map(BigUint::from),
            is_length_exact,
            was_cut: AtomicBool::new(false),
        }
    }

    /// Adds the `goals` below a root that so many `paths` reach.
    pub(super) fn add(&self, paths: &Tally, goals: u64) {
        *lock(&self.solutions) += paths.exact() * goals;
    }

    /// If there can be enough, each solution is added as it is found, so that all threads can stop.
    pub(super) fn add_walk(&self, paths: &Tally, walk: Walk<'_>) -> Result<(), StopReason> {
        let each = paths.exact();
        let mut result = Ok(());
        let mut unreported = 0_u64;
        let ending = walk(&mut || {
            let Some(enough) = &self.enough else {
                unreported += 1;
                return ControlFlow::Continue(());
            };
            let mut total = lock(&self.solutions);
            *total += &each;
            if *total < *enough {
                return ControlFlow::Continue(());
            }
            result = Err(StopReason::Solutions);
            ControlFlow::Break(())
        });
        self.add(paths, unreported);
        let ending = ending?;
        self.was_cut.fetch_or(ending.was_cut && !self.is_length_exact, Relaxed);
        if ending.overflowed { result.and(Err(StopReason::CostOverflow)) } else { result }
    }

    /// The total, and how the count ended, given the threads' `result`.
    pub(super) fn finish(self, result: Result<(), StopReason>) -> Counted {
        let cut = if self.was_cut.into_inner() { Err(StopReason::Depth) } else { Ok(()) };
        Counted { solutions: lock(&self.solutions).clone(), stopped: result.and(cut).err() }
    }
}
