//! One contender on one instance. Its fields are those that `--json` prints, and that a cell's own
//! process sends back.

use std::fmt;

use serde::{Deserialize, Serialize};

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
    /// From 1.
    pub(super) instance: usize,
    pub(super) title: Option<String>,
    pub(super) status: Status,
    pub(super) strategy: Option<String>,
    pub(super) heuristic: Option<String>,
    pub(super) threads: Option<usize>,
    pub(super) length: Option<u64>,
    pub(super) cost: Option<u64>,
    pub(super) optimal: Option<bool>,
    pub(super) stop_reason: Option<String>,
    pub(super) lower_bound: Option<u64>,
    pub(super) stats: Option<Measurement>,
    pub(super) error: Option<String>,
}

/// What a cell took. Counts and memory are those of its first run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Measurement {
    pub(super) expanded: u64,
    pub(super) generated: u64,
    /// The median of the runs.
    pub(super) seconds: f64,
    pub(super) setup_seconds: f64,
    /// As the engine counts it.
    pub(super) peak_bytes: u64,
    /// As the operating system counts it, where it does.
    pub(super) process_peak_bytes: Option<u64>,
    pub(super) runs: usize,
    /// The median distance of the runs from their median, so one cold run does not swamp it.
    pub(super) spread_seconds: f64,
    pub(super) min_seconds: f64,
    pub(super) max_seconds: f64,
}

impl Cell {
    /// A cell with no result, and why.
    pub(super) fn without_result(status: Status, error: impl fmt::Display) -> Self {
        Self { status, error: Some(error.to_string()), ..Self::default() }
    }

    /// A cell whose process had to be ended from outside, so that it proved nothing.
    pub(super) fn ended(reason: crate::StopReason) -> Self {
        Self { status: Status::Stopped, stop_reason: Some(reason.to_string()), ..Self::default() }
    }

    /// What it took to solve the instance or prove it unsolvable, if the cell did either.
    pub(super) fn finished(&self) -> Option<&Measurement> {
        self.stats.as_ref().filter(|_| matches!(self.status, Status::Solved | Status::Unsolvable))
    }
}

impl Measurement {
    /// Takes the median, spread and range of the runs' times, of which there is at least one.
    pub(super) fn timed(self, times: &[f64]) -> Self {
        let mut times = times.to_vec();
        let seconds = median(&mut times);
        let (runs, min_seconds, max_seconds) = (times.len(), times[0], times[times.len() - 1]);
        let mut distances: Vec<_> = times.iter().map(|time| (time - seconds).abs()).collect();
        Self {
            seconds,
            runs,
            spread_seconds: median(&mut distances),
            min_seconds,
            max_seconds,
            ..self
        }
    }

    /// The median, but never so small that a ratio or a logarithm of it is mere noise.
    pub(super) fn comparable_seconds(&self) -> f64 {
        self.seconds.max(1e-6)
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

    #[test]
    fn one_slow_run_shows_in_the_range_alone() {
        let measurement = Measurement::default().timed(&[9.0, 1.0, 2.0]);
        assert_eq!(
            (measurement.seconds, measurement.min_seconds, measurement.max_seconds),
            (2.0, 1.0, 9.0)
        );
        assert_eq!((measurement.runs, measurement.spread()), (3, Some(0.5)));
        assert_eq!(Measurement::default().timed(&[4.0, 1.0, 2.0, 9.0]).seconds, 3.0);
        assert_eq!(Measurement::default().timed(&[4.0]).spread(), None);
    }
}
