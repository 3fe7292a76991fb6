//! A strategy, with all that is chosen for it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Number;

/// A value for each parameter of a strategy, given or not.
pub(super) type Parameters = BTreeMap<String, Number>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Contender {
    pub(super) strategy: String,
    /// If `None`, a strategy that needs one gets each instance's default.
    pub(super) heuristic: Option<String>,
    pub(super) parameters: Parameters,
    pub(super) threads: usize,
    /// What tables and charts call it.
    #[serde(skip)]
    pub(super) name: String,
}

impl Contender {
    pub(super) fn named(self, with_threads: bool) -> Self {
        let parts = [
            Some(self.strategy.clone()),
            self.heuristic.clone(),
            Some(parameters_text(&self.parameters)).filter(|text| !text.is_empty()),
            with_threads.then(|| format!("×{}", self.threads)),
        ];
        Self { name: parts.into_iter().flatten().collect::<Vec<_>>().join(" "), ..self }
    }
}

/// A finite value. A whole one is written as such, so that each value has one spelling.
pub(super) fn number(value: f64) -> Number {
    match value as i64 {
        whole if whole as f64 == value && whole < i64::MAX => whole.into(),
        _ => Number::from_f64(value).expect("a parameter's range is finite"),
    }
}

/// `weight=2 width=100`.
pub(super) fn parameters_text(parameters: &Parameters) -> String {
    parameters.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}
