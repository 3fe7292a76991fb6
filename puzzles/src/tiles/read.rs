//! Reads a board: its size alone, all on one line, or a row to a line.
//!
//! No number appears twice on a board, which is what tells its rows from the next board's.

use tremaux::plugin::{Ahead, Input, InputError, Line, Syntax, Word};

use crate::permutation::{self, is_spelt_by};

const MOST_CELLS: usize = 25;
/// Room for a board, its number, and its solution.
const MOST_WORDS: usize = 300;

/// The width, and the tiles row by row.
type Tiles = (usize, Vec<u8>);
/// Rows and columns.
type Size = (usize, usize);

/// Gives the goal for a number of rows and columns.
type Goal<'a> = &'a dyn Fn(usize, usize) -> Result<Vec<u8>, InputError>;

pub(super) fn board(input: &mut Input, goal: Goal<'_>) -> Result<Tiles, InputError> {
    input.expect(Syntax::NUMBERS);
    let first = input.line()?;
    if let Some((rows, columns)) = dimensions(first.text().trim_matches(['"', ',', ';'])) {
        check_size(rows, columns).map_err(|fault| first.error(fault))?;
        // One line with all of a board's numbers is a board of its own, unless it needs the size.
        let is_below = |line: &Line| {
            let count = words(line).len();
            (count == columns || count == rows * columns) && (count < 9 || !is_board(&words(line)))
        };
        return match input.peek(Ahead::InBlock).is_some_and(is_below) {
            true => below_size(input, &first, (rows, columns)),
            false => Ok((columns, goal(rows, columns)?)),
        };
    }
    // A size may also be written `3` or `3 4`.
    let size = match words(&first).iter().map(|word| word.value()).collect::<Vec<_>>()[..] {
        [Some(side)] => Some((side, side)),
        [Some(rows), Some(columns)] => Some((rows, columns)),
        _ => None,
    };
    let Some((rows, columns)) = size.filter(|&(r, c)| c > 1 && check_size(r, c).is_ok()) else {
        return from_first_line(input, first, None);
    };
    match input.peek(Ahead::PastGaps).map(|line| words(line).len()) {
        Some(2) if words(&first).len() == 2 && columns == 2 => below_pair(input, first, rows),
        Some(next) if next == columns || next == rows * columns => {
            below_size(input, &first, (rows, columns))
        }
        _ => from_first_line(input, first, None),
    }
}

fn below_size(input: &mut Input, line: &Line, size: Size) -> Result<Tiles, InputError> {
    let first = input.line()?;
    of_size(from_first_line(input, first, Some(size))?, line, size)
}

/// `3 2` is a size if the rows below it have their own 2, and is the first row if not.
fn below_pair(input: &mut Input, pair: Line, rows: usize) -> Result<Tiles, InputError> {
    let mut lines = vec![input.line()?];
    while has_another_row(input, &lines) {
        lines.push(input.line()?);
    }
    if lines.iter().flat_map(words).any(|word| word.value() == Some(2)) {
        return of_size(from_lines(input, &lines, None)?, &pair, (rows, 2));
    }
    lines.insert(0, pair);
    from_lines(input, &lines, None)
}

fn of_size(board: Tiles, line: &Line, size: Size) -> Result<Tiles, InputError> {
    let (rows, columns) = (board.1.len() / board.0, board.0);
    if (rows, columns) != size {
        let message = format!("the board below has {rows} rows of {columns}, not this size");
        return Err(line.error(message));
    }
    Ok(board)
}

fn from_first_line(
    input: &mut Input,
    first: Line,
    size: Option<Size>,
) -> Result<Tiles, InputError> {
    let row = words(&first);
    let stated_width =
        size.filter(|(rows, columns)| rows * columns == row.len()).map(|size| size.1);
    let is_whole = stated_width.is_some()
        || row.len() * 2 > MOST_CELLS
        || row_lengths(&row).len() > 1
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
) -> Result<Tiles, InputError> {
    let all: Vec<_> = lines.iter().flat_map(words).collect();
    let (cells, mut lengths) = if lines.len() > 1 {
        (&all[..], lines.iter().map(|line| words(line).len()).collect())
    } else {
        // Twelve numbers from 0 to 11 are not an 8-puzzle and three more columns.
        let cells = input.without_extra_columns(&all, !is_spelt_by(&all, 0), |run| {
            is_board(run)
                && (run.len() >= 9 || run.len() == all.len() || row_lengths(run).len() > 1)
        })?;
        (cells, row_lengths(cells))
    };
    if let Some(extra) = cells.get(MOST_CELLS) {
        return Err(extra.error(format!("a board has at most {MOST_CELLS} cells")));
    }
    if let Some(stray) = cells.iter().find(|&&word| permutation::value(word).is_none()) {
        return Err(stray.expected("a tile's number, or 0 or _ for the blank"));
    }
    if lengths.len() == 1 && !lines[0].text().ends_with('/') {
        let side = stated_width.unwrap_or(cells.len().isqrt());
        if stated_width.is_none() && side * side != cells.len() {
            return Err(cells[0].error(format!(
                "expected 4, 9, 16 or 25 numbers for a square board, or rows split by `/`; found {}",
                cells.len()
            )));
        }
        lengths = vec![side];
    }
    if let Some(row) = lengths.iter().position(|&length| length != lengths[0]) {
        let (wanted, found) = (lengths[0], lengths[row]);
        let message =
            format!("expected {wanted} numbers in this row, as in the first; found {found}");
        return Err(cells[row * wanted].error(message));
    }
    check_size(cells.len() / lengths[0], lengths[0]).map_err(|fault| cells[0].error(fault))?;
    Ok((lengths[0], permutation::read(cells, 0, "a tile")?))
}

