//! When to look for state that is kept outside `s`. A look costs a step for each value that the
//! script can reach, so a large script gets fewer of them.

use crate::{fault::Fault, machine::Machine};

/// The values that are compared in all, for looks that can name the function at fault.
const CREDIT: u64 = 1_000_000;
/// An interpreted function is looked at after each of this many first calls.
const FIRST_CALLS: u64 = 64;
/// After those, there are this many calls between looks for each value that is watched.
const CALLS_PER_VALUE: u64 = 8;

pub(crate) struct Watch {
    values: u64,
    credit: u64,
    calls: u64,
    /// Whether `show` or `draw` has run since the values were noted. They may change any.
    pub(crate) is_stale: bool,
}

impl Watch {
    pub(crate) fn begin(machine: &Machine) -> Result<Self, Fault> {
        Ok(Self { values: machine.begin_watch()?, credit: CREDIT, calls: 0, is_stale: false })
    }

    /// Looks just after a call, if there is credit left. A fault is that function's own.
    pub(crate) fn look_after_call(&mut self, machine: &Machine) -> Result<(), Fault> {
        if self.credit < self.values {
            return Ok(());
        }
        self.credit -= self.values;
        self.look_for(machine, "this function")
    }

    /// Looks for what any function has done since the last look.
    pub(crate) fn look(&mut self, machine: &Machine) -> Result<(), Fault> {
        self.look_for(machine, "a move or a goal")
    }

    /// Counts a call of the interpreter, and looks if that is due.
    pub(crate) fn count_call(&mut self, machine: &Machine) -> Result<(), Fault> {
        self.calls += 1;
        if self.calls <= FIRST_CALLS {
            return self.look_after_call(machine);
        }
        // An odd period also catches a value that flips at every call.
        let is_due = self.calls.is_multiple_of(self.values * CALLS_PER_VALUE + 1);
        if is_due { self.look(machine) } else { Ok(()) }
    }

    fn look_for(&mut self, machine: &Machine, culprit: &str) -> Result<(), Fault> {
        if std::mem::take(&mut self.is_stale) {
            self.values = machine.begin_watch()?;
            return Ok(());
        }
        match machine.changed_variable()? {
            None => Ok(()),
            Some(name) => Err(Fault::new(format!(
                "{culprit} changes `{name}`, which is outside `s`: declare it with `variable`, or \
                 as a `local` of the function if it is only for scratch"
            ))),
        }
    }
}
