//! The one space that a [`Strategy`](crate::strategy::Strategy) is compiled for, in order to run on
//! every plugin. It passes each call on to the real space.
//!
//! Its states are values, so a depth-first search of it needs memory for one path only. Its node
//! tables are the real space's own, so they hold packed keys and not those values.

use std::marker::PhantomData;

use super::{
    dyn_heuristic::DynHeuristic,
    erased::{DynBackward, DynSpace},
    typed::DynInstance,
    value::{DynMemo, DynMove, DynState},
};
use crate::{
    Backward, Cost, Heuristic, Meter, Shape, StateSpace, StopReason, UnitCost,
    mode::{ByMode, Mode, ModeWith, NewGraph, Sealed},
    store::AsState,
};

/// Whether moves have costs is part of a space's type, so there are two erased spaces.
pub(crate) trait CostKind: Cost + 'static {
    fn of(space: &dyn DynSpace, state: &DynState, step: &DynMove) -> Self;
}

impl CostKind for UnitCost {
    #[inline(always)]
    fn of(_: &dyn DynSpace, _: &DynState, _: &DynMove) -> Self {
        Self
    }
}

impl CostKind for u64 {
    #[inline(always)]
    fn of(space: &dyn DynSpace, state: &DynState, step: &DynMove) -> Self {
        space.cost(state, step)
    }
}

pub(crate) struct AnySpace<'a, C> {
    instance: &'a dyn DynInstance,
    space: &'a dyn DynSpace,
    backward: Option<&'a dyn DynBackward>,
    cost: PhantomData<fn() -> C>,
}

impl<'a, C> AnySpace<'a, C> {
    pub(crate) fn new(instance: &'a dyn DynInstance) -> Self {
        let erased = instance.erased();
        Self { instance, space: erased.space, backward: erased.backward, cost: PhantomData }
    }

    pub(super) fn is_backward(&self) -> bool {
        self.backward.is_some()
    }
}

impl<C: CostKind> StateSpace for AnySpace<'_, C> {
    type State = DynState;
    type Move = DynMove;

    fn start(&self) -> DynState {
        self.space.start()
    }

    #[inline]
    fn is_goal(&self, state: &DynState) -> bool {
        self.space.is_goal(state)
    }

    #[inline]
    fn successors(&self, state: &DynState, mut emit: impl FnMut(DynMove, DynState)) {
        self.space.successors(state, &mut emit);
    }

    #[inline]
    fn cost(&self, state: &DynState, step: &DynMove) -> impl Cost {
        C::of(self.space, state, step)
    }

    #[inline]
    fn is_dead_end(&self, state: &DynState) -> bool {
        self.space.is_dead_end(state)
    }

    fn is_unsolvable(&self) -> bool {
        self.space.is_unsolvable()
    }

    fn shape(&self) -> Shape {
        self.space.shape()
    }

    fn solution_length(&self) -> Option<usize> {
        self.space.solution_length()
    }

    fn canonicalize(&self, state: DynState) -> DynState {
        self.space.canonicalize(&state)
    }

    fn symmetry_keeps_depth(&self) -> bool {
        self.space.symmetry_keeps_depth()
    }

    #[inline]
    fn heap_bytes(&self, state: &DynState) -> usize {
        if state.owns_memory() { self.space.heap_bytes(state) + state.boxed_bytes() } else { 0 }
    }

    #[inline]
    fn undoes(&self, previous: &DynMove, next: &DynMove) -> bool {
        self.space.undoes(previous, next)
    }

    #[inline]
    fn is_redundant(&self, previous: &DynMove, next: &DynMove) -> bool {
        self.space.is_redundant(previous, next)
    }

    #[inline]
    fn move_label(&self, step: &DynMove) -> Option<usize> {
        self.space.move_label(step)
    }

    fn move_context(&self, state: &DynState) -> usize {
        self.space.move_context(state)
    }

    #[inline]
    fn successors_where(
        &self,
        state: &DynState,
        wanted: impl Fn(&DynMove) -> bool,
        mut emit: impl FnMut(DynMove, DynState),
    ) {
        self.space.successors_where(state, &wanted, &mut emit);
    }
}

