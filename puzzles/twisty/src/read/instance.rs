//! Decides which form an instance has. Each form has a strict reader, so a line is read rightly or
//! refused with its cause.

use tremaux::plugin::{Input, InputError, Line};

use super::{
    algorithm::{Parser, algorithm, check_length},
    entry,
    foreign::{self, Directive},
    json_list::{self, Strings},
    row::Row,
    span::{Span, words},
    stickers, table,
    title::{self, UNTITLED},
    tws::Tws,
};
use crate::{algorithm::Algorithm, cube::Letters, group::Position, moves::Metric, names::Names};

/// An instance or a goal, as it was written.
pub(crate) enum Written {
    Scramble(Algorithm),
    Position(Position),
    Stickers(Letters),
}

/// Takes one instance from `input`.
pub(crate) fn instance(
    input: &mut Input,
    tws: &Tws,
    metric: Metric,
) -> Result<Written, InputError> {
    let names = &tws.names;
    input.expect(title::syntax(names));
    let head = first_line(input, tws, metric)?;
    if let Some(written) = entry::read(&head, input, tws)? {
        return Ok(written);
    }
    if let Some(cube) = &tws.cube
        && let Some(letters) = stickers::on_lines(&head, input, cube.side)?
    {
        return Ok(Written::Stickers(letters));
    }
    let is_in_table = input.header().is_some_and(table::has_columns);
    let is_one_cube = stickers::are_listed(head.text());
    let row = match Strings::of(&head).filter(|_| !is_in_table && !is_one_cube) {
        Some(strings) => match strings.take_list_of_moves(input, names)? {
            Some(lines) => return list_of_moves(&lines, tws),
            None => Row::new(strings.take_first(input), names),
        },
        None => row(&head, input.header(), names)?,
    };
    if let Some(label) = row.label {
        input.set_title(label);
    }
    on_one_line(row.body, tws)
}

/// The first line that is neither a directive nor a heading.
fn first_line(input: &mut Input, tws: &Tws, metric: Metric) -> Result<Line, InputError> {
    loop {
        let line = input.line()?;
        match foreign::directive(&line, metric) {
            None if entry::is_heading(&line, input, tws) => input.set_title(line.text()),
            None => return Ok(line),
            Some(Directive::Obeyed) => {}
            Some(Directive::Refused(error)) => {
                // The rest is taken so that it gets no answer. It need not be readable.
                _ = input.text();
                return Err(error);
            }
        }
    }
}

/// The part of `line` that is the instance.
fn row<'a>(line: &'a Line, header: Option<&str>, names: &Names) -> Result<Row<'a>, InputError> {
    let whole = Span::of(line);
    check_length(whole)?;
    // A move's name may hold what looks like a table's delimiter.
    let is_plain_moves = words(line).all(|word| names.find(word.text).is_some());
    if is_plain_moves && !line.drawn().contains('\t') {
        return Ok(Row { label: None, body: whole });
    }
    table::row(whole, header, names)
}

fn on_one_line(body: Span<'_>, tws: &Tws) -> Result<Written, InputError> {
    if body.text.eq_ignore_ascii_case("solved") {
        return Ok(Written::Scramble(Algorithm::default()));
    }
    let side = tws.cube.as_ref().map(|cube| cube.side);
    if stickers::are_on_line(body.text, side) {
        return stickers::read(&[body], side).map(Written::Stickers);
    }
    let scramble = algorithm(body, &tws.names)?;
    let mut has_moves = false;
    scramble.each_written(&mut |_| has_moves = true);
    if !has_moves {
        return Err(body.line.error_at(body.end(), "expected moves, or `solved`"));
    }
    Ok(Written::Scramble(scramble))
}

/// A JSON list of single letters may also be a cube's stickers, a line to each.
fn list_of_moves(lines: &[Line], tws: &Tws) -> Result<Written, InputError> {
    let strings = |line| Strings::within_list(line).single_moves(&tws.names);
    let moves = Vec::from_iter(lines.iter().filter_map(strings).flatten());
    let joined = Vec::from_iter(moves.iter().map(|word| word.text)).join(" ");
    let side = tws.cube.as_ref().map(|cube| cube.side);
    if stickers::are_on_line(&joined, side) {
        return stickers::read(&moves, side).map(Written::Stickers);
    }
    let mut parser = Parser::new(&tws.names);
    moves.into_iter().try_for_each(|word| parser.read(word))?;
    parser.finish().map(Written::Scramble)
}

/// The moves of a solution. They are read as a scramble's are, and may take several lines.
pub(crate) fn solution(text: &str, names: &Names) -> Result<Algorithm, InputError> {
    let unlisted = json_list::unlisted(text);
    // The reader refuses an input with no lines, but a solution may have no moves.
    let mut input = Input::new(&format!("{}\nsolved", unlisted.as_deref().unwrap_or(text)));
    input.expect(UNTITLED);
    let mut parser = Parser::new(names);
    for line in input.lines()? {
        let body = Row::new(Span::of(&line), names).body;
        if !body.text.eq_ignore_ascii_case("solved") {
            parser.read(body)?;
        }
    }
    parser.finish()
}
