//! A rule set as a state space, for states of `W` words and costs of the kind `C`.

use std::{
    marker::PhantomData,
    sync::{Arc, OnceLock},
};

use tremaux::{
    Backward, Cost, Key, Packed, Shape, StateSpace, UnitCost,
    plugin::{Notation, Picture},
};

use crate::{
    frontend::Frontend,
    pdb::Abstraction,
    program::{Compiled, Program},
    rule::{Step, Value},
    rule_set::{Bits, RuleSet},
};

#[derive(Clone)]
pub(crate) struct Space<const W: usize, C> {
    pub(crate) rules: Arc<RuleSet>,
    frontend: Arc<dyn Frontend>,
    start: [u64; W],
    /// Clones share it, so it is made once.
    abstraction: Arc<OnceLock<Abstraction>>,
    costs: PhantomData<fn() -> C>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub(crate) rule: u32,
    /// Of the rule's free choices.
    combination: u32,
}

/// The engine tells from this type whether the fewest moves are the cheapest.
pub(crate) trait RuleCost: Cost + Clone + 'static {
    fn of(rules: &RuleSet, step: Move) -> Self;
}

impl RuleCost for UnitCost {
    #[inline(always)]
    fn of(_: &RuleSet, _: Move) -> Self {
        Self
    }
}

impl RuleCost for u64 {
    #[inline(always)]
    fn of(rules: &RuleSet, step: Move) -> Self {
        rules.description.costs[step.rule as usize].into()
    }
}

impl<const W: usize, C> Space<W, C> {
    pub(crate) fn new(rules: Arc<RuleSet>, start: &[Value], frontend: Arc<dyn Frontend>) -> Self {
        let start = rules.description.layout.pack(start);
        Self { rules, frontend, start, abstraction: Arc::default(), costs: PhantomData }
    }

    pub(crate) fn abstraction(&self) -> &Abstraction {
        self.abstraction.get_or_init(|| Abstraction::new(&self.rules, &self.values(&self.start)))
    }

    pub(crate) fn values(&self, state: &[u64; W]) -> Vec<Value> {
        self.rules.description.layout.unpack(state)
    }

    #[inline(never)]
    fn raise_any_fault(&self, faults: &Program, state: [u64; W]) {
        if faults.first_match(&state).is_some() {
            self.frontend.fault(&self.values(&state)).raise();
        }
    }

    fn step(&self, step: &Move) -> Step {
        let choices = self.rules.forward.rule(step.rule).chosen(step.combination);
        Step { rule: step.rule as usize, choices }
    }
}

impl<const W: usize, C: RuleCost> StateSpace for Space<W, C> {
    type State = [u64; W];
    type Move = Move;

    fn start(&self) -> [u64; W] {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, state: &[u64; W]) -> bool {
        let Bits { mask, values } = self.rules.goal_bits;
        state[0] & mask == values && self.rules.goals.first_match(state).is_some()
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
        if let Some(faults) = &self.rules.faults {
            self.raise_any_fault(faults, *state);
        }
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
        self.rules.inverses[previous.rule as usize] == next.rule
    }

    #[inline(always)]
    fn move_label(&self, step: &Move) -> Option<usize> {
        Some(step.rule as usize)
    }

    fn is_unsolvable(&self) -> bool {
        // Where the rules have faults, a search is left to meet them.
        self.rules.faults.is_none() && self.abstraction().is_unsolvable()
    }

    fn shape(&self) -> Shape {
        if self.rules.is_undirected { Shape::Undirected } else { Shape::Directed }
    }
}

impl<const W: usize, C: RuleCost> Packed for Space<W, C>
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

impl<const W: usize, C: RuleCost> Backward for Space<W, C> {
    fn goals(&self, mut emit: impl FnMut([u64; W])) {
        let description = &self.rules.description;
        for (number, goal) in (0..).zip(&description.goals) {
            let layout = &description.layout;
            let matches = Compiled::new(layout, &goal.to_matches(&layout.sizes));
            for combination in 0..matches.children {
                let state = matches.child(&[0; W], combination);
                // Goals may overlap.
                if self.rules.goals.first_match(&state) == Some(number) {
                    emit(state);
                }
            }
        }
    }

    #[inline]
    fn predecessors(&self, state: &[u64; W], mut emit: impl FnMut(Move, [u64; W])) {
        let backward = self.rules.backward.as_ref().expect("it is offered only if it is compiled");
        backward.each_match(state, |rule, compiled| {
            let step = Move { rule, combination: self.rules.forward.rule(rule).combination(state) };
            for combination in 0..compiled.children {
                emit(step, compiled.child(state, combination));
            }
        });
    }

    fn table_key(&self) -> Option<String> {
        let by_rules = || format!("rules 1 {:032x}", self.rules.digest);
        Some(format!("{}, in {W} words", self.frontend.perimeter_key().unwrap_or_else(by_rules)))
    }
}

impl<const W: usize, C: RuleCost> Notation for Space<W, C> {
    fn move_text(&self, step: &Move) -> String {
        self.frontend.move_text(&self.step(step))
    }

    fn state_text(&self, state: &[u64; W]) -> String {
        self.frontend.state_text(&self.values(state))
    }

    fn instance_text(&self, state: &[u64; W]) -> Option<String> {
        self.frontend.instance_text(&self.values(state))
    }

    fn draw(&self, state: &[u64; W]) -> Option<Picture> {
        self.frontend.draw(&self.values(state))
    }

    fn play_unlisted(&self, state: &mut [u64; W], text: &str) -> bool {
        let mut children = Vec::new();
        self.rules.successors(&self.values(state), &mut |step, child| {
            let name = self.frontend.short_move_text(&step);
            if name.is_some_and(|name| name.eq_ignore_ascii_case(text)) {
                children.push(child);
            }
        });
        if let [child] = &children[..] {
            *state = self.rules.description.layout.pack(child);
        }
        children.len() == 1
    }

    fn confirm(&self, moves: &[Move]) -> Result<(), String> {
        let steps = Vec::from_iter(moves.iter().map(|step| self.step(step)));
        self.frontend.confirm(&self.values(&self.start), &steps)
    }
}
