//! A space's moves are either its own values, or, for a space made from closures, copies of the
//! next state. The engine treats the second kind with care: it makes no copy where it needs no
//! move, and it turns a path into moves without calling a closure again.

use super::{StateSpace, cost_of};
use crate::run::StopReason;

/// How the engine gets at the moves of `S`. The defaults suit a space with moves of its own.
pub trait MoveKind<S: StateSpace + ?Sized>: Copy {
    const MOVES_ARE_STATES: bool = false;

    /// The move that leads to `child`, if moves are states.
    fn move_to(self, _child: S::State, _cost: u64) -> Option<S::Move> {
        None
    }

    /// The state that `step` leads to, if moves are states.
    fn state_of(self, _step: &S::Move) -> Option<&S::State> {
        None
    }

    /// Why no answer can be trusted, once a closure has given a number that is no `u64`.
    #[inline(always)]
    fn number_fault(self, _space: &S) -> Option<StopReason> {
        None
    }

    /// The successors, each with the cost of its move.
    #[inline(always)]
    fn priced_children(self, space: &S, state: &S::State, mut emit: impl FnMut(S::State, u64)) {
        space.successors(
            state,
            #[inline(always)]
            |step, child| emit(child, cost_of(space, state, &step)),
        );
    }

    /// The successors alone.
    #[inline(always)]
    fn children(self, space: &S, state: &S::State, mut emit: impl FnMut(S::State)) {
        space.successors(
            state,
            #[inline(always)]
            |_, child| emit(child),
        );
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OwnMoves;

impl<S: StateSpace + ?Sized> MoveKind<S> for OwnMoves {}

/// Whether each move of `S` is a copy of the next state. It is known at compile time.
#[inline(always)]
pub(crate) const fn moves_are_states<S: StateSpace>() -> bool {
    const fn of<S: StateSpace, Space, Kind: MoveKind<S>>(_: impl Fn(Space) -> Kind + Copy) -> bool {
        Kind::MOVES_ARE_STATES
    }
    of::<S, _, _>(S::move_kind)
}

pub(crate) fn move_to<S: StateSpace>(space: &S, child: S::State, cost: u64) -> Option<S::Move> {
    space.move_kind().move_to(child, cost)
}

pub(crate) fn state_of<'a, S: StateSpace>(space: &S, step: &'a S::Move) -> Option<&'a S::State> {
    space.move_kind().state_of(step)
}

#[inline(always)]
pub(crate) fn number_fault<S: StateSpace>(space: &S) -> Option<StopReason> {
    space.move_kind().number_fault(space)
}

#[inline(always)]
pub(crate) fn children<S: StateSpace + ?Sized>(
    space: &S,
    state: &S::State,
    emit: impl FnMut(S::State),
) {
    space.move_kind().children(space, state, emit);
}

#[inline(always)]
pub(crate) fn priced_children<S: StateSpace>(
    space: &S,
    state: &S::State,
    emit: impl FnMut(S::State, u64),
) {
    space.move_kind().priced_children(space, state, emit);
}
