//! Solving in phases, after Thistlethwaite and Kociemba. Each phase takes the puzzle into a smaller
//! subgroup, by the moves of the one that it is in. The last takes it to the goal.

mod mask;
mod search;

use std::sync::Arc;

use tremaux::{
    StopReason,
    plugin::{Budget, InputError},
};

use self::mask::Mask;
pub(crate) use self::search::solve;
use crate::{
    definition::bad_option,
    moves::{self, Metric, Move, spell},
    names::Names,
    rules::{Description, Rules},
    solvable::{Effort, Solvability},
    space::{Compiled, Width},
};

const MOST_SUBGROUPS: usize = 32;
const CUBE_AXES: [[&str; 2]; 3] = [["U", "D"], ["R", "L"], ["F", "B"]];
pub(crate) const CUBE_POSITIONS: u128 = 43_252_003_274_489_856_000;

/// The subgroup that is used if none is given. Rubik's Cube has Kociemba's, whichever file defines
/// it: any turn of two opposite faces, and half turns of the others. Five faces reach every
/// position too, and the sixth is then left out.
pub(crate) fn usual_subgroups(
    rules: &Rules,
    names: &Names,
    solvability: &Solvability,
    budget: &Budget,
) -> Result<Option<String>, StopReason> {
    let is_searched =
        |name: &str| names.find(name).is_some_and(|it| spell(names, &rules.moves, it).is_some());
    let faces = CUBE_AXES.as_flattened();
    let is_face_turn = |step: &Move| faces.contains(&names.all[step.power.of].name.as_str());
    let Some(axis) = CUBE_AXES.iter().find(|axis| axis.iter().all(|face| is_searched(face))) else {
        return Ok(None);
    };
    let is_cube = rules.moves.iter().all(is_face_turn)
        && rules.illegal.is_empty()
        && rules.goal.len() <= 26
        && solvability.order(budget)? == Some(CUBE_POSITIONS);
    let generator = |face: &&str| format!("{face}{}", if axis.contains(face) { "" } else { "2" });
    let generators = faces.iter().map(generator).filter(|name| is_searched(name));
    Ok(is_cube.then(|| Vec::from_iter(generators).join(",")))
}

pub(crate) struct Chain<W: Width> {
    phases: Vec<Phase<W>>,
}

struct Phase<W: Width> {
    /// Which positions of the real puzzle this phase's moves can solve. The first has all moves.
    solvability: Option<Solvability>,
    mask: Mask,
    masked: Arc<Compiled<W>>,
    /// Each of its moves, in the moves that are searched.
    spellings: Vec<Vec<u16>>,
}

impl<W: Width> Chain<W> {
    /// The chain through `subgroups`, which are lists of generators split by `/`.
    pub(crate) fn new(
        puzzle: &Compiled<W>,
        subgroups: &str,
        budget: &Budget,
    ) -> Result<Self, InputError> {
        let rules = &puzzle.rules;
        let names = &puzzle.tws.names;
        let bad = |cause: String| bad_option("phases", &cause);
        if !rules.illegal.is_empty() {
            return Err(bad("a puzzle with `Illegal` positions has no subgroups".to_owned()));
        }
        if subgroups.split('/').count() > MOST_SUBGROUPS {
            return Err(bad(format!("there may be at most {MOST_SUBGROUPS} subgroups")));
        }
        let mut phases = Vec::new();
        let all_powers = Vec::from_iter(rules.moves.iter().map(|step| step.power));
        let mut own = moves::moves(names, &all_powers, budget)?;
        for list in subgroups.split('/') {
            let generators = moves::generators(names, Some(list)).map_err(bad)?;
            let powers = moves::multiples(names, &generators, Metric::Half).map_err(bad)?;
            let next = moves::moves(names, &powers, budget)?;
            if let Some(stray) = next.iter().find(|it| spell(names, &own, it.power).is_none()) {
                let name = &stray.name;
                return Err(bad(format!("`{name}` is no power of a move of the phase before")));
            }
            phases.push(Phase::new(puzzle, own, &next, phases.is_empty(), budget)?);
            own = next;
        }
        phases.push(Phase::new(puzzle, own, &[], false, budget)?);
        Ok(Self { phases })
    }
}

impl<W: Width> Phase<W> {
    /// The phase that uses `moves` to reach the subgroup that `next` generate.
    fn new(
        puzzle: &Compiled<W>,
        moves: Vec<Move>,
        next: &[Move],
        is_first: bool,
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        let rules = &puzzle.rules;
        let names = &puzzle.tws.names;
        let own = Vec::from_iter(moves.iter().map(|step| &step.transform));
        let solvability =
            (!is_first).then(|| Solvability::new(&rules.sets, &rules.goal, &own, budget));
        let solvability = solvability.transpose()?;
        if let Some(solvability) = &solvability {
            // The test of the goal works out the group, so that a search does not have to.
            solvability.rules_out(&rules.goal, Effort::Quick, budget)?;
        }
        let spellings =
            moves.iter().filter_map(|it| spell(names, &rules.moves, it.power)).collect();
        let subgroup = Vec::from_iter(next.iter().map(|step| &step.transform));
        let mask = Mask::new(&rules.sets, &rules.goal, &subgroup, budget)?;
        let next_names = Vec::from_iter(next.iter().map(|step| step.name.as_str())).join(" ");
        budget.claim(rules.rotations.len() * names.identity.bytes())?;
        let description = Description {
            sets: rules.sets.clone(),
            goal: mask.apply(&rules.goal),
            moves,
            illegal: Vec::new(),
            rotations: rules.rotations.clone(),
            name: rules.derived_name(&format!("into <{next_names}> by")),
        };
        let masked = Compiled::new(Rules::new(description, budget)?, &puzzle.tws, budget)?;
        Ok(Self { solvability, mask, masked, spellings })
    }
}
