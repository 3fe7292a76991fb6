//! The grammar of moves: `R U2' (F R)3 [R, U] [F: R U] [u]`. What cubers use for two different
//! things is refused, with the way to write each.

use std::mem;

use tremaux::plugin::{InputError, Line};

use super::span::{Span, is_number, shown};
use crate::{
    algorithm::{Algorithm, Bracket, Form, Item},
    names::{Kind, Names, Power, amount},
};

const MOST_NESTING: usize = 32;
/// On one line.
const MOST_BYTES: usize = 1 << 18;
/// The moves and brackets of one sequence.
const MOST_ITEMS: usize = 1 << 20;
/// The most names that an error lists.
const SHOWN_NAMES: usize = 30;
/// The rotation that follows each face.
const ROTATIONS: [(&str, &str); 6] =
    [("u", "y"), ("d", "y'"), ("r", "x"), ("l", "x'"), ("f", "z"), ("b", "z'")];

/// Reads the lines of one sequence. A bracket may span lines.
pub(super) struct Parser<'a> {
    names: &'a Names,
    /// What has been read since the innermost open bracket, or since its `,` or `:`.
    current: Algorithm,
    open: Vec<OpenBracket>,
    items: usize,
}

struct OpenBracket {
    line: Line,
    offset: usize,
    closing_mark: char,
    /// What came before the bracket.
    outside: Algorithm,
    form: Form,
    /// What came before a `,` or a `:`.
    first_part: Algorithm,
}

/// Reads a sequence that is all on one line.
pub(super) fn algorithm(span: Span<'_>, names: &Names) -> Result<Algorithm, InputError> {
    let mut parser = Parser::new(names);
    parser.read(span)?;
    parser.finish()
}

pub(super) fn check_length(span: Span<'_>) -> Result<(), InputError> {
    if span.text.len() > MOST_BYTES {
        return Err(span.error(format!("a line of moves may have at most {MOST_BYTES} bytes")));
    }
    Ok(())
}

impl<'a> Parser<'a> {
    pub(super) fn new(names: &'a Names) -> Self {
        Self { names, current: Algorithm::default(), open: Vec::new(), items: 0 }
    }

    pub(super) fn read(&mut self, span: Span<'_>) -> Result<(), InputError> {
        check_length(span)?;
        let text = with_plain_primes(span.text);
        let mut rest = text.as_str();
        loop {
            rest = rest.trim_start_matches(|c| c <= ' ');
            if rest.is_empty() {
                return Ok(());
            }
            let offset = span.offset + text.len() - rest.len();
            let read = self.item(rest, span.line, offset);
            rest = read.map_err(|cause| span.line.error_at(offset, cause))?;
        }
    }

    pub(super) fn finish(mut self) -> Result<Algorithm, InputError> {
        match self.open.pop() {
            Some(open) => Err(open.line.error_at(open.offset, "this bracket is never closed")),
            None => Ok(self.current),
        }
    }

