//! Tables for a puzzle whose objects are values that move, such as tiles or pancakes. Each follows
//! one group of pieces, and treats all the others as alike.
//!
//! How to group the pieces and share out the costs is settled by trial: each way is tried with
//! smaller tables, and the one with the highest mean estimate on a sample of states wins.

mod board;
mod groups;
mod lookup;
mod parity;
mod pattern;
mod ranking;
mod sharing;
mod symmetry;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use fastrand::Rng;
use tremaux::{
    StopReason,
    heuristic::{Table, TableSpec, Tables},
    plugin::Budget,
};

pub(super) use self::{board::Board, lookup::Lookup};
use self::{
    board::{CellTest, MOST_FOLLOWED},
    groups::{Grouping, Roles},
    pattern::{Pattern, PatternPuzzle},
    sharing::{Shares, Sharing},
    symmetry::Views,
};
use super::{
    Pdb, Reader,
    distances::{DEAD_END, Distances, MOST_ENTRIES, Size},
    stored_plan, summary,
};
use crate::{digest::Digest, layout::MOST_WORDS};

const SAMPLES: usize = 512;
/// Tables of fewer states than this stay in the processor's caches.
const CACHED_STATES: u64 = 1 << 18;

/// What is known of an instance's pieces before any table is built.
pub(crate) struct Pieces {
    board: Board,
    roles: Roles,
    digest: u128,
    /// The number of moves out of a state, on average.
    branching: f64,
    views: OnceLock<Views>,
}

/// The tables to build, but for their size.
#[derive(Clone, Copy)]
struct Plan {
    grouping: Grouping,
    sharing: Sharing,
}

/// A plan, and the sum of its estimates on the sample.
#[derive(Clone, Copy)]
struct Trial {
    plan: Plan,
    score: u64,
}

impl Pieces {
    pub(super) fn new(board: Board) -> Self {
        let share = |kinds: u128| {
            let passing = board.start.iter().filter(|&&kind| kinds >> kind & 1 != 0).count();
            passing as f64 / board.cells() as f64
        };
        let chance = |tests: &[CellTest]| tests.iter().map(|it| share(it.kinds)).product::<f64>();
        Self {
            branching: board.moves.iter().map(|shift| chance(&shift.tests)).sum(),
            roles: Roles::new(&board),
            digest: board.digest(),
            views: OnceLock::new(),
            board,
        }
    }

    /// The positions that hold them.
    pub(super) fn positions(&self) -> &[usize] {
        &self.board.positions
    }

    /// The number of ways to arrange them.
    pub(super) fn arrangements(&self) -> f64 {
        let mut cells = self.board.cells() as f64;
        let mut arrangements = 1.0;
        for copy in self.board.kinds.iter().flat_map(|kind| 1..=kind.copies) {
            arrangements = arrangements * cells / copy as f64;
            cells -= 1.0;
        }
        arrangements
    }

    /// Whether there are more than half as many kinds as pieces.
    pub(super) fn are_mostly_distinct(&self) -> bool {
        2 * self.board.kinds.len() > self.board.cells()
    }

    pub(super) fn is_unsolvable(&self) -> bool {
        let marker = self.roles.common.first().copied().unwrap_or(0);
        self.board.goals.is_empty() || parity::is_out_of_reach(&self.board, marker)
    }

    /// What the tables of each level take, in rising order.
    pub(super) fn levels(&self) -> Vec<TableSpec> {
        self.sizes().into_iter().map(|size| self.plan_spec(size)).collect()
    }

    /// The heuristic of a level, unless the tables that it plans are not `wanted`.
    /// Either way, its plan is added to `plans`.
    pub(super) fn heuristic(
        &self,
        level: usize,
        tables: &Tables,
        wanted: &dyn Fn(&[TableSpec]) -> bool,
        plans: &mut Vec<Table>,
    ) -> Result<Option<Pdb>, StopReason> {
        let sizes = &self.sizes()[..=level];
        let choose = |budget: &Budget| Ok(self.choose(sizes, budget)?.to_bytes());
        let stored = stored_plan(tables, self.plan_spec(sizes[level]), &choose)?;
        let plan = Plan::from_bytes(&stored);
        plans.push(stored);
        let patterns = self.patterns(plan, sizes[level]);
        let spec =
            |pattern: &Pattern| self.size(pattern).spec(&self.table_name(pattern, plan.sharing));
        let is_wanted = wanted(&Vec::from_iter(patterns.iter().map(spec)));
        is_wanted.then(|| self.load(tables, plan, &patterns)).transpose()
    }

