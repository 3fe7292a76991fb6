//! What only the author of a rule set knows: how its moves and states are shown to people.

use tremaux::plugin::{InputError, Picture};

use crate::rule::{Step, Value};

/// Text, and optionally pictures, for a rule set. Two methods are required.
pub trait Frontend: Send + Sync + 'static {
    /// A move as one word. Several rules may share a name if no two of them apply to one state.
    fn move_text(&self, step: &Step) -> String;

    /// A state, on one line or several.
    fn state_text(&self, state: &[Value]) -> String;

    /// Input that starts the puzzle from `state`, or `None` if the input format cannot say that.
    fn instance_text(&self, state: &[Value]) -> Option<String> {
        Some(self.state_text(state))
    }

    /// A drawing of `state`. Without one, its text is shown.
    fn draw(&self, state: &[Value]) -> Option<Picture> {
        let _ = state;
        None
    }

    /// Another name that `verify` takes for a move, where only one legal move has that name.
    fn short_move_text(&self, step: &Step) -> Option<String> {
        let _ = step;
        None
    }

    /// Checks a solution against whatever the rules were made from, before it is given as an
    /// answer. The rules themselves have accepted it.
    ///
    /// # Errors
    /// With the cause, if `steps` do not lead from `start` to a goal.
    fn confirm(&self, start: &[Value], steps: &[Step]) -> Result<(), String> {
        let _ = (start, steps);
        Ok(())
    }

    /// What is wrong at a state that was [marked as a fault](crate::RuleSetBuilder::add_fault).
    fn fault(&self, state: &[Value]) -> InputError {
        InputError::new(format!("the rules fail at {}", self.state_text(state)))
    }

    /// Names the rule set's perimeters in the cache. By default they are named by what the rules do.
    fn perimeter_key(&self) -> Option<String> {
        None
    }
}
