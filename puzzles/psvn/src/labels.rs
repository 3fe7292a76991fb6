//! The names of moves.

use std::collections::{HashMap, HashSet};

use tremaux::{StopReason, plugin::Budget};

#[derive(Debug)]
pub(crate) struct Label {
    /// As the file gives it, in upper case, or `rule_3` for a third rule that has none.
    pub(crate) text: Box<str>,
    /// Tells apart the rules that share a text.
    pub(crate) number: Option<u32>,
    /// The position that each free choice is first written to.
    pub(crate) choices: Box<[usize]>,
}

impl Label {
    pub(crate) fn unique_text(&self) -> String {
        match self.number {
            Some(number) => format!("{}.{number}", self.text),
            None => self.text.to_string(),
        }
    }
}

/// Rules that share a label become `LABEL.1`, `LABEL.2` and so on, passing over names in use.
pub(crate) fn number_repeats(labels: &mut [Label], budget: &Budget) -> Result<(), StopReason> {
    const BYTES_PER_LABEL: usize = 80;
    let mut scratch = budget.lease();
    scratch.grow(labels.len() * BYTES_PER_LABEL)?;
    let mut taken = HashSet::new();
    let repeated = labels.iter().filter(|label| !taken.insert(&*label.text));
    let mut counts: HashMap<&str, u32> = repeated.map(|label| (&*label.text, 0)).collect();
    let number = |label: &Label| {
        let count = counts.get_mut(&*label.text)?;
        *count += 1;
        while taken.contains(format!("{}.{count}", label.text).as_str()) {
            *count += 1;
        }
        Some(*count)
    };
    let numbers = Vec::from_iter(labels.iter().map(number));
    for (label, number) in labels.iter_mut().zip(numbers) {
        label.number = number;
    }
    Ok(())
}
