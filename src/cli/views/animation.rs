//! A solution as its first picture and what each move changes. Every view is made from this, so
//! a page grows with the moves made and not with the size of the board.

use std::ops::ControlFlow;

use indexmap::IndexSet;
use unicode_width::UnicodeWidthStr;

use super::motion::{Change, PieceTracker, Placement};
use crate::plugin::{
    Cell, Picture, Piece,
    answer::{DynSolution, Frame},
    picture::{Board, Look, MOST_CELLS, Shape},
};
use crate::printable::one_line;

const MOST_MOVES: usize = 200_000;
/// Cells times moves: a plugin draws the whole board after each move.
const MOST_WORK: usize = 50_000_000;
/// What a page must hold: pieces placed, and the cells and label bytes of what is new.
const MOST_DETAIL: usize = 2_000_000;
/// The width of a character in a line of text, as a share of a cell's.
const CHARACTER_WIDTH: f64 = 0.46;

#[derive(Clone, Default)]
pub(super) struct Animation {
    pub(super) boards: IndexSet<Board>,
    pub(super) looks: IndexSet<Look>,
    /// The first step sets out the start.
    pub(super) steps: Vec<Step>,
    tracker: PieceTracker,
    detail: usize,
}

#[derive(Clone)]
pub(super) struct Step {
    /// The move, as text. Empty at the start.
    pub(super) name: String,
    pub(super) board: usize,
    pub(super) changes: Vec<Change>,
}

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl Animation {
    /// Animates a solution, or says why it cannot be drawn.
    pub(super) fn of(solution: &dyn DynSolution) -> Result<Self, String> {
        let moves = solution.moves().len();
        let mut animation = Self::default();
        let mut result = Ok(());
        solution.each_frame(&mut |frame| {
            result = animation.add(frame, moves);
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        result.map(|()| animation)
    }

    /// Adds one frame of a solution that has `moves` moves in all.
    pub(super) fn add(&mut self, frame: Frame, moves: usize) -> Result<(), String> {
        let Picture { board, pieces } =
            frame.picture.unwrap_or_else(|| lines(&frame.text.unwrap_or_default()));
        check_size(&board, moves)?;
        let mut placements = Vec::with_capacity(pieces.len());
        for Piece { row, column, mut look } in pieces {
            if row.saturating_add(look.rows) > board.rows
                || column.saturating_add(look.columns) > board.columns
            {
                return Err(format!(
                    "the puzzle draws a piece at row {row}, column {column} (from 0), \
                     beyond the edge of its {} x {} picture",
                    board.rows, board.columns
                ));
            }
            if !look.label.bytes().all(|byte| byte.is_ascii_graphic()) {
                look.label = one_line(&look.label);
            }
            let bytes = look.label.len() + look.cells.len();
            let (look, is_new) = self.looks.insert_full(look);
            self.detail += if is_new { bytes } else { 0 };
            placements.push(Placement { look, row, column });
        }
        let changes = self.tracker.update(placements, &self.looks);
        let cells = board.cells.len();
        // Hashing a board takes far longer than comparing it, and it seldom changes.
        let (board, is_new) = match self.steps.last() {
            Some(last) if self.boards[last.board] == board => (last.board, false),
            _ => self.boards.insert_full(board),
        };
        self.detail += changes.len() + if is_new { cells } else { 0 };
        if self.detail > MOST_DETAIL {
            return Err(format!(
                "the solution is too large to draw: its pictures change more than {MOST_DETAIL} times"
            ));
        }
        self.steps.push(Step { name: one_line(&frame.step.unwrap_or_default()), board, changes });
        Ok(())
    }

    pub(super) fn moves(&self) -> &[Step] {
        &self.steps[1..]
    }

    /// The rows and columns that hold every frame.
    pub(super) fn extent(&self) -> Extent {
        Extent {
            rows: self.boards.iter().map(|board| board.rows).fold(1, usize::max),
            columns: self.boards.iter().map(|board| board.columns).fold(1, usize::max),
        }
    }

    /// Whether this shows the states' text, because the puzzle draws no pictures.
    pub(super) fn is_text(&self) -> bool {
        !self.looks.is_empty() && self.looks.iter().all(|look| look.shape == Shape::Line)
    }

    /// Each step with its number, and the pieces that are on the board after it.
    pub(super) fn frames(&self) -> impl Iterator<Item = (usize, &Step, Vec<Placement>)> {
        self.frames_where(|_| true)
    }

    /// The [frames](Self::frames) whose numbers are wanted.
    pub(super) fn frames_where(
        &self,
        is_wanted: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = (usize, &Step, Vec<Placement>)> {
        let mut placements = vec![None; self.tracker.len()];
        self.steps.iter().enumerate().filter_map(move |(number, step)| {
            for change in &step.changes {
                placements[change.piece] = change.to;
            }
            is_wanted(number)
                .then(|| (number, step, placements.iter().flatten().copied().collect()))
        })
    }

    /// Where one piece stands at each step, if it makes every move and the others only leave.
    pub(super) fn tour(&self) -> Option<Vec<Placement>> {
        let mut tour = Vec::new();
        let mut mover = None;
        for step in self.moves() {
            let mut arrivals = step.changes.iter().filter(|change| change.to.is_some());
            let change = arrivals.next()?;
            if arrivals.next().is_some() || *mover.get_or_insert(change.piece) != change.piece {
                return None;
            }
            if tour.is_empty() {
                tour.push(change.from?);
            }
            tour.push(change.from.and(change.to)?);
        }
        (tour.len() > 1 && self.boards.len() == 1 && !self.is_text()).then_some(tour)
    }

    /// Whether a change is the move's doing, and not only a new role for a piece that stayed put.
    pub(super) fn is_marked(&self, change: &Change) -> bool {
        let seen = |it: Placement| (it.row, it.column, self.looks[it.look].colour);
        !self.is_text() && change.from.map(seen) != change.to.map(seen)
    }

    /// Whether moves only ever add pieces, so that the last picture holds the whole solution.
    pub(super) fn only_fills(&self) -> bool {
        let mut changes = self.moves().iter().flat_map(|step| &step.changes);
        self.boards.len() == 1 && !self.is_text() && changes.all(|change| change.from.is_none())
    }
}

fn check_size(board: &Board, moves: usize) -> Result<(), String> {
    let rows = board.rows;
    let columns = board.columns;
    if !board.is_drawable() {
        return Err(format!(
            "a board of {rows} x {columns} is too large to draw: the most is {MOST_CELLS} cells"
        ));
    }
    let most = MOST_MOVES.min(MOST_WORK / board.cells.len().max(1));
    if moves > most {
        return Err(format!(
            "a solution of {moves} moves is too large to draw: \
             the most on a board of {rows} x {columns} is {most}"
        ));
    }
    Ok(())
}

/// Text as a picture with a piece for each line, so that no view needs a second form.
fn lines(text: &str) -> Picture {
    let lines: Vec<_> = text.lines().map(one_line).collect();
    let width = lines.iter().map(|line| line.width()).max().unwrap_or(0);
    let columns = (width as f64 * CHARACTER_WIDTH) as usize + 1;
    let pieces = lines.iter().enumerate().map(|(row, line)| {
        let mut piece = Piece::text(row, 0, line);
        piece.look.shape = Shape::Line;
        piece
    });
    Picture::new(lines.len(), columns).cells(|_, _| Cell::Outside).pieces(pieces)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    fn frame(picture: Picture) -> Frame {
        Frame { step: Some("go".to_owned()), picture: Some(picture), text: None }
    }

    pub(in super::super) fn animation(pictures: impl IntoIterator<Item = Picture>) -> Animation {
        let mut animation = Animation::default();
        pictures.into_iter().for_each(|picture| animation.add(frame(picture), 0).unwrap());
        animation
    }

    fn row(discs: &[(usize, &str)]) -> Picture {
        let disc = |&(column, label): &(usize, &str)| Piece::disc(0, column).label(label);
        Picture::new(1, 9).pieces(discs.iter().map(disc))
    }

    #[test]
    fn a_tour_is_one_piece_making_every_move() {
        let jumps = animation([row(&[(0, "K"), (1, "o")]), row(&[(2, "K")]), row(&[(0, "K")])]);
        let columns: Vec<_> =
            jumps.tour().unwrap().iter().map(|placement| placement.column).collect();
        assert_eq!(columns, [0, 2, 0]);
        assert!(!jumps.only_fills());

        let turns = [[(0, "a"), (5, "b")], [(1, "a"), (5, "b")], [(1, "a"), (6, "b")]];
        assert!(animation(turns.iter().map(|discs| row(discs))).tour().is_none());

        let placings = animation([row(&[]), row(&[(3, "Q")])]);
        assert!(placings.tour().is_none() && placings.only_fills());
    }

    #[test]
    fn what_cannot_be_drawn_is_refused_at_the_first_frame() {
        let refusal = |picture, moves| Animation::default().add(frame(picture), moves).unwrap_err();
        assert!(refusal(Picture::new(300, 300), 1).contains("300 x 300 is too large"));
        assert!(refusal(Picture::new(200, 200), 1_251).ends_with("is 1250"));
        assert!(refusal(Picture::new(2, 2), 200_001).ends_with("is 200000"));
        for piece in [Piece::block(1, 1).span(1, 2), Piece::disc(usize::MAX, 0)] {
            assert!(refusal(Picture::new(2, 2).pieces([piece]), 1).contains("beyond the edge"));
        }
    }
}
