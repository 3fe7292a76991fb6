//! `--html`: the results as one page, with what it takes to repeat them.

use std::{env, path::Path, time::SystemTime};

use indicatif::HumanBytes;
use maud::{Markup, PreEscaped, html};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::{
    aids, charts,
    contender::Contender,
    results::{Results, Round},
    series::{Marker, Series},
    table::{self, Table},
};
use crate::{
    Limits,
    cli::{
        views::{Caption, page},
        words,
    },
    printable::one_line,
};

pub(super) fn render(
    puzzle: &str,
    results: &Results,
    limits: &str,
    remarks: &[String],
    was_interrupted: bool,
) -> String {
    let caption = Caption {
        title: one_line(&format!("Search strategies on {puzzle}")),
        facts: one_line(&headline(results)),
        notes: Vec::new(),
    };
    let Results { contenders, rounds, has_baseline } = results;
    let remarks = html! { @for text in remarks { p class="panel remark" { (sentence(text)) } } };
    let body = html! {
        @if was_interrupted { p class="panel alert" { "Interrupted: not every cell was run." } }
        @for text in rounds.iter().filter_map(|round| round.disagreement(contenders)) {
            p class="panel alert" { "The " (one_line(&text)) "." }
        }
        (remarks)
        @if let Some(warning) = aids::warning(results) { p class="panel remark" { (warning) } }
        section class="panel" {
            fieldset class="legend" aria-label="Strategies shown in the charts" {
                @for (index, it) in contenders.iter().enumerate() { (legend_entry(index, &it.name)) }
            }
            div class="charts" {
                (figure(
                    "Instances solved against time",
                    "How many each would solve, given this long for each. Higher and to the left is better.",
                    charts::solved_against_time(results),
                ))
                (figure(
                    "Solution cost against time",
                    "A faint mark for each solution, and a bold one for their mean. Lower and to the left is better.",
                    charts::cost_against_time(results),
                ))
                (figure(
                    "Nodes against solution depth",
                    "A mark for each solved instance, and a line through the medians. Lower is better.",
                    charts::nodes_against_depth(results),
                ))
            }
        }
        h2 { "Totals" }
        p class="note narrow" { "The tables scroll sideways." }
        div class="panel" { (grid(&Table::of_totals(rounds, contenders))) }
        p class="note" { (table::TOTALS_KEY) " " (table::KEY) }
        h2 { "What each had" }
        div class="panel" { (grid(&aids::table(results))) }
        p class="note" { (aids::KEY) }
        @for (size, rounds) in results.by_size() {
            h2 { "Size " (one_line(size)) }
            div class="panel" { (grid(&Table::of_totals(rounds, contenders))) }
        }
        @if *has_baseline {
            h2 { "Since the baseline" }
            // Again, since without them an answer that a limit cost looks like a regression.
            (remarks)
            div class="panel" { (grid(&Table::of_comparison(results))) }
            p class="note" { (table::COMPARISON_KEY) }
            ul { @for change in table::changes(results) { li { (change) } } }
        }
        h2 { "Each instance" }
        @for (index, round) in rounds.iter().enumerate() { (details(round, contenders, index == 0)) }
        h2 { "How this was measured" }
        dl class="panel" {
            dt { "Command" } dd { code { (one_line(&command())) } }
            dt { "Limits" } dd { "For each search: " (limits) }
            dt { "Machine" } dd { (one_line(&machine())) }
            dt { "Program" } dd {
                "tremaux " (env!("CARGO_PKG_VERSION"))
                @if cfg!(debug_assertions) { ", a debug build: a release build is much faster" }
            }
            dt { "Finished" } dd { (humantime::format_rfc3339_seconds(SystemTime::now())) }
        }
    };
    page(&caption, &[include_str!("report.css")], &body)
}

/// A line of the terminal's, with a capital and a full stop.
fn sentence(remark: &str) -> String {
    let mut text = one_line(remark) + ".";
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    text
}

fn headline(results: &Results) -> String {
    let instances = words::counted(results.rounds.len() as u64, "instance");
    let Some((winner, total)) = results.winner().filter(|_| results.contenders.len() > 1) else {
        return format!("{instances}.");
    };
    let name = &winner.name;
    let proof = if total.is_proven { "" } else { ", not proven optimal" };
    format!(
        "{instances}. Quickest of those that solved the most, at the least cost: {name}{proof}."
    )
}

/// A box that shows or hides one contender's marks, with no script. To point at it dims the others.
fn legend_entry(index: usize, name: &str) -> Markup {
    let series = Series(index);
    let colour = series.hex();
    let dashes = series.dashes();
    let marks = format!(r#"figure :is([stroke="{colour}"], [fill="{colour}"])"#);
    let style = format!(
        r#"main:has(#shows{index}:not(:checked)) {marks} {{ display: none }}
        main:has(label:hover > #shows{index}) {marks} {{ --dimmed: 1 }}
        {marks} {{ fill-opacity: var(--dimmed, 1); stroke-opacity: var(--dimmed, 1) }}
        figure polyline[stroke="{colour}"] {{ stroke-dasharray: {dashes} }}"#
    );
    let marker = match series.marker() {
        Marker::Dot => "●",
        Marker::Triangle => "▲",
        Marker::Cross => "✕",
        Marker::Ring => "○",
    };
    html! {
        label {
            input id={ "shows" (index) } type="checkbox" checked style={ "accent-color:" (colour) };
            svg width="44" height="14" aria-hidden="true" {
                path d="M0 7h28" stroke=(colour) stroke-width="2" stroke-dasharray=(dashes) {}
                text x="31" y="11" font-size="12" fill=(colour) { (marker) }
            }
            (one_line(name))
        }
        style { (PreEscaped(style)) }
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

fn details(round: &Round, contenders: &[Contender], is_first: bool) -> Markup {
    let errors = || round.cells.iter().zip(contenders).filter(|(cell, _)| cell.error.is_some());
    html! {
        details class="panel" open[is_first || errors().next().is_some()] {
            summary {
                b { "Instance " (round.instance) } " " code { (round.label) }
                @if let Some(why) = table::shortfalls(round.cells.iter()) { " " mark { (one_line(&why)) } }
            }
            @if let Some(fault) = round.fault() {
                pre class="alert" { @for line in fault.lines() { (one_line(line)) "\n" } }
            } @else {
                (grid(&Table::of_round(round, contenders)))
                @for (cell, Contender { name, .. }) in errors() {
                    p class="note" { (one_line(name)) ": " (one_line(cell.error.as_deref().unwrap_or_default())) }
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
