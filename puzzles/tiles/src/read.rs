//! Reads a board: its size alone, all on one line, or a row to a line.
//!
//! No number appears twice on a board, which is what tells its rows from the next board's.

use tremaux::plugin::{Ahead, Input, InputError, Line, Part, Syntax, Word};
use tremaux_common::permutation::{self, is_spelt_by};

use crate::{
    goal::GoalOption,
    row::{self, MOST_CELLS, counts_its_blank, is_blank, is_board, row_lengths, words},
    size::Size,
    text,
};

/// A board that is too large is still taken whole, up to this size, so that it is one error.
const MOST_TAKEN: usize = 1024;

/// Where each tile is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) columns: usize,
    /// Row by row, with 0 for the blank.
    pub(crate) tiles: Vec<u8>,
}

/// An instance as it is written.
pub(crate) struct Question {
    pub(crate) start: Position,
    /// The board that a title marks as the goal, if there is one.
    pub(crate) goal: Option<Position>,
}

impl Position {
    pub(crate) fn size(&self) -> Size {
        Size { rows: self.tiles.len() / self.columns, columns: self.columns }
    }
}

/// Reads a board, or two if their titles mark them as a start and a goal.
pub(crate) fn question(input: &mut Input, option: &GoalOption) -> Result<Question, InputError> {
    input.expect(Syntax::NUMBERS);
    let first = input.line()?;
    let part = input.part();
    let is_titled = input.title().is_some();
    let board = from_any_line(input, first.clone(), option);
    // A board on one line, or an untitled one above a blank line, is answered without waiting.
    let is_grid = board.as_ref().is_ok_and(|board| words(&first).len() < board.tiles.len());
    let next_part = match part {
        Some(_) => input.next_part(Ahead::PastGaps),
        None if is_grid && is_titled => input.next_part(Ahead::PastGaps),
        None if is_grid => input.next_part(Ahead::InBlock),
        None => None,
    };
    let is_goal = part == Some(Part::Goal);
    if next_part != Some(if is_goal { Part::Start } else { Part::Goal }) {
        return lone_board(board?, &first, is_goal, option);
    }
    let second = input.line()?;
    let other = from_any_line(input, second.clone(), option);
    let (start, goal, goal_line) = match is_goal {
        true => (other?, board?, first),
        false => (board?, other?, second),
    };
    if start.size() != goal.size() {
        let message = format!("the start is {}, but the goal is {}", start.size(), goal.size());
        return Err(goal_line.error(message));
    }
    if option.is_given() && option.position(goal.size())? != goal {
        return Err(goal_line.error("this goal is not the one that --goal gives"));
    }
    Ok(Question { start, goal: Some(goal) })
}

/// Reads the board that `--goal` gives.
pub(crate) fn goal(input: &mut Input) -> Result<Position, InputError> {
    input.expect(Syntax::NUMBERS);
    let first = input.line()?;
    let board = from_any_line(input, first.clone(), &GoalOption::NotGiven)?;
    match row::second_board(&first) {
        Some(_) => Err(first.error("it is two boards")),
        None => Ok(board),
    }
}

/// What may be a goal with no start, or a second instance, is harmless only if it is the goal in force.
fn lone_board(
    start: Position,
    first: &Line,
    is_goal: bool,
    option: &GoalOption,
) -> Result<Question, InputError> {
    let (stated, doubt) = match row::second_board(first) {
        Some(second) => {
            (second.tiles, "this row's second board could be its goal or another instance")
        }
        None if is_goal => (start.tiles.clone(), "this board could be a goal or an instance"),
        None => return Ok(Question { start, goal: None }),
    };
    if stated != option.position(start.size())?.tiles {
        let stated = text::write(start.columns, &stated);
        return Err(first.error(format!("{doubt}: for a goal, give --goal \"{stated}\"")));
    }
    Ok(Question { start, goal: None })
}

