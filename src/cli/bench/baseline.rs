//! `--baseline`: what an earlier run measured of the same contenders on the same instances.

use std::{collections::HashMap, fs::File, path::Path};

use super::{
    cell::{Cell, Earlier},
    record::{self, CellKey, Conditions, Record},
    results::Results,
};
use crate::cli::exit::Failure;

pub(super) struct Baseline(HashMap<CellKey, Vec<Record>>);

impl Baseline {
    pub(super) fn read(path: &Path) -> Result<Self, Failure> {
        let file = File::open(path).map_err(|error| Failure::reading(path, &error))?;
        let mut cells: HashMap<_, Vec<_>> = HashMap::new();
        for record in record::read(file, path)?.records {
            cells.entry(record.conditions.key(&record.cell)).or_default().push(record);
        }
        Ok(Self(cells))
    }

    /// The latest matching cell under the same limits. Failing that, one under any limits, since the
    /// limits may be what the experiment changes.
    pub(super) fn find(&self, cell: &Cell, conditions: &Conditions) -> Option<Earlier> {
        let records = self.0.get(&conditions.key(cell))?;
        let record = records.iter().max_by_key(|record| record.conditions == *conditions)?;
        let Cell { status, cost, optimal, stop_reason, stats, .. } = record.cell.clone();
        Some(Earlier {
            status,
            cost,
            optimal,
            stop_reason,
            expanded: stats.map(|it| it.expanded),
            seconds: stats.map(|it| it.seconds),
            same_limits: record.conditions == *conditions,
        })
    }
}

/// Says if the comparison with the baseline at `path` is empty, or is not of like with like.
pub(super) fn remark(path: &Path, results: &Results) -> Option<String> {
    let path = path.display();
    let cells = results.rounds.iter().flat_map(|round| &round.cells);
    let mut earlier = cells.filter_map(|cell| cell.baseline.as_ref()).peekable();
    if earlier.peek().is_none() {
        return Some(format!("warning: {path} has none of these contenders on these instances"));
    }
    let has_other_limits = earlier.any(|cell| !cell.same_limits);
    has_other_limits.then(|| format!("note: some cells of {path} were run under other limits"))
}
