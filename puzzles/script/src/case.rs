//! One way through a script's function: the states that take it, and what it does to them.

use std::sync::Arc;

/// Some values of one variable, in rising order.
pub(crate) type Values = Arc<[u16]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Case {
    /// In order of their variables, each once.
    pub(crate) tests: Vec<Test>,
    /// In order of their variables, each once. All take effect together.
    pub(crate) writes: Vec<Write>,
    pub(crate) ending: Ending,
}

/// The variable has one of these values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Test {
    pub(crate) variable: usize,
    pub(crate) values: Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Write {
    pub(crate) variable: usize,
    pub(crate) source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Constant(u16),
    /// The value that this variable had before the move. It has the same domain.
    Variable(usize),
}

/// How a call ends, unless it is an illegal move or a goal that does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ending {
    /// A legal move, or with a cost of 0 a goal that holds.
    Cost(u32),
    /// An error. It matters only if a search can reach such a state.
    Fault,
}

impl Case {
    pub(crate) fn applies_to(&self, state: &[u16]) -> bool {
        self.tests.iter().all(|test| test.values.binary_search(&state[test.variable]).is_ok())
    }

    pub(crate) fn child(&self, state: &[u16]) -> Vec<u16> {
        let mut child = state.to_vec();
        self.apply(state, &mut child);
        child
    }

    /// `child` must begin as a copy of `state`.
    pub(crate) fn apply(&self, state: &[u16], child: &mut [u16]) {
        for write in &self.writes {
            child[write.variable] = match write.source {
                Source::Constant(value) => value,
                Source::Variable(variable) => state[variable],
            };
        }
    }
}
