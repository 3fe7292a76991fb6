//! Fewer and more general cases. Tracing gives one for each value that is read, even where the
//! value is only compared or carried elsewhere. Cases that differ in one variable's test become
//! one, if they write the same or each writes the value that it read.
//!
//! This is more than tidiness: a heuristic can merge the values that rules carry and never test.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::{
    case::{Case, Ending, Source, Test, Write},
    declarations::Declarations,
};

/// A case is tried against this many of the latest unions, which keeps merging linear in time.
const CANDIDATES: usize = 32;

/// The result does the same to every state. No state may take two of `cases`.
pub(crate) fn merged(mut cases: Vec<Case>, declarations: &Declarations) -> Vec<Case> {
    cases.iter_mut().for_each(name_known_values);
    let mut counts = FxHashMap::<usize, usize>::default();
    for test in cases.iter().flat_map(|case| &case.tests) {
        *counts.entry(test.variable).or_default() += 1;
    }
    // What few cases test is read late, and merging that makes earlier tests alike.
    let mut variables: Vec<_> = counts.keys().copied().collect();
    variables.sort_unstable_by_key(|&variable| (counts[&variable], Reverse(variable)));
    loop {
        let before = cases.len();
        for &variable in &variables {
            if cases.len() > 1 {
                cases = merged_over(variable, &cases, declarations);
            }
        }
        if cases.len() == before {
            return cases;
        }
    }
}

/// Writes a constant in place of a variable with one possible value, so equal effects look equal.
fn name_known_values(case: &mut Case) {
    for write in &mut case.writes {
        if let Source::Variable(variable) = write.source
            && let Some(value) = only_value(&case.tests, variable)
        {
            write.source = Source::Constant(value);
        }
    }
}

fn only_value(tests: &[Test], variable: usize) -> Option<u16> {
    let at = tests.binary_search_by_key(&variable, |test| test.variable).ok()?;
    (tests[at].values.len() == 1).then(|| tests[at].values[0])
}

/// What cases must share to be merged over a variable.
#[derive(PartialEq, Eq, Hash)]
struct Outline<'a> {
    earlier_tests: &'a [Test],
    later_tests: &'a [Test],
    written: Vec<usize>,
    ending: Ending,
}

/// Cases that can be one.
struct Union<'a> {
    first: &'a Case,
    /// The place of the variable's test in `first`, and the values of all the cases.
    test: Option<(usize, Vec<u16>)>,
    /// For each write.
    agreements: Vec<Agreement>,
}

/// The ways to state a write that hold for all the cases.
#[derive(Clone, Copy)]
struct Agreement {
    source: Option<Source>,
    /// Whether it writes the value of the variable that is merged over.
    is_copy: bool,
}

impl Agreement {
    fn and(self, other: Self) -> Option<Self> {
        let source = self.source.filter(|_| self.source == other.source);
        let is_copy = self.is_copy && other.is_copy;
        (source.is_some() || is_copy).then_some(Self { source, is_copy })
    }
}

fn merged_over(variable: usize, cases: &[Case], declarations: &Declarations) -> Vec<Case> {
    let domain = |variable: usize| declarations.variables[variable].domain;
    let mut unions: Vec<Union<'_>> = Vec::new();
    let mut by_outline = FxHashMap::<_, Vec<usize>>::default();
    for case in cases {
        let Ok(at) = case.tests.binary_search_by_key(&variable, |test| test.variable) else {
            unions.push(Union { first: case, test: None, agreements: Vec::new() });
            continue;
        };
        let known = only_value(&case.tests, variable).map(Source::Constant);
        let agreement = |write: &Write| Agreement {
            source: Some(write.source),
            is_copy: write.source == Source::Variable(variable)
                || Some(write.source) == known && domain(write.variable) == domain(variable),
        };
        let union = Union {
            first: case,
            test: Some((at, case.tests[at].values.to_vec())),
            agreements: case.writes.iter().map(agreement).collect(),
        };
        let outline = Outline {
            earlier_tests: &case.tests[..at],
            later_tests: &case.tests[at + 1..],
            written: case.writes.iter().map(|write| write.variable).collect(),
            ending: case.ending,
        };
        let alike = by_outline.entry(outline).or_default();
        if !alike.iter().rev().take(CANDIDATES).any(|&other| unions[other].absorb(&union)) {
            alike.push(unions.len());
            unions.push(union);
        }
    }
    unions.into_iter().map(|union| union.into_case(declarations)).collect()
}

impl Union<'_> {
    /// Returns false, with nothing changed, if their writes do not agree.
    fn absorb(&mut self, other: &Self) -> bool {
        let pairs = self.agreements.iter().zip(&other.agreements);
        let agreements = pairs.map(|(ours, theirs)| ours.and(*theirs));
        if agreements.clone().any(|agreement| agreement.is_none()) {
            return false;
        }
        self.agreements = agreements.flatten().collect();
        if let (Some((_, ours)), Some((_, theirs))) = (&mut self.test, &other.test) {
            ours.extend(theirs);
        }
        true
    }

    fn into_case(self, declarations: &Declarations) -> Case {
        let mut case = self.first.clone();
        let Some((at, mut values)) = self.test else { return case };
        let variable = case.tests[at].variable;
        for (write, agreement) in case.writes.iter_mut().zip(self.agreements) {
            write.source = agreement.source.unwrap_or(Source::Variable(variable));
        }
        if values.len() == declarations.size(variable) {
            case.tests.remove(at);
        } else if values.len() > case.tests[at].values.len() {
            values.sort_unstable();
            case.tests[at].values = values.into();
        }
        case
    }
}

#[cfg(test)]
mod tests {
    use tremaux::{Cancel, plugin::Budget};

    use super::*;
    use crate::program::Program;

    fn cases(body: &str) -> Vec<Case> {
        let script = format!(
            "for key = 0, 2 do variable(key, range(0, 6), key) end move('a', function(s) {body} end)"
        );
        let program = Program::new("test", &script, None, &Budget::default(), &Cancel::new());
        program.unwrap().traces.cases.remove(0).unwrap()
    }

    #[test]
    fn the_plain_way_gives_the_same_rule_as_is_and_swap() {
        for [plain, helped] in [
            ["s[0], s[1], s[2] = s[1], s[2], s[0]", "s:swap(0, 1) s:swap(1, 2)"],
            ["if s[0] == 0 then s[0], s[1] = s[1], 0 end", "if s:is(0, 0) then s:swap(0, 1) end"],
            [
                "if s[0] ~= 3 and s[1] ~= 3 then s[2] = 3 end",
                "if not (s:is(0, 3) or s:is(1, 3)) then s[2] = 3 end",
            ],
        ] {
            assert_eq!(cases(plain), cases(helped));
            assert_eq!(cases(plain).len(), 1);
        }
    }
}
