//! Rules compiled for packed states. A move is a few masked rotations, since all the fields that
//! travel the same distance go together.
//!
//! Words are indexed modulo `W`. That changes no index, and spares the bounds check.

use tremaux::{Lease, StopReason, plugin::Budget};

use crate::{
    layout::{Field, Layout},
    matcher::Matcher,
    relation::{Operand, Relation},
    rule::Value,
    value_set::{ValueSet, allocated},
};

#[derive(Debug)]
pub(crate) struct Program {
    matcher: Matcher,
    rules: Vec<Compiled>,
    /// Pays for all of it.
    _lease: Lease,
}

#[derive(Debug)]
pub(crate) struct Compiled {
    flips: Box<[Flip]>,
    /// Most rules have none.
    extras: Option<Box<Extras>>,
    /// One for each combination of the free choices.
    pub(crate) children: u32,
}

/// Flips the bits of `constant`, and those under `mask` in a rotated word of the old state. A field
/// is cleared by flipping it with itself, so flips may come in any order.
#[derive(Clone, Copy, Debug)]
struct Flip {
    from: u8,
    to: u8,
    rotation: u32,
    mask: u64,
    constant: u64,
}

/// The tests that the matcher leaves, and the free choices.
#[derive(Debug, Default)]
struct Extras {
    equalities: Vec<[Field; 2]>,
    memberships: Vec<Membership>,
    choices: Vec<Choice>,
}

#[derive(Debug)]
struct Membership {
    field: Field,
    values: ValueSet,
}

#[derive(Debug)]
struct Choice {
    values: ValueSet,
    fields: Vec<Field>,
}

impl Program {
    pub(crate) fn new(
        layout: &Layout,
        relations: &[Relation],
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        let mut lease = budget.lease();
        lease.grow(relations.len() * size_of::<Compiled>())?;
        let mut rules = Vec::with_capacity(relations.len());
        for batch in relations.chunks(256) {
            budget.check()?;
            for relation in batch {
                let compiled = Compiled::new(layout, relation);
                lease.grow(compiled.heap_bytes())?;
                rules.push(compiled);
            }
        }
        let matcher = Matcher::new(layout, relations, budget, &mut lease)?;
        Ok(Self { matcher, rules, _lease: lease })
    }

    /// Visits the rules that apply, in order, each with its number.
    #[inline(always)]
    pub(crate) fn each_match<const W: usize>(
        &self,
        state: &[u64; W],
        mut visit: impl FnMut(u32, &Compiled),
    ) {
        self.matcher.each(
            state,
            #[inline(always)]
            |number| {
                let rule = self.rule(number);
                if rule.extras.as_ref().is_none_or(|extras| extras.accept(state)) {
                    visit(number, rule);
                }
            },
        );
    }

    #[inline(never)]
    pub(crate) fn first_match<const W: usize>(&self, state: &[u64; W]) -> Option<u32> {
        let mut first = None;
        self.each_match(state, |rule, _| first = first.or(Some(rule)));
        first
    }

    #[inline(always)]
    pub(crate) fn rule(&self, number: u32) -> &Compiled {
        &self.rules[number as usize]
    }
}

impl Compiled {
    pub(crate) fn new(layout: &Layout, relation: &Relation) -> Self {
        let mut extras = Extras::default();
        // The field that gives each bound variable its value.
        let mut sources: Vec<Field> = Vec::new();
        for term in &relation.terms {
            let Operand::Variable(variable) = term.before else { continue };
            let field = layout.fields[term.position()];
            if let Some(&source) = sources.get(usize::from(variable)) {
                extras.equalities.push([field, source]);
                continue;
            }
            sources.push(field);
            let values = &relation.variables[usize::from(variable)];
            if values.len() < layout.sizes[term.position()] && !Matcher::is_exact(field) {
                extras.memberships.push(Membership { field, values: values.clone() });
            }
        }
        for values in relation.choices() {
            extras.choices.push(Choice { values: values.clone(), fields: Vec::new() });
        }

        let mut flips = Vec::new();
        for term in relation.terms.iter().filter(|term| term.changes()) {
            let field = layout.fields[term.position()];
            let clear = flip_between(&mut flips, field, field);
            clear.mask ^= field.mask();
            match term.after {
                Operand::Constant(value) => clear.constant ^= field.holding(value),
                Operand::Variable(variable) => match sources.get(usize::from(variable)) {
                    Some(&source) => {
                        let common = Field { width: field.width.min(source.width), ..field };
                        flip_between(&mut flips, source, field).mask ^= common.mask();
                    }
                    None => {
                        extras.choices[usize::from(variable) - sources.len()].fields.push(field)
                    }
                },
            }
        }
        let count = extras.equalities.len() + extras.memberships.len() + extras.choices.len();
        Self {
            flips: flips.as_slice().into(),
            extras: (count > 0).then(|| Box::new(extras)),
            children: relation.children(),
        }
    }

