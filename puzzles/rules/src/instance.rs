//! From a rule set and a start to an instance of a plugin.

use std::sync::Arc;

use tremaux::{Key, StateSpace, StopReason, UnitCost, heuristic::Tables, plugin::Instance};

use crate::{
    frontend::Frontend,
    layout::MOST_WORDS,
    pdb::{Abstraction, Pdb},
    pruning::{self, Sequences},
    rule::Value,
    rule_set::RuleSet,
    space::{RuleCost, Space},
    strategy,
};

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
    let can_go_backward = space.rules.backward.is_some();
    let is_learnable = pruning::is_learnable(&space.rules);
    let has_perimeter = can_go_backward && !space.rules.has_costs;
    let probed = space.clone();
    // This looks at thousands of states, which a named strategy has no use for.
    let choose = move || {
        let choice = strategy::choose(&probed);
        (choice.strategy, (has_perimeter && !choice.tables_help).then_some("perimeter"))
    };
    let mut instance = Instance::packed(space)
        .heuristic("pdb", |space, tables| space.abstraction().heuristic(tables))
        .prefer_consistent("pdb")
        .prefer_lazily(choose);
    if is_learnable {
        instance = instance.automaton(|space, tables| tables.automaton(&Sequences(&space.rules)));
    }
    if !can_go_backward {
        return instance.build();
    }
    instance.backward().heuristic_to_start(heuristic_to_start).build()
}

/// The tables of the reversed rules, whose goal is the start.
fn heuristic_to_start<const W: usize, C: RuleCost>(
    space: &Space<W, C>,
    tables: &Tables,
) -> Result<Pdb, StopReason> {
    let start = space.values(&space.start());
    let reversed = Arc::new(space.rules.reversed(&start, &tables.budget())?);
    Abstraction::new(&reversed, &start).heuristic(tables)
}
