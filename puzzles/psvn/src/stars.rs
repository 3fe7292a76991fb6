//! A starred token asserts what the rest of its rule implies. It is tested like any other, so a
//! start that breaks the assertion would quietly lose moves. Such a start is refused.

use tremaux_rules::{Test, Value};

/// The tests of a rule or a goal that has a star.
#[derive(Debug)]
pub(crate) struct Assertion {
    /// Such as "the rule on line 7".
    pub(crate) subject: String,
    pub(crate) plain: Vec<Test>,
    pub(crate) starred: Vec<Test>,
}

impl Assertion {
    /// What is wrong, if `state` passes the plain tests and fails a starred one.
    pub(crate) fn fault(&self, state: &[Value]) -> Option<String> {
        if !self.plain.iter().all(|test| test.holds(state)) {
            return None;
        }
        let (Test::Is { position, .. }
        | Test::OneOf { position, .. }
        | Test::Equal { position, .. }) = self.starred.iter().find(|test| !test.holds(state))?;
        Some(format!(
            "{} matches this state but for its star at position {}; \
             a star asserts that this never happens, so mend the state or remove the star",
            self.subject,
            position + 1
        ))
    }
}
