//! A script that has been loaded and traced for one instance. It plays moves, by their cases or in
//! Lua, and shows states.

use std::sync::{Arc, Mutex};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use tremaux::{
    Cancel,
    plugin::{Budget, InputError, Picture},
};

use crate::{
    case::{Case, Ending},
    declarations::Declarations,
    fault::Fault,
    instance::InstanceText,
    limits::lock,
    machine::Machine,
    trace::{self, Traces},
    watch::Watch,
};

/// To scan more cases than this takes longer than a call of Lua.
const FEW_CASES: usize = 128;
/// The most calls that are spent on a search for errors, before the real search.
const MOST_TRIAL_CALLS: usize = 30_000;

pub(crate) struct Program {
    /// The script's name, for errors.
    file: String,
    pub(crate) declarations: Declarations,
    pub(crate) traces: Traces,
    /// Whether some case is an error, and is not known to be out of reach.
    pub(crate) may_fail: bool,
    interpreter: Mutex<Interpreter>,
}

struct Interpreter {
    machine: Machine,
    watch: Watch,
}

impl Program {
    pub(crate) fn new(
        file: &str,
        source: &str,
        instance: Option<InstanceText>,
        budget: &Budget,
        cancel: &Cancel,
    ) -> Result<Self, Fault> {
        let mut machine = Machine::new(budget, cancel)?;
        machine.allow_printing()?;
        machine.load(&machine.compile(source)?, instance, Arc::default())?;
        let declarations = machine.declarations()?;
        if declarations.variables.is_empty() {
            return Err(Fault::new("the script declares no variable"));
        }
        let mut watch = Watch::begin(&machine)?;
        machine.settle()?;
        let traces = trace::trace(&machine, &declarations, &mut watch, budget)?;
        let interpreter = Mutex::new(Interpreter { machine, watch });
        let mut program =
            Self { file: file.to_owned(), declarations, traces, may_fail: false, interpreter };
        let has_faults = program.faults().next().is_some();
        if has_faults || !program.traces.too_wide.is_empty() {
            let calls = if has_faults { MOST_TRIAL_CALLS } else { 0 };
            program.may_fail = !program.try_states(calls).map_err(Fault::Input)?;
        }
        let start = program.declarations.start();
        program.view(|machine| machine.show(&start))?;
        program.view(|machine| machine.draw(&start))?;
        Ok(program)
    }

    pub(crate) fn faults(&self) -> impl Iterator<Item = &Case> {
        self.traces.cases.iter().flatten().flatten().filter(|case| case.ending == Ending::Fault)
    }

    /// Plays every action from the start, and from as many of the nearest states as `most_calls`
    /// allow. An error there is then reported whatever the strategy. Returns whether that was all.
    fn try_states(&self, most_calls: usize) -> Result<bool, InputError> {
        let actions = self.declarations.actions.len();
        let mut states = IndexSet::<_, FxBuildHasher>::from_iter([self.declarations.start()]);
        for tried in 0..=most_calls / actions {
            let Some(state) = states.get_index(tried).cloned() else { return Ok(true) };
            let mut child = state.clone();
            for action in 0..actions {
                if self.play(action, &state, &mut child)?.is_some() {
                    states.insert(std::mem::replace(&mut child, state.clone()));
                }
            }
        }
        Ok(false)
    }

    /// The cost of a legal move, or 0 for a goal that holds. `child` must be a copy of `state`, and
    /// gets a legal move's writes.
    pub(crate) fn play(
        &self,
        action: usize,
        state: &[u16],
        child: &mut [u16],
    ) -> Result<Option<u32>, InputError> {
        let cases = self.traces.cases[action].as_ref().filter(|cases| cases.len() <= FEW_CASES);
        let Some(cases) = cases else { return self.interpret(action, state, child) };
        let Some(case) = cases.iter().find(|case| case.applies_to(state)) else { return Ok(None) };
        let Ending::Cost(cost) = case.ending else { return Err(self.error_in(action, state)) };
        case.apply(state, child);
        Ok(Some(cost))
    }

    /// As [`play`](Self::play), and always in Lua.
    pub(crate) fn interpret(
        &self,
        action: usize,
        state: &[u16],
        child: &mut [u16],
    ) -> Result<Option<u32>, InputError> {
        let Interpreter { machine, watch } = &mut *lock(&self.interpreter);
        let played = machine.play(action, state, child);
        let watched = played.and_then(|cost| watch.count_call(machine).map(|()| cost));
        watched.map_err(|fault| self.error(fault, action, state))
    }

    /// The error at a state that takes one of the [`faults`](Self::faults).
    pub(crate) fn error_at(&self, state: &[u16]) -> InputError {
        let fails = |case: &Case| case.ending == Ending::Fault && case.applies_to(state);
        let action = self.traces.cases.iter().position(|it| it.iter().flatten().any(fails));
        self.error_in(action.expect("the state takes a fault"), state)
    }

    fn error_in(&self, action: usize, state: &[u16]) -> InputError {
        // Only a limit can end a traced call that the interpreter then finishes.
        let at_limit =
            || self.error(Fault::new("it is too near its limits to trace"), action, state);
        self.interpret(action, state, &mut state.to_vec()).err().unwrap_or_else(at_limit)
    }

    fn error(&self, fault: Fault, action: usize, state: &[u16]) -> InputError {
        self.declarations.place(fault, action, state).into_error(&self.file)
    }

    /// Replays a solution in Lua. Each step is an action, and the cost that the search gave it.
    pub(crate) fn confirm(&self, steps: impl Iterator<Item = Step>) -> Result<(), String> {
        let mut state = self.declarations.start();
        let mut child = state.clone();
        let mut interpret = |action, state: &mut Vec<u16>| {
            let cost = self.interpret(action, state, &mut child).unwrap_or_else(|it| it.raise());
            state.copy_from_slice(&child);
            cost
        };
        for (number, Step { action, cost }) in (1..).zip(steps) {
            if interpret(action, &mut state) != Some(cost) {
                let name = self.move_name(action);
                return Err(format!(
                    "in Lua, move {number}, `{name}`, is illegal or has another cost"
                ));
            }
        }
        match self.declarations.goals().any(|goal| interpret(goal, &mut state).is_some()) {
            true => Ok(()),
            false => Err("in Lua, it does not end at a goal".to_owned()),
        }
    }

    pub(crate) fn move_name(&self, action: usize) -> String {
        self.declarations.actions[action].name.clone().expect("it is a move")
    }

    /// An error in `show` is given with the plain text, so that it costs no answer.
    pub(crate) fn state_text(&self, state: &[u16]) -> String {
        let plain = || self.declarations.state_text(state);
        match self.view(|machine| machine.show(state)) {
            Ok(text) => text.unwrap_or_else(plain),
            Err(fault) => format!("{} [{}]", plain(), fault.into_error(&self.file)),
        }
    }

    pub(crate) fn picture(&self, state: &[u16]) -> Option<Picture> {
        let drawn = self.view(|machine| machine.draw(state));
        drawn.unwrap_or_else(|fault| fault.into_error(&self.file).raise())
    }

    fn view<T>(
        &self,
        view: impl FnOnce(&mut Machine) -> Result<Option<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        let mut interpreter = lock(&self.interpreter);
        let viewed = view(&mut interpreter.machine);
        interpreter.watch.is_stale |= !matches!(viewed, Ok(None));
        viewed
    }
}

/// A legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) action: usize,
    pub(crate) cost: u32,
}
