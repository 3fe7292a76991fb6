//! The statements of a `.tws` file: sets, then the solved state, then moves in any order.

use tremaux::plugin::{Budget, InputError, Line};

use super::{
    block::Block,
    foreign,
    sequences::Statements,
    span::{arguments, words},
};
use crate::{
    cube::Cube,
    group::{Illegal, Piece, Position, Set, Transform},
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
    pub(crate) illegal: Vec<Illegal>,
    /// The stickers, if the puzzle is a 2x2x2 or a 3x3x3.
    pub(crate) cube: Option<Cube>,
    /// A built-in puzzle has distinct pieces, and is solved however it is held.
    pub(crate) is_built_in: bool,
}

/// Where a comment begins: at a `#` that opens a word.
pub(crate) fn comment(line: &str) -> Option<usize> {
    let mut marks = line.match_indices('#').map(|(at, _)| at);
    marks.find(|&at| line[..at].chars().next_back().is_none_or(|c| c <= ' '))
}

impl Tws {
    pub(crate) fn read(
        lines: &mut dyn Iterator<Item = Line>,
        budget: &Budget,
    ) -> Result<Self, InputError> {
        let (sets, head) = sets(lines)?;
        let solved = Block::read(&head, lines, &sets)?.solved()?;
        let mut illegal = Vec::new();
        let mut statements = Statements::new(Transform::identity(&sets), budget);
        while let Some(line) = lines.next() {
            let Some(word) = words(&line).next() else { continue };
            match word.text {
                "Move" | "MoveTransformation" => {
                    arguments::<1>(&line, &format!("{} NAME", word.text))?;
                    let block = Block::read(&line, lines, &sets)?;
                    statements.push(line, Some(block.transform()?))?;
                }
                "MoveSequence" | "MoveAlias" => statements.push(line, None)?,
                "Illegal" => read_illegal(&line, &sets, &solved, &mut illegal)?,
                _ => {
                    let known =
                        "`Move`, `MoveTransformation`, `MoveSequence`, `MoveAlias` or `Illegal`";
                    return Err(foreign::in_definition(&line).unwrap_or(word.expected(known)));
                }
            }
        }
        let names = statements.into_names()?;
        if names.of_kind(Kind::Generator).all(|named| named.order == 1) {
            return Err(head.error("expected a move after this block, other than a rotation"));
        }
        let cube = Cube::new(&sets, &solved, &names);
        Ok(Self { sets, solved, names, illegal, cube, is_built_in: false })
    }

    /// What turns the solved state into `position`.
    pub(crate) fn transform_to(&self, position: &[Piece]) -> Transform {
        let sets = Vec::from_iter(self.sets.iter().map(|set| Vec::from_iter(set.slots.clone())));
        Transform::between(&self.solved, position, &sets, &self.names.identity)
    }
}

/// Adds the pieces of an `Illegal` statement to `illegal`.
fn read_illegal(
    line: &Line,
    sets: &[Set],
    solved: &[Piece],
    illegal: &mut Vec<Illegal>,
) -> Result<(), InputError> {
    let [name, slot, _] = words(line).skip(1).take(3).collect::<Vec<_>>()[..] else {
        return Err(line.error_at(usize::MAX, "expected `Illegal SET SLOT PIECE...`"));
    };
    let set = sets.iter().find(|set| set.name == name.text);
    let set = set.ok_or_else(|| name.expected("the name of a set"))?;
    let slot = set.slots.start + slot.number(1..=set.slots.len(), "a slot")? - 1;
    for word in words(line).skip(3) {
        let number = word.number(1..=256, "a piece")? as u16;
        if solved[slot].number == number {
            return Err(word.error("the solved state has this piece in this slot"));
        }
        if illegal.len() == MOST_ILLEGAL {
            let cause = format!("`Illegal` may list at most {MOST_ILLEGAL} pieces in all");
            return Err(word.error(cause));
        }
        illegal.push(Illegal { slot, number });
    }
    Ok(())
}

/// The sets, and the line that opens the solved state.
fn sets(lines: &mut dyn Iterator<Item = Line>) -> Result<(Vec<Set>, Line), InputError> {
    let mut sets = Vec::<Set>::new();
    let mut last = None;
    for line in lines {
        let Some(word) = words(&line).next() else { continue };
        if let Some(error) = foreign::in_definition(&line) {
            return Err(error);
        }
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
