//! PSVN against a plain interpreter on random definitions, and against a Rust plugin.

use std::collections::{BTreeSet, HashMap, HashSet};

use fastrand::Rng;
use proptest::{collection::vec, prelude::*, sample::select};
use tremaux::{
    Limits,
    plugin::{Checker, Input, Instance, Options, Request},
};
use tremaux_matchsticks as matchsticks;
use tremaux_psvn::Plugin;

use tremaux_testing::{count, instance, instance_with, seeded, solve};

const MATCHSTICKS: &str = include_str!("matchsticks.psvn");

fn rules(text: &str) -> Options {
    Options::new().with_text("rules", "my.psvn", text)
}

fn beads() -> &'static str {
    let manual = include_str!("../../../docs/psvn.md");
    manual.split_once("```psvn\n").unwrap().1.split_once("```").unwrap().0
}

fn layers(instance: &Instance) -> Vec<u64> {
    instance.explore(&Request::new()).unwrap().layers
}

fn cost(instance: &Instance, request: &Request) -> Option<u64> {
    let answer = instance.solve(request).unwrap();
    assert_eq!(answer.outcome().stop_reason(), None);
    answer.outcome().solution().map(|solution| solution.cost)
}

/// A definition as its tokens, read as the manual says. A domain is known by its size.
struct Plain {
    sizes: Vec<u32>,
    rules: Vec<(Vec<String>, Vec<String>, u64)>,
    goals: Vec<Vec<String>>,
}

type Bindings = HashMap<(u32, String), u32>;

impl Plain {
    /// Few positions are in play. Others stand between them, to spread the state over more words.
    fn random(random: &mut Rng, has_stars: bool) -> Self {
        let padding = [0, 0, 7, 30][random.usize(..4)];
        let has_costs = random.bool();
        let mut sizes = Vec::new();
        for _ in 0..random.usize(1..5) {
            sizes.extend(vec![1000; random.usize(padding / 2..=padding)]);
            sizes.push([1, 2, 3, 3, 3, 5][random.usize(..6)]);
        }
        let side = |random: &mut Rng| -> Vec<String> {
            let mut bound = HashSet::new();
            let token = |&size: &u32| {
                let star = if has_stars && random.u8(..5) == 0 { "*" } else { "" };
                let variable = format!("{}{size}", ["X", "Y"][random.usize(..2)]);
                match random.u8(..if size == 1000 { 1 } else { 5 }) {
                    0 => "-".to_owned(),
                    1 | 2 => format!("{star}{}", random.u32(..size)),
                    _ if bound.insert(variable.clone()) => variable,
                    _ => format!("{star}{variable}"),
                }
            };
            sizes.iter().map(token).collect()
        };
        let mut rules = Vec::new();
        for _ in 0..[1, 3, 6, 80][random.usize(..4)] {
            rules.push((side(random), side(random), if has_costs { random.u64(..4) } else { 1 }));
        }
        let fixed =
            |(token, &size): (String, &u32)| if size == 1000 { "999".into() } else { token };
        let goal = |_| side(random).into_iter().zip(&sizes).map(fixed).collect();
        Self { goals: (0..2).map(goal).collect(), rules, sizes }
    }

    fn text(&self) -> String {
        let mut text = format!("{}\n{}\n", self.sizes.len(), spaced(&self.sizes));
        for (left, right, cost) in &self.rules {
            text += &format!("{} => {} LABEL R COST {cost}\n", left.join(" "), right.join(" "));
        }
        self.goals.iter().fold(text, |text, goal| format!("{text}GOAL {}\n", goal.join(" ")))
    }

    fn bind(&self, side: &[String], state: &[u32]) -> Option<Bindings> {
        let mut bound = Bindings::new();
        for ((token, &value), &size) in side.iter().zip(state).zip(&self.sizes) {
            let token = token.trim_start_matches('*');
            if token != "-" {
                let by_name = |_| *bound.entry((size, token.to_owned())).or_insert(value);
                (token.parse().unwrap_or_else(by_name) == value).then_some(())?;
            }
        }
        Some(bound)
    }

    /// Whether a left side or a goal matches `state` but for its stars.
    fn breaks_a_star(&self, state: &[u32]) -> bool {
        self.rules.iter().map(|rule| &rule.0).chain(&self.goals).any(|side| {
            let plain =
                |token: &String| if token.contains('*') { "-".into() } else { token.clone() };
            let without_stars = Vec::from_iter(side.iter().map(plain));
            self.bind(&without_stars, state).is_some() && self.bind(side, state).is_none()
        })
    }

