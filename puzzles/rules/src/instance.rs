//! From a rule set and a start to an instance of a plugin.

use std::sync::Arc;

use tremaux::{Key, UnitCost, plugin::Instance};

use crate::{
    frontend::Frontend,
    layout::MOST_WORDS,
    rule::Value,
    rule_set::RuleSet,
    space::{RuleCost, Space},
};

/// With more goals than this, a search is not begun from them unless that is asked for.
const FEW_GOALS: u32 = 10_000;

/// The puzzle of reaching a goal of `rules` from `start`, with every strategy that the rules allow.
///
/// # Panics
/// Unless `start` has a value for each position, within its domain.
#[must_use]
pub fn instance(rules: Arc<RuleSet>, start: &[Value], frontend: Arc<dyn Frontend>) -> Instance {
    let sizes = rules.sizes();
    let fits = start.iter().zip(sizes).all(|(&value, &size)| u32::from(value) < size);
    assert!(fits && start.len() == sizes.len(), "{start:?} is no state of the sizes {sizes:?}");
    // Each line here is another copy of every strategy, so there are few. Checkpoints hold the
    // width of a state, so a rule set must keep the one that it has.
    match (rules.description.layout.words(), rules.has_costs) {
        (..=1, false) => register(Space::<1, UnitCost>::new(rules, start, frontend)),
        (..=4, false) => register(Space::<4, UnitCost>::new(rules, start, frontend)),
        (..=4, true) => register(Space::<4, u64>::new(rules, start, frontend)),
        (_, false) => register(Space::<MOST_WORDS, UnitCost>::new(rules, start, frontend)),
        (_, true) => register(Space::<MOST_WORDS, u64>::new(rules, start, frontend)),
    }
}

fn register<const W: usize, C: RuleCost>(space: Space<W, C>) -> Instance
where
    [u64; W]: Key,
{
    let rules = &space.rules;
    let can_go_backward = rules.backward.is_some();
    let best = match (can_go_backward && rules.goal_states <= FEW_GOALS, rules.has_costs) {
        (true, _) => "bidirectional",
        (_, true) => "dijkstra",
        _ => "bfs",
    };
    let instance = Instance::packed(space).prefer(best);
    if can_go_backward { instance.backward().build() } else { instance.build() }
}
