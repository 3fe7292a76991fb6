//! Users' text, made safe to show.

use std::borrow::Cow;

/// `text` with the characters that would steer a terminal, break a line or reorder text spelt out,
/// and without those that XML forbids.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let reorders = |c| matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let steers = |c: char| c.is_control() && !matches!(c, '\n' | '\t') || reorders(c);
    let is_forbidden = |c| matches!(c, '\u{FFFE}' | '\u{FFFF}');
    if !text.contains(|c| steers(c) || is_forbidden(c)) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            _ if steers(c) => shown.extend(c.escape_default()),
            _ if is_forbidden(c) => shown.push(char::REPLACEMENT_CHARACTER),
            _ => shown.push(c),
        }
    }
    shown.into()
}

/// [`printable`], on one line.
pub(crate) fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}
