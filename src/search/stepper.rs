//! The two ways of making a move and taking it back.

use std::mem;

use crate::{InPlace, StateSpace, space::heap_bytes_with_move};

pub(super) trait Stepper<S: StateSpace> {
    const IS_IN_PLACE: bool;
    /// What waits on the stack beside a move.
    type Ahead;
    /// What is needed to take a move back.
    type Behind;

    fn list(space: &S, state: &S::State, emit: impl FnMut(S::Move, Self::Ahead));
    fn heap_bytes(space: &S, ahead: &Self::Ahead) -> usize;
    fn enter(space: &S, state: &mut S::State, step: &S::Move, ahead: Self::Ahead) -> Self::Behind;
    fn leave(space: &S, state: &mut S::State, step: &S::Move, behind: Self::Behind);
}

pub(super) struct ByCopy;

impl<S: StateSpace> Stepper<S> for ByCopy {
    const IS_IN_PLACE: bool = false;
    type Ahead = S::State;
    type Behind = S::State;

    #[inline(always)]
    fn list(space: &S, state: &S::State, emit: impl FnMut(S::Move, S::State)) {
        space.successors(state, emit);
    }

    #[inline(always)]
    fn heap_bytes(space: &S, child: &S::State) -> usize {
        heap_bytes_with_move(space, child)
    }

    #[inline(always)]
    fn enter(_: &S, state: &mut S::State, _: &S::Move, child: S::State) -> S::State {
        mem::replace(state, child)
    }

    #[inline(always)]
    fn leave(_: &S, state: &mut S::State, _: &S::Move, parent: S::State) {
        *state = parent;
    }
}

pub(super) struct ByUndo;

impl<S: InPlace> Stepper<S> for ByUndo {
    const IS_IN_PLACE: bool = true;
    type Ahead = ();
    type Behind = S::Undo;

    #[inline(always)]
    fn list(space: &S, state: &S::State, mut emit: impl FnMut(S::Move, ())) {
        space.moves(state, |step| emit(step, ()));
    }

    #[inline(always)]
    fn heap_bytes(_: &S, (): &()) -> usize {
        0
    }

    #[inline(always)]
    fn enter(space: &S, state: &mut S::State, step: &S::Move, (): ()) -> S::Undo {
        space.apply(state, step)
    }

    #[inline(always)]
    fn leave(space: &S, state: &mut S::State, step: &S::Move, undo: S::Undo) {
        space.undo(state, step, undo);
    }
}
