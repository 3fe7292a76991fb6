//! Random rule sets, and what they mean by brute force. The crate's own tests use this too.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use fastrand::Rng;
use tremaux::plugin::Budget;
use tremaux_rules::{Frontend, Rule, RuleSet, RuleSetBuilder, Step, Test, Value, Write};

pub type State = Vec<Value>;

#[derive(Debug, Default)]
pub struct Plain {
    pub sizes: Vec<u32>,
    pub rules: Vec<Rule>,
    pub goals: Vec<Vec<Test>>,
    pub start: State,
}

/// Names moves and states by their numbers.
pub struct Numbers;

impl Frontend for Numbers {
    fn move_text(&self, step: &Step) -> String {
        step.choices.iter().fold(format!("r{}", step.rule), |text, value| format!("{text}-{value}"))
    }

    fn state_text(&self, state: &[Value]) -> String {
        format!("{state:?}")
    }
}

/// The tests that only `state` passes.
pub fn exactly(state: &[Value]) -> Vec<Test> {
    state.iter().enumerate().map(|(position, &value)| Test::Is { position, value }).collect()
}

/// The writes that move each value in `cycle` to the position before it.
pub fn rotation(cycle: &[usize]) -> Vec<Write> {
    let next = cycle.iter().cycle().skip(1);
    cycle.iter().zip(next).map(|(&position, &from)| Write::Copy { position, from }).collect()
}

/// A way to price rules: all alike, small and often free, or far apart.
fn pricing(random: &mut Rng) -> impl Fn(&mut Rng) -> u32 + use<> {
    let lists: [&[u32]; 6] =
        [&[1], &[1], &[6, 9], &[0, 1, 1, 2, 7], &[1, 254, 255], &[1, 777, 40_001, u32::MAX]];
    let costs = lists[random.usize(..lists.len())];
    move |random| costs[random.usize(..costs.len())]
}

impl Plain {
    /// Any tests and writes, over domains of different sizes.
    pub fn general(random: &mut Rng, rules: usize) -> Self {
        let sizes =
            Vec::from_iter((0..random.usize(3..7)).map(|_| [1, 2, 2, 3, 3, 5][random.usize(..6)]));
        let mut plain = Self { sizes, ..Self::default() };
        plain.start =
            (0..plain.sizes.len()).map(|position| plain.value(random, position)).collect();
        let price = pricing(random);
        for _ in 0..rules {
            let tests = (0..random.usize(..4)).map(|_| plain.test(random)).collect();
            let mut writes = Vec::new();
            for position in 0..plain.sizes.len() {
                writes.push(match random.u8(..24) {
                    0..5 => Write::Constant { position, value: plain.value(random, position) },
                    5..8 => Write::Copy { position, from: random.usize(..plain.sizes.len()) },
                    8 => Write::Choice { position, choice: random.usize(..2) },
                    _ => continue,
                });
            }
            plain.rules.push(Rule { tests, writes, cost: price(random) });
        }
        plain.add_goals(random);
        plain
    }

    /// Rules that rearrange values, some of which may be alike. The last position may be a switch
    /// that is no part of the board.
    pub fn rearranging(random: &mut Rng) -> Self {
        let cells = random.usize(3..7);
        let kinds = if random.bool() { cells } else { random.usize(2..=cells) };
        let mut plain = Self { sizes: vec![kinds as u32 + 1; cells], ..Self::default() };
        plain.start = (0..cells).map(|cell| (cell % kinds) as Value).collect();
        random.shuffle(&mut plain.start);
        let has_switch = random.u8(..4) == 0;
        if has_switch {
            plain.sizes.push(2);
            plain.start.push(0);
        }
        let price = pricing(random);
        let style = random.u8(..4);
        let has_reverses = random.bool();
        // The same rule at each turn of a ring makes a puzzle with symmetries.
        let turns = if random.bool() { cells } else { 1 };
        for _ in 0..random.usize(2..9).div_ceil(turns) {
            let mut order = Vec::from_iter(0..cells);
            random.shuffle(&mut order);
            order.truncate(random.usize(2..=cells));
            let cost = price(random);
            for turn in 0..turns {
                let mut cycle = Vec::from_iter(order.iter().map(|cell| (cell + turn) % cells));
                for _ in 0..=u8::from(has_reverses) {
                    let mut rule = Rule { tests: Vec::new(), writes: rotation(&cycle), cost };
                    if style == 1 || style == 2 {
                        rule.tests.push(Test::Is { position: cycle[0], value: 0 });
                    }
                    if style >= 2 && random.bool() {
                        rule.tests.push(plain.test(random));
                    }
                    if has_switch && random.bool() {
                        rule.writes
                            .push(Write::Constant { position: cells, value: random.u16(..2) });
                    }
                    plain.rules.push(rule);
                    cycle.reverse();
                }
            }
        }
        if random.bool() {
            let mut goal = plain.start.clone();
            random.shuffle(&mut goal[..cells]);
            plain.goals.push(exactly(&goal));
        } else {
            plain.add_goals(random);
        }
        plain
    }

