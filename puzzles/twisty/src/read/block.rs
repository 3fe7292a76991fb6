//! A block, up to `End`: for some of the sets a name, a line of pieces and perhaps a line of
//! orientations. Moves and positions are both written so.

use tremaux::plugin::{InputError, Line};

use super::span::{Span, arguments, keyword, words};
use crate::group::{Piece, Position, Set, Source, Transform};

pub(super) struct Block<'a> {
    sets: &'a [Set],
    /// For each set, its lines of pieces and of orientations.
    rows: Vec<Vec<Line>>,
    /// The number that the first piece is written as.
    first_number: usize,
}

impl<'a> Block<'a> {
    /// The block that `head` opens. `lines` end with its `End`.
    pub(super) fn read(
        head: &Line,
        lines: &mut dyn Iterator<Item = Line>,
        sets: &'a [Set],
        first_number: usize,
    ) -> Result<Self, InputError> {
        let mut rows = vec![Vec::new(); sets.len()];
        let mut open = None::<usize>;
        for line in lines {
            let Some(word) = words(&line).next() else { continue };
            let named = sets.iter().position(|set| set.name == word.text);
            let is_row = word.text.starts_with(|c: char| c.is_ascii_digit() || c == '?');
            match (open, named) {
                (Some(set), _) if rows[set].is_empty() => rows[set].push(line),
                (_, Some(set)) if !rows[set].is_empty() => {
                    return Err(word.error("this set is in the block already"));
                }
                (_, Some(set)) => {
                    arguments::<0>(&line, word.text)?;
                    open = Some(set);
                }
                _ if keyword(&line) == "End" => {
                    arguments::<0>(&line, "End")?;
                    return Ok(Self { sets, rows, first_number });
                }
                (Some(set), _) if is_row && rows[set].len() == 1 => rows[set].push(line),
                _ => return Err(word.expected("the name of a set, or `End`")),
            }
        }
        Err(head.error("this block has no `End`"))
    }

    /// The block as a move. `Move` lists twists by the slot that a piece leaves, and
    /// `MoveTransformation` by the slot that it enters.
    pub(super) fn transform(&self, twists_by_source: bool) -> Result<Transform, InputError> {
        let mut transform = Transform::identity(self.sets);
        for (set, rows) in self.sets.iter().zip(&self.rows).filter(|(_, rows)| !rows.is_empty()) {
            let size = set.slots.len();
            let orientations = set.orientations;
            let slots = row(&rows[0], set)?;
            let mut twists = vec![0; size];
            if let Some(line) = rows.get(1) {
                twists = row(line, set)?
                    .into_iter()
                    .map(|it| twist(it, set))
                    .collect::<Result<_, _>>()?;
            }
            let mut is_taken = vec![false; size];
            for (to, word) in slots.into_iter().enumerate() {
                let from = word
                    .number(self.first_number..=self.first_number + size - 1, "a slot")?
                    - self.first_number;
                if std::mem::replace(&mut is_taken[from], true) {
                    return Err(word.error("a move is a permutation, but this slot is in it twice"));
                }
                let twist = twists[if twists_by_source { from } else { to }];
                let slot = (set.slots.start + from) as u16;
                transform.0[set.slots.start + to] = Source { slot, twist, orientations };
            }
        }
        Ok(transform)
    }

    /// The block as the goal. A set that is left out holds its pieces in order.
    pub(super) fn solved(&self) -> Result<Position, InputError> {
        let mut solved = Position::new();
        for (set, rows) in self.sets.iter().zip(&self.rows) {
            let in_order =
                (1..=set.slots.len() as u16).map(|number| Piece { number, orientation: Some(0) });
            let pieces = self.pieces(set, rows)?.unwrap_or_else(|| in_order.collect());
            if let Some(line) = rows.get(1) {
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
            let mut pieces = self.pieces(set, rows)?.unwrap_or_else(|| solved.to_vec());
            if let Some(slot) = first_surplus(&pieces, solved) {
                let message = "the solved state has fewer of this piece, or none";
                return Err(row(&rows[0], set)?[slot].error(message));
            }
            match rows.get(1) {
                Some(line) => check_ignored(&pieces, solved, &row(line, set)?)?,
                None => {
                    for piece in &mut pieces {
                        let twin = solved_twin(piece.number, solved);
                        piece.orientation = twin.and_then(|twin| twin.orientation).and(Some(0));
                    }
                }
            }
            position.extend(pieces);
        }
        Ok(position)
    }

    fn pieces(&self, set: &Set, rows: &[Line]) -> Result<Option<Position>, InputError> {
        let Some(numbers) = rows.first() else { return Ok(None) };
        let piece = |word: Span<'_>| {
            let number = word.number(self.first_number..=255, "a piece")? + 1 - self.first_number;
            Ok(Piece { number: number as u16, orientation: Some(0) })
        };
        let mut pieces =
            row(numbers, set)?.into_iter().map(piece).collect::<Result<Position, InputError>>()?;
        if let Some(line) = rows.get(1) {
            for (piece, word) in pieces.iter_mut().zip(row(line, set)?) {
                piece.orientation = match word.text {
                    "?" => (set.orientations == 1).then_some(0),
                    _ => Some(twist(word, set)?),
                };
            }
        }
        Ok(Some(pieces))
    }
}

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
