//! Rules compiled for packed states.
//!
//! Rules are matched 64 at a time: each nibble of the state looks up the set of rules whose
//! constants agree with it, and the sets are intersected. A move is a few masked rotations, since
//! all the fields that travel the same distance go together.
//!
//! Words are indexed modulo `W`. That changes no index, and spares the bounds check.

use std::collections::BTreeMap;

use crate::{
    layout::{Field, Layout},
    rule::{Rule, Term},
};

const RULES_IN_A_SET: usize = 64;

#[derive(Debug)]
pub(crate) struct Program {
    sets: Vec<RuleSet>,
}

#[derive(Debug)]
struct RuleSet {
    rules: Vec<Compiled>,
    nibbles: Vec<Nibble>,
}

/// Four bits of the state, and for each of their values the rules that accept it.
#[derive(Debug)]
struct Nibble {
    word: usize,
    shift: u32,
    accepting: [u64; 16],
}

#[derive(Debug)]
pub(crate) struct Compiled {
    equal_fields: Vec<(Field, Field)>,
    writes: Vec<Write>,
    choices: Vec<Choice>,
    /// One for each combination of the free choices.
    pub(crate) children: u32,
}

/// Flips `flipped`, and the bits under `mask` in a rotated word of the old state. A field is cleared
/// by flipping it with itself, so writes may come in any order.
#[derive(Debug)]
struct Write {
    from: u8,
    to: u8,
    rotation: u32,
    mask: u64,
    flipped: u64,
}

#[derive(Debug)]
struct Choice {
    size: u32,
    fields: Vec<Field>,
}

impl Program {
    pub(crate) fn new(layout: &Layout, rules: &[Rule]) -> Self {
        Self { sets: rules.chunks(RULES_IN_A_SET).map(|set| RuleSet::new(layout, set)).collect() }
    }

    /// Visits the rules that apply, in order, each with its number.
    #[inline(always)]
    pub(crate) fn each_match<const W: usize>(
        &self,
        state: &[u64; W],
        mut visit: impl FnMut(u32, &Compiled),
    ) {
        for (index, RuleSet { rules, nibbles }) in self.sets.iter().enumerate() {
            let mut matches = u64::MAX >> (RULES_IN_A_SET - rules.len());
            for Nibble { word, shift, accepting } in nibbles {
                matches &= accepting[(state[word % W] >> shift & 15) as usize];
            }
            while matches != 0 {
                let bit = matches.trailing_zeros() as usize;
                matches &= matches - 1;
                if rules[bit].equal_fields.iter().all(|(a, b)| a.get(state) == b.get(state)) {
                    visit((index * RULES_IN_A_SET + bit) as u32, &rules[bit]);
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn first_match<const W: usize>(&self, state: &[u64; W]) -> Option<u32> {
        let mut first = None;
        self.each_match(state, |rule, _| first = first.or(Some(rule)));
        first
    }

    #[inline(always)]
    pub(crate) fn rule(&self, number: u32) -> &Compiled {
        &self.sets[number as usize / RULES_IN_A_SET].rules[number as usize % RULES_IN_A_SET]
    }
}

impl RuleSet {
    fn new(layout: &Layout, rules: &[Rule]) -> Self {
        let mut tables = BTreeMap::new();
        for (bit, rule) in rules.iter().enumerate() {
            for (field, test) in layout.fields.iter().zip(&rule.tests) {
                let Term::Constant(value) = *test else { continue };
                let mask = field.mask();
                let wanted = field.holding(value);
                for shift in (0..u64::BITS).step_by(4).filter(|shift| mask >> shift & 15 != 0) {
                    let table = tables.entry((field.word, shift)).or_insert([u64::MAX; 16]);
                    for (nibble, accepting) in (0..).zip(table) {
                        let differs = (nibble ^ wanted >> shift) & mask >> shift & 15 != 0;
                        *accepting &= !(u64::from(differs) << bit);
                    }
                }
            }
        }
        let nibble = |((word, shift), accepting)| Nibble { word, shift, accepting };
        Self {
            rules: rules.iter().map(|rule| Compiled::new(layout, rule)).collect(),
            nibbles: tables.into_iter().map(nibble).collect(),
        }
    }
}

impl Compiled {
    fn new(layout: &Layout, rule: &Rule) -> Self {
        let field_at = |at: u16| layout.fields[usize::from(at)];
        let mut equal_fields = Vec::new();
        let mut writes = BTreeMap::new();
        let mut choices = BTreeMap::new();
        let mut flip = |to: Field, from: Field, mask, flipped| {
            let rotation = to.shift.wrapping_sub(from.shift) % 64;
            let from = from.word as u8;
            let to = to.word as u8;
            let blank = Write { from, to, rotation, mask: 0, flipped: 0 };
            let write = writes.entry((to, from, rotation)).or_insert(blank);
            write.mask ^= mask;
            write.flipped ^= flipped;
        };
        for (at, (&test, &result)) in (0..).zip(rule.tests.iter().zip(&rule.results)) {
            let field = field_at(at);
            if let Term::Old(other) = test
                && other != at
            {
                equal_fields.push((field, field_at(other)));
            }
            if result == test {
                continue;
            }
            flip(field, field, field.mask(), 0);
            match result {
                Term::Constant(value) => flip(field, field, 0, field.holding(value)),
                Term::Old(source) => flip(field, field_at(source), field.mask(), 0),
                Term::Free(first) => {
                    let size = layout.domains[usize::from(at)].size();
                    choices
                        .entry(first)
                        .or_insert(Choice { size, fields: Vec::new() })
                        .fields
                        .push(field);
                }
            }
        }
        Self {
            equal_fields,
            writes: writes.into_values().collect(),
            choices: choices.into_values().collect(),
            children: layout.combinations(rule.choices()),
        }
    }

    /// The child for one `combination` of the free choices.
    #[inline(always)]
    pub(crate) fn child<const W: usize>(&self, state: &[u64; W], combination: u32) -> [u64; W] {
        let mut child = *state;
        for &Write { from, to, rotation, mask, flipped } in &self.writes {
            let source = state[usize::from(from) % W].rotate_left(rotation);
            child[usize::from(to) % W] ^= source & mask ^ flipped;
        }
        for (choice, value) in self.choices.iter().zip(self.chosen(combination)) {
            choice.fields.iter().for_each(|field| child[field.word % W] |= field.holding(value));
        }
        child
    }

    /// The value of each free choice. The first varies the fastest.
    #[inline(always)]
    pub(crate) fn chosen(&self, mut combination: u32) -> impl Iterator<Item = u16> {
        self.choices.iter().map(move |choice| {
            let value = combination % choice.size;
            combination /= choice.size;
            value as u16
        })
    }

    /// The combination that gave `child`.
    #[inline(always)]
    pub(crate) fn combination<const W: usize>(&self, child: &[u64; W]) -> u32 {
        let choices = self.choices.iter().rev();
        choices.fold(0, |all, choice| all * choice.size + u32::from(choice.fields[0].get(child)))
    }
}
