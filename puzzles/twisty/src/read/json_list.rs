//! A JSON list of strings. Each string is an instance, unless all are single moves: that is one
//! scramble, as `--json` prints a solution.

use tremaux::plugin::{Ahead, Input, InputError, Line};

use super::{algorithm::is_one_move, span::Span};
use crate::names::Names;

/// The string that `span` begins with, and what follows it and its comma.
fn first_string(span: Span<'_>) -> Option<(Span<'_>, Span<'_>)> {
    let (string, after) = span.text.strip_prefix('"')?.split_once('"')?;
    let after = after.trim_start();
    let rest = after.strip_prefix(',').unwrap_or(after).trim_start();
    let is_separated = rest.len() < after.len() || matches!(rest, "" | "]");
    is_separated.then(|| (span.part(string).trimmed(), span.part(rest)))
}

/// A line of a list, without the opening bracket.
#[derive(Clone, Copy)]
pub(super) struct Strings<'a> {
    span: Span<'a>,
    /// Whether the list begins here.
    is_first: bool,
}

impl<'a> Strings<'a> {
    /// `None` unless `line` opens a list, or goes on with one. A row of a table has no bracket and
    /// no last comma.
    pub(super) fn of(line: &'a Line) -> Option<Self> {
        let whole = Span::of(line);
        let opened = whole.text.strip_prefix('[').map(str::trim_start);
        let span = opened.map_or(whole, |text| whole.part(text));
        let is_list = opened.is_some() || span.text.ends_with([']', ',']);
        // A bracket on a line of its own has been skipped as a gap.
        let is_first = opened.is_some() || line.follows_gap();
        (is_list && first_string(span).is_some()).then_some(Self { span, is_first })
    }

    /// The first string. The others are left in `input`.
    pub(super) fn take_first(self, input: &mut Input) -> Span<'a> {
        let (string, rest) = first_string(self.span).expect("a list's line begins with a string");
        if !matches!(rest.text, "" | "]") {
            input.split_line(rest.offset);
        }
        string
    }

    /// The strings, if each is one move.
    pub(super) fn single_moves(self, names: &Names) -> Option<Vec<Span<'a>>> {
        let mut moves = Vec::new();
        let mut rest = self.span;
        while !matches!(rest.text, "" | "]") {
            let (string, after) = first_string(rest)?;
            moves.push(Some(string).filter(|string| is_one_move(string.text, names))?);
            rest = after;
        }
        Some(moves)
    }

    /// Takes the lines of the list that begins here, if all its strings are single moves.
    pub(super) fn take_list_of_moves(
        self,
        input: &mut Input,
        names: &Names,
    ) -> Result<Option<Vec<Line>>, InputError> {
        if !self.is_first || self.single_moves(names).is_none() {
            return Ok(None);
        }
        let mut lines = vec![self.span.line.clone()];
        while lines[lines.len() - 1].text().ends_with(',') {
            let Some(next) = input.peek(Ahead::InBlock) else { break };
            if Strings::within_list(next).single_moves(names).is_none() {
                lines.drain(1..).rev().for_each(|line| input.put_back(line));
                return Ok(None);
            }
            lines.push(input.line()?);
        }
        Ok(Some(lines))
    }

    /// A line that is known to be part of a list.
    pub(super) fn within_list(line: &'a Line) -> Self {
        Self::of(line).unwrap_or(Self { span: Span::of(line), is_first: false })
    }
}

/// The strings of a JSON or Python list, with spaces between them. `None` if `text` is no list.
pub(super) fn unlisted(text: &str) -> Option<String> {
    let inside = text.trim().strip_prefix('[')?.strip_suffix(']')?;
    inside.trim_start().starts_with(['"', '\'']).then_some(())?;
    let mut open_quote = None;
    let unquoted = |c: char| match open_quote {
        Some(quote) if c == quote => {
            open_quote = None;
            ' '
        }
        None if c == '"' || c == '\'' => {
            open_quote = Some(c);
            ' '
        }
        _ => c,
    };
    Some(inside.chars().map(unquoted).collect())
}
