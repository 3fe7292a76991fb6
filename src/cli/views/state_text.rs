//! A state's text as a picture, for a puzzle that draws none. Each line is a piece, so that no view
//! needs a second form, and it notes what the last move changed in it.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::plugin::{
    Cell, Picture, Piece,
    picture::{Look, Shape},
};
use crate::printable::one_line;

/// The width of a character, as a share of a cell's.
const CHARACTER_WIDTH: f64 = 0.46;
/// A word of up to this many characters is one value. A longer one may be a row of cells.
const LONGEST_VALUE: usize = 3;

/// The picture of `text`. `before` is that of the state before it, except at the start.
pub(super) fn picture(text: &str, before: Option<&str>) -> Picture {
    let lines: Vec<_> = text.lines().map(one_line).collect();
    let width = lines.iter().map(|line| line.width()).max().unwrap_or(0);
    let columns = (width as f64 * CHARACTER_WIDTH) as usize + 1;
    let mut earlier_lines = before.map(|before| before.lines().map(one_line));
    let pieces = lines.iter().enumerate().map(|(row, line)| {
        let mut piece = Piece::text(row, 0, line);
        piece.look.shape = Shape::Line;
        if let Some(earlier_lines) = &mut earlier_lines {
            piece.look.changed = changes(&earlier_lines.next().unwrap_or_default(), line);
        }
        piece
    });
    Picture::new(lines.len(), columns).cells(|_, _| Cell::Outside).pieces(pieces)
}

/// A line in parts, each with whether the last move changed it.
pub(super) fn parts(line: &Look) -> Vec<(&str, bool)> {
    let mut parts = Vec::new();
    let mut end = 0;
    for range in &line.changed {
        parts.push((&line.label[end..range.start], false));
        parts.push((&line.label[range.clone()], true));
        end = range.end;
    }
    parts.push((&line.label[end..], false));
    parts
}

/// The bytes of `new` that differ from `old`. A state has its values in fixed places, so they are
/// compared place by place wherever the two lines allow it.
fn changes(old: &str, new: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut end = 0;
    for (part, is_changed) in compare(old, new) {
        let start = end;
        end += part.len();
        match ranges.last_mut() {
            _ if !is_changed => {}
            Some(last) if last.end == start => last.end = end,
            _ => ranges.push(start..end),
        }
    }
    ranges
}

fn compare<'a>(old: &str, new: &'a str) -> Vec<(&'a str, bool)> {
    // With nothing to part its values, a line is a row of cells.
    if let Some(parts) = by_characters(old, new).filter(|_| !new.contains([' ', ','])) {
        return parts;
    }
    let old_tokens = tokens(old);
    let new_tokens = tokens(new);
    if old_tokens.len() != new_tokens.len() {
        return by_characters(old, new).unwrap_or_else(|| by_ends(&old_tokens, &new_tokens));
    }
    let compare_token = |(old, new): (&str, &'a str)| {
        let narrowed = by_characters(old, new).filter(|parts| parts.len() > LONGEST_VALUE);
        narrowed.unwrap_or_else(|| vec![(new, old != new)])
    };
    old_tokens.into_iter().zip(new_tokens).flat_map(compare_token).collect()
}

/// Each word or number, and each other character.
fn tokens(mut line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = line.chars().next() {
        let word = line.find(|c: char| !c.is_alphanumeric()).unwrap_or(line.len());
        let (token, rest) = line.split_at(word.max(first.len_utf8()));
        tokens.push(token);
        line = rest;
    }
    tokens
}

/// `None` unless the two are equally long.
fn by_characters<'a>(old: &str, new: &'a str) -> Option<Vec<(&'a str, bool)>> {
    let characters = new.split_inclusive(|_| true).zip(old.split_inclusive(|_| true));
    let is_aligned = old.chars().count() == new.chars().count();
    is_aligned.then(|| characters.map(|(new, old)| (new, new != old)).collect())
}

/// Takes all to have changed but the beginning and the end that the two share.
fn by_ends<'a>(old: &[&str], new: &[&'a str]) -> Vec<(&'a str, bool)> {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
    let end = new.len() - tails.take_while(|(old, new)| old == new).count();
    // Where something has only gone, the token before the gap stands for it.
    let changed = if head < end { head..end } else { head.saturating_sub(1)..head.max(1) };
    new.iter().enumerate().map(|(at, &token)| (token, changed.contains(&at))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_changed_is_marked_and_no_more() {
        for (old, expected) in [
            ("1 2 10", "«10» 2 «1»"),
            ("11 12 13", "11 «13» «12»"),
            ("(Left, Left, Left)", "(«Right», Left, «Right»)"),
            ("row 001100", "row 0«10»100"),
            ("#@$ .#", "#« @$».#"),
            ("ab.c.→", "a«.b»c.→"),
            ("[1, 2]", "[1, 2«, 3»]"),
            ("[1, 2, 3]", "[1, «2»]"),
            ("same", "same"),
            ("", "«new»"),
            ("gone", ""),
        ] {
            let new = expected.replace(['«', '»'], "");
            let mut marked = new.clone();
            for range in changes(old, &new).into_iter().rev() {
                marked.insert(range.end, '»');
                marked.insert(range.start, '«');
            }
            assert_eq!(marked, expected);
        }
    }
}
