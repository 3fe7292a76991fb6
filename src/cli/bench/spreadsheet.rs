//! `--csv`: a row for each cell, with the fields of `--json` and no rounding.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{
    aids::UsedTable,
    cell::Cell,
    contender::parameters_text,
    results::{Results, Round},
};

const COLUMNS: [&str; 26] = [
    "instance",
    "status",
    "strategy",
    "heuristic",
    "threads",
    "length",
    "cost",
    "optimal",
    "stop_reason",
    "lower_bound",
    "expanded",
    "generated",
    "seconds",
    "spread_seconds",
    "min_seconds",
    "max_seconds",
    "runs",
    "setup_seconds",
    "peak_bytes",
    "process_peak_bytes",
    "error",
    "title",
    "label",
    "size",
    "cpu_seconds",
    "parameters",
];
/// These come last, after the columns of the parameters and the baseline.
const AID_COLUMNS: [&str; 3] = ["pruning", "symmetry", "tables"];
const BASELINE_COLUMNS: [&str; 4] =
    ["baseline_status", "baseline_cost", "baseline_expanded", "baseline_seconds"];

pub(super) fn whole(results: &Results) -> String {
    let cells =
        results.rounds.iter().flat_map(|round| round.cells.iter().map(move |it| (round, it)));
    cells.fold(header(results), |all, (round, cell)| all + &row(results, round, cell))
}

/// Each parameter also has a column of its own, to sort and to plot by.
fn columns(results: &Results) -> IndexSet<&str> {
    let baseline = BASELINE_COLUMNS.into_iter().filter(|_| results.has_baseline);
    let parameters = results.contenders.iter().flat_map(|it| it.parameters.keys());
    COLUMNS
        .into_iter()
        .chain(parameters.map(String::as_str))
        .chain(baseline)
        .chain(AID_COLUMNS)
        .collect()
}

pub(super) fn header(results: &Results) -> String {
    line(columns(results).into_iter().map(escape_formula))
}

pub(super) fn row(results: &Results, round: &Round, cell: &Cell) -> String {
    let mut fields = json!(cell);
    fields["label"] = json!(round.label);
    let parameters = fields["parameters"].take();
    fields["parameters"] = json!(parameters_text(&cell.parameters));
    let keys =
        |tables: &Vec<UsedTable>| Vec::from_iter(tables.iter().map(|table| &*table.key)).join(", ");
    fields["tables"] = json!(cell.tables.as_ref().map(keys));
    let value = |column: &str| match column.strip_prefix("baseline_") {
        Some(field) if BASELINE_COLUMNS.contains(&column) => &fields["baseline"][field],
        _ if COLUMNS.contains(&column) => fields.get(column).unwrap_or(&fields["stats"][column]),
        _ => parameters.get(column).unwrap_or(&fields[column]),
    };
    line(columns(results).into_iter().map(|column| match value(column) {
        Value::Null => String::new(),
        Value::String(text) => escape_formula(text),
        other => other.to_string(),
    }))
}

/// A spreadsheet runs a cell that starts like a formula, as a row of checkers does. In many
/// countries it splits a row at semicolons, whatever the quotes, so a cell may start after each.
fn escape_formula(text: &str) -> String {
    let escape = |cell: &str| {
        let bare = cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{cell}") } else { cell.to_owned() }
    };
    crate::printable::one_line(text).split_inclusive(';').map(escape).collect()
}

fn line(fields: impl Iterator<Item = String>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(fields).expect("memory can be written to");
    let bytes = writer.into_inner().expect("memory can be written to");
    String::from_utf8(bytes).expect("the fields are text")
}

#[cfg(test)]
mod tests {
    use super::{super::results::tests::solved, *};

    #[test]
    fn every_field_of_a_cell_has_a_column() {
        let cell = json!(solved(1, true, 1.0));
        let fields = [&cell, &cell["stats"]].map(|it| it.as_object().unwrap().keys());
        for field in
            fields.into_iter().flatten().filter(|&field| field != "stats" && field != "baseline")
        {
            assert!(COLUMNS.iter().chain(&AID_COLUMNS).any(|column| column == field), "{field}");
        }
    }

    #[test]
    fn formulas_are_made_text() {
        for formula in ["=1+1", "+-+-", "-o", "@A1", " =1", "\"=1", "＝1"] {
            assert_eq!(escape_formula(formula), format!("'{formula}"));
            assert_eq!(escape_formula(&format!("a;{formula};b")), format!("a;'{formula};b"));
        }
        assert_eq!(escape_formula("\t=1"), "' =1");
        assert_eq!(escape_formula("a\r=1\u{2028}=1"), r"a\r=1\u{2028}=1");
        assert_eq!(escape_formula("1 - 2"), "1 - 2");
    }
}
