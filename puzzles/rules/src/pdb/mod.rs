//! Pattern databases that are derived from the rules.
//!
//! A table holds the exact distances of a simpler puzzle, in which every real move is still a move.
//! There are two ways to simplify: [`pieces`] merges values, and [`projection`] drops positions.
//! Either way, the rules' costs are shared out among the tables, so that their distances add up.
//!
//! Each way has levels of rising size, and takes the highest that the search has paid for so far.
//! What a level holds depends only on the rules and the start: all sampling is seeded.

mod classes;
mod dijkstra;
mod distances;
mod pieces;
mod projection;
mod scale;
#[cfg(test)]
mod tests;

use std::{slice, sync::Arc};

use tremaux::{
    Heuristic, Limits, StopReason,
    heuristic::{Table, TableSpec, Tables},
    plugin::Budget,
};

use self::{
    pieces::{Board, Pieces},
    projection::Projections,
};
use crate::{
    rule::Value,
    rule_set::RuleSet,
    space::{Move, RuleCost, Space},
};

/// The most work for the tables that are built only to see whether tables help.
const MODEST_WORK: u64 = 1 << 18;
const MODEST_MEMORY: usize = 4 << 20;

/// A longer plan would work, but be made again for each run.
const MOST_PLAN_BYTES: usize = 1 << 22;

/// How an instance is simplified.
pub(crate) enum Abstraction {
    Pieces(Box<Pieces>),
    Projections(Projections),
}

/// The heuristic.
pub(crate) struct Pdb {
    reader: Reader,
    prefetches: bool,
    summary: String,
    /// `Tables` frees what nothing holds. Without its plan, the next instance would not know that
    /// a level's tables are at hand.
    _plans: Vec<Table>,
}

enum Reader {
    Pieces(pieces::Lookup),
    Projections(projection::Lookup),
    /// No table fits.
    Zero,
}

/// Where a few tables are read for one state.
type Entries = [u32; 8];

impl Pdb {
    fn new(reader: Reader, prefetches: bool, summary: String) -> Self {
        Self { reader, prefetches, summary, _plans: Vec::new() }
    }
}

impl Abstraction {
    pub(crate) fn new(rules: &Arc<RuleSet>, start: &[Value]) -> Self {
        let classes = classes::conserved(&rules.description);
        match Board::new(&rules.description, &classes, start) {
            Some(board) => Self::Pieces(Box::new(Pieces::new(board))),
            None => Self::Projections(Projections::new(rules, &classes, start)),
        }
    }

    /// Whether the start is known, without any table, to have no way to a goal.
    pub(crate) fn is_unsolvable(&self) -> bool {
        matches!(self, Self::Pieces(pieces) if pieces.is_unsolvable())
    }

    /// The number of ways to arrange the pieces, if moves do nothing else and most pieces differ.
    pub(crate) fn arrangements(&self, rules: &RuleSet) -> Option<f64> {
        let Self::Pieces(pieces) = self else { return None };
        let mut changed = rules.description.rules.iter().flat_map(classes::changed);
        let is_all = changed.all(|term| pieces.positions().binary_search(&term.position()).is_ok());
        (is_all && pieces.are_mostly_distinct()).then(|| pieces.arrangements())
    }

    /// The strongest heuristic that `tables` afford.
    pub(crate) fn heuristic(&self, tables: &Tables) -> Result<Pdb, StopReason> {
        self.strongest(tables, &|specs| tables.afford_own(specs))
    }

    /// A heuristic that takes a few milliseconds, in a part of the memory that every run sets aside.
    pub(crate) fn modest_heuristic(&self) -> Result<Pdb, StopReason> {
        let tables = Tables::new().limits(Limits::new().memory(MODEST_MEMORY));
        self.strongest(&tables, &|specs| specs.iter().all(|spec| spec.work <= MODEST_WORK))
    }

    /// The highest level that is `wanted`, or else the lowest.
    fn strongest(
        &self,
        tables: &Tables,
        wanted: &dyn Fn(&[TableSpec]) -> bool,
    ) -> Result<Pdb, StopReason> {
        let levels = match self {
            Self::Pieces(pieces) => pieces.levels(),
            Self::Projections(projections) => projections.levels(),
        };
        let mut plans = Vec::new();
        for (level, spec) in levels.iter().enumerate().rev() {
            // The lowest level of pieces can be large, if there are many of one kind.
            let is_forced = level == 0 && spec.work <= MODEST_WORK;
            let wanted = |specs: &[TableSpec]| is_forced || wanted(specs);
            let heuristic = match self {
                _ if !wanted(slice::from_ref(spec)) => None,
                Self::Pieces(pieces) => pieces.heuristic(level, tables, &wanted, &mut plans)?,
                Self::Projections(projections) => {
                    projections.heuristic(level, tables, &wanted, &mut plans)?
                }
            };
            if let Some(heuristic) = heuristic {
                return Ok(Pdb { _plans: plans, ..heuristic });
            }
        }
        Ok(Pdb { _plans: plans, ..Pdb::new(Reader::Zero, false, summary(&[], true, "")) })
    }
}

