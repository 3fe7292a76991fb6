//! `--html`: the results as one page, with what it takes to repeat them.

use std::{env, path::Path, time::SystemTime};

use indicatif::HumanBytes;
use maud::{Markup, PreEscaped, html};
use plotters::style::RGBColor;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::{
    charts,
    results::{Results, Round},
    table::{self, Table},
};
use crate::{
    Limits,
    cli::{
        views::{Caption, page, printable},
        words,
    },
};

pub(super) fn render(
    puzzle: &str,
    results: &Results,
    limits: &str,
    was_interrupted: bool,
) -> String {
    let caption = Caption {
        title: printable(&format!("Search strategies on {puzzle}")),
        facts: printable(&headline(results)),
        notes: Vec::new(),
    };
    let body = html! {
        @if was_interrupted { p class="panel alert" { "Interrupted: not every cell was run." } }
        @for text in results.rounds.iter().filter_map(|round| round.disagreement(&results.names)) {
            p class="panel alert" { "The " (printable(&text)) "." }
        }
        section class="panel" {
            fieldset class="legend" aria-label="Strategies shown in the charts" {
                @for (index, name) in results.names.iter().enumerate() { (legend_entry(index, name)) }
            }
            div class="charts" {
                (figure(
                    "Instances solved against time",
                    "How many each would solve, given this long for each. Higher and to the left is better.",
                    charts::solved_against_time(results),
                ))
                (figure(
                    "Nodes against solution depth",
                    "A dot for each solved instance, and a line through the medians. Lower is better.",
                    charts::nodes_against_depth(results),
                ))
            }
        }
        h2 { "Totals" }
        div class="panel" { (grid(&Table::of_totals(results))) }
        p class="note" { (table::SUMMARY_KEY) }
        h2 { "Each instance" }
        p class="note" { (table::KEY) }
        @for (index, round) in results.rounds.iter().enumerate() {
            (details(round, &results.names, index == 0))
        }
        h2 { "How this was measured" }
        dl class="panel" {
            dt { "Command" } dd { code { (printable(&command())) } }
            dt { "Limits" } dd { "For each search: " (limits) }
            dt { "Machine" } dd { (printable(&machine())) }
            dt { "Program" } dd {
                "tremaux " (env!("CARGO_PKG_VERSION"))
                @if cfg!(debug_assertions) { ", a debug build: a release build is much faster" }
            }
            dt { "Finished" } dd { (humantime::format_rfc3339_seconds(SystemTime::now())) }
        }
    };
    page(&caption, &[include_str!("report.css")], &body)
}

fn headline(results: &Results) -> String {
    let instances = words::counted(results.rounds.len() as u64, "instance");
    match results.winner().filter(|_| results.names.len() > 1) {
        Some(name) => format!("{instances}. Quickest of those that solved the most: {name}."),
        None => format!("{instances}."),
    }
}

/// A box that shows or hides one contender's marks, with no script.
fn legend_entry(index: usize, name: &str) -> Markup {
    let RGBColor(red, green, blue) = charts::colour(index);
    let colour = format!("#{red:02X}{green:02X}{blue:02X}");
    let marks = format!(r#":is([stroke="{colour}"], [fill="{colour}"])"#);
    html! {
        label {
            input id={ "shows" (index) } type="checkbox" checked style={ "accent-color:" (colour) };
            (printable(name))
        }
        style { (PreEscaped(format!("main:has(#shows{index}:not(:checked)) {marks} {{ display: none }}"))) }
    }
}

fn figure(title: &str, reading: &str, chart: Option<String>) -> Markup {
    html! {
        figure {
            figcaption { h2 { (title) } p class="note" { (reading) } }
            @if let Some(chart) = chart {
                div role="img" aria-label={ (title) ". The tables below hold the figures." } {
                    (PreEscaped(chart))
                }
            } @else {
                p { "No instance was solved." }
            }
        }
    }
}

fn details(round: &Round, names: &[String], is_first: bool) -> Markup {
    let errors = || round.cells.iter().zip(names).filter(|(cell, _)| cell.error.is_some());
    html! {
        details class="panel" open[is_first || errors().next().is_some()] {
            summary { b { "Instance " (round.instance) } " " code { (round.label) } }
            @if let Some(fault) = round.fault() {
                pre class="alert" { @for line in fault.lines() { (printable(line)) "\n" } }
            } @else {
                (grid(&Table::of_round(round, names)))
                @for (cell, name) in errors() {
                    p class="note" { (printable(name)) ": " (printable(cell.error.as_deref().unwrap_or_default())) }
                }
            }
        }
    }
}

fn grid(table: &Table) -> Markup {
    html! {
        div class="scroll" tabindex="0" {
            table {
                thead { tr {
                    @for (column, name) in table.header.iter().enumerate() {
                        th scope="col" .words[column < table.word_columns] { (name) }
                    }
                } }
                tbody {
                    @for row in &table.rows { tr {
                        th scope="row" class="words" { (row[0]) }
                        @for (column, entry) in row.iter().enumerate().skip(1) {
                            td .words[column < table.word_columns] { (entry) }
                        }
                    } }
                }
            }
        }
    }
}

/// The command line, as it would be typed into a POSIX shell.
fn command() -> String {
    let mut words: Vec<_> = env::args_os().collect();
    if let Some(program) = words.first_mut() {
        *program = Path::new(program).file_name().unwrap_or_default().to_owned();
    }
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    shlex::try_join(words.iter().map(AsRef::as_ref)).expect("an argument has no NUL")
}

/// Nothing here names the machine or its user, since a report is made to be shared.
fn machine() -> String {
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system =
        System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::nothing().with_ram()));
    let processor = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|it| !it.is_empty());
    format!(
        "{}, {} available, {} of memory, {}",
        processor.unwrap_or(env::consts::ARCH),
        words::counted(Limits::new().thread_count() as u64, "core"),
        HumanBytes(system.total_memory()),
        System::long_os_version().unwrap_or_else(|| env::consts::OS.to_owned())
    )
}
