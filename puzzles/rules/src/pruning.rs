//! Move pruning, learned from the rules alone, after Burch and Holte (2012).
//!
//! A sequence of rules acts as one rule: it requires some values, and leaves each position with a
//! constant or with what some position held at first. Two sequences that require and leave the same
//! can stand for each other in any state. So the engine learns its automaton in a space whose states
//! are those combined rules.

use tremaux::{Cost, StateSpace, pruning::Learnable};

use crate::{
    relation::{Operand, Relation},
    rule::Value,
    rule_set::{Description, RuleSet},
};

/// Every pair of rules is tried at the least, and each rule is a column of the automaton.
const MOST_RULES: usize = 128;
const MOST_POSITIONS: usize = 128;
const LONGEST_SEQUENCE: usize = 10;

pub(crate) struct Sequences<'a>(pub(crate) &'a RuleSet);

/// What a sequence of rules does: an item for each position.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Effect(Box<[Item]>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Item {
    /// What the position must hold at first.
    required: Option<Value>,
    /// What it holds at last. A variable is the first value of the position with that number.
    held: Operand,
}

/// Whether every rule has a cost, tests only for constants, and makes no free choice.
pub(crate) fn is_learnable(rules: &RuleSet) -> bool {
    let Description { layout, rules, costs, .. } = &rules.description;
    let is_simple = |rule: &Relation| {
        let variables = rule.terms.iter().filter(|it| matches!(it.before, Operand::Variable(_)));
        variables.clone().count() == rule.variables.len()
            && variables
                .clone()
                .all(|term| rule.count(term.before) == layout.sizes[term.position()])
            && rule.choices().is_empty()
    };
    (1..=MOST_RULES).contains(&rules.len())
        && layout.sizes.len() <= MOST_POSITIONS
        && !costs.contains(&0)
        && rules.iter().all(is_simple)
}

impl Effect {
    /// The effect of this sequence and then `rule`, unless no state allows both.
    fn then(&self, rule: &Relation) -> Option<Self> {
        let clashes = |wanted, held| matches!((wanted, held), (Operand::Constant(one), Operand::Constant(other)) if one != other);
        if rule.terms.iter().any(|term| clashes(term.before, self.0[term.position()].held)) {
            return None;
        }
        let mut items = self.0.clone();
        for term in &rule.terms {
            match (term.before, items[term.position()].held) {
                (Operand::Constant(value), unknown @ Operand::Variable(origin)) => {
                    items[usize::from(origin)].required = Some(value);
                    let holders = items.iter_mut().filter(|item| item.held == unknown);
                    holders.for_each(|item| item.held = term.before);
                }
                (wanted, held) if clashes(wanted, held) => return None,
                _ => {}
            }
        }
        let bound = rule.terms.iter().filter(|term| matches!(term.before, Operand::Variable(_)));
        let values = Vec::from_iter(bound.map(|term| items[term.position()].held));
        for term in &rule.terms {
            items[term.position()].held = match term.after {
                Operand::Variable(variable) => values[usize::from(variable)],
                constant => constant,
            };
        }
        Some(Self(items))
    }

    fn changes_nothing(&self) -> bool {
        let first = |position, item: &Item| {
            item.required.map_or(Operand::Variable(position), Operand::Constant)
        };
        (0..).zip(&self.0).all(|(position, item)| item.held == first(position, item))
    }
}

impl StateSpace for Sequences<'_> {
    type State = Effect;
    type Move = usize;

    /// The empty sequence.
    fn start(&self) -> Effect {
        let item = |position| Item { required: None, held: Operand::Variable(position) };
        Effect((0..self.0.sizes().len() as u16).map(item).collect())
    }

    fn is_goal(&self, _: &Effect) -> bool {
        false
    }

    fn successors(&self, effect: &Effect, mut emit: impl FnMut(usize, Effect)) {
        for (number, rule) in self.0.description.rules.iter().enumerate() {
            if let Some(effect) = effect.then(rule) {
                // The empty sequence stands for a cycle, whatever the cycle requires.
                emit(number, if effect.changes_nothing() { self.start() } else { effect });
            }
        }
    }

    fn cost(&self, _: &Effect, &rule: &usize) -> impl Cost {
        u64::from(self.0.cost(rule))
    }

    fn move_label(&self, &rule: &usize) -> Option<usize> {
        Some(rule)
    }

    fn heap_bytes(&self, effect: &Effect) -> usize {
        size_of_val(&*effect.0)
    }
}

impl Learnable for Sequences<'_> {
    fn representatives(&self, mut emit: impl FnMut(Effect)) {
        emit(self.start());
    }

    fn longest_sequence(&self) -> usize {
        LONGEST_SEQUENCE
    }

    fn automaton_key(&self) -> String {
        format!("rules 1 {:032x}", self.0.digest)
    }
}
