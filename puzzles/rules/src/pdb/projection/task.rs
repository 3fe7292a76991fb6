//! A rule set as projections see it. Bits of which exactly one is set, such as a bit for each peg
//! that a disc may be on, are made into one position. A table then wastes no entries on them.

use std::sync::Arc;

use tremaux::{Lease, StopReason, plugin::Budget};

use crate::{
    layout::{Field, Layout},
    pdb::{classes::changed, scale::Scale},
    relation::{Operand, Relation, Term},
    rule::Value,
    rule_set::{Description, RuleSet},
    value_set::ValueSet,
};

pub(super) struct Task {
    pub(super) rules: Arc<RuleSet>,
    /// In place of the rule set's own, if any bits are joined. Rules keep their numbers.
    joined: Option<Description>,
    /// For each position, how its value is read from a real state.
    pub(super) readings: Vec<Vec<Digit>>,
    /// For each position, the rules that may change it.
    changing: Vec<Vec<u32>>,
    pub(super) scale: Scale,
    _lease: Lease,
}

/// A part of a number that is read from a packed state.
#[derive(Clone, Copy)]
pub(super) struct Digit {
    pub(super) field: Field,
    pub(super) weight: u32,
}

/// Where a real position is found in the task.
#[derive(Clone, Copy, Default)]
struct Place {
    position: u16,
    /// The value that the task's position has if this bit is set.
    bit: Option<Value>,
}

impl Task {
    /// Each of `groups` is bits of which exactly one is set, and which rules name only by constants.
    pub(super) fn new(
        rules: &Arc<RuleSet>,
        groups: &[Vec<usize>],
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        let real = &rules.description;
        let mut lease = budget.lease();
        let mut layout = Layout::default();
        let mut readings = Vec::new();
        let mut places = vec![Place::default(); real.layout.sizes.len()];
        for (real_position, &field) in real.layout.fields.iter().enumerate() {
            let position = readings.len() as u16;
            match groups.iter().find(|group| group.contains(&real_position)) {
                None => {
                    places[real_position] = Place { position, bit: None };
                    layout.push(real.layout.sizes[real_position]);
                    readings.push(vec![Digit { field, weight: 1 }]);
                }
                Some(group) if group[0] == real_position => {
                    let mut digits = Vec::new();
                    for (bit, &member) in (0..).zip(group) {
                        places[member] = Place { position, bit: Some(bit) };
                        digits
                            .push(Digit { field: real.layout.fields[member], weight: bit.into() });
                    }
                    layout.push(group.len() as u32);
                    readings.push(digits.split_off(1));
                }
                Some(_) => {}
            }
        }

        let mut joined = None;
        if !groups.is_empty() {
            let mut join_all = |relations: &[Relation]| -> Result<Vec<Relation>, StopReason> {
                let mut all = Vec::new();
                for relation in relations {
                    budget.check()?;
                    let relation = join(relation, &places, &layout.sizes);
                    lease.grow(relation.heap_bytes())?;
                    lease.push(&mut all, relation)?;
                }
                Ok(all)
            };
            let rules = join_all(&real.rules)?;
            let goals = join_all(&real.goals)?;
            joined = Some(Description { layout, rules, goals, costs: Vec::new() });
        }

        let mut changing = vec![Vec::new(); readings.len()];
        for (number, rule) in (0..).zip(&joined.as_ref().unwrap_or(real).rules) {
            for term in changed(rule).filter(|_| rule.is_possible()) {
                lease.push(&mut changing[term.position()], number)?;
            }
        }
        let scale = Scale::new(real.costs.iter().copied());
        Ok(Self { rules: Arc::clone(rules), joined, readings, changing, scale, _lease: lease })
    }

    fn description(&self) -> &Description {
        self.joined.as_ref().unwrap_or(&self.rules.description)
    }

    pub(super) fn sizes(&self) -> &[u32] {
        &self.description().layout.sizes
    }

    pub(super) fn rule(&self, number: u32) -> &Relation {
        &self.description().rules[number as usize]
    }

    pub(super) fn goals(&self) -> impl Iterator<Item = &Relation> {
        self.description().goals.iter().filter(|goal| goal.is_possible())
    }

