//! A finished rule set, with all that every instance of it shares.

use rustc_hash::FxHashMap;
use tremaux::{Lease, StopReason, plugin::Budget};

use crate::{
    builder::MOST_EXPANDED,
    layout::{Layout, MOST_WORDS},
    program::Program,
    relation::{Operand, Relation},
    rule::{Step, Test, Value},
};

/// In place of the number of a rule.
pub(crate) const NO_RULE: u32 = u32::MAX;

/// What a rule set says.
#[derive(Debug, Default)]
pub(crate) struct Description {
    pub(crate) layout: Layout,
    pub(crate) rules: Vec<Relation>,
    /// One for each rule.
    pub(crate) costs: Vec<u32>,
    /// Each as a rule that changes nothing.
    pub(crate) goals: Vec<Relation>,
}

/// Some bits of a word.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bits {
    pub(crate) mask: u64,
    pub(crate) values: u64,
}

/// Rules and goals, compiled in both directions. A [`RuleSetBuilder`](crate::RuleSetBuilder) makes one.
#[derive(Debug)]
pub struct RuleSet {
    pub(crate) description: Description,
    /// Of the description.
    pub(crate) digest: u128,
    pub(crate) forward: Program,
    /// `None` if the goals or the parents of a state are too many to list.
    pub(crate) backward: Option<Program>,
    pub(crate) goals: Program,
    /// Matches the states that a search may not expand, if there are any.
    pub(crate) faults: Option<Program>,
    /// What all goals require of a state's first word. It rules out most states at once.
    pub(crate) goal_bits: Bits,
    /// For each rule, one that always takes it back, or [`NO_RULE`].
    pub(crate) inverses: Vec<u32>,
    /// Up to `u32::MAX`. A state that matches several goals counts several times.
    pub(crate) goal_states: u32,
    pub(crate) has_costs: bool,
    pub(crate) is_undirected: bool,
    /// Pays for the description and the inverses.
    _lease: Lease,
}

impl RuleSet {
    pub(crate) fn new(
        description: Description,
        budget: &Budget,
        mut lease: Lease,
    ) -> Result<Self, StopReason> {
        let Description { layout, rules, costs, goals } = &description;
        let mut scratch = budget.lease();
        scratch.grow(size_of_val(rules.as_slice()))?;
        let mut reversed = Vec::with_capacity(rules.len());
        for rule in rules {
            budget.check()?;
            scratch.grow(rule.heap_bytes())?;
            reversed.push(rule.reversed());
        }

        let mut inverses = reverses(&description, &reversed, budget)?;
        lease.grow(size_of_val(inverses.as_slice()))?;
        let is_undirected = !inverses.contains(&NO_RULE);
        for (inverse, reversed) in inverses.iter_mut().zip(&reversed) {
            if !reversed.choices().is_empty() {
                *inverse = NO_RULE;
            }
        }

        let mut goal_states = 0_u32;
        for goal in goals {
            budget.check()?;
            goal_states = goal_states.saturating_add(goal.to_matches(&layout.sizes).children());
        }
        let parents = reversed.iter().map(Relation::children).fold(0, u32::saturating_add);
        let can_go_backward = parents.max(goal_states) <= MOST_EXPANDED;
        let backward = can_go_backward.then(|| Program::new(layout, &reversed, budget));
        drop(reversed);
        drop(scratch);
        Ok(Self {
            backward: backward.transpose()?,
            forward: Program::new(layout, rules, budget)?,
            goals: Program::new(layout, goals, budget)?,
            faults: None,
            goal_bits: goal_bits(&description),
            inverses,
            goal_states,
            has_costs: costs.iter().any(|&cost| cost != 1),
            is_undirected,
            digest: description.digest(),
            description,
            _lease: lease,
        })
    }

