//! Results as rows of text, which the terminal and the report page both show.

use comfy_table::{CellAlignment, presets};
use indexmap::IndexMap;
use indicatif::{HumanBytes, HumanCount};

use super::{
    cell::{Cell, Measurement, Status},
    contender::Contender,
    figures::{quantity, ratio, seconds},
    results::{Comparison, Results, Round, Total, cells_of},
};
use crate::printable::one_line;

const ROUND: &[&str] = &[
    "strategy", "result", "length", "cost", "nodes", "nodes/s", "time", "spread", "cpu", "tables",
    "memory", "vs best",
];
const TOTALS: &[&str] = &[
    "strategy", "solved", "cost", "nodes", "nodes/s", "time", "cpu", "tables", "memory", "vs best",
];
const COMPARISON: &[&str] = &["strategy", "compared", "gained", "lost", "cost", "nodes", "time"];
const NOTHING: &str = "-";

pub(super) const KEY: &str = "\
Cost is over that of the best solution found, and * marks what is not proven optimal.
Nodes are states expanded. Time is the median of the runs; spread is their median deviation.
Cpu is the time of all threads together. Tables is the time to build or load a heuristic.
Memory is the peak of the whole process. Vs best is time over the quickest on that instance.";
pub(super) const TOTALS_KEY: &str = "\
Totals are over the instances that each solved or proved unsolvable; ratios are geometric means.";
pub(super) const COMPARISON_KEY: &str = "\
Gained and lost count instances that only one run finished. Ratios are new over old, where both did.";

pub(super) struct Table {
    pub(super) header: &'static [&'static str],
    pub(super) rows: Vec<Vec<String>>,
    /// The columns that hold words, which come before those that hold figures.
    pub(super) word_columns: usize,
}

impl Table {
    pub(super) fn of_round(round: &Round, contenders: &[Contender]) -> Self {
        let row = |(cell, contender): (&Cell, &Contender)| {
            let star = star(cell.optimal != Some(false));
            let length = cell.length.map(|length| format!("{}{star}", HumanCount(length)));
            let cost = round.cost_ratio(cell).map(|it| ratio(it, 2) + star);
            let [nodes, rate, time, cpu, tables, memory] = figures(cell.stats.as_slice());
            let spread = cell.stats.and_then(|measurement| measurement.spread());
            let spread = spread.map(|spread| format!("±{:.0}%", spread * 100.0));
            let name = Some(full_name(contender, cell));
            let result = Some(result(cell.status, cell.stop_reason.as_deref()));
            let best = round.time_ratio(cell).map(|it| ratio(it, 1));
            filled([
                name, result, length, cost, nodes, rate, time, spread, cpu, tables, memory, best,
            ])
        };
        let rows = round.cells.iter().zip(contenders).map(row).collect();
        Self { header: ROUND, rows, word_columns: 2 }
    }

    /// A row for each contender, in their order.
    pub(super) fn of_totals(rounds: &[Round], contenders: &[Contender]) -> Self {
        let row = |(index, contender): (usize, &Contender)| {
            let total = Total::of(rounds, index);
            let mut solved = format!("{}/{}", total.measurements.len(), total.tried);
            if let Some(why) = shortfalls(cells_of(rounds, index).map(|(_, cell)| cell)) {
                solved += &format!(" ({why})");
            }
            let cost = total.cost_ratio.map(|it| ratio(it, 2) + star(total.is_proven));
            let [nodes, rate, time, cpu, tables, memory] = figures(&total.measurements);
            let name = contender.name.clone();
            let best = total.time_ratio.map(|it| ratio(it, 1));
            filled([Some(name), Some(solved), cost, nodes, rate, time, cpu, tables, memory, best])
        };
        let rows = contenders.iter().enumerate().map(row).collect();
        Self { header: TOTALS, rows, word_columns: 2 }
    }

