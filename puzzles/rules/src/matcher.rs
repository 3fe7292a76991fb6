//! Finds the rules whose values agree with a state, in their order, without trying each one.
//!
//! A block matches 64 rules at once: each nibble of the state looks up the set of rules that accept
//! it, and the sets are intersected. Where there are many blocks, switches on single positions lead
//! to the few that can match.

use std::{collections::BTreeMap, ops::Range};

use tremaux::{Lease, StopReason, plugin::Budget};

use crate::{
    layout::{Field, Layout},
    relation::Relation,
};

const RULES_IN_A_BLOCK: usize = 64;
/// So few rules are quicker to match in blocks than through a switch.
const FEW_RULES: usize = 2 * RULES_IN_A_BLOCK;
/// A rule that accepts several values of a switch stands in several branches. This bounds the
/// copies of a rule, on average.
const MOST_COPIES: usize = 16;
/// The node after the last.
const END: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(crate) struct Matcher {
    first: u32,
    nodes: Vec<Node>,
    /// For each switch, the next node for each value.
    branches: Vec<u32>,
    nibbles: Vec<Nibble>,
    /// For each block, the numbers of its rules.
    rules: Vec<u32>,
}

#[derive(Debug)]
enum Node {
    Switch { field: Field, branches: u32 },
    Block { all: u64, rules: u32, nibbles: Range<u32>, next: u32 },
}

/// Four bits of the state, and for each of their values the rules that accept it.
#[derive(Debug)]
struct Nibble {
    word: u32,
    shift: u32,
    accepting: [u64; 16],
}

struct Builder<'a> {
    layout: &'a Layout,
    relations: &'a [Relation],
    budget: &'a Budget,
    lease: &'a mut Lease,
    matcher: Matcher,
    /// The positions that the switches above have settled.
    settled: Vec<usize>,
}

/// A position to switch on.
struct Switch {
    position: usize,
    /// The rules in all of its branches together.
    entries: usize,
}

impl Matcher {
    pub(crate) fn new(
        layout: &Layout,
        relations: &[Relation],
        budget: &Budget,
        lease: &mut Lease,
    ) -> Result<Self, StopReason> {
        let matcher = Self::default();
        let mut builder =
            Builder { layout, relations, budget, lease, matcher, settled: Vec::new() };
        let all = Vec::from_iter(0..relations.len() as u32);
        let first = builder.add(&all, all.len() * MOST_COPIES, END)?;
        Ok(Self { first, ..builder.matcher })
    }

    /// Whether a set of values for `field` is matched exactly. A constant always is.
    pub(crate) fn is_exact(field: Field) -> bool {
        field.shift % 4 + field.width <= 4
    }

    /// Visits each rule that applies. It may visit others too, if they test for equality or for
    /// a set that is not matched [exactly](Self::is_exact).
    #[inline(always)]
    pub(crate) fn each<const W: usize>(&self, state: &[u64; W], mut visit: impl FnMut(u32)) {
        let mut at = self.first;
        while let Some(node) = self.nodes.get(at as usize) {
            match *node {
                Node::Switch { field, branches } => {
                    at = self.branches[branches as usize + usize::from(field.get(state))];
                }
                Node::Block { all, rules, ref nibbles, next } => {
                    let mut matches = all;
                    for nibble in &self.nibbles[nibbles.start as usize..nibbles.end as usize] {
                        let bits = state[nibble.word as usize % W] >> nibble.shift & 15;
                        matches &= nibble.accepting[bits as usize];
                    }
                    while matches != 0 {
                        visit(self.rules[(rules + matches.trailing_zeros()) as usize]);
                        matches &= matches - 1;
                    }
                    at = next;
                }
            }
        }
    }
}

