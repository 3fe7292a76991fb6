//! In PSVN any token that is not a value is a variable, so a mistyped value would quietly make
//! another puzzle. A variable that looks like such a slip is refused.

use std::{collections::HashSet, sync::Arc};

use tremaux::plugin::InputError;

use crate::{domain::Domain, side::Variable};

/// Any two shorter names are near each other.
const SHORTEST_WORD: usize = 3;
/// Words that plainly stand for any value.
const WILDCARDS: [&str; 2] = ["ANY", "FREE"];

pub(crate) struct Slips {
    /// The named domains.
    domains: Vec<Arc<Domain>>,
    /// The variables whose spelling has passed, each with its domain.
    passed: HashSet<(String, *const Domain)>,
}

impl Slips {
    pub(crate) fn new(domains: Vec<Arc<Domain>>) -> Self {
        Self { domains, passed: HashSet::new() }
    }

    /// Refuses a rule or a goal with these variables, if one of them looks like a slip.
    pub(crate) fn refuse(&mut self, variables: &[Variable]) -> Result<(), InputError> {
        for variable in variables {
            if let Some(fault) = self.misspelling(variable).or_else(|| misuse(variable, variables))
            {
                let token = &variable.first_use;
                return Err(token.error(format!("{} {fault}", token.quoted())));
            }
        }
        Ok(())
    }

    fn misspelling(&mut self, variable: &Variable) -> Option<String> {
        /// Bounds the memory, in a file with very many names.
        const MOST_REMEMBERED: usize = 4096;
        let Variable { name, domain, .. } = variable;
        let key = (name.clone(), Arc::as_ptr(domain));
        if self.passed.contains(&key) {
            return None;
        }
        let is_foreign = || self.domains.iter().any(|other| other.value(name).is_some());
        if name.parse::<f64>().is_ok() && !is_identifier(name) || name.len() > 1 && is_foreign() {
            return Some(format!("is no value of this position; write {}", domain.legend()));
        }
        if !name.contains(char::is_alphanumeric) {
            return Some("is no value; write `-` for a position that does not matter".to_owned());
        }
        if !is_identifier(name) {
            return Some(format!(
                "is neither a value nor a variable; PSVN has no arithmetic, ranges or negation, \
                 so write a rule for each case, with {}",
                domain.legend()
            ));
        }
        if let Some(value) = nearest(name, domain) {
            return Some(did_you_mean(value));
        }
        if self.passed.len() < MOST_REMEMBERED {
            self.passed.insert(key);
        }
        None
    }
}

/// What is suspect in the way that a well-spelt variable is used among `all` those of its rule.
fn misuse(variable: &Variable, all: &[Variable]) -> Option<String> {
    let Variable { name, domain, .. } = variable;
    let as_digits = name.replace('O', "0").replace(['I', 'L'], "1");
    if all.len() == 1 && domain.value(&as_digits).is_some() {
        return Some(did_you_mean(&as_digits));
    }
    if variable.uses > 1 && variable.source.is_some() || WILDCARDS.contains(&name.as_str()) {
        return None;
    }
    if all.iter().any(|other| other.name == *name && !Arc::ptr_eq(&other.domain, domain)) {
        return Some(
            "stands in two domains, and no value passes between them; \
             give the positions one domain, or use two names"
                .to_owned(),
        );
    }
    let is_word = |name: &str| name.len() >= SHORTEST_WORD && name.chars().all(char::is_alphabetic);
    let is_among_words = is_word(name) && domain.names().iter().any(|value| is_word(value));
    (variable.uses == 1 && is_among_words).then(|| {
        format!("is no value of this position; write {}, or `X` for any value", domain.legend())
    })
}

fn did_you_mean(value: &str) -> String {
    format!("is no value; write `{value}`, or for a variable a name such as `X`")
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphabetic() || first == '_' || first == '?')
        && name.chars().skip(1).all(|letter| letter.is_alphanumeric() || "_'".contains(letter))
}

/// A value that is one slip of the fingers from `name`.
fn nearest<'a>(name: &str, domain: &'a Domain) -> Option<&'a String> {
    /// A comparison takes the product of the lengths.
    const LONGEST_WORD: usize = 40;
    let is_near = |value: &&String| {
        value.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(value, name) == 1
    };
    let is_word = (SHORTEST_WORD..=LONGEST_WORD).contains(&name.len());
    is_word.then(|| domain.names().iter().find(is_near)).flatten()
}
