//! A first plugin, written as people guess it.

use proptest::prelude::*;
use tremaux::{
    Cost, Packed, Search, StateSpace,
    plugin::{self, Input, Instance, Notation, Options, Request},
};

use crate::graphs::seeded;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Bank {
    Near = 7,
    Far = 300,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Ferry {
    bank: Bank,
    waiting: i16,
    extras: ([bool; 3], Option<char>, u128),
}

tremaux::plain_data!(
    enum Bank {
        Near,
        Far,
    }
);
tremaux::plain_data!(struct Ferry { bank, waiting, extras });

/// A ferry takes one or two people over, at a cost of 3 or 5, and returns for 1.
struct River;

impl StateSpace for River {
    type State = Ferry;
    type Move = i16;

    fn start(&self) -> Ferry {
        Ferry { bank: Bank::Near, waiting: 5, extras: Default::default() }
    }

    fn is_goal(&self, ferry: &Ferry) -> bool {
        ferry.waiting == 0
    }

    fn successors(&self, ferry: &Ferry, mut emit: impl FnMut(i16, Ferry)) {
        if ferry.bank == Bank::Far {
            return emit(0, Ferry { bank: Bank::Near, ..*ferry });
        }
        for taken in 1..=ferry.waiting.min(2) {
            emit(taken, Ferry { bank: Bank::Far, waiting: ferry.waiting - taken, ..*ferry });
        }
    }

    fn cost(&self, _: &Ferry, &taken: &i16) -> impl Cost {
        1 + 2 * taken as u32
    }
}

impl Notation for River {
    fn move_text(&self, taken: &i16) -> String {
        taken.to_string()
    }

    fn state_text(&self, ferry: &Ferry) -> String {
        format!("{ferry:?}")
    }

    fn instance_text(&self, _: &Ferry) -> Option<String> {
        None
    }
}

tremaux::packed!(River);

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn plain_data_comes_back_from_its_key(is_far: bool, waiting: i16, extras: ([bool; 3], Option<char>, u128)) {
        let ferry = Ferry { bank: if is_far { Bank::Far } else { Bank::Near }, waiting, extras };
        prop_assert_eq!(River.unpack(River.pack(&ferry)), ferry);
    }
}

#[test]
fn costs_and_estimates_may_be_any_integers() {
    let search = Search::new(&River).packed();
    assert_eq!(search.astar(&|ferry: &Ferry| ferry.waiting as u32).solution().unwrap().cost, 15);
    assert_eq!(search.idastar(&|ferry: &Ferry| ferry.waiting - 3).solution().unwrap().cost, 15);

    let instance = Instance::packed(River)
        .heuristic("made", |_, _| Ok(|ferry: &Ferry| ferry.waiting as usize))
        .estimate("plain", |_, ferry| 2 * ferry.waiting)
        .build();
    let report = instance.check(&Request::new());
    assert!(report.holds(), "{report}");
    let answer = instance.solve(&Request::new().heuristic("plain")).unwrap();
    assert_eq!(answer.outcome().solution().unwrap().cost, 15);
}

#[test]
fn closures_make_a_plugin_with_costs_and_a_heuristic() {
    let sums = plugin::from_fn("sums", "Reach a number", &["10"], |input| {
        let target: u32 = input.number(1..=1_000, "a number")?;
        let moves = move |&n: &u32| {
            [("+1", n + 1), ("x3", n * 3)].into_iter().filter(move |it| it.1 <= target)
        };
        let instance = Instance::from_fn(1, moves, move |&n| n == target);
        Ok(instance
            .cost(|&n, &step| if step == "+1" { 2 } else { n })
            .heuristic(move |&n| u8::from(n != target))
            .build())
    });
    let report = plugin::check(&sums);
    assert!(report.holds(), "{report}");
    let instance = Input::new("10").instances(&sums, &Options::new()).next().unwrap().unwrap();
    let answer = instance.solve(&Request::new()).unwrap();
    assert_eq!(
        (answer.strategy(), answer.moves().unwrap().concat()),
        ("astar", "x3x3+1".to_owned())
    );
}

#[test]
fn a_state_that_owns_memory_is_left_unpacked() {
    let grow = |word: &String| ['a', 'b'].map(|letter| (letter, format!("{word}{letter}")));
    let instance = Instance::from_fn(String::new(), grow, |word| word == "abba")
        .build_unpacked(String::capacity);
    assert_eq!(instance.solve(&Request::new()).unwrap().moves().unwrap().concat(), "abba");
}
