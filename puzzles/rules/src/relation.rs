//! A rule in normal form: what each position that it mentions holds before the move, and after.
//!
//! The two sides have the same form, so a rule is reversed by exchanging them. Variables are
//! numbered as they first appear, so two rules that say the same are equal.

use crate::{
    rule::{Test, Value, Write},
    value_set::{ValueSet, allocated},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Constant(Value),
    /// One that appears twice before the move is a test of equality. One that appears only after
    /// it is a free choice.
    Variable(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub(crate) position: u16,
    pub(crate) before: Operand,
    pub(crate) after: Operand,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Relation {
    /// In the order of their positions.
    pub(crate) terms: Box<[Term]>,
    /// The values that each variable may take. The free choices come last.
    pub(crate) variables: Box<[ValueSet]>,
}

impl Term {
    pub(crate) fn position(self) -> usize {
        self.position.into()
    }

    pub(crate) fn changes(self) -> bool {
        self.before != self.after
    }
}

impl Relation {
    /// `sizes` are those of the positions' domains. The tests and writes must be within them.
    pub(crate) fn new(sizes: &[u32], tests: &[Test], writes: &[Write]) -> Self {
        let positions = mentioned(tests, writes);
        let place = |position: usize| positions.partition_point(|&other| other < position);
        let domain = |position: usize| ValueSet::Below(sizes[position]);

        // Each position begins with a variable of its own, which the tests narrow or merge.
        let mut variables = Vec::from_iter(positions.iter().map(|&position| domain(position)));
        let mut held = Vec::from_iter(0..positions.len());
        for test in tests {
            let (position, allowed) = match *test {
                Test::Is { position, value } => (position, ValueSet::of([value])),
                Test::OneOf { position, ref values } => {
                    (position, ValueSet::of(values.iter().copied()))
                }
                Test::Equal { position, other } => {
                    let kept = held[place(position)];
                    let merged = held[place(other)];
                    held.iter_mut().filter(|it| **it == merged).for_each(|it| *it = kept);
                    (position, variables[merged].clone())
                }
            };
            let values = &mut variables[held[place(position)]];
            *values = values.intersection(&allowed);
        }

        let term = |(&position, &variable): (&usize, &usize)| {
            let operand = Operand::Variable(variable as u16);
            Term { position: position as u16, before: operand, after: operand }
        };
        let mut terms = Vec::from_iter(positions.iter().zip(&held).map(term));
        let mut choices = Vec::new();
        for &write in writes {
            let position = write.position();
            let variable = match write {
                Write::Constant { value, .. } => {
                    terms[place(position)].after = Operand::Constant(value);
                    continue;
                }
                Write::Copy { from, .. } => held[place(from)],
                Write::Choice { choice, .. } => {
                    let known = choices.iter().position(|&other| other == choice);
                    if known.is_none() {
                        choices.push(choice);
                        variables.push(domain(position));
                    }
                    positions.len() + known.unwrap_or(choices.len() - 1)
                }
            };
            variables[variable] = variables[variable].intersection(&domain(position));
            terms[place(position)].after = Operand::Variable(variable as u16);
        }
        Self::normalised(sizes, terms, &variables)
    }

    /// Drops the terms that say nothing, and numbers the variables that are left.
    pub(crate) fn normalised(sizes: &[u32], mut terms: Vec<Term>, variables: &[ValueSet]) -> Self {
        let mut uses = vec![0; variables.len()];
        for operand in terms.iter_mut().flat_map(|term| [&mut term.before, &mut term.after]) {
            if let Operand::Variable(variable) = *operand {
                uses[usize::from(variable)] += 1;
                if let Some(value) = variables[usize::from(variable)].constant() {
                    *operand = Operand::Constant(value);
                }
            }
        }
        terms.retain(|term| match term.before {
            Operand::Variable(variable) if !term.changes() => {
                let variable = usize::from(variable);
                uses[variable] > 2 || variables[variable].len() < sizes[term.position()]
            }
            _ => true,
        });
        Self::renumbered(terms, variables)
    }

    fn renumbered(mut terms: Vec<Term>, variables: &[ValueSet]) -> Self {
        let mut numbers = vec![None; variables.len()];
        let mut used = Vec::new();
        let mut renumber = |operand: &mut Operand| {
            if let Operand::Variable(variable) = operand {
                let old = usize::from(*variable);
                *variable = *numbers[old].get_or_insert_with(|| {
                    used.push(variables[old].clone());
                    used.len() as u16 - 1
                });
            }
        };
        terms.iter_mut().for_each(|term| renumber(&mut term.before));
        terms.iter_mut().for_each(|term| renumber(&mut term.after));
        Self { terms: terms.as_slice().into(), variables: used.as_slice().into() }
    }

    /// The rule that leads from each child of this one to all of its parents.
    pub(crate) fn reversed(&self) -> Self {
        let swap = |term: &Term| Term { before: term.after, after: term.before, ..*term };
        Self::renumbered(self.terms.iter().map(swap).collect(), &self.variables)
    }

    /// The rule that leads from any state to each state that passes this one's tests.
    pub(crate) fn to_matches(&self, sizes: &[u32]) -> Self {
        let mut variables = self.variables.to_vec();
        let mut any = |position: usize| {
            variables.push(ValueSet::Below(sizes[position]));
            Operand::Variable(variables.len() as u16 - 1)
        };
        let term = |position: usize| Term {
            position: position as u16,
            before: any(position),
            after: self.term_at(position).map_or_else(|| any(position), |term| term.before),
        };
        let terms = (0..sizes.len()).map(term).collect();
        Self::renumbered(terms, &variables)
    }

    pub(crate) fn term_at(&self, position: usize) -> Option<Term> {
        let found = self.terms.binary_search_by_key(&position, |term| term.position());
        found.ok().map(|index| self.terms[index])
    }

    /// Whether it applies to any state. Its tests may contradict each other.
    pub(crate) fn is_possible(&self) -> bool {
        self.variables.iter().all(|values| values.len() > 0)
    }

    /// How many values `operand` may stand for.
    pub(crate) fn count(&self, operand: Operand) -> u32 {
        match operand {
            Operand::Constant(_) => 1,
            Operand::Variable(variable) => self.variables[usize::from(variable)].len(),
        }
    }

    /// The values that `operand` may stand for.
    pub(crate) fn values(&self, operand: Operand) -> impl Iterator<Item = Value> {
        (0..self.count(operand)).map(move |index| match operand {
            Operand::Constant(value) => value,
            Operand::Variable(variable) => self.variables[usize::from(variable)].get(index),
        })
    }

    /// The number of variables that the state before the move gives a value to.
    pub(crate) fn bound_count(&self) -> usize {
        let count = |term: &Term| match term.before {
            Operand::Constant(_) => 0,
            Operand::Variable(variable) => usize::from(variable) + 1,
        };
        self.terms.iter().map(count).max().unwrap_or(0)
    }

    /// The values of each free choice.
    pub(crate) fn choices(&self) -> &[ValueSet] {
        &self.variables[self.bound_count()..]
    }

    /// The number of children of a state where the rule applies, up to `u32::MAX`.
    pub(crate) fn children(&self) -> u32 {
        self.choices().iter().map(ValueSet::len).fold(1, u32::saturating_mul)
    }

    /// The values of the bound variables, if the rule applies to `state`.
    pub(crate) fn bind(&self, state: &[Value]) -> Option<Vec<Value>> {
        let mut bound = Vec::new();
        for term in &self.terms {
            let held = state[term.position()];
            let holds = match term.before {
                Operand::Constant(value) => held == value,
                Operand::Variable(variable) => match bound.get(usize::from(variable)) {
                    Some(&value) => held == value,
                    None => {
                        bound.push(held);
                        self.variables[usize::from(variable)].contains(held)
                    }
                },
            };
            if !holds {
                return None;
            }
        }
        Some(bound)
    }

    /// The child of `state`, if the rule applies. `choose` picks an index below its argument for
    /// each free choice in turn.
    pub(crate) fn apply(
        &self,
        state: &[Value],
        mut choose: impl FnMut(u32) -> u32,
    ) -> Option<Vec<Value>> {
        let mut values = self.bind(state).filter(|_| self.children() > 0)?;
        values.extend(self.choices().iter().map(|choice| choice.get(choose(choice.len()))));
        let mut child = state.to_vec();
        for term in &self.terms {
            child[term.position()] = match term.after {
                Operand::Constant(value) => value,
                Operand::Variable(variable) => values[usize::from(variable)],
            };
        }
        Some(child)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let sets: usize = self.variables.iter().map(ValueSet::heap_bytes).sum();
        allocated(&self.terms) + allocated(&self.variables) + sets
    }
}

/// The positions that are tested, read or written, in rising order.
pub(crate) fn mentioned(tests: &[Test], writes: &[Write]) -> Vec<usize> {
    let mut positions = Vec::new();
    for test in tests {
        match *test {
            Test::Is { position, .. } | Test::OneOf { position, .. } => positions.push(position),
            Test::Equal { position, other } => positions.extend([position, other]),
        }
    }
    for &write in writes {
        positions.push(write.position());
        if let Write::Copy { from, .. } = write {
            positions.push(from);
        }
    }
    positions.sort_unstable();
    positions.dedup();
    positions
}
