//! Turns each move and goal into cases, by running it once for every path through it.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use tremaux::{Lease, plugin::Budget};

use crate::{
    case::{Case, Test, Write},
    declarations::Declarations,
    fault::Fault,
    limits::lock,
    machine::Machine,
    merge::merged,
    path::Guide,
    watch::Watch,
};

/// The most paths through one function.
pub(crate) const MOST_PATHS: u64 = 1 << 16;
/// Every function is tried this far first. If one is too wide, no time is spent on the others.
const FEW_PATHS: u64 = 1 << 9;
/// A function is given up at once if this many random paths all suggest more than `MOST_PATHS`.
const PROBES: u64 = 16;
/// Outside state is looked for after each of a function's first paths, and first legal ones.
const EARLY_PATHS: u64 = 4;
const EARLY_CASES: usize = 4;
/// For all the functions together: about two seconds, and 200 MiB.
const MOST_STEPS: u64 = 100_000_000;
const MOST_WORK: u64 = 4_000_000;
const MOST_CASES: usize = 500_000;
/// For tracing only the paths that reachable states take: about a fifth of a second.
const FEW_STATES: usize = 5_000;
const FEW_STEPS: u64 = 15_000_000;
const FEW_COMPARISONS: usize = 20_000_000;

pub(crate) struct Traces {
    /// For each action, unless it was not traced. No state takes two cases of one action. They may
    /// leave out states that cannot be reached.
    pub(crate) cases: Vec<Option<Vec<Case>>>,
    /// The actions that branch too widely. If there are none, all were traced.
    pub(crate) too_wide: Vec<usize>,
    _lease: Lease,
}

struct Tracer<'a> {
    machine: &'a Machine,
    declarations: &'a Declarations,
    watch: &'a mut Watch,
    budget: &'a Budget,
    lease: Lease,
    /// The machine's count at which tracing ends.
    last_step: u64,
    total_cases: usize,
}

pub(crate) fn trace(
    machine: &Machine,
    declarations: &Declarations,
    watch: &mut Watch,
    budget: &Budget,
) -> Result<Traces, Fault> {
    let mut tracer = Tracer {
        machine,
        declarations,
        watch,
        budget,
        lease: budget.lease(),
        last_step: machine.total_steps() + MOST_STEPS,
        total_cases: 0,
    };
    let mut cases = vec![None; declarations.actions.len()];
    let mut too_wide = Vec::new();
    for (action, traced) in cases.iter_mut().enumerate() {
        *traced = tracer.cases(action, FEW_PATHS)?;
        if traced.is_none() && (tracer.is_spent() || tracer.is_hopeless(action)?) {
            too_wide.push(action);
            if tracer.is_spent() {
                break;
            }
        }
    }
    if too_wide.is_empty() && cases.contains(&None) {
        tracer.fill_in_if_small(&mut cases)?;
    }
    for (action, traced) in cases.iter_mut().enumerate() {
        if traced.is_none() && too_wide.is_empty() {
            *traced = tracer.cases(action, MOST_PATHS)?;
            too_wide.extend(traced.is_none().then_some(action));
        }
    }
    tracer.watch.look(machine)?;
    Ok(Traces { cases, too_wide, _lease: tracer.lease })
}

