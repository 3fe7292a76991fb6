//! Chooses projections by hill climbing, after Haslum and others (2007).
//!
//! It begins with a table for each position that a goal tests. Each takes only as much of a rule's
//! cost as it needs, and the rest is free for others. One table at a time then grows: it takes in
//! another position, or another table along with that one's costs, whichever raises the estimates
//! of a sample the most. No step can lower an estimate, and the tables never hold more than the
//! rules' costs between them, so their sum is a lower bound.

use std::collections::{BTreeMap, BTreeSet};

use tremaux::{Lease, StopReason, plugin::Budget};

use super::{
    projected::{Projected, Projection},
    task::{Task, read},
};
use crate::pdb::{
    dijkstra::{UNREACHED, distances},
    distances::{MOST_ENTRIES, Size},
};

/// The work to project and compile one rule.
const WORK_PER_RULE: u64 = 24;

pub(super) struct Climb<'a> {
    task: &'a Task,
    /// Packed states.
    samples: &'a [Vec<u64>],
    budget: &'a Budget,
    /// For each rule, the cost that no table has taken.
    free: Vec<u16>,
    /// The tables that have not had their turn to grow, each under its first position.
    waiting: BTreeMap<u16, Part>,
    /// The work that is left, for trials and for the final tables.
    work: u64,
}

/// A table, as far as it is planned.
struct Part {
    projection: Projection,
    /// For each sample, when it was last tried.
    estimates: Vec<u16>,
    size: Size,
}

/// What one table's turn may take.
struct Turn {
    /// The most work that the final table may be.
    table_work: u64,
    trial_work: u64,
    /// What each addition gained when it was last tried.
    gains: BTreeMap<u16, f64>,
}

/// A table with one addition, and its rules.
struct Candidate {
    addition: u16,
    projection: Projection,
    projected: Projected,
}

/// A candidate whose table has been built.
struct Trial {
    candidate: Candidate,
    distances: Vec<u16>,
    estimates: Vec<u16>,
    _lease: Lease,
}

impl<'a> Climb<'a> {
    /// Projections that take about `work` to choose and to build.
    pub(super) fn choose(
        task: &'a Task,
        samples: &'a [Vec<u64>],
        work: u64,
        budget: &'a Budget,
    ) -> Result<Vec<Projection>, StopReason> {
        let costs = &task.rules.description.costs;
        let free = costs.iter().map(|&cost| task.scale.down(cost)).collect();
        let mut climb = Self { task, samples, budget, free, waiting: BTreeMap::new(), work };
        climb.begin()?;
        let mut chosen = Vec::new();
        while let Some(part) = climb.take_most_promising() {
            chosen.push(climb.grow(part)?.projection);
        }
        Ok(chosen)
    }

    /// Makes a table for each position that a goal tests. Those that know the most for the costs
    /// that they need take theirs first.
    fn begin(&mut self) -> Result<(), StopReason> {
        let terms = self.task.goals().flat_map(|goal| &goal.terms);
        let nothing = Projection { positions: Vec::new(), costs: Vec::new() };
        let mut order = Vec::new();
        for position in BTreeSet::from_iter(terms.map(|term| term.position)) {
            if self.work == 0 {
                break;
            }
            let candidate = self.candidate(&nothing, position)?;
            if candidate.projected.size().work <= self.work {
                self.work = self.work.saturating_sub(2 * self.trial_work(&candidate));
                let trial = self.try_out(candidate)?;
                let needed = total(&self.saturated_costs(&trial)?);
                order.push((total(&trial.estimates) as f64 / (needed + 1) as f64, position));
            }
        }
        order.sort_by(|one, other| other.0.total_cmp(&one.0));
        for (_, position) in order {
            let part = self.accept(self.try_out(self.candidate(&nothing, position)?)?)?;
            self.waiting.insert(position, part);
        }
        Ok(())
    }

    /// The waiting table with the highest estimates.
    fn take_most_promising(&mut self) -> Option<Part> {
        let (&position, _) = self.waiting.iter().max_by_key(|(_, part)| total(&part.estimates))?;
        self.waiting.remove(&position)
    }

    fn grow(&mut self, mut part: Part) -> Result<Part, StopReason> {
        let trial_work = self.work / 4;
        let mut turn = Turn { table_work: self.work / 2, trial_work, gains: BTreeMap::new() };
        while let Some(larger) = self.step(&part, &mut turn)? {
            part = larger;
        }
        self.work = self.work.saturating_sub(part.size.work + trial_work - turn.trial_work);
        Ok(part)
    }

    /// `part` with the best addition, or `None` if none fits. Additions are tried while that is
    /// cheap, those that gained most before first. Once it is not, the first is taken untried.
    fn step(&mut self, part: &Part, turn: &mut Turn) -> Result<Option<Part>, StopReason> {
        let mut allowed = turn.trial_work / 4;
        let mut additions = self.additions(part);
        let most_entries = MOST_ENTRIES.min(turn.table_work);
        additions.retain(|&it| self.task.entries(&[it]) * part.size.entries <= most_entries);
        let can_try_all = additions.len() as u64 * 4 * part.size.work <= allowed;
        let unknown = if can_try_all { f64::MAX } else { f64::MIN_POSITIVE };
        let promise = |addition: &u16| turn.gains.get(addition).copied().unwrap_or(unknown);
        additions.sort_by(|one, other| promise(other).total_cmp(&promise(one)));

        let mut best: Option<Trial> = None;
        for addition in additions {
            if turn.trial_work == 0 {
                break;
            }
            let candidate = self.candidate(&part.projection, addition)?;
            let size = candidate.projected.size();
            let work = self.trial_work(&candidate);
            if size.work > turn.table_work || work > allowed {
                turn.trial_work = turn.trial_work.saturating_sub(work - size.work);
                match best {
                    _ if size.work > turn.table_work => continue,
                    Some(_) => break,
                    None => return Ok(Some(self.accept_untried(part, candidate))),
                }
            }
            allowed -= work;
            turn.trial_work = turn.trial_work.saturating_sub(work);
            let trial = self.try_out(candidate)?;
            let gain = self.gain(part, &trial);
            turn.gains.insert(addition, gain);
            if best.as_ref().is_none_or(|best| gain > turn.gains[&best.candidate.addition]) {
                best = Some(trial);
            }
        }
        best.map(|trial| self.accept(trial)).transpose()
    }