    fn edges(&self, state: &[u32]) -> Vec<(Vec<u32>, u64)> {
        let mut edges = Vec::new();
        for (left, right, cost) in &self.rules {
            let mut partial = Vec::from_iter(self.bind(left, state).map(|it| (state.to_vec(), it)));
            for (at, token) in right.iter().enumerate().filter(|(_, token)| *token != "-") {
                let key = (self.sizes[at], token.trim_start_matches('*').to_owned());
                for (mut child, mut bound) in std::mem::take(&mut partial) {
                    let known = key.1.parse().ok().or(bound.get(&key).copied());
                    for value in known.map_or(0..key.0, |value| value..value + 1) {
                        child[at] = value;
                        bound.insert(key.clone(), value);
                        partial.push((child.clone(), bound.clone()));
                    }
                }
            }
            edges.extend(partial.into_iter().map(|(child, _)| (child, *cost)));
        }
        edges
    }

    /// The least cost, or the fewest moves, to each state.
    fn distances(&self, start: &[u32], by_cost: bool) -> Vec<(u64, Vec<u32>)> {
        let mut open = BTreeSet::from([(0, start.to_vec())]);
        let mut closed = HashSet::new();
        let mut found = Vec::new();
        while let Some((so_far, state)) = open.pop_first() {
            if closed.insert(state.clone()) {
                let step = |(child, cost)| (so_far + if by_cost { cost } else { 1 }, child);
                open.extend(self.edges(&state).into_iter().map(step));
                found.push((so_far, state));
            }
        }
        found
    }
}

