//! A block, up to `End`: for some of the sets a name, a line of pieces and perhaps a line of
//! orientations. Moves and positions are both written so.

use tremaux::plugin::{InputError, Line};

use super::span::{Span, arguments, keyword, words};
use crate::group::{Piece, Position, Set, Source, Transform};

pub(super) struct Block<'a> {
    sets: &'a [Set],
    /// For each set, its lines, if the block names it.
    rows: Vec<Option<Rows>>,
    /// What the first piece or slot is written as: 0 or 1.
    first_number: usize,
}

#[derive(Clone)]
struct Rows {
    pieces: Line,
    orientations: Option<Line>,
}

impl<'a> Block<'a> {
    /// The block that `head` opens. `lines` end with its `End`.
    pub(super) fn read(
        head: &Line,
        lines: &mut dyn Iterator<Item = Line>,
        sets: &'a [Set],
    ) -> Result<Self, InputError> {
        let first_number = usize::from(matches!(keyword(head), "Solved" | "Move" | "Scramble"));
        let mut rows = vec![None::<Rows>; sets.len()];
        let mut current = None::<usize>;
        while let Some(line) = lines.next() {
            let Some(word) = words(&line).next() else { continue };
            if let Some(set) = sets.iter().position(|set| set.name == word.text) {
                if rows[set].is_some() {
                    return Err(word.error("this set is in the block already"));
                }
                arguments::<0>(&line, word.text)?;
                rows[set] = lines.next().map(|pieces| Rows { pieces, orientations: None });
                current = Some(set);
                continue;
            }
            if word.text == "End" {
                arguments::<0>(&line, "End")?;
                return Ok(Self { sets, rows, first_number });
            }
            let is_row = word.text.starts_with(|c: char| c.is_ascii_digit() || c == '?');
            match current.take().and_then(|set| rows[set].as_mut()) {
                Some(rows) if is_row => rows.orientations = Some(line),
                _ => return Err(word.expected("the name of a set, or `End`")),
            }
        }
        Err(head.error("this block has no `End`"))
    }

    /// The block as a move. `Move`, which counts from 1, lists twists by the slot that a piece
    /// leaves. `MoveTransformation` lists them by the slot that it enters.
    pub(super) fn transform(&self) -> Result<Transform, InputError> {
        let first = self.first_number;
        let mut transform = Transform::identity(self.sets);
        for (set, rows) in self.sets.iter().zip(&self.rows) {
            let Some(rows) = rows else { continue };
            let size = set.slots.len();
            let sources = row(&rows.pieces, set)?;
            let mut twists = vec![0; size];
            if let Some(line) = &rows.orientations {
                for (slot, word) in row(line, set)?.into_iter().enumerate() {
                    twists[slot] = twist(word, set)?;
                }
            }
            let mut is_taken = vec![false; size];
            for (to, word) in sources.into_iter().enumerate() {
                let from = word.number(first..=first + size - 1, "a slot")? - first;
                if std::mem::replace(&mut is_taken[from], true) {
                    return Err(word.error("a move is a permutation, but this slot is in it twice"));
                }
                transform.0[set.slots.start + to] = Source {
                    slot: (set.slots.start + from) as u16,
                    twist: twists[if first == 1 { from } else { to }],
                    orientations: set.orientations,
                };
            }
        }
        Ok(transform)
    }

    /// The block as the solved state. A set that is left out holds its pieces in order.
    pub(super) fn solved(&self) -> Result<Position, InputError> {
        let mut solved = Position::new();
        for (set, rows) in self.sets.iter().zip(&self.rows) {
            let Some(rows) = rows else {
                let numbers = 1..=set.slots.len() as u16;
                solved.extend(numbers.map(|number| Piece { number, orientation: Some(0) }));
                continue;
            };
            let pieces = self.pieces(set, rows)?;
            if let Some(line) = &rows.orientations {
                check_ignored(&pieces, &pieces, &row(line, set)?)?;
            }
            solved.extend(pieces);
        }
        Ok(solved)
    }

