//! What `--rules` and the other options come to: a puzzle, compiled for the narrowest states.

use std::sync::Arc;

use tremaux::plugin::{self, Budget, DefinitionFile, Input, InputError, Options};

use crate::{
    cosets::FaceTurnCube,
    generate,
    moves::{self, Metric, Move},
    phases::{CUBE_POSITIONS, Chain, usual_subgroups},
    read::{self, Tws},
    rules::{Description, Rules},
    solvable::Solvability,
    space::{Compiled, Medium, Small, Wide, Width},
    start::Given,
    symmetry::{MOST_ROTATIONS, rotations},
};

pub(crate) struct Definition {
    pub(crate) tws: Arc<Tws>,
    pub(crate) metric: Metric,
    /// From `--goal`.
    pub(crate) goal: Option<Given>,
    /// The goal, as a sentence.
    summary: String,
    pub(crate) solvability: Solvability,
    pub(crate) solvers: AnyWidth,
    pub(crate) face_turn_cube: Option<Arc<FaceTurnCube>>,
    /// Whether it is such a cube, and its moves reach just the positions that Rubik's Cube has.
    pub(crate) is_rubiks_cube: bool,
}

pub(crate) enum AnyWidth {
    Small(Solvers<Small>),
    Medium(Solvers<Medium>),
    Wide(Solvers<Wide>),
}

pub(crate) struct Solvers<W: Width> {
    pub(crate) whole: Arc<Compiled<W>>,
    pub(crate) phases: Option<Arc<Chain<W>>>,
}

impl<W: Width> Solvers<W> {
    fn new(
        rules: Rules,
        tws: &Arc<Tws>,
        subgroups: Option<&str>,
        budget: &Budget,
    ) -> Result<Self, InputError> {
        let whole = Compiled::new(rules, tws, budget)?;
        let phases = subgroups.map(|subgroups| Chain::new(&whole, subgroups, budget));
        Ok(Self { phases: phases.transpose()?.map(Arc::new), whole })
    }
}

/// An error in the value of `option`.
pub(crate) fn bad_option(option: &str, cause: &str) -> InputError {
    InputError::new(format!("--{option}: {cause}"))
}

impl plugin::Definition for Definition {
    const OPTION: &str = "rules";
    const EXTENSIONS: &[&str] = &["tws"];
    const BUILT_IN: &[(&str, &str)] = &[
        ("3x3x3", include_str!("built_in/3x3x3.tws")),
        ("2x2x2", include_str!("built_in/2x2x2.tws")),
        ("pyraminx", include_str!("built_in/pyraminx.tws")),
        ("skewb", include_str!("built_in/skewb.tws")),
    ];

