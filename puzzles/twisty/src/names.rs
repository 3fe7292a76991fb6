//! The names that a definition gives, and the names of their powers: `U`, `U2`, `U'`.

use std::collections::HashMap;

use crate::group::Transform;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Generator,
    /// Turns the whole puzzle. It is never searched, and gives the symmetries.
    Rotation,
    /// Only for reading scrambles.
    Alias,
}

impl Kind {
    /// The format tells a rotation by its name alone.
    pub(crate) fn of(name: &str) -> Self {
        let is_axis = matches!(name.as_bytes(), [b'x'..=b'z'] | [b'x'..=b'z', b'2' | b'\'']);
        let grip = name.strip_suffix('v').filter(|grip| !grip.is_empty());
        let is_grip =
            grip.is_some_and(|it| it.bytes().all(|c| c.is_ascii_uppercase() || c == b'_'));
        if is_axis || is_grip { Self::Rotation } else { Self::Generator }
    }
}

#[derive(Debug)]
pub(crate) struct Named {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) transform: Transform,
    pub(crate) order: usize,
}

impl Named {
    pub(crate) fn power_name(&self, times: usize) -> String {
        let name = &self.name;
        let back = self.order - times;
        let prime = if back < times { "'" } else { "" };
        match times.min(back) {
            1 => format!("{name}{prime}"),
            amount => format!("{name}{amount}{prime}"),
        }
    }
}

/// A name's place in [`Names::all`], and how many times it is repeated, below its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Power {
    pub(crate) of: usize,
    pub(crate) times: usize,
}

/// Longer names are refused, so that trying each beginning of a word is cheap.
pub(crate) const LONGEST_NAME: usize = 40;

#[derive(Debug, Default)]
pub(crate) struct Names {
    pub(crate) all: Vec<Named>,
    places: HashMap<String, usize>,
}

impl Names {
    pub(crate) fn push(&mut self, named: Named) {
        self.places.insert(named.name.clone(), self.all.len());
        self.all.push(named);
    }

    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Named> {
        self.all.iter().filter(move |named| named.kind == kind)
    }

    pub(crate) fn transform(&self, power: Power) -> Transform {
        self.all[power.of].transform.power(power.times as u64)
    }

    /// The power that the whole of `word` spells.
    pub(crate) fn find(&self, word: &str) -> Option<Power> {
        let (of, amount) = split_power(word, |name| self.places.get(name).copied())?;
        Some(Power { of, times: amount.rem_euclid(self.all[of].order as i64) as usize })
    }

    /// The longest power that `text` begins with, and its length.
    pub(crate) fn find_first(&self, text: &str) -> Option<(Power, usize)> {
        let mut lengths = (1..=text.len().min(2 * LONGEST_NAME)).rev();
        lengths.find_map(|length| Some((self.find(text.get(..length)?)?, length)))
    }

    /// Whether moves with no spaces between them, as in `RUR'U'`, can be read in only one way.
    pub(crate) fn need_no_spaces(&self) -> bool {
        let firsts: String = self.all.iter().filter_map(|it| it.name.chars().next()).collect();
        let mut others = self.all.iter().flat_map(|named| named.name.chars().skip(1));
        !firsts.contains(|c: char| c.is_ascii_digit() || c == '\'')
            && !others.any(|c| firsts.contains(c))
    }
}

/// Splits a word such as `U2'` into the longest name that is `known`, and a signed amount.
pub(crate) fn split_power<T>(word: &str, known: impl Fn(&str) -> Option<T>) -> Option<(T, i64)> {
    (1..=word.len().min(LONGEST_NAME)).rev().find_map(|length| {
        let (name, suffix) = word.split_at_checked(length)?;
        let amount = amount(suffix)?;
        Some((known(name)?, amount))
    })
}

/// What a suffix stands for: nothing, `2`, `'`, `2'` or `'2`.
pub(crate) fn amount(suffix: &str) -> Option<i64> {
    let unsigned = suffix.strip_suffix('\'').or_else(|| suffix.strip_prefix('\''));
    let size = match unsigned.unwrap_or(suffix) {
        "" => 1,
        digits if digits.starts_with('+') => return None,
        digits => i64::from(digits.parse::<u32>().ok()?),
    };
    Some(if unsigned.is_some() { -size } else { size })
}
