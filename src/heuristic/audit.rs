//! What an [`Abstraction`] promises, tested at one state for the law checker.

use super::Abstraction;
use crate::{Backward, Ranked, StateSpace, space::cost_of};

/// What is wrong with a heuristic's tables at some state; `None` if it has none.
pub(crate) type Audit = Option<Result<(), String>>;

/// The first fault among several parts.
pub(super) fn combined(parts: impl IntoIterator<Item = Audit>) -> Audit {
    parts.into_iter().flatten().reduce(Result::and)
}

pub(super) fn audit<S: StateSpace, A: Abstraction<S>>(
    abstraction: &A,
    space: &S,
    state: &S::State,
) -> Result<(), &'static str> {
    let simple = abstraction.space();
    let pattern = abstraction.project(space, state);
    let rank = simple.rank(&pattern);
    if Some(rank) >= simple.rank_count() || simple.unrank(rank) != pattern {
        return Err("the pattern's rank is out of range, or unranks to another pattern");
    }
    let entry = abstraction.entry(&pattern);
    if Some(entry.into()) >= abstraction.entry_count() {
        return Err("the pattern's entry is out of range");
    }
    if space.is_goal(state) {
        let mut is_listed = false;
        simple.goals(|goal| is_listed |= goal == pattern);
        if !is_listed {
            return Err("this goal does not project to a listed goal");
        }
    }
    let mut result = Ok(());
    space.successors(state, |step, child| {
        let next = abstraction.project(space, &child);
        let cost = cost_of(space, state, &step);
        // Tables are built backward, so it is the predecessors that must have the move.
        let mut is_mirrored = next == pattern;
        simple.predecessors(&next, |step, parent| {
            is_mirrored |= parent == pattern && cost_of(simple, &parent, &step) <= cost;
        });
        if !is_mirrored {
            result = Err("a move projects to no move, or to one that costs more");
        } else if abstraction.entry_after(space, entry, &step, &child) != abstraction.entry(&next) {
            result = Err("`entry_after` differs from the entry of the projected state");
        }
    });
    result
}
