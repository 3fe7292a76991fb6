//! What the cells come to: who was quickest, who solved what, and whether the answers agree.

use super::cell::{Cell, Measurement, Status};

#[derive(Default)]
pub(super) struct Results {
    /// The contenders' names.
    pub(super) names: Vec<String>,
    pub(super) rounds: Vec<Round>,
}

/// Every contender on one instance.
pub(super) struct Round {
    pub(super) instance: usize,
    /// The instance's title, or else the start of its text.
    pub(super) label: String,
    /// In the contenders' order. Ctrl-C may cut them short. An instance that could not be read
    /// has one cell, with no strategy.
    pub(super) cells: Vec<Cell>,
}

/// One contender on every instance.
pub(super) struct Total {
    /// Of each instance that it solved or proved unsolvable.
    pub(super) measurements: Vec<Measurement>,
    pub(super) tried: usize,
    /// The geometric mean of its [ratios](Round::ratio).
    pub(super) ratio: Option<f64>,
}

impl Round {
    /// Why the instance could not be read, if it could not.
    pub(super) fn fault(&self) -> Option<&str> {
        self.cells.first().filter(|cell| cell.strategy.is_none())?.error.as_deref()
    }

    /// A cell's time over that of the quickest to settle this instance.
    pub(super) fn ratio(&self, cell: &Cell) -> Option<f64> {
        let times =
            self.cells.iter().filter_map(Cell::finished).map(Measurement::comparable_seconds);
        Some(cell.finished()?.comparable_seconds() / times.fold(f64::INFINITY, f64::min))
    }

    /// The moves in the best solution that any contender found.
    pub(super) fn depth(&self) -> Option<u64> {
        self.cells.iter().filter_map(|cell| cell.cost.zip(cell.length)).min().map(|(_, it)| it)
    }

    /// Names each contender whose claim is refuted by another's solution. Since solutions are
    /// replayed, that is an optimum or a lower bound above its cost, or a claim that there is none.
    pub(super) fn disagreement(&self, names: &[String]) -> Option<String> {
        let cells = || self.cells.iter().zip(names);
        let best = self.cells.iter().filter_map(|cell| cell.cost).min()?;
        let refuted = cells().filter_map(|(cell, name)| match (cell.cost, cell.lower_bound) {
            _ if cell.status == Status::Unsolvable => Some(format!("{name} says there is none")),
            (Some(cost), _) if cost > best && cell.optimal == Some(true) => {
                Some(format!("{name} says the least is {cost}"))
            }
            (_, Some(bound)) if bound > best => {
                Some(format!("{name} says none costs less than {bound}"))
            }
            _ => None,
        });
        let refuted = refuted.collect::<Vec<_>>().join("; ");
        let finders = cells().filter(|(cell, _)| cell.cost == Some(best));
        let finders = finders.map(|(_, name)| name.as_str()).collect::<Vec<_>>().join(", ");
        (!refuted.is_empty()).then(|| {
            format!(
                "strategies disagree on instance {}: \
                 {finders} found a solution that costs {best}, but {refuted}",
                self.instance
            )
        })
    }
}

impl Results {
    /// One contender's cell in each round that it took part in.
    pub(super) fn cells_of(&self, contender: usize) -> impl Iterator<Item = (&Round, &Cell)> {
        let rounds = self.rounds.iter().filter(|round| round.fault().is_none());
        rounds.filter_map(move |round| Some((round, round.cells.get(contender)?)))
    }

    /// Of the contenders that settled the most instances, the one with the least ratio.
    pub(super) fn winner(&self) -> Option<&str> {
        let standings = self.names.iter().enumerate().filter_map(|(contender, name)| {
            let total = self.total(contender);
            Some((total.measurements.len(), total.ratio?, name.as_str()))
        });
        standings.min_by(|a, b| b.0.cmp(&a.0).then(a.1.total_cmp(&b.1))).map(|(.., name)| name)
    }

    pub(super) fn total(&self, contender: usize) -> Total {
        let cells = || self.cells_of(contender);
        let measurements: Vec<_> =
            cells().filter_map(|(_, cell)| cell.finished().copied()).collect();
        let logs: f64 = cells().filter_map(|(round, cell)| round.ratio(cell)).map(f64::ln).sum();
        let ratio = (!measurements.is_empty()).then(|| (logs / measurements.len() as f64).exp());
        Total { measurements, tried: cells().count(), ratio }
    }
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
            stats: Some(Measurement::default().timed(&[seconds])),
            ..Cell::default()
        }
    }

    pub(in super::super) fn results(rounds: &[[Cell; 2]]) -> Results {
        let round =
            |cells: &[Cell; 2]| Round { instance: 1, label: String::new(), cells: cells.to_vec() };
        Results { names: vec!["a".into(), "b".into()], rounds: rounds.iter().map(round).collect() }
    }

    fn stopped(bound: u64) -> Cell {
        let blank = Cell { length: None, cost: None, optimal: None, ..solved(0, true, 1e-3) };
        Cell { status: Status::Stopped, lower_bound: Some(bound), ..blank }
    }

    #[test]
    fn only_a_claim_that_a_solution_refutes_is_a_disagreement() {
        let verdict = |other| {
            let results = results(&[[solved(5, false, 1.0), other]]);
            let text = results.rounds[0].disagreement(&results.names)?;
            Some(text.split_once("a found a solution that costs 5, but ")?.1.to_owned())
        };
        for fine in [solved(5, true, 1.0), solved(4, true, 1.0), solved(9, false, 1.0), stopped(5)]
        {
            let results = results(&[[solved(5, false, 1.0), fine]]);
            assert_eq!(results.rounds[0].disagreement(&results.names), None);
        }
        assert_eq!(verdict(solved(6, true, 1.0)).unwrap(), "b says the least is 6");
        assert_eq!(verdict(stopped(6)).unwrap(), "b says none costs less than 6");
        let unsolvable = Cell { status: Status::Unsolvable, lower_bound: None, ..stopped(0) };
        assert_eq!(verdict(unsolvable).unwrap(), "b says there is none");
    }

    #[test]
    fn a_stopped_cell_is_never_the_quickest() {
        let timed = |seconds| solved(1, true, seconds);
        let results = results(&[[timed(8.0), timed(2.0)], [timed(3.0), stopped(0)]]);
        let [a, b] = [0, 1].map(|contender| results.total(contender));
        assert!((a.ratio.unwrap() - 2.0).abs() < 1e-9, "the geometric mean of 4 and 1");
        assert_eq!((b.ratio, b.measurements.len(), b.tried), (Some(1.0), 1, 2));
        assert_eq!(results.winner(), Some("a"));
    }
}
