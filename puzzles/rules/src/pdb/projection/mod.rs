//! Tables for a puzzle whose objects are positions, such as the peg of each disc or the place of each
//! parcel. Each table keeps a few positions and forgets the rest.

mod climb;
mod projected;
mod task;

use std::sync::Arc;

use fastrand::Rng;
use tremaux::{
    StopReason,
    heuristic::{Table, TableSpec, Tables},
    plugin::Budget,
};

use self::{
    climb::Climb,
    projected::{Projected, Projection},
    task::{Digit, Task, read},
};
use super::{
    Pdb, Reader,
    distances::{Distances, Size},
    scale::Scale,
    stored_plan, summary,
};
use crate::{digest::Digest, layout::MOST_WORDS, rule::Value, rule_set::RuleSet};

/// The work that a plan and its tables may take at each level, as a power of two.
const LEVELS: [u32; 10] = [16, 18, 20, 22, 24, 26, 28, 30, 32, 34];
/// A table usually takes this much work for an entry or more, and at most half of its level's work.
const LEAST_WORK_PER_ENTRY: u64 = 2;
/// A* gets tables of about the surcharge before it has done any work. But a plan serves only one
/// start, and an easy one would wait far longer for it than for its answer.
const FREE_WORK: u64 = 1 << 18;
const SURCHARGE: u64 = 1 << 22;
const WALKS: usize = 32;
const SAMPLES_ON_A_WALK: usize = 8;

/// What is known of an instance's positions before any table is built.
pub(crate) struct Projections {
    rules: Arc<RuleSet>,
    start: Vec<Value>,
    /// Bits of which exactly one is set.
    groups: Vec<Vec<usize>>,
}

/// Reads the tables for a state.
pub(crate) struct Lookup {
    tables: Vec<ProjectionTable>,
    scale: Scale,
}

struct ProjectionTable {
    digits: Vec<Digit>,
    distances: Distances,
}

impl Projections {
    pub(super) fn new(rules: &Arc<RuleSet>, classes: &[Vec<usize>], start: &[Value]) -> Self {
        let groups = task::one_hot(&rules.description, classes, start);
        Self { rules: Arc::clone(rules), start: start.to_vec(), groups }
    }

    /// What the tables of each level take at most, in rising order.
    pub(super) fn levels(&self) -> Vec<TableSpec> {
        LEVELS.map(|bits| self.plan_spec(1 << bits)).into()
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
        self.within(1 << LEVELS[level], tables, wanted, plans)
    }

    /// The same, for tables that take about `work` to choose and to build.
    pub(super) fn within(
        &self,
        work: u64,
        tables: &Tables,
        wanted: &dyn Fn(&[TableSpec]) -> bool,
        plans: &mut Vec<Table>,
    ) -> Result<Option<Pdb>, StopReason> {
        let budget = tables.budget();
        let task = Task::new(&self.rules, &self.groups, &budget)?;
        let choose = |budget: &Budget| {
            let samples = self.samples(&task, budget)?;
            Ok(to_bytes(&Climb::choose(&task, &samples, work, budget)?))
        };
        let stored = stored_plan(tables, self.plan_spec(work), &choose)?;
        let plan = from_bytes(&stored);
        plans.push(stored);
        let project = |projection| Projected::new(&task, projection, &budget);
        let projected: Vec<_> = plan.iter().map(project).collect::<Result<_, _>>()?;
        if !wanted(&Vec::from_iter(projected.iter().map(|it| it.size().spec(&it.name())))) {
            return Ok(None);
        }

        let mut lookup = Lookup { tables: Vec::new(), scale: task.scale };
        for (Projection { positions, .. }, projected) in plan.iter().zip(&projected) {
            let make = |budget: &Budget| projected.compile(budget);
            let distances = Distances::get(tables, &projected.name(), projected.size(), make)?;
            lookup.tables.push(ProjectionTable { digits: task.digits(positions), distances });
        }
        let sizes = Vec::from_iter(plan.iter().map(|projection| projection.positions.len()));
        let summary = summary(&sizes, true, "position");
        Ok(Some(Pdb::new(Reader::Projections(lookup), false, summary)))
    }

    /// Names the plan for so much `work`, and gives the most that its tables can take.
    fn plan_spec(&self, work: u64) -> TableSpec {
        let mut instance = Digest::default();
        instance.add_bits(self.rules.digest);
        instance.add_list(&self.start);
        let entries = work / 2 / LEAST_WORK_PER_ENTRY;
        let work = if work > FREE_WORK { work + SURCHARGE } else { work };
        let size = Size { entries, states: entries, work, may_be_wide: true };
        size.spec(&format!("projection plan {:032x} {work}", instance.finish()))
    }

    /// Packed states along random walks from the start, which are longer if the goals say more.
    fn samples(&self, task: &Task, budget: &Budget) -> Result<Vec<Vec<u64>>, StopReason> {
        let layout = &self.rules.description.layout;
        let stride = task.goals().map(|goal| goal.terms.len()).max().unwrap_or(0).clamp(2, 32);
        let mut random = Rng::with_seed(0);
        let mut samples = Vec::new();
        let mut matches = Vec::new();
        for _ in 0..WALKS {
            let mut state = layout.pack::<MOST_WORDS>(&self.start);
            for _ in 0..SAMPLES_ON_A_WALK {
                budget.check()?;
                samples.push(state[..layout.words()].to_vec());
                for _ in 0..random.u32(1..=stride as u32) {
                    matches.clear();
                    self.rules.forward.each_match(&state, |rule, compiled| {
                        // A rule that never applies has no children once it is reversed.
                        matches.extend((compiled.children > 0).then_some(rule));
                    });
                    if !matches.is_empty() {
                        let rule = matches[random.u32(..matches.len() as u32) as usize];
                        let compiled = self.rules.forward.rule(rule);
                        state = compiled.child(&state, random.u32(..compiled.children));
                    }
                }
            }
        }
        Ok(samples)
    }
}

impl Lookup {
    #[inline(never)]
    pub(crate) fn estimate(&self, state: &[u64]) -> u64 {
        let distances = self.tables.iter().map(|it| it.distances.at(read(&it.digits, state)));
        self.scale.up(distances.sum())
    }
}

/// For each projection its positions and then its costs. Each list is its length in four bytes, and
/// then each number in two.
fn to_bytes(plan: &[Projection]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for list in plan.iter().flat_map(|projection| [&projection.positions, &projection.costs]) {
        bytes.extend((list.len() as u32).to_le_bytes());
        bytes.extend(list.iter().flat_map(|number| number.to_le_bytes()));
    }
    bytes
}

fn from_bytes(mut bytes: &[u8]) -> Vec<Projection> {
    let mut list = || {
        let (length, rest) = bytes.split_first_chunk()?;
        let (numbers, rest) = rest.split_at_checked(2 * u32::from_le_bytes(*length) as usize)?;
        bytes = rest;
        Some(numbers.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect())
    };
    std::iter::from_fn(|| Some(Projection { positions: list()?, costs: list()? })).collect()
}