    /// Groups of bits, and rules that move a one within a group. Most groups start with a single one.
    pub fn bits(random: &mut Rng) -> Self {
        let width = random.usize(2..5);
        let groups = random.usize(2..5);
        let mut plain = Self { sizes: vec![2; width * groups], ..Self::default() };
        plain.start = vec![0; width * groups];
        for group in (0..groups).chain((random.u8(..4) == 0).then_some(0)) {
            plain.start[group * width + random.usize(..width)] = 1;
        }
        let price = pricing(random);
        for _ in 0..6 * groups {
            let first = width * random.usize(..groups);
            let from = random.usize(..width);
            let to = first + (from + random.usize(1..width)) % width;
            let from = first + from;
            let mut tests =
                vec![Test::Is { position: from, value: 1 }, Test::Is { position: to, value: 0 }];
            for _ in 0..random.usize(..3) {
                let position = random.usize(..width * groups);
                tests.push(Test::Is { position, value: (random.u8(..3) == 0).into() });
            }
            let writes = vec![
                Write::Constant { position: from, value: 0 },
                Write::Constant { position: to, value: 1 },
            ];
            plain.rules.push(Rule { tests, writes, cost: price(random) });
        }
        let mut goal = exactly(&plain.walk(random));
        goal.retain(|_| random.u8(..4) > 0);
        plain.goals.push(goal);
        plain
    }

    /// Each kind in turn.
    pub fn of_any_kind(random: &mut Rng, case: usize) -> Self {
        match case % 5 {
            0 | 1 => Self::rearranging(random),
            2 | 3 => Self::general(random, 4 + case % 13),
            _ => Self::bits(random),
        }
    }

    fn value(&self, random: &mut Rng, position: usize) -> Value {
        random.u32(..self.sizes[position]) as Value
    }

    fn test(&self, random: &mut Rng) -> Test {
        let position = random.usize(..self.sizes.len());
        match random.u8(..5) {
            0 => Test::Equal { position, other: random.usize(..self.sizes.len()) },
            1 | 2 => Test::Is { position, value: self.value(random, position) },
            _ => Test::OneOf {
                position,
                values: (0..3).map(|_| self.value(random, position)).collect(),
            },
        }
    }

    /// Most are parts of states that can be reached.
    fn add_goals(&mut self, random: &mut Rng) {
        for _ in 0..random.usize(1..3) {
            let mut goal = exactly(&self.walk(random));
            goal.retain(|_| random.u8(..4) > 0);
            goal.extend((random.u8(..4) == 0).then(|| self.test(random)));
            self.goals.push(goal);
        }
    }

    fn walk(&self, random: &mut Rng) -> State {
        (0..20).fold(self.start.clone(), |state, _| {
            random.choice(self.moves(&state)).map_or(state, |(_, child)| child)
        })
    }

    pub fn compile(&self) -> Arc<RuleSet> {
        let mut builder = RuleSetBuilder::new(&Budget::default());
        self.sizes.iter().for_each(|&size| _ = builder.add_position(size).unwrap());
        self.rules.iter().for_each(|rule| _ = builder.add_rule(rule).unwrap());
        self.goals.iter().for_each(|goal| builder.add_goal(goal).unwrap());
        Arc::new(builder.build().unwrap())
    }

