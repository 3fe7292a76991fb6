//! A search, chosen by name at run time.

use std::sync::Arc;

use crate::{
    Limits, Progress, Search, StateSpace, heuristic::Tables, pruning::Automaton, run::Observer,
    schedule::TaskQueue, search::Capabilities,
};

/// How to search an [`Instance`](super::Instance). Unset choices fall to the puzzle's best.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Request {
    pub(crate) strategy: Option<String>,
    pub(crate) heuristic: Option<String>,
    pub(crate) parameters: Vec<(String, f64)>,
    pub(crate) by: By,
    pub(crate) limits: Limits,
    pub(crate) keeps_all: bool,
    pub(crate) tables: Tables,
    /// The instance's own, once it has been made for this request.
    pub(crate) automaton: Option<Automaton>,
    pub(crate) observer: Option<Observer<'static>>,
    pub(crate) tasks: Option<Arc<TaskQueue>>,
}

impl Request {
    /// The puzzle's best strategy, with no limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// One of [`Instance::strategies`](super::Instance::strategies).
    pub fn strategy(self, name: &str) -> Self {
        Self { strategy: Some(name.to_owned()), ..self }
    }

    /// One of [`Instance::heuristics`](super::Instance::heuristics), for a strategy that takes one.
    /// `none` is the estimate zero, on any puzzle.
    pub fn heuristic(self, name: &str) -> Self {
        Self { heuristic: Some(name.to_owned()), ..self }
    }

    /// A value for one of the strategy's [parameters](crate::strategy::StrategyInfo::parameters).
    /// With no strategy named, it chooses the first that takes the parameter.
    pub fn parameter(mut self, name: &str, value: f64) -> Self {
        self.parameters.retain(|(earlier, _)| earlier != name);
        self.parameters.push((name.to_owned(), value));
        self
    }

    /// Which solutions are counted or listed.
    pub fn by(self, by: By) -> Self {
        Self { by, ..self }
    }

    /// The limits, which cover building tables as well as the search.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// As [`Search::prune`](crate::Search::prune).
    pub fn prune(self, prunes: bool) -> Self {
        Self { keeps_all: !prunes, ..self }
    }

    /// Where pattern databases are kept. Reuse the request, and they are built only once.
    pub fn tables(self, tables: Tables) -> Self {
        Self { tables, ..self }
    }

    /// As [`Search::on_progress`](crate::Search::on_progress), and while tables are built.
    pub fn on_progress(self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Observer(Arc::new(report))), ..self }
    }

    /// A search of `space`, as this request asks for it.
    pub(super) fn search<'a, S: StateSpace, M>(
        &self,
        space: &'a S,
        capabilities: Capabilities<S>,
    ) -> Search<'a, S, M> {
        let mut search = Search::with_capabilities(space, capabilities);
        search.limits = self.limits.clone();
        search.prunes = !self.keeps_all;
        search.automaton = self.automaton.clone();
        search.tasks = self.tasks.clone();
        search.observer = self.observer.clone();
        search
    }

    /// The tables, under this request's limits from now on.
    pub(super) fn limited_tables(&self) -> Tables {
        self.tables.clone().limits(self.limits.clone()).observed_by(self.observer.clone())
    }
}

/// Which solutions to count or list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum By {
    /// Those with the fewest moves.
    #[default]
    Moves,
    /// Those of the least cost.
    Cost,
    /// Every solution on which no state repeats.
    Any,
}
