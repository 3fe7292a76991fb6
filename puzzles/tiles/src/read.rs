//! Reads a board: its size alone, all on one line, or a row to a line.
//!
//! No number appears twice on a board, which is what tells its rows from the next board's.

use tremaux::plugin::{Ahead, Input, InputError, Line, Syntax, Word};

use crate::{
    row::{self, MOST_CELLS, counts_its_blank, is_blank, is_board, row_lengths, words},
    text,
};
use tremaux_common::permutation::{self, is_spelt_by};

/// A board that is too large is still taken whole, up to this size, so that it is one error.
const MOST_TAKEN: usize = 1024;

/// The width, and the tiles row by row.
type Tiles = (usize, Vec<u8>);
/// Rows and columns.
type Size = (usize, usize);

/// Gives the goal for a number of rows and columns.
type Goal<'a> = &'a dyn Fn(usize, usize) -> Result<Vec<u8>, InputError>;

pub(crate) fn board(input: &mut Input, goal: Goal<'_>) -> Result<Tiles, InputError> {
    input.expect(Syntax::NUMBERS);
    let first = input.line()?;
    let (columns, tiles) = from_any_line(input, first.clone(), goal)?;
    let title = input.title().unwrap_or_default().to_lowercase();
    let (stated, doubt) = match (row::second_board(&first), title.trim_end_matches(" state")) {
        (Some((_, second)), _) => {
            (second, "this row's second board could be its goal or another instance")
        }
        (_, "goal" | "target") => (tiles.clone(), "this board could be a goal or an instance"),
        _ => return Ok((columns, tiles)),
    };
    if stated != goal(tiles.len() / columns, columns)? {
        let stated = text::write(columns, &stated);
        return Err(first.error(format!("{doubt}: for a goal, give --goal \"{stated}\"")));
    }
    Ok((columns, tiles))
}

fn from_any_line(input: &mut Input, first: Line, goal: Goal<'_>) -> Result<Tiles, InputError> {
    if let Some((rows, columns)) = dimensions(first.text().trim_matches(['"', ',', ';'])) {
        // One line with all of a board's numbers is a board of its own, unless it needs the size.
        let is_below = |line: &Line| {
            let count = words(line).len();
            (count == columns
                || count == rows.saturating_mul(columns)
                || line.fields().count() == columns && count + 1 == columns)
                && (count < 9 || !is_board(&words(line)))
        };
        if input.peek(Ahead::InBlock).is_some_and(is_below) {
            return below_size(input, &first, (rows, columns));
        }
        check_size(rows, columns).map_err(|fault| first.error(fault))?;
        return Ok((columns, goal(rows, columns)?));
    }
    // A size may also be written `3` or `3 4`.
    let numbers: Vec<_> =
        words(&first).iter().map(|word| word.value::<u8>().map(usize::from)).collect();
    let (rows, columns) = match numbers[..] {
        [Some(side @ 2..)] => (side, side),
        [Some(rows @ 1..), Some(columns @ 2..)] => (rows, columns),
        _ => return from_first_line(input, first, None),
    };
    match input.peek(Ahead::PastGaps).map(|line| (words(line).len(), line.fields().count())) {
        Some((next, _)) if next != columns && next != rows * columns => {
            from_first_line(input, first, None)
        }
        Some((next, fields))
            if next == numbers.len()
                || next == numbers.len() + 1 && fields > 1 && fields == first.fields().count() =>
        {
            below_size_or_row(input, first, (rows, columns))
        }
        Some(_) => below_size(input, &first, (rows, columns)),
        None => from_first_line(input, first, None),
    }
}

fn below_size(input: &mut Input, line: &Line, size: Size) -> Result<Tiles, InputError> {
    let first = input.line()?;
    of_size(from_first_line(input, first, Some(size))?, line, size)
}

/// `3 2` is a size if the rows below it have their own 2, and is the first row if not.
fn below_size_or_row(input: &mut Input, first: Line, size: Size) -> Result<Tiles, InputError> {
    let mut lines = vec![input.line()?];
    while has_another_row(input, &lines) {
        lines.push(input.line()?);
    }
    if lines.iter().flat_map(words).any(|word| word.value() == Some(size.1)) {
        return of_size(from_lines(input, &lines, None)?, &first, size);
    }
    lines.insert(0, first);
    from_lines(input, &lines, None)
}

