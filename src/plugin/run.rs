//! Runs the chosen strategy once, with whichever copy of its code there is for the instance.

use super::{
    answer::Answer,
    any_space::{AnyHeuristic, AnyMode, AnySpace, CostKind},
    choice::Choice,
    dyn_heuristic::{MadeHeuristic, MadeToStart},
    instance::Instance,
    request::Request,
    strategies::{Code, Solve},
    value::DynMove,
};
use crate::{
    Error, Outcome,
    search::{Capabilities, Extras, ToStart},
};

/// The heuristics of one run. Where one is missing, the estimate is zero.
#[derive(Clone, Copy, Default)]
pub(crate) struct Heuristics<'h, 'a> {
    pub(crate) to_goal: Option<&'h (dyn MadeHeuristic<'a> + 'a)>,
    pub(crate) to_start: Option<&'h MadeToStart<'a>>,
}

pub(crate) fn once<'a>(
    instance: &'a Instance,
    choice: &Choice,
    heuristics: Heuristics<'_, 'a>,
    request: &Request,
) -> Result<Answer<'a>, Error> {
    run_code(instance, choice.code, choice, heuristics, request)
}

fn run_code<'a>(
    instance: &'a Instance,
    code: Code,
    choice: &Choice,
    heuristics: Heuristics<'_, 'a>,
    request: &Request,
) -> Result<Answer<'a>, Error> {
    let typed = &*instance.typed;
    match code {
        Code::Solver(index) => typed.run_solver(index, choice, request),
        Code::Blind(code) => typed.run_blind(code, choice, request),
        Code::Informed(code) => match heuristics.to_goal {
            Some(heuristic) => heuristic.run(code, choice, request),
            None => run_code(instance, code.without_heuristic(), choice, heuristics, request),
        },
        Code::Erased(code) => {
            let outcome = match instance.menu.has_costs {
                true => run_erased(instance, code.any_costs, choice, heuristics, request),
                false => run_erased(instance, code.unit_costs, choice, heuristics, request),
            };
            typed.answer(choice, outcome)
        }
    }
}

fn run_erased<C: CostKind>(
    instance: &Instance,
    solve: Solve<C>,
    choice: &Choice,
    heuristics: Heuristics<'_, '_>,
    request: &Request,
) -> Outcome<DynMove> {
    let space = AnySpace::<C>::new(&*instance.typed);
    let capabilities =
        if space.is_backward() { Capabilities::NONE.backward() } else { Capabilities::NONE };
    let heuristic = AnyHeuristic(heuristics.to_goal.map(|heuristic| heuristic as _));
    let to_start = heuristics
        .to_start
        .map(|it| ToStart { estimate: &*it.estimate, is_consistent: it.is_consistent });
    let extras = Extras { to_start, ..Extras::of(&choice.arguments) };
    request
        .search::<_, AnyMode>(&space, capabilities)
        .solve_dyn(extras, &|context| solve(context, &heuristic))
}
