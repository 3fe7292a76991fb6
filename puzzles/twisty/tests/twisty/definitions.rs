//! The `.tws` format: what its statements mean, and what is refused.

use proptest::{collection::vec, prelude::*, sample::select};
use tremaux::{
    Limits,
    plugin::{Input, Request},
};
use tremaux_twisty::Plugin;

use super::{defined, layers, read, refusal};
use tremaux_testing::{seeded, solve, start};

const HEAD: &str = "Set A 3 3\nSolved\nEnd\n";
const TURN: &str = "Move T\nA\n2 3 1\n1 0 0\nEnd\n";

#[test]
fn twists_are_listed_by_source_or_by_destination() {
    let after = |statement: &str| start(&read("T", &defined(&format!("{HEAD}{statement}"))));
    assert_eq!(after(TURN), "A\n2 3 1\n0 0 1");
    assert_eq!(after("MoveTransformation T\nA\n1 2 0\n1 0 0\nEnd"), "A\n2 3 1\n1 0 0");
}

#[test]
fn a_sequence_is_searched_and_an_alias_is_not() {
    let swap = "Move S\nA\n2 1 3\nEnd\n";
    let with = |statement: &str| defined(&format!("{HEAD}{statement}\n{TURN}{swap}"));
    let moves = |statement: &str| solve(&read("Q", &with(statement))).unwrap().join(" ");
    assert_eq!(moves("MoveSequence Q T,S T3'"), "Q'");
    assert_eq!(moves("MoveAlias Q T4"), "T4'");
    let rotation = defined(&format!("{HEAD}Move ABv\nA\n2 3 1\nEnd\n{swap}"));
    assert_eq!(layers(&rotation, Limits::new()), [1, 1]);
    assert_eq!(solve(&read("ABv", &rotation)), None);
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let saved = "\u{FEFF}# mine\r\nName  My puzzle\r\n\tSet A 3 3 # three\r\n\r\nStartState\r\nA\r\n0 1 2\r\nEnd\r\n";
    let expected = start(&read("T2", &defined(&format!("{HEAD}{TURN}"))));
    assert_eq!(start(&read("T2", &defined(&format!("{saved}{TURN}")))), expected);
}

/// A move of `order`, on a set of that many slots.
fn cycle(name: &str, set: &str, order: usize) -> String {
    let slots = Vec::from_iter((1..=order).map(|slot| (slot % order + 1).to_string()));
    format!("Move {name}\n{set}\n{}\nEnd\n", slots.join(" "))
}

