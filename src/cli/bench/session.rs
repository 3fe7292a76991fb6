//! Runs every cell in turn, and prints each result as soon as it is known.

use std::collections::HashSet;

use super::{
    Args,
    cell::{Cell, Status},
    results::{Results, Round},
    roster::{Contender, Roster},
    source::Case,
    spreadsheet, supervisor,
    table::{self, Table},
    worker::CellSpec,
};
use crate::cli::{
    exit::{Exit, Failure},
    grammar::Call,
    interrupt, output,
};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Tables,
    Json,
    Csv,
}

pub(super) struct Session<'a> {
    pub(super) results: Results,
    call: &'a Call<'a>,
    args: &'a Args,
    contenders: Vec<Contender>,
    format: Format,
    worst: Exit,
    /// Every cell would give the same warning about, say, a read-only cache.
    relayed: HashSet<String>,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        call: &'a Call<'a>,
        args: &'a Args,
        roster: Roster,
        prints_csv: bool,
    ) -> Self {
        let Roster { contenders, names } = roster;
        let format = match (call.wants_json(), prints_csv) {
            (true, _) => Format::Json,
            (_, true) => Format::Csv,
            _ => Format::Tables,
        };
        let results = Results { names, rounds: Vec::new() };
        Self { results, call, args, contenders, format, worst: Exit::Done, relayed: HashSet::new() }
    }

    pub(super) fn run(&mut self, cases: &[Case]) -> Result<Exit, Failure> {
        if self.format == Format::Csv {
            output::print(&spreadsheet::header())?;
        }
        for (instance, case) in (1..).zip(cases) {
            let mut round = Round { instance, label: case.label.clone(), cells: Vec::new() };
            let ran = self.run_round(&mut round, case, cases.len());
            self.results.rounds.push(round);
            ran.map_err(|end| Failure { exit: end.exit.max(self.worst), ..end })?;
            if interrupt::CANCEL.is_cancelled() {
                self.worst = self.worst.max(Exit::Stopped);
                break;
            }
        }
        if self.format == Format::Tables && self.results.cells_of(0).next().is_some() {
            self.print_totals()?;
        }
        Ok(self.worst)
    }

    fn run_round(&mut self, round: &mut Round, case: &Case, of: usize) -> Result<(), Failure> {
        let instance = round.instance;
        let text = match &case.text {
            Ok(text) => text,
            Err(fault) => {
                self.report_error(Exit::BadInput, &format!("instance {instance}: {fault}"));
                return self.record(round, Cell::without_result(Status::Error, fault));
            }
        };
        for (contender, name) in self.contenders.clone().into_iter().zip(self.results.names.clone())
        {
            output::show_status(format!("instance {instance} of {of}: {name}"));
            let cell = self.run_cell(CellSpec {
                contender,
                text: text.clone(),
                files: self.call.options.texts(),
            })?;
            let error =
                format!("instance {instance}, {name}: {}", cell.error.as_deref().unwrap_or(""));
            match cell.status {
                Status::Crashed | Status::Error => self.report_error(Exit::Failed, &error),
                Status::Stopped if cell.error.is_some() => {
                    output::remark(&format!("warning: {error}"))
                }
                _ => {}
            }
            self.record(round, Cell { title: case.title.clone(), ..cell })?;
            if interrupt::CANCEL.is_cancelled() {
                break;
            }
        }
        if self.format == Format::Tables {
            let table = Table::of_round(round, &self.results.names).text();
            output::print(&format!("Instance {instance}: {}\n{table}\n\n", round.label))?;
        }
        if let Some(disagreement) = round.disagreement(&self.results.names) {
            self.report_error(Exit::No, &disagreement);
        }
        Ok(())
    }

    fn run_cell(&mut self, spec: CellSpec) -> Result<Cell, Failure> {
        let (cell, messages) = supervisor::run(&spec, self.args)
            .map_err(|error| Failure::system(format!("cannot run a cell's process: {error}")))?;
        for message in messages.into_iter().filter(|message| self.relayed.insert(message.clone())) {
            output::remark(&message);
        }
        let Contender { strategy, heuristic, threads } = spec.contender;
        let heuristic = cell.heuristic.clone().or(heuristic);
        Ok(Cell { strategy: Some(strategy), heuristic, threads: Some(threads), ..cell })
    }

    fn record(&self, round: &mut Round, cell: Cell) -> Result<(), Failure> {
        let cell = Cell { instance: round.instance, ..cell };
        round.cells.push(cell.clone());
        match self.format {
            Format::Tables => Ok(()),
            Format::Csv => output::print(&spreadsheet::row(round, &cell)),
            Format::Json => output::write(|out| writeln!(out, "{}", serde_json::to_string(&cell)?)),
        }
    }

    fn report_error(&mut self, exit: Exit, message: &str) {
        output::remark(&format!("error: {message}"));
        self.worst = self.worst.max(exit);
        interrupt::exit_at_least(self.worst);
    }

    fn print_totals(&self) -> Result<(), Failure> {
        if self.results.rounds.len() > 1 {
            let table = Table::of_totals(&self.results).text();
            output::print(&format!("All instances\n{table}\n\n{}", table::SUMMARY_KEY))?;
        }
        output::print(&format!(
            "{}\nLimits for each search: {}.",
            table::KEY,
            self.args.limits_text()
        ))
    }
}
