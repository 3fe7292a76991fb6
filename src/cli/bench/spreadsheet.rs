//! `--csv`: a row for each cell, with the fields of `--json` and no rounding.

use serde_json::{Value, json};

use super::{
    cell::Cell,
    results::{Results, Round},
};

const COLUMNS: [&str; 23] = [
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
];

pub(super) fn whole(results: &Results) -> String {
    let rows = results.rounds.iter().flat_map(|round| round.cells.iter().map(|it| row(round, it)));
    rows.fold(header(), |all, row| all + &row)
}

pub(super) fn header() -> String {
    line(COLUMNS.map(str::to_owned))
}

pub(super) fn row(round: &Round, cell: &Cell) -> String {
    let mut fields = json!(cell);
    fields["label"] = json!(round.label);
    line(COLUMNS.map(|column| match fields.get(column).unwrap_or(&fields["stats"][column]) {
        Value::Null => String::new(),
        Value::String(text) => inert(text),
        other => other.to_string(),
    }))
}

/// A spreadsheet runs text that starts like a formula, as a row of checkers does.
fn inert(text: &str) -> String {
    let text = crate::cli::views::printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

fn line(fields: [String; COLUMNS.len()]) -> String {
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
        for field in fields.into_iter().flatten().filter(|&field| field != "stats") {
            assert!(COLUMNS.contains(&field.as_str()), "{field}");
        }
    }

    #[test]
    fn formulas_are_made_text() {
        for formula in ["=1+1", "+-+-", "-o", "@A1", " =1"] {
            assert_eq!(inert(formula), format!("'{formula}"));
        }
        assert_eq!(inert("\t=1"), "' =1");
        assert_eq!(inert("1 - 2"), "1 - 2");
    }
}