    /// The puzzle of undoing moves until `start` is reached.
    pub(crate) fn reversed(&self, start: &[Value], budget: &Budget) -> Result<Self, StopReason> {
        let Description { layout, rules, costs, .. } = &self.description;
        let mut lease = budget.lease();
        lease.grow(size_of_val(costs.as_slice()))?;
        let mut reversed = Vec::new();
        for rule in rules {
            budget.check()?;
            lease.grow(rule.heap_bytes())?;
            lease.push(&mut reversed, rule.reversed())?;
        }
        let holds = |(position, &value): (usize, &Value)| Test::Is { position, value };
        let tests = Vec::from_iter(start.iter().enumerate().map(holds));
        let description = Description {
            layout: layout.clone(),
            rules: reversed,
            costs: costs.clone(),
            goals: vec![Relation::new(&layout.sizes, &tests, &[])],
        };
        Self::new(description, budget, lease)
    }

    /// The size of each position's domain.
    #[must_use]
    pub fn sizes(&self) -> &[u32] {
        &self.description.layout.sizes
    }

    /// What a move by this rule costs.
    #[must_use]
    pub fn cost(&self, rule: usize) -> u32 {
        self.description.costs[rule]
    }

    /// Whether `state` passes a goal.
    #[must_use]
    pub fn is_goal(&self, state: &[Value]) -> bool {
        self.goals.first_match(&self.description.layout.pack::<MOST_WORDS>(state)).is_some()
    }

    /// Calls `emit` with each move out of `state`, in order, and the state after it. A search
    /// through [`instance`](crate::instance) is far quicker, since it keeps its states packed.
    pub fn successors(&self, state: &[Value], emit: &mut dyn FnMut(Step, Vec<Value>)) {
        let layout = &self.description.layout;
        let state = layout.pack::<MOST_WORDS>(state);
        self.forward.each_match(&state, |rule, compiled| {
            for combination in 0..compiled.children {
                let step = Step { rule: rule as usize, choices: compiled.chosen(combination) };
                emit(step, layout.unpack(&compiled.child(&state, combination)));
            }
        });
    }

    /// A state at most `moves` from a goal, by a random walk backward. `below` gives a random
    /// number below its argument. The walk ends early at a state with no parent. The result is
    /// `None` if there is no goal.
    pub fn scramble(
        &self,
        moves: usize,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Vec<Value>> {
        let Description { layout, rules, goals, .. } = &self.description;
        let goal = goals.get(below(goals.len()))?.to_matches(&layout.sizes);
        let zeros = vec![0; layout.sizes.len()];
        let mut state = goal.apply(&zeros, |size| below(size as usize) as u32)?;
        for _ in 0..moves {
            let mut usable = Vec::new();
            match &self.backward {
                Some(backward) => {
                    let packed = layout.pack::<MOST_WORDS>(&state);
                    backward.each_match(&packed, |rule, _| usable.push(&rules[rule as usize]));
                }
                None => {
                    usable.extend(rules.iter().filter(|it| it.reversed().bind(&state).is_some()))
                }
            }
            usable.retain(|rule| rule.is_possible());
            let Some(rule) = usable.get(below(usable.len())) else { break };
            state = rule.reversed().apply(&state, |size| below(size as usize) as u32)?;
        }
        Some(state)
    }
}

fn goal_bits(Description { layout, goals, .. }: &Description) -> Bits {
    let required = |goal: &Relation| {
        let mut bits = Bits::default();
        for term in &goal.terms {
            let field = layout.fields[term.position()];
            if let (Operand::Constant(value), 0) = (term.before, field.word) {
                bits.mask |= field.mask();
                bits.values |= field.holding(value);
            }
        }
        bits
    };
    let common = |one: Bits, other: Bits| {
        let mask = one.mask & other.mask & !(one.values ^ other.values);
        Bits { mask, values: one.values & mask }
    };
    goals.iter().map(required).reduce(common).unwrap_or_default()
}

/// For each rule, the one that is its reverse and costs the same, or [`NO_RULE`].
fn reverses(
    description: &Description,
    reversed: &[Relation],
    budget: &Budget,
) -> Result<Vec<u32>, StopReason> {
    const BYTES_PER_ENTRY: usize = 56;
    let mut scratch = budget.lease();
    scratch.grow(reversed.len() * BYTES_PER_ENTRY)?;
    let numbers: FxHashMap<_, u32> =
        description.rules.iter().zip(&description.costs).zip(0..).collect();
    let keys = reversed.iter().zip(&description.costs);
    Ok(keys.map(|key| numbers.get(&key).copied().unwrap_or(NO_RULE)).collect())
}