    /// The sizes of group that are worth a step each, in rising order.
    fn sizes(&self) -> Vec<usize> {
        let copies = |&kind: &u8| self.board.kinds[usize::from(kind)].copies;
        let common: usize = self.roles.common.iter().map(copies).sum();
        let mut sizes = Vec::new();
        let mut last_entries = 0;
        for size in 1..=MOST_FOLLOWED - common {
            let patterns = self.roles.patterns(&self.board, Grouping::ALL[0], size);
            let entries = patterns.iter().map(|it| it.entries(&self.board)).max().unwrap_or(0);
            if entries > last_entries && entries <= MOST_ENTRIES {
                sizes.push(size);
                last_entries = entries;
            }
        }
        sizes
    }

    fn patterns(&self, plan: Plan, size: usize) -> Vec<Pattern> {
        let mut patterns = self.roles.patterns(&self.board, plan.grouping, size);
        patterns.retain(|pattern| pattern.entries(&self.board) <= MOST_ENTRIES);
        if plan.sharing == Sharing::None {
            // A smaller table would seldom give the greatest distance.
            let most = patterns.iter().map(|pattern| pattern.own).max();
            patterns.retain(|pattern| Some(pattern.own) == most);
        }
        patterns
    }

    fn size(&self, pattern: &Pattern) -> Size {
        let states = pattern.placements(&self.board);
        Size {
            entries: pattern.entries(&self.board),
            states,
            work: Size::work(states, self.branching),
            may_be_wide: self.board.moves.windows(2).any(|pair| pair[0].cost != pair[1].cost),
        }
    }

    fn table_name(&self, Pattern { kinds, own }: &Pattern, sharing: Sharing) -> String {
        format!("pieces {:032x} {kinds:?} {own} {}", self.digest, sharing.index())
    }

    /// Names the plan for groups of `size`, and gives what its tables are likely to take.
    fn plan_spec(&self, size: usize) -> TableSpec {
        let patterns = self.roles.patterns(&self.board, Grouping::ALL[0], size);
        let sizes = Vec::from_iter(patterns.iter().map(|pattern| self.size(pattern)));
        let largest = sizes.iter().max_by_key(|size| size.entries).expect("a size has a group");
        let work = sizes.iter().map(|size| size.work).fold(0, u64::saturating_add);
        let mut origin = Digest::default();
        origin.add_list(&self.board.only_goal().unwrap_or_else(|| self.board.start.clone()));
        let name = format!("pieces plan {:032x} {:032x} {size}", self.digest, origin.finish());
        Size { work, ..*largest }.spec(&name)
    }

    fn shares(&self, sharing: Sharing) -> Shares {
        Shares::new(&self.board, sharing, self.roles.payers())
    }

    fn views(&self) -> &Views {
        self.views.get_or_init(|| Views::new(&self.board))
    }

    fn load(&self, tables: &Tables, plan: Plan, patterns: &[Pattern]) -> Result<Pdb, StopReason> {
        let shares = self.shares(plan.sharing);
        let get = |pattern: &Pattern| {
            let name = self.table_name(pattern, plan.sharing);
            let make = |budget: &Budget| PatternPuzzle::new(&self.board, pattern, shares, budget);
            Distances::get(tables, &name, self.size(pattern), make)
        };
        let distances: Vec<_> = patterns.iter().map(get).collect::<Result<_, _>>()?;
        let all = self.views();
        let views = if tables.wants_consistency() { &all.without_duals() } else { all };
        let lookup = Lookup::new(&self.board, views, shares, patterns, &distances);
        let sizes = Vec::from_iter(patterns.iter().map(|pattern| pattern.own));
        let mut summary = summary(&sizes, plan.sharing != Sharing::None, "value");
        let count = views.iter(patterns.len()).count();
        if count > 1 {
            summary += &format!(", read in {count} ways");
        }
        let states: u64 = patterns.iter().map(|pattern| pattern.placements(&self.board)).sum();
        Ok(Pdb::new(Reader::Pieces(lookup), states > CACHED_STATES, summary))
    }

