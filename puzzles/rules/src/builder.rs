//! Collects a rule set, and refuses one that is invalid or past a limit.

use tremaux::{
    Lease,
    plugin::{Budget, InputError},
};

use crate::{
    layout::{Layout, MOST_WORDS},
    program::Program,
    relation::{Relation, mentioned},
    rule::{Rule, Test, Value, Write},
    rule_set::{Description, RuleSet},
};

/// The most positions in a state. They must also fit in 32 words of 64 bits.
pub const MOST_POSITIONS: u32 = 64 * MOST_WORDS as u32;
/// The most values in a position's domain.
pub const MOST_VALUES: u32 = 1 << 16;
/// The most rules, once their free choices are expanded. It is also the most goals.
pub const MOST_EXPANDED: u32 = 1_000_000;

/// Makes a [`RuleSet`]. The crate's documentation has an example.
#[derive(Debug)]
pub struct RuleSetBuilder {
    description: Description,
    /// The rules so far, with their free choices expanded.
    expanded: u32,
    may_be_undirected: bool,
    faults: Vec<Relation>,
    budget: Budget,
    lease: Lease,
}

impl RuleSetBuilder {
    /// A rule set with no positions yet. It counts against `budget` for as long as it lives.
    #[must_use]
    pub fn new(budget: &Budget) -> Self {
        Self {
            description: Description::default(),
            expanded: 0,
            may_be_undirected: true,
            faults: Vec::new(),
            budget: budget.clone(),
            lease: budget.lease(),
        }
    }

    /// Adds a position that holds the values below `size`, and returns its number.
    ///
    /// # Errors
    /// If `size` is 0 or over [`MOST_VALUES`], or the state would be too large.
    pub fn add_position(&mut self, size: u32) -> Result<usize, InputError> {
        let layout = &mut self.description.layout;
        if !(1..=MOST_VALUES).contains(&size) {
            return Err(InputError::new(format!("a domain has from 1 to {MOST_VALUES} values")));
        }
        if usize::from(layout.next_field(size).word) >= MOST_WORDS {
            let cause = format!("a state may take at most {MOST_WORDS} words of 64 bits");
            return Err(InputError::new(cause));
        }
        layout.push(size);
        Ok(layout.sizes.len() - 1)
    }

    /// Adds a rule, and returns its number. Moves are tried in this order.
    ///
    /// # Errors
    /// If it names a position or a value that does not exist, writes a position twice, or passes
    /// [`MOST_EXPANDED`] or the budget.
    pub fn add_rule(&mut self, rule: &Rule) -> Result<usize, InputError> {
        let relation = self.relation(&rule.tests, &rule.writes)?;
        let expanded = self.expanded.saturating_add(relation.children());
        if expanded > MOST_EXPANDED {
            return Err(InputError::new(match relation.children() {
                1 => format!("there may be at most {MOST_EXPANDED} rules"),
                _ => format!("free choices may expand to at most {MOST_EXPANDED} rules"),
            }));
        }
        self.expanded = expanded;
        self.lease.push(&mut self.description.rules, relation)?;
        self.lease.push(&mut self.description.costs, rule.cost)?;
        Ok(self.description.rules.len() - 1)
    }

    /// Adds a goal. A state is solved if it passes all the tests of any one goal.
    ///
    /// # Errors
    /// As for [`add_rule`](Self::add_rule).
    pub fn add_goal(&mut self, tests: &[Test]) -> Result<(), InputError> {
        if self.description.goals.len() == MOST_EXPANDED as usize {
            return Err(InputError::new(format!("there may be at most {MOST_EXPANDED} goals")));
        }
        let goal = self.relation(tests, &[])?;
        Ok(self.lease.push(&mut self.description.goals, goal)?)
    }

    /// Marks the states that pass all of `tests` as ones where the front end's own rules fail. A
    /// search that expands one ends with [its error](crate::Frontend::fault).
    ///
    /// # Errors
    /// As for [`add_rule`](Self::add_rule).
    pub fn add_fault(&mut self, tests: &[Test]) -> Result<(), InputError> {
        let fault = self.relation(tests, &[])?;
        Ok(self.lease.push(&mut self.faults, fault)?)
    }

    /// Makes a census keep every layer, even if each rule has a reverse. A census's checkpoint
    /// records which layers it keeps, so this is for a front end that must resume such a one.
    pub fn treat_as_directed(&mut self) {
        self.may_be_undirected = false;
    }

    /// Compiles the rules.
    ///
    /// # Errors
    /// If that passes the budget.
    pub fn build(self) -> Result<RuleSet, InputError> {
        let mut rules = RuleSet::new(self.description, &self.budget, self.lease)?;
        rules.is_undirected &= self.may_be_undirected;
        if !self.faults.is_empty() {
            let layout = &rules.description.layout;
            rules.faults = Some(Program::new(layout, &self.faults, &self.budget)?);
        }
        Ok(rules)
    }

    fn relation(&mut self, tests: &[Test], writes: &[Write]) -> Result<Relation, InputError> {
        self.budget.check()?;
        let layout = &self.description.layout;
        validate(layout, tests, writes).map_err(InputError::new)?;
        let relation = Relation::new(&layout.sizes, tests, writes);
        self.lease.grow(relation.heap_bytes())?;
        Ok(relation)
    }
}

fn validate(layout: &Layout, tests: &[Test], writes: &[Write]) -> Result<(), String> {
    if let Some(position) = mentioned(tests, writes).pop().filter(|&it| it >= layout.sizes.len()) {
        return Err(format!("there is no position {position}"));
    }
    let in_domain = |position: usize, value: Value| match layout.sizes[position] > value.into() {
        true => Ok(()),
        false => Err(format!("position {position} cannot hold the value {value}")),
    };
    for test in tests {
        match *test {
            Test::Is { position, value } => in_domain(position, value)?,
            Test::OneOf { position, ref values } => {
                values.iter().try_for_each(|&value| in_domain(position, value))?;
            }
            Test::Equal { .. } => {}
        }
    }
    for write in writes {
        if let Write::Constant { position, value } = *write {
            in_domain(position, value)?;
        }
    }
    let mut written = Vec::from_iter(writes.iter().map(|write| write.position()));
    written.sort_unstable();
    match written.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(format!("a rule writes position {} twice", pair[0])),
        None => Ok(()),
    }
}
