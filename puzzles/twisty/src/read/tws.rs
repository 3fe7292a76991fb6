//! The statements of a `.tws` file: sets, then the solved state, then moves in any order.

use tremaux::plugin::{InputError, Line};

use super::{
    block::Block,
    sequences::Statements,
    token::{arguments, keyword, tokens},
};
use crate::{
    group::{Position, Set, Transform},
    names::{Kind, LONGEST_NAME, Names},
};

const MOST_SETS: usize = 256;
const MOST_SLOTS: usize = 8_192;
const MOST_ILLEGAL: usize = 4_096;

/// What a file says.
#[derive(Debug)]
pub(crate) struct Tws {
    pub(crate) sets: Vec<Set>,
    pub(crate) solved: Position,
    pub(crate) names: Names,
    /// Slots, each with the number of a piece that it may never hold.
    pub(crate) illegal: Vec<(usize, u16)>,
}

/// Where a comment begins: at a `#` that opens a word.
pub(crate) fn comment(line: &str) -> Option<usize> {
    let mut marks = line.match_indices('#').map(|(at, _)| at);
    marks.find(|&at| line[..at].chars().next_back().is_none_or(|c| c <= ' '))
}

impl Tws {
    pub(crate) fn read(lines: &mut dyn Iterator<Item = Line>) -> Result<Self, InputError> {
        let (sets, head) = sets(lines)?;
        let first = usize::from(keyword(&head) == "Solved");
        let solved = Block::read(&head, lines, &sets, first)?.solved()?;
        let mut tws = Self { sets, solved, names: Names::default(), illegal: Vec::new() };
        let mut statements = Statements::default();
        while let Some(line) = lines.next() {
            let Some(word) = tokens(&line).next() else { continue };
            match word.text {
                "Move" | "MoveTransformation" => {
                    arguments::<1>(&line, &format!("{} NAME", word.text))?;
                    let is_ksolve = word.text == "Move";
                    let block = Block::read(&line, lines, &tws.sets, is_ksolve.into())?;
                    statements.push(line, false, Some(block.transform(is_ksolve)?))?;
                }
                "MoveSequence" => statements.push(line, false, None)?,
                "MoveAlias" => statements.push(line, true, None)?,
                "Illegal" => tws.forbid(&line)?,
                _ => {
                    return Err(word.expected(
                        "`Move`, `MoveTransformation`, `MoveSequence`, `MoveAlias` or `Illegal`",
                    ));
                }
            }
        }
        tws.names = statements.into_names(&Transform::identity(&tws.sets))?;
        if tws.names.of_kind(Kind::Generator).all(|named| named.order == 1) {
            return Err(head.error("expected a move after this block, other than a rotation"));
        }
        Ok(tws)
    }

    fn forbid(&mut self, line: &Line) -> Result<(), InputError> {
        let [name, slot, _] = tokens(line).skip(1).take(3).collect::<Vec<_>>()[..] else {
            return Err(line.error_at(usize::MAX, "expected `Illegal SET SLOT PIECE...`"));
        };
        let set = self.sets.iter().find(|set| set.name == name.text);
        let set = set.ok_or_else(|| name.expected("the name of a set"))?;
        let slot = set.slots.start + slot.number(1..=set.slots.len(), "a slot")? - 1;
        for token in tokens(line).skip(3) {
            let number = token.number(1..=256, "a piece")? as u16;
            if self.solved[slot].number == number {
                return Err(token.error("the solved state has this piece in this slot"));
            } else if self.illegal.len() == MOST_ILLEGAL {
                return Err(
                    token.error(format!("`Illegal` may list at most {MOST_ILLEGAL} pieces in all"))
                );
            }
            self.illegal.push((slot, number));
        }
        Ok(())
    }
}

/// The sets, and the line that opens the solved state.
fn sets(lines: &mut dyn Iterator<Item = Line>) -> Result<(Vec<Set>, Line), InputError> {
    let mut sets = Vec::<Set>::new();
    let mut last = None;
    for line in lines {
        let Some(word) = tokens(&line).next() else { continue };
        match word.text {
            "Name" if last.is_none() => {}
            "Set" => {
                let [name, size, orientations] = arguments(&line, "Set NAME SLOTS ORIENTATIONS")?;
                let start = sets.last().map_or(0, |set| set.slots.end);
                let slots = start..start + size.number(1..=255, "a number of slots")?;
                let orientations = orientations.number(1..=127, "a number of orientations")? as u8;
                if name.text == "End" || sets.iter().any(|set| set.name == name.text) {
                    return Err(name.error("this name is taken"));
                } else if name.text.len() > LONGEST_NAME {
                    return Err(name.error(format!("a name may have at most {LONGEST_NAME} bytes")));
                } else if sets.len() == MOST_SETS || slots.end > MOST_SLOTS {
                    return Err(line.error(format!(
                        "a puzzle may have at most {MOST_SETS} sets and {MOST_SLOTS} slots"
                    )));
                }
                sets.push(Set { name: name.text.to_owned(), slots, orientations });
            }
            "Solved" | "StartState" if !sets.is_empty() => {
                arguments::<0>(&line, word.text)?;
                return Ok((sets, line));
            }
            _ if sets.is_empty() => return Err(word.expected("`Set`")),
            _ => return Err(word.expected("`Set`, `Solved` or `StartState`")),
        }
        last = Some(line);
    }
    Err(match last {
        Some(line) => line.error_at(usize::MAX, "expected `Set` or `Solved` after this line"),
        None => InputError::new("expected `Set`, but the file is empty"),
    })
}