const IS_BACKWARD: &str = "a search is made backward only if its instance is";

impl<C: CostKind> Backward for AnySpace<'_, C> {
    fn goals(&self, mut emit: impl FnMut(DynState)) {
        self.backward.expect(IS_BACKWARD).goals(&mut emit);
    }

    fn predecessors(&self, state: &DynState, mut emit: impl FnMut(DynMove, DynState)) {
        self.backward.expect(IS_BACKWARD).predecessors(state, &mut emit);
    }

    fn inverse_state(&self, state: &DynState) -> Option<DynState> {
        self.backward.expect(IS_BACKWARD).inverse_state(state)
    }
}

/// The heuristic of an [`AnySpace`]. With none, the estimate is zero.
pub(crate) struct AnyHeuristic<'a>(pub(crate) Option<&'a dyn DynHeuristic>);

impl<C: CostKind> Heuristic<AnySpace<'_, C>> for AnyHeuristic<'_> {
    type Memo = DynMemo;

    #[inline]
    fn estimate(&self, _: &AnySpace<'_, C>, state: &DynState) -> (u64, DynMemo) {
        self.0.map_or_else(zero, |heuristic| heuristic.estimate(state))
    }

    #[inline]
    fn value(&self, _: &AnySpace<'_, C>, state: &DynState) -> u64 {
        self.0.map_or(0, |heuristic| heuristic.value(state))
    }

    #[inline]
    fn update(
        &self,
        _: &AnySpace<'_, C>,
        memo: &DynMemo,
        step: &DynMove,
        child: &DynState,
    ) -> (u64, DynMemo) {
        self.0.map_or_else(zero, |heuristic| heuristic.update(memo, step, child))
    }

    #[inline]
    fn update_within(
        &self,
        _: &AnySpace<'_, C>,
        memo: &DynMemo,
        step: &DynMove,
        child: &DynState,
        bound: u64,
    ) -> (u64, DynMemo) {
        self.0.map_or_else(zero, |heuristic| heuristic.update_within(memo, step, child, bound))
    }

    fn look_ahead(
        &self,
        _: &AnySpace<'_, C>,
        state: &DynState,
        previous: Option<&DynMove>,
        bound: u64,
        meter: &mut Meter<'_>,
    ) -> Result<u64, StopReason> {
        self.0.map_or(Ok(0), |heuristic| heuristic.look_ahead(state, previous, bound, meter))
    }

    fn is_consistent(&self) -> bool {
        self.0.is_none_or(DynHeuristic::is_consistent)
    }

    fn is_incremental(&self) -> bool {
        self.0.is_some_and(DynHeuristic::is_incremental)
    }
}

#[inline]
fn zero() -> (u64, DynMemo) {
    (0, DynMemo::new(()))
}

/// The mode of a search of an [`AnySpace`]: threads, and the real space's graph.
pub(crate) enum AnyMode {}

impl Sealed for AnyMode {}

impl<'s, C: CostKind> Mode<AnySpace<'s, C>> for AnyMode {
    type Encoding = AsState;

    fn dispatch<T: ByMode<AnySpace<'s, C>>>(work: T) -> T::Output {
        work.threaded()
    }

    fn make_graph(request: NewGraph<'_, '_, AnySpace<'s, C>>) {
        let problem = request.problem;
        *request.graph = Some(problem.space.instance.graph(problem.monitor, problem.uses_symmetry));
    }
}

impl<'s, 'h, C: CostKind> ModeWith<AnySpace<'s, C>, AnyHeuristic<'h>> for AnyMode {
    fn dispatch_with<T: ByMode<AnySpace<'s, C>, AnyHeuristic<'h>>>(work: T) -> T::Output {
        work.threaded()
    }
}