    /// The best plan for groups of the last of `sizes`. Every plan is tried two sizes down. Large
    /// tables gain more from keeping the whole cost, so that is tried again one size down.
    fn choose(&self, sizes: &[usize], budget: &Budget) -> Result<Plan, StopReason> {
        let smaller = |steps: usize| sizes[(sizes.len() - 1).saturating_sub(steps)];
        let samples = self.samples();
        let try_at = |plan, size| self.trial(plan, size, &samples, budget);
        let mut trials = Vec::new();
        for plan in self.distinct_plans(smaller(2)) {
            trials.push(try_at(plan, smaller(2))?);
        }
        let best = |is_additive: bool| {
            let alike =
                trials.iter().filter(|it| (it.plan.sharing != Sharing::None) == is_additive);
            *alike.rev().max_by_key(|trial| trial.score).expect("both kinds are tried")
        };
        let mut additive = best(true);
        let mut whole = best(false);
        if whole.score >= additive.score / 4 * 3 && smaller(1) > smaller(2) {
            additive = try_at(additive.plan, smaller(1))?;
            whole = try_at(whole.plan, smaller(1))?;
        }
        let follows_all = self.patterns(additive.plan, smaller(0)).len() == 1;
        Ok(if follows_all || whole.score > additive.score { whole.plan } else { additive.plan })
    }

    fn distinct_plans(&self, size: usize) -> Vec<Plan> {
        let shares = self.shares(Sharing::Arriving);
        let has_one_payer = self.board.moves.iter().all(|it| shares.paying_cells(it).count() <= 1);
        let sharings =
            if has_one_payer { &[Sharing::Arriving, Sharing::None] } else { &Sharing::ALL[..] };
        let mut plans = Vec::new();
        for &sharing in sharings {
            let mut seen = Vec::new();
            for grouping in Grouping::ALL {
                let plan = Plan { grouping, sharing };
                let mut patterns = self.patterns(plan, size);
                patterns.sort_by(|one, other| one.kinds.cmp(&other.kinds));
                if !seen.contains(&patterns) {
                    seen.push(patterns);
                    plans.push(plan);
                }
            }
        }
        plans
    }

    fn trial(
        &self,
        plan: Plan,
        size: usize,
        samples: &[[u64; MOST_WORDS]],
        budget: &Budget,
    ) -> Result<Trial, StopReason> {
        let shares = self.shares(plan.sharing);
        let patterns = self.patterns(plan, size);
        let mut lease = budget.lease();
        let mut distances = Vec::new();
        for pattern in &patterns {
            let puzzle = PatternPuzzle::new(&self.board, pattern, shares, budget)?;
            distances.push(Distances::build(&puzzle, self.size(pattern), budget, &mut lease)?);
        }
        let lookup = Lookup::new(&self.board, self.views(), shares, &patterns, &distances);
        let estimates = samples
            .iter()
            .map(|state| lookup.estimate(&lookup.locate(state), state, u64::MAX).min(DEAD_END));
        Ok(Trial { plan, score: estimates.sum() })
    }

    /// Packed states along a random walk: back from the goal if there is just one, so that the plan
    /// serves every start, and otherwise on from the start.
    fn samples(&self) -> Vec<[u64; MOST_WORDS]> {
        let Board { moves, kinds, fields, start, .. } = &self.board;
        let goal = self.board.only_goal();
        let is_backward = goal.is_some();
        let mut state = goal.unwrap_or_else(|| start.clone());
        let mut next = state.clone();
        let mut random = Rng::with_seed(0);
        // Enough tries for about eight moves.
        let tries = (8.0 * moves.len() as f64 / self.branching.max(1.0)).min(256.0) as usize;
        let mut samples = Vec::new();
        for _ in 0..SAMPLES {
            for _ in 0..tries {
                let shift = &moves[random.u32(..moves.len() as u32) as usize];
                if is_backward && !shift.can_lead_to(&state) {
                    continue;
                }
                for (cell, &source) in shift.sources.iter().enumerate() {
                    match is_backward {
                        true => next[usize::from(source)] = state[cell],
                        false => next[cell] = state[usize::from(source)],
                    }
                }
                if is_backward || shift.can_lead_to(&next) {
                    std::mem::swap(&mut state, &mut next);
                }
            }
            let mut packed = [0; MOST_WORDS];
            for (field, &kind) in fields.iter().zip(&state) {
                packed[usize::from(field.word)] |= field.holding(kinds[usize::from(kind)].value);
            }
            samples.push(packed);
        }
        samples
    }
}

impl Plan {
    fn to_bytes(self) -> Vec<u8> {
        let grouping = Grouping::ALL.iter().take_while(|&&it| it != self.grouping).count();
        vec![grouping as u8, self.sharing.index()]
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let index = |at: usize| usize::from(bytes[at]);
        Self { grouping: Grouping::ALL[index(0)], sharing: Sharing::ALL[index(1)] }
    }
}
