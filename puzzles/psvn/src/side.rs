//! One side of a rule, or a goal, and the tests and writes that it stands for.

use std::sync::Arc;

use tremaux::plugin::InputError;
use tremaux_rules::{Test, Value, Write};

use crate::{
    domain::Domain,
    tokens::{Token, Tokens},
};

const KEYWORDS: [&str; 5] = ["=>", "LABEL", "COST", "GOAL", "DOMAIN"];
/// Older files write the second.
const STARS: [char; 2] = ['*', '\\'];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pattern {
    Dash,
    Constant(Value),
    /// An index into the rule's variables.
    Variable(usize),
}

#[derive(Clone, Copy)]
struct Item {
    pattern: Pattern,
    is_starred: bool,
}

/// An item for each position.
pub(crate) struct Side(Vec<Item>);

/// A variable belongs to one rule and one domain.
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) domain: Arc<Domain>,
    pub(crate) first_use: Token,
    pub(crate) uses: usize,
    /// The position on the left that gives it its value, unless it is a free choice.
    pub(crate) source: Option<usize>,
    /// Whether a use without a star gives it a value.
    pub(crate) is_bound: bool,
}

/// The tests of a left side or a goal.
#[derive(Default)]
pub(crate) struct Tests {
    pub(crate) plain: Vec<Test>,
    pub(crate) starred: Vec<Test>,
}

impl Side {
    /// Adds its variables to those of the rule. `place` says where it stands, for an error.
    pub(crate) fn read(
        tokens: &mut Tokens<'_>,
        domains: &[Arc<Domain>],
        variables: &mut Vec<Variable>,
        place: &str,
    ) -> Result<Self, InputError> {
        let mut items = Vec::with_capacity(domains.len());
        for (position, domain) in domains.iter().enumerate() {
            if tokens.peek().is_none_or(|token| is_keyword(token, domain)) {
                let count = domains.len();
                let message = format!("expected {count} tokens {place}, found {position}");
                return Err(tokens.error_after(message));
            }
            let token = tokens.take("a token")?;
            let starred =
                token.text.strip_prefix(STARS).filter(|_| domain.value(&token.text).is_none());
            let name = starred.unwrap_or(&token.text);
            let pattern = match domain.value(name) {
                _ if name == "-" => Pattern::Dash,
                Some(value) => Pattern::Constant(value),
                None => Pattern::Variable(note_use(variables, name, domain, &token)),
            };
            items.push(Item { pattern, is_starred: starred.is_some() });
        }
        Ok(Self(items))
    }

    /// Its tokens, without their stars.
    pub(crate) fn text(&self, domains: &[Arc<Domain>], variables: &[Variable]) -> String {
        let token = |(item, domain): (&Item, &Arc<Domain>)| match item.pattern {
            Pattern::Dash => "-".to_owned(),
            Pattern::Constant(value) => domain.name(value),
            Pattern::Variable(index) => variables[index].name.clone(),
        };
        Vec::from_iter(self.0.iter().zip(domains).map(token)).join(" ")
    }

    /// Reads this as a left side or a goal, and binds its variables.
    pub(crate) fn tests(&self, variables: &mut [Variable]) -> Result<Tests, InputError> {
        for (position, item) in self.0.iter().enumerate().filter(|(_, item)| !item.is_starred) {
            if let Pattern::Variable(index) = item.pattern {
                variables[index].source.get_or_insert(position);
                variables[index].is_bound = true;
            }
        }
        let mut tests = Tests::default();
        for (position, item) in self.0.iter().enumerate() {
            let test = match item.pattern {
                Pattern::Dash => continue,
                Pattern::Constant(value) => Test::Is { position, value },
                Pattern::Variable(index) => match variables[index].source {
                    Some(other) if other == position => continue,
                    Some(other) => Test::Equal { position, other },
                    None => return Err(variables[index].unbound_star()),
                },
            };
            if item.is_starred { &mut tests.starred } else { &mut tests.plain }.push(test);
        }
        Ok(tests)
    }

    /// Reads this as the right side that follows `left`.
    pub(crate) fn writes(
        &self,
        left: &Self,
        variables: &mut [Variable],
    ) -> Result<Vec<Write>, InputError> {
        let mut writes = Vec::new();
        for (position, (item, before)) in self.0.iter().zip(&left.0).enumerate() {
            writes.push(match item.pattern {
                Pattern::Dash => continue,
                pattern if pattern == before.pattern => continue,
                Pattern::Constant(value) => Write::Constant { position, value },
                Pattern::Variable(index) => {
                    variables[index].is_bound |= !item.is_starred;
                    match variables[index].source {
                        Some(from) => Write::Copy { position, from },
                        None => Write::Choice { position, choice: index },
                    }
                }
            });
        }
        match variables.iter().find(|variable| !variable.is_bound) {
            Some(variable) => Err(variable.unbound_star()),
            None => Ok(writes),
        }
    }
}

impl Variable {
    fn unbound_star(&self) -> InputError {
        self.first_use.error(format!(
            "nothing gives {} a value, since a star only asserts one; remove the star",
            self.first_use.quoted()
        ))
    }
}

/// The index of the variable that has this name in this domain. It is added if it is new.
fn note_use(variables: &mut Vec<Variable>, name: &str, domain: &Arc<Domain>, at: &Token) -> usize {
    let is_same = |other: &Variable| other.name == name && Arc::ptr_eq(&other.domain, domain);
    let index = variables.iter().position(is_same).unwrap_or_else(|| {
        variables.push(Variable {
            name: name.to_owned(),
            domain: Arc::clone(domain),
            first_use: at.clone(),
            uses: 0,
            source: None,
            is_bound: false,
        });
        variables.len() - 1
    });
    variables[index].uses += 1;
    index
}

/// No variable may have such a name, so that a short rule cannot run on into the next.
pub(crate) fn is_keyword(token: &Token, domain: &Domain) -> bool {
    KEYWORDS.contains(&token.text.as_str()) && domain.value(&token.text).is_none()
}
