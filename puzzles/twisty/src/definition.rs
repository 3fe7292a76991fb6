//! What `--rules` and the other options come to: a puzzle, compiled for the narrowest states.

use std::sync::Arc;

use tremaux::plugin::{self, DefinitionFile, InputError, Options};

use crate::{
    generate,
    group::{Position, Transform},
    moves::{self, Metric, spell},
    names::Kind,
    net::Net,
    phases::{Chain, usual_subgroups},
    read::{self, Start, Tws},
    rules::Rules,
    space::{Compiled, Medium, Small, Wide, Width},
    style::Style,
    symmetry::{MOST_ROTATIONS, rotations},
};

pub(crate) struct Definition {
    pub(crate) solvers: AnyWidth,
    pub(crate) style: Arc<Style>,
    is_built_in: bool,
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
    fn new(rules: Rules, style: &Arc<Style>, subgroups: Option<&str>) -> Result<Self, InputError> {
        let whole = Compiled::new(rules, style);
        let phases = match subgroups {
            Some(given) => Some(Chain::new(&whole, given).map_err(|cause| bad("phases", &cause))?),
            None => usual_subgroups(&whole.rules).and_then(|usual| Chain::new(&whole, usual).ok()),
        };
        Ok(Self { whole, phases: phases.map(Arc::new) })
    }
}

fn bad(option: &str, cause: &str) -> InputError {
    InputError::new(format!("--{option}: {cause}"))
}

impl plugin::Definition for Definition {
    const OPTION: &str = "rules";
    const BUILT_IN: &[(&str, &str)] = &[
        ("3x3x3", include_str!("built_in/3x3x3.tws")),
        ("2x2x2", include_str!("built_in/2x2x2.tws")),
        ("pyraminx", include_str!("built_in/pyraminx.tws")),
        ("skewb", include_str!("built_in/skewb.tws")),
    ];

    fn read(file: &DefinitionFile<'_>, options: &Options) -> Result<Self, InputError> {
        let tws = Tws::read(&mut file.lines())?;
        let metric =
            if options.get("metric") == Some("quarter") { Metric::Quarter } else { Metric::Half };
        let generators = moves::generators(&tws.names, options.get("generators"))
            .map_err(|cause| bad("generators", &cause))?;
        let moves = moves::moves(&tws.names, &generators, metric).map_err(InputError::new)?;
        let turns = Vec::from_iter(tws.names.of_kind(Kind::Rotation).map(|it| &it.transform));
        let rotations = rotations(&tws.sets, &turns).unwrap_or_else(|| {
            file.warn(InputError::new(format!("no symmetry is used, since the rotations give more than {MOST_ROTATIONS} ways to hold the puzzle")));
            vec![Transform::identity(&tws.sets)]
        });
        let name = format!("twisty v1 {:016x}", file.digest());
        let rules = Rules::new(
            &name,
            (&tws.sets, tws.solved.clone()),
            moves,
            tws.illegal.clone(),
            rotations,
        );
        let sets = Vec::from_iter(0..tws.sets.len());
        let subgroups = options.get("phases");
        let style = Arc::new(Style { net: Net::new(&tws), tws });
        let solvers = if Small::holds(&rules, &sets) {
            AnyWidth::Small(Solvers::new(rules, &style, subgroups)?)
        } else if Medium::holds(&rules, &sets) {
            AnyWidth::Medium(Solvers::new(rules, &style, subgroups)?)
        } else {
            AnyWidth::Wide(Solvers::new(rules, &style, subgroups)?)
        };
        let is_built_in =
            options.get("rules").is_none_or(|name| Self::BUILT_IN.iter().any(|it| it.0 == name));
        Ok(Self { solvers, style, is_built_in })
    }

    fn comment(line: &str) -> Option<usize> {
        read::comment(line)
    }

    fn examples(&self) -> Vec<String> {
        let mut count = 0;
        let mut below = |bound: usize| {
            count += 7;
            count % bound
        };
        (1..=3).map(|length| generate::scramble(self.rules(), length, &mut below)).collect()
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

    /// The position, and whether the searched moves are known to reach it.
    pub(crate) fn position(&self, start: Start) -> Result<(Position, bool), InputError> {
        let rules = self.rules();
        let names = &self.style.tws.names;
        let (position, is_in_group) = match start {
            Start::Position(position) => (position, false),
            Start::Scramble(transform, used) => {
                let is_in_group = used.iter().all(|&it| spell(names, &rules.moves, it).is_some());
                (self.recoloured(transform).apply(&rules.solved), is_in_group)
            }
        };
        let Some((slot, number)) = rules.breach(&position) else {
            return Ok((position, is_in_group));
        };
        let set = &rules.sets[rules.code.slots[slot].set];
        let place = slot - set.slots.start + 1;
        Err(InputError::new(format!(
            "this position is illegal: slot {place} of `{}` holds piece {number}",
            set.name
        )))
    }

    /// A cuber solves a cube as the scramble leaves it in their hands, whichever colour is on top.
    /// So for a built-in puzzle, the scramble begins with the rotation that brings home the pieces
    /// that never move. In a file, a rotated goal is no goal.
    fn recoloured(&self, scramble: Transform) -> Transform {
        let rules = self.rules();
        let names = &self.style.tws.names;
        let is_fixed = |&slot: &usize| {
            let all = names.of_kind(Kind::Generator).map(|it| &it.transform);
            !all.chain(rules.transforms()).any(|it| it.moves(slot))
        };
        let rotations = rules.rotations.iter().take_while(|_| self.is_built_in);
        let mut candidates = rotations.map(|rotation| rotation.then(&scramble));
        let is_home = |it: &Transform| {
            (0..it.0.len()).filter(|&slot| it.moves(slot)).all(|slot| !is_fixed(&slot))
        };
        candidates.find(is_home).unwrap_or(scramble)
    }
}
