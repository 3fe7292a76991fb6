//! A summary of the cells: who solved what, how well and how quickly, and whether the answers agree.

use super::{
    cell::{Cell, Measurement, SHORTEST_TIME, Status},
    contender::Contender,
};
use crate::check::claims::{Claim, contradiction};

pub(super) struct Results {
    pub(super) contenders: Vec<Contender>,
    pub(super) rounds: Vec<Round>,
    pub(super) has_baseline: bool,
}

/// Every contender on one instance.
pub(super) struct Round {
    pub(super) instance: usize,
    /// The instance's title, or else the start of its text.
    pub(super) label: String,
    pub(super) size: Option<String>,
    /// In the contenders' order. Ctrl-C may cut them short. An instance that could not be read
    /// has one cell, with no strategy.
    pub(super) cells: Vec<Cell>,
}

/// One contender on several instances.
pub(super) struct Total {
    /// A measurement for each instance that it solved or proved unsolvable.
    pub(super) measurements: Vec<Measurement>,
    pub(super) tried: usize,
    /// The geometric means of its [time](Round::time_ratio) and [cost](Round::cost_ratio) ratios.
    pub(super) time_ratio: Option<f64>,
    pub(super) cost_ratio: Option<f64>,
    /// Whether it proved each of its solutions optimal.
    pub(super) is_proven: bool,
}

/// One contender against the baseline. Ratios are geometric means of new over old, where both
/// runs finished.
pub(super) struct Comparison {
    pub(super) compared: usize,
    pub(super) gained: usize,
    pub(super) lost: usize,
    pub(super) cost: Option<f64>,
    pub(super) nodes: Option<f64>,
    pub(super) time: Option<f64>,
}

impl Round {
    /// Why the instance could not be read, if it could not.
    pub(super) fn fault(&self) -> Option<&str> {
        self.cells.first().filter(|cell| cell.strategy.is_none())?.error.as_deref()
    }

    /// A cell's time over that of the quickest to finish this instance.
    pub(super) fn time_ratio(&self, cell: &Cell) -> Option<f64> {
        let finished = self.cells.iter().filter_map(Cell::finished);
        let quickest = finished.map(Measurement::comparable_seconds).reduce(f64::min)?;
        Some(cell.finished()?.comparable_seconds() / quickest)
    }

    /// The cost of a cell's solution over that of the cheapest.
    pub(super) fn cost_ratio(&self, cell: &Cell) -> Option<f64> {
        Some(count_ratio(cell.cost?, self.cells.iter().filter_map(|cell| cell.cost).min()?))
    }

    /// The moves in the best solution that any contender found.
    pub(super) fn depth(&self) -> Option<u64> {
        self.cells.iter().filter_map(|cell| cell.cost.zip(cell.length)).min().map(|(_, it)| it)
    }

    pub(super) fn disagreement(&self, contenders: &[Contender]) -> Option<String> {
        let claim = |(cell, Contender { name, .. }): (&Cell, &Contender)| {
            let claim = match (cell.status, cell.cost) {
                (Status::Unsolvable, _) => Claim::unsolvable(name),
                (_, Some(cost)) => Claim::solved(name, cost.into(), cell.optimal == Some(true)),
                (_, None) => Claim::unknown(name),
            };
            claim.at_least(cell.lower_bound.unwrap_or(0))
        };
        let claims: Vec<_> = self.cells.iter().zip(contenders).map(claim).collect();
        let text = contradiction(&claims)?;
        Some(format!("strategies disagree on instance {}: {text}", self.instance))
    }
}

impl Results {
    /// Of the contenders that finished the most instances, the quickest of those with the cheapest
    /// solutions.
    pub(super) fn winner(&self) -> Option<(&Contender, Total)> {
        let totals = (0..self.contenders.len()).map(|index| Total::of(&self.rounds, index));
        let order = |total: &Total| {
            (-(total.measurements.len() as f64), total.cost_ratio.unwrap_or(1.0), total.time_ratio)
        };
        let finishers =
            self.contenders.iter().zip(totals).filter(|(_, it)| it.time_ratio.is_some());
        finishers.reduce(|best, next| if order(&next.1) < order(&best.1) { next } else { best })
    }

    /// The rounds of each size, if there are several sizes.
    pub(super) fn by_size(&self) -> impl Iterator<Item = (&str, &[Round])> {
        let groups = self.rounds.chunk_by(|a, b| a.size == b.size);
        let parts = groups.filter(|rounds| rounds.len() < self.rounds.len());
        parts.filter_map(|rounds| Some((rounds[0].size.as_deref()?, rounds)))
    }
}

