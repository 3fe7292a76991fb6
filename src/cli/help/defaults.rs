//! A puzzle's default strategy and heuristic in words, as its examples have them.

use indexmap::{IndexMap, IndexSet};

use super::samples::Samples;
use crate::plugin::menu::{Menu, NO_HEURISTIC};

pub(super) fn strategy(samples: &Samples<'_>) -> String {
    let may_vary = samples.any(|menu| menu.preferred().is_some());
    in_words(samples, may_vary, |menu| menu.strategies()[0].info.name)
}

pub(super) fn heuristic(samples: &Samples<'_>) -> String {
    let may_vary = samples
        .any(|menu| menu.preferred_heuristic().is_some() || menu.consistent_heuristic.is_some());
    in_words(samples, may_vary, |menu| menu.heuristics().first().copied().unwrap_or(NO_HEURISTIC))
}

/// The default of `count`.
pub(super) fn counting_heuristic(samples: &Samples<'_>) -> String {
    let may_vary = samples.any(|menu| menu.preferred_heuristic().is_some());
    in_words(samples, may_vary, |menu| menu.counting_heuristic().unwrap_or(NO_HEURISTIC))
}

/// Such as `octile; manhattan with --directions 4`. A default that a puzzle names for each instance
/// `may_vary` in ways that the examples do not show, so it is claimed only for them.
fn in_words(
    samples: &Samples<'_>,
    may_vary: bool,
    default_of: impl Fn(&Menu) -> &'static str,
) -> String {
    let mut usual = IndexSet::new();
    let mut exceptions = IndexMap::<_, Vec<_>>::new();
    for sample in samples.all() {
        let name = default_of(&sample.instance.menu);
        match &sample.setting {
            None => {
                usual.insert(name);
            }
            Some(setting) if !usual.contains(name) => {
                exceptions.entry(name).or_default().push(setting.as_str());
            }
            Some(_) => {}
        }
    }
    let scope = if may_vary || usual.len() > 1 { " for the examples" } else { "" };
    let mut parts = Vec::new();
    if !usual.is_empty() {
        parts.push(Vec::from_iter(usual).join(" or ") + scope);
    }
    for (name, settings) in exceptions {
        parts.push(format!("{name} with {}", settings.join(" or ")));
    }
    parts.join("; ")
}
