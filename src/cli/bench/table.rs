//! Results as rows of text, which the terminal and the report page both show.

use comfy_table::{CellAlignment, presets};
use indicatif::{HumanBytes, HumanCount};

use super::{
    cell::{Cell, Measurement, Status},
    results::{Results, Round},
};
use crate::cli::views::printable;

const ROUND: [&str; 10] = [
    "strategy", "result", "length", "nodes", "nodes/s", "time", "spread", "tables", "memory",
    "vs best",
];
const SUMMARY: [&str; 8] =
    ["strategy", "solved", "nodes", "nodes/s", "time", "tables", "memory", "vs best"];
const NOTHING: &str = "-";

pub(super) const KEY: &str = "\
Nodes are states expanded. Time is the median of the runs; spread is their median deviation.
Tables is the time to build or load a heuristic. Memory is the peak of the whole process.
Vs best is time over the quickest on that instance. A length with * is not proven optimal.";
pub(super) const SUMMARY_KEY: &str = "\
Totals are over the instances that each solved or proved unsolvable; vs best is a geometric mean.";

pub(super) struct Table {
    pub(super) header: &'static [&'static str],
    pub(super) rows: Vec<Vec<String>>,
    /// The columns that hold words, which come before those that hold figures.
    pub(super) word_columns: usize,
}

impl Table {
    pub(super) fn of_round(round: &Round, names: &[String]) -> Self {
        let row = |(cell, name): (&Cell, &String)| {
            let star = if cell.optimal == Some(false) { "*" } else { "" };
            let length = cell.length.map(|length| format!("{}{star}", HumanCount(length)));
            let [nodes, rate, time, tables, memory] = figures(cell.stats.as_slice());
            let spread = cell.stats.and_then(|measurement| measurement.spread());
            let spread = spread.map(|spread| format!("±{:.0}%", spread * 100.0));
            let words = [Some(full_name(name, cell)), Some(result(cell))];
            let best = round.ratio(cell).map(ratio);
            filled(
                words.into_iter().chain([length, nodes, rate, time, spread, tables, memory, best]),
            )
        };
        Self {
            header: &ROUND,
            rows: round.cells.iter().zip(names).map(row).collect(),
            word_columns: 2,
        }
    }

    /// A row for each contender, in their order.
    pub(super) fn of_totals(results: &Results) -> Self {
        let row = |(contender, name): (usize, &String)| {
            let total = results.total(contender);
            let solved = format!("{}/{}", total.measurements.len(), total.tried);
            let start = [Some(name.clone()), Some(solved)].into_iter();
            filled(start.chain(figures(&total.measurements)).chain([total.ratio.map(ratio)]))
        };
        let rows = results.names.iter().enumerate().map(row).collect();
        Self { header: &SUMMARY, rows, word_columns: 1 }
    }

    pub(super) fn text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(self.header).add_rows(&self.rows);
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            if index >= self.word_columns {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt()
    }
}

fn filled(entries: impl Iterator<Item = Option<String>>) -> Vec<String> {
    entries.map(|entry| printable(entry.as_deref().unwrap_or(NOTHING))).collect()
}

/// Adds the heuristic where each instance chose its own.
fn full_name(name: &str, cell: &Cell) -> String {
    match &cell.heuristic {
        Some(heuristic) if !name.contains(&format!(" {heuristic}")) => {
            format!("{name} ({heuristic})")
        }
        _ => name.to_owned(),
    }
}

fn result(cell: &Cell) -> String {
    match (cell.status, &cell.stop_reason) {
        (Status::Stopped, Some(reason)) => format!("stopped: {reason}"),
        (status, _) => status.to_string(),
    }
}

/// Nodes, nodes a second, time, table time and memory, over these cells together.
fn figures(measurements: &[Measurement]) -> [Option<String>; 5] {
    let Some(memory) = measurements.iter().map(Measurement::memory).max() else {
        return Default::default();
    };
    let nodes: u64 = measurements.iter().map(|measurement| measurement.expanded).sum();
    let time: f64 = measurements.iter().map(|measurement| measurement.seconds).sum();
    let tables: f64 = measurements.iter().map(|measurement| measurement.setup_seconds).sum();
    [
        Some(HumanCount(nodes).to_string()),
        (nodes > 0 && time > 0.0).then(|| quantity(nodes as f64 / time)),
        Some(seconds(time)),
        (tables >= 1e-4).then(|| seconds(tables)),
        Some(HumanBytes(memory).to_string()),
    ]
}

fn ratio(ratio: f64) -> String {
    match ratio {
        ..99.95 => format!("{ratio:.1}x"),
        _ => format!("{}x", HumanCount(ratio.round() as u64)),
    }
}

/// `12.5 ms`.
pub(super) fn seconds(seconds: f64) -> String {
    scaled(seconds * 1e6, &[" µs", " ms", " s"])
}

/// `12.5M`.
pub(super) fn quantity(value: f64) -> String {
    scaled(value, &["", "k", "M", "G", "T"])
}

/// Up to three digits, in the first of `units` that holds them. Each is a thousand of the last.
fn scaled(value: f64, units: &[&str]) -> String {
    if value >= 999.5 && units.len() > 1 {
        return scaled(value / 1e3, &units[1..]);
    }
    let decimals = usize::from(value < 99.95);
    format!("{value:.decimals$}{}", units[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_rounds_up_takes_the_next_unit() {
        let times = [0.0, 12.34e-6, 999.6e-6, 0.099_96, 4000.0].map(seconds);
        assert_eq!(times, ["0.0 µs", "12.3 µs", "1.0 ms", "100 ms", "4000 s"]);
        assert_eq!([999.0, 999_999.0].map(quantity), ["999", "1.0M"]);
        assert_eq!([1.0, 99.96, 12_345.6].map(ratio), ["1.0x", "100x", "12,346x"]);
    }
}
