//! Solving in phases, after Thistlethwaite and Kociemba. Each phase takes the puzzle into a smaller
//! subgroup, by the moves of the one that it is in. The last takes it to the goal.

mod mask;
mod search;

use std::sync::{Arc, OnceLock};

use self::mask::Mask;
pub(crate) use self::search::solve;
use crate::{
    moves::{self, Metric, Move, spell},
    rules::Rules,
    space::{Compiled, Width},
};

const MOST_SUBGROUPS: usize = 32;
const CUBE_FACES: [&str; 6] = ["U", "D", "F", "B", "R", "L"];
const CUBE_POSITIONS: u128 = 43_252_003_274_489_856_000;
/// Kociemba's.
const CUBE_SUBGROUP: &str = "U,D,F2,B2,R2,L2";

struct Phase<W: Width> {
    /// The real puzzle, with this phase's moves.
    whole: Rules,
    mask: Mask,
    masked: Arc<Compiled<W>>,
    /// Each of its moves, in the moves that are searched.
    spellings: Vec<Vec<u16>>,
}

/// The subgroups that are used if none are given: Rubik's Cube has one, whichever file defines it.
pub(crate) fn usual_subgroups(rules: &Rules) -> Option<&'static str> {
    let has = |face: &&str| rules.moves.iter().any(|it| it.name == *face);
    let is_cube = CUBE_FACES.iter().all(has)
        && matches!(rules.moves.len(), 12 | 18)
        && rules.illegal.is_empty()
        && rules.solved.len() <= 26
        && rules.solvability().positions() == Some(CUBE_POSITIONS);
    is_cube.then_some(CUBE_SUBGROUP)
}

/// The moves of each phase. The phases are compiled when a search first needs them.
pub(crate) struct Chain<W: Width> {
    moves: Vec<Vec<Move>>,
    phases: OnceLock<Vec<Phase<W>>>,
}

impl<W: Width> Chain<W> {
    /// The chain through `subgroups`, which are lists of generators split by `/`.
    pub(crate) fn new(puzzle: &Compiled<W>, subgroups: &str) -> Result<Self, String> {
        let rules = &puzzle.rules;
        let names = &puzzle.style.tws.names;
        if !rules.illegal.is_empty() {
            return Err("a puzzle with `Illegal` positions has no subgroups".to_owned());
        } else if subgroups.split('/').count() > MOST_SUBGROUPS {
            return Err(format!("there may be at most {MOST_SUBGROUPS} subgroups"));
        }
        let mut chain = vec![rules.moves.clone()];
        for list in subgroups.split('/') {
            let moves = moves::moves(names, &moves::generators(names, Some(list))?, Metric::Half)?;
            let before = &chain[chain.len() - 1];
            if let Some(stray) = moves.iter().find(|it| spell(names, before, it.power).is_none()) {
                return Err(format!("`{}` is no power of a move of the phase before", stray.name));
            }
            chain.push(moves);
        }
        Ok(Self { moves: chain, phases: OnceLock::new() })
    }

    fn phases(&self, puzzle: &Compiled<W>) -> &[Phase<W>] {
        let next = |index: usize| self.moves.get(index + 1).map_or(&[][..], Vec::as_slice);
        let phase = |index: usize| Phase::new(puzzle, &self.moves[index], next(index));
        self.phases.get_or_init(|| (0..self.moves.len()).map(phase).collect())
    }
}

impl<W: Width> Phase<W> {
    /// The phase that uses `moves` to reach the subgroup that `next` generate.
    fn new(puzzle: &Compiled<W>, moves: &[Move], next: &[Move]) -> Self {
        let rules = &puzzle.rules;
        let names = &puzzle.style.tws.names;
        let subgroup = Vec::from_iter(next.iter().map(|it| &it.transform));
        let mask = Mask::new(&rules.sets, &rules.solved, &subgroup);
        let into = Vec::from_iter(next.iter().map(|it| it.name.as_str())).join(" ");
        let name = format!("{} into <{into}> by", rules.key);
        let with_goal = |goal| {
            Rules::new(
                &name,
                (&rules.sets, goal),
                moves.to_vec(),
                Vec::new(),
                rules.rotations.clone(),
            )
        };
        Self {
            whole: with_goal(rules.solved.clone()),
            masked: Compiled::new(with_goal(mask.apply(&rules.solved)), &puzzle.style),
            spellings: moves.iter().filter_map(|it| spell(names, &rules.moves, it.power)).collect(),
            mask,
        }
    }
}
