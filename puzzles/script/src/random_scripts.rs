//! Tracing against the interpreter, on random scripts. They are small enough to try every state.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use tremaux::{
    Cancel,
    plugin::{Budget, Input, Options, Request},
};

use crate::{Plugin, case::Ending, program::Program};

const DOMAINS: [&[&str]; 6] = [
    &["0", "1", "2"],
    &["0", "1", "2"],
    &["0", "1", "2", "3"],
    &["2", "1", "0"],
    &["false", "true"],
    &["1", "'a'"],
];

struct Author {
    random: Rng,
    variables: usize,
    /// Whether the script may hold errors, such as a sum of booleans.
    is_careless: bool,
}

impl Author {
    fn script(seed: u64) -> String {
        let mut random = Rng::with_seed(seed);
        let variables = random.usize(2..=4);
        let mut author = Self { is_careless: seed.is_multiple_of(3), variables, random };
        let mut text = String::new();
        for key in 1..=variables {
            let values = DOMAINS[author.random.usize(..if author.is_careless { 6 } else { 4 })];
            text +=
                &format!("variable({key}, {{{}}}, {})\n", values.join(", "), author.one_of(values));
        }
        for name in 0..author.random.usize(2..=6) {
            text += &format!("move({name}, function(s) local t = 0\n{}end)\n", author.block(2));
        }
        for _ in 0..author.random.usize(1..=2) {
            let tests = [author.condition(), author.condition()];
            text += &format!("goal(function(s) local t = 1 return {} end)\n", tests.join(" and "));
        }
        text
    }

