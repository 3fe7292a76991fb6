//! What every strategy is handed: the space, its monitor, and which pruning is on.

use crate::{
    Solution, StateSpace, StopReason, Verdict,
    run::Monitor,
    space::{cost_of, has_unit_costs},
};

pub(crate) struct Context<'a, S> {
    pub(crate) space: &'a S,
    pub(crate) monitor: &'a Monitor<'a>,
    pub(crate) skips_dead_ends: bool,
    pub(crate) uses_symmetry: bool,
}

impl<S> Clone for Context<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Context<'_, S> {}

impl<S: StateSpace> Context<'_, S> {
    #[inline(always)]
    pub(crate) fn is_dead_end(&self, state: &S::State) -> bool {
        self.skips_dead_ends && self.space.is_dead_end(state)
    }

    /// The form of `state` that tables hold.
    #[inline(always)]
    pub(crate) fn canonical(&self, state: S::State) -> S::State {
        if self.uses_symmetry { self.space.canonicalize(state) } else { state }
    }

    /// The successors that a table should hold. Returns how many there were before pruning.
    #[inline(always)]
    pub(crate) fn canonical_children(
        &self,
        state: &S::State,
        mut emit: impl FnMut(S::State),
    ) -> u64 {
        let mut generated = 0;
        self.space.children(
            state,
            #[inline(always)]
            |child| {
                generated += 1;
                if !self.is_dead_end(&child) {
                    emit(self.canonical(child));
                }
            },
        );
        generated
    }

    /// Whether enough children wait for their look-ups' cache misses to overlap. A batch is not
    /// counted against the memory limit, so large states do not wait.
    #[inline(always)]
    pub(crate) fn is_full<T>(&self, batch: &[T], state: fn(&T) -> &S::State) -> bool {
        let bytes = |item| size_of::<T>() + self.space.heap_bytes(state(item));
        batch.len() >= 64 || batch.last().is_some_and(|last| bytes(last) > 1_024)
    }

    /// Turns the canonical states after the start into real moves from the real start. Tables
    /// hold no moves, since a move out of a canonical state may not be one out of the real state.
    pub(crate) fn follow(
        &self,
        path: impl IntoIterator<Item = S::State>,
        optimal: bool,
    ) -> Verdict<S::Move> {
        let (mut state, mut moves, mut total) = (self.space.start(), Vec::new(), 0_u64);
        for target in path {
            let mut cheapest: Option<(u64, S::Move, S::State)> = None;
            self.space.successors(&state, |step, child| {
                let cost = cost_of(self.space, &state, &step);
                if cheapest.as_ref().is_none_or(|best| cost < best.0)
                    && self.canonical(child.clone()) == target
                {
                    cheapest = Some((cost, step, child));
                }
            });
            let (cost, step, child) = cheapest.expect(BROKEN_PROMISE);
            let Some(sum) = total.checked_add(cost) else {
                return Verdict::Stopped { reason: StopReason::CostOverflow, lower_bound: 0 };
            };
            (state, total) = (child, sum);
            moves.push(step);
        }
        Verdict::Solved(Solution::new(moves, total, optimal || total == 0))
    }

    /// The verdict of a search by moves that has shown every solution to need at least `moves`.
    /// Weighted moves may be free, so that bounds nothing there.
    pub(crate) fn stopped_before(&self, moves: usize, reason: StopReason) -> Verdict<S::Move> {
        Verdict::Stopped {
            reason,
            lower_bound: if has_unit_costs::<S>() { moves as u64 } else { 0 },
        }
    }
}

pub(crate) const BROKEN_PROMISE: &str =
    "a path that the search found does not replay: the space breaks one of its laws";
