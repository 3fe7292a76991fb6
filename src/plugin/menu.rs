//! The strategies and heuristics that an instance offers, and which of them a request comes to.
//! An option that a strategy cannot honour is refused, never ignored.

use std::sync::Arc;

use super::{
    request::Request,
    spelling::unknown_name,
    strategies::{AnyStrategy, BlindLoop, Code, with_built_in},
};
use crate::{
    Error,
    heuristic::Perimeter,
    search::{HeuristicUse, StrategyInfo, Threads},
    strategy::{
        astar::{ASTAR, DIJKSTRA},
        backtracking::BACKTRACKING,
        bfs::BFS,
    },
};

/// The name of the estimate zero, which every puzzle has.
pub(crate) const NO_HEURISTIC: &str = "none";

/// All that the choice depends on. None of it has the instance's types.
pub(crate) struct Menu {
    /// The strategies from outside the engine.
    pub(super) added: Option<Arc<[AnyStrategy]>>,
    pub(super) solvers: Vec<AnyStrategy>,

    pub(super) heuristics: Vec<&'static str>,
    pub(super) preferred: Option<&'static str>,
    pub(super) preferred_heuristic: Option<String>,
    /// The default of the strategies that want a consistent heuristic.
    pub(super) consistent_heuristic: Option<&'static str>,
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
    pub(crate) info: StrategyInfo,
    pub(super) code: Code,
    /// The name that is reported, which may be `none`.
    pub(crate) heuristic: Option<&'static str>,
    /// Whether that names a heuristic that has to be made.
    pub(super) is_informed: bool,
    /// A value for each of its parameters.
    pub(crate) arguments: Vec<(&'static str, f64)>,
}

impl Choice {
    /// `strategy`, with its parameters at their defaults.
    pub(crate) fn plain(strategy: &AnyStrategy, heuristic: Option<&'static str>) -> Self {
        let AnyStrategy { info, code } = *strategy;
        let arguments = info.parameters.iter().map(|it| (it.name, it.default)).collect();
        Self { info, code, heuristic, is_informed: heuristic.is_some(), arguments }
    }

    /// What a listed solution is reported to be from.
    pub(super) fn listing(heuristic: Option<&'static str>) -> Self {
        Self::plain(
            &AnyStrategy::specialised(BACKTRACKING, Code::Blind(BlindLoop::Backtracking)),
            heuristic,
        )
    }
}

impl Menu {
    /// The default first.
    pub(crate) fn strategies(&self) -> Vec<AnyStrategy> {
        self.offered(!self.heuristics.is_empty() || self.has_perimeter)
    }

    fn offered(&self, has_heuristic: bool) -> Vec<AnyStrategy> {
        let is_offered = |strategy: &&AnyStrategy| {
            let info = &strategy.info;
            // A puzzle's own solver keeps its name, even if a built-in strategy has that too.
            (self.is_backward || !info.needs_backward)
                && (has_heuristic || info.heuristic != HeuristicUse::Required)
                && self.solvers.iter().all(|own| own.info.name != info.name)
        };
        let best = self.default_name();
        // A batch asks for this once an instance.
        let mut all = Vec::with_capacity(16);
        all.extend(&self.solvers);
        all.extend(with_built_in(self.added()).filter(is_offered));
        for AnyStrategy { info, .. } in &mut all {
            if info.threads == Threads::IfPacked && !self.is_packed {
                info.threads = Threads::One;
            }
        }
        if let Some(place) = all.iter().position(|strategy| strategy.info.name == best) {
            all[..=place].rotate_right(1);
        }
        all
    }

    fn added(&self) -> &[AnyStrategy] {
        self.added.as_deref().unwrap_or_default()
    }

    fn default_name(&self) -> &'static str {
        let usual = match self {
            _ if !self.heuristics.is_empty() => ASTAR,
            Self { has_costs: true, .. } => DIJKSTRA,
            Self { has_one_length: true, .. } => BACKTRACKING,
            _ => BFS,
        };
        self.preferred.unwrap_or(self.solvers.first().map_or(usual.name, |own| own.info.name))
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

    /// The heuristic that counting uses unasked. A perimeter is one only where the puzzle has said
    /// that blind search is not its best.
    pub(super) fn counting_heuristic(&self) -> Option<&'static str> {
        let default = self.strategies()[0];
        let is_chosen = !self.heuristics.is_empty()
            || self.preferred_heuristic.is_some()
            || default.info.uses_heuristic()
            || matches!(default.code, Code::Solver(_));
        self.heuristics().first().copied().filter(|_| is_chosen)
    }

    /// Whether the puzzle is taken to be too large for a table of states.
    pub(super) fn prefers_depth_first(&self) -> bool {
        let default = self.strategies()[0];
        default.info.prunes_moves || matches!(default.code, Code::Solver(_))
    }

    /// Whether `request` asks for the estimate zero.
    pub(super) fn is_blinded(&self, request: &Request) -> bool {
        request.heuristic.as_deref() == Some(NO_HEURISTIC)
            && !self.heuristics.contains(&NO_HEURISTIC)
    }

