//! What each contender had beyond its algorithm: move pruning, symmetry, tables and threads. Two that
//! differ in these are not a comparison of algorithms alone, and the reports say so.

use std::{collections::VecDeque, fmt};

use indexmap::IndexSet;
use indicatif::HumanBytes;
use serde::{Deserialize, Serialize};

use super::{
    cell::Cell,
    results::{Results, cells_of},
    table::Table,
};
use crate::{
    cli::words,
    plugin::{Instance, Request},
    printable::one_line,
    run::Used,
};

pub(super) const KEY: &str = "\
Pruning is of moves: by pairs, or by an automaton. Symmetry applies where states are kept in a table.
Tables are those of the heuristic and the automaton. A puzzle's own solver may have more than is shown.";

const HEADER: &[&str] = &["strategy", "pruning", "symmetry", "heuristic", "tables", "threads"];

/// How many states are looked at to see whether a puzzle has pairs to prune, or symmetry.
const PROBED: usize = 200;
/// Large states end that look sooner.
const PROBED_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Pruning {
    None,
    Pairs,
    Automaton,
}

impl fmt::Display for Pruning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A table that a search had.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct UsedTable {
    pub(super) key: String,
    pub(super) bytes: u64,
}

/// The reductions that a puzzle has. Rust cannot ask whether a method is overridden, so they are
/// looked for among the states near the start.
pub(super) struct Reductions {
    has_pairs: bool,
    has_symmetry: bool,
}

impl Reductions {
    pub(super) fn of(instance: &Instance, request: &Request) -> Self {
        let space = instance.typed.erased().space;
        let mut found = Self { has_pairs: false, has_symmetry: false };
        let mut queue = VecDeque::from([(None, space.start())]);
        let mut queued = 1;
        let mut bytes = 0;
        while let Some((previous, state)) = queue.pop_front() {
            found.has_symmetry |= space.canonicalize(&state) != state;
            space.successors(&state, &mut |step, child| {
                if let Some(previous) = &previous {
                    let is_redundant = !request.keeps_all && space.is_redundant(previous, &step);
                    found.has_pairs |= is_redundant || space.undoes(previous, &step);
                }
                bytes += space.heap_bytes(&child);
                if queued < PROBED && bytes < PROBED_BYTES {
                    queued += 1;
                    queue.push_back((Some(step), child));
                }
            });
        }
        found
    }

    /// Notes in `cell` what its search, which has just ended, had.
    pub(super) fn fill_in(&self, cell: &mut Cell, used: Used, request: &Request) {
        cell.pruning = Some(match used {
            Used { automaton: true, .. } => Pruning::Automaton,
            Used { move_pruning: true, .. } if self.has_pairs => Pruning::Pairs,
            _ => Pruning::None,
        });
        cell.symmetry = Some(used.symmetry && self.has_symmetry);
        let table = |(key, bytes)| UsedTable { key, bytes: bytes as u64 };
        cell.tables = Some(request.tables.listing().into_iter().map(table).collect());
    }
}

/// A row for each contender. Where its instances differ, each value is listed.
pub(super) fn table(results: &Results) -> Table {
    let yes_or_no = |is_so: bool| if is_so { "yes" } else { "no" }.to_owned();
    let row = |(index, name): (usize, &String)| {
        let values = |value: &dyn Fn(&Cell) -> Option<String>| {
            let cells = cells_of(&results.rounds, index);
            let values: IndexSet<_> = cells.filter_map(|(_, cell)| value(cell)).collect();
            if values.is_empty() { "-".to_owned() } else { Vec::from_iter(values).join(" / ") }
        };
        let all_tables =
            cells_of(&results.rounds, index).filter_map(|(_, cell)| cell.tables.as_ref());
        let largest = all_tables.max_by_key(|tables| total_bytes(tables));
        let row = [
            name.clone(),
            values(&|cell| cell.pruning.map(|pruning| pruning.to_string())),
            values(&|cell| cell.symmetry.map(yes_or_no)),
            values(&|cell| cell.heuristic.clone()),
            largest.map_or("-".to_owned(), |tables| tables_text(tables)),
            values(&|cell| cell.threads.map(|threads| threads.to_string())),
        ];
        row.iter().map(|entry| one_line(entry)).collect()
    };
    let names = results.contenders.iter().map(|contender| &contender.name);
    Table { header: HEADER, rows: names.enumerate().map(row).collect(), word_columns: 5 }
}

fn total_bytes(tables: &[UsedTable]) -> u64 {
    tables.iter().map(|table| table.bytes).fold(0, u64::saturating_add)
}

fn tables_text(tables: &[UsedTable]) -> String {
    match tables.len() {
        0 => "none".to_owned(),
        count => format!(
            "{}, {}",
            words::counted(count as u64, "table"),
            HumanBytes(total_bytes(tables))
        ),
    }
}

/// A sentence on what the contenders differ in, if on some instance they do.
pub(super) fn warning(results: &Results) -> Option<String> {
    let differ = |is_different: &dyn Fn(&Cell, &Cell) -> bool| {
        results.rounds.iter().any(|round| {
            // A cell that did not run, or is from a file that does not say, is left out.
            let mut cells = round.cells.iter().filter(|cell| cell.pruning.is_some());
            cells.next().is_some_and(|first| cells.any(|other| is_different(first, other)))
        })
    };
    let aspects = [
        ("pruning", differ(&|one, other| one.pruning != other.pruning)),
        ("symmetry", differ(&|one, other| one.symmetry != other.symmetry)),
        ("tables", differ(&|one, other| one.tables != other.tables)),
        ("threads", differ(&|one, other| one.threads != other.threads)),
    ];
    let differing = Vec::from_iter(aspects.iter().filter(|it| it.1).map(|it| it.0));
    let list = match differing.split_last()? {
        (only, []) => (*only).to_owned(),
        (last, others) => format!("{} and {last}", others.join(", ")),
    };
    Some(format!("The contenders differ in {list}, so this compares more than their algorithms."))
}
