//! The laws of [`Notation`]: what is printed can be read back.

use super::{
    Law,
    report::{ensure, short},
    run::CheckRun,
    sample::successors,
};
use crate::plugin::{Input, Instance, Options, Puzzle, erased::DynSpace, value::DynState};

/// Reading builds a whole instance, so fewer states are tried than for other laws.
const MOST_READ: usize = 2_000;

/// Reads instance text as the command line would.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) puzzle: &'a dyn Puzzle,
    pub(super) options: &'a Options,
}

impl Reader<'_> {
    pub(super) fn read_one(self, text: &str) -> Result<Instance, String> {
        let mut instances = Input::new(text).instances(self.puzzle, self.options);
        let fault = match (instances.next(), instances.next()) {
            (Some(Ok(instance)), None) => return Ok(instance),
            (Some(Err(error)), _) => {
                format!("is refused: {}", error.to_string().lines().next().unwrap_or_default())
            }
            _ => "is not exactly one instance".to_owned(),
        };
        Err(format!("`{}` {fault}", short(text)))
    }
}

/// What can be compared of two states whose types may differ.
#[derive(PartialEq)]
struct StateSummary {
    text: String,
    is_goal: bool,
    moves: Vec<String>,
}

impl StateSummary {
    fn of(space: &dyn DynSpace, state: &DynState) -> Self {
        let mut moves: Vec<_> =
            successors(space, state).iter().map(|(step, _)| space.move_text(step)).collect();
        moves.sort_unstable();
        Self { text: space.state_text(state), is_goal: space.is_goal(state), moves }
    }
}

pub(super) fn test(run: &mut CheckRun<'_>, reader: Option<Reader<'_>>) {
    let space = run.sample.space;
    run.test(Law::MoveText, |run| {
        run.each(&mut |node| {
            let moves = &run.sample.moves[node];
            let mut texts: Vec<_> =
                moves.iter().map(|step| (space.move_text(step), step)).collect();
            texts.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            let is_word = |text: &str| !text.is_empty() && !text.contains(char::is_whitespace);
            if let Some((text, _)) = texts.iter().find(|(text, _)| !is_word(text)) {
                return Err(format!("the move `{}` is not one word", short(text)));
            }
            match texts.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1) {
                Some(pair) => Err(format!("two moves read `{}`", short(&pair[0].0))),
                None => Ok(()),
            }
        })
    });
    let Some(reader) = reader else { return };
    run.test(Law::InstanceText, |run| {
        let mut is_claimed = false;
        let coverage = run.each_of(MOST_READ, &mut |node| {
            let state = &run.sample.states[node];
            let Some(text) = space.instance_text(state) else { return Ok(()) };
            is_claimed = true;
            let hint = "if input cannot say this state, return `None` from `instance_text`";
            let read = reader.read_one(&text).map_err(|fault| format!("{fault} ({hint})"))?;
            let other = read.typed.erased().space;
            let ours = StateSummary::of(space, state);
            let theirs = StateSummary::of(other, &other.start());
            ensure(ours == theirs, || match ours.text == theirs.text {
                true => format!("`{}` reads back with other moves or another goal", short(&text)),
                false => format!("`{}` reads back as `{}`", short(&text), short(&theirs.text)),
            })
        })?;
        Ok(coverage.filter(|_| is_claimed))
    });
}