    /// The puzzle's heuristic that `request` names, if it names one.
    pub(super) fn named_heuristic(&self, request: &Request) -> Result<Option<&'static str>, Error> {
        let Some(name) = request.heuristic.as_deref().filter(|_| !self.is_blinded(request)) else {
            return Ok(None);
        };
        let mut names = self.heuristics();
        let found = names.iter().copied().find(|&known| known == name);
        names.push(NO_HEURISTIC);
        found.map(Some).ok_or_else(|| unknown("heuristic", name, &names))
    }

    /// The strategies that `request` can choose from, with the default first.
    pub(crate) fn strategies_for(&self, request: &Request) -> Vec<AnyStrategy> {
        if !self.is_blinded(request) {
            return self.strategies();
        }
        // A puzzle's own solver would use what it knows regardless, and be no baseline.
        let mut strategies = self.offered(true);
        strategies.retain(|strategy| !matches!(strategy.code, Code::Solver(_)));
        strategies
    }

    pub(crate) fn choose(&self, request: &Request) -> Result<Choice, Error> {
        let is_named = |own: &&AnyStrategy| request.strategy.as_deref() == Some(own.info.name);
        if let Some(own) = self.solvers.iter().find(is_named).filter(|_| self.is_blinded(request)) {
            let name = own.info.name;
            let fault = format!("{name} is the puzzle's own solver, and takes no heuristic");
            return Err(Error::Refused(fault));
        }
        let strategies = self.strategies_for(request);
        let named = self.named_heuristic(request)?;
        let strategy = pick(&strategies, request, named.is_some())?;
        let info = &strategy.info;
        let refusal = |fault: String, does: &dyn Fn(&StrategyInfo) -> bool| {
            let others = Vec::from_iter(
                strategies.iter().filter(|it| does(&it.info)).map(|it| it.info.name),
            );
            Error::Refused(match &others[..] {
                [] => format!("{fault}, and no other strategy of this puzzle does"),
                [only] => format!("{fault}; {only} does"),
                [several @ .., last] => format!("{fault}; {} and {last} do", several.join(", ")),
            })
        };
        if named.is_some() && !info.uses_heuristic() {
            return Err(refusal(
                format!("{} uses no heuristic", info.name),
                &StrategyInfo::uses_heuristic,
            ));
        }
        if let Some((name, _)) =
            request.parameters.iter().find(|(name, _)| info.parameter(name).is_none())
        {
            return Err(refusal(format!("{} takes no {name}", info.name), &|it| {
                it.parameter(name).is_some()
            }));
        }
        let mut choice = Choice::plain(strategy, None);
        choice.arguments =
            info.arguments(request.parameters.iter().map(|(name, value)| (name.as_str(), *value)))?;
        if info.uses_heuristic() && self.is_blinded(request) {
            choice.heuristic = Some(NO_HEURISTIC);
        } else if info.uses_heuristic() {
            let consistent = self.consistent_heuristic.filter(|_| info.wants_consistency);
            choice.heuristic = named.or(consistent).or_else(|| self.heuristics().first().copied());
            choice.is_informed = choice.heuristic.is_some();
        }
        Ok(choice)
    }

    /// What is wrong with the names that the plugin gave, for the law checker.
    pub(crate) fn check_names(&self) -> Result<(), String> {
        let own = self.solvers.iter().chain(self.added());
        for names in [&Vec::from_iter(own.map(|it| it.info.name)), &self.heuristics] {
            if let Some(at) = (0..names.len()).find(|&at| names[..at].contains(&names[at])) {
                return Err(format!("the name `{}` is used twice", names[at]));
            }
        }
        let is_strategy = |name: &str| self.strategies().iter().any(|it| it.info.name == name);
        if let Some(name) = self.preferred.filter(|name| !is_strategy(name)) {
            return Err(format!("it prefers `{name}`, which is not one of its strategies"));
        }
        let mut preferred =
            self.preferred_heuristic.as_deref().into_iter().chain(self.consistent_heuristic);
        match preferred.find(|name| !self.heuristics().contains(name)) {
            Some(name) => Err(format!("it prefers `{name}`, which is not one of its heuristics")),
            None => Ok(()),
        }
    }
}

/// The strategy that `request` names. If it names none, the first that takes what it gives.
fn pick<'a>(
    strategies: &'a [AnyStrategy],
    request: &Request,
    names_heuristic: bool,
) -> Result<&'a AnyStrategy, Error> {
    let first = |test: &dyn Fn(&StrategyInfo) -> bool| strategies.iter().find(|it| test(&it.info));
    if let Some(name) = request.strategy.as_deref() {
        let names = || Vec::from_iter(strategies.iter().map(|it| it.info.name));
        return first(&|it| it.name == name).ok_or_else(|| unknown("strategy", name, &names()));
    }
    let fitting = match request.parameters.last() {
        Some((name, _)) => first(&|it| it.parameter(name).is_some()),
        None => first(&|it| names_heuristic && it.uses_heuristic()),
    };
    Ok(fitting.unwrap_or(&strategies[0]))
}

fn unknown(kind: &str, name: &str, known: &[&str]) -> Error {
    Error::Refused(unknown_name("this puzzle", kind, name, known))
}
