//! What a request comes to: a strategy, its heuristic and its parameters.

use super::{
    menu::NO_HEURISTIC,
    strategies::{AnyStrategy, BlindLoop, Code},
};
use crate::{search::StrategyInfo, strategy::backtracking::BACKTRACKING};

/// A strategy, with all that it takes.
pub(crate) struct Choice {
    pub(crate) info: StrategyInfo,
    pub(super) code: Code,
    pub(crate) estimate: Estimate,
    /// A value for each of its parameters.
    pub(crate) arguments: Vec<(&'static str, f64)>,
}

/// What guides a strategy.
#[derive(Clone, Copy)]
pub(crate) enum Estimate {
    /// The strategy is blind, or the puzzle has no heuristic.
    Absent,
    /// The request names the heuristic `none`.
    Zero,
    /// One of the puzzle's heuristics.
    Heuristic(&'static str),
}

impl Estimate {
    /// The name that is reported.
    pub(crate) fn name(self) -> Option<&'static str> {
        match self {
            Self::Absent => None,
            Self::Zero => Some(NO_HEURISTIC),
            Self::Heuristic(name) => Some(name),
        }
    }
}

impl From<Option<&'static str>> for Estimate {
    fn from(heuristic: Option<&'static str>) -> Self {
        heuristic.map_or(Self::Absent, Self::Heuristic)
    }
}

impl Choice {
    /// `strategy`, with its parameters at their defaults.
    pub(crate) fn plain(strategy: &AnyStrategy, heuristic: Option<&'static str>) -> Self {
        let AnyStrategy { info, code } = *strategy;
        let arguments = info.parameters.iter().map(|it| (it.name, it.default)).collect();
        Self { info, code, estimate: heuristic.into(), arguments }
    }

    /// What a listed solution is reported to be from.
    pub(super) fn listing(heuristic: Option<&'static str>) -> Self {
        Self::plain(
            &AnyStrategy::specialised(BACKTRACKING, Code::Blind(BlindLoop::Backtracking)),
            heuristic,
        )
    }
}
