//! A solution as its first picture and what each move changes. Every view is made from this, so
//! a page grows with the moves made and not with the size of the board.

use std::{ops::ControlFlow, sync::Arc};

use indexmap::IndexSet;

use super::{
    board,
    motion::{Change, PieceTracker, Placement},
    state_text,
};
use crate::plugin::{
    Picture, Piece,
    answer::{DynSolution, Frame},
    picture::{Board, Look, Shape},
};
use crate::printable::one_line;

const MOST_MOVES: usize = 200_000;
/// The cells that are drawn anew after each move, times the moves.
pub(super) const MOST_WORK: usize = 50_000_000;
/// What a page must hold: pieces placed, and the cells and label bytes of what is new.
const MOST_DETAIL: usize = 2_000_000;

#[derive(Clone, Default)]
pub(super) struct Animation {
    pub(super) boards: IndexSet<Board>,
    pub(super) looks: IndexSet<Look>,
    /// The first step sets out the start.
    pub(super) steps: Vec<Step>,
    tracker: PieceTracker,
    detail: usize,
    /// The last state's text, if it had no picture.
    text: Option<String>,
    /// The last board as it was given, to tell whether the next shares its cells.
    given: Option<Board>,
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
        let before = std::mem::replace(&mut self.text, frame.text);
        let text = self.text.as_deref().unwrap_or_default();
        let Picture { board, pieces } =
            frame.picture.unwrap_or_else(|| state_text::picture(text, before.as_deref()));
        // Only a second frame shows whether the cells are drawn anew for each.
        let is_redrawn =
            self.given.as_ref().is_some_and(|it| !Arc::ptr_eq(&it.cells, &board.cells));
        check_size(&board, if is_redrawn { board.cells.len() } else { pieces.len() }, moves)?;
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
        // Hashing a board takes far longer than comparing it, and it seldom changes.
        // Shared cells are not even compared.
        let (index, is_new) = match self.steps.last() {
            Some(last) if self.given.as_ref() == Some(&board) => (last.board, false),
            _ => self.boards.insert_full(board.clone()),
        };
        self.detail += changes.len() + if is_new { board::detail(&board) } else { 0 };
        self.given = Some(board);
        if self.detail > MOST_DETAIL {
            return Err(format!(
                "the solution is too large to draw: its pictures change more than {MOST_DETAIL} times"
            ));
        }
        let name = one_line(&frame.step.unwrap_or_default());
        self.steps.push(Step { name, board: index, changes });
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

    /// Whether this shows a map that is too large for a number on each cell.
    pub(super) fn is_large_map(&self) -> bool {
        self.boards.iter().any(board::is_large_map)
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

    /// The [tour](Self::tour), if it crosses a large map.
    pub(super) fn route(&self) -> Option<Vec<Placement>> {
        self.tour().filter(|_| self.is_large_map())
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

fn check_size(board: &Board, work_per_move: usize, moves: usize) -> Result<(), String> {
    let rows = board.rows;
    let columns = board.columns;
    if !board.is_drawable() {
        let most = board.most_cells();
        return Err(format!(
            "a board of {rows} x {columns} is too large to draw: the most is {most} cells"
        ));
    }
    let most = MOST_MOVES.min(MOST_WORK / work_per_move.max(1));
    if moves > most {
        return Err(format!(
            "a solution of {moves} moves is too large to draw: \
             the most on a board of {rows} x {columns} is {most}"
        ));
    }
    Ok(())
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
    fn what_cannot_be_drawn_is_refused_at_the_first_move() {
        let refusal = |draw: &dyn Fn() -> Picture, moves| {
            let mut animation = Animation::default();
            (0..2).try_for_each(|_| animation.add(frame(draw()), moves)).unwrap_err()
        };
        assert!(refusal(&|| Picture::new(300, 300), 1).contains("300 x 300 is too large"));
        assert!(refusal(&|| Picture::new(200, 200), 1_251).ends_with("is 1250"));
        assert!(refusal(&|| Picture::map(200, 200), 1_251).ends_with("is 1250"));
        let shared = Picture::map(300, 300);
        assert!(refusal(&|| shared.clone(), 200_001).ends_with("is 200000"));
        for piece in [Piece::block(1, 1).span(1, 2), Piece::disc(usize::MAX, 0)] {
            let draw = || Picture::new(2, 2).pieces([piece.clone()]);
            assert!(refusal(&draw, 1).contains("beyond the edge"));
        }
    }
}
