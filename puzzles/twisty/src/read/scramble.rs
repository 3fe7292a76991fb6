//! One instance: a line of moves, `solved`, or an entry of a twsearch scramble file.

use std::collections::BTreeSet;

use tremaux::plugin::{Ahead, Input, InputError, Line, Syntax};

use super::{
    algorithm::Algorithm,
    block::{Block, like, surplus},
    token::{arguments, keyword, tokens},
    tws::Tws,
};
use crate::{
    group::{Piece, Position, Transform},
    names::Power,
};

const COMMENTS: &[&str] = &["#", "//"];
const UNTITLED: Syntax = Syntax::RAW.comments(COMMENTS);
const TITLED: Syntax = Syntax::NUMBERS.comments(COMMENTS).separators(",;\"").titles(is_title);
const KEYWORDS: &[&str] = &["solved", "Scramble", "ScrambleAlg", "ScrambleState", "StartState"];

pub(crate) enum Start {
    /// What a sequence does, and the moves in it.
    Scramble(Transform, BTreeSet<Power>),
    Position(Position),
}

pub(crate) fn start(input: &mut Input, tws: &Tws) -> Result<Start, InputError> {
    // Where a move is called `flip`, a line of words may well be a scramble.
    let has_wordy_moves = tws.names.all.iter().any(|named| is_word(&named.name));
    input.expect(if has_wordy_moves { UNTITLED } else { TITLED });
    let head = input.line()?;
    let mut algorithm = Algorithm::new(&tws.names, Transform::identity(&tws.sets));
    match (label_end(head.drawn(), has_wordy_moves), keyword(&head)) {
        (None, "Scramble" | "ScrambleState" | "StartState") => {
            let lines = entry(input, &head)?;
            let first = usize::from(keyword(&head) == "Scramble");
            let block = Block::read(&head, &mut lines.into_iter(), &tws.sets, first)?;
            return block.position(&tws.solved).map(Start::Position);
        }
        (None, "CPOS") => return compact(&head, tws).map(Start::Position),
        (None, "ScrambleAlg") => {
            let mut lines = entry(input, &head)?;
            lines.pop().iter().try_for_each(|end| arguments(end, "End").map(|[]| ()))?;
            lines.iter().try_for_each(|line| algorithm.read(line, 0))?;
        }
        (label, _) => {
            let (label, moves) = head.drawn().split_at(label.unwrap_or(0));
            if !label.is_empty() {
                input.set_title(&label[..label.len() - 1]);
            }
            if !moves.trim().eq_ignore_ascii_case("solved") {
                algorithm.read(&head, label.len())?;
                if algorithm.used.is_empty() {
                    return Err(head.error_at(usize::MAX, "expected moves, or `solved`"));
                }
            }
        }
    }
    Ok(Start::Scramble(algorithm.finish()?, algorithm.used))
}

/// The lines of the entry that `head` opens, with its `End`. Its name is the instance's title.
fn entry(input: &mut Input, head: &Line) -> Result<Vec<Line>, InputError> {
    let name = head.text()[keyword(head).len().min(head.text().len())..].trim();
    if !name.is_empty() {
        input.set_title(name);
    }
    input.expect(UNTITLED);
    let mut lines = Vec::new();
    while lines.last().is_none_or(|line| keyword(line) != "End") {
        let next = input.peek(Ahead::PastGaps);
        if next.is_none_or(|line| KEYWORDS[1..].contains(&keyword(line))) {
            return Err(head.error("this entry has no `End`"));
        }
        lines.push(input.line()?);
    }
    Ok(lines)
}

/// Each slot as its piece times the orientations, plus its orientation, in base 62.
fn compact(line: &Line, tws: &Tws) -> Result<Position, InputError> {
    const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let [text] = arguments(line, "CPOS DIGITS")?;
    let mut digits = text.text.chars().map(|c| DIGITS.find(c));
    let mut position = Position::new();
    for set in &tws.sets {
        let solved = &tws.solved[set.slots.clone()];
        let turns = usize::from(set.orientations);
        let numbers = Vec::from_iter(BTreeSet::from_iter(solved.iter().map(|piece| piece.number)));
        let width = if solved.len() * turns <= DIGITS.len() { 1 } else { 2 };
        let piece = |_| {
            let value =
                (0..width).try_fold(0, |high, _| Some(high * DIGITS.len() + digits.next()??))?;
            let piece =
                like(Piece { number: *numbers.get(value / turns)?, orientation: None }, solved);
            Some(Piece { orientation: piece.orientation.and(Some((value % turns) as u8)), ..piece })
        };
        let pieces = solved.iter().map(piece).collect::<Option<Position>>();
        position.extend(pieces.filter(|pieces| surplus(pieces, solved).is_none()).ok_or_else(
            || text.error(format!("these digits do not give the pieces of `{}`", set.name)),
        )?);
    }
    match digits.next() {
        Some(_) => Err(text.error("there are more digits than slots")),
        None => Ok(position),
    }
}

/// Whether `text` has three small letters running, other than those that name cube moves.
fn is_word(text: &str) -> bool {
    let is_small = |c: char| c.is_lowercase() && !"udfbrlxyzw".contains(c);
    let mut runs = text.split(|c: char| !c.is_alphabetic() || c.is_uppercase());
    runs.any(|run| run.chars().count() >= 3 && run.chars().any(|c| is_small(c) || !c.is_ascii()))
}

/// Where a label ends, such as `12.`, `3)` or `Round one:`.
fn label_end(text: &str, has_wordy_moves: bool) -> Option<usize> {
    let end = text.find([':', '.', ')', '[', '('])?;
    let label = &text[..end];
    let mark = &text[end..=end];
    let is_number = label.trim().parse::<u32>().is_ok() && ":.)".contains(mark);
    let first = label.split_whitespace().next().unwrap_or_default();
    let is_name =
        mark == ":" && !has_wordy_moves && is_word(label) && !KEYWORDS[2..].contains(&first);
    (is_number || is_name).then_some(end + 1)
}

/// A title is mostly words, and is no slip of the hand away from a keyword.
fn is_title(line: &Line) -> bool {
    let is_near = |known: &&str| {
        let word = keyword(line).to_ascii_lowercase();
        word.len() < 16 && strsim::levenshtein(&word, &known.to_ascii_lowercase()) <= 2
    };
    if let Some(end) = label_end(line.drawn(), false) {
        return line.drawn()[end..].trim().is_empty();
    }
    let (words, others): (Vec<_>, Vec<_>) = tokens(line).take(100).partition(|it| is_word(it.text));
    keyword(line) != "CPOS" && !KEYWORDS.iter().any(is_near) && words.len() >= others.len().max(1)
}