    /// The rules that may change any of `positions`, in rising order.
    pub(super) fn affecting(&self, positions: &[u16]) -> Vec<u32> {
        let lists = positions.iter().map(|&position| &self.changing[usize::from(position)]);
        let mut rules = Vec::from_iter(lists.flatten().copied());
        rules.sort_unstable();
        rules.dedup();
        rules
    }

    /// The number of ways to fill `positions`, up to `u64::MAX`.
    pub(super) fn entries(&self, positions: &[u16]) -> u64 {
        let sizes = positions.iter().map(|&position| self.sizes()[usize::from(position)]);
        sizes.fold(1, |entries, size| entries.saturating_mul(size.into()))
    }

    /// How a state's entry is read, in a table of `positions`. The first is the lowest digit.
    pub(super) fn digits(&self, positions: &[u16]) -> Vec<Digit> {
        let mut digits: Vec<Digit> = Vec::new();
        let mut stride = 1;
        for &position in positions {
            for &Digit { field, weight } in &self.readings[usize::from(position)] {
                let weight = weight * stride;
                match digits.last_mut() {
                    Some(last) if last.runs_into(field, weight) => last.field.width += field.width,
                    _ => digits.push(Digit { field, weight }),
                }
            }
            stride *= self.sizes()[usize::from(position)];
        }
        digits
    }
}

impl Digit {
    /// Whether this and the next digit can be read as one.
    fn runs_into(self, next: Field, weight: u32) -> bool {
        let Field { word, shift, width } = self.field;
        word == next.word
            && shift + width == next.shift
            && width + next.width < 32
            && u64::from(self.weight) << width == u64::from(weight)
    }
}

#[inline(always)]
pub(super) fn read(digits: &[Digit], state: &[u64]) -> usize {
    let value = |&Digit { field: Field { word, shift, width }, weight }| {
        (state[usize::from(word)] >> shift & ((1 << width) - 1)) * u64::from(weight)
    };
    digits.iter().map(value).sum::<u64>() as usize
}

/// Those of `classes` that can be the `groups` of a [`Task`], for this start.
pub(super) fn one_hot(
    real: &Description,
    classes: &[Vec<usize>],
    start: &[Value],
) -> Vec<Vec<usize>> {
    let mut is_plain_bit = Vec::from_iter(real.layout.sizes.iter().map(|&size| size == 2));
    for term in real.rules.iter().chain(&real.goals).flat_map(|relation| &relation.terms) {
        let is_constant = |operand| matches!(operand, Operand::Constant(_));
        is_plain_bit[term.position()] &= is_constant(term.before) && is_constant(term.after);
    }
    let is_one_hot = |class: &&Vec<usize>| {
        class.iter().all(|&position| is_plain_bit[position])
            && class.iter().filter(|&&position| start[position] == 1).count() == 1
    };
    classes.iter().filter(is_one_hot).cloned().collect()
}

/// `relation`, with one term for each group of bits that it mentions.
fn join(relation: &Relation, places: &[Place], sizes: &[u32]) -> Relation {
    let mut variables = relation.variables.to_vec();
    let mut sorted = relation.terms.to_vec();
    sorted.sort_by_key(|term| places[term.position()].position);
    let place = |term: &Term| places[term.position()];
    let mut terms = Vec::new();
    for members in sorted.chunk_by(|one, other| place(one).position == place(other).position) {
        let Place { position, bit } = place(&members[0]);
        if bit.is_none() {
            terms.push(Term { position, ..members[0] });
            continue;
        }
        let is_set = |operand| operand == Operand::Constant(1);
        let passes = |&value: &Value| {
            members.iter().all(|term| is_set(term.before) == (place(term).bit == Some(value)))
        };
        let before = Operand::Variable(variables.len() as u16);
        variables.push(ValueSet::of((0..sizes[usize::from(position)] as Value).filter(passes)));
        let newly_set = members.iter().find(|term| term.changes() && is_set(term.after));
        let after = newly_set.and_then(|term| place(term).bit).map_or(before, Operand::Constant);
        terms.push(Term { position, before, after });
    }
    Relation::normalised(sizes, terms, &variables)
}
