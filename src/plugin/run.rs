//! Runs the chosen strategy once, with whichever copy of its code there is for the instance.

use super::{
    answer::Answer,
    any_space::{AnyHeuristic, AnyMode, AnySpace, CostKind},
    dyn_heuristic::{MadeHeuristic, MadeToStart},
    instance::Instance,
    menu::Choice,
    request::Request,
    strategies::{BlindLoop, Code, ERASED_IDASTAR, ErasedCode, InformedLoop, Solve},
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
    let typed = &*instance.typed;
    let erased = |code: ErasedCode| {
        let outcome = match instance.menu.has_costs {
            true => run_erased(instance, code.any_costs, choice, heuristics, request),
            false => run_erased(instance, code.unit_costs, choice, heuristics, request),
        };
        typed.answer(choice, outcome)
    };
    match (choice.code, heuristics.to_goal) {
        (Code::Solver(index), _) => typed.run_solver(index, choice, request),
        (Code::Blind(code), _) => typed.run_blind(code, choice, request),
        (Code::Informed(code), Some(heuristic)) => heuristic.run(code, choice, request),
        (Code::Informed(InformedLoop::AStar), None) => {
            typed.run_blind(BlindLoop::Dijkstra, choice, request)
        }
        (Code::Informed(InformedLoop::IdaStar), None) => erased(ERASED_IDASTAR),
        (Code::Erased(code), _) => erased(code),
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
