//! Matchsticks: two sides of sticks change places across one gap, and never move backward.

mod draw;
mod rules;
mod text;

use tremaux::plugin::{HelpDetails, Input, InputError, Instance, Options, Puzzle};

pub use self::rules::{Hop, Matchsticks, Row};

/// The `matchsticks` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "matchsticks"
    }

    fn summary(&self) -> &'static str {
        "Swap two rows of sticks across one gap, by slides and jumps"
    }

    fn help(&self) -> &'static str {
        "An instance is the total number of sticks: even, from 02 to 98. A move such as 02To03 \
         slides or jumps the stick in cell 2 into the gap at cell 3. The left side moves first."
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new().size("an even number of sticks, from 2 to 98", "2 to 14, at random")
    }

    fn examples(&self) -> &'static [&'static str] {
        &["02", "04", "06", "08"]
    }

    fn parse(&self, input: &mut Input, _: &Options) -> Result<Instance, InputError> {
        Ok(Instance::packed(text::read(input)?).build())
    }

    fn generate(
        &self,
        size: Option<&str>,
        _: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let Some(size) = size else { return Some(Ok(format!("{:02}", 2 + 2 * below(7)))) };
        let sticks = size.trim().parse().ok().filter(|&sticks| Matchsticks::new(sticks).is_some());
        Some(sticks.map(|sticks| format!("{sticks:02}")).ok_or_else(|| {
            InputError::new(format!(
                "the size is an even number of sticks from 2 to 98, not `{size}`"
            ))
        }))
    }
}
