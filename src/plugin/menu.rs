//! The strategies and heuristics that an instance offers, and which of them a request comes to.
//! An option that a strategy cannot honour is refused, never ignored.

use super::{request::Request, spelling::unknown_name};
use crate::{
    Error,
    heuristic::Perimeter,
    search::{Needs, StrategyInfo, Threads},
    strategy,
};

/// All that the choice depends on. None of it has the instance's types.
pub(crate) struct Menu {
    /// Lists the strategies from outside the engine.
    pub(super) outside: fn(&mut Vec<StrategyInfo>),
    pub(super) solvers: Vec<StrategyInfo>,
    pub(super) heuristics: Vec<&'static str>,
    pub(super) preferred: Option<&'static str>,
    pub(super) preferred_heuristic: Option<String>,
    pub(super) is_packed: bool,
    pub(super) is_backward: bool,
    pub(super) has_perimeter: bool,
    pub(super) has_automaton: bool,
    /// Whether solutions are counted in a second space.
    pub(crate) has_counter: bool,
    pub(super) has_costs: bool,
    pub(super) has_one_length: bool,
}

/// A strategy, with all that it takes.
pub(crate) struct Choice {
    pub(crate) strategy: &'static str,
    pub(crate) heuristic: Option<&'static str>,
    pub(crate) deepens: bool,
    /// A value for each of its parameters.
    pub(crate) arguments: Vec<(&'static str, f64)>,
}

impl Choice {
    /// `strategy`, with its parameters at their defaults.
    pub(crate) fn plain(strategy: &StrategyInfo, heuristic: Option<&'static str>) -> Self {
        let arguments = strategy.parameters.iter().map(|it| (it.name, it.default)).collect();
        Self { strategy: strategy.name, heuristic, deepens: strategy.deepens, arguments }
    }
}

impl Menu {
    /// The default first.
    pub(crate) fn strategies(&self) -> Vec<StrategyInfo> {
        let mut all = self.solvers.clone();
        let mut outside = Vec::new();
        (self.outside)(&mut outside);
        // A puzzle's own solver keeps its name, even if a later version gives that to a built-in.
        all.extend(strategy::table(outside).into_iter().filter(|strategy| {
            let is_offered = match strategy.needs {
                Needs::Backward => self.is_backward,
                Needs::Heuristic => !self.heuristics.is_empty() || self.has_perimeter,
                Needs::Nothing | Needs::HeuristicOrZero => true,
            };
            is_offered && self.solvers.iter().all(|own| own.name != strategy.name)
        }));
        for strategy in
            all.iter_mut().filter(|it| it.threads == Threads::IfPacked && !self.is_packed)
        {
            strategy.threads = Threads::One;
        }
        let usual =
            strategy::default_for(!self.heuristics.is_empty(), self.has_costs, self.has_one_length);
        let best = self.preferred.unwrap_or(self.solvers.first().unwrap_or(&usual).name);
        all.sort_by_key(|strategy| strategy.name != best);
        all
    }

    /// The default first.
    pub(crate) fn heuristics(&self) -> Vec<&'static str> {
        let mut names = self.heuristics.clone();
        if self.has_perimeter && !names.contains(&Perimeter::NAME) {
            names.push(Perimeter::NAME);
        }
        names.sort_by_key(|&name| Some(name) != self.preferred_heuristic.as_deref());
        names
    }

    /// The default heuristic, if the puzzle chose it: a perimeter is not used unasked.
    pub(super) fn own_heuristic(&self) -> Option<&'static str> {
        let is_chosen = !self.heuristics.is_empty() || self.preferred_heuristic.is_some();
        self.heuristics().first().copied().filter(|_| is_chosen)
    }

    /// The heuristic that `request` names, if it names one.
    pub(super) fn named_heuristic(&self, request: &Request) -> Result<Option<&'static str>, Error> {
        let Some(name) = request.heuristic.as_deref() else { return Ok(None) };
        let found = self.heuristics().into_iter().find(|&known| known == name);
        found.map(Some).ok_or_else(|| unknown("heuristic", name, &self.heuristics()))
    }

    pub(crate) fn choose(&self, request: &Request) -> Result<Choice, Error> {
        let strategies = self.strategies();
        let named = self.named_heuristic(request)?;
        let takes = |strategy: &StrategyInfo, name: &str| strategy.parameter(name).is_some();
        let strategy = match (request.strategy.as_deref(), request.parameters.last()) {
            (Some(name), _) => {
                strategies.iter().find(|strategy| strategy.name == name).ok_or_else(|| {
                    unknown("strategy", name, &Vec::from_iter(strategies.iter().map(|it| it.name)))
                })?
            }
            (None, Some((name, _))) => {
                strategies.iter().find(|it| takes(it, name)).unwrap_or(&strategies[0])
            }
            (None, None) => {
                let informed = strategies.iter().find(|strategy| strategy.uses_heuristic());
                named.and(informed).unwrap_or(&strategies[0])
            }
        };
        let refusal = |fault: String, does: &dyn Fn(&StrategyInfo) -> bool| {
            let others = Vec::from_iter(strategies.iter().filter(|it| does(it)).map(|it| it.name));
            Error::Refused(match &others[..] {
                [] => format!("{fault}, and no other strategy of this puzzle does"),
                [only] => format!("{fault}; {only} does"),
                [several @ .., last] => format!("{fault}; {} and {last} do", several.join(", ")),
            })
        };
        if named.is_some() && !strategy.uses_heuristic() {
            return Err(refusal(
                format!("{} uses no heuristic", strategy.name),
                &StrategyInfo::uses_heuristic,
            ));
        }
        if let Some((name, _)) = request.parameters.iter().find(|(name, _)| !takes(strategy, name))
        {
            return Err(refusal(format!("{} takes no {name}", strategy.name), &|it| {
                takes(it, name)
            }));
        }
        let given = request.parameters.iter().map(|(name, value)| (name.as_str(), *value));
        let heuristic = named
            .or_else(|| self.heuristics().first().copied())
            .filter(|_| strategy.uses_heuristic());
        Ok(Choice { arguments: strategy.arguments(given)?, ..Choice::plain(strategy, heuristic) })
    }

    /// What is wrong with the names that the plugin gave, for the law checker.
    pub(crate) fn check_names(&self) -> Result<(), String> {
        let mut own = self.solvers.clone();
        (self.outside)(&mut own);
        for names in [&Vec::from_iter(own.iter().map(|it| it.name)), &self.heuristics] {
            if let Some(at) = (0..names.len()).find(|&at| names[..at].contains(&names[at])) {
                return Err(format!("the name `{}` is used twice", names[at]));
            }
        }
        let strategies = self.strategies();
        match (self.preferred, self.preferred_heuristic.as_deref()) {
            (Some(name), _) if strategies.iter().all(|strategy| strategy.name != name) => {
                Err(format!("it prefers `{name}`, which is not one of its strategies"))
            }
            (_, Some(name)) if !self.heuristics().contains(&name) => {
                Err(format!("it prefers `{name}`, which is not one of its heuristics"))
            }
            _ => Ok(()),
        }
    }
}

fn unknown(kind: &str, name: &str, known: &[&str]) -> Error {
    Error::Refused(unknown_name("this puzzle", kind, name, known))
}
