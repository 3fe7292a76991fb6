//! What a strategy says of itself, once. Options, help, `list`, `check` and `bench` all read it.

use crate::Error;

/// A strategy's name, help, parameters and needs.
///
/// ```
/// use tremaux::strategy::{Parameter, StrategyInfo};
///
/// const INFO: StrategyInfo = StrategyInfo::new("sample", "The best of many random walks")
///     .parameters(&[Parameter::whole("walks", 100, "how many walks to take").at_least(1.0)])
///     .blind();
/// assert_eq!(INFO.name, "sample");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct StrategyInfo {
    /// The name on the command line.
    pub name: &'static str,
    /// What it finds, in one line.
    pub help: &'static str,
    /// Each is an option of `solve` and `bench`.
    pub parameters: &'static [Parameter],
    pub(crate) heuristic: HeuristicUse,
    pub(crate) threads: Threads,
    pub(crate) needs_backward: bool,
    pub(crate) wants_consistency: bool,
    pub(crate) prunes_moves: bool,
    /// Whether every admissible heuristic leads it to the same moves.
    pub(crate) has_fixed_answer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeuristicUse {
    Never,
    /// It takes the estimate zero where a puzzle has no heuristic.
    Optional,
    Required,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Threads {
    One,
    IfPacked,
    Many,
}

impl StrategyInfo {
    /// A strategy with no parameters that runs on every puzzle: with its heuristic if it has one,
    /// and otherwise with the estimate zero.
    pub const fn new(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            help,
            parameters: &[],
            heuristic: HeuristicUse::Optional,
            threads: Threads::One,
            needs_backward: false,
            wants_consistency: false,
            prunes_moves: false,
            has_fixed_answer: false,
        }
    }

    /// Sets the parameters.
    pub const fn parameters(self, parameters: &'static [Parameter]) -> Self {
        Self { parameters, ..self }
    }

    /// It uses no heuristic.
    pub const fn blind(self) -> Self {
        Self { heuristic: HeuristicUse::Never, ..self }
    }

    /// It is offered only by puzzles that have a heuristic. Others run it under `--heuristic none`.
    pub const fn informed(self) -> Self {
        Self { heuristic: HeuristicUse::Required, ..self }
    }

    /// It proves more with a [consistent](crate::Heuristic::is_consistent) heuristic, so a puzzle
    /// that has a choice gives it one.
    pub const fn consistent(self) -> Self {
        Self { wants_consistency: true, ..self }
    }

    /// It follows moves backward too, so it is offered only by puzzles that are
    /// [`Backward`](crate::Backward).
    pub const fn backward(self) -> Self {
        Self { needs_backward: true, ..self }
    }

    /// It lists successors by [`Context::children`](super::Context::children), so a plugin's pruning
    /// automaton is made for it.
    pub const fn depth_first(self) -> Self {
        Self { prunes_moves: true, ..self }
    }

    /// It uses [several threads](super::Context::in_parallel).
    pub const fn parallel(self) -> Self {
        self.threads(Threads::Many)
    }

    /// It gives the same moves under any admissible heuristic, as IDA* does. It may then start with
    /// whatever tables are in the cache.
    pub const fn fixed_answer(self) -> Self {
        Self { has_fixed_answer: true, ..self }
    }

    pub(crate) const fn threads(self, threads: Threads) -> Self {
        Self { threads, ..self }
    }

    /// Whether it takes a heuristic.
    #[must_use]
    pub const fn uses_heuristic(&self) -> bool {
        !matches!(self.heuristic, HeuristicUse::Never)
    }

    /// Whether a second thread can make a difference.
    #[cfg(feature = "cli")]
    pub(crate) fn uses_threads(&self) -> bool {
        self.threads != Threads::One
    }

    pub(crate) fn parameter(&self, name: &str) -> Option<&'static Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }

    /// The value of each parameter: the last that is given, or else its default.
    pub(crate) fn arguments<'a>(
        &self,
        given: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Result<Vec<(&'static str, f64)>, Error> {
        let mut values: Vec<_> = self.parameters.iter().map(|it| (it.name, it.default)).collect();
        for (name, value) in given {
            let Some(index) = self.parameters.iter().position(|it| it.name == name) else {
                return Err(Error::Refused(format!("{} takes no {name}", self.name)));
            };
            values[index].1 = self.parameters[index].check(value).map_err(Error::Refused)?;
        }
        Ok(values)
    }
}

/// A number that tunes a strategy, such as a beam's width.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Parameter {
    /// The option's name, without dashes. Strategies may share one.
    pub name: &'static str,
    /// What it sets, in a few words.
    pub help: &'static str,
    /// Its value if none is given.
    pub default: f64,
    least: f64,
    most: f64,
    pub(crate) is_whole: bool,
}

impl Parameter {
    /// Any number from 0 up.
    pub const fn number(name: &'static str, default: f64, help: &'static str) -> Self {
        Self { name, help, default, least: 0.0, most: f64::MAX, is_whole: false }
    }

    /// A whole number from 0 up.
    pub const fn whole(name: &'static str, default: u32, help: &'static str) -> Self {
        Self { is_whole: true, ..Self::number(name, default as f64, help) }
    }

    /// Sets the least value allowed.
    pub const fn at_least(self, least: f64) -> Self {
        Self { least, ..self }
    }

    /// Sets the greatest value allowed.
    pub const fn at_most(self, most: f64) -> Self {
        Self { most, ..self }
    }

    pub(crate) fn check(&self, value: f64) -> Result<f64, String> {
        let &Self { name, least, most, is_whole, .. } = self;
        if (least..=most).contains(&value) && (!is_whole || value.fract() == 0.0) {
            return Ok(value);
        }
        let kind = if is_whole { "a whole number" } else { "a number" };
        let end = if most == f64::MAX { "up".to_owned() } else { format!("to {most}") };
        Err(format!("the {name} must be {kind} from {least} {end}, not {value}"))
    }
}