/// Reads a board whose first line may be its size.
fn from_any_line(
    input: &mut Input,
    first: Line,
    goal: &GoalOption,
) -> Result<Position, InputError> {
    if let Some(size) = Size::with_cross(first.text().trim_matches(['"', ',', ';'])) {
        // One line with all of a board's numbers is a board of its own, unless it needs the size.
        let is_below = |line: &Line| {
            let count = words(line).len();
            let has_empty_field =
                line.fields().count() == size.columns && count + 1 == size.columns;
            let fits = count == size.columns || count == size.cells() || has_empty_field;
            fits && (count < 9 || !is_board(&words(line)))
        };
        if input.peek(Ahead::InBlock).is_some_and(is_below) {
            return below_size(input, &first, size);
        }
        size.check().map_err(|fault| first.error(fault))?;
        return goal.position(size);
    }
    // A size may also be written `3` or `3 4`.
    let numbers: Vec<_> =
        words(&first).iter().map(|word| word.value::<u8>().map(usize::from)).collect();
    let size = match numbers[..] {
        [Some(side @ 2..)] => Size::square(side),
        [Some(rows @ 1..), Some(columns @ 2..)] => Size { rows, columns },
        _ => return from_first_line(input, first, None),
    };
    let Some(below) = input.peek(Ahead::PastGaps) else {
        return from_first_line(input, first, None);
    };
    let count = words(below).len();
    let fields = below.fields().count();
    let is_in_table = fields > 1 && fields == first.fields().count();
    if count != size.columns && count != size.cells() {
        from_first_line(input, first, None)
    } else if count == numbers.len() || count == numbers.len() + 1 && is_in_table {
        below_size_or_row(input, first, size)
    } else {
        below_size(input, &first, size)
    }
}

fn below_size(input: &mut Input, size_line: &Line, size: Size) -> Result<Position, InputError> {
    let first = input.line()?;
    of_size(from_first_line(input, first, Some(size))?, size_line, size)
}

/// `3 2` is a size if the rows below it have their own 2, and is the first row if not.
fn below_size_or_row(input: &mut Input, first: Line, size: Size) -> Result<Position, InputError> {
    let mut lines = vec![input.line()?];
    while has_another_row(input, &lines) {
        lines.push(input.line()?);
    }
    if lines.iter().flat_map(words).any(|word| word.value() == Some(size.columns)) {
        return of_size(from_lines(input, &lines, None)?, &first, size);
    }
    lines.insert(0, first);
    from_lines(input, &lines, None)
}

fn of_size(board: Position, size_line: &Line, size: Size) -> Result<Position, InputError> {
    if board.size() != size {
        let Size { rows, columns } = board.size();
        let message = format!("the board below has {rows} rows of {columns}, not this size");
        return Err(size_line.error(message));
    }
    Ok(board)
}

fn from_first_line(
    input: &mut Input,
    first: Line,
    size: Option<Size>,
) -> Result<Position, InputError> {
    let row = words(&first);
    let stated_width = size.filter(|size| size.cells() == row.len()).map(|size| size.columns);
    let is_too_long_for_a_row =
        row.len() * 2 > MOST_CELLS && (row.iter().any(is_blank) || counts_its_blank(&row));
    let has_own_rows =
        row_lengths(&row).len() > 1 && row.iter().all(|&it| permutation::value(it).is_some());
    let is_one_word = row.len() == 9 && first.words().count() == 1;
    let is_whole = stated_width.is_some()
        || is_too_long_for_a_row
        || has_own_rows
        || is_one_word
        || first.text().ends_with('/') && is_spelt_by(&row, 0);
    let mut lines = vec![first];
    while !is_whole && has_another_row(input, &lines) {
        lines.push(input.line()?);
    }
    from_lines(input, &lines, stated_width)
}

