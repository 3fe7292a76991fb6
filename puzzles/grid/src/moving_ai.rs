//! The formats of the Moving AI benchmarks: a `.map` file, and the rows of a `.scen` file.

use tremaux::plugin::{Definition, DefinitionFile, Input, InputError, Line, Options, Syntax, Word};

use crate::{
    generate,
    map::{Ends, MOST_SIDE, Map, Point, Terrain},
};

const SYNTAX: Syntax = Syntax::NUMBERS.titles(is_title);
/// Enough for a scenario's row whose map lies deep in folders.
const MOST_WORDS: usize = 100;
const SCENARIO: &str = "a scenario's row: bucket, map, width, height, X1, Y1, X2, Y2 and length";

fn terrain(symbol: u8) -> Option<Terrain> {
    match symbol.to_ascii_uppercase() {
        b'.' | b'G' | b'S' => Some(Terrain::Land),
        b'@' | b'O' | b'T' | b'#' => Some(Terrain::Wall),
        b'W' => Some(Terrain::Water),
        _ => None,
    }
}

fn is_padding(symbol: u8) -> bool {
    matches!(symbol, b' ' | b'\t' | b',' | b';' | b'"')
}

impl Definition for Map {
    const OPTION: &str = "map";

    fn read(file: &DefinitionFile<'_>, _: &Options) -> Result<Self, InputError> {
        let mut lines = file.lines().filter(|line| line.words().next().is_some());
        let (width, height, mut last) = header(&mut lines)?;
        let mut cells = Vec::new();
        for row in 0..height {
            file.budget().claim(width * Self::BYTES_PER_CELL)?;
            let missing = format!("expected {height} rows, but the map ends after {row}");
            last = lines.next().ok_or_else(|| last.error_at(usize::MAX, missing))?;
            push_row(&last, width, &mut cells)?;
        }
        match lines.next() {
            Some(extra) => {
                Err(extra.error(format!("the height is {height}, but there are more rows")))
            }
            None => Ok(Self::of(width, cells)),
        }
    }

    /// Some people draw walls as `#`.
    fn comment(line: &str) -> Option<usize> {
        let is_row = || line.bytes().all(|symbol| terrain(symbol).is_some() || is_padding(symbol));
        (line.trim_start().starts_with('#') && !is_row()).then_some(0)
    }

    fn examples(&self) -> Vec<String> {
        generate::short_queries(self)
    }
}

/// The width, the height, and the line that ends the header.
fn header(lines: &mut impl Iterator<Item = Line>) -> Result<(usize, usize, Line), InputError> {
    let mut width = None;
    let mut height = None;
    for line in lines {
        let words: Vec<_> = line.words().take(3).collect();
        match (words[0].text().to_ascii_lowercase().as_str(), &words[1..]) {
            ("type", [kind]) if kind.text().eq_ignore_ascii_case("octile") => {}
            ("type", [kind]) => return Err(kind.expected("the type `octile`")),
            ("width", [side]) if width.is_none() => {
                width = Some(side.number(1..=MOST_SIDE, "a width")?);
            }
            ("height", [side]) if height.is_none() => {
                height = Some(side.number(1..=MOST_SIDE, "a height")?);
            }
            ("map", []) => {
                let missing = || line.error("expected `height N` and `width N` before `map`");
                let (width, height) = width.zip(height).ok_or_else(missing)?;
                return Ok((width, height, line));
            }
            ("version", _) => return Err(line.error("this is a scenario file: read it with -f")),
            _ => {
                return Err(line
                    .error("expected `type octile`, `height N`, `width N` and `map`, once each"));
            }
        }
    }
    Err(InputError::new("expected a header that ends with the line `map`"))
}

fn push_row(line: &Line, width: usize, cells: &mut Vec<Terrain>) -> Result<(), InputError> {
    let text = line.drawn();
    let before = cells.len();
    for (offset, symbol) in text.bytes().enumerate() {
        match terrain(symbol) {
            Some(_) if cells.len() - before == width => {
                return Err(line.error_at(
                    offset,
                    format!("the width is {width}, but this row has more cells"),
                ));
            }
            Some(cell) => cells.push(cell),
            None if is_padding(symbol) => {}
            None => {
                let found: String = text[offset..].chars().take(1).collect();
                let message = format!("expected one of `. G S @ O T W`, found `{found}`");
                return Err(line.error_at(offset, message));
            }
        }
    }
    match cells.len() - before {
        found if found == width => Ok(()),
        found => {
            Err(line
                .error_at(usize::MAX, format!("expected {width} cells in this row, found {found}")))
        }
    }
}