    /// The block as a position of the pieces of `solved`. Orientations that are left out are 0.
    pub(super) fn position(&self, solved: &[Piece]) -> Result<Position, InputError> {
        let mut position = Position::new();
        for (set, rows) in self.sets.iter().zip(&self.rows) {
            let solved = &solved[set.slots.clone()];
            let unturned = |piece: &Piece| {
                let twin = solved_twin(piece.number, solved).unwrap_or(*piece);
                Piece { orientation: twin.orientation.and(Some(0)), ..twin }
            };
            let Some(rows) = rows else {
                position.extend(solved.iter().map(unturned));
                continue;
            };
            let pieces = self.pieces(set, rows)?;
            if let Some(slot) = first_surplus(&pieces, solved) {
                let message = "the solved state has fewer of this piece, or none";
                return Err(row(&rows.pieces, set)?[slot].error(message));
            }
            match &rows.orientations {
                Some(line) => {
                    check_ignored(&pieces, solved, &row(line, set)?)?;
                    position.extend(pieces);
                }
                None => position.extend(pieces.iter().map(unturned)),
            }
        }
        Ok(position)
    }

    fn pieces(&self, set: &Set, rows: &Rows) -> Result<Position, InputError> {
        let mut pieces = Position::new();
        for word in row(&rows.pieces, set)? {
            let number = word.number(self.first_number..=255, "a piece")? + 1 - self.first_number;
            pieces.push(Piece { number: number as u16, orientation: Some(0) });
        }
        if let Some(line) = &rows.orientations {
            for (piece, word) in pieces.iter_mut().zip(row(line, set)?) {
                piece.orientation = match word.text {
                    "?" => (set.orientations == 1).then_some(0),
                    _ => Some(twist(word, set)?),
                };
            }
        }
        Ok(pieces)
    }
}

/// The words of `line`, which must have one for each slot of `set`.
fn row<'a>(line: &'a Line, set: &Set) -> Result<Vec<Span<'a>>, InputError> {
    let size = set.slots.len();
    let row: Vec<_> = words(line).take(size + 1).collect();
    let expected = || format!("expected {size} numbers for `{}`, found", set.name);
    match row.get(size) {
        Some(extra) => Err(extra.error(format!("{} more", expected()))),
        None if row.len() < size => {
            Err(line.error_at(usize::MAX, format!("{} {}", expected(), row.len())))
        }
        None => Ok(row),
    }
}

fn twist(word: Span<'_>, set: &Set) -> Result<u8, InputError> {
    Ok(word.number(0..=usize::from(set.orientations) - 1, "an orientation")? as u8)
}

/// The first slot at which `pieces` has more of a number than all of `solved` has.
pub(super) fn first_surplus(pieces: &[Piece], solved: &[Piece]) -> Option<usize> {
    let count = |among: &[Piece], slot: usize| {
        among.iter().filter(|it| it.number == pieces[slot].number).count()
    };
    (0..pieces.len()).find(|&slot| count(&pieces[..=slot], slot) > count(solved, slot))
}

/// The first piece of `solved` that has this number.
pub(super) fn solved_twin(number: u16, solved: &[Piece]) -> Option<Piece> {
    solved.iter().copied().find(|piece| piece.number == number)
}

/// Identical pieces must all have `?`, or all have numbers.
fn check_ignored(pieces: &[Piece], solved: &[Piece], row: &[Span<'_>]) -> Result<(), InputError> {
    for (&piece, word) in pieces.iter().zip(row) {
        let twin = solved_twin(piece.number, solved).unwrap_or(piece);
        match (twin.orientation, piece.orientation) {
            (None, Some(_)) => {
                return Err(word.expected("`?`, as for this piece in the solved state"));
            }
            (Some(_), None) => {
                return Err(word.expected("a number, as for this piece in the solved state"));
            }
            _ => {}
        }
    }
    Ok(())
}
