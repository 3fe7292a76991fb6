//! What a puzzle can do, as its examples show it. They are read but never searched, and no
//! heuristic is made, so no table is built.

use std::cell::OnceCell;

use indexmap::{IndexMap, IndexSet};

use crate::{
    plugin::{Input, Instance, Options, Puzzle, menu::Menu},
    strategy::StrategyInfo,
};

/// The states around each start that are tested for symmetry.
const PROBED_STATES: usize = 200;

/// A puzzle's examples, read when they are first needed.
pub(super) struct Samples<'a> {
    puzzle: &'a dyn Puzzle,
    all: OnceCell<Vec<Sample>>,
    has_generator: OnceCell<bool>,
}

/// One example, under one setting of the puzzle's options.
pub(super) struct Sample {
    pub(super) instance: Instance,
    /// The option that is not at its default, as it is typed.
    pub(super) setting: Option<String>,
    options: Options,
}

impl<'a> Samples<'a> {
    pub(super) fn of(puzzle: &'a dyn Puzzle) -> Self {
        Self { puzzle, all: OnceCell::new(), has_generator: OnceCell::new() }
    }

    /// Every example with no options, and then one for each other choice or built-in file.
    pub(super) fn all(&self) -> &[Sample] {
        self.all.get_or_init(|| {
            let mut samples = Vec::from_iter(self.read(None));
            for option in self.puzzle.options() {
                let values = option.file.map_or(option.choices.to_vec(), |format| format.names());
                for value in values.into_iter().skip(1) {
                    samples.extend(self.read(Some((option.name, value))).next());
                }
            }
            samples
        })
    }

    /// An example that cannot be read is left out. `check` reports it.
    fn read(&self, setting: Option<(&str, &str)>) -> impl Iterator<Item = Sample> {
        let options =
            setting.iter().fold(Options::new(), |all, (name, value)| all.with(name, value));
        let setting = setting.map(|(name, value)| format!("--{name} {value}"));
        options.examples(self.puzzle).into_iter().filter_map(move |text| {
            let instance = Input::new(&text).instances(self.puzzle, &options).next()?.ok()?;
            Some(Sample { instance, setting: setting.clone(), options: options.clone() })
        })
    }

    /// Whether some example's menu passes `test`.
    pub(super) fn any(&self, test: impl Fn(&Menu) -> bool) -> bool {
        self.all().iter().any(|sample| test(&sample.instance.menu))
    }

    /// In the menu's fixed order, since finding a default can take time.
    pub(super) fn strategies(&self) -> Vec<StrategyInfo> {
        let all = self.all().iter().flat_map(|sample| sample.instance.menu.offered(false));
        let by_name: IndexMap<_, _> =
            all.map(|strategy| (strategy.info.name, strategy.info)).collect();
        by_name.into_values().collect()
    }

    pub(super) fn heuristics(&self) -> IndexSet<&'static str> {
        self.all().iter().flat_map(|sample| sample.instance.menu.offered_heuristics()).collect()
    }

    pub(super) fn has_symmetry(&self) -> bool {
        self.all().iter().any(|sample| has_symmetry(&sample.instance))
    }

    pub(super) fn has_generator(&self) -> bool {
        // A generator refuses the empty size, which is quicker than making an instance.
        let answers = |options: &Options| {
            let mut below = crate::plugin::seeded::numbers(0);
            self.puzzle.generate(Some(""), options, &mut below).is_some()
        };
        *self.has_generator.get_or_init(|| {
            answers(&Options::new()) || self.all().iter().any(|sample| answers(&sample.options))
        })
    }
}

/// Whether some state near the start has another to stand for it.
fn has_symmetry(instance: &Instance) -> bool {
    let space = instance.typed.erased().space;
    let mut states = IndexSet::from([space.start()]);
    let mut next = 0;
    while let Some(state) = states.get_index(next).cloned() {
        if space.canonicalize(&state) != state {
            return true;
        }
        if states.len() < PROBED_STATES {
            space.successors(&state, &mut |_, child| {
                states.insert(child);
            });
        }
        next += 1;
    }
    false
}
