//! Puzzles written as Lua scripts. `docs/scripts.md` is the manual.
//!
//! A script's move is an ordinary function. It is run on a state whose variables are unknown, with
//! a branch at each read. Each path through it is a rule: what was read is the rule's test, and
//! what was written is its effect. The search then runs on those rules, and never calls Lua.

mod case;
mod compiled;
mod declarations;
mod fault;
mod instance;
mod interpreted;
mod limits;
mod machine;
mod merge;
mod path;
mod picture;
mod program;
#[cfg(test)]
mod random_scripts;
mod script;
mod trace;
mod watch;

use std::sync::Arc;

use tremaux::plugin::{
    Ahead, HelpDetails, Input, InputError, Instance, Options, Puzzle, PuzzleOption,
};

use self::{instance::InstanceText, limits::with_deadline, program::Program, script::Script};

/// The `script` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "script"
    }

    fn summary(&self) -> &'static str {
        "Reach a goal by the rules of a Lua script"
    }

    fn help(&self) -> &'static str {
        "An instance is what the script reads. For the default, `jugs`, that is the jugs' sizes and \
         then the amount to measure. A move is the name that the script gives it. A file may stand \
         in place of `script`, as in `solve mine.lua`."
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
            .default_strategy(
                "chosen for each instance, from the rules and a look around the start",
            )
            .default_heuristic("pdb, or perimeter where pattern databases would help little")
            .describe("pdb", "pattern databases, derived from the rules")
            .size("whatever the script's `generate` takes", "the script's own")
    }

    fn examples(&self) -> &'static [&'static str] {
        &["3 5 4", "4 9 6", "2 6 5"]
    }

    fn options(&self) -> Vec<PuzzleOption> {
        vec![PuzzleOption::file::<Script>("The puzzle, as a .lua file")]
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        let script = load(options)?;
        let text = match script.preview.form {
            Some(form) => Some(InstanceText::read(input, form, &script.preview.examples)?),
            None => None,
        };
        let is_ignored = text.is_none() && input.peek(Ahead::PastGaps).is_some();
        options.within_limits(|budget| {
            let name = script.name.clone();
            let source = Arc::clone(&script.source);
            let shared = budget.clone();
            let compile = move |cancel: &_| Program::new(&name, &source, text, &shared, cancel);
            let program =
                with_deadline(budget, compile).map_err(|it| it.into_error(&script.name))?;
            if is_ignored {
                input.note("the script reads no instance, so the input is not used");
            }
            if program.declarations.goals().next().is_none() {
                input.note("the script has no goal");
            }
            if program.traces.too_wide.is_empty() {
                return compiled::instance(Arc::new(program), &script.latest_rules, budget);
            }
            input.note(&too_wide(&program));
            interpreted::instance(Arc::new(program))
        })
    }

    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let script = match load(options) {
            Ok(script) => script,
            Err(error) => return Some(Err(error)),
        };
        let generate = |budget: &_| script.generate(size, below(1 << 31), budget);
        script.preview.has_generator.then(|| options.within_limits(generate))
    }
}

fn load(options: &Options) -> Result<Arc<Script>, InputError> {
    Ok(options.load()?.expect("there is a built-in script"))
}

fn too_wide(program: &Program) -> String {
    let actions = &program.traces.too_wide;
    let first = &program.declarations.actions[actions[0]];
    let branch = match actions.len() - 1 {
        0 => "branches".to_owned(),
        others => format!("and {others} more branch"),
    };
    format!(
        "{} (line {}) {branch} too widely to trace, so the script is interpreted: that is slower, \
         and has no heuristic. Test with `s:is`, move values with `s:swap`, return early, or split \
         it into smaller moves",
        first.description(),
        first.line
    )
}
