//! A rule in normal form. A variable is named by the first position that holds it, so two rules
//! that mean the same are equal, and a rule is reversed by exchanging its sides.

/// One position of one side, as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pattern {
    Dash,
    Constant(u16),
    /// Numbered within its rule.
    Variable(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Constant(u16),
    /// The value at this position before the move. As a test of that same position, it always holds.
    Old(u16),
    /// A free choice, which is first written at this position.
    Free(u16),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rule {
    /// What each position must equal.
    pub(crate) tests: Vec<Term>,
    /// What each position becomes. One that is left alone has its test here.
    pub(crate) results: Vec<Term>,
}

impl Rule {
    pub(crate) fn new(left: &[Pattern], right: &[Pattern]) -> Self {
        let mut bound = vec![None; left.len() + right.len()];
        let mut term = |pattern: &Pattern, if_dash, if_unbound| match *pattern {
            Pattern::Dash => if_dash,
            Pattern::Constant(value) => Term::Constant(value),
            Pattern::Variable(number) => *bound[number].get_or_insert(if_unbound),
        };
        let tests: Vec<_> =
            (0..).zip(left).map(|(at, it)| term(it, Term::Old(at), Term::Old(at))).collect();
        let results =
            (0..).zip(right).zip(&tests).map(|((at, it), &test)| term(it, test, Term::Free(at)));
        Self { results: results.collect(), tests }
    }

    /// The rule that leads from each child of this one to all of its parents.
    pub(crate) fn reversed(&self) -> Self {
        let pattern = |term: &Term| match *term {
            Term::Constant(value) => Pattern::Constant(value),
            Term::Old(at) => Pattern::Variable(at.into()),
            Term::Free(at) => Pattern::Variable(self.tests.len() + usize::from(at)),
        };
        let [left, right] =
            [&self.results, &self.tests].map(|side| Vec::from_iter(side.iter().map(pattern)));
        Self::new(&left, &right)
    }

    /// The position at which each free choice is first written.
    pub(crate) fn choices(&self) -> impl Iterator<Item = usize> {
        (0..self.results.len()).filter(|&at| self.results[at] == Term::Free(at as u16))
    }

    /// Whether it tests nothing and changes nothing.
    pub(crate) fn is_empty(&self) -> bool {
        self.tests == self.results && (0..).zip(&self.tests).all(|(at, &it)| it == Term::Old(at))
    }

    /// The child of `state`, if the rule applies. `choose` gives a value for a position.
    pub(crate) fn apply(
        &self,
        state: &[u16],
        mut choose: impl FnMut(usize) -> u16,
    ) -> Option<Vec<u16>> {
        let value = |term, child: &[u16]| match term {
            Term::Constant(value) => Some(value),
            Term::Old(at) => Some(state[usize::from(at)]),
            Term::Free(at) => child.get(usize::from(at)).copied(),
        };
        if !self.tests.iter().zip(state).all(|(&test, &held)| value(test, &[]) == Some(held)) {
            return None;
        }
        let mut child = Vec::new();
        for (at, &result) in self.results.iter().enumerate() {
            child.push(value(result, &child).unwrap_or_else(|| choose(at)));
        }
        Some(child)
    }
}