fn from_lines(
    input: &mut Input,
    lines: &[Line],
    stated_width: Option<usize>,
) -> Result<Position, InputError> {
    let rows = row::rows(lines);
    let mut all = rows.concat();
    let (cells, mut lengths) = if lines.len() > 1 {
        (&all[..], rows.iter().map(Vec::len).collect())
    } else {
        all.truncate(row::second_board(&lines[0]).map_or(usize::MAX, |second| second.first_word));
        let cells = board_in_row(input, &all)?;
        (cells, row_lengths(cells))
    };
    if let Some(extra) = cells.get(MOST_CELLS) {
        return Err(extra.error(format!("a board has at most {MOST_CELLS} cells")));
    }
    if let Some(stray) = cells.iter().find(|&&word| permutation::value(word).is_none()) {
        return Err(stray.expected("a tile's number, or 0 or _ for the blank"));
    }
    let count = cells.len();
    if lengths.len() == 1 && !lines[0].text().ends_with('/') {
        let side = stated_width.unwrap_or(count.isqrt());
        if stated_width.is_none() && side * side != count {
            return Err(cells[0].error(format!(
                "expected 4, 9, 16 or 25 numbers for a square board, or rows split by `/`; found {count}"
            )));
        }
        lengths = vec![side];
    }
    let columns = lengths[0];
    if let Some(row) = lengths.iter().position(|&length| length != columns) {
        let found = lengths[row];
        let message =
            format!("expected {columns} numbers in this row, as in the first; found {found}");
        return Err(cells[row * columns].error(message));
    }
    Size { rows: count / columns, columns }.check().map_err(|fault| cells[0].error(fault))?;
    if columns.pow(2) == count && counts_its_blank(cells) {
        input.note(&format!("the board has no 0, so {count} is its blank"));
        let numbers = permutation::read(cells, 1, "a tile")?;
        let tiles = numbers.into_iter().map(|tile| tile % count as u8).collect();
        return Ok(Position { columns, tiles });
    }
    Ok(Position { columns, tiles: permutation::read(cells, 0, "a tile")? })
}

/// The row of a list, without its number and its answers.
fn board_in_row<'w, 'l>(
    input: &mut Input,
    all: &'w [Word<'l>],
) -> Result<&'w [Word<'l>], InputError> {
    let has_zero =
        |run: &[Word<'_>]| run.iter().any(|it| it.value() == Some(0) || it.text() == "_");
    // Twelve numbers from 0 to 11 are not an 8-puzzle and three more columns.
    let may_be_bare = !is_spelt_by(all, 0) && !is_spelt_by(all, 1);
    input.without_extra_columns(all, may_be_bare, |run| {
        if !all.iter().any(is_blank) {
            return counts_its_blank(run);
        }
        // Where the row has a 0, an `x` in it is a name and not the blank.
        if has_zero(run) != has_zero(all) {
            return false;
        }
        // `0/1` in `4,5,0/1,2,3` is no board of one column.
        let has_rows = matches!(row_lengths(run)[..], [cells, _, ..] if may_be_bare || cells > 1);
        is_board(run) && (run.len() >= 9 || run.len() == all.len() || has_rows)
    })
}

/// Whether the next line continues the board that `rows` begin.
fn has_another_row(input: &mut Input, rows: &[Line]) -> bool {
    let number = |word: &Word<'_>| if is_blank(word) { Some(0) } else { word.value::<usize>() };
    let taken: Vec<_> = rows.iter().flat_map(words).collect();
    let so_far: Vec<_> = taken.iter().filter_map(number).collect();
    // A table's first row is a number short if it has the blank.
    let fields = rows[0].fields().count();
    let is_in_table = |line: &Line| fields > 1 && line.fields().count() == fields;
    let second = rows.get(1).filter(|line| is_in_table(line)).map_or(0, |line| words(line).len());
    let width = words(&rows[0]).len().max(second);
    let is_double_spaced = rows[1..].iter().all(Line::follows_gap);
    let cells = rows.len() * width;
    let is_square = rows.len() == width || rows.len() == 1;
    let has_tile_of_larger_board = so_far.iter().any(|tile| (cells..MOST_CELLS).contains(tile));
    let is_unfinished =
        (cells < 4 || has_tile_of_larger_board) && !(is_square && counts_its_blank(&taken));
    let passes_gaps = is_unfinished || width < 9 && is_double_spaced;
    let ahead = if passes_gaps { Ahead::PastGaps } else { Ahead::InBlock };
    let is_new = |word: Word<'_>| number(&word).is_some_and(|tile| !so_far.contains(&tile));
    let continues = |line: &Line| {
        let row = words(line);
        let new = row.iter().filter(|&&word| is_new(word)).count();
        // A mistyped row is taken too, so that its board is reported once.
        let is_mistyped = (is_unfinished || new >= 2 && new + 1 >= width)
            && (rows.len() > 1 && is_double_spaced || !line.follows_gap())
            && width <= 5
            && cells <= MOST_CELLS
            && row.len().abs_diff(width) <= 1
            && !is_board(&row);
        new == row.len() && new.abs_diff(width) <= is_in_table(line).into() || is_mistyped
    };
    cells < MOST_TAKEN && input.peek(ahead).is_some_and(continues)
}
