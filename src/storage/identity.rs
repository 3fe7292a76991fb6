//! What makes two searches the same search. Checkpoints record it, and peers compare it.

use std::fmt::{Display, Write};

/// The most characters of a value that a message shows.
const SHOWN: usize = 120;

/// Named facts, as lines of printable ASCII: `name: value`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Identity(String);

impl Identity {
    pub(crate) fn with(mut self, name: &str, value: impl Display) -> Self {
        writeln!(self.0, "{name}: {}", value.to_string().escape_default())
            .expect("a string takes any text");
        self
    }

    /// These facts, and then those of `other`.
    #[cfg(feature = "cluster")]
    pub(crate) fn and(self, other: &Self) -> Self {
        Self(self.0 + &other.0)
    }

    /// These facts, but for the one with this name.
    pub(crate) fn without(&self, name: &str) -> Self {
        let others = self.facts().filter(|fact| fact.0 != name);
        Self(others.map(|(name, value)| format!("{name}: {value}\n")).collect())
    }

    /// Reads what [`text`](Self::text) gave, here or elsewhere.
    pub(crate) fn from_text(text: &str) -> Self {
        let is_plain = |c: char| c == '\n' || c == ' ' || c.is_ascii_graphic();
        Self(text.chars().map(|c| if is_plain(c) { c } else { '?' }).collect())
    }

    pub(crate) fn text(&self) -> &str {
        &self.0
    }

    /// The first way in which `other` differs, as a clause about it.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let mut names = self.facts().chain(other.facts()).map(|(name, _)| name);
        let name = names.find(|name| self.value(name) != other.value(name))?;
        Some(format!("its {name} is {}, not {}", other.shown(name), self.shown(name)))
    }

    fn facts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.lines().map(|line| line.split_once(": ").unwrap_or((line, "")))
    }

    fn value(&self, name: &str) -> Option<&str> {
        self.facts().find(|fact| fact.0 == name).map(|fact| fact.1)
    }

    fn shown(&self, name: &str) -> String {
        match self.value(name).map(|value| value.trim_end_matches("\\n").replace("\\n", " / ")) {
            None => "unset".to_owned(),
            Some(value) if value.len() > SHOWN => format!("`{}...`", &value[..SHOWN]),
            Some(value) => format!("`{value}`"),
        }
    }
}
