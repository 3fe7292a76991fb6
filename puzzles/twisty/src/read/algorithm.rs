//! Moves as cubers write them: `R U2' (F R)3 [R, U] [F: R U]`. Repeats are never written out, since
//! a bracket is one transformation.

use std::collections::BTreeSet;

use tremaux::plugin::{InputError, Line};

use super::token::shown;
use crate::{
    group::Transform,
    names::{Names, Power, amount},
};

const MOST_NESTING: usize = 32;
/// On one line.
const MOST_BYTES: usize = 1 << 18;
/// The most names that an error lists.
const SHOWN_NAMES: usize = 30;

/// Reads the lines of one sequence. A bracket may span lines.
pub(super) struct Algorithm<'a> {
    names: &'a Names,
    needs_no_spaces: bool,
    identity: Transform,
    /// What is outside all brackets, and then each open bracket.
    open: Vec<Bracket>,
    /// The moves that have been met.
    pub(super) used: BTreeSet<Power>,
}

struct Bracket {
    /// The mark that will close it, and where it was opened.
    opening: Option<(char, Line, usize)>,
    /// What came before a `,` or a `:`, with that mark.
    first: Option<(Transform, char)>,
    product: Transform,
}

impl<'a> Algorithm<'a> {
    pub(super) fn new(names: &'a Names, identity: Transform) -> Self {
        let open = vec![Bracket { opening: None, first: None, product: identity.clone() }];
        Self {
            names,
            needs_no_spaces: names.need_no_spaces(),
            identity,
            open,
            used: BTreeSet::new(),
        }
    }

    /// Reads `line` from the byte `at`.
    pub(super) fn read(&mut self, line: &Line, mut at: usize) -> Result<(), InputError> {
        let text = line.drawn();
        if text.len() > MOST_BYTES {
            return Err(line.error(format!("a line of moves may have at most {MOST_BYTES} bytes")));
        }
        let text = with_plain_primes(text);
        while let Some(mark) = text[at..].chars().next() {
            at += match mark {
                _ if mark <= ' ' => 1,
                _ => self.item(line, &text, at).map_err(|cause| line.error_at(at, cause))?,
            };
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<Transform, InputError> {
        match self.open.pop().expect("the outermost is never closed") {
            Bracket { opening: Some((_, line, at)), .. } => {
                Err(line.error_at(at, "this bracket is never closed"))
            }
            Bracket { product, .. } => Ok(product),
        }
    }

    fn innermost(&mut self) -> &mut Bracket {
        self.open.last_mut().expect("the outermost is never closed")
    }

    fn append(&mut self, transform: &Transform) {
        let bracket = self.innermost();
        bracket.product = bracket.product.then(transform);
    }

    /// Reads the move or the mark at `at`, and returns its length.
    fn item(&mut self, line: &Line, text: &str, at: usize) -> Result<usize, String> {
        let rest = &text[at..];
        if let Some((power, length)) = self.leading_move(rest) {
            self.append(&self.names.transform(power));
            self.used.insert(power);
            return Ok(length);
        }
        let identity = self.identity.clone();
        let depth = self.open.len();
        let bracket = self.innermost();
        let closing = bracket.opening.as_ref().map(|opening| opening.0);
        match rest.chars().next().unwrap_or_default() {
            '(' | '[' | '{' if depth > MOST_NESTING => {
                return Err(format!("brackets may be nested at most {MOST_NESTING} deep"));
            }
            mark @ ('(' | '[' | '{') => {
                let closing = match mark {
                    '(' => ')',
                    '[' => ']',
                    _ => '}',
                };
                let opening = Some((closing, line.clone(), at));
                self.open.push(Bracket { opening, first: None, product: identity });
            }
            ',' | ':' if closing == Some(']') && bracket.first.is_some() => {
                return Err("square brackets hold two parts: `[A, B]` or `[A: B]`".to_owned());
            }
            mark @ (',' | ':') if closing == Some(']') => {
                bracket.first = Some((std::mem::replace(&mut bracket.product, identity), mark));
            }
            ',' | ';' | '"' => {}
            mark if Some(mark) == closing => {
                return self.close(&rest[1..]).map(|length| length + 1);
            }
            mark @ (')' | ']' | '}') => return Err(format!("this `{mark}` closes no bracket")),
            _ => return Err(self.unknown(rest)),
        }
        Ok(1)
    }

    fn leading_move(&self, rest: &str) -> Option<(Power, usize)> {
        let (power, length) = self.names.find_first(rest)?;
        let after = &rest[length..];
        let is_whole = after.chars().next().is_none_or(ends_word);
        (is_whole || self.needs_no_spaces && self.names.find_first(after).is_some())
            .then_some((power, length))
    }

    /// Closes a bracket, and returns the length of the amount that `after` it begins with.
    fn close(&mut self, after: &str) -> Result<usize, String> {
        let Bracket { first, product, .. } = self.open.pop().expect("a bracket is open");
        let whole = match first {
            Some((a, ',')) => a.then(&product).then(&a.inverse()).then(&product.inverse()),
            Some((a, _)) => a.then(&product).then(&a.inverse()),
            None => product,
        };
        // In `(R U)x3` the `x` might be a rotation, and an answer to the wrong scramble is no help.
        if after.strip_prefix('x').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit())) {
            return Err("write a repeat as `(R U)3`, or put a space before a rotation".to_owned());
        }
        let digits = after.strip_prefix('*').unwrap_or(after);
        let tail = digits.trim_start_matches(|c: char| c.is_ascii_digit() || c == '\'');
        let times = amount(&digits[..digits.len() - tail.len()])
            .ok_or("expected an amount such as `3` or `2'` after this")?;
        let power = whole.power(times.unsigned_abs());
        self.append(&if times < 0 { power.inverse() } else { power });
        Ok(after.len() - tail.len())
    }

    fn unknown(&self, rest: &str) -> String {
        let word = rest.split(ends_word).next().filter(|word| !word.is_empty());
        let mut names = Vec::from_iter(self.names.all.iter().map(|named| named.name.as_str()));
        if names.len() > SHOWN_NAMES {
            names.splice(SHOWN_NAMES.., ["..."]);
        }
        format!(
            "expected a move, found `{}`; the moves are {}",
            shown(word.unwrap_or(rest)),
            names.join(" ")
        )
    }
}

fn ends_word(c: char) -> bool {
    c <= ' ' || "()[]{},:;\"".contains(c)
}

/// `text` with whatever keyboards and web pages put for a prime made plain. No byte moves.
pub(crate) fn with_plain_primes(text: &str) -> String {
    text.replace('`', "'").replace(['´', 'ʼ'], "' ").replace(['′', '’', '‘'], "'  ")
}
