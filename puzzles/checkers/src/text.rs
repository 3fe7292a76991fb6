//! Boards and jumps as text, in the judge's format.

use std::{fmt::Write, str::FromStr};

use tremaux::{
    StateSpace,
    plugin::{Ahead, Grid, Input, InputError, Line, Notation, Picture, Syntax},
};

use crate::{
    Checkers, Jump, Turn,
    rules::{KING, LIGHT, OPPONENT, SIDES, Square},
};

const SYNTAX: Syntax =
    Syntax::cells("-+Ko", "`-` (light), `+` (empty), `K` (a king) or `o` (an opponent)").ruled();

/// Reads a board, with or without its size.
pub(crate) fn read(input: &mut Input) -> Result<Checkers, InputError> {
    input.expect(SYNTAX);
    let first = input.line()?;
    let (side, first) = match stated_side(&first) {
        Some((side, words)) => {
            let rest = first.without_words(words);
            let is_alone = rest.words().next().is_none();
            match side {
                Ok(side) if !is_alone => (side, rest),
                Ok(side) if input.peek(Ahead::PastGaps).is_some_and(is_cells) => {
                    (side, input.line()?)
                }
                Ok(side) => return Err(rest.error(format!("expected {side} rows after the size"))),
                Err(error) if is_alone => return Err(skip_rows(input, error)),
                Err(error) => return Err(error),
            }
        }
        None => (side_of(input, &first).map_err(|error| skip_rows(input, error))?, first),
    };
    let grid = input.grid(first, side)?;
    check(&grid, side)?;
    Ok(Checkers::of(side, grid.cells().to_vec()))
}

/// The size that a line begins with, as `8`, `8 8` or `8x8`, and how many words that takes.
fn stated_side(line: &Line) -> Option<(Result<usize, InputError>, usize)> {
    let mut words = line.words();
    let first = words.next().filter(|_| !is_cells(line))?;
    let twice = first.text().split_once(['x', 'X']).filter(|(rows, columns)| rows == columns);
    let side = twice.and_then(|(side, _)| side.parse().ok()).filter(|side| SIDES.contains(side));
    let is_repeated = words.next().is_some_and(|second| second.text() == first.text());
    Some((
        side.map_or_else(|| first.number(SIDES, "a board's size"), Ok),
        1 + usize::from(is_repeated),
    ))
}

/// Whether a line begins with cells, and not with a size.
fn is_cells(line: &Line) -> bool {
    let is_size = |text: &str| {
        let digits = text.bytes().filter(u8::is_ascii_digit).count();
        digits > 0 && digits * 2 >= text.len()
    };
    !line.words().next().is_some_and(|word| is_size(word.text()))
}

/// Takes the rows of a board that cannot be read, so that it is reported once.
fn skip_rows(input: &mut Input, error: InputError) -> InputError {
    while input.peek(Ahead::InBlock).is_some_and(is_cells) && input.line().is_ok() {}
    error
}

/// The size of a board that states none. Sixteen cells may be a row or a whole board: they are a
/// row if they alternate in colour, and the next line has the opposite colours.
fn side_of(input: &mut Input, first: &Line) -> Result<usize, InputError> {
    let lights = |line: &Line| {
        let cells = line.words().flat_map(|word| word.text().chars());
        cells.map(|cell| cell == char::from(LIGHT)).collect::<Vec<_>>()
    };
    let upper = lights(first);
    let count = upper.len();
    let root = upper.len().isqrt();
    let is_below = |line: &Line| lights(line).into_iter().eq(upper.iter().map(|light| !light));
    let is_whole = root * root == count
        && SIDES.contains(&root)
        && !(upper.windows(2).all(|pair| pair[0] != pair[1])
            && input.peek(Ahead::PastGaps).is_some_and(is_below));
    match first.words().next() {
        _ if is_whole => Ok(root),
        _ if SIDES.contains(&count) => Ok(count),
        Some(word) if count < *SIDES.start() => {
            Err(word.expected("a board's size or its first row"))
        }
        _ => {
            Err(first
                .error(format!("expected a row of at most {} cells, found {count}", SIDES.end())))
        }
    }
}

/// Either colouring will do. The one that most squares have is taken to be meant.
fn check(grid: &Grid, side: usize) -> Result<(), InputError> {
    let cells = grid.cells();
    let corner_is_light = cells.chunks(side).enumerate().flat_map(|(row, cells)| {
        let is_even = move |column: usize| (row + column).is_multiple_of(2);
        cells.iter().enumerate().map(move |(column, &cell)| (cell == LIGHT) == is_even(column))
    });
    let votes = corner_is_light.clone().filter(|&vote| vote).count();
    if (1..cells.len()).contains(&votes)
        && let Some(odd) =
            corner_is_light.clone().position(|vote| vote != (votes * 2 > cells.len()))
    {
        let message = match cells[odd] {
            LIGHT => "this square is dark: expected `+`, `K` or `o`, found `-`",
            KING | OPPONENT => "this piece is on a light square: expected `-`",
            _ => "this square is light: expected `-`, found `+`",
        };
        return Err(grid.error(odd, message));
    }
    match [(KING, "king (`K`)"), (OPPONENT, "opponent (`o`)")]
        .iter()
        .find(|(piece, _)| !cells.contains(piece))
    {
        Some((_, name)) => Err(InputError::new(format!("the board has no {name}"))),
        None => Ok(()),
    }
}

pub(crate) fn write(side: usize, symbol: impl Fn(Square) -> u8) -> String {
    let mut text = side.to_string();
    for row in 0..side as u16 {
        text.push('\n');
        text.extend((0..side as u16).map(|column| char::from(symbol(Square { row, column }))));
    }
    text
}

/// Reads the first board in the text.
impl FromStr for Checkers {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        read(&mut Input::new(text))
    }
}

impl Notation for Checkers {
    fn move_text(&self, Jump { from, to }: &Jump) -> String {
        format!("{},{}>{},{}", from.row + 1, from.column + 1, to.row + 1, to.column + 1)
    }

    fn state_text(&self, turn: &Turn) -> String {
        write(self.side, |square| self.symbol(turn, square))
    }

    fn draw(&self, turn: &Turn) -> Option<Picture> {
        Some(super::draw::picture(self, turn))
    }

    /// A board cannot say which king is in the middle of its turn.
    fn instance_text(&self, turn: &Turn) -> Option<String> {
        let is_plain = *turn == self.start() || self.kings.len() == 1 && !self.is_goal(turn);
        is_plain.then(|| self.state_text(turn))
    }

    fn answer_text(&self, jumps: Option<&[Jump]>) -> Option<String> {
        let Some(jumps) = jumps else { return Some("impossible\n".to_owned()) };
        let landings = jumps.iter().map(|jump| jump.to);
        let mut text = String::new();
        for square in jumps.first().map(|jump| jump.from).into_iter().chain(landings) {
            writeln!(text, "{} {}", square.row + 1, square.column + 1).ok()?;
        }
        Some(text)
    }

    fn moves_in_answer(&self, text: &str) -> Option<String> {
        let numbers = text.split_whitespace().map(|word| word.parse::<u16>().ok());
        let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
        let (squares, []) = numbers.as_chunks::<2>() else { return None };
        let jump = |pair: &[[u16; 2]]| {
            format!("{},{}>{},{} ", pair[0][0], pair[0][1], pair[1][0], pair[1][1])
        };
        (squares.len() > 1).then(|| squares.windows(2).map(jump).collect())
    }
}