    /// The child for one `combination` of the free choices.
    #[inline(always)]
    pub(crate) fn child<const W: usize>(&self, state: &[u64; W], combination: u32) -> [u64; W] {
        let mut child = *state;
        for &Flip { from, to, rotation, mask, constant } in &self.flips {
            let source = state[usize::from(from) % W].rotate_left(rotation);
            child[usize::from(to) % W] ^= source & mask ^ constant;
        }
        match &self.extras {
            None => child,
            Some(extras) => extras.with_choices(child, combination),
        }
    }

    /// The value of each free choice.
    pub(crate) fn chosen(&self, combination: u32) -> Vec<Value> {
        self.extras.iter().flat_map(|extras| extras.chosen(combination)).collect()
    }

    /// The combination that gave `child`.
    #[inline(always)]
    pub(crate) fn combination<const W: usize>(&self, child: &[u64; W]) -> u32 {
        let Some(extras) = &self.extras else { return 0 };
        extras.choices.iter().rev().fold(0, |later, Choice { values, fields }| {
            let index = values.index_of(fields[0].get(child)).expect("the rule gave this child");
            later * values.len() + index
        })
    }

    fn heap_bytes(&self) -> usize {
        allocated(&self.flips) + self.extras.as_ref().map_or(0, |extras| extras.bytes())
    }
}

impl Extras {
    #[inline(never)]
    fn accept<const W: usize>(&self, state: &[u64; W]) -> bool {
        self.equalities.iter().all(|[one, other]| one.get(state) == other.get(state))
            && self.memberships.iter().all(|test| test.values.contains(test.field.get(state)))
    }

    #[inline(never)]
    fn with_choices<const W: usize>(&self, mut child: [u64; W], combination: u32) -> [u64; W] {
        for (choice, value) in self.choices.iter().zip(self.chosen(combination)) {
            for field in &choice.fields {
                child[usize::from(field.word) % W] |= field.holding(value);
            }
        }
        child
    }

    /// The first choice varies the fastest.
    #[inline(always)]
    fn chosen(&self, mut combination: u32) -> impl Iterator<Item = Value> {
        self.choices.iter().map(move |Choice { values, .. }| {
            let index = combination % values.len();
            combination /= values.len();
            values.get(index)
        })
    }

    /// A vector may have room for as many items again.
    fn bytes(&self) -> usize {
        let vectors =
            allocated(&self.equalities) + allocated(&self.memberships) + allocated(&self.choices);
        let sets: usize = self.memberships.iter().map(|test| test.values.heap_bytes()).sum();
        let choices = self.choices.iter().map(|it| it.values.heap_bytes() + allocated(&it.fields));
        size_of::<Self>() + 2 * vectors + sets + choices.sum::<usize>()
    }
}

/// The flip that carries bits from one field to another. It is added if there is none.
fn flip_between(flips: &mut Vec<Flip>, source: Field, target: Field) -> &mut Flip {
    let from = source.word;
    let to = target.word;
    let rotation = u32::from(target.shift.wrapping_sub(source.shift) % 64);
    let is_same = |flip: &Flip| flip.from == from && flip.to == to && flip.rotation == rotation;
    let index = flips.iter().position(is_same).unwrap_or_else(|| {
        flips.push(Flip { from, to, rotation, mask: 0, constant: 0 });
        flips.len() - 1
    });
    &mut flips[index]
}