fn spaced(numbers: &[u32]) -> String {
    numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn random_definitions_mean_what_an_interpreter_says() {
    let mut random = Rng::with_seed(1);
    let mut solved = 0;
    for case in 0..300 {
        let has_stars = case % 3 == 0;
        let plain = Plain::random(&mut random, has_stars);
        let value = |&size: &u32| if size == 1000 { 999 } else { random.u32(..size) };
        let start: Vec<_> = plain.sizes.iter().map(value).collect();
        let text = spaced(&start);
        let what = format!("{start:?} in\n{}", plain.text());
        let options = rules(&plain.text());
        if plain.breaks_a_star(&start) {
            assert!(outcome(&plain.text(), &text).contains("but for its star"), "{what}");
            continue;
        }
        let instance = instance_with(&Plugin, &text, &options);

        let by_moves = plain.distances(&start, false);
        let sizes = by_moves.chunk_by(|a, b| a.0 == b.0).map(|layer| layer.len() as u64);
        assert_eq!(layers(&instance), Vec::from_iter(sizes), "{what}");

        let is_goal =
            |state: &[u32]| plain.goals.iter().any(|goal| plain.bind(goal, state).is_some());
        let least = plain.distances(&start, true).iter().find(|it| is_goal(&it.1)).map(|it| it.0);
        solved += usize::from(least > Some(0));
        assert_eq!(cost(&instance, &Request::new()), least, "{what}");
        assert_eq!(cost(&instance, &Request::new().strategy("dijkstra")), least, "{what}");
        if instance.heuristics().contains(&"perimeter") {
            assert_eq!(
                cost(&instance, &Request::new().strategy("astar").heuristic("perimeter")),
                least,
                "{what}"
            );
        }
        if !has_stars && case % 4 == 0 {
            let request = Request::new().limits(Limits::new().nodes(300).threads(1));
            let checker = Checker::new(&Plugin).options(options).request(request);
            let report = checker.instances(Input::new(&text)).unwrap();
            assert!(report.holds(), "{report}\n{what}");
        }
    }
    assert!(solved > 30, "{solved}");
}

#[test]
fn matchsticks_is_the_same_puzzle_as_a_file() {
    let file = instance_with(&Plugin, "no L L L L _ R R R R", &rules(MATCHSTICKS));
    let native = instance(&matchsticks::Plugin, "8");
    assert_eq!((layers(&file), count(&file)), (layers(&native), count(&native)));
    let [ours, theirs] = [&file, &native].map(|it| solve(it).unwrap().join(" "));
    assert_eq!(ours, theirs.to_uppercase());
    assert_eq!((file.verify(&theirs).error, native.verify(&ours).error), (None, None));
}

#[test]
fn the_manual_s_puzzle_is_short_and_works() {
    assert!(beads().lines().count() <= 15);
    let options = rules(beads());
    let instance = instance_with(&Plugin, "blue green green red blue", &options);
    assert_eq!(cost(&instance, &Request::new()), Some(8));
    assert!(solve(&instance).unwrap().contains(&"PAINT(RED)".to_owned()));
    let report = Checker::new(&Plugin).options(options).examples();
    assert!(report.holds(), "{report}");
}

#[test]
fn a_star_is_tested_by_every_strategy() {
    for star in ["*", "\\"] {
        // From 0 1, the first rule leads to a state that breaks the second's star.
        let text = format!("2  3 2  0 - => 1 -  1 {star}0 => 2 {star}1  GOAL 2 1");
        let options = rules(&text);
        for (start, least) in [("0 0", Some(2)), ("0 1", None)] {
            let instance = instance_with(&Plugin, start, &options);
            for strategy in ["bfs", "bidirectional", "iddfs", "idastar", "astar"] {
                assert_eq!(
                    cost(&instance, &Request::new().strategy(strategy)),
                    least,
                    "{strategy}"
                );
            }
        }
        let refusal = "the rule on line 1 matches this state but for its star at position 2";
        assert!(outcome(&text, "1 1").contains(refusal));
    }
    assert!(outcome("2 2 2 GOAL 1 *0", "1 1").contains("the goal on line 1 matches"));
}

#[test]
fn a_slip_is_an_error_that_says_what_to_write() {
    let read = |rule: &str| {
        let head = "DOMAIN hue 2 red green DOMAIN side 2 up down\n4 hue side 4 4";
        outcome(&format!("{head}\n{rule}\nGOAL - - - -"), "red up 0 0")
    };
    for (rule, error) in [
        ("gren - - - => red - - -", "column 1: `gren` is no value; write `GREEN`"),
        ("red - - - => up - - -", "`up` is no value of this position; write one of RED GREEN"),
        ("red - - - => blue - - -", "`blue` is no value of this position; write one of RED GREEN"),
        ("- - 4 - => - - 0 -", "`4` is no value of this position; write a value from 0 to 3"),
        ("- - *-1 - => - - 0 -", "`*-1` is no value of this position"),
        ("- - 01 - => - - 0 -", "`01` is no value of this position"),
        ("- - O - => - - 1 -", "`O` is no value; write `0`"),
        ("_ - - - => red - - -", "write `-` for a position that does not matter"),
        ("- - A - => - - A+1 -", "`A+1` is neither a value nor a variable"),
        ("- - !0 - => - - 1 -", "so write a rule for each case"),
        ("- - 1..3 - => - - 0 -", "`1..3` is neither"),
        ("- - *X Y => - - Y X", "nothing gives `*X` a value"),
        ("- - - - => - - *X -", "nothing gives `*X` a value"),
        ("- X - - => - - X -", "`X` stands in two domains"),
        ("GOAL gren - - -", "`gren` is no value"),
    ] {
        let found = read(rule);
        assert!(found.starts_with("my.psvn, line 3") && found.contains(error), "{found}");
    }
    assert_eq!(read("Hue X O I => hue Any I Free"), "RED UP 0 0");
}

#[test]
fn verify_takes_a_plain_label_where_one_rule_with_it_applies() {
    let text = "1 4  0 => 1 LABEL up  1 => 2 LABEL up  1 => 3 LABEL up  GOAL 2";
    let instance = instance_with(&Plugin, "0", &rules(text));
    assert_eq!(instance.verify("up UP.2").error, None);
    let error = instance.verify("up up").error.unwrap();
    assert!(error.starts_with("move 2, `up`") && error.contains("UP.2 UP.3"), "{error}");
}

#[test]
fn too_many_goals_or_parents_leave_only_forward_search() {
    for body in ["0 - - => 1 - -  GOAL 1 - -", "- - - => 1 0 0  GOAL 1 0 0"] {
        let instance = instance_with(&Plugin, "0 5 5", &rules(&format!("3  2 2000 2000  {body}")));
        assert!(!instance.strategies().contains(&"bidirectional"));
        assert_eq!(solve(&instance).unwrap(), ["rule_1"]);
    }
}

#[test]
fn labels_are_made_unique() {
    let text = "1 7N ; a comment\n1 => 2 label up#\n2 => 3 LABEL up\n3 => 4 LABEL UP.1\n\
                - => -\n4 => 5 LABEL Up\ngoal 7\n5 => 6\n6 => any";
    let moves = solve(&instance_with(&Plugin, "1", &rules(text))).unwrap();
    assert_eq!(moves, ["UP#", "UP.2", "UP.1", "UP.3", "rule_6", "rule_7(7)"]);
}

/// The first line of what reading one state gives.
fn outcome(definition: &str, state: &str) -> String {
    let read: Vec<_> = Input::new(state).instances(&Plugin, &rules(definition)).collect();
    match &read[..] {
        [Ok(instance)] => instance.verify("").final_text,
        [Err(error)] => error.to_string().lines().next().unwrap().to_owned(),
        _ => panic!("{read:?}"),
    }
}

#[test]
fn a_state_may_be_written_in_several_ways() {
    let named = "DOMAIN d 2 a on(a,b)  4 d d 3 3N";
    for state in ["a ON(A,B) 2 3", "A on(a,b)\n02\t3"] {
        assert_eq!(outcome(named, state), "A ON(A,B) 2 3");
    }
    assert_eq!(outcome("4 5 5 5 5", "A title\n[[1, 2], [3, 4.0]]"), "1 2 3 4");
    assert_eq!(outcome(named, "a a 2"), "line 1, column 1: expected 4 values, found 3");
    assert_eq!(
        outcome(named, "a a 2 0"),
        "line 1, column 7: expected a value from 1 to 3, found `0`"
    );
    assert_eq!(outcome(named, "b a 2 1"), "line 1, column 1: expected one of A ON(A,B), found `b`");
}

#[test]
fn a_bad_definition_is_named() {
    let wide = format!("2048\n{}", "3 ".repeat(2048));
    let long = format!("1\n2\n{}", "GOAL -\n".repeat(100_001));
    for (text, error) in [
        ("", "my.psvn: expected a number of positions, but the file ends"),
        ("99999999999", "line 1, column 1: expected a number of positions from 1 to 2048"),
        ("2\n2 tile", "line 2, column 3: expected the domain of position 2 of 2, found `tile`"),
        ("1\n70000", "line 2, column 1: expected a size from 1 to 65536"),
        ("DOMAIN 4n 2 a b", "line 1, column 8: expected the domain's name"),
        ("DOMAIN d 1 a", "line 1, column 10: expected a number of values from 2"),
        ("DOMAIN d 2 a -", "line 1, column 14: `-` matches anything in a rule"),
        ("DOMAIN d 2 a A", "line 1, column 14: this domain already has `A`"),
        ("DOMAIN d 2 a b\ndomain D 2 a b", "line 2, column 8: there is already a domain `D`"),
        ("2\n2 2\n0 1 => 1\nGOAL 0 0", "line 3, column 9: expected 2 tokens after `=>`, found 1"),
        ("2\n2 2\n0 => 1 1", "line 3, column 2: expected 2 tokens before `=>`, found 1"),
        ("2\n2 2\n0 1=>1 0", "line 3, column 8: expected `=>` after 2 tokens, with spaces"),
        ("2\n2 2\nGOAL 0", "line 3, column 7: expected 2 tokens after `GOAL`, found 1"),
        ("1 2\n0 => 1 COST -1", "line 2, column 13: expected a cost from 0 to 2147483647"),
        ("1 2\n0 => 1 COST 1 LABEL a", "line 2, column 15: expected a rule"),
        ("1 2\n0 => 1 LABEL", "line 2, column 13: expected a label, but the file ends"),
        ("3 101 101 101\n- - - => A B C", "line 2, column 1: free choices may expand to at most"),
        (&wide, "line 2, column 2049: a state may take at most 32 words"),
        (&long, "line 100003, column 1: this file may have at most 100000 rules and goals"),
    ] {
        let found = outcome(text, "0 0\n0 0");
        assert!(found.starts_with("my.psvn") && found.contains(error), "{found}");
    }
}

const TOKENS: &[&str] = &[
    "",
    "-",
    "*",
    "*X",
    "X",
    "0",
    "1",
    "2",
    "3N",
    "65536",
    "4294967296",
    "=>",
    "GOAL",
    "LABEL",
    "COST",
    "DOMAIN",
    "#",
    "\n",
    "é",
    "\u{A0}",
    "\u{2013}",
    "red",
    "cell",
    "L",
];

proptest! {
    #![proptest_config(seeded(std::env::var("PROPTEST_CASES").map_or(1000, |it| it.parse().unwrap())))]

    #[test]
    fn a_damaged_definition_is_read_or_refused(
        text in select(vec![beads(), MATCHSTICKS, "2 3 3N X 1 => *2 Y COST 0 GOAL - 2"]),
        damage in vec((any::<prop::sample::Index>(), select(TOKENS), any::<bool>()), 1..5),
    ) {
        let mut tokens: Vec<_> = text.split(' ').collect();
        for (place, token, replaces) in damage {
            let at = place.index(tokens.len());
            tokens.splice(at..at + usize::from(replaces), [token]);
        }
        let options = rules(&tokens.join(" "));
        match tremaux::plugin::generate(&Plugin, Some("3"), &options, 1).next().unwrap() {
            Ok(state) => {
                let request = Request::new().limits(Limits::new().nodes(200).threads(1));
                prop_assume!(!outcome(&tokens.join(" "), &state).contains("but for its star"));
                let instance = instance_with(&Plugin, &state, &options);
                prop_assert!(!instance.solve(&request).unwrap().outcome().is_unsolvable());
            }
            Err(error) => prop_assert!(error.line().is_some() || ["no goal", "positions"].iter().any(|it| error.message().contains(it)), "{}", error),
        }
    }
}
