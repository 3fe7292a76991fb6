//! The moves that are searched: the multiples of some generators, in one of two metrics.

use std::collections::{BTreeSet, VecDeque};

use tremaux::{StopReason, plugin::Budget};

use crate::{
    group::Transform,
    names::{Kind, Names, Power},
};

/// Pairs of moves are kept in a table.
const MOST_MOVES: usize = 2_048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Metric {
    /// Any multiple of a generator is one move.
    Half,
    /// Only a generator and its inverse are.
    Quarter,
}

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) name: String,
    pub(crate) power: Power,
    pub(crate) transform: Transform,
}

/// The generators that `list` names, or else all of the definition's.
pub(crate) fn generators(names: &Names, list: Option<&str>) -> Result<Vec<Power>, String> {
    let Some(list) = list else {
        let all = names.all.iter().enumerate();
        let real = all.filter(|(_, named)| named.kind == Kind::Generator && named.order > 1);
        return Ok(real.map(|(of, _)| Power { of, times: 1 }).collect());
    };
    let words = list.trim().trim_start_matches('<').trim_end_matches('>').split([',', ' ']);
    let generator = |word: &str| match names.find(word) {
        None => Err(format!("the definition has no move `{word}`")),
        Some(power) if power.times == 0 => Err(format!("`{word}` moves nothing")),
        Some(power) if names.all[power.of].kind == Kind::Rotation => {
            Err(format!("`{word}` is a rotation, and those are never searched"))
        }
        Some(power) => Ok(power),
    };
    let found: Vec<_> =
        words.filter(|word| !word.is_empty()).map(generator).collect::<Result<_, _>>()?;
    if found.is_empty() { Err("expected moves, such as U,R2,F".to_owned()) } else { Ok(found) }
}

/// The multiples of `generators` that are one move each, in the definition's order.
pub(crate) fn multiples(
    names: &Names,
    generators: &[Power],
    metric: Metric,
) -> Result<Vec<Power>, String> {
    let mut powers = BTreeSet::new();
    for &generator in &BTreeSet::from_iter(generators.iter().copied()) {
        let amounts = match metric {
            Metric::Half => 1..=names.all[generator.of].order as i64,
            Metric::Quarter => -1..=1,
        };
        let multiples = amounts.map(|amount| names.repeated(generator, amount));
        powers.extend(multiples.filter(|power| power.times != 0));
        if powers.len() > MOST_MOVES {
            return Err(format!(
                "at most {MOST_MOVES} moves can be searched, counting each power: choose fewer with --generators"
            ));
        }
    }
    Ok(Vec::from_iter(powers))
}

pub(crate) fn moves(
    names: &Names,
    powers: &[Power],
    budget: &Budget,
) -> Result<Vec<Move>, StopReason> {
    let mut moves = Vec::new();
    for &power in powers {
        budget.check()?;
        budget.claim(size_of::<Move>() + names.identity.bytes())?;
        moves.push(Move {
            name: names.power_name(power),
            power,
            transform: names.transform(power),
        });
    }
    Ok(moves)
}

/// The fewest of `moves` that make `power`, using only powers of the same name.
pub(crate) fn spell(names: &Names, moves: &[Move], power: Power) -> Option<Vec<u16>> {
    let order = names.all[power.of].order;
    let mut spellings = vec![None; order];
    let mut reached = VecDeque::from([0]);
    spellings[0] = Some(Vec::new());
    while spellings[power.times].is_none() {
        let times = reached.pop_front()?;
        for (step, known) in (0..).zip(moves).filter(|(_, known)| known.power.of == power.of) {
            let sum = (times + known.power.times) % order;
            if spellings[sum].is_none() {
                spellings[sum] =
                    spellings[times].as_ref().map(|before| [&before[..], &[step]].concat());
                reached.push_back(sum);
            }
        }
    }
    spellings.swap_remove(power.times)
}
