//! Gives each name its transformation. A sequence may use names that come later in the file.

use std::collections::HashMap;

use tremaux::plugin::{Budget, InputError, Line};

use super::span::{Span, keyword};
use crate::{
    group::Transform,
    names::{Kind, LONGEST_NAME, Named, Names, Power, split_power},
};

const MOST_NAMES: usize = 512;
const MOST_ORDER: usize = 1_000;
const MOST_NESTING: usize = 64;
/// In all the sequences together.
const MOST_WORDS: usize = 10_000;
/// The powers of all the names, times the slots.
const MOST_EXPANSION: usize = 1 << 22;

/// The statements that define a name, in the file's order.
pub(super) struct Statements<'a> {
    lines: Vec<Line>,
    /// `None` for a sequence, until it is resolved.
    transforms: Vec<Option<Transform>>,
    indices: HashMap<String, usize>,
    /// In all the sequences so far.
    words: usize,
    identity: Transform,
    budget: &'a Budget,
}

/// One word of a sequence.
struct Part<'a> {
    word: Span<'a>,
    /// The index of the name in it.
    of: usize,
    amount: i64,
}

/// The words of a statement after its keyword. Commas split them too.
fn operands(line: &Line) -> impl Iterator<Item = Span<'_>> {
    Span::of(line).split(|c| c <= ' ' || c == ',').skip(1)
}

fn name(line: &Line) -> Span<'_> {
    operands(line).next().expect("a statement without a name is refused")
}

impl<'a> Statements<'a> {
    pub(super) fn new(identity: Transform, budget: &'a Budget) -> Self {
        let indices = HashMap::new();
        Self { lines: Vec::new(), transforms: Vec::new(), indices, words: 0, identity, budget }
    }

    /// Adds the name that is second on `line`. With no `transform`, the rest is its sequence.
    pub(super) fn push(
        &mut self,
        line: Line,
        transform: Option<Transform>,
    ) -> Result<(), InputError> {
        let mut words = operands(&line);
        let name = words.next().ok_or_else(|| line.error_at(usize::MAX, "expected a name"))?;
        let length = words.take(MOST_WORDS + 1).count();
        self.words += length;
        let fault = if transform.is_some() && length > 0 {
            "a name cannot hold a comma".to_owned()
        } else if transform.is_none() && length == 0 {
            "expected moves after this name".to_owned()
        } else if name.text.len() > LONGEST_NAME {
            format!("a name may have at most {LONGEST_NAME} bytes")
        } else if self.lines.len() == MOST_NAMES {
            format!("a definition may name at most {MOST_NAMES} moves")
        } else if self.words > MOST_WORDS {
            format!("the sequences may hold at most {MOST_WORDS} moves in all")
        } else if self.indices.insert(name.text.to_owned(), self.lines.len()).is_some() {
            format!("`{}` is defined twice", name.text)
        } else {
            self.budget.claim(self.identity.bytes())?;
            self.lines.push(line);
            self.transforms.push(transform);
            return Ok(());
        };
        Err(name.error(fault))
    }

    pub(super) fn into_names(mut self) -> Result<Names, InputError> {
        let mut orders = Vec::new();
        let mut expansion = 0;
        for index in 0..self.lines.len() {
            self.budget.check()?;
            let order = self.resolve(&mut vec![index])?.order(MOST_ORDER);
            let name = name(&self.lines[index]);
            let Some(order) = order else {
                let cause =
                    format!("a move must repeat within {MOST_ORDER} turns, and this does not");
                return Err(name.error(cause));
            };
            expansion += order * self.identity.0.len();
            if expansion > MOST_EXPANSION {
                let cause =
                    format!("the moves' powers times the slots may be at most {MOST_EXPANSION}");
                return Err(name.error(cause));
            }
            orders.push(order);
        }
        let mut all = Vec::new();
        for index in 0..self.lines.len() {
            self.budget.check()?;
            all.push(self.named(index, &orders)?);
        }
        Ok(Names::new(all, self.identity))
    }

    /// Takes the transformation of a name that has been resolved.
    fn named(&mut self, index: usize, orders: &[usize]) -> Result<Named, InputError> {
        let transform = self.transforms[index].take().expect("every name has been resolved");
        let line = &self.lines[index];
        let name = name(line);
        let kind = if keyword(line) == "MoveAlias" { Kind::Alias } else { Kind::of(name.text) };
        let power = |part: Part<'_>| Power {
            of: part.of,
            times: part.amount.rem_euclid(orders[part.of] as i64) as usize,
        };
        let parts = self.parts(line)?.into_iter().map(power).collect();
        let named =
            Named { name: name.text.to_owned(), kind, transform, order: orders[index], parts };
        let is_taken = |word: &String| self.split(word).map(|(of, _)| of) != Some(index);
        let mut powers = (1..named.order).map(|times| named.usual_power_name(times));
        if kind == Kind::Generator
            && let Some(taken) = powers.find(is_taken)
        {
            let cause = format!("`{taken}` is a power of this move, and is also another move");
            return Err(name.error(cause));
        }
        Ok(named)
    }

    fn split(&self, word: &str) -> Option<(usize, i64)> {
        split_power(word, |name| self.indices.get(name).copied())
    }

    fn parts<'l>(&self, line: &'l Line) -> Result<Vec<Part<'l>>, InputError> {
        let mut parts = Vec::new();
        for word in operands(line).skip(1) {
            let (of, amount) = self.split(word.text).ok_or_else(|| word.expected("a move"))?;
            if amount.unsigned_abs() > MOST_ORDER as u64 {
                return Err(word.error(format!("a power may be at most {MOST_ORDER}")));
            }
            parts.push(Part { word, of, amount });
        }
        Ok(parts)
    }

    /// The transformation of the last name in `path`. The others are waiting for it.
    fn resolve(&mut self, path: &mut Vec<usize>) -> Result<&Transform, InputError> {
        let index = path[path.len() - 1];
        let transform = match self.transforms[index].take() {
            Some(known) => known,
            None => self.product(&self.lines[index].clone(), path)?,
        };
        Ok(self.transforms[index].insert(transform))
    }

    fn product(&mut self, line: &Line, path: &mut Vec<usize>) -> Result<Transform, InputError> {
        let mut product = self.identity.clone();
        for Part { word, of, amount } in self.parts(line)? {
            self.budget.check()?;
            if path.contains(&of) {
                return Err(word.error("this sequence is defined by way of itself"));
            }
            if path.len() == MOST_NESTING {
                let cause = format!("sequences may be nested at most {MOST_NESTING} deep");
                return Err(word.error(cause));
            }
            path.push(of);
            product = product.then(&self.resolve(path)?.power(amount));
            path.pop();
        }
        Ok(product)
    }
}
