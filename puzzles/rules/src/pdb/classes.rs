//! Finds the sets of positions whose values the rules only rearrange, such as the cells of a board
//! of tiles. The values there are pieces, which move and never change.

use crate::{
    relation::{Operand, Relation, Term},
    rule_set::Description,
};

/// Each such set of positions, in rising order. Every position in one is changed by some rule.
pub(super) fn conserved(description: &Description) -> Vec<Vec<usize>> {
    let sizes = &description.layout.sizes;
    let rules = || description.rules.iter().filter(|rule| rule.is_possible());
    // Equal constants in domains of different sizes are alike only by chance.
    let piece = |operand, term: Term| match operand {
        Operand::Constant(value) => (sizes[term.position()], value),
        Operand::Variable(variable) => (0, variable),
    };

    let mut sets = DisjointSets::new(sizes.len());
    let mut is_conserved = vec![false; sizes.len()];
    for rule in rules() {
        let mut ends = Vec::new();
        for term in changed(rule) {
            is_conserved[term.position()] = true;
            ends.extend([term.before, term.after].map(|it| (piece(it, term), term.position())));
        }
        ends.sort_unstable();
        for pair in ends.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            sets.join(pair[0].1, pair[1].1);
        }
    }
    for rule in rules() {
        let mut balance = Vec::new();
        for term in changed(rule) {
            let set = sets.find(term.position());
            balance.push((piece(term.before, term), set, -1));
            balance.push((piece(term.after, term), set, 1));
        }
        balance.sort_unstable();
        for uses in balance.chunk_by(|one, other| one.0 == other.0) {
            is_conserved[uses[0].1] &= uses.iter().map(|it| it.2).sum::<i32>() == 0;
        }
    }

    let mut classes = vec![Vec::new(); sizes.len()];
    for position in 0..sizes.len() {
        let set = sets.find(position);
        if is_conserved[set] {
            classes[set].push(position);
        }
    }
    classes.retain(|class| !class.is_empty());
    classes
}

pub(super) fn changed(rule: &Relation) -> impl Iterator<Item = Term> {
    rule.terms.iter().copied().filter(|term| term.changes())
}

/// A union-find structure, in which the least member names its set.
struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    fn new(members: usize) -> Self {
        Self { parents: (0..members).collect() }
    }

    fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    fn join(&mut self, one: usize, other: usize) {
        let roots = [self.find(one), self.find(other)];
        self.parents[roots[0].max(roots[1])] = roots[0].min(roots[1]);
    }
}