/// Whether the next line continues the board that `rows` begin.
fn has_another_row(input: &mut Input, rows: &[Line]) -> bool {
    let numbers = |line| words(line).into_iter().map(permutation::value);
    let so_far: Vec<_> = rows.iter().flat_map(numbers).collect();
    let (width, is_spaced) = (words(&rows[0]).len(), rows[1..].iter().all(Line::follows_gap));
    let cells = rows.len() * width;
    let needs_more = |&tile: &u8| (cells..MOST_CELLS).contains(&tile.into());
    let is_unfinished = cells < 4 || so_far.iter().flatten().any(needs_more);
    let ahead = match width {
        // Nearly always an 8-puzzle, whose answer should not wait for another line.
        9.. if !is_unfinished => Ahead::AtHand,
        _ if is_unfinished || is_spaced => Ahead::PastGaps,
        _ => Ahead::InBlock,
    };
    let is_new =
        |word: Word<'_>| permutation::value(word).is_some_and(|tile| !so_far.contains(&Some(tile)));
    let continues = |line: &Line| {
        let row = words(line);
        let new = row.iter().filter(|&&word| is_new(word)).count();
        // A mistyped row is taken too, so that its board is reported once.
        let is_mistyped = (is_unfinished || new >= 2 && new + 1 >= width)
            && (rows.len() > 1 && is_spaced || !line.follows_gap())
            && width <= 5
            && row.len().abs_diff(width) <= 1
            && !is_board(&row);
        row.len() == width && new == width || is_mistyped
    };
    cells <= MOST_CELLS && input.peek(ahead).is_some_and(continues)
}

/// A line's numbers. `867254301` and `867/254/301` are read a digit at a time.
fn words(line: &Line) -> Vec<Word<'_>> {
    let words: Vec<_> = line.words().take(MOST_WORDS).collect();
    let is_run = |word: &Word<'_>| {
        let digits = word.text().as_bytes();
        let is_new =
            |at: usize| b"012345678_".contains(&digits[at]) && !digits[..at].contains(&digits[at]);
        digits.len() >= 3 && (0..digits.len()).all(is_new)
    };
    match words.iter().all(is_run) {
        true => words.into_iter().flat_map(Word::characters).collect(),
        false => words,
    }
}

/// How many numbers each row of one line has. Rows end at `/` or a closing bracket, or at any
/// other mark that splits the line evenly.
fn row_lengths(words: &[Word<'_>]) -> Vec<usize> {
    let split = |marks: &[char]| {
        let rows = words.chunk_by(|_, next| !next.gap().contains(marks));
        rows.map(<[_]>::len).collect::<Vec<_>>()
    };
    let is_even = |rows: &Vec<usize>| rows[0] > 1 && rows.iter().all(|&row| row == rows[0]);
    let firm = [split(&['/']), split(&[']', ')', '}'])].into_iter();
    let even = [';', '|', ',', '\t'].into_iter().map(|mark| split(&[mark]));
    let mut ways = firm.chain(even.filter(|rows| rows.len() > 1 && is_even(rows)));
    ways.find(|rows| rows.len() > 1).unwrap_or_else(|| vec![words.len()])
}

/// Whether one line's `words` are a whole board.
fn is_board(words: &[Word<'_>]) -> bool {
    is_spelt_by(words, 0)
        && match row_lengths(words)[..] {
            [cells] => matches!(cells, 4 | 9 | 16 | 25),
            ref rows => rows.iter().all(|&row| row == rows[0]),
        }
}

fn dimensions(text: &str) -> Option<Size> {
    let (rows, columns) = text.split_once(['x', 'X', '×'])?;
    Some((rows.trim().parse().ok()?, columns.trim().parse().ok()?))
}

fn check_size(rows: usize, columns: usize) -> Result<(), String> {
    match rows.checked_mul(columns) {
        Some(2..=MOST_CELLS) => Ok(()),
        _ => Err(format!("a board has 2 to {MOST_CELLS} cells, not {rows}x{columns}")),
    }
}

/// Reads the size of a board to generate, such as `3x4`: rows, then columns.
pub(super) fn size(text: &str) -> Result<Size, InputError> {
    let size = dimensions(text).or_else(|| text.trim().parse().ok().map(|side| (side, side)));
    let expected =
        || InputError::new(format!("the size is rows x columns, as in 3x4, not `{text}`"));
    let (rows, columns) = size.ok_or_else(expected)?;
    check_size(rows, columns).map(|()| (rows, columns)).map_err(InputError::new)
}
