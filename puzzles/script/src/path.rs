//! The state that a function is traced on. Its variables are unknown, so each read is a branch.
//! A function cannot be forked, so it is run again from the top for each path, with the same
//! answers up to the last branch that has one left.

use std::collections::BTreeMap;

use crate::{
    case::{Case, Ending, Source, Test, Values, Write},
    declarations::Declarations,
};

#[derive(Default)]
pub(crate) struct Path {
    /// All the values of each variable.
    domains: Vec<Values>,
    /// The values that each variable can have had before the move, by the answers so far.
    possible: Vec<Values>,
    written: BTreeMap<usize, Source>,
    branches: Vec<Branch>,
    /// How many of them this run has passed.
    depth: usize,
    /// Whether this run asked something else than the one before, after the same answers.
    has_strayed: bool,
    guide: Guide,
    /// A measure of the time and memory that tracing has taken.
    pub(crate) work: u64,
}

/// Which answer a new branch takes.
#[derive(Default)]
pub(crate) enum Guide {
    #[default]
    First,
    Random(fastrand::Rng),
    /// The one that is true of this state.
    State(Vec<u16>),
}

impl Guide {
    fn answer(&mut self, branch: &Branch) -> usize {
        match (self, branch.asked) {
            (Self::First, _) => 0,
            (Self::Random(random), _) => random.usize(..branch.answers()),
            (Self::State(state), Some(asked)) => usize::from(state[branch.variable] != asked),
            (Self::State(state), None) => {
                branch.before.partition_point(|&value| value < state[branch.variable])
            }
        }
    }
}

struct Branch {
    variable: usize,
    /// The value that `s:is` asks about, or `None` for a read.
    asked: Option<u16>,
    before: Values,
    answer: usize,
    after: Values,
}

impl Branch {
    fn answers(&self) -> usize {
        if self.asked.is_some() { 2 } else { self.before.len() }
    }

    fn take(&mut self, answer: usize) {
        self.answer = answer;
        self.after = match self.asked {
            None => [self.before[answer]].into(),
            Some(asked) if answer == 0 => [asked].into(),
            Some(asked) => self.before.iter().copied().filter(|&value| value != asked).collect(),
        };
    }
}

impl Path {
    pub(crate) fn new(declarations: &Declarations) -> Self {
        let all = |names: &Vec<String>| (0..names.len() as u16).collect::<Values>();
        let by_domain: Vec<_> = declarations.domains.iter().map(all).collect();
        let domains: Vec<_> =
            declarations.variables.iter().map(|it| by_domain[it.domain].clone()).collect();
        Self { possible: domains.clone(), domains, ..Self::default() }
    }

    /// Begins on another function, or on another path of the same one.
    pub(crate) fn restart(&mut self, guide: Guide) {
        self.forget_answers();
        self.branches.clear();
        self.guide = guide;
    }

    /// Goes to the next path. Returns false if that was the last.
    pub(crate) fn advance(&mut self) -> bool {
        self.forget_answers();
        while let Some(last) = self.branches.last_mut() {
            if last.answer + 1 < last.answers() {
                last.take(last.answer + 1);
                self.work += last.after.len() as u64;
                return true;
            }
            self.branches.pop();
        }
        false
    }

    fn forget_answers(&mut self) {
        for branch in &self.branches[..self.depth] {
            self.possible[branch.variable] = self.domains[branch.variable].clone();
        }
        self.written.clear();
        self.depth = 0;
        self.has_strayed = false;
    }

    pub(crate) fn read(&mut self, variable: usize) -> u16 {
        match self.source(variable) {
            Source::Constant(value) => value,
            Source::Variable(variable) => {
                self.branch(variable, None);
                self.possible[variable][0]
            }
        }
    }

    pub(crate) fn is(&mut self, variable: usize, value: u16) -> bool {
        match self.source(variable) {
            Source::Constant(held) => held == value,
            Source::Variable(variable) => {
                if self.possible[variable].binary_search(&value).is_ok() {
                    self.branch(variable, Some(value));
                }
                *self.possible[variable] == [value]
            }
        }
    }

    pub(crate) fn write(&mut self, variable: usize, value: u16) {
        self.written.insert(variable, Source::Constant(value));
    }

    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        let from_a = self.source(a);
        let from_b = self.source(b);
        self.written.insert(a, from_b);
        self.written.insert(b, from_a);
    }

    fn source(&self, variable: usize) -> Source {
        self.written.get(&variable).copied().unwrap_or(Source::Variable(variable))
    }

    fn branch(&mut self, variable: usize, asked: Option<u16>) {
        let before = &self.possible[variable];
        if before.len() == 1 {
            return;
        }
        let earlier = self.branches.get(self.depth);
        if earlier.is_some_and(|it| it.variable != variable || it.asked != asked) {
            self.has_strayed = true;
            self.branches.truncate(self.depth);
        }
        if self.depth == self.branches.len() {
            let after = before.clone();
            let mut branch = Branch { variable, asked, before: before.clone(), answer: 0, after };
            branch.take(self.guide.answer(&branch));
            self.work += branch.after.len() as u64 - 1;
            self.branches.push(branch);
        }
        self.possible[variable] = self.branches[self.depth].after.clone();
        self.depth += 1;
        self.work += 1;
    }

    /// Whether the finished run differed from the one before, as only outside state can make it.
    pub(crate) fn has_strayed(&self) -> bool {
        self.has_strayed || self.depth < self.branches.len()
    }

    /// How many paths there would be if all branched as this one did.
    pub(crate) fn breadth(&self) -> u64 {
        self.branches.iter().fold(1, |paths, branch| paths.saturating_mul(branch.answers() as u64))
    }

    /// A state that takes this path, as like `start` as it can be.
    pub(crate) fn witness(&self, start: &[u16]) -> Vec<u16> {
        let choose = |(&value, possible): (&u16, &Values)| match possible.contains(&value) {
            true => value,
            false => possible[0],
        };
        start.iter().zip(&self.possible).map(choose).collect()
    }

    /// The finished run, as a case.
    pub(crate) fn case(&mut self, ending: Ending) -> Case {
        let mut tested: Vec<_> = self.branches.iter().map(|branch| branch.variable).collect();
        tested.sort_unstable();
        tested.dedup();
        let test = |variable: usize| Test { variable, values: self.possible[variable].clone() };
        let write = |(&variable, &source): (&usize, &Source)| Write { variable, source };
        let writes = match ending {
            Ending::Cost(_) => self.written.iter().map(write).collect(),
            Ending::Fault => Vec::new(),
        };
        let case = Case { tests: tested.into_iter().map(test).collect(), writes, ending };
        self.work += case.writes.len() as u64;
        case
    }
}
