//! What lists put around a scramble: a number or a label and a time before it, and its length or a
//! date after it. This is csTimer's: `3. (12.34)[a comment]   R U F' @2024-03-01 18:20:07`.

use super::{
    algorithm::{is_mostly_moves, is_one_move},
    span::{Span, is_number},
    title::{has_wordy_moves, is_word},
};
use crate::names::Names;

/// What may follow the number in a length such as `(21f)`.
const UNITS: &[&str] = &["", "f", "q", "s", "h", "htm", "qtm", "stm", "ftm", "move", "moves"];

pub(super) struct Row<'a> {
    pub(super) label: Option<&'a str>,
    /// The scramble or the position.
    pub(super) body: Span<'a>,
}

impl<'a> Row<'a> {
    pub(super) fn new(span: Span<'a>, names: &Names) -> Self {
        let labelled = numbered(span.text, names).or_else(|| named(span.text, names));
        let rest = labelled.map_or(span.text, |(_, rest)| rest).trim_start();
        let rest = without_length(without_date(without_time(rest)), names);
        Self { label: labelled.map(|(label, _)| label), body: span.part(rest).trimmed() }
    }
}

/// Splits off `12.`, `12)`, `12:` or a bare `12`.
fn numbered<'a>(text: &'a str, names: &Names) -> Option<(&'a str, &'a str)> {
    let after = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &text[..text.len() - after.len()];
    if number.is_empty() {
        return None;
    }
    if let Some(rest) = after.strip_prefix(['.', ')', ':']) {
        let is_time = rest.starts_with(|c: char| c.is_ascii_digit());
        return (!is_time).then_some((number, rest));
    }
    // `3 (R U)` and `3 x (R U)` may be meant as repeats, so the grammar is left to refuse them.
    let rest = after.trim_start();
    let group = rest.strip_prefix('x').unwrap_or(rest).trim_start().strip_prefix('(');
    let is_repeat = group.and_then(|it| it.split_once(')')).is_some_and(|(_, end)| end.is_empty());
    (rest.len() < after.len() && !names.has(number) && !is_repeat).then_some((number, rest))
}

/// Splits off `Round one:`.
fn named<'a>(text: &'a str, names: &Names) -> Option<(&'a str, &'a str)> {
    let (label, rest) = text.split_once(':')?;
    let begins_with_moves =
        label.split_whitespace().take(2).filter(|word| is_one_move(word, names)).count() == 2;
    let is_label = is_word(label) && !label.contains(['(', '[', '@']) && !begins_with_moves;
    (is_label && !has_wordy_moves(names)).then_some((label, rest))
}

/// `text` without a leading `12.34`, `1:02.34+`, `(9.81)` or `DNF(14.20)`, and its `[comment]`.
fn without_time(text: &str) -> &str {
    let time = text.split([' ', '\t', '[']).next().unwrap_or_default();
    let figures = time.trim_start_matches('(').trim_start_matches("DNF");
    let figures = figures.trim_matches(['(', ')', '+']);
    let is_time = figures.contains(['.', ':']) && figures.split(['.', ':']).all(is_number)
        || figures.is_empty() && time.contains("DNF");
    if !is_time {
        return text;
    }
    let rest = &text[time.len()..];
    let after_comment = rest.strip_prefix('[').and_then(|comment| comment.split_once(']'));
    // With nothing after it, the bracket is no comment but the scramble.
    after_comment.map(|(_, rest)| rest).filter(|rest| !rest.trim().is_empty()).unwrap_or(rest)
}

/// `text` without a last `@2024-03-01 18:20:07`.
fn without_date(text: &str) -> &str {
    let is_date = |date: &str| date.trim().split(['-', ' ', ':']).all(is_number);
    text.rsplit_once(" @").filter(|(_, date)| is_date(date)).map_or(text, |(rest, _)| rest)
}

/// `text` without a last `(21f)`, `(18f*, 24q)` or `(21 moves)`.
fn without_length<'a>(text: &'a str, names: &Names) -> &'a str {
    let is_length = |length: &str| {
        let length = length.trim().trim_end_matches('*');
        let unit = length.trim_start_matches(|c: char| c.is_ascii_digit());
        unit.len() < length.len() && UNITS.contains(&unit.trim().to_ascii_lowercase().as_str())
    };
    let split = text.trim_end().strip_suffix(')').and_then(|text| text.rsplit_once('('));
    match split {
        Some((rest, note)) if note.split(',').all(is_length) && !is_mostly_moves(note, names) => {
            rest
        }
        _ => text,
    }
}
