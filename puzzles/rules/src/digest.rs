//! A hash of what rules do. Cached tables are named by it, so it is the same on every platform.

use xxhash_rust::xxh3::Xxh3Default;

use crate::{
    relation::{Operand, Relation},
    rule_set::Description,
    value_set::ValueSet,
};

#[derive(Default)]
pub(crate) struct Digest(Xxh3Default);

impl Digest {
    pub(crate) fn add(&mut self, number: impl Into<u32>) {
        self.0.update(&number.into().to_le_bytes());
    }

    pub(crate) fn add_bits(&mut self, bits: u128) {
        self.0.update(&bits.to_le_bytes());
    }

    /// Adds the length too, so that one list cannot run on into the next.
    pub(crate) fn add_list<T: Copy + Into<u32>>(&mut self, numbers: &[T]) {
        self.add(numbers.len() as u32);
        numbers.iter().for_each(|&number| self.add(number));
    }

    pub(crate) fn add_relations(&mut self, relations: &[Relation]) {
        self.add(relations.len() as u32);
        for relation in relations {
            self.add(relation.terms.len() as u32);
            for term in &relation.terms {
                self.add(term.position);
                self.add(code(term.before));
                self.add(code(term.after));
            }
            for values in &relation.variables {
                match values {
                    ValueSet::Below(size) => self.add(u32::MAX - size),
                    ValueSet::Listed(values) => self.add_list(values),
                }
            }
        }
    }

    pub(crate) fn finish(&self) -> u128 {
        self.0.digest128()
    }
}

impl Description {
    pub(crate) fn digest(&self) -> u128 {
        let mut digest = Digest::default();
        digest.add_list(&self.layout.sizes);
        digest.add_relations(&self.rules);
        digest.add_list(&self.costs);
        digest.add_relations(&self.goals);
        digest.finish()
    }
}

fn code(operand: Operand) -> u32 {
    match operand {
        Operand::Constant(value) => value.into(),
        Operand::Variable(variable) => 1 << 16 | u32::from(variable),
    }
}
