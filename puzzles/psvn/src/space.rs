//! The compiled rules as a state space, for states of `W` words and costs of the kind `C`.

use std::{marker::PhantomData, sync::Arc};

use tremaux::{Backward, Cost, Key, Packed, Shape, StateSpace, UnitCost};

use crate::rules::Rules;

pub(crate) struct Psvn<const W: usize, C> {
    pub(crate) rules: Arc<Rules>,
    start: [u64; W],
    costs: PhantomData<fn() -> C>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub(crate) rule: u32,
    /// Of the rule's free choices.
    pub(crate) combination: u32,
}

/// The engine tells from this type whether the fewest moves are the cheapest.
pub(crate) trait RuleCost: Cost + 'static {
    fn of(rules: &Rules, step: Move) -> Self;
}

impl RuleCost for UnitCost {
    #[inline(always)]
    fn of(_: &Rules, _: Move) -> Self {
        Self
    }
}

impl RuleCost for u64 {
    #[inline(always)]
    fn of(rules: &Rules, step: Move) -> Self {
        rules.description.operators[step.rule as usize].cost.into()
    }
}

impl<const W: usize, C> Psvn<W, C> {
    pub(crate) fn new(rules: Arc<Rules>, start: &[u16]) -> Self {
        Self { start: rules.description.layout.pack(start), rules, costs: PhantomData }
    }
}

impl<const W: usize, C: RuleCost> StateSpace for Psvn<W, C> {
    type State = [u64; W];
    type Move = Move;

    fn start(&self) -> [u64; W] {
        self.start
    }

    #[inline]
    fn is_goal(&self, state: &[u64; W]) -> bool {
        self.rules.goals.first_match(state).is_some()
    }

    #[inline(always)]
    fn successors(&self, state: &[u64; W], emit: impl FnMut(Move, [u64; W])) {
        self.successors_where(state, |_| true, emit);
    }

    #[inline(always)]
    fn successors_where(
        &self,
        state: &[u64; W],
        wanted: impl Fn(&Move) -> bool,
        mut emit: impl FnMut(Move, [u64; W]),
    ) {
        self.rules.forward.each_match(
            state,
            #[inline(always)]
            |rule, compiled| {
                for combination in 0..compiled.children {
                    let step = Move { rule, combination };
                    if wanted(&step) {
                        emit(step, compiled.child(state, combination));
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn cost(&self, _: &[u64; W], step: &Move) -> impl Cost {
        C::of(&self.rules, *step)
    }

    #[inline(always)]
    fn undoes(&self, previous: &Move, next: &Move) -> bool {
        self.rules.inverses[previous.rule as usize] == Some(next.rule)
    }

    fn shape(&self) -> Shape {
        if self.rules.is_undirected { Shape::Undirected } else { Shape::Directed }
    }
}

impl<const W: usize, C: RuleCost> Packed for Psvn<W, C>
where
    [u64; W]: Key,
{
    type Key = [u64; W];

    #[inline(always)]
    fn pack(&self, state: &[u64; W]) -> [u64; W] {
        *state
    }

    #[inline(always)]
    fn unpack(&self, key: [u64; W]) -> [u64; W] {
        key
    }
}

impl<const W: usize, C: RuleCost> Backward for Psvn<W, C> {
    fn goals(&self, mut emit: impl FnMut([u64; W])) {
        self.rules.to_goals.each_match(&[0; W], |goal, compiled| {
            let states =
                (0..compiled.children).map(|combination| compiled.child(&[0; W], combination));
            // Goals may overlap.
            states
                .filter(|state| self.rules.goals.first_match(state) == Some(goal))
                .for_each(&mut emit);
        });
    }

    #[inline]
    fn predecessors(&self, state: &[u64; W], mut emit: impl FnMut(Move, [u64; W])) {
        self.rules.backward.each_match(state, |rule, compiled| {
            let step = Move { rule, combination: self.rules.forward.rule(rule).combination(state) };
            for combination in 0..compiled.children {
                emit(step, compiled.child(state, combination));
            }
        });
    }

    /// The number is that of the layout of states.
    fn table_key(&self) -> Option<String> {
        Some(format!("psvn 1 {:016x}, in {W} words", self.rules.digest))
    }
}