/// One contender's cell in each round that it took part in.
pub(super) fn cells_of(
    rounds: &[Round],
    contender: usize,
) -> impl Iterator<Item = (&Round, &Cell)> {
    let rounds = rounds.iter().filter(|round| round.fault().is_none());
    rounds.filter_map(move |round| Some((round, round.cells.get(contender)?)))
}

impl Total {
    pub(super) fn of(rounds: &[Round], contender: usize) -> Self {
        let cells = || cells_of(rounds, contender);
        Self {
            measurements: cells().filter_map(|(_, cell)| cell.finished().copied()).collect(),
            tried: cells().count(),
            time_ratio: geometric_mean(cells().filter_map(|(round, cell)| round.time_ratio(cell))),
            cost_ratio: geometric_mean(cells().filter_map(|(round, cell)| round.cost_ratio(cell))),
            is_proven: cells().all(|(_, cell)| cell.optimal != Some(false)),
        }
    }
}

impl Comparison {
    pub(super) fn of(rounds: &[Round], contender: usize) -> Self {
        let pairs = || {
            cells_of(rounds, contender).filter_map(|(_, new)| Some((new, new.baseline.as_ref()?)))
        };
        let count = |is_finished: (bool, bool)| {
            let endings =
                pairs().map(|(new, old)| (new.status.is_answer(), old.status.is_answer()));
            endings.filter(|&ending| ending == is_finished).count()
        };
        let both = || pairs().filter(|(_, old)| old.status.is_answer());
        let costs = both().filter_map(|(new, old)| Some(count_ratio(new.cost?, old.cost?)));
        let nodes = both()
            .filter_map(|(new, old)| Some(count_ratio(new.finished()?.expanded, old.expanded?)));
        let times = both().filter_map(|(new, old)| {
            Some(new.finished()?.comparable_seconds() / old.seconds?.max(SHORTEST_TIME))
        });
        Self {
            compared: pairs().count(),
            gained: count((true, false)),
            lost: count((false, true)),
            cost: geometric_mean(costs),
            nodes: geometric_mean(nodes),
            time: geometric_mean(times),
        }
    }
}

/// Zero counts as one, so that every ratio has a logarithm.
fn count_ratio(count: u64, other: u64) -> f64 {
    count.max(1) as f64 / other.max(1) as f64
}

pub(super) fn geometric_mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (logs, count) = values.fold((0.0, 0.0), |(logs, count), it| (logs + it.ln(), count + 1.0));
    (count > 0.0).then(|| f64::exp(logs / count))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(in super::super) fn solved(cost: u64, optimal: bool, seconds: f64) -> Cell {
        Cell {
            status: Status::Solved,
            strategy: Some("any".to_owned()),
            length: Some(cost),
            cost: Some(cost),
            optimal: Some(optimal),
            stats: Some(Measurement::of_runs(&[Measurement { seconds, ..Default::default() }])),
            ..Cell::default()
        }
    }

    pub(in super::super) fn results(rounds: &[[Cell; 2]]) -> Results {
        let round = |cells: &[Cell; 2]| Round {
            instance: 1,
            label: String::new(),
            size: None,
            cells: cells.to_vec(),
        };
        let contenders = ["a", "b"].map(|it| Contender { name: it.into(), ..Default::default() });
        let rounds = rounds.iter().map(round).collect();
        Results { contenders: contenders.into(), rounds, has_baseline: false }
    }

    fn winner(results: &Results) -> &str {
        &results.winner().unwrap().0.name
    }

    #[test]
    fn a_stopped_cell_is_never_the_quickest() {
        let timed = |seconds| solved(1, true, seconds);
        let stopped = Cell { status: Status::Stopped, cost: None, optimal: None, ..timed(1e-3) };
        let results = results(&[[timed(8.0), timed(2.0)], [timed(3.0), stopped]]);
        let [a, b] = [0, 1].map(|contender| Total::of(&results.rounds, contender));
        assert!((a.time_ratio.unwrap() - 2.0).abs() < 1e-9, "the geometric mean of 4 and 1");
        assert_eq!((b.time_ratio, b.measurements.len(), b.tried), (Some(1.0), 1, 2));
        assert_eq!(winner(&results), "a");
    }

    #[test]
    fn a_quick_long_solution_does_not_win() {
        let slow = |cost| solved(cost, true, 9.0);
        let rounds = [[solved(90, false, 1.0), slow(10)], [solved(0, false, 1.0), slow(0)]];
        let total = Total::of(&results(&rounds).rounds, 0);
        assert!((total.cost_ratio.unwrap() - 3.0).abs() < 1e-9 && !total.is_proven);
        assert_eq!(winner(&results(&rounds)), "b");
        assert_eq!(winner(&results(&rounds[1..])), "a");
    }
}
