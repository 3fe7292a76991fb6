//! From an instance and a goal, as they were written, to the position that is searched.
//!
//! A built-in cube is solved as it lies in the hands, whichever colour is on top. Its pieces are
//! renamed so that those which never move are at home, and again so that `--goal` is the solved
//! state. So every instance and goal use the same tables. In a file, as in twsearch, a rotated goal
//! is no goal, and its rules are simply compiled for the goal that is given.

use std::collections::BTreeSet;

use tremaux::plugin::{Budget, InputError};

use crate::{
    cube::Scheme,
    group::{Illegal, Piece, Position, Transform},
    moves::{Move, spell},
    names::Kind,
    read::{Tws, Written},
    rules::Rules,
    text::View,
};

/// An instance or a goal.
pub(crate) struct Given {
    pub(crate) position: Position,
    form: Form,
    /// Whether the searched moves are known to reach it from the solved state.
    is_reached: bool,
}

#[derive(Clone, Copy)]
enum Form {
    Scramble,
    Block,
    /// The pieces are named as this scheme has it, so that the centres are at home.
    Stickers(Scheme),
}

/// What a search begins with.
pub(crate) struct Start {
    pub(crate) position: Position,
    /// Whether the searched moves are known to solve it.
    pub(crate) is_solvable: bool,
    pub(crate) view: View,
}

impl Given {
    pub(crate) fn new(
        written: Written,
        tws: &Tws,
        moves: &[Move],
        budget: &Budget,
    ) -> Result<Self, InputError> {
        let given = match written {
            Written::Position(position) => Self { position, form: Form::Block, is_reached: false },
            Written::Stickers(letters) => {
                let cube = tws.cube.as_ref().expect("only a cube's stickers are read");
                let (position, scheme) = cube.position(&letters).map_err(InputError::new)?;
                Self { position, form: Form::Stickers(scheme), is_reached: false }
            }
            Written::Scramble(scramble) => {
                let mut used = BTreeSet::new();
                scramble.each_written(&mut |power| _ = used.insert(power));
                let is_searched = |&power| spell(&tws.names, moves, power).is_some();
                let position = scramble.transform(&tws.names, budget)?.apply(&tws.solved);
                Self { position, form: Form::Scramble, is_reached: used.iter().all(is_searched) }
            }
        };
        check_is_legal(&given.position, tws)?;
        Ok(given)
    }

    fn scheme(&self) -> Option<Scheme> {
        match self.form {
            Form::Stickers(scheme) => Some(scheme),
            Form::Scramble | Form::Block => None,
        }
    }
}

fn check_is_legal(position: &[Piece], tws: &Tws) -> Result<(), InputError> {
    let is_broken = |illegal: &&Illegal| position[illegal.slot].number == illegal.number;
    let Some(&Illegal { slot, number }) = tws.illegal.iter().find(is_broken) else { return Ok(()) };
    let set = tws.sets.iter().find(|set| set.slots.contains(&slot)).expect("a slot is in a set");
    let place = slot - set.slots.start + 1;
    let name = &set.name;
    Err(InputError::new(format!(
        "this position is illegal: slot {place} of `{name}` holds piece {number}"
    )))
}

impl Start {
    pub(crate) fn new(
        given: Given,
        goal: Option<&Given>,
        tws: &Tws,
        rules: &Rules,
    ) -> Result<Self, InputError> {
        let is_solvable = given.is_reached && goal.is_none_or(|goal| goal.is_reached);
        let mut view = View { scheme: given.scheme().unwrap_or_default(), ..View::default() };
        if !tws.is_built_in {
            let schemes = given.scheme().zip(goal.and_then(Given::scheme));
            if schemes.is_some_and(|(own, goals)| own != goals) {
                return Err(InputError::new(
                    "a file's puzzle is never rotated, so hold this cube as the goal is held: with the same centres, or on a 2x2x2 the same DBL corner",
                ));
            }
            return Ok(Self { position: given.position, is_solvable, view });
        }
        let grips = Grips::new(tws, rules);
        let Held { renaming, mut transform } = grips.held(&given);
        if let Some(goal) = goal {
            let goal = grips.held(goal);
            let true_goal = goal.renaming.inverse().then(&goal.transform);
            let target = grips.rotated_home(renaming.then(&true_goal));
            transform = target.inverse().then(&transform);
            view.real_goal = Some(target.apply(&tws.solved));
            view.is_goal_rotated = !renaming.is_identity();
        }
        Ok(Self { position: transform.apply(&tws.solved), is_solvable, view })
    }
}

/// A built-in puzzle as it lies in the hands.
struct Held {
    /// The rotation that comes before all moves, and so renames the pieces.
    renaming: Transform,
    /// That rotation, and then what was done to the solved puzzle.
    transform: Transform,
}

/// The ways to hold a built-in puzzle.
struct Grips<'a> {
    tws: &'a Tws,
    rotations: &'a [Transform],
    /// The slots that no move changes: a 3x3x3's centres, or a 2x2x2's DBL corner.
    fixed_slots: Vec<usize>,
}

impl<'a> Grips<'a> {
    fn new(tws: &'a Tws, rules: &'a Rules) -> Self {
        let mut moves = rules.transforms();
        moves.extend(tws.names.of_kind(Kind::Generator).map(|named| &named.transform));
        let is_fixed = |&slot: &usize| !moves.iter().any(|step| step.moves(slot));
        let fixed_slots = (0..tws.solved.len()).filter(is_fixed).collect();
        Self { tws, rotations: &rules.rotations, fixed_slots }
    }

    fn is_home(&self, transform: &Transform) -> bool {
        self.fixed_slots.iter().all(|&slot| !transform.moves(slot))
    }

    fn held(&self, given: &Given) -> Held {
        let transform = self.tws.transform_to(&given.position);
        let identity = &self.tws.names.identity;
        let mut rotations = self.rotations.iter();
        match given.form {
            Form::Block => Held { renaming: identity.clone(), transform },
            Form::Scramble => {
                let found = rotations.find(|rotation| self.is_home(&rotation.then(&transform)));
                let renaming = found.unwrap_or(identity).clone();
                Held { transform: renaming.then(&transform), renaming }
            }
            Form::Stickers(scheme) => {
                let cube = self.tws.cube.as_ref().expect("only a cube's stickers are read");
                let found =
                    rotations.find(|it| cube.is_held_as(&it.apply(&self.tws.solved), scheme));
                Held { renaming: found.unwrap_or(identity).inverse(), transform }
            }
        }
    }

    /// `transform`, followed by the rotation that brings the fixed pieces home, if there is one.
    fn rotated_home(&self, transform: Transform) -> Transform {
        let mut rotated = self.rotations.iter().map(|rotation| transform.then(rotation));
        rotated.find(|rotated| self.is_home(rotated)).unwrap_or(transform)
    }
}
