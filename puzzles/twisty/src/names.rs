//! The names that a definition gives, and the names of their powers: `U`, `U2`, `U'`.

use std::collections::HashMap;

use crate::group::Transform;

/// Longer names are refused, so that trying each beginning of a word is cheap.
pub(crate) const LONGEST_NAME: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Generator,
    /// Turns the whole puzzle. It is never searched, and gives the symmetries.
    Rotation,
    /// It is searched only if `--generators` names it.
    Alias,
}

impl Kind {
    /// The format tells a rotation by its name alone: `x`, `y`, `z`, or capitals and then `v`.
    pub(crate) fn of(name: &str) -> Self {
        let is_axis = matches!(name.as_bytes(), [b'x'..=b'z'] | [b'x'..=b'z', b'2' | b'\'']);
        let grip = name.strip_suffix('v').filter(|grip| !grip.is_empty());
        let is_grip =
            grip.is_some_and(|grip| grip.bytes().all(|c| c.is_ascii_uppercase() || c == b'_'));
        if is_axis || is_grip { Self::Rotation } else { Self::Generator }
    }
}

#[derive(Debug)]
pub(crate) struct Named {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) transform: Transform,
    pub(crate) order: usize,
    /// The moves that define it, if it is an alias or a sequence.
    pub(crate) parts: Vec<Power>,
}

impl Named {
    /// The shortest amount that gives this power: -1 for three quarter turns.
    pub(crate) fn amount(&self, times: usize) -> i64 {
        let back = self.order - times;
        if back < times { -(back as i64) } else { times as i64 }
    }

    /// The name that twsearch gives to a power.
    pub(crate) fn usual_power_name(&self, times: usize) -> String {
        let name = &self.name;
        match self.amount(times) {
            1 => name.clone(),
            -1 => format!("{name}'"),
            amount if amount < 0 => format!("{name}{}'", -amount),
            amount => format!("{name}{amount}"),
        }
    }
}

/// A named move, repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Power {
    /// The name's index in [`Names::all`].
    pub(crate) of: usize,
    /// Below the move's order.
    pub(crate) times: usize,
}

#[derive(Debug)]
pub(crate) struct Names {
    pub(crate) all: Vec<Named>,
    /// What the empty sequence does.
    pub(crate) identity: Transform,
    indices: HashMap<String, usize>,
    /// Whether moves with no spaces between them, as in `RUR'U'`, can be read in only one way.
    pub(crate) need_no_spaces: bool,
}

impl Names {
    pub(crate) fn new(all: Vec<Named>, identity: Transform) -> Self {
        let indices = all.iter().map(|named| named.name.clone()).zip(0..).collect();
        let initials: String = all.iter().filter_map(|named| named.name.chars().next()).collect();
        let mut later_letters = all.iter().flat_map(|named| named.name.chars().skip(1));
        let need_no_spaces = !initials.contains(|c: char| c.is_ascii_digit() || c == '\'')
            && !later_letters.any(|c| initials.contains(c));
        Self { all, identity, indices, need_no_spaces }
    }

    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Named> {
        self.all.iter().filter(move |named| named.kind == kind)
    }

    /// Whether `name` itself is defined, and not only as a power.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.indices.contains_key(name)
    }

    pub(crate) fn transform(&self, power: Power) -> Transform {
        self.all[power.of].transform.power(power.times as i64)
    }

    /// Every power that moves something.
    pub(crate) fn powers(&self) -> impl Iterator<Item = Power> {
        let named = self.all.iter().enumerate();
        named.flat_map(|(of, named)| (1..named.order).map(move |times| Power { of, times }))
    }

    /// `power`, repeated. A negative `amount` also inverts it.
    pub(crate) fn repeated(&self, power: Power, amount: i64) -> Power {
        let order = self.all[power.of].order as i64;
        Power { of: power.of, times: (power.times as i64 * amount).rem_euclid(order) as usize }
    }

    /// The sequence that takes `powers` back.
    pub(crate) fn undoing(&self, powers: &[Power]) -> Vec<Power> {
        powers.iter().rev().map(|&power| self.repeated(power, -1)).collect()
    }

    /// A name that reads back as `power`. Where `H2` is another move, twice `H` is `H6`.
    pub(crate) fn power_name(&self, power: Power) -> String {
        let named = &self.all[power.of];
        let mut name = named.usual_power_name(power.times);
        // Each name that is passed over belongs to another move, and so they come to an end.
        for zeros in 0.. {
            if self.find(&name) == Some(power) {
                break;
            }
            name = format!("{}{}{}", named.name, "0".repeat(zeros), power.times + named.order);
        }
        name
    }

    /// Whether the usual name of some power belongs to another move.
    pub(crate) fn have_a_clash(&self) -> bool {
        let usual_name = |power: Power| self.all[power.of].usual_power_name(power.times);
        self.powers().any(|power| self.find(&usual_name(power)) != Some(power))
    }

    /// The power that the whole of `word` spells.
    pub(crate) fn find(&self, word: &str) -> Option<Power> {
        let (of, amount) = split_power(word, |name| self.indices.get(name).copied())?;
        Some(self.repeated(Power { of, times: 1 }, amount))
    }

    /// The longest power that `text` begins with, and its length in bytes.
    pub(crate) fn find_first(&self, text: &str) -> Option<(Power, usize)> {
        let word = text.bytes().take(2 * LONGEST_NAME).take_while(|&byte| byte > b' ');
        (1..=word.count()).rev().find_map(|length| Some((self.find(text.get(..length)?)?, length)))
    }
}

/// Splits a word such as `U2'` into the longest name that is `known`, and a signed amount.
pub(crate) fn split_power<T>(word: &str, known: impl Fn(&str) -> Option<T>) -> Option<(T, i64)> {
    (1..=word.len().min(LONGEST_NAME)).rev().find_map(|length| {
        let (name, suffix) = word.split_at_checked(length)?;
        let amount = amount(suffix)?;
        Some((known(name)?, amount))
    })
}

/// What a suffix stands for: nothing, `2`, `'`, `2'` or `'2`.
pub(crate) fn amount(suffix: &str) -> Option<i64> {
    let unsigned = suffix.strip_suffix('\'').or_else(|| suffix.strip_prefix('\''));
    let size = match unsigned.unwrap_or(suffix) {
        "" => 1,
        digits if digits.starts_with('+') => return None,
        digits => i64::from(digits.parse::<u32>().ok()?),
    };
    Some(if unsigned.is_some() { -size } else { size })
}