    pub(super) fn of_comparison(results: &Results) -> Self {
        let row = |(index, contender): (usize, &Contender)| {
            let Comparison { compared, gained, lost, cost, nodes, time } =
                Comparison::of(&results.rounds, index);
            let [compared, gained, lost] = [compared, gained, lost].map(|it| Some(it.to_string()));
            let [cost, nodes, time] = [cost, nodes, time].map(|it| Some(ratio(it?, 2)));
            filled([Some(contender.name.clone()), compared, gained, lost, cost, nodes, time])
        };
        let rows = results.contenders.iter().enumerate().map(row).collect();
        Self { header: COMPARISON, rows, word_columns: 1 }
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

/// A line for each cell whose answer is not the baseline's.
pub(super) fn changes(results: &Results) -> Vec<String> {
    let answer = |status, reason: &Option<String>, cost: Option<u64>, optimal| match cost {
        Some(cost) => format!("cost {cost}{}", star(optimal == Some(true))),
        None => result(status, reason.as_deref()),
    };
    let mut lines = Vec::new();
    for round in &results.rounds {
        for (new, contender) in round.cells.iter().zip(&results.contenders) {
            let Some(old) = &new.baseline else { continue };
            let before = answer(old.status, &old.stop_reason, old.cost, old.optimal);
            let now = answer(new.status, &new.stop_reason, new.cost, new.optimal);
            if before != now {
                let instance = round.instance;
                let name = &contender.name;
                lines.push(one_line(&format!(
                    "Instance {instance}, {name}: was {before}, now {now}"
                )));
            }
        }
    }
    lines
}

/// Why cells have no answer, if any has none: `2 stopped: time, 1 crashed`.
pub(super) fn shortfalls<'a>(cells: impl Iterator<Item = &'a Cell>) -> Option<String> {
    let mut counts: IndexMap<String, usize> = IndexMap::new();
    for cell in cells.filter(|cell| !cell.status.is_answer()) {
        *counts.entry(result(cell.status, cell.stop_reason.as_deref())).or_default() += 1;
    }
    let parts: Vec<_> = counts.iter().map(|(why, count)| format!("{count} {why}")).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn filled<const N: usize>(entries: [Option<String>; N]) -> Vec<String> {
    entries.iter().map(|entry| one_line(entry.as_deref().unwrap_or(NOTHING))).collect()
}

fn star(is_proven: bool) -> &'static str {
    if is_proven { "" } else { "*" }
}

/// Adds the heuristic where each instance chose its own.
fn full_name(contender: &Contender, cell: &Cell) -> String {
    match (&contender.heuristic, &cell.heuristic) {
        (None, Some(heuristic)) => format!("{} ({heuristic})", contender.name),
        _ => contender.name.clone(),
    }
}

fn result(status: Status, stop_reason: Option<&str>) -> String {
    match (status, stop_reason) {
        (Status::Stopped, Some(reason)) => format!("stopped: {reason}"),
        (status, _) => status.to_string(),
    }
}

/// Nodes, nodes a second, time, CPU time, table time and memory, over these cells together.
fn figures(measurements: &[Measurement]) -> [Option<String>; 6] {
    let Some(memory) = measurements.iter().map(Measurement::memory).max() else {
        return Default::default();
    };
    let nodes: u64 = measurements.iter().map(|it| it.expanded).fold(0, u64::saturating_add);
    let time: f64 = measurements.iter().map(|it| it.seconds).sum();
    let cpu: Option<f64> = measurements.iter().map(|it| it.cpu_seconds).sum();
    let tables: f64 = measurements.iter().map(|it| it.setup_seconds).sum();
    [
        Some(HumanCount(nodes).to_string()),
        (nodes > 0 && time > 0.0).then(|| quantity(nodes as f64 / time)),
        Some(seconds(time)),
        cpu.map(seconds),
        (tables >= 1e-4).then(|| seconds(tables)),
        Some(HumanBytes(memory).to_string()),
    ]
}