    /// Reads the move or the mark that `text` begins with, and returns what follows it.
    fn item<'t>(&mut self, text: &'t str, line: &Line, offset: usize) -> Result<&'t str, String> {
        self.items += 1;
        if self.items > MOST_ITEMS {
            return Err(format!("a sequence may have at most {MOST_ITEMS} moves and brackets"));
        }
        if let Some((power, length)) = leading_move(text, self.names) {
            self.check_is_no_repeat(&text[..length])?;
            self.current.0.push(Item::Turn(power));
            return Ok(&text[length..]);
        }
        if let Some((rotation, after)) = self.bracketed_rotation(text)? {
            let (times, after) = self.repeat(after)?;
            self.current.0.push(Item::Turn(self.names.repeated(rotation, times)));
            return Ok(after);
        }
        let closing_mark = self.open.last().map(|open| open.closing_mark);
        let is_in_square_brackets = closing_mark == Some(']');
        match text.chars().next().unwrap_or_default() {
            '(' => self.open_bracket(')', line, offset)?,
            '[' => self.open_bracket(']', line, offset)?,
            '{' => self.open_bracket('}', line, offset)?,
            ',' if is_in_square_brackets => self.begin_second_part(Form::Commutator)?,
            ':' if is_in_square_brackets => self.begin_second_part(Form::Conjugate)?,
            ';' | '|' | '"' if is_in_square_brackets => {
                return Err("write a commutator as `[A, B]`, or a conjugate as `[A: B]`".to_owned());
            }
            ',' | ';' | '|' | '"' => {}
            mark if Some(mark) == closing_mark => return self.close_bracket(&text[1..]),
            mark @ (')' | ']' | '}') => return Err(format!("this `{mark}` closes no bracket")),
            _ => return Err(self.unknown(text)),
        }
        Ok(&text[1..])
    }

    fn open_bracket(&mut self, mark: char, line: &Line, offset: usize) -> Result<(), String> {
        if self.open.len() == MOST_NESTING {
            return Err(format!("brackets may be nested at most {MOST_NESTING} deep"));
        }
        self.open.push(OpenBracket {
            line: line.clone(),
            offset,
            closing_mark: mark,
            outside: mem::take(&mut self.current),
            form: Form::Group,
            first_part: Algorithm::default(),
        });
        Ok(())
    }

    fn begin_second_part(&mut self, form: Form) -> Result<(), String> {
        let open = self.open.last_mut().expect("a bracket is open");
        if open.form != Form::Group || self.current.0.is_empty() {
            return Err(TWO_PARTS.to_owned());
        }
        open.form = form;
        open.first_part = mem::take(&mut self.current);
        Ok(())
    }

    fn close_bracket<'t>(&mut self, after: &'t str) -> Result<&'t str, String> {
        let open = self.open.pop().expect("a bracket is open");
        let last_part = mem::replace(&mut self.current, open.outside);
        let (times, after) = self.repeat(after)?;
        let bracket = match open.form {
            Form::Group => Bracket { form: Form::Group, a: last_part, b: open.first_part, times },
            _ if last_part.0.is_empty() => return Err(TWO_PARTS.to_owned()),
            form => Bracket { form, a: open.first_part, b: last_part, times },
        };
        self.current.0.push(Item::Bracket(Box::new(bracket)));
        Ok(after)
    }

    /// The amount after a closing bracket, such as `3`, `'`, `*3` or ` x3`, and what follows it.
    fn repeat<'t>(&self, text: &'t str) -> Result<(i64, &'t str), String> {
        let signed = text.trim_start();
        if let Some(after_sign) = signed.strip_prefix(['x', 'X', '*', '^']) {
            let digits = after_sign.trim_start();
            let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
            let word = &signed[..signed.len() - after.len()];
            if let Ok(times) = digits[..digits.len() - after.len()].parse::<u32>()
                && after.chars().next().is_none_or(ends_word)
            {
                let is_a_move = self.names.has(word) || word == "x2" && self.names.has("x");
                if is_a_move && signed.len() < text.len() {
                    return Err(format!(
                        "`{word}` after a bracket may be a repeat or a move: write `(...){times}` for a repeat, or `(...) ({word})` for the move"
                    ));
                }
                return Ok((times.into(), after));
            }
        }
        let digits = text.strip_prefix('*').unwrap_or(text);
        let after = digits.trim_start_matches(|c: char| c.is_ascii_digit() || c == '\'');
        let suffix = &digits[..digits.len() - after.len()];
        let times = amount(suffix).filter(|_| !suffix.is_empty() || !text.starts_with('*'));
        Ok((times.ok_or("expected an amount such as `3` or `2'` after this")?, after))
    }

    /// Nobody writes a rotation as `x6`. It is a repeat that lacks its brackets.
    fn check_is_no_repeat(&self, word: &str) -> Result<(), String> {
        match word.strip_prefix('x') {
            Some(times) if is_number(times) && times != "2" && !self.names.has(word) => {
                Err(format!("a repeat needs brackets, as in `(R U) x{times}`"))
            }
            _ => Ok(()),
        }
    }

    /// A rotation in the older notation, such as `[u]` or `[r']`, and what follows it.
    fn bracketed_rotation<'t>(&self, text: &'t str) -> Result<Option<(Power, &'t str)>, String> {
        let Some(inside) = text.strip_prefix('[') else { return Ok(None) };
        let Some((face, suffix)) = inside.trim_start().split_at_checked(1) else { return Ok(None) };
        let after = suffix.trim_start_matches(|c: char| c.is_ascii_digit() || c == '\'');
        let times = amount(&suffix[..suffix.len() - after.len()]);
        let axis = ROTATIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(face));
        let (Some(times), Some((small, axis))) = (times, axis) else { return Ok(None) };
        let Some(after) = after.trim_start().strip_prefix(']') else { return Ok(None) };
        let grip = format!("{}v", face.to_ascii_uppercase());
        let mut rotations = [&grip, *axis].into_iter().filter_map(|name| self.names.find(name));
        let rotation = rotations.find(|power| self.names.all[power.of].kind == Kind::Rotation);
        match (rotation, face == *small) {
            (Some(rotation), true) => Ok(Some((self.names.repeated(rotation, times), after))),
            (None, true) => {
                Err(format!("`[{face}]` is a rotation, which this puzzle does not define"))
            }
            (Some(_), false) => Err(format!(
                "`[{face}]` may be a turn or a rotation: write `{face}` for the turn, or `[{small}]` for the rotation"
            )),
            (None, false) => Ok(None),
        }
    }

    fn unknown(&self, text: &str) -> String {
        let word = text.split(ends_word).next().filter(|word| !word.is_empty());
        let mut names = Vec::from_iter(self.names.all.iter().map(|named| named.name.as_str()));
        if names.len() > SHOWN_NAMES {
            names.splice(SHOWN_NAMES.., ["..."]);
        }
        let found = shown(word.unwrap_or(text));
        format!("expected a move, found `{found}`; the moves are {}", names.join(" "))
    }
}

