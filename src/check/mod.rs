//! The law checker. Every opt-in is a promise, and a broken one silently gives wrong answers,
//! so each is tested here against nothing but `start`, `successors` and `is_goal`.

mod agreement;
pub(crate) mod claims;
mod estimates;
mod graph;
mod instance;
mod inverse;
mod law;
mod look_ahead;
mod opt_ins;
mod pruning;
mod report;
mod rules;
mod run;
mod sample;
mod setting;
mod shapes;
mod text;

pub use self::{
    law::Law,
    report::{Coverage, Finding, Report},
};
use self::{
    report::{Tested, ensure, guarded, short},
    setting::Setting,
    text::Reader,
};
use crate::heuristic::Tables;
use crate::plugin::{Input, InputError, Instance, Options, Puzzle, Request, generate};

/// Tests every promise that `puzzle` makes, on its examples, under each choice of its options.
/// A panic in the plugin is a broken law.
///
/// ```
/// let report = tremaux::plugin::check(&tremaux_puzzles::pancake::Plugin);
/// assert!(report.holds(), "{report}");
/// ```
///
/// An instance of up to 20,000 states is tested exhaustively and a larger one is sampled, within
/// a minute and 512 MiB. Each [`Finding`] says which it was.
pub fn check(puzzle: &dyn Puzzle) -> Report {
    Checker::new(puzzle).examples()
}

/// [`check`], with other options, limits or instances.
#[must_use]
pub struct Checker<'a> {
    puzzle: &'a dyn Puzzle,
    options: Options,
    request: Request,
}

impl<'a> Checker<'a> {
    /// A checker with the defaults of [`check`].
    pub fn new(puzzle: &'a dyn Puzzle) -> Self {
        Self { puzzle, options: Options::new(), request: Request::new() }
    }

    /// Fixes some of the puzzle's options.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Takes the limits, tables and progress callback of `request`. Limits apply to each instance.
    /// The node limit is the number of states to sample, and there is no depth limit.
    pub fn request(self, request: Request) -> Self {
        Self { request, ..self }
    }

    /// Checks the puzzle's examples, and its generator.
    pub fn examples(&self) -> Report {
        let mut report = Report::default();
        let tables = Tables::new();
        let examples = &self.options.examples(self.puzzle);
        let is_any = ensure(!examples.is_empty(), || "the puzzle has no examples".to_owned());
        report.record(Law::Examples, is_any.map(|()| Some(Coverage::Exhaustive)));
        for (flag, options) in self.choices() {
            let reader = Reader { puzzle: self.puzzle, options: &options };
            let setting = Setting {
                request: &self.request,
                reader: Some(reader),
                earlier_tables: Some(&tables),
            };
            for example in examples {
                let name = format!("in the example `{}`{flag}", short(example));
                match guarded(|| reader.read_one(example)) {
                    Ok(Ok(instance)) => report.merge(instance::test(&instance, &setting), &name),
                    Ok(Err(fault)) if flag.is_empty() => report.record(Law::Examples, Err(fault)),
                    // An example need not suit every choice.
                    Ok(Err(_)) => {}
                    Err(panic) => report.record(Law::Examples, Err(format!("{name}: {panic}"))),
                }
                if report.stopped == Some(crate::StopReason::Cancelled) {
                    report.record(Law::Examples, Ok(Some(Coverage::Sampled)));
                    return report;
                }
            }
            report.record(
                Law::Generate,
                guarded(|| self.generator(reader)).and_then(|tested| tested),
            );
        }
        report
    }

    /// Checks each instance in `input`.
    ///
    /// # Errors
    /// If the input is not valid.
    pub fn instances(&self, input: Input) -> Result<Report, InputError> {
        let mut report = Report::default();
        let reader = Some(Reader { puzzle: self.puzzle, options: &self.options });
        let setting = Setting { request: &self.request, reader, earlier_tables: None };
        for (number, instance) in (1_u64..).zip(input.instances(self.puzzle, &self.options)) {
            report.merge(instance::test(&instance?, &setting), &format!("in instance {number}"));
            if report.stopped == Some(crate::StopReason::Cancelled) {
                break;
            }
        }
        Ok(report)
    }

    /// The options as given, then with each other choice of one that was left open.
    fn choices(&self) -> Vec<(String, Options)> {
        let mut all = vec![(String::new(), self.options.clone())];
        for option in self.puzzle.options() {
            let others =
                option.choices.iter().skip(1).filter(|_| self.options.get(option.name).is_none());
            all.extend(others.map(|value| {
                (
                    format!(" with --{} {value}", option.name),
                    self.options.clone().with(option.name, value),
                )
            }));
        }
        all
    }

    fn generator(&self, reader: Reader<'_>) -> Tested {
        const COUNT: usize = 4;
        if self
            .puzzle
            .generate(None, reader.options, &mut crate::plugin::seeded::numbers(0))
            .is_none()
        {
            return Ok(None);
        }
        let series = || {
            let texts = generate(self.puzzle, None, reader.options, 0).take(COUNT);
            texts.collect::<Result<Vec<_>, _>>().map_err(|error| format!("with no size: {error}"))
        };
        let texts = series()?;
        ensure(texts == series()?, || "the same seed gave different instances".to_owned())?;
        let limits = run::share(&run::bounded(&self.request.limits), 4 * COUNT as u32);
        let request = Request::new().limits(limits);
        for text in texts {
            let instance = reader.read_one(&text)?;
            // A search that fails is the concern of another law.
            let is_unsolvable =
                instance.solve(&request).is_ok_and(|answer| answer.outcome().is_unsolvable());
            ensure(!is_unsolvable, || format!("`{}` is unsolvable", short(&text)))?;
        }
        Ok(Some(Coverage::Sampled))
    }
}

impl Instance {
    /// As [`check`], for one instance with no [`Puzzle`] behind it, and so without the laws of
    /// input text. `request` is used as by [`Checker::request`].
    pub fn check(&self, request: &Request) -> Report {
        instance::test(self, &Setting { request, reader: None, earlier_tables: None })
    }
}

impl std::fmt::Debug for Checker<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checker").field("puzzle", &self.puzzle.name()).finish_non_exhaustive()
    }
}