fn of_size(board: Tiles, line: &Line, size: Size) -> Result<Tiles, InputError> {
    let rows = board.1.len() / board.0;
    let columns = board.0;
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
        || row.len() * 2 > MOST_CELLS && (row.iter().any(is_blank) || counts_its_blank(&row))
        || row_lengths(&row).len() > 1 && row.iter().all(|&it| permutation::value(it).is_some())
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
    let rows = row::rows(lines);
    let mut all = rows.concat();
    let (cells, mut lengths) = if lines.len() > 1 {
        (&all[..], rows.iter().map(Vec::len).collect())
    } else {
        all.truncate(row::second_board(&lines[0]).map_or(usize::MAX, |(start, _)| start));
        let cells = board_in_row(input, &all)?;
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
        let wanted = lengths[0];
        let found = lengths[row];
        let message =
            format!("expected {wanted} numbers in this row, as in the first; found {found}");
        return Err(cells[row * wanted].error(message));
    }
    check_size(cells.len() / lengths[0], lengths[0]).map_err(|fault| cells[0].error(fault))?;
    let count = cells.len();
    if lengths[0].pow(2) == count && counts_its_blank(cells) {
        input.note(&format!("the board has no 0, so {count} is its blank"));
        let tiles = permutation::read(cells, 1, "a tile")?;
        return Ok((lengths[0], tiles.into_iter().map(|tile| tile % count as u8).collect()));
    }
    Ok((lengths[0], permutation::read(cells, 0, "a tile")?))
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
    input.without_extra_columns(all, may_be_bare, |run| match all.iter().any(is_blank) {
        // Where there is a 0, an `x` is a name.
        true if has_zero(run) != has_zero(all) => false,
        true => {
            // `0/1` in `4,5,0/1,2,3` is no board of one column.
            let has_rows =
                matches!(row_lengths(run)[..], [cells, _, ..] if may_be_bare || cells > 1);
            is_board(run) && (run.len() >= 9 || run.len() == all.len() || has_rows)
        }
        false => counts_its_blank(run),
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
    let is_spaced = rows[1..].iter().all(Line::follows_gap);
    let cells = rows.len() * width;
    let is_square = rows.len() == width || rows.len() == 1;
    let is_unfinished = (cells < 4 || so_far.iter().any(|tile| (cells..MOST_CELLS).contains(tile)))
        && !(is_square && counts_its_blank(&taken));
    // The top row of a wide board that is nearly solved.
    let is_in_order = so_far.iter().filter(|&&tile| tile != 0).is_sorted()
        && so_far.iter().take(6).any(|&tile| tile == 0);
    let ahead = match width {
        _ if is_unfinished => Ahead::PastGaps,
        // Nearly always an 8-puzzle, whose answer should not wait for another line.
        9.. if !(is_spelt_by(&taken, 0) && (width > 9 || is_in_order)) => Ahead::AtHand,
        ..9 if is_spaced => Ahead::PastGaps,
        _ => Ahead::InBlock,
    };
    let is_new = |word: Word<'_>| number(&word).is_some_and(|tile| !so_far.contains(&tile));
    let continues = |line: &Line| {
        let row = words(line);
        let new = row.iter().filter(|&&word| is_new(word)).count();
        // A mistyped row is taken too, so that its board is reported once.
        let is_mistyped = (is_unfinished || new >= 2 && new + 1 >= width)
            && (rows.len() > 1 && is_spaced || !line.follows_gap())
            && width <= 5
            && cells <= MOST_CELLS
            && row.len().abs_diff(width) <= 1
            && !is_board(&row);
        new == row.len() && new.abs_diff(width) <= is_in_table(line).into() || is_mistyped
    };
    cells < MOST_TAKEN && input.peek(ahead).is_some_and(continues)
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
pub(crate) fn size(text: &str) -> Result<Size, InputError> {
    let size = dimensions(text).or_else(|| text.trim().parse().ok().map(|side| (side, side)));
    let expected =
        || InputError::new(format!("the size is rows x columns, as in 3x4, not `{text}`"));
    let (rows, columns) = size.ok_or_else(expected)?;
    check_size(rows, columns).map(|()| (rows, columns)).map_err(InputError::new)
}
