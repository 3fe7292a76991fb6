//! A rule, as a front end writes it.

/// What a position holds: a number below the size of its domain.
pub type Value = u16;

/// One kind of move. It applies where all its tests hold, and its writes happen at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// A position may be tested more than once.
    pub tests: Vec<Test>,
    /// At most one for each position. Any other position keeps its value.
    pub writes: Vec<Write>,
    /// It may be 0.
    pub cost: u32,
}

/// A condition on a state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    /// The position holds this value.
    Is {
        /// Counted from 0.
        position: usize,
        /// A value of the position's domain.
        value: Value,
    },
    /// The position holds one of these values.
    OneOf {
        /// Counted from 0.
        position: usize,
        /// Values of the position's domain, in any order.
        values: Vec<Value>,
    },
    /// Two positions hold the same value.
    Equal {
        /// Counted from 0.
        position: usize,
        /// The other position.
        other: usize,
    },
}

/// What a position becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Write {
    /// This value.
    Constant {
        /// Counted from 0.
        position: usize,
        /// A value of the position's domain.
        value: Value,
    },
    /// What another position held before the move. If that is outside this position's domain, the
    /// rule does not apply.
    Copy {
        /// Counted from 0.
        position: usize,
        /// The position that is read.
        from: usize,
    },
    /// Any value: the rule has one move for each.
    Choice {
        /// Counted from 0.
        position: usize,
        /// Any number. Positions with the same one get the same value.
        choice: usize,
    },
}

/// One move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The rule's number, in the order that the rules were added.
    pub rule: usize,
    /// The value of each free choice, in the order of the first positions that they write.
    pub choices: Vec<Value>,
}

impl Test {
    /// Whether `state` passes this test.
    #[must_use]
    pub fn holds(&self, state: &[Value]) -> bool {
        match self {
            Self::Is { position, value } => state[*position] == *value,
            Self::OneOf { position, values } => values.contains(&state[*position]),
            Self::Equal { position, other } => state[*position] == state[*other],
        }
    }
}

impl Write {
    /// The position that is written.
    #[must_use]
    pub fn position(self) -> usize {
        match self {
            Self::Constant { position, .. }
            | Self::Copy { position, .. }
            | Self::Choice { position, .. } => position,
        }
    }
}