impl Builder<'_> {
    /// Adds nodes that match `rules` and go on to `next`, and returns the first. The blocks among
    /// them may hold `room` rules in all.
    fn add(&mut self, rules: &[u32], room: usize, next: u32) -> Result<u32, StopReason> {
        if rules.len() <= FEW_RULES {
            let mut blocks = rules.chunks(RULES_IN_A_BLOCK).rev();
            return blocks.try_fold(next, |next, block| self.add_block(block, next));
        }
        self.budget.check()?;
        if let Some(switch) = self.best_switch(rules, room) {
            return self.add_switch(rules, &switch, room, next);
        }
        // Neighbouring rules tend to test the same positions, so each half may have a switch.
        let (early, late) = rules.split_at((rules.len() / 2).next_multiple_of(RULES_IN_A_BLOCK));
        let share = |half: &[u32]| room / rules.len() * half.len();
        let next = self.add(late, share(late), next)?;
        self.add(early, share(early), next)
    }

    /// The switch that leaves the fewest rules in a branch, if that is at most half of them.
    fn best_switch(&self, rules: &[u32], room: usize) -> Option<Switch> {
        let sizes = &self.layout.sizes;
        let mut entries = Vec::from_iter(sizes.iter().map(|&size| size as usize * rules.len()));
        for relation in rules.iter().map(|&rule| &self.relations[rule as usize]) {
            for term in &relation.terms {
                let refused = sizes[term.position()] - relation.count(term.before);
                entries[term.position()] -= refused as usize;
            }
        }
        let size = |switch: &Switch| sizes[switch.position] as usize;
        let branch = |switch: &Switch| switch.entries / size(switch);
        (entries.into_iter().enumerate())
            .map(|(position, entries)| Switch { position, entries })
            .filter(|switch| !self.settled.contains(&switch.position))
            .filter(|switch| switch.entries + size(switch) <= room)
            .filter(|switch| branch(switch) <= rules.len() / 2)
            .min_by_key(branch)
    }

    fn add_switch(
        &mut self,
        rules: &[u32],
        switch: &Switch,
        room: usize,
        next: u32,
    ) -> Result<u32, StopReason> {
        let size = self.layout.sizes[switch.position] as usize;
        let mut scratch = self.budget.lease();
        scratch.grow(size * size_of::<Vec<u32>>() + 2 * switch.entries * size_of::<u32>())?;
        let mut by_value = vec![Vec::new(); size];
        for &rule in rules {
            let relation = &self.relations[rule as usize];
            match relation.term_at(switch.position) {
                Some(term) => {
                    relation.values(term.before).for_each(|it| by_value[usize::from(it)].push(rule))
                }
                None => by_value.iter_mut().for_each(|branch| branch.push(rule)),
            }
        }
        let copies = room / switch.entries.max(1);
        self.settled.push(switch.position);
        let add = |branch: &Vec<u32>| self.add(branch, branch.len() * copies, next);
        let firsts: Vec<u32> = by_value.iter().map(add).collect::<Result<_, _>>()?;
        self.settled.pop();
        let branches = self.matcher.branches.len() as u32;
        for first in firsts {
            self.lease.push(&mut self.matcher.branches, first)?;
        }
        self.push(Node::Switch { field: self.layout.fields[switch.position], branches })
    }

    fn add_block(&mut self, rules: &[u32], next: u32) -> Result<u32, StopReason> {
        let mut tables = BTreeMap::new();
        for (bit, &rule) in rules.iter().enumerate() {
            let relation = &self.relations[rule as usize];
            for term in &relation.terms {
                let position = term.position();
                let is_tested = relation.count(term.before) < self.layout.sizes[position];
                if !is_tested || self.settled.contains(&position) {
                    continue;
                }
                let field = self.layout.fields[position];
                for shift in (field.shift / 4 * 4..field.shift + field.width).step_by(4) {
                    let mask = field.mask() >> shift & 15;
                    let mut is_wanted = [false; 16];
                    for value in relation.values(term.before) {
                        is_wanted[(field.holding(value) >> shift & 15) as usize] = true;
                    }
                    let table = tables.entry((field.word, shift)).or_insert([u64::MAX; 16]);
                    for (bits, accepting) in table.iter_mut().enumerate() {
                        *accepting &= !(u64::from(!is_wanted[bits & mask as usize]) << bit);
                    }
                }
            }
        }
        let first_nibble = self.matcher.nibbles.len() as u32;
        for ((word, shift), accepting) in tables {
            let nibble = Nibble { word: word.into(), shift: shift.into(), accepting };
            self.lease.push(&mut self.matcher.nibbles, nibble)?;
        }
        let first_rule = self.matcher.rules.len() as u32;
        for &rule in rules {
            self.lease.push(&mut self.matcher.rules, rule)?;
        }
        self.push(Node::Block {
            all: u64::MAX >> (RULES_IN_A_BLOCK - rules.len()),
            rules: first_rule,
            nibbles: first_nibble..self.matcher.nibbles.len() as u32,
            next,
        })
    }

    fn push(&mut self, node: Node) -> Result<u32, StopReason> {
        self.lease.push(&mut self.matcher.nodes, node)?;
        Ok(self.matcher.nodes.len() as u32 - 1)
    }
}
