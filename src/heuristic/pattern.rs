//! A pattern database holds the exact distances of an abstraction's simpler puzzle, a byte an entry.

use std::{fmt, sync::Arc};

use super::{
    Abstraction, Audit, Heuristic, Tables,
    audit::audit,
    breadth_first, dijkstra,
    making::{Recipe, Spec},
    spot_check::is_admissible_near_goals,
};
use crate::{Ranked, StateSpace, StopReason, space::has_unit_costs, store::scattered};

/// An [`Abstraction`] with its table: a [`Heuristic`]. Distances above 254 are held as 255.
#[derive(Clone)]
pub struct PatternDb<A> {
    abstraction: A,
    table: Arc<Vec<u8>>,
}

/// How many patterns an abstraction has, and how many entries they share.
#[derive(Clone, Copy)]
pub(super) struct TableSize {
    pub(super) ranks: usize,
    pub(super) entries: usize,
}

impl<A> PatternDb<A> {
    /// The table, by [entry](Abstraction::entry), for a heuristic that finds entries its own way.
    #[inline(always)]
    #[must_use]
    pub fn distances(&self) -> &[u8] {
        &self.table
    }

    /// Starts to load an entry, for such a heuristic's [`Heuristic::prefetch`].
    #[inline(always)]
    pub fn prefetch_entry(&self, entry: u32) {
        scattered::prefetch(&self.table, entry as usize);
    }
}

impl Tables {
    /// The heuristic for `abstraction`. Its table is built backward from the goals, on all cores,
    /// unless one with the same key is at hand.
    ///
    /// # Errors
    /// If a limit stops the build, or the table is too large for any machine.
    pub fn pattern_db<S: StateSpace, A: Abstraction<S> + Sync>(
        &self,
        abstraction: A,
    ) -> Result<PatternDb<A>, StopReason> {
        let (spec, size) = spec(&abstraction).ok_or(StopReason::Memory)?;
        let space = abstraction.space();
        let entry = |pattern: &_| abstraction.entry(pattern);
        let recipe = Recipe {
            build: &|monitor, unfinished| match has_unit_costs::<A::Space>() {
                true => breadth_first::build(space, &entry, size, monitor, unfinished),
                false => dijkstra::build(space, &entry, size, monitor, unfinished),
            },
            is_sound: &|table| {
                is_admissible_near_goals(space, |it| table[entry(it) as usize].into())
            },
        };
        let table = self.table_from(&spec, recipe)?;
        Ok(PatternDb { abstraction, table })
    }

    /// Whether these tables are worth building. They must fit in half of the memory limit (of 1 GiB
    /// if there is none), where those with the same key count once, and be worth their time. Ask about
    /// the largest patterns first, and take the first that pass, or else the smallest.
    ///
    /// A plugin's heuristic is then made on demand: with small tables at first, and again with
    /// larger ones once the search has cost about as much as they do. Outside a plugin's search,
    /// whatever fits passes if there is a memory limit, and a few seconds' work if not.
    #[must_use]
    pub fn afford<S: StateSpace, A: Abstraction<S>>(&self, abstractions: &[A]) -> bool {
        specs(abstractions)
            .is_some_and(|specs| self.has_room(&specs) && self.is_worth_making(&specs))
    }

    pub(super) fn has_room(&self, specs: &[Spec]) -> bool {
        let entries = specs.iter().map(|spec| *spec.bytes.end()).fold(0, usize::saturating_add);
        let scratch = specs.iter().map(|spec| spec.scratch).max().unwrap_or(0);
        entries.saturating_add(scratch.max(entries)) <= self.memory_limit()
    }
}

/// An abstraction's table, with its size, unless it is too large for any machine.
fn spec<S: StateSpace, A: Abstraction<S>>(abstraction: &A) -> Option<(Spec, TableSize)> {
    let ranks = abstraction.space().rank_count().filter(|&ranks| ranks <= isize::MAX as u64)?;
    let entries = abstraction.entry_count().filter(|&entries| entries <= 1 << 32)?;
    let (scratch, work) = match has_unit_costs::<A::Space>() {
        true => (ranks / 4 + ranks / 1_024, entries + entries / 2),
        false => (ranks + ranks / 4, ranks.saturating_mul(8)),
    };
    let key = Some(abstraction.key());
    let entries = entries.try_into().ok()?;
    let spec = Spec {
        key,
        bytes: entries..=entries,
        scratch: scratch as usize,
        work,
        is_cached_on_disk: true,
    };
    Some((spec, TableSize { ranks: ranks as usize, entries }))
}

fn specs<S: StateSpace, A: Abstraction<S>>(abstractions: &[A]) -> Option<Vec<Spec>> {
    abstractions.iter().map(|it| Some(spec(it)?.0)).collect::<Option<_>>().map(distinct)
}

fn distinct(mut specs: Vec<Spec>) -> Vec<Spec> {
    specs.sort_by(|a, b| a.key.cmp(&b.key));
    specs.dedup_by(|a, b| a.key == b.key);
    specs
}

impl<S: StateSpace, A: Abstraction<S>> Heuristic<S> for PatternDb<A> {
    type Memo = u32;

    #[inline(always)]
    fn estimate(&self, space: &S, state: &S::State) -> (u64, u32) {
        let entry = self.abstraction.entry(&self.abstraction.project(space, state));
        (self.table[entry as usize].into(), entry)
    }

    #[inline(always)]
    fn update(&self, space: &S, &entry: &u32, step: &S::Move, child: &S::State) -> (u64, u32) {
        let entry = self.abstraction.entry_after(space, entry, step, child);
        (self.table[entry as usize].into(), entry)
    }

    fn is_incremental(&self) -> bool {
        true
    }

    /// An entry that several states share holds the least of their distances, which may jump.
    fn is_consistent(&self) -> bool {
        self.abstraction.entry_count() == self.abstraction.space().rank_count()
    }

    fn audit(&self, space: &S, state: &S::State) -> Audit {
        let named = |fault| format!("for the table `{}`, {fault}", self.abstraction.key());
        Some(audit(&self.abstraction, space, state).map_err(named))
    }
}

impl<A> fmt::Debug for PatternDb<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternDb").field("entries", &self.table.len()).finish_non_exhaustive()
    }
}