    fn one_of(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn key(&mut self) -> String {
        match self.random.u8(..8) {
            0 if self.is_careless => format!("s[{}]", self.key()),
            1 => format!("(s[{}] == 1 and 1 or 2)", self.key()),
            _ => self.random.usize(1..=self.variables).to_string(),
        }
    }

    fn value(&mut self) -> String {
        match self.random.u8(..12) {
            0 => format!("({} {} 1)", self.value(), self.one_of(&["+", "-", "/"])),
            1 => format!("(({} + {}) % 3)", self.value(), self.value()),
            2 if self.is_careless => self.one_of(&["nil", "true", "'a'", "-1"]).to_owned(),
            3 => "t".to_owned(),
            4..=6 => self.random.u8(..3).to_string(),
            _ => format!("s[{}]", self.key()),
        }
    }

    fn condition(&mut self) -> String {
        match self.random.u8(..7) {
            0 => format!("not ({})", self.condition()),
            1 => format!(
                "({} {} {})",
                self.condition(),
                self.one_of(&["and", "or"]),
                self.condition()
            ),
            2..=4 => format!("s:is({}, {})", self.key(), self.value()),
            _ => format!("{} {} {}", self.value(), self.one_of(&["==", "~=", "<"]), self.value()),
        }
    }

    fn block(&mut self, depth: usize) -> String {
        (0..self.random.usize(1..=3)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        match self.random.u8(..10) {
            0 | 1 if depth > 0 => {
                let condition = self.condition();
                format!("if {condition} then {} else {} end", self.block(depth - 1), self.block(0))
            }
            2 => {
                let result = self.one_of(&["false", "false", "0", "3", "true", "t", ""]);
                let result = if result == "t" && !self.is_careless { "t // 1 % 5" } else { result };
                format!("if {} then return {result} end", self.condition())
            }
            3 => format!("t = {}", self.value()),
            4 | 5 => format!("s:swap({}, {})", self.key(), self.key()),
            6 => {
                format!("s[{}], s[{}] = {}, {}", self.key(), self.key(), self.value(), self.value())
            }
            _ => format!("s[{}] = {}", self.key(), self.value()),
        }
    }
}

/// `None` if it fails within reach of its start.
fn program(script: &str) -> Option<Program> {
    Program::new("random", script, None, &Budget::default(), &Cancel::new()).ok()
}

fn every_state(program: &Program) -> Vec<Vec<u16>> {
    let mut states = vec![Vec::new()];
    for variable in 0..program.declarations.variables.len() {
        let values = 0..program.declarations.size(variable) as u16;
        let longer = |state: &Vec<u16>| {
            values.clone().map(|it| [&state[..], &[it]].concat()).collect::<Vec<_>>()
        };
        states = states.iter().flat_map(longer).collect();
    }
    states
}

/// How a call ends, and the state after it.
type Outcome = (Ending, Vec<u16>);

fn interpreted(program: &Program, action: usize, state: &[u16]) -> Option<Outcome> {
    let mut child = state.to_vec();
    match program.interpret(action, state, &mut child) {
        Ok(cost) => Some((Ending::Cost(cost?), child)),
        Err(_) => Some((Ending::Fault, state.to_vec())),
    }
}

#[test]
fn cases_do_what_the_interpreter_does_in_every_state() {
    let mut endings = HashMap::<_, usize>::new();
    for seed in 0..600 {
        // The start is solved and has no move, so no error is within reach.
        let guard = "(function(s) if s.on then return body(s) end return false end)";
        let script = format!(
            "local move_, goal_ = move, goal
             local function move(name, body) move_(name, {guard}) end
             local function goal(body) goal_({guard}) end
             {}variable('on', {{false, true}}, false)",
            Author::script(seed)
        );
        let program = program(&script).expect(&script);
        for state in every_state(&program) {
            for (action, cases) in program.traces.cases.iter().enumerate() {
                let taken = cases.as_ref().unwrap().iter().filter(|case| case.applies_to(&state));
                let outcomes = taken.map(|case| (case.ending, case.child(&state)));
                let expected = Vec::from_iter(interpreted(&program, action, &state));
                assert_eq!(
                    Vec::from_iter(outcomes),
                    expected,
                    "{action} at {state:?} in\n{script}"
                );
                *endings.entry(expected.first().map(|it| it.0)).or_default() += 1;
            }
        }
    }
    for ending in [Ending::Fault, Ending::Cost(0), Ending::Cost(1), Ending::Cost(3)] {
        assert!(endings[&Some(ending)] > 100, "{endings:?}");
    }
}

/// The least cost of each reachable state, by Dijkstra's algorithm on the interpreter.
fn distances(program: &Program) -> HashMap<Vec<u16>, u64> {
    let mut closed = HashMap::new();
    let mut open = BTreeSet::from([(0, program.declarations.start())]);
    while let Some((distance, state)) = open.pop_first() {
        if closed.contains_key(&state) {
            continue;
        }
        for action in program.declarations.moves() {
            if let Some((Ending::Cost(cost), child)) = interpreted(program, action, &state) {
                open.insert((distance + u64::from(cost), child));
            }
        }
        closed.insert(state, distance);
    }
    closed
}

#[test]
fn searches_find_what_the_interpreter_does() {
    // A move that is never legal and cannot be traced has the whole script interpreted.
    const TOO_WIDE: &str = "
        for key = 11, 13 do variable(key, range(0, 99), 0) end
        move('wide', function(s) return s[11] + s[12] + s[13] < 0 end)\n";
    // With these, each move has many paths and few that are taken, so only those are traced.
    const WIDE: &str = "variable(9, range(0, 600), 0) local declare = move
        local function move(name, body) declare(name, function(s) return s[9] == 0 and body(s) end) end\n";
    let mut longer_solutions = 0;
    for seed in 1000..1200 {
        let script = Author::script(seed);
        let Some(program) = program(&script) else { continue };
        let distances = distances(&program);
        let is_goal = |state: &[u16]| {
            program.declarations.goals().any(|goal| interpreted(&program, goal, state).is_some())
        };
        let least =
            distances.iter().filter(|(state, _)| is_goal(state)).map(|(_, &cost)| cost).min();
        longer_solutions += usize::from(least > Some(1));
        for extra in ["", WIDE, TOO_WIDE] {
            let options = Options::new().with_text("rules", "random", &format!("{extra}{script}"));
            let instance = Input::new("").instances(&Plugin, &options).next().unwrap().unwrap();
            assert_eq!(instance.notes().len(), usize::from(extra == TOO_WIDE), "{script}");
            let states = instance.explore(&Request::new()).unwrap().states();
            assert_eq!(states, distances.len() as u64, "{extra}{script}");
            for request in [Request::new(), Request::new().strategy("dijkstra")] {
                let answer = instance.solve(&request).unwrap();
                assert_eq!(answer.outcome().solution().map(|it| it.cost), least, "{extra}{script}");
            }
        }
    }
    assert!(longer_solutions > 10, "{longer_solutions}");
}