fn is_version(line: &Line) -> bool {
    let mut words = line.words();
    words.next().is_some_and(|word| word.text().eq_ignore_ascii_case("version"))
        && words.take(3).filter(|word| is_decimal(*word)).count() == 1
}

fn is_decimal(word: Word<'_>) -> bool {
    word.text().ends_with(|c: char| c.is_ascii_digit()) && word.text().parse::<f64>().is_ok()
}

/// Whether this line could only be meant for a map that `--map` names.
pub(crate) fn is_query(line: &Line) -> bool {
    is_version(line) || line.words().take(MOST_WORDS).filter(|&word| is_decimal(word)).count() >= 4
}

fn is_title(line: &Line) -> bool {
    !is_query(line) && Syntax::NUMBERS.is_prose(line)
}

/// The start and the goal, from `X1 Y1 X2 Y2` or from a scenario's row. `map` came from `path`.
pub(crate) fn query(input: &mut Input, map: &Map, path: &str) -> Result<Ends, InputError> {
    input.expect(SYNTAX);
    let mut line = input.line()?;
    if is_version(&line) {
        line = input.line()?;
    }
    let words: Vec<_> = line.words().take(MOST_WORDS).collect();
    let ends = match words[..] {
        [_, _, _, _] => &words,
        _ if words.len() < 7 => {
            return Err(line.error(format!("expected X1 Y1 X2 Y2, or {SCENARIO}")));
        }
        _ => scenario(&line, &words, map, path)?,
    };
    let start = point(ends[0], ends[1], map, "start")?;
    let goal = point(ends[2], ends[3], map, "goal")?;
    Ok(Ends { start, goal })
}

/// The four coordinates in a row. They are counted from the map's name, which may be several words.
fn scenario<'a>(
    line: &Line,
    words: &'a [Word<'a>],
    map: &Map,
    path: &str,
) -> Result<&'a [Word<'a>], InputError> {
    let last_of_name = words.iter().rposition(|&word| !is_decimal(word));
    let (before, numbers) = words.split_at(last_of_name.map_or(words.len(), |last| last + 1));
    match numbers {
        [_, _, _, _, _, _, _] => {}
        // A decimal comma in the length.
        [_, _, _, _, _, _, whole, fraction] if fraction.gap() == "," && whole.gap() != "," => {}
        _ => return Err(line.error(format!("expected X1 Y1 X2 Y2, or {SCENARIO}"))),
    }
    check_name(&before[usize::from(before.len() > 1)..], path)?;
    let width = map.width;
    let height = map.height;
    if [numbers[0].value(), numbers[1].value()] != [Some(width), Some(height)] {
        let size = format!("{} x {}", numbers[0].text(), numbers[1].text());
        let message = format!("this row is for a map of {size}, but the map is {width} x {height}");
        return Err(numbers[0].error(message));
    }
    Ok(&numbers[2..6])
}

/// Checks that the words of a scenario's row name the map at `path`, in whatever folder.
fn check_name(name: &[Word<'_>], path: &str) -> Result<(), InputError> {
    let written: String = name.iter().flat_map(|word| [word.gap(), word.text()]).collect();
    let named = file_name(written.trim_start_matches([' ', '\t', ',', ';', '"']));
    let given = file_name(path);
    // A pipe, such as `/dev/stdin`, has no name to compare.
    let is_pipe = path.starts_with("/dev/") || path.starts_with("/proc/");
    if is_pipe || stem(named) == stem(given) {
        return Ok(());
    }
    Err(name[0].error(format!("this row is for the map {named}, but --map gives {given}")))
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A file's name in small letters, without the endings that a map is saved with.
fn stem(name: &str) -> String {
    name.to_lowercase().trim_end_matches(".txt").trim_end_matches(".map").to_owned()
}

fn point(x: Word<'_>, y: Word<'_>, map: &Map, what: &str) -> Result<Point, InputError> {
    let at = Point {
        x: x.number(0..=map.width as u16 - 1, "an x")?,
        y: y.number(0..=map.height as u16 - 1, "a y")?,
    };
    match map.is_open(at) {
        true => Ok(at),
        false => {
            Err(x.error(format!("the {what}, in column {} and row {}, is a wall", at.x, at.y)))
        }
    }
}
