//! A `.psvn` file once it is read: its rule set, and the names of its values and moves.

use std::{collections::HashSet, sync::Arc};

use tremaux::plugin::{self, DefinitionFile, InputError, Options, Syntax};
use tremaux_rules::{RuleSet, Value};

use crate::{domain::Domain, labels::Label, read, stars::Assertion, tokens};

#[derive(Debug)]
pub(crate) struct Definition {
    pub(crate) rules: Arc<RuleSet>,
    /// One for each position.
    pub(crate) domains: Vec<Arc<Domain>>,
    /// One for each rule.
    pub(crate) labels: Vec<Label>,
    /// One for each rule or goal that has a star.
    pub(crate) assertions: Vec<Assertion>,
    /// Of a state in the input.
    pub(crate) syntax: Syntax,
    /// Its goals, as a sentence.
    pub(crate) summary: Option<String>,
    /// Of what the file says.
    pub(crate) digest: u64,
}

impl plugin::Definition for Definition {
    const OPTION: &str = "rules";
    const EXTENSIONS: &[&str] = &["psvn"];
    const BUILT_IN: &[(&str, &str)] = &[("wheels", include_str!("wheels.psvn"))];

    fn read(file: &DefinitionFile<'_>, _: &Options) -> Result<Self, InputError> {
        read::read(file)
    }

    fn comment(line: &str) -> Option<usize> {
        tokens::comment(line)
    }

    fn summary(&self) -> Option<String> {
        self.summary.clone()
    }

    /// States a few moves from a goal, or with no goal the state of first values.
    fn examples(&self) -> Vec<String> {
        // Multiples of a prime do for a choice that need only vary.
        let mut counter = 0;
        let mut below = |bound: usize| {
            counter += 7919;
            counter % bound.max(1)
        };
        let first_values = || vec![0; self.domains.len()];
        let states =
            [3, 4].map(|moves| self.rules.scramble(moves, &mut below).unwrap_or_else(first_values));
        let mut examples = Vec::from(states.map(|state| self.names(&state).join(" ")));
        examples.dedup();
        examples
    }
}

impl Definition {
    pub(crate) fn names(&self, state: &[Value]) -> Vec<String> {
        self.domains.iter().zip(state).map(|(domain, &value)| domain.name(value)).collect()
    }
}

/// The fewer the characters that values are made of, the more can be titles and separators.
pub(crate) fn syntax(domains: &[Arc<Domain>]) -> Syntax {
    let mut seen = HashSet::new();
    let domains = domains.iter().filter(|domain| seen.insert(Arc::as_ptr(domain)));
    let characters: HashSet<_> =
        domains.flat_map(|it| it.names()).flat_map(|it| it.chars()).collect();
    if characters.iter().all(char::is_ascii_digit) {
        Syntax::NUMBERS
    } else if characters.iter().all(|&c| c.is_alphanumeric() || "_-.+<>".contains(c)) {
        Syntax::TEXT
    } else {
        Syntax::RAW
    }
}
