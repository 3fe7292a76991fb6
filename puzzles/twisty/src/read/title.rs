//! Which lines are titles. The reader asks before it knows the puzzle's moves, so this goes by the
//! look of a line. A line that may be an instance is never a title.

use tremaux::plugin::{Line, Syntax};

use super::{
    entry, foreign,
    span::{Span, is_number, keyword},
    stickers, table,
};
use crate::names::Names;

const COMMENTS: &[&str] = &["#", "//"];
/// Every line that is no comment is read.
pub(super) const UNTITLED: Syntax = Syntax::RAW.comments(COMMENTS);
/// With brackets as separators, those around a JSON list on lines of their own are skipped.
const TITLED: Syntax = Syntax::NUMBERS.comments(COMMENTS).separators(",;|\"[]").titles(is_title);
/// Too short for [`is_word`], and no moves.
const SHORT_WORDS: &[&str] = &["of", "on", "by", "in", "to", "at", "vs", "no"];

pub(super) fn syntax(names: &Names) -> Syntax {
    if has_wordy_moves(names) { UNTITLED } else { TITLED }
}

/// Where a move is called `flip`, a line of words may well be a scramble.
pub(super) fn has_wordy_moves(names: &Names) -> bool {
    names.all.iter().any(|named| is_word(&named.name))
}

/// Whether `text` has three small letters running, other than those that name cube moves.
pub(super) fn is_word(text: &str) -> bool {
    let names_no_move = |c: char| !"udfbrlxyzw".contains(c);
    let mut runs = text.split(|c: char| !c.is_alphabetic() || c.is_uppercase());
    runs.any(|run| run.chars().count() >= 3 && run.chars().any(names_no_move))
}

/// Whether `word` has letters, and yet is no word of a language, a size such as `3x3` or a timer's.
fn may_be_move(word: &str) -> bool {
    word.contains(char::is_alphabetic)
        && !is_word(word)
        && !word.split('x').all(is_number)
        && !word.contains("DNF")
        && !word.starts_with("(σ")
        && !SHORT_WORDS.contains(&word.to_ascii_lowercase().as_str())
}

fn is_title(line: &Line) -> bool {
    let text = line.text();
    if table::is_header(text) {
        return true;
    }
    if stickers::may_be_colours(text) || foreign::is_foreign(line) {
        return false;
    }
    // A label alone is a title, and so is a timer's `best: 9.81`.
    if let Some((label, value)) = text.split_once(':')
        && is_word(label)
        && !entry::NAMED_KEYWORDS.contains(&keyword(line))
        && !label.contains(table::DELIMITERS)
    {
        return !value.split_whitespace().any(|word| may_be_move(word) || is_word(word));
    }
    if text.strip_suffix(['.', ':', ')']).is_some_and(is_number) {
        return true;
    }
    !is_near_a_keyword(keyword(line)) && is_mostly_words(line)
}

/// Whether `word` is a keyword, or a slip of the hand away from one.
fn is_near_a_keyword(word: &str) -> bool {
    let is_near = |known: &&str| {
        strsim::levenshtein(&word.to_ascii_lowercase(), &known.to_ascii_lowercase()) <= 2
    };
    let mut keywords = ["solved", "Scramble"].iter().chain(entry::NAMED_KEYWORDS);
    word == "CPOS" || word.len() < 16 && keywords.any(is_near)
}

/// One move may be a letter in a title, as in `Group A`. Two in a row are a scramble, and so is one
/// in a numbered line or alone in a table's cell.
fn is_mostly_words(line: &Line) -> bool {
    let splits = |c: char| c <= ' ' || table::DELIMITERS.contains(&c);
    let sample = Vec::from_iter(Span::of(line).split(splits).take(100).map(|word| word.text));
    let words = sample.iter().filter(|word| is_word(word)).count();
    let moves = sample.iter().filter(|word| may_be_move(word)).count();
    let has_two_in_a_row = sample.windows(2).any(|pair| pair.iter().all(|word| may_be_move(word)));
    let is_numbered = !keyword(line).contains(char::is_alphabetic);
    let mut cells = line.text().split(table::DELIMITERS).take(100).map(str::trim);
    let has_lone_move = cells.any(|cell| !cell.contains(' ') && may_be_move(cell));
    let is_scramble = has_two_in_a_row || has_lone_move || is_numbered && moves > 0;
    words >= moves.max(1) && !is_scramble
}
