//! Takes every cell in turn, from the results file or from a run, and prints it as soon as it is known.

use std::collections::HashSet;

use super::{
    aids,
    args::Args,
    baseline::{self, Baseline},
    cell::{Cell, Status},
    contender::Contender,
    record::{Conditions, Record},
    results::{Results, Round, cells_of},
    results_file::ResultsFile,
    source::Case,
    spreadsheet, supervisor,
    table::{self, Table},
    worker::CellSpec,
};
use crate::{
    cli::{
        exit::{Exit, Failure},
        grammar::Call,
        interrupt, json, output, words,
    },
    plugin::Excerpt,
};

/// What goes to standard output.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OutputFormat {
    Tables,
    Json,
    Csv,
}

pub(super) struct Session<'a> {
    pub(super) results: Results,
    call: &'a Call<'a>,
    args: &'a Args,
    format: OutputFormat,
    stored: Option<ResultsFile>,
    baseline: Option<Baseline>,
    reused: u64,
    worst: Exit,
    /// Every cell would give the same warning about, say, a read-only cache.
    relayed: HashSet<String>,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        call: &'a Call<'a>,
        args: &'a Args,
        contenders: Vec<Contender>,
        format: OutputFormat,
        stored: Option<ResultsFile>,
        baseline: Option<Baseline>,
    ) -> Self {
        let results = Results { contenders, rounds: Vec::new(), has_baseline: baseline.is_some() };
        let reused = 0;
        let worst = Exit::Done;
        let relayed = HashSet::new();
        Self { results, call, args, format, stored, baseline, reused, worst, relayed }
    }

    pub(super) fn run(&mut self, cases: &[Case]) -> Result<Exit, Failure> {
        if self.format == OutputFormat::Csv {
            output::print(&spreadsheet::header(&self.results))?;
        }
        for (instance, case) in (1..).zip(cases) {
            let label = case.label.clone();
            let size = case.size.clone();
            let mut round = Round { instance, label, size, cells: Vec::new() };
            let ran = self.run_round(&mut round, case, cases.len());
            self.results.rounds.push(round);
            ran.map_err(|end| Failure { exit: end.exit.max(self.worst), ..end })?;
            if interrupt::CANCEL.is_cancelled() {
                self.worst = self.worst.max(Exit::Stopped);
                break;
            }
        }
        if self.format == OutputFormat::Tables && cells_of(&self.results.rounds, 0).next().is_some()
        {
            self.print_totals()?;
        }
        if let Some(warning) =
            aids::warning(&self.results).filter(|_| self.format != OutputFormat::Tables)
        {
            output::remark(&format!("note: {warning}"));
        }
        for remark in self.remarks_on_files() {
            output::remark(&remark);
        }
        Ok(self.worst)
    }

    fn run_round(&mut self, round: &mut Round, case: &Case, of: usize) -> Result<(), Failure> {
        let instance = round.instance;
        let text = match &case.text {
            Ok(text) => text,
            Err(fault) => {
                self.report_error(Exit::BadInput, &format!("instance {instance}: {fault}"));
                let cell = Cell { instance, ..Cell::without_result(Status::Error, fault) };
                return self.show(round, cell);
            }
        };
        let puzzle = self.call.options.describe(self.call.puzzle);
        let conditions = Conditions::new(&puzzle, &case.digest, self.args);
        for contender in self.results.contenders.clone() {
            let name = &contender.name;
            output::show_status(format!("instance {instance} of {of}: {name}"));
            let blank = blank_cell(instance, case, &contender);
            let stored = self.stored.as_mut().and_then(|file| file.take(&blank, &conditions));
            self.reused += u64::from(stored.is_some());
            let is_new = stored.is_none();
            let mut cell = stored
                .map_or_else(|| self.measure(blank.contender(), text), Ok)?
                .in_place_of(blank);
            // A cell that Ctrl-C has cut short may have had too few runs.
            let is_kept = is_new && cell.is_repeatable() && !interrupt::CANCEL.is_cancelled();
            let added = (self.stored.as_mut().filter(|_| is_kept))
                .map(|file| file.add(&Record::new(cell.clone(), conditions.clone())));
            cell.baseline = self.baseline.as_ref().and_then(|it| it.find(&cell, &conditions));
            if let Some(error) = &cell.error {
                let error = format!("instance {instance}, {name}: {error}");
                match cell.status {
                    Status::Crashed | Status::Error => self.report_error(Exit::Failed, &error),
                    Status::Stopped => output::remark(&format!("warning: {error}")),
                    _ => {}
                }
            }
            added.transpose().and(self.show(round, cell))?;
            if interrupt::CANCEL.is_cancelled() {
                break;
            }
        }
        if self.format == OutputFormat::Tables {
            let table = Table::of_round(round, &self.results.contenders).text();
            output::print(&format!("Instance {instance}: {}\n{table}\n\n", round.label))?;
        }
        if let Some(disagreement) = round.disagreement(&self.results.contenders) {
            self.report_error(Exit::No, &disagreement);
        }
        Ok(())
    }

    fn measure(&mut self, contender: Contender, text: &Excerpt) -> Result<Cell, Failure> {
        let files = self.call.options.texts();
        let spec = CellSpec { contender, text: text.clone(), files };
        let (cell, messages) = supervisor::run(&spec, self.args)
            .map_err(|error| Failure::system(format!("cannot run a cell's process: {error}")))?;
        for message in messages.into_iter().filter(|message| self.relayed.insert(message.clone())) {
            output::remark(&message);
        }
        Ok(cell)
    }

    fn show(&self, round: &mut Round, cell: Cell) -> Result<(), Failure> {
        round.cells.push(cell.clone());
        match self.format {
            OutputFormat::Tables => Ok(()),
            OutputFormat::Csv => output::print(&spreadsheet::row(&self.results, round, &cell)),
            OutputFormat::Json => json::print(&cell),
        }
    }

    fn report_error(&mut self, exit: Exit, message: &str) {
        output::remark(&format!("error: {message}"));
        self.worst = self.worst.max(exit);
        interrupt::exit_at_least(self.worst);
    }

    fn print_totals(&self) -> Result<(), Failure> {
        let Results { contenders, rounds, has_baseline } = &self.results;
        let mut parts = Vec::new();
        let mut keys = vec![table::KEY];
        for (size, rounds) in self.results.by_size() {
            parts.push(format!("Size {size}\n{}", Table::of_totals(rounds, contenders).text()));
        }
        if rounds.len() > 1 {
            parts.push(format!("All instances\n{}", Table::of_totals(rounds, contenders).text()));
            keys.push(table::TOTALS_KEY);
        }
        parts.push(format!("What each had\n{}", aids::table(&self.results).text()));
        parts.extend(aids::warning(&self.results));
        keys.push(aids::KEY);
        if *has_baseline {
            let table = Table::of_comparison(&self.results).text();
            parts.push(format!("Since the baseline\n{table}"));
            parts
                .extend(Some(table::changes(&self.results).join("\n")).filter(|it| !it.is_empty()));
            keys.push(table::COMPARISON_KEY);
        }
        let limits = self.args.limits_text();
        parts.push(format!("{}\nLimits for each search: {limits}.", keys.join("\n")));
        output::print(&parts.join("\n\n"))
    }

    /// What a reader must know of `--results` and `--baseline`, to read the figures rightly.
    pub(super) fn remarks_on_files(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(path) = self.args.results.as_ref().filter(|_| self.reused > 0) {
            let cells = words::counted(self.reused, "cell");
            remarks.push(format!("note: {cells} came from {}", path.display()));
        }
        if let Some(path) = &self.args.baseline {
            remarks.extend(baseline::remark(path, &self.results));
        }
        remarks
    }
}

/// A cell that says only who is to run, and on what.
fn blank_cell(instance: usize, case: &Case, contender: &Contender) -> Cell {
    let Contender { strategy, heuristic, parameters, threads, .. } = contender.clone();
    let is_informed = case.strategies.iter().any(|it| it.name == strategy && it.uses_heuristic());
    let default = case.heuristics.first().filter(|_| is_informed).map(|&name| name.to_owned());
    Cell {
        instance,
        title: case.title.clone(),
        size: case.size.clone(),
        strategy: Some(strategy),
        heuristic: heuristic.or(default),
        parameters,
        threads: Some(threads),
        ..Cell::default()
    }
}
