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
    definition::Definition,
    group::{Illegal, Piece, Position, Transform},
    moves::{Move, spell},
    names::Kind,
    read::{Tws, Written},
    rules::Rules,
    solvable::Effort,
    text::View,
};

/// An instance or a goal.
pub(crate) struct Given {
    pub(crate) position: Position,
    form: Form,
    /// Whether the searched moves are known to reach it from the solved state. That saves a test.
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
    /// Whether the group of the moves shows that it cannot be solved.
    pub(crate) is_ruled_out: bool,
    pub(crate) view: View,
}

impl Given {
    pub(crate) fn new(
        written: &Written,
        tws: &Tws,
        moves: &[Move],
        budget: &Budget,
    ) -> Result<Self, InputError> {
        let given = match written {
            Written::Position(position) => {
                Self { position: position.clone(), form: Form::Block, is_reached: false }
            }
            Written::Stickers(letters) => {
                let cube = tws.cube.as_ref().expect("only a cube's stickers are read");
                let (position, scheme) = cube.position(letters).map_err(InputError::new)?;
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
        written: Written,
        definition: &Definition,
        budget: &Budget,
    ) -> Result<Self, InputError> {
        let tws = &definition.tws;
        let rules = definition.rules();
        let goal = definition.goal.as_ref();
        let given = Given::new(&written, tws, &rules.moves, budget)?;
        let is_reached = given.is_reached && goal.is_none_or(|goal| goal.is_reached);
        let mut view = View { scheme: given.scheme().unwrap_or_default(), ..View::default() };
        if let Written::Scramble(scramble) = written {
            view.scramble = Some(scramble);
        }
        let position = if tws.is_built_in {
            Grips::new(tws, rules).renamed(&given, goal, &mut view)
        } else {
            check_are_held_alike(&given, goal)?;
            given.position
        };
        let is_ruled_out =
            !is_reached && definition.solvability.rules_out(&position, Effort::Thorough, budget)?;
        Ok(Self { position, is_ruled_out, view })
    }

    /// What to say if it proves unsolvable.
    pub(crate) fn note(&self, definition: &Definition) -> String {
        let cube = definition.tws.cube.as_ref().filter(|_| self.is_ruled_out);
        match cube.and_then(|cube| cube.fault(&self.position, &definition.rules().goal)) {
            Some(fault) => format!("no turns can solve this cube: {fault}"),
            None => "the moves cannot make this position: look for a twisted or swapped piece, a rotation, or a move that is not among the generators".to_owned(),
        }
    }
}

fn check_are_held_alike(given: &Given, goal: Option<&Given>) -> Result<(), InputError> {
    match given.scheme().zip(goal.and_then(Given::scheme)) {
        Some((own, of_goal)) if own != of_goal => Err(InputError::new(
            "a file's puzzle is never rotated, so hold this cube as the goal is held: with the same centres, or on a 2x2x2 the same DBL corner",
        )),
        _ => Ok(()),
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

    /// The position that is solved by the same moves that take `given` to `goal`. The `view` is
    /// told how to show its states as they really are.
    fn renamed(&self, given: &Given, goal: Option<&Given>, view: &mut View) -> Position {
        let solved = &self.tws.solved;
        let start = self.held(given);
        if let (Some(cube), Form::Scramble) = (&self.tws.cube, given.form) {
            view.scheme = cube.scheme_of_solved(&start.renaming.inverse().apply(solved));
        }
        let Some(goal) = goal.map(|goal| self.held(goal)) else {
            return start.transform.apply(solved);
        };
        let in_true_colours = goal.renaming.inverse().then(&goal.transform);
        let target = self.rotated_home(start.renaming.then(&in_true_colours));
        view.real_goal = Some(target.apply(solved));
        view.is_goal_rotated = !start.renaming.is_identity();
        target.inverse().then(&start.transform).apply(solved)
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
