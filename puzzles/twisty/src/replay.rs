//! A written solution as the moves that are searched, for `verify`.
//!
//! A rotation is never played. It changes the grip, and so which face each later move turns: after
//! `y`, `F` is the search's `R`. An alias is played as the moves and rotations that define it.

use std::{collections::HashMap, mem};

use tremaux::plugin::MovesRead;

use crate::{
    group::Transform,
    moves::spell,
    names::{Kind, Names, Power},
    read::{self, Tws},
    rules::Rules,
};

/// In a solution, with its repeats and aliases written out.
const MOST_MOVES: usize = 1 << 20;
/// Twice as deep as a definition may nest its sequences. It ends a cycle of aliases and rotations.
const MOST_NESTING: usize = 128;

pub(crate) fn read(text: &str, tws: &Tws, rules: &Rules) -> MovesRead<'static, u16> {
    let mut replay = Replay {
        names: &tws.names,
        rules,
        grip: tws.names.identity.clone(),
        powers_by_effect: HashMap::new(),
        work: 0,
        moves: Vec::new(),
    };
    let rest = replay.play_text(text, tws.is_built_in).map(|()| "");
    MovesRead { moves: replay.moves, rest }
}

struct Replay<'a> {
    names: &'a Names,
    rules: &'a Rules,
    /// The product of the rotations so far.
    grip: Transform,
    /// Filled when the first move follows a rotation.
    powers_by_effect: HashMap<Transform, Vec<Power>>,
    /// The moves, aliases and rotations that have been resolved.
    work: usize,
    moves: Vec<u16>,
}

enum Fault {
    NotSearched,
    TooLong,
}

impl Replay<'_> {
    fn play_text(&mut self, text: &str, may_end_rotated: bool) -> Result<(), String> {
        let too_long = || format!("a solution may have at most {MOST_MOVES} moves");
        let solution = read::solution(text, self.names).map_err(|error| {
            let line = error.line().filter(|_| text.trim().contains('\n'));
            let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
            place + error.message()
        })?;
        if solution.length() > MOST_MOVES {
            return Err(too_long());
        }
        for power in solution.written_out(self.names) {
            let mut searched = Vec::new();
            self.resolve(power, 0, &mut searched).map_err(|fault| match fault {
                Fault::NotSearched => self.not_searched(power),
                Fault::TooLong => too_long(),
            })?;
            let spellings = searched.into_iter().filter_map(|power| self.spell(power));
            self.moves.extend(Vec::from_iter(spellings.flatten()));
        }
        if !may_end_rotated && self.grip.apply(&self.rules.goal) != self.rules.goal {
            return Err("the moves leave the puzzle rotated, which in a file is no goal".to_owned());
        }
        Ok(())
    }

    fn not_searched(&self, power: Power) -> String {
        let number = self.moves.len() + 1;
        let name = self.names.power_name(power);
        format!("move {number}, `{name}`, is not legal: the generators do not make it")
    }

    fn spell(&self, power: Power) -> Option<Vec<u16>> {
        spell(self.names, &self.rules.moves, power)
    }

    /// Adds to `searched` the powers that make `power` in the present grip.
    fn resolve(
        &mut self,
        power: Power,
        depth: usize,
        searched: &mut Vec<Power>,
    ) -> Result<(), Fault> {
        let names = self.names;
        let named = &names.all[power.of];
        self.work += 1;
        if self.work > 4 * MOST_MOVES {
            return Err(Fault::TooLong);
        }
        if depth > MOST_NESTING {
            return Err(Fault::NotSearched);
        }
        if power.times == 0 {
            return Ok(());
        }
        if named.kind == Kind::Rotation {
            self.grip = self.grip.then(&names.transform(power));
            return Ok(());
        }
        let equivalents = self.without_grip(power);
        if let Some(&found) = equivalents.iter().find(|&&it| self.spell(it).is_some()) {
            self.join(searched, found);
            return Ok(());
        }
        if !named.parts.is_empty() {
            let amount = named.amount(power.times);
            let parts = if amount < 0 { names.undoing(&named.parts) } else { named.parts.clone() };
            for _ in 0..amount.unsigned_abs() {
                parts.iter().try_for_each(|&part| self.resolve(part, depth + 1, searched))?;
            }
            return Ok(());
        }
        // On a 2x2x2, `F` after `y2` is the alias `B`.
        let alias = equivalents.into_iter().find(|it| !names.all[it.of].parts.is_empty());
        let grip = mem::replace(&mut self.grip, names.identity.clone());
        self.resolve(alias.ok_or(Fault::NotSearched)?, depth + 1, searched)?;
        self.grip = self.grip.then(&grip);
        Ok(())
    }

    /// The powers that do, with no rotation, what `power` does in the present grip.
    fn without_grip(&mut self, power: Power) -> Vec<Power> {
        let names = self.names;
        if self.grip.is_identity() {
            return vec![power];
        }
        if self.powers_by_effect.is_empty() {
            for power in names.powers() {
                self.powers_by_effect.entry(names.transform(power)).or_default().push(power);
            }
        }
        let effect = self.grip.then(&names.transform(power)).then(&self.grip.inverse());
        self.powers_by_effect.get(&effect).cloned().unwrap_or_default()
    }

    /// Appends `power`, or merges it with an earlier power of its move that it can be brought next
    /// to. So `M2` is `R2 L2`, and not `R L' R L'`.
    fn join(&self, searched: &mut Vec<Power>, power: Power) {
        let transform = |power: Power| &self.names.all[power.of].transform;
        let commutes = |other: Power| {
            transform(other).then(transform(power)) == transform(power).then(transform(other))
        };
        for earlier in searched.iter_mut().rev() {
            if earlier.of == power.of {
                earlier.times = (earlier.times + power.times) % self.names.all[power.of].order;
                return;
            }
            if !commutes(*earlier) {
                break;
            }
        }
        searched.push(power);
    }
}
