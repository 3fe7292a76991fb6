//! The strategies and heuristics that an instance offers, and which of them a request comes to.
//! An option that a strategy cannot honour is refused, never ignored.

use std::sync::{Arc, LazyLock};

use super::{
    choice::{Choice, Estimate},
    request::Request,
    spelling::unknown_name,
    strategies::{AnyStrategy, Code, with_built_in},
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

/// The default strategy, and the default heuristic if that is not the first.
pub(super) type Preference = (&'static str, Option<&'static str>);

type LazyPreference = LazyLock<Preference, Box<dyn FnOnce() -> Preference + Send>>;

/// All that the choice depends on. None of it has the instance's types.
pub(crate) struct Menu {
    /// The strategies from outside the engine.
    pub(super) added: Option<Arc<[AnyStrategy]>>,
    pub(super) solvers: Vec<AnyStrategy>,

    pub(super) heuristics: Vec<&'static str>,
    pub(super) preferred: Option<&'static str>,
    pub(super) preferred_heuristic: Option<String>,
    /// It overrides those two, and is worked out when a default is first needed.
    pub(super) lazy_preference: Option<LazyPreference>,
    /// The default of the strategies that want a consistent heuristic.
    pub(crate) consistent_heuristic: Option<&'static str>,
    pub(crate) is_packed: bool,
    pub(super) is_backward: bool,
    pub(super) has_perimeter: bool,
    pub(super) has_automaton: bool,
    /// Whether any of the puzzle's code is handed the tables.
    pub(crate) may_use_tables: bool,
    /// Whether solutions are counted in a second space.
    pub(crate) has_counter: bool,
    pub(crate) has_costs: bool,
    pub(super) has_one_length: bool,
}

impl Menu {
    /// The default first.
    pub(crate) fn strategies(&self) -> Vec<AnyStrategy> {
        self.default_first(self.offered(false))
    }

    /// The strategies in a fixed order. `is_blinded` says that the estimate zero is asked for.
    pub(crate) fn offered(&self, is_blinded: bool) -> Vec<AnyStrategy> {
        let has_heuristic = is_blinded || !self.heuristics.is_empty() || self.has_perimeter;
        let is_offered = |strategy: &&AnyStrategy| {
            let info = &strategy.info;
            // A puzzle's own solver keeps its name, even if a built-in strategy has that too.
            (self.is_backward || !info.needs_backward)
                && (has_heuristic || info.heuristic != HeuristicUse::Required)
                && self.solvers.iter().all(|own| own.info.name != info.name)
        };
        // A batch asks for this once an instance.
        let mut all = Vec::with_capacity(16);
        // A puzzle's own solver would use what it knows regardless, and be no baseline.
        if !is_blinded {
            all.extend(&self.solvers);
        }
        all.extend(with_built_in(self.added()).filter(is_offered));
        for AnyStrategy { info, .. } in &mut all {
            if info.threads == Threads::IfPacked && !self.is_packed {
                info.threads = Threads::One;
            }
        }
        all
    }

    fn default_first(&self, mut all: Vec<AnyStrategy>) -> Vec<AnyStrategy> {
        let best = self.default_name();
        if let Some(place) = all.iter().position(|strategy| strategy.info.name == best) {
            all[..=place].rotate_right(1);
        }
        all
    }

    fn added(&self) -> &[AnyStrategy] {
        self.added.as_deref().unwrap_or_default()
    }

    /// The strategy that the puzzle names as its default, if it names one.
    pub(crate) fn preferred(&self) -> Option<&'static str> {
        self.lazy_preference.as_deref().map(|&(strategy, _)| strategy).or(self.preferred)
    }

    /// The heuristic that the puzzle names as its default, if it names one.
    pub(crate) fn preferred_heuristic(&self) -> Option<&str> {
        let lazy = self.lazy_preference.as_deref().and_then(|&(_, heuristic)| heuristic);
        lazy.or(self.preferred_heuristic.as_deref())
    }

    fn default_name(&self) -> &'static str {
        let usual = match self {
            _ if !self.heuristics.is_empty() => ASTAR,
            Self { has_costs: true, .. } => DIJKSTRA,
            Self { has_one_length: true, .. } => BACKTRACKING,
            _ => BFS,
        };
        self.preferred().unwrap_or(self.solvers.first().map_or(usual.name, |own| own.info.name))
    }

    /// The default first.
    pub(crate) fn heuristics(&self) -> Vec<&'static str> {
        let mut names = self.offered_heuristics();
        names.sort_by_key(|&name| Some(name) != self.preferred_heuristic());
        names
    }

    /// The heuristics in a fixed order.
    pub(crate) fn offered_heuristics(&self) -> Vec<&'static str> {
        let mut names = self.heuristics.clone();
        if self.has_perimeter && !names.contains(&Perimeter::NAME) {
            names.push(Perimeter::NAME);
        }
        names
    }

    /// Whether two solutions can differ in length or in cost.
    pub(crate) fn has_varied_solutions(&self) -> bool {
        self.has_costs || !self.has_one_length
    }

    /// The heuristic that a count by cost uses unasked. A perimeter is one only where the puzzle has
    /// said that blind search is not its best.
    pub(crate) fn counting_heuristic(&self) -> Option<&'static str> {
        // Where all solutions cost the same, there is nothing to bound.
        if !self.has_varied_solutions() {
            return None;
        }
        let default = self.strategies()[0];
        let is_chosen = !self.heuristics.is_empty()
            || self.preferred_heuristic().is_some()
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
        let found = self.offered_heuristics().into_iter().find(|&known| known == name);
        let names = || [self.heuristics(), vec![NO_HEURISTIC]].concat();
        found.map(Some).ok_or_else(|| unknown("heuristic", name, &names()))
    }

    /// The strategies that `request` can choose from, with the default first.
    pub(crate) fn strategies_for(&self, request: &Request) -> Vec<AnyStrategy> {
        self.default_first(self.offered(self.is_blinded(request)))
    }

    /// The strategy that `request` names. If it names none, the first that takes what it gives.
    fn pick(&self, request: &Request, names_heuristic: bool) -> Result<AnyStrategy, Error> {
        if let Some(name) = request.strategy.as_deref() {
            let offered = self.offered(self.is_blinded(request));
            let names =
                || Vec::from_iter(self.strategies_for(request).iter().map(|it| it.info.name));
            let found = offered.into_iter().find(|it| it.info.name == name);
            return found.ok_or_else(|| unknown("strategy", name, &names()));
        }
        let strategies = self.strategies_for(request);
        let fitting = strategies.iter().find(|it| match request.parameters.last() {
            Some((name, _)) => it.info.parameter(name).is_some(),
            None => names_heuristic && it.info.uses_heuristic(),
        });
        Ok(*fitting.unwrap_or(&strategies[0]))
    }

    pub(crate) fn choose(&self, request: &Request) -> Result<Choice, Error> {
        let is_named = |own: &&AnyStrategy| request.strategy.as_deref() == Some(own.info.name);
        if let Some(own) = self.solvers.iter().find(is_named).filter(|_| self.is_blinded(request)) {
            let name = own.info.name;
            let fault = format!("{name} is the puzzle's own solver, and takes no heuristic");
            return Err(Error::Refused(fault));
        }
        let named = self.named_heuristic(request)?;
        let strategy = self.pick(request, named.is_some())?;
        let info = &strategy.info;
        let refusal = |fault: String, does: &dyn Fn(&StrategyInfo) -> bool| {
            let strategies = self.strategies_for(request);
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
        let mut choice = Choice::plain(&strategy, None);
        choice.arguments =
            info.arguments(request.parameters.iter().map(|(name, value)| (name.as_str(), *value)))?;
        if info.uses_heuristic() && self.is_blinded(request) {
            choice.estimate = Estimate::Zero;
        } else if info.uses_heuristic() {
            let consistent = self.consistent_heuristic.filter(|_| info.wants_consistency);
            let heuristic = named.or(consistent).or_else(|| self.heuristics().first().copied());
            choice.estimate = heuristic.into();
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
        if let Some(name) = self.preferred().filter(|name| !is_strategy(name)) {
            return Err(format!("it prefers `{name}`, which is not one of its strategies"));
        }
        let mut preferred = self.preferred_heuristic().into_iter().chain(self.consistent_heuristic);
        match preferred.find(|name| !self.heuristics().contains(name)) {
            Some(name) => Err(format!("it prefers `{name}`, which is not one of its heuristics")),
            None => Ok(()),
        }
    }
}

fn unknown(kind: &str, name: &str, known: &[&str]) -> Error {
    Error::Refused(unknown_name("this puzzle", kind, name, known))
}
