//! Numbers and endings, as people read them.

use std::{fmt::Display, time::Duration};

use indicatif::{HumanBytes, HumanCount};

use crate::{Solution, Stats, StopReason, plugin::Instance};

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