#[test]
fn a_bad_definition_is_named() {
    let after = |rest: &str| format!("{HEAD}{TURN}{rest}");
    let many = |count, line: &dyn Fn(usize) -> String| String::from_iter((0..count).map(line));
    let long_order = format!(
        "Set A 37 1\nSet B 41 1\nSolved\nEnd\n{}{}MoveSequence C a b",
        cycle("a", "A", 37),
        cycle("b", "B", 41)
    );
    let sets = many(32, &|it| format!("Set S{it} 255 1\n"));
    let powers =
        format!("{sets}Solved\nEnd\n{}MoveAlias b a\nMoveAlias c a", cycle("a", "S0", 255));
    for (text, line, cause) in [
        ("Solved\nEnd", 1, "expected `Set`, found `Solved`"),
        ("Set A 256 1", 1, "a number of slots from 1 to 255"),
        ("Set A 2 128", 1, "a number of orientations from 1 to 127"),
        ("Set A 2", 1, "expected `Set NAME SLOTS ORIENTATIONS`"),
        ("Set A 2 1\nSet A 2 1", 2, "this name is taken"),
        ("Set A 2 1", 1, "expected `Set` or `Solved` after this line"),
        ("Set A 2 2\nSolved\nA\n1 1\n? 0\nEnd", 5, "expected `?`"),
        ("Set A 2 2\nSolved\nA\n1 1", 2, "this block has no `End`"),
        (HEAD, 2, "expected a move after this block"),
        (&after("Mvoe U\nEnd"), 9, "expected `Move`, `MoveTransformation`"),
        (&after("Ignore\nEnd"), 9, "`Ignore` is a statement of ksolve's"),
        ("{\n\"name\": \"3x3x3\",", 1, "such as a KPuzzle definition"),
        (&after("Move U\nA\n1 1 2\nEnd"), 11, "this slot is in it twice"),
        (&after("Move U\nA\n1 2\nEnd"), 11, "expected 3 numbers for `A`, found 2"),
        (&after("Move U\nA\n1 2 3\n0 ? 0\nEnd"), 12, "an orientation from 0 to 2, found `?`"),
        (&after("Move U\nA\n1 2 3\nA\n1 2 3\nEnd"), 12, "this set is in the block already"),
        (&after(TURN), 9, "`T` is defined twice"),
        (&after("Move T2\nEnd"), 4, "`T2` is a power of this move, and is also another move"),
        (&after("MoveSequence P T Q"), 9, "expected a move, found `Q`"),
        (&after("MoveSequence P Q\nMoveSequence Q P'"), 10, "defined by way of itself"),
        (&after("Illegal A 4 1"), 9, "a slot from 1 to 3"),
        (&after("Illegal A 1 1"), 9, "the solved state has this piece in this slot"),
        (&many(999, &|it| format!("Set S{it} 1 1\n")), 257, "at most 256 sets"),
        (&many(99, &|it| format!("Set S{it} 255 1\n")), 33, "8192 slots"),
        (&after(&many(999, &|it| format!("MoveAlias {it}a T\n"))), 520, "at most 512 moves"),
        (&after(&many(99, &|it| format!("MoveAlias {it}a {}a\n", it + 1))), 72, "at most 64 deep"),
        (&after(&format!("MoveAlias a {}", "T ".repeat(20_000))), 9, "at most 10000 moves"),
        (&long_order, 13, "must repeat within 1000 turns"),
        (&powers, 40, "powers times the slots"),
    ] {
        let message = refusal("solved", &defined(text));
        let is_placed = message.starts_with(&format!("mine.tws, line {line},"));
        assert!(is_placed && message.contains(cause), "{cause}: {message}");
    }
}

const WHOLE: &str = "Name n \n Set A 3 2 \n Set B 2 1 \n Solved \n A \n 1 1 2 \n ? ? 0 \n End \n Move T \n A \n 2 3 1 \n 1 0 0 \n End \n \
    MoveTransformation x \n A \n 1 0 2 \n B \n 1 0 \n End \n MoveSequence S x T2 x \n MoveAlias a S' \n Illegal B 1 2 \n";
const WORDS: &[&str] = &[
    "",
    "",
    "\n",
    "0",
    "1",
    "2",
    "3",
    "127",
    "255",
    "256",
    "-1",
    "?",
    "A",
    "B",
    "T",
    "S",
    "x",
    "Uv",
    "U",
    ",",
    "é",
    "#",
    "\u{1}",
    "End",
    "Set",
    "Move",
    "Solved",
    "StartState",
    "MoveSequence",
    "Illegal",
];

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_definition_is_refused_or_works(damage in vec((any::<prop::sample::Index>(), select(WORDS)), 0..4)) {
        let mut words = Vec::from_iter(WHOLE.split(' '));
        damage.into_iter().for_each(|(place, word)| *place.get_mut(&mut words) = word);
        match Input::new("solved").instances(&Plugin, &defined(&words.join(" "))).next().unwrap() {
            Ok(instance) => {
                let request = Request::new().limits(Limits::new().depth(2).threads(1));
                prop_assert_eq!(instance.explore_classes(&request).unwrap().layers[0], 1);
            }
            Err(error) => prop_assert!(error.line().is_some() || error.message().contains("empty"), "{error}"),
        }
    }
}
