//! The entries of a twsearch scramble file.

use std::collections::BTreeSet;

use tremaux::plugin::{Ahead, Input, InputError, Line};

use super::{
    algorithm::{Parser, is_mostly_moves},
    block::{Block, first_surplus, solved_twin},
    instance::Written,
    span::{Span, arguments, keyword, words},
    table::is_instance,
    title::{UNTITLED, syntax},
    tws::Tws,
};
use crate::{
    algorithm::Algorithm,
    group::{Piece, Position, Set},
    names::Names,
};

/// The keywords that open an entry and can be nothing else. `Scramble 3:` may be a label.
pub(super) const NAMED_KEYWORDS: &[&str] = &["ScrambleAlg", "ScrambleState", "StartState"];
const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

fn opens_entry(line: &Line) -> bool {
    let word = keyword(line);
    NAMED_KEYWORDS.contains(&word) || word == "Scramble" && !line.text().contains(':')
}

/// Whether `line` is a `Scramble` or `Scramble 3` that stands above moves or stickers. Above a
/// block it would open an entry.
pub(super) fn is_heading(line: &Line, input: &mut Input, tws: &Tws) -> bool {
    if keyword(line) != "Scramble" || !opens_entry(line) {
        return false;
    }
    // The name of a set must not be taken for a title.
    input.expect(UNTITLED);
    let is_heading = input.peek(Ahead::PastGaps).is_some_and(|next| {
        let is_set = tws.sets.iter().any(|set| set.name == keyword(next));
        !is_set && keyword(next) != "End" && is_instance(next.text(), &tws.names)
    });
    input.expect(syntax(&tws.names));
    is_heading
}

/// Takes the entry that `head` opens, if it opens one.
pub(super) fn read(
    head: &Line,
    input: &mut Input,
    tws: &Tws,
) -> Result<Option<Written>, InputError> {
    if keyword(head) == "CPOS" {
        return compact(head, tws).map(Written::Position).map(Some);
    }
    if !opens_entry(head) {
        return Ok(None);
    }
    let lines = take_lines(head, input)?;
    if keyword(head) == "ScrambleAlg" {
        return scramble(head, &lines, &tws.names).map(Written::Scramble).map(Some);
    }
    let block = Block::read(head, &mut lines.into_iter(), &tws.sets)?;
    block.position(&tws.solved).map(Written::Position).map(Some)
}

/// The lines below `head`, with the `End`. The entry's name is the instance's title.
fn take_lines(head: &Line, input: &mut Input) -> Result<Vec<Line>, InputError> {
    let name = head.text().strip_prefix(keyword(head)).unwrap_or_default().trim();
    if !name.is_empty() {
        input.set_title(name);
    }
    input.expect(UNTITLED);
    let mut lines = Vec::new();
    while lines.last().is_none_or(|line| keyword(line) != "End") {
        if input.peek(Ahead::PastGaps).is_none_or(opens_entry) {
            return Err(head.error("this entry has no `End`"));
        }
        lines.push(input.line()?);
    }
    Ok(lines)
}

fn scramble(head: &Line, lines: &[Line], names: &Names) -> Result<Algorithm, InputError> {
    let (end, moves) = lines.split_last().expect("an entry has its `End`");
    arguments::<0>(end, "End")?;
    // The first word is the name, unless the entry would then have no moves.
    let mut after_name = words(head).skip(if moves.is_empty() { 1 } else { 2 });
    if let Some(word) = after_name.find(|word| is_mostly_moves(word.text, names)) {
        return Err(word.error("this line names the scramble: put its moves on the lines below"));
    }
    let mut parser = Parser::new(names);
    for line in moves {
        parser.read(Span::of(line))?;
    }
    parser.finish()
}

/// Each slot as its piece times the orientations, plus its orientation, in base 62.
fn compact(line: &Line, tws: &Tws) -> Result<Position, InputError> {
    let [word] = arguments(line, "CPOS DIGITS")?;
    let mut digits = word.text.chars().map(|c| DIGITS.find(c));
    let mut position = Position::new();
    for set in &tws.sets {
        let pieces = compact_set(&mut digits, set, &tws.solved[set.slots.clone()]);
        let fault = || word.error(format!("these digits do not give the pieces of `{}`", set.name));
        position.extend(pieces.ok_or_else(fault)?);
    }
    match digits.next() {
        Some(_) => Err(word.error("there are more digits than slots")),
        None => Ok(position),
    }
}

fn compact_set(
    digits: &mut dyn Iterator<Item = Option<usize>>,
    set: &Set,
    solved: &[Piece],
) -> Option<Position> {
    let orientations = usize::from(set.orientations);
    let numbers = Vec::from_iter(BTreeSet::from_iter(solved.iter().map(|piece| piece.number)));
    let digits_per_slot = if solved.len() * orientations <= DIGITS.len() { 1 } else { 2 };
    let mut pieces = Position::new();
    for _ in solved {
        let mut value = 0;
        for _ in 0..digits_per_slot {
            value = value * DIGITS.len() + digits.next()??;
        }
        let twin = solved_twin(*numbers.get(value / orientations)?, solved)?;
        let orientation = twin.orientation.and(Some((value % orientations) as u8));
        pieces.push(Piece { orientation, ..twin });
    }
    first_surplus(&pieces, solved).is_none().then_some(pieces)
}