const TWO_PARTS: &str = "square brackets hold two parts: `[A, B]` or `[A: B]`";

/// The move that `text` begins with, and its length in bytes.
fn leading_move(text: &str, names: &Names) -> Option<(Power, usize)> {
    let (power, length) = names.find_first(text)?;
    let after = &text[length..];
    let is_whole = after.chars().next().is_none_or(ends_word);
    (is_whole || names.need_no_spaces && names.find_first(after).is_some())
        .then_some((power, length))
}

/// Whether `text` is exactly one move.
pub(super) fn is_one_move(text: &str, names: &Names) -> bool {
    text.len() <= 100 && names.find(with_plain_primes(text).trim()).is_some()
}

/// Whether at least half of the words in `text` are moves, so that it is meant as a sequence.
pub(super) fn is_mostly_moves(text: &str, names: &Names) -> bool {
    let is_moves = |mut word: &str| {
        while let Some((_, length)) = leading_move(word, names) {
            word = &word[length..];
        }
        word.is_empty()
    };
    let text = with_plain_primes(&String::from_iter(text.chars().take(1_000)));
    let words = text.split(ends_word).filter(|word| word.contains(char::is_alphabetic));
    let verdicts = Vec::from_iter(words.map(is_moves));
    let moves = verdicts.iter().filter(|&&is_moves| is_moves).count();
    moves > 0 && 2 * moves >= verdicts.len() || is_one_move(&text, names)
}

fn ends_word(c: char) -> bool {
    c <= ' ' || "()[]{},:;|\"".contains(c)
}

/// `text` with whatever keyboards and web pages put for a prime made plain. Spaces fill the bytes
/// that this saves, so that offsets stay right.
fn with_plain_primes(text: &str) -> String {
    text.replace('`', "'").replace(['´', 'ʼ'], "' ").replace('′', "'  ")
}