impl<const W: usize, C: RuleCost> Heuristic<Space<W, C>> for Pdb {
    type Memo = Entries;

    fn estimate(&self, _: &Space<W, C>, state: &[u64; W]) -> (u64, Entries) {
        match &self.reader {
            Reader::Pieces(lookup) => {
                let entries = lookup.locate(state);
                (lookup.estimate(&entries, state, u64::MAX), entries)
            }
            Reader::Projections(lookup) => (lookup.estimate(state), Entries::default()),
            Reader::Zero => (0, Entries::default()),
        }
    }

    #[inline(always)]
    fn update(
        &self,
        space: &Space<W, C>,
        entries: &Entries,
        step: &Move,
        child: &[u64; W],
    ) -> (u64, Entries) {
        self.update_within(space, entries, step, child, u64::MAX)
    }

    #[inline]
    fn update_within(
        &self,
        space: &Space<W, C>,
        entries: &Entries,
        step: &Move,
        child: &[u64; W],
        bound: u64,
    ) -> (u64, Entries) {
        let mut entries = *entries;
        self.locate(space, &mut entries, step, child);
        (self.look_up(space, &mut entries, step, child, bound), entries)
    }

    fn prefetches(&self) -> bool {
        self.prefetches
    }

    #[inline(always)]
    fn locate(&self, _: &Space<W, C>, entries: &mut Entries, step: &Move, child: &[u64; W]) {
        if let Reader::Pieces(lookup) = &self.reader {
            lookup.advance(entries, step.rule, child);
        }
    }

    #[inline(always)]
    fn prefetch(&self, entries: &Entries, _: &Move) {
        if let Reader::Pieces(lookup) = &self.reader {
            lookup.prefetch(entries);
        }
    }

    #[inline(always)]
    fn look_up(
        &self,
        _: &Space<W, C>,
        entries: &mut Entries,
        _: &Move,
        child: &[u64; W],
        bound: u64,
    ) -> u64 {
        match &self.reader {
            Reader::Pieces(lookup) => lookup.estimate(entries, child, bound),
            Reader::Projections(lookup) => lookup.estimate(child),
            Reader::Zero => 0,
        }
    }

    fn is_consistent(&self) -> bool {
        !matches!(&self.reader, Reader::Pieces(lookup) if lookup.reads_duals)
    }

    fn summary(&self) -> Option<String> {
        Some(self.summary.clone())
    }

    fn is_incremental(&self) -> bool {
        matches!(&self.reader, Reader::Pieces(lookup) if lookup.is_incremental())
    }
}

/// The plan for the level that `spec` describes. It is kept like a table, and `choose` makes it.
fn stored_plan(
    tables: &Tables,
    spec: TableSpec,
    choose: &dyn Fn(&Budget) -> Result<Vec<u8>, StopReason>,
) -> Result<Table, StopReason> {
    // Each table is paid for when it is built, so only the trials are paid for here.
    let work = spec.work / 4;
    let is_cached_on_disk = work >= distances::LEAST_CACHED_WORK;
    tables.own_table(
        &TableSpec { work, bytes: MOST_PLAN_BYTES, scratch: 0, is_cached_on_disk, ..spec },
        choose,
    )
}

/// Such as "3 additive tables of 5 values". `sizes` are the numbers of `things` in the tables.
fn summary(sizes: &[usize], is_additive: bool, thing: &str) -> String {
    let (Some(least), Some(most)) = (sizes.iter().min(), sizes.iter().max()) else {
        return "no tables".to_owned();
    };
    let tables = match sizes.len() {
        1 => "1 table".to_owned(),
        count if is_additive => format!("{count} additive tables"),
        count => format!("the best of {count} tables"),
    };
    match most {
        1 => format!("{tables} of 1 {thing}"),
        _ if least == most => format!("{tables} of {most} {thing}s"),
        _ => format!("{tables} of {least} to {most} {thing}s"),
    }
}
