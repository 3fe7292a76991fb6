//! Numbers and endings, as people read them.

use std::{fmt::Display, time::Duration};

use indicatif::{HumanBytes, HumanCount};

use crate::{Progress, Solution, Stats, StopReason, plugin::Instance};

/// `1 move`, `1,024 moves`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

/// `label: text`, or the text below its label if it has several lines.
pub(super) fn labelled(label: &str, text: &str) -> String {
    let text = text.trim_end();
    format!("{label}:{}{text}", if text.contains('\n') { '\n' } else { ' ' })
}

/// `3 moves at a cost of 7`, and whether that is known to be the best.
pub(super) fn length_and_proof(
    instance: &Instance,
    solution: &Solution<()>,
) -> (String, &'static str) {
    let length = solution.moves.len() as u64;
    let cost = instance.cost_text(solution.cost);
    let cost = (cost != length.to_string()).then(|| format!(" at a cost of {cost}"));
    let proof = if solution.optimal { "optimal" } else { "not proven optimal" };
    (counted(length, "move") + &cost.unwrap_or_default(), proof)
}

pub(super) fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 0.01 => format!("{:.2} ms", seconds * 1e3),
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds if seconds < 100.0 => format!("{seconds:.2} s"),
        _ => humantime::format_duration(Duration::from_secs(time.as_secs())).to_string(),
    }
}

/// What a search took, on one line.
pub(super) fn effort(stats: &Stats) -> String {
    let mut line = format!(
        "{} expanded in {}, {}",
        counted(stats.expanded, "state"),
        duration(stats.elapsed),
        HumanBytes(stats.peak_bytes as u64)
    );
    if stats.setup >= Duration::from_millis(10) {
        line += &format!(", after {} for tables", duration(stats.setup));
    }
    line
}

/// The progress line. `measure` names what the search has reached.
pub(super) fn progress(measure: &str, progress: &Progress) -> String {
    let Progress { stats, depth, building_table, best, percent_done, time_left } = progress;
    if let Some(best) = best {
        return format!("best cost {best}, none below {depth}: {}", effort(stats));
    }
    let work = if *building_table { "building a table" } else { "searching" };
    let done = percent_done.map(|percent| format!(" ({percent}% done)")).unwrap_or_default();
    let left = time_left.map(|time| format!(", about {} left", duration(time))).unwrap_or_default();
    let rate = stats.expanded as f64 / stats.elapsed.as_secs_f64().max(1e-3) / 1e6;
    let effort = effort(stats);
    format!("{work}, {measure} {depth}{done}{left}, {rate:.2}M a second: {effort}")
}

/// `Stopped by the time limit`.
pub(super) fn stopped(reason: StopReason) -> String {
    let by_limit = |name: &dyn Display| format!("Stopped by the {name} limit");
    match reason {
        StopReason::Time | StopReason::Memory | StopReason::Depth => by_limit(&reason),
        StopReason::Nodes => by_limit(&"node"),
        StopReason::Cancelled => "Interrupted".to_owned(),
        StopReason::Width => "Stopped when the beam ran dry".to_owned(),
        StopReason::CostOverflow => "Stopped by costs too large for 64 bits".to_owned(),
        StopReason::Negative => "Stopped by a negative cost or estimate".to_owned(),
        StopReason::Solutions => "Stopped at the count asked for".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_progress_line_has_the_bound_the_rate_and_the_time_left() {
        let stats =
            Stats { expanded: 5_000_000, elapsed: Duration::from_secs(2), ..Stats::default() };
        let plain = Progress {
            stats,
            depth: 88,
            building_table: false,
            best: None,
            percent_done: None,
            time_left: None,
        };
        let resumable =
            Progress { percent_done: Some(40), time_left: Some(Duration::from_secs(3)), ..plain };
        for (state, opening) in [
            (plain, "searching, bound 88, 2.50M a second"),
            (resumable, "searching, bound 88 (40% done), about 3.00 s left, 2.50M a second"),
            (Progress { best: Some(96), ..plain }, "best cost 96, none below 88"),
        ] {
            assert_eq!(
                progress("bound", &state),
                format!("{opening}: 5,000,000 states expanded in 2.00 s, 0 B")
            );
        }
    }
}
