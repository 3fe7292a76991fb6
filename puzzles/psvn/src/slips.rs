//! In PSVN any token that is not a value is a variable, so a mistyped constant is no error. These are
//! the signs that a variable was not meant.

use std::{collections::HashSet, sync::Arc};

use crate::domain::Domain;

/// The spellings that are compared in one file, which bounds the time that a huge one takes.
const MOST_COMPARISONS: usize = 1_000_000;
/// Any two shorter names are near each other.
const SHORTEST_MISSPELT: usize = 3;
const LONGEST_MISSPELT: usize = 40;

pub(crate) struct Slips {
    /// The values of every named domain.
    names: HashSet<String>,
    comparisons_left: usize,
}

impl Slips {
    pub(crate) fn new<'a>(domains: impl Iterator<Item = &'a Arc<Domain>>) -> Self {
        let names = domains.flat_map(|domain| domain.names()).cloned().collect();
        Self { names, comparisons_left: MOST_COMPARISONS }
    }

    /// What may have been meant by `variable`, which is the only one in its rule if `is_alone`.
    pub(crate) fn hint(
        &mut self,
        variable: &str,
        domain: &Domain,
        is_alone: bool,
    ) -> Option<String> {
        let is_number = variable.parse::<i64>().is_ok();
        let as_digits = variable.replace('O', "0").replace(['I', 'L'], "1");
        if is_number || variable.len() > 1 && self.names.contains(variable) {
            Some(format!("a constant here is {}", domain.legend()))
        } else if !variable.contains(char::is_alphanumeric) {
            Some("a position that does not matter is `-`".to_owned())
        } else if is_alone && domain.value(&as_digits).is_some() {
            Some(format!("did you mean `{as_digits}`?"))
        } else {
            self.nearest(variable, domain).map(|name| format!("did you mean `{name}`?"))
        }
    }

    fn nearest<'a>(&mut self, variable: &str, domain: &'a Domain) -> Option<&'a String> {
        if !(SHORTEST_MISSPELT..=LONGEST_MISSPELT).contains(&variable.len()) {
            return None;
        }
        self.comparisons_left = self.comparisons_left.checked_sub(domain.names().len())?;
        let is_near = |name: &&String| {
            name.len().abs_diff(variable.len()) <= 1 && strsim::osa_distance(name, variable) == 1
        };
        domain.names().iter().find(is_near)
    }
}