    /// The positions that share a rule or a goal with `part` in a way that can matter.
    fn additions(&self, part: &Part) -> Vec<u16> {
        let task = self.task;
        let positions = &part.projection.positions;
        let mut is_near = vec![false; task.sizes().len()];
        for rule in task.affecting(positions) {
            task.rule(rule).terms.iter().for_each(|term| is_near[term.position()] = true);
        }
        let is_in_part = |position: u16| positions.binary_search(&position).is_ok();
        let has_several_goals = task.goals().nth(1).is_some();
        for &position in self.waiting.keys() {
            let mentions_part =
                |rule| task.rule(rule).terms.iter().any(|it| is_in_part(it.position));
            is_near[usize::from(position)] |=
                has_several_goals || task.affecting(&[position]).into_iter().any(mentions_part);
        }
        let near = (0..is_near.len() as u16).filter(|&position| is_near[usize::from(position)]);
        near.filter(|&position| !is_in_part(position) && task.entries(&[position]) > 1).collect()
    }

    /// `base` with the position `addition`, its own costs, those of the position's table if that is
    /// still waiting, and all that is free.
    fn candidate(&self, base: &Projection, addition: u16) -> Result<Candidate, StopReason> {
        let mut positions = base.positions.clone();
        positions.insert(positions.partition_point(|&other| other < addition), addition);
        let rules = self.task.affecting(&positions);
        let mut costs = Vec::from_iter(rules.iter().map(|&rule| self.free[rule as usize]));
        let absorbed = self.waiting.get(&addition).map(|part| &part.projection);
        for held in [base].into_iter().chain(absorbed) {
            for (rule, cost) in self.task.affecting(&held.positions).iter().zip(&held.costs) {
                costs[rules.partition_point(|other| other < rule)] += cost;
            }
        }
        let projection = Projection { positions, costs };
        let projected = Projected::new(self.task, &projection, self.budget)?;
        Ok(Candidate { addition, projection, projected })
    }

    fn trial_work(&self, candidate: &Candidate) -> u64 {
        let relations = candidate.projection.costs.len() + self.task.goals().count();
        let overhead = relations as u64 * WORK_PER_RULE + self.samples.len() as u64;
        candidate.projected.size().work.saturating_add(overhead)
    }

    fn try_out(&self, candidate: Candidate) -> Result<Trial, StopReason> {
        let mut lease = self.budget.lease();
        let distances =
            distances(&candidate.projected.compile(self.budget)?, self.budget, &mut lease)?;
        let digits = self.task.digits(&candidate.projection.positions);
        let estimates = self.samples.iter().map(|state| distances[read(&digits, state)]).collect();
        Ok(Trial { candidate, distances, estimates, _lease: lease })
    }

    /// How much `trial` raises the estimates of `part` and of the table that it takes in, discounted
    /// by how much larger it is. A new dead end counts as if the estimate were doubled.
    fn gain(&self, part: &Part, trial: &Trial) -> f64 {
        let addition = trial.candidate.addition;
        let absorbed = self.waiting.get(&addition);
        let mut gain = 0;
        for (sample, &after) in trial.estimates.iter().enumerate() {
            let other = absorbed.map_or(0, |other| other.estimates[sample]);
            let before = part.estimates[sample].saturating_add(other);
            gain += match after {
                _ if before == UNREACHED => 0,
                UNREACHED => u64::from(before) + 1,
                _ => after.saturating_sub(before).into(),
            };
        }
        // A square root is rounded alike on every machine, which a logarithm is not.
        gain as f64 / (self.task.entries(&[addition]) as f64).sqrt()
    }

    fn saturated_costs(&self, trial: &Trial) -> Result<Vec<u16>, StopReason> {
        let puzzle = trial.candidate.projected.compile(self.budget)?;
        puzzle.saturated_costs(&trial.distances, self.budget)
    }

    /// Makes the trial a table, which keeps only the costs that it needs.
    fn accept(&mut self, trial: Trial) -> Result<Part, StopReason> {
        let costs = self.saturated_costs(&trial)?;
        let Candidate { addition, projection, projected } = trial.candidate;
        let rules = self.task.affecting(&projection.positions);
        for ((rule, offered), needed) in rules.into_iter().zip(projection.costs).zip(&costs) {
            self.free[rule as usize] = offered - needed;
        }
        self.waiting.remove(&addition);
        let projection = Projection { positions: projection.positions, costs };
        Ok(Part { projection, estimates: trial.estimates, size: projected.size() })
    }

    /// Makes the candidate a table, which keeps all the costs that it was offered.
    fn accept_untried(&mut self, part: &Part, candidate: Candidate) -> Part {
        let Candidate { addition, projection, projected } = candidate;
        for rule in self.task.affecting(&projection.positions) {
            self.free[rule as usize] = 0;
        }
        self.waiting.remove(&addition);
        Part { projection, estimates: part.estimates.clone(), size: projected.size() }
    }
}

fn total(numbers: &[u16]) -> u64 {
    numbers.iter().map(|&number| u64::from(number)).sum()
}
