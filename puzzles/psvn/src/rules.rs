//! All that is derived from a definition once, for every instance: the compiled rules in both
//! directions, each rule's inverse, and a name for each move.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use tremaux::plugin::{Definition, DefinitionFile, InputError, Options, Syntax};

use crate::{
    generate,
    layout::Layout,
    program::Program,
    read::{self, Description, MOST_EXPANDED, Operator},
    rule::Rule,
    tokens,
};

/// With more goals than this, a search is not begun from them unless that is asked for.
const FEW_GOALS: u32 = 10_000;

#[derive(Debug)]
pub(crate) struct Rules {
    pub(crate) description: Description,
    /// Of what the file says.
    pub(crate) digest: u64,
    pub(crate) forward: Program,
    pub(crate) backward: Program,
    pub(crate) goals: Program,
    /// Leads from the state of all zeros to each goal.
    pub(crate) to_goals: Program,
    /// For each rule, one that always takes it back.
    pub(crate) inverses: Vec<Option<u32>>,
    /// Of a state in the input.
    pub(crate) syntax: Syntax,
    pub(crate) has_costs: bool,
    pub(crate) is_undirected: bool,
    /// Whether goals and predecessors are few enough to be listed.
    pub(crate) can_go_backward: bool,
    /// Whether that is also cheap, and rests on no starred token.
    pub(crate) prefers_both_ways: bool,
}

impl Definition for Rules {
    const OPTION: &str = "rules";
    const BUILT_IN: &[(&str, &str)] = &[("wheels", include_str!("wheels.psvn"))];

    fn read(file: &DefinitionFile<'_>, _: &Options) -> Result<Self, InputError> {
        Ok(Self::of(read::read(file)?, file.digest()))
    }

    fn comment(line: &str) -> Option<usize> {
        tokens::comment(line)
    }

    fn examples(&self) -> Vec<String> {
        generate::examples(&self.description)
    }
}

impl Rules {
    fn of(mut description: Description, digest: u64) -> Self {
        make_labels_unique(&mut description.operators);
        let Description { layout, operators, goals } = &description;
        let forward: Vec<_> = operators.iter().map(|it| it.rule.clone()).collect();
        let backward: Vec<_> = operators.iter().map(|it| it.backward.clone()).collect();
        let to_goals: Vec<_> = goals.iter().map(Rule::reversed).collect();
        let expanded = |rules: &[Rule]| {
            rules.iter().map(|it| layout.combinations(it.choices())).fold(0, u32::saturating_add)
        };

        let numbers: HashMap<_, _> =
            (0..).zip(operators).map(|(number, it)| ((&it.rule, it.cost), number)).collect();
        let is_exact = |it: &Operator| it.backward == it.rule.reversed();
        let reverse =
            |it: &Operator| numbers.get(&(&it.backward, it.cost)).copied().filter(|_| is_exact(it));
        let inverse =
            |it: &Operator| reverse(it).filter(|_| it.backward.choices().next().is_none());
        let can_go_backward = expanded(&backward).max(expanded(&to_goals)) <= MOST_EXPANDED;
        Self {
            forward: Program::new(layout, &forward),
            backward: Program::new(layout, &backward),
            goals: Program::new(layout, goals),
            to_goals: Program::new(layout, &to_goals),
            inverses: operators.iter().map(inverse).collect(),
            syntax: syntax(layout),
            has_costs: operators.iter().any(|it| it.cost != 1),
            is_undirected: operators.iter().all(|it| reverse(it).is_some()),
            can_go_backward,
            prefers_both_ways: can_go_backward
                && expanded(&to_goals) <= FEW_GOALS
                && operators.iter().all(is_exact),
            description,
            digest,
        }
    }
}

/// The fewer the characters that values are made of, the more can be titles and separators.
fn syntax(layout: &Layout) -> Syntax {
    let mut seen = HashSet::new();
    let domains = layout.domains.iter().filter(|domain| seen.insert(Arc::as_ptr(domain)));
    let characters: HashSet<_> =
        domains.flat_map(|it| it.names()).flat_map(|it| it.chars()).collect();
    if characters.iter().all(char::is_ascii_digit) {
        Syntax::NUMBERS
    } else if characters.iter().all(|&c| c.is_alphanumeric() || "_-.+<>".contains(c)) {
        Syntax::TEXT
    } else {
        Syntax::RAW
    }
}

/// Rules that share a label become `LABEL.1`, `LABEL.2` and so on, passing over names in use.
fn make_labels_unique(operators: &mut [Operator]) {
    let mut taken = HashSet::new();
    let repeated = operators.iter().filter(|it| !taken.insert(it.label.clone()));
    let mut counts: HashMap<_, _> = repeated.map(|it| (it.label.clone(), 0)).collect();
    for operator in operators {
        if let Some(count) = counts.get_mut(&operator.label) {
            let label = operator.label.clone();
            while taken.contains(&operator.label) {
                *count += 1;
                operator.label = format!("{label}.{count}");
            }
        }
    }
}
