//! Finds the scramble in a row of a table, such as a timer's CSV export. A header names its column.
//! Without one, it is the only field that holds moves or stickers.

use tremaux::plugin::{Budget, InputError};

use super::{
    algorithm::{algorithm, is_mostly_moves, is_one_move},
    row::Row,
    span::{Span, is_number},
    stickers,
    title::is_word,
};
use crate::names::Names;

pub(super) const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
/// The names of an instance's column, the likeliest first.
const COLUMNS: &[&str] = &["scramble", "facelets", "position", "state", "alg", "algorithm"];
/// What timers write in place of a penalty or a time.
const PENALTIES: &[&str] = &["OK", "DNF", "DNS"];

/// Where a header says that the instance is.
#[derive(Clone, Copy)]
struct Column {
    index: usize,
    /// The number of columns in all.
    count: usize,
}

impl Column {
    fn in_header(header: &str) -> Option<Self> {
        let delimiter = DELIMITERS.into_iter().find(|&mark| header.contains(mark)).unwrap_or(',');
        let plain = |name: &str| name.trim().trim_matches('"').to_ascii_lowercase();
        let names = Vec::from_iter(header.split(delimiter).take(1_000).map(plain));
        let index_of = |known: &&str| {
            names.iter().position(|name| name == known || name.strip_suffix('s') == Some(known))
        };
        Some(Self { index: COLUMNS.iter().find_map(index_of)?, count: names.len() })
    }
}

/// Whether `text` names the columns of a table of instances.
pub(super) fn is_header(text: &str) -> bool {
    // `Scramble` alone, or with a tab and a name, opens an entry of a scramble file.
    let is_entry = text.strip_prefix("Scramble").is_some_and(|name| {
        let is_column = ["solution", "time"].contains(&name.trim().to_ascii_lowercase().as_str());
        name.is_empty() || name.starts_with('\t') && name.matches('\t').count() == 1 && !is_column
    });
    let has_data = text.split(DELIMITERS).any(|name| name.contains('\'') || is_number(name));
    text.len() < 1_000 && !is_entry && !has_data && Column::in_header(text).is_some()
}

/// Whether `header` names several columns, so that the lines below it are a table's rows.
pub(super) fn has_columns(header: &str) -> bool {
    is_header(header) && header.contains(DELIMITERS)
}

/// The instance in `line`, which is all of it unless it is a table's row.
pub(super) fn row<'a>(
    line: Span<'a>,
    header: Option<&str>,
    names: &Names,
) -> Result<Row<'a>, InputError> {
    let column = header.filter(|header| has_columns(header)).and_then(Column::in_header);
    // An empty first or last cell leaves a tab that is not in the trimmed text.
    let untrimmed = Span { text: line.line.drawn(), offset: 0, ..line };
    let by_header = column.and_then(|column| {
        let mut splits = DELIMITERS.iter().map(|&delimiter| fields(untrimmed, &[delimiter]));
        Some((splits.find(|fields| fields.len() == column.count)?, column.index))
    });
    if let Some((fields, index)) = by_header {
        return Ok(numbered_by(&fields[..index], Row::new(fields[index], names)));
    }
    let mut fields = fields(line, &DELIMITERS);
    fields.retain(|field| !field.text.is_empty());
    let whole = Row::new(line, names);
    if fields.len() > 1 && stickers::are_listed(whole.body.text) {
        return Ok(whole);
    }
    match fields[..] {
        [] => Ok(whole),
        [only] => Ok(Row::new(only, names)),
        _ => without_header(&fields, column.is_some(), names)?.map_or(Ok(whole), Ok),
    }
}

/// `None` if no field is an instance. The whole line is then read as moves, which names the fault.
fn without_header<'a>(
    fields: &[Span<'a>],
    has_unfit_header: bool,
    names: &Names,
) -> Result<Option<Row<'a>>, InputError> {
    let body = |index: usize| Row::new(fields[index], names).body;
    let (found, others): (Vec<_>, Vec<_>) =
        (0..fields.len()).partition(|&index| is_instance(body(index).text, names));
    let Some(&first) = found.first() else { return Ok(None) };
    if let Some(&stray) = others.iter().find(|&&index| !is_data(fields[index].text)) {
        return Err(fields[stray].expected("moves, or a header that names the `scramble` column"));
    }
    let mut row = numbered_by(&fields[..first], Row::new(fields[first], names));
    let last = found[found.len() - 1];
    let is_list_of_moves = last - first + 1 == found.len()
        && found.iter().all(|&index| is_one_move(body(index).text, names));
    match found[..] {
        [_] => {}
        _ if has_unfit_header => {
            return Err(fields[0].error("this row does not have the columns of its header"));
        }
        _ if is_list_of_moves => row.body = row.body.through(body(last)),
        [_, second] if is_answer(body(second), row.body, names)? => {}
        _ => {
            return Err(body(found[1]).error(
                "this is a second sequence in one row: join the two with a space, or add a header that names the `scramble` column",
            ));
        }
    }
    Ok(Some(row))
}

/// `row`, labelled by a number in the first of the fields `before` it.
fn numbered_by<'a>(before: &[Span<'a>], row: Row<'a>) -> Row<'a> {
    let first = before.iter().map(|field| field.text).find(|text| !text.is_empty());
    let number =
        first.map(|text| text.trim_end_matches(['.', ')', ':'])).filter(|it| is_number(it));
    Row { label: row.label.or(number), ..row }
}

/// Whether `text` is meant as an instance, though it may have a slip in it.
pub(super) fn is_instance(text: &str, names: &Names) -> bool {
    text.eq_ignore_ascii_case("solved")
        || stickers::is_long_run(text)
        || is_mostly_moves(text, names)
}

/// Whether a field is a number, a time, a date or words. Anything else may be a mistyped move.
fn is_data(text: &str) -> bool {
    let is_name = text.len() > 2 && text.chars().skip(1).all(char::is_lowercase);
    !text.contains(char::is_alphabetic)
        || text.starts_with(|c: char| c.is_ascii_digit()) && text.len() > 2
        || PENALTIES.iter().any(|penalty| text.starts_with(penalty))
        || is_word(text)
        || is_name
}

/// Whether `second` is moves that follow stickers, or that take back the moves of `first`.
fn is_answer(second: Span<'_>, first: Span<'_>, names: &Names) -> Result<bool, InputError> {
    if stickers::is_long_run(first.text) || stickers::is_long_run(second.text) {
        return Ok(!stickers::is_long_run(second.text));
    }
    let mut both = algorithm(first, names)?;
    both.0.extend(algorithm(second, names)?.0);
    Ok(both.transform(names, &Budget::default())?.is_identity())
}

/// The fields between `delimiters`, without their spaces and quotes. A delimiter does not split
/// within quotes or brackets, as in `[R, U]`.
fn fields<'a>(line: Span<'a>, delimiters: &[char]) -> Vec<Span<'a>> {
    let field = |text: &'a str| {
        let text = text.trim();
        let quoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        line.part(quoted.unwrap_or(text)).trimmed()
    };
    // A bracket that is never closed, as in a comment's `:(`, holds nothing together.
    let last_closing = line.text.rfind([')', ']']).unwrap_or(0);
    let mut fields = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut is_in_quotes = false;
    for (at, mark) in line.text.char_indices() {
        match mark {
            '"' => is_in_quotes = !is_in_quotes,
            _ if is_in_quotes => {}
            '(' | '[' if at < last_closing => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 && delimiters.contains(&mark) => {
                fields.push(field(&line.text[start..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    fields.push(field(&line.text[start..]));
    fields
}
