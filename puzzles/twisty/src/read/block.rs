//! A block, up to `End`: for some of the sets a name, a line of pieces and perhaps a line of
//! orientations. Moves and positions are both written so.

use tremaux::plugin::{InputError, Line};

use super::token::{Token, arguments, keyword, tokens};
use crate::group::{Piece, Position, Set, Source, Transform};

pub(super) struct Block<'a> {
    sets: &'a [Set],
    /// For each set, its lines of pieces and of orientations.
    rows: Vec<Vec<Line>>,
    /// The number that the first piece is written as.
    first: usize,
}

impl<'a> Block<'a> {
    /// The block that `head` opens. `lines` end with its `End`.
    pub(super) fn read(
        head: &Line,
        lines: &mut dyn Iterator<Item = Line>,
        sets: &'a [Set],
        first: usize,
    ) -> Result<Self, InputError> {
        let mut rows = vec![Vec::new(); sets.len()];
        let mut open = None::<usize>;
        for line in lines {
            let Some(word) = tokens(&line).next() else { continue };
            let named = sets.iter().position(|set| set.name == word.text);
            let is_row = word.text.starts_with(|c: char| c.is_ascii_digit() || c == '?');
            match (open, named) {
                (Some(set), _) if rows[set].is_empty() => rows[set].push(line),
                (_, Some(set)) if !rows[set].is_empty() => {
                    return Err(word.error("this set is in the block already"));
                }
                (_, Some(set)) => open = arguments(&line, word.text).map(|[]| Some(set))?,
                _ if keyword(&line) == "End" => {
                    return arguments(&line, "End").map(|[]| Self { sets, rows, first });
                }
                (Some(set), _) if is_row && rows[set].len() == 1 => rows[set].push(line),
                _ => return Err(word.expected("the name of a set, or `End`")),
            }
        }
        Err(head.error("this block has no `End`"))
    }

    /// The block as a move. Its twists are listed by the slot that a piece leaves, or else enters.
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
            for (to, token) in slots.into_iter().enumerate() {
                let from = token.number(self.first..=self.first + size - 1, "a slot")? - self.first;
                if std::mem::replace(&mut is_taken[from], true) {
                    return Err(
                        token.error("a move is a permutation, but this slot is in it twice")
                    );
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
            if let Some(slot) = surplus(&pieces, solved) {
                let message = "the solved state has fewer of this piece, or none";
                return Err(row(&rows[0], set)?[slot].error(message));
            }
            match rows.get(1) {
                Some(line) => check_ignored(&pieces, solved, &row(line, set)?)?,
                None => pieces
                    .iter_mut()
                    .for_each(|it| it.orientation = like(*it, solved).orientation.and(Some(0))),
            }
            position.extend(pieces);
        }
        Ok(position)
    }

    fn pieces(&self, set: &Set, rows: &[Line]) -> Result<Option<Position>, InputError> {
        let Some(numbers) = rows.first() else { return Ok(None) };
        let piece = |token: Token<'_>| {
            let number = token.number(self.first..=255, "a piece")? + 1 - self.first;
            Ok(Piece { number: number as u16, orientation: Some(0) })
        };
        let mut pieces =
            row(numbers, set)?.into_iter().map(piece).collect::<Result<Position, InputError>>()?;
        if let Some(line) = rows.get(1) {
            for (piece, token) in pieces.iter_mut().zip(row(line, set)?) {
                piece.orientation = match token.text {
                    "?" => (set.orientations == 1).then_some(0),
                    _ => Some(twist(token, set)?),
                };
            }
        }
        Ok(Some(pieces))
    }
}

fn row<'a>(line: &'a Line, set: &Set) -> Result<Vec<Token<'a>>, InputError> {
    let size = set.slots.len();
    let row: Vec<_> = tokens(line).take(size + 1).collect();
    let expected = || format!("expected {size} numbers for `{}`, found", set.name);
    match row.get(size) {
        Some(extra) => Err(extra.error(format!("{} more", expected()))),
        None if row.len() < size => {
            Err(line.error_at(usize::MAX, format!("{} {}", expected(), row.len())))
        }
        None => Ok(row),
    }
}

fn twist(token: Token<'_>, set: &Set) -> Result<u8, InputError> {
    Ok(token.number(0..=usize::from(set.orientations) - 1, "an orientation")? as u8)
}

/// The first slot at which `pieces` has more of a number than all of `solved` has.
pub(super) fn surplus(pieces: &[Piece], solved: &[Piece]) -> Option<usize> {
    let count = |among: &[Piece], slot: usize| {
        among.iter().filter(|it| it.number == pieces[slot].number).count()
    };
    (0..pieces.len()).find(|&slot| count(&pieces[..=slot], slot) > count(solved, slot))
}

/// The first of `solved` that has the number of `piece`.
pub(super) fn like(piece: Piece, solved: &[Piece]) -> Piece {
    solved.iter().copied().find(|it| it.number == piece.number).unwrap_or(piece)
}

fn check_ignored(pieces: &[Piece], solved: &[Piece], row: &[Token<'_>]) -> Result<(), InputError> {
    for (&piece, token) in pieces.iter().zip(row) {
        match (like(piece, solved).orientation, piece.orientation) {
            (None, Some(_)) => {
                return Err(token.expected("`?`, as for this piece in the solved state"));
            }
            (Some(_), None) => {
                return Err(token.expected("a number, as for this piece in the solved state"));
            }
            _ => {}
        }
    }
    Ok(())
}
