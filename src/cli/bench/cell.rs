//! One contender on one instance. Its fields are those that `--json` prints, that a cell's own
//! process sends back, and that a results file stores.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{
    aids::{Pruning, UsedTable},
    contender::{Contender, Parameters},
};
use crate::StopReason;

/// The shortest time that is told apart, in seconds. Ratios of shorter times would be noise.
pub(super) const SHORTEST_TIME: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Solved,
    Unsolvable,
    Stopped,
    /// The instance has no such strategy or heuristic.
    Unsupported,
    /// The cell's process died.
    Crashed,
    /// The instance could not be read, or the solution did not replay.
    #[default]
    Error,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Cell {
    /// The instance's number, from 1.
    pub(super) instance: usize,
    pub(super) title: Option<String>,
    pub(super) size: Option<String>,
    pub(super) status: Status,
    pub(super) strategy: Option<String>,
    pub(super) heuristic: Option<String>,
    pub(super) parameters: Parameters,
    pub(super) threads: Option<usize>,
    pub(super) length: Option<u64>,
    pub(super) cost: Option<u64>,
    pub(super) optimal: Option<bool>,
    pub(super) stop_reason: Option<String>,
    pub(super) lower_bound: Option<u64>,
    pub(super) stats: Option<Measurement>,
    pub(super) error: Option<String>,
    /// These three are `None` if the cell did not run, or is from a file that does not say.
    pub(super) pruning: Option<Pruning>,
    pub(super) symmetry: Option<bool>,
    pub(super) tables: Option<Vec<UsedTable>>,
    #[serde(skip_deserializing)]
    pub(super) baseline: Option<Earlier>,
}

/// The same cell in the baseline.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Earlier {
    pub(super) status: Status,
    pub(super) cost: Option<u64>,
    pub(super) optimal: Option<bool>,
    pub(super) stop_reason: Option<String>,
    pub(super) expanded: Option<u64>,
    pub(super) seconds: Option<f64>,
    pub(super) same_limits: bool,
}

/// What a cell took. Counts and memory are those of its first run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Measurement {
    pub(super) expanded: u64,
    pub(super) generated: u64,
    /// The median of the runs.
    pub(super) seconds: f64,
    /// The median processor time of all threads together, where the system reports it.
    pub(super) cpu_seconds: Option<f64>,
    pub(super) setup_seconds: f64,
    /// The peak memory, as the engine counts it.
    pub(super) peak_bytes: u64,
    /// The peak memory of the process, where the system reports it.
    pub(super) process_peak_bytes: Option<u64>,
    pub(super) runs: usize,
    /// The median distance of the runs from their median, so one cold run does not swamp it.
    pub(super) spread_seconds: f64,
    pub(super) min_seconds: f64,
    pub(super) max_seconds: f64,
}

impl Status {
    pub(super) fn is_answer(self) -> bool {
        matches!(self, Self::Solved | Self::Unsolvable)
    }
}

impl Cell {
    /// A cell with no result, and why.
    pub(super) fn without_result(status: Status, error: impl fmt::Display) -> Self {
        Self { status, error: Some(error.to_string()), ..Self::default() }
    }

    /// A cell whose process had to be ended from outside, so that it proved nothing.
    pub(super) fn ended(reason: StopReason) -> Self {
        Self { status: Status::Stopped, stop_reason: Some(reason.to_string()), ..Self::default() }
    }

    /// What it took to solve the instance or prove it unsolvable, if the cell did either.
    pub(super) fn finished(&self) -> Option<&Measurement> {
        self.stats.as_ref().filter(|_| self.status.is_answer())
    }

    /// Whether another run would give the same result. A crash may have been the machine's doing, and
    /// a later build may support what this one does not.
    pub(super) fn is_repeatable(&self) -> bool {
        let was_cancelled = self.stop_reason == Some(StopReason::Cancelled.to_string());
        !was_cancelled && (self.status.is_answer() || self.status == Status::Stopped)
    }

    /// The contender that ran it, without its display name.
    pub(super) fn contender(&self) -> Contender {
        Contender {
            strategy: self.strategy.clone().unwrap_or_default(),
            heuristic: self.heuristic.clone(),
            parameters: self.parameters.clone(),
            threads: self.threads.unwrap_or_default(),
            name: String::new(),
        }
    }

    /// This result, with the instance and the contender of `blank`.
    pub(super) fn in_place_of(self, blank: Self) -> Self {
        let Self { instance, title, size, strategy, heuristic, parameters, threads, .. } = blank;
        Self { instance, title, size, strategy, heuristic, parameters, threads, ..self }
    }
}

impl Measurement {
    /// The first run's counts, with the median, spread and range of the times of them all.
    pub(super) fn of_runs(runs: &[Self]) -> Self {
        let mut times: Vec<_> = runs.iter().map(|run| run.seconds).collect();
        let seconds = median(&mut times);
        let mut distances: Vec<_> = times.iter().map(|time| (time - seconds).abs()).collect();
        let cpu_times: Option<Vec<_>> = runs.iter().map(|run| run.cpu_seconds).collect();
        Self {
            seconds,
            cpu_seconds: cpu_times.map(|mut times| median(&mut times)),
            runs: runs.len(),
            spread_seconds: median(&mut distances),
            min_seconds: times[0],
            max_seconds: times[times.len() - 1],
            ..runs[0]
        }
    }

    pub(super) fn comparable_seconds(&self) -> f64 {
        self.seconds.max(SHORTEST_TIME)
    }

    /// The spread as a share of the median, if there were several runs.
    pub(super) fn spread(&self) -> Option<f64> {
        (self.runs > 1).then(|| self.spread_seconds / self.comparable_seconds())
    }

    pub(super) fn memory(&self) -> u64 {
        self.process_peak_bytes.unwrap_or(self.peak_bytes)
    }
}

/// Sorts `values`, which must not be empty, and gives their median.
pub(super) fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timed(times: &[f64]) -> Measurement {
        let run = |&seconds| Measurement { seconds, ..Measurement::default() };
        Measurement::of_runs(&times.iter().map(run).collect::<Vec<_>>())
    }

    #[test]
    fn one_slow_run_shows_in_the_range_alone() {
        let measurement = timed(&[9.0, 1.0, 2.0]);
        assert_eq!(
            (measurement.seconds, measurement.min_seconds, measurement.max_seconds),
            (2.0, 1.0, 9.0)
        );
        assert_eq!((measurement.runs, measurement.spread()), (3, Some(0.5)));
        assert_eq!(timed(&[4.0, 1.0, 2.0, 9.0]).seconds, 3.0);
        assert_eq!(timed(&[4.0]).spread(), None);
    }
}
