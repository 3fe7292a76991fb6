//! A second space for the same puzzle, in which a move is a guess with all that follows from it.
//! A hard grid takes a few guesses, where it takes hundreds of single entries.

use std::sync::OnceLock;

use tremaux::{
    InPlace, Shape, Solution, StateSpace, StopReason, Verdict, mode::Threaded, strategy::Context,
};

use crate::{Entry, Sudoku, bitboards::Bitboards};

/// The space of guesses. It has one solution for each of the sudoku's.
pub(crate) struct Guesses {
    start: Option<Bitboards>,
    /// The first full grid that a guess led to, which spares propagating the guesses again.
    first_full: OnceLock<Bitboards>,
}

impl Guesses {
    pub(crate) fn of(puzzle: &Sudoku) -> Self {
        Self { start: Bitboards::of(&puzzle.givens.cells), first_full: OnceLock::new() }
    }
}

impl StateSpace for Guesses {
    /// `None` after a contradiction.
    type State = Option<Bitboards>;
    type Move = Entry;

    fn start(&self) -> Self::State {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, grid: &Self::State) -> bool {
        grid.as_ref().is_some_and(Bitboards::is_full)
    }

    fn successors(&self, grid: &Self::State, emit: impl FnMut(Entry, Self::State)) {
        self.successors_by_copy(grid, emit);
    }

    #[inline(always)]
    fn is_dead_end(&self, grid: &Self::State) -> bool {
        grid.is_none()
    }

    fn shape(&self) -> Shape {
        Shape::Tree
    }
}

/// In place, a guess is propagated only if the search comes to it.
impl InPlace for Guesses {
    type Undo = Option<Bitboards>;

    fn moves(&self, grid: &Self::State, mut emit: impl FnMut(Entry)) {
        let Some((grid, cell)) = grid.as_ref().and_then(|it| Some((it, it.tightest_cell()?)))
        else {
            return;
        };
        let mut digits = grid.digits(cell);
        while digits != 0 {
            emit(Entry { cell, digit: digits.trailing_zeros() as u8 });
            digits &= digits - 1;
        }
    }

    fn apply(&self, grid: &mut Self::State, guess: &Entry) -> Self::Undo {
        let after = grid.as_ref().and_then(|grid| grid.with(guess.cell, guess.digit));
        if let Some(full) = after.as_ref().filter(|grid| grid.is_full()) {
            self.first_full.get_or_init(|| *full);
        }
        std::mem::replace(grid, after)
    }

    fn undo(&self, grid: &mut Self::State, _: &Entry, before: Self::Undo) {
        *grid = before;
    }
}

/// Backtracks over guesses, and gives the blank cells' entries in reading order.
pub(crate) fn solve(context: &Context<'_, Sudoku, Threaded>) -> Result<Verdict<Entry>, StopReason> {
    let givens = &context.space().givens.cells;
    let blanks = context.space().givens.blanks.into();
    context.prove(blanks as u64);
    if context.meter().depth_limit().is_some_and(|limit| limit < blanks) {
        return Err(StopReason::Depth);
    }
    let space = Guesses::of(context.space());
    match context.search(&space)?.in_place().backtracking().verdict {
        Verdict::Solved(_) => {}
        Verdict::Unsolvable => return Ok(Verdict::Unsolvable),
        Verdict::Stopped { reason, .. } => return Err(reason),
    }
    let full = space.first_full.get().or(space.start.as_ref());
    let cells = (0..).zip(full.expect("a goal is a grid").solution());
    let mut entries = Vec::with_capacity(blanks);
    entries.extend(
        cells
            .filter(|&(cell, _)| givens[usize::from(cell)] == 0)
            .map(|(cell, digit)| Entry { cell, digit }),
    );
    Ok(Verdict::Solved(Solution::new(entries, blanks as u64, true)))
}