impl Tracer<'_> {
    /// `None` if there are more than `most_paths`.
    fn cases(&mut self, action: usize, most_paths: u64) -> Result<Option<Vec<Case>>, Fault> {
        let mut cases = Vec::new();
        let mut scratch = self.budget.lease();
        lock(&self.machine.path).restart(Guide::First);
        for paths in 1..=most_paths {
            if self.is_spent() {
                break;
            }
            let case = self.run(action)?;
            // A value that flips at each call may be back as it was by the last.
            let is_early = paths <= EARLY_PATHS || case.is_some() && cases.len() < EARLY_CASES;
            if is_early || paths.is_power_of_two() {
                self.look(action)?;
            }
            if let Some(case) = case {
                // Merging holds two more copies.
                scratch.grow(3 * bytes(&case))?;
                cases.push(case);
            }
            if !lock(&self.machine.path).advance() {
                if paths > EARLY_PATHS {
                    self.look(action)?;
                }
                return self.finish(cases).map(Some);
            }
        }
        self.look(action)?;
        Ok(None)
    }

    /// A small puzzle may have far fewer states than its functions have paths. If it proves small,
    /// each action that lacks cases gets those that its reachable states take.
    fn fill_in_if_small(&mut self, cases: &mut [Option<Vec<Case>>]) -> Result<(), Fault> {
        let last_step = self.machine.total_steps() + FEW_STEPS;
        let comparisons: usize = cases.iter().flatten().map(Vec::len).sum();
        let most_states = FEW_STATES.min(FEW_COMPARISONS / comparisons.max(1));
        let mut scratch = self.budget.lease();
        let mut found = vec![IndexSet::<Case, FxBuildHasher>::default(); cases.len()];
        let mut states = IndexSet::<_, FxBuildHasher>::from_iter([self.declarations.start()]);
        let mut expanded = 0;
        while let Some(state) = states.get_index(expanded).cloned() {
            expanded += 1;
            scratch.grow(size_of_val(state.as_slice()))?;
            for (action, traced) in cases.iter().enumerate() {
                let is_late = self.machine.total_steps() > last_step || self.is_spent();
                if is_late || states.len() > most_states {
                    return Ok(());
                }
                if let Some(traced) = traced {
                    let case = traced.iter().find(|case| case.applies_to(&state));
                    states.extend(case.map(|case| case.child(&state)));
                } else if let Some(case) = self.run_at(action, &state)? {
                    states.insert(case.child(&state));
                    let size = bytes(&case);
                    if found[action].insert(case) {
                        scratch.grow(3 * size)?;
                    }
                }
            }
        }
        for (traced, found) in cases.iter_mut().zip(found).filter(|(traced, _)| traced.is_none()) {
            *traced = Some(self.finish(found.into_iter().collect())?);
        }
        Ok(())
    }

    fn run_at(&mut self, action: usize, state: &[u16]) -> Result<Option<Case>, Fault> {
        lock(&self.machine.path).restart(Guide::State(state.to_vec()));
        self.run(action)
    }

    fn finish(&mut self, cases: Vec<Case>) -> Result<Vec<Case>, Fault> {
        let cases = merged(cases, self.declarations);
        self.lease.grow(cases.iter().map(bytes).sum())?;
        self.total_cases += cases.len();
        Ok(cases)
    }

    fn run(&mut self, action: usize) -> Result<Option<Case>, Fault> {
        let ending = self.machine.trace(action).map_err(|fault| self.placed(fault, action))?;
        if lock(&self.machine.path).has_strayed() {
            self.look(action)?;
            let cause = "this function differs from call to call, so it keeps state outside `s`";
            return Err(self.placed(Fault::new(cause), action));
        }
        Ok(ending.map(|ending| lock(&self.machine.path).case(ending)))
    }

    fn is_hopeless(&mut self, action: usize) -> Result<bool, Fault> {
        for seed in 0..PROBES {
            lock(&self.machine.path).restart(Guide::Random(fastrand::Rng::with_seed(seed)));
            self.run(action)?;
            if lock(&self.machine.path).breadth() <= MOST_PATHS {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_spent(&self) -> bool {
        self.machine.total_steps() > self.last_step
            || lock(&self.machine.path).work > MOST_WORK
            || self.total_cases > MOST_CASES
    }

    fn look(&mut self, action: usize) -> Result<(), Fault> {
        self.watch.look_after_call(self.machine).map_err(|fault| self.placed(fault, action))
    }

    fn placed(&self, fault: Fault, action: usize) -> Fault {
        let state = lock(&self.machine.path).witness(&self.declarations.start());
        self.declarations.place(fault, action, &state)
    }
}

fn bytes(case: &Case) -> usize {
    const ALLOCATION: usize = 32;
    let test = |test: &Test| size_of::<Test>() + ALLOCATION + size_of_val(&*test.values);
    size_of::<Case>()
        + case.tests.iter().map(test).sum::<usize>()
        + case.writes.len() * size_of::<Write>()
}
