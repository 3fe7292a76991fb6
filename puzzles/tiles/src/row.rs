//! The numbers on one line, and whether they make a board.

use tremaux::plugin::{Input, Line, Syntax, Word};

use tremaux_common::permutation::{self, is_spelt_by};

pub(crate) const MOST_CELLS: usize = 25;
/// Room for a board, its number, and its solution.
const MOST_WORDS: usize = 300;

/// A line's numbers. `867254301` and `867/254/301` are read a digit at a time.
pub(crate) fn words(line: &Line) -> Vec<Word<'_>> {
    let words: Vec<_> = line.words().take(MOST_WORDS).collect();
    let is_run = |word: &Word<'_>, symbols: &[u8]| {
        let digits = word.text().as_bytes();
        let is_new =
            |at: usize| symbols.contains(&digits[at]) && !digits[..at].contains(&digits[at]);
        digits.len() >= 3 && (0..digits.len()).all(is_new)
    };
    let are_rows = words.iter().all(|word| is_run(word, b"012345678_"));
    let split =
        |word: Word<'_>| are_rows || word.text().len() == 9 && is_run(&word, b"0123456789_.*-xXbB");
    let parts = |word| if split(word) { word.characters().collect() } else { vec![word] };
    words.into_iter().flat_map(parts).collect()
}

pub(crate) fn is_blank(word: &Word<'_>) -> bool {
    permutation::value(*word) == Some(0)
}

/// Each line's numbers. In a table that has no other blank, one empty field is the blank.
pub(crate) fn rows(lines: &[Line]) -> Vec<Vec<Word<'_>>> {
    let rows: Vec<_> = lines.iter().map(words).collect();
    let fields = lines.iter().map(|line| line.fields().take(MOST_WORDS).collect::<Vec<_>>());
    let mut table: Vec<_> = fields.collect();
    let is_empty = |word: &Word<'_>| word.text().is_empty();
    if table.len() > 1 {
        let is_filled =
            |column: usize| table.iter().any(|row| row.get(column).is_some_and(|it| !is_empty(it)));
        let filled: Vec<_> = (0..table[0].len()).filter(|&column| is_filled(column)).collect();
        let cells = |row: &Vec<_>| filled.iter().filter_map(|&at| row.get(at).copied()).collect();
        table = table.iter().map(cells).collect();
    }
    let cells = table.concat();
    let is_table = cells.len() == rows.concat().len() + 1
        && (table.len() > 1 || matches!(cells.len(), 9 | 16 | 25))
        && cells.iter().filter(|word| is_empty(word)).count() == 1
        && !rows.iter().flatten().any(is_blank);
    if is_table { table } else { rows }
}

/// How many numbers each row of one line has. Rows end at `/` or a closing bracket, or at any
/// other mark that splits the line evenly.
pub(crate) fn row_lengths(words: &[Word<'_>]) -> Vec<usize> {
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
pub(crate) fn is_board(words: &[Word<'_>]) -> bool {
    is_spelt_by(words, 0)
        && match row_lengths(words)[..] {
            [cells] => matches!(cells, 4 | 9 | 16 | 25),
            ref rows => rows.iter().all(|&row| row == rows[0]),
        }
}

/// Whether `words` are a square board whose greatest number is its blank, as 16 often is. Another
/// shape could be a board that has lost its last row.
pub(crate) fn counts_its_blank(words: &[Word<'_>]) -> bool {
    matches!(words.len(), 9 | 16 | 25) && is_spelt_by(words, 1)
}

/// A board that follows another on its line.
pub(crate) struct SecondBoard {
    pub(crate) first_word: usize,
    pub(crate) tiles: Vec<u8>,
}

/// The line's second board, even past an arrow, which would otherwise begin a comment.
pub(crate) fn second_board(line: &Line) -> Option<SecondBoard> {
    let mut line = line.clone();
    if line.raw().contains(['>', '→']) {
        let mut input =
            Input::new(&line.raw().replace("->", ",").replace("=>", ",").replace('→', ","));
        input.expect(Syntax::NUMBERS);
        line = input.line().ok()?;
    }
    let words = words(&line);
    let mut places = (0..=3).flat_map(|start| (6..=MOST_CELLS).map(move |cells| (start, cells)));
    places.find_map(|(start, cells)| {
        let (first, second) = words.get(start..start + 2 * cells)?.split_at(cells);
        let tiles = second.iter().filter_map(|&word| permutation::value(word));
        (is_spelt_by(first, 0) && is_spelt_by(second, 0))
            .then(|| SecondBoard { first_word: start + cells, tiles: tiles.collect() })
    })
}