    fn read(file: &DefinitionFile<'_>, options: &Options) -> Result<Self, InputError> {
        let budget = file.budget();
        let mut tws = Tws::read(&mut file.lines(), budget)?;
        tws.is_built_in =
            options.get("rules").is_none_or(|name| Self::BUILT_IN.iter().any(|it| it.0 == name));
        let tws = Arc::new(tws);
        let metric =
            if options.get("metric") == Some("quarter") { Metric::Quarter } else { Metric::Half };
        let generators = moves::generators(&tws.names, options.get("generators"))
            .map_err(|cause| bad_option("generators", &cause))?;
        let powers = moves::multiples(&tws.names, &generators, metric).map_err(InputError::new)?;
        let moves = moves::moves(&tws.names, &powers, budget)?;
        let goal = options.get("goal").map(|text| read_goal(text, &tws, &moves, metric, budget));
        let goal = goal.transpose()?;
        let rules = Rules::new(description(file, &tws, moves, goal.as_ref())?, budget)?;
        let solvability = Solvability::new(&rules.sets, &rules.goal, &rules.transforms(), budget)?;
        let subgroups = match options.get("phases") {
            Some(given) => Some(given.to_owned()),
            None => usual_subgroups(&rules, &tws.names, &solvability, budget)?,
        };
        let subgroups = subgroups.as_deref();
        let face_turn_cube = tws.cube.as_ref().and_then(|cube| FaceTurnCube::new(&rules, cube));
        let face_turn_cube = face_turn_cube.map(Arc::new);
        let is_rubiks_cube = face_turn_cube.is_some()
            && rules.illegal.is_empty()
            && solvability.order(budget)? == Some(CUBE_POSITIONS);
        let sets = Vec::from_iter(0..tws.sets.len());
        let solvers = if Small::holds(&rules, &sets) {
            AnyWidth::Small(Solvers::new(rules, &tws, subgroups, budget)?)
        } else if Medium::holds(&rules, &sets) {
            AnyWidth::Medium(Solvers::new(rules, &tws, subgroups, budget)?)
        } else {
            AnyWidth::Wide(Solvers::new(rules, &tws, subgroups, budget)?)
        };
        let summary = match options.get("goal") {
            Some(text) => format!("Reach the position {}", text.trim()),
            None => "Reach the solved position".to_owned(),
        };
        Ok(Self {
            tws,
            metric,
            goal,
            summary,
            solvability,
            solvers,
            face_turn_cube,
            is_rubiks_cube,
        })
    }

    fn summary(&self) -> Option<String> {
        Some(self.summary.clone())
    }

    fn comment(line: &str) -> Option<usize> {
        read::comment(line)
    }

    /// Scrambles of one, two and three moves, which are always the same.
    fn examples(&self) -> Vec<String> {
        let mut count = 0;
        let mut below = |bound: usize| {
            count += 7;
            count % bound
        };
        (1..=3).map(|length| self.scramble(length, &mut below)).collect()
    }
}

impl Definition {
    pub(crate) fn rules(&self) -> &Rules {
        match &self.solvers {
            AnyWidth::Small(solvers) => &solvers.whole.rules,
            AnyWidth::Medium(solvers) => &solvers.whole.rules,
            AnyWidth::Wide(solvers) => &solvers.whole.rules,
        }
    }

    pub(crate) fn scramble(&self, length: usize, below: &mut dyn FnMut(usize) -> usize) -> String {
        generate::scramble(self.rules(), &self.tws.solved, length, below)
    }
}

fn read_goal(
    text: &str,
    tws: &Tws,
    moves: &[Move],
    metric: Metric,
    budget: &Budget,
) -> Result<Given, InputError> {
    let bad_goal = |error: InputError| bad_option("goal", error.message());
    let mut input = Input::new(text);
    let written = read::instance(&mut input, tws, metric).map_err(bad_goal)?;
    if input.line().is_ok() {
        return Err(bad_option("goal", "expected one position, but there is more after it"));
    }
    Given::new(&written, tws, moves, budget).map_err(bad_goal)
}

fn description(
    file: &DefinitionFile<'_>,
    tws: &Tws,
    moves: Vec<Move>,
    goal: Option<&Given>,
) -> Result<Description, InputError> {
    let rotations = rotations(&tws.names, file.budget())?.unwrap_or_else(|| {
        file.warn(InputError::new(format!(
            "no symmetry is used, since the rotations give more than {MOST_ROTATIONS} ways to hold the puzzle"
        )));
        vec![tws.names.identity.clone()]
    });
    // A built-in puzzle's pieces are renamed, so that its goal is always the solved state.
    let goal = goal.filter(|_| !tws.is_built_in).map_or(&tws.solved, |goal| &goal.position);
    // The file's text then fixes the goal, and what each name of a move stands for.
    let is_named = *goal == tws.solved && !tws.names.have_a_clash();
    Ok(Description {
        sets: tws.sets.clone(),
        goal: goal.clone(),
        moves,
        illegal: tws.illegal.clone(),
        rotations,
        name: is_named.then(|| format!("twisty v1 {:016x}", file.digest())),
    })
}
