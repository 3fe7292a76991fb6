//! Gives each name its transformation. A sequence may use names that come later in the file.

use std::collections::HashMap;

use tremaux::plugin::{InputError, Line};

use super::token::{Token, listed};
use crate::{
    group::Transform,
    names::{Kind, LONGEST_NAME, Named, Names, split_power},
};

const MOST_NAMES: usize = 512;
const MOST_ORDER: usize = 1_000;
const MOST_NESTING: usize = 64;
/// In all the sequences together.
const MOST_WORDS: usize = 10_000;
/// The powers of all the names, times the slots.
const MOST_EXPANSION: usize = 1 << 22;

/// The statements that define a name, in the file's order.
#[derive(Default)]
pub(super) struct Statements {
    all: Vec<Statement>,
    places: HashMap<String, usize>,
    words: usize,
}

struct Statement {
    line: Line,
    kind: Kind,
    /// `None` for a sequence, until it is resolved.
    transform: Option<Transform>,
}

impl Statement {
    fn name(&self) -> Token<'_> {
        listed(&self.line).nth(1).expect("a statement without a name is refused")
    }
}

impl Statements {
    /// Adds the name that is second on `line`. With no `transform`, the rest is its sequence.
    pub(super) fn push(
        &mut self,
        line: Line,
        is_alias: bool,
        transform: Option<Transform>,
    ) -> Result<(), InputError> {
        let mut words = listed(&line).skip(1);
        let name = words.next().ok_or_else(|| line.error_at(usize::MAX, "expected a name"))?;
        let length = words.take(MOST_WORDS + 1).count();
        self.words += length;
        let fault = if transform.is_some() && length > 0 {
            "a name cannot hold a comma".to_owned()
        } else if transform.is_none() && length == 0 {
            "expected moves after this name".to_owned()
        } else if name.text.len() > LONGEST_NAME {
            format!("a name may have at most {LONGEST_NAME} bytes")
        } else if self.all.len() == MOST_NAMES {
            format!("a definition may name at most {MOST_NAMES} moves")
        } else if self.words > MOST_WORDS {
            format!("the sequences may hold at most {MOST_WORDS} moves in all")
        } else if self.places.insert(name.text.to_owned(), self.all.len()).is_some() {
            format!("`{}` is defined twice", name.text)
        } else {
            let kind = if is_alias { Kind::Alias } else { Kind::of(name.text) };
            self.all.push(Statement { line, kind, transform });
            return Ok(());
        };
        Err(name.error(fault))
    }

    pub(super) fn into_names(self, identity: &Transform) -> Result<Names, InputError> {
        let mut resolved = Vec::from_iter(self.all.iter().map(|it| it.transform.clone()));
        let mut names = Names::default();
        let mut expansion = 0;
        for (place, statement) in self.all.iter().enumerate() {
            let name = statement.name();
            let kind = statement.kind;
            let transform = self.resolve(&mut vec![place], &mut resolved, identity)?;
            let order = transform.order(MOST_ORDER).ok_or_else(|| {
                name.error(format!(
                    "a move must repeat within {MOST_ORDER} turns, and this does not"
                ))
            })?;
            expansion += order * identity.0.len();
            if expansion > MOST_EXPANSION {
                return Err(name.error(format!(
                    "the moves' powers times the slots may be at most {MOST_EXPANSION}"
                )));
            }
            let named = Named { name: name.text.to_owned(), kind, transform, order };
            let meaning = |word: &String| Some(split_power(word, |it| self.places.get(it))?.0);
            let mut powers = (1..order).map(|times| named.power_name(times));
            if let Some(taken) =
                powers.find(|word| kind == Kind::Generator && meaning(word) != Some(&place))
            {
                return Err(name.error(format!(
                    "`{taken}` is a power of this move, and is also another move"
                )));
            }
            names.push(named);
        }
        Ok(names)
    }

    /// The transformation of the last of `path`, which the others are waiting for.
    fn resolve(
        &self,
        path: &mut Vec<usize>,
        resolved: &mut [Option<Transform>],
        identity: &Transform,
    ) -> Result<Transform, InputError> {
        let place = path[path.len() - 1];
        if let Some(transform) = &resolved[place] {
            return Ok(transform.clone());
        }
        let mut product = identity.clone();
        for word in listed(&self.all[place].line).skip(2) {
            let known = |name: &str| self.places.get(name).copied();
            let (part, amount) =
                split_power(word.text, known).ok_or_else(|| word.expected("a move"))?;
            if amount.unsigned_abs() > MOST_ORDER as u64 {
                return Err(word.error(format!("a power may be at most {MOST_ORDER}")));
            } else if path.contains(&part) {
                return Err(word.error("this sequence is defined by way of itself"));
            } else if path.len() == MOST_NESTING {
                return Err(
                    word.error(format!("sequences may be nested at most {MOST_NESTING} deep"))
                );
            }
            path.push(part);
            let power = self.resolve(path, resolved, identity)?.power(amount.unsigned_abs());
            path.pop();
            product = product.then(&if amount < 0 { power.inverse() } else { power });
        }
        Ok(resolved[place].insert(product).clone())
    }
}