    pub fn is_goal(&self, state: &[Value]) -> bool {
        self.goals.iter().any(|goal| goal.iter().all(|test| test.holds(state)))
    }

    /// The number of each move's rule, and its child.
    pub fn moves(&self, state: &[Value]) -> Vec<(usize, State)> {
        let mut moves = Vec::new();
        for (number, Rule { tests, writes, .. }) in self.rules.iter().enumerate() {
            if !tests.iter().all(|test| test.holds(state)) {
                continue;
            }
            // There are at most two choices, in domains of at most five values.
            let has_choices = writes.iter().any(|write| matches!(write, Write::Choice { .. }));
            let mut children = BTreeSet::new();
            for chosen in 0..if has_choices { 25 } else { 1 } {
                let mut child = state.to_vec();
                for &write in writes {
                    child[write.position()] = match write {
                        Write::Constant { value, .. } => value,
                        Write::Copy { from, .. } => state[from],
                        Write::Choice { choice, .. } => [chosen % 5, chosen / 5][choice],
                    };
                }
                if child.iter().zip(&self.sizes).all(|(&value, &size)| u32::from(value) < size) {
                    children.insert(child);
                }
            }
            moves.extend(children.into_iter().map(|child| (number, child)));
        }
        moves
    }

    /// Each state that can be reached, and the least cost from it to a goal.
    pub fn distances(&self) -> BTreeMap<State, Option<u64>> {
        let mut parents = BTreeMap::from([(self.start.clone(), Vec::new())]);
        let mut unexpanded = vec![self.start.clone()];
        while let Some(state) = unexpanded.pop() {
            for (rule, child) in self.moves(&state) {
                if !parents.contains_key(&child) {
                    unexpanded.push(child.clone());
                }
                parents.entry(child).or_default().push((state.clone(), self.rules[rule].cost));
            }
        }
        let mut distances = BTreeMap::from_iter(parents.keys().map(|state| (state.clone(), None)));
        let goals = parents.keys().filter(|state| self.is_goal(state));
        let mut open = BTreeSet::from_iter(goals.map(|goal| (0, goal)));
        while let Some((distance, state)) = open.pop_first() {
            if distances[state].is_none() {
                distances.insert(state.clone(), Some(distance));
                let farther = parents[state].iter().map(|it| (distance + u64::from(it.1), &it.0));
                open.extend(farther);
            }
        }
        distances
    }
}

/// Sliding tiles, with the blank first at the goal.
pub fn tiles(side: usize, start: &[Value]) -> Plain {
    let cells = side * side;
    let mut rules = Vec::new();
    for blank in 0..cells {
        let steps = |tile: &usize| {
            (tile / side).abs_diff(blank / side) + (tile % side).abs_diff(blank % side)
        };
        for tile in (0..cells).filter(|tile| steps(tile) == 1) {
            let tests = vec![Test::Is { position: blank, value: 0 }];
            rules.push(Rule { tests, writes: rotation(&[blank, tile]), cost: 1 });
        }
    }
    let goals = vec![exactly(&Vec::from_iter(0..cells as Value))];
    Plain { sizes: vec![cells as u32; cells], rules, goals, start: start.to_vec() }
}

/// The Tower of Hanoi on four pegs.
pub fn discs(count: usize) -> Plain {
    let mut rules = Vec::new();
    for position in 0..count {
        for (from, to) in (0..16).map(|pair| (pair / 4, pair % 4)).filter(|(from, to)| from != to) {
            let values = Vec::from_iter((0..4).filter(|&peg| peg != from && peg != to));
            let elsewhere = |position| Test::OneOf { position, values: values.clone() };
            let tests = (0..position).map(elsewhere).chain([Test::Is { position, value: from }]);
            let writes = vec![Write::Constant { position, value: to }];
            rules.push(Rule { tests: tests.collect(), writes, cost: 1 });
        }
    }
    Plain {
        sizes: vec![4; count],
        rules,
        goals: vec![exactly(&vec![3; count])],
        start: vec![0; count],
    }
}
