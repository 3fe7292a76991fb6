//! A search, chosen by name at run time.

use std::sync::Arc;

use crate::{Limits, Progress, heuristic::Tables, run::Observer};

/// How to search an [`Instance`](super::Instance). Unset choices fall to the puzzle's best.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Request {
    pub(crate) strategy: Option<String>,
    pub(crate) heuristic: Option<String>,
    pub(crate) weight: Option<f64>,
    pub(crate) width: Option<usize>,
    pub(crate) limits: Limits,
    pub(crate) keeps_all: bool,
    pub(crate) tables: Tables,
    pub(crate) observer: Option<Observer<'static>>,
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

    /// One of [`Instance::heuristics`](super::Instance::heuristics), for `astar`, `idastar` or `beam`.
    pub fn heuristic(self, name: &str) -> Self {
        Self { heuristic: Some(name.to_owned()), ..self }
    }

    /// The heuristic's weight, for `astar`: at least 1.
    pub fn weight(self, weight: f64) -> Self {
        Self { weight: Some(weight), ..self }
    }

    /// The states kept at each depth, for `beam`. The default is 1,000.
    pub fn width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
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
}
