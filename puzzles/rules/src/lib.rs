//! Puzzles as rules over a vector of values. A rule tests some positions and writes others.
//!
//! Unlike code, rules can be read. So a [`RuleSet`] is compiled for packed states and run backward,
//! and a heuristic, move pruning and a default strategy are derived from it, as `docs/rules.md`
//! describes. [`instance`] makes one ready for every strategy and command.
//!
//! ```
//! use std::sync::Arc;
//!
//! use tremaux::plugin::{Budget, Request};
//! use tremaux_rules::{Frontend, Rule, RuleSetBuilder, Step, Test, Value, Write};
//!
//! /// Sort four cards by swapping neighbours.
//! struct Cards;
//!
//! impl Frontend for Cards {
//!     fn move_text(&self, step: &Step) -> String {
//!         format!("swap{}", step.rule + 1)
//!     }
//!
//!     fn state_text(&self, state: &[Value]) -> String {
//!         format!("{state:?}")
//!     }
//! }
//!
//! let mut builder = RuleSetBuilder::new(&Budget::default());
//! let mut sorted = Vec::new();
//! for value in 0..4 {
//!     let position = builder.add_position(4)?;
//!     sorted.push(Test::Is { position, value });
//! }
//! builder.add_goal(&sorted)?;
//! for left in 0..3 {
//!     let writes = vec![
//!         Write::Copy { position: left, from: left + 1 },
//!         Write::Copy { position: left + 1, from: left },
//!     ];
//!     builder.add_rule(&Rule { tests: Vec::new(), writes, cost: 1 })?;
//! }
//! let rules = Arc::new(builder.build()?);
//!
//! let instance = tremaux_rules::instance(rules, &[1, 2, 0, 3], Arc::new(Cards));
//! assert_eq!(instance.solve(&Request::new())?.moves().unwrap(), ["swap2", "swap1"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The tests of the tables share a module with those of the public API.
#[cfg(test)]
extern crate self as tremaux_rules;

mod builder;
mod digest;
mod frontend;
mod instance;
mod layout;
mod matcher;
mod pdb;
mod program;
mod pruning;
mod relation;
mod rule;
mod rule_set;
mod space;
mod strategy;
mod value_set;

pub use self::{
    builder::{MOST_EXPANDED, MOST_POSITIONS, MOST_VALUES, RuleSetBuilder},
    frontend::Frontend,
    instance::instance,
    rule::{Rule, Step, Test, Value, Write},
    rule_set::RuleSet,
};
