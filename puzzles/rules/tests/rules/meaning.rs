//! Compiled rules do what they say, in both directions.

use std::sync::Arc;

use fastrand::Rng;
use tremaux::{
    Limits, StopReason,
    plugin::{Budget, Request},
};
use tremaux_rules::{Frontend, Rule, RuleSetBuilder, Step, Test, Value, Write, instance};

use crate::plain::{Plain, exactly};

fn assert_same_moves(plain: &Plain, states: impl IntoIterator<Item = Vec<Value>>) {
    let rules = plain.compile();
    for state in states {
        let mut moves = Vec::new();
        rules.successors(&state, &mut |step, child| moves.push((step.rule, child)));
        assert!(moves.is_sorted_by_key(|(rule, _)| *rule), "{state:?} in {plain:?}");
        moves.sort();
        assert_eq!(moves, plain.moves(&state), "{state:?} in {plain:?}");
        assert_eq!(rules.is_goal(&state), plain.is_goal(&state), "{state:?} in {plain:?}");
    }
}

#[test]
fn random_rules_have_the_moves_that_an_interpreter_finds() {
    let mut random = Rng::with_seed(1);
    for case in 0..300 {
        let plain = Plain::of_any_kind(&mut random, case);
        assert_same_moves(&plain, plain.distances().into_keys().take(100));
    }
}

#[test]
fn thousands_of_rules_are_matched_in_their_order() {
    let mut random = Rng::with_seed(2);
    for tested in 1..=4 {
        let sizes = vec![40, 3, 1000, 7, 40, 300, 17, 60_000, 60_000, 9];
        let value =
            |random: &mut Rng, position: usize| random.u32(..sizes[position].min(20)) as Value;
        let mut rules = Vec::new();
        for number in 0..3000 {
            // Runs of rules test the same positions, as those of a traced move do.
            let positions = (0..tested).map(|index| (number / 700 + 3 * index) % sizes.len());
            let test = |position| match random.u8(..8) {
                0 => Test::Equal { position, other: random.usize(..sizes.len()) },
                1 | 2 => Test::OneOf {
                    position,
                    values: (0..9).map(|_| value(&mut random, position)).collect(),
                },
                _ => Test::Is { position, value: value(&mut random, position) },
            };
            let tests = positions.map(test).collect();
            let position = random.usize(..sizes.len());
            let writes = vec![Write::Copy { position, from: random.usize(..sizes.len()) }];
            rules.push(Rule { tests, writes, cost: 1 });
        }
        let goals = rules.iter().take(300).map(|rule| rule.tests.clone()).collect();
        let states = Vec::from_iter(
            (0..150).map(|_| (0..sizes.len()).map(|at| value(&mut random, at)).collect()),
        );
        assert_same_moves(&Plain { sizes, rules, goals, start: Vec::new() }, states);
    }
}

#[test]
fn a_rule_outside_the_state_is_refused() {
    let mut builder = RuleSetBuilder::new(&Budget::default());
    assert!(builder.add_position(0).is_err());
    builder.add_position(3).unwrap();
    let one = Write::Constant { position: 0, value: 1 };
    for (tests, writes, error) in [
        (vec![Test::Equal { position: 0, other: 1 }], vec![], "there is no position 1"),
        (exactly(&[3]), vec![], "position 0 cannot hold the value 3"),
        (vec![], vec![one, one], "a rule writes position 0 twice"),
    ] {
        assert_eq!(
            builder.add_rule(&Rule { tests, writes, cost: 1 }).unwrap_err().message(),
            error
        );
    }
}

#[test]
fn a_rule_set_counts_against_its_budget_while_it_lives() {
    let budget = Budget::new(&Limits::new().memory(200_000));
    let build = |rules: Value| {
        let mut builder = RuleSetBuilder::new(&budget);
        builder.add_position(10_000)?;
        for value in 0..rules {
            let writes = vec![Write::Constant { position: 0, value: value + 1 }];
            builder.add_rule(&Rule { tests: exactly(&[value]), writes, cost: 1 })?;
        }
        builder.build()
    };
    assert_eq!(build(5000).unwrap_err().stop_reason(), Some(StopReason::Memory));
    let small = build(200).unwrap();
    assert_eq!(budget.claim(190_000), Err(StopReason::Memory));
    drop(small);
    assert_eq!(budget.claim(200_000), Ok(()));
}

#[test]
fn a_solution_that_the_front_end_rejects_is_no_answer() {
    struct Doubter;
    impl Frontend for Doubter {
        fn move_text(&self, _: &Step) -> String {
            "up".to_owned()
        }
        fn state_text(&self, _: &[Value]) -> String {
            String::new()
        }
        fn confirm(&self, start: &[Value], steps: &[Step]) -> Result<(), String> {
            Err(format!("{} from {start:?}", steps.len()))
        }
    }
    let rule =
        Rule { tests: vec![], writes: vec![Write::Constant { position: 0, value: 1 }], cost: 1 };
    let plain =
        Plain { sizes: vec![2], rules: vec![rule], goals: vec![exactly(&[1])], start: vec![0] };
    let instance = instance(plain.compile(), &plain.start, Arc::new(Doubter));
    let error = instance.solve(&Request::new()).unwrap_err().to_string();
    assert!(error.ends_with("does not replay: 1 from [0]"), "{error}");
}
