//! Scrambles as cubers type them, and twsearch's scramble files.

use proptest::{collection::vec, prelude::*, sample::select};
use tremaux::plugin::Input;
use tremaux_twisty::Plugin;

use super::{all, built_in, defined, read, refusal};
use tremaux_testing::{seeded, start, starts};

#[test]
fn every_spelling_gives_the_plain_one() {
    let cube = built_in("3x3x3");
    for (typed, plain) in [
        ("R U’ F′ D´ B` L‘", "R U' F' D' B' L'"),
        ("R2' U3 F'2 D5 B4", "R2 U' F2 D"),
        ("RUR'U'F2", "R U R' U' F2"),
        ("R, U; \"F\"", "R U F"),
        ("(R U)3 (F D)' (L)*2", "R U R U R U D' F' L2"),
        ("[R, U] [F: R U]", "R U R' U' F R U F'"),
        ("[F: [R, U]]2'", "F U R U' R' U R U' R' F'"),
        ("(R U)105", "solved"),
        ("(R U)4200000001 {F}", "R U F"),
        ("(R U) x3 (F)x2 (D) ^ 2 (L) * 3 (B) X 2", "R U R U R U F2 D2 L' B2"),
        ("(R U) (x2) F (D) x2' F", "R U x2 F D x2 F"),
        ("R [u] F [r'] U [f2] R [d]' F [l] U [b] R", "R y F x' U z2 R y F x' U z' R"),
        ("[R U] [M2] F", "R U M2 F"),
        ("R U // sexy # move", "R U"),
        ("12. R U", "R U"),
        ("Scramble 3: R U", "R U"),
        ("ScrambleAlg a name\n  (R\n\nU)2\nEnd", "R U R U"),
        ("ScrambleAlg none\nEnd", "SOLVED"),
    ] {
        assert_eq!(start(&read(typed, &cube)), start(&read(plain, &cube)), "{typed}");
    }
    assert_eq!(read("Round one: R U", &cube).title(), Some("Round one"));
    assert_eq!(read("ScrambleAlg T perm\nR\nEnd", &cube).title(), Some("T perm"));
}

const PAIRS: &str = "Set A 3 2\nSet B 2 3\nSolved\nA\n1 1 5\n? ? 1\nB\n1 2\n0 2\nEnd\nMove flip\nA\n2 3 1\n1 0 0\nEnd";

#[test]
fn a_position_is_written_in_four_ways() {
    for text in [
        "Scramble s\nA\n1 5 1\n? 1 ?\nEnd",
        "ScrambleState s\nB\n0 1\nA\n0 4 0\n? 1 ?\nEnd",
        "StartState s\nA\n0 4 0\n? 1 ?\n# a comment\nB\n0 1\n0 0\nEnd",
        "CPOS 03003",
    ] {
        assert_eq!(start(&read(text, &defined(PAIRS))), "A\n1 5 1\n? 1 ?\nB\n1 2\n0 0", "{text}");
    }
    assert!(start(&read("flip flip", &defined(PAIRS))).starts_with("A\n5 1 1\n1 ? ?"));
}

#[test]
fn a_bad_scramble_is_named() {
    let cube = built_in("3x3x3");
    for (text, message) in [
        ("R Q2 U", "line 1, column 3: expected a move, found `Q2`; the moves are U D F B R L x"),
        ("R U''", "line 1, column 3: expected a move, found `U''`"),
        ("R (U F", "line 1, column 3: this bracket is never closed"),
        ("(R U]", "line 1, column 5: this `]` closes no bracket"),
        ("[R, U, F]", "line 1, column 6: square brackets hold two parts"),
        ("(R U) x2 F", "line 1, column 5: `x2` after a bracket may be a repeat or a move"),
        ("R U x6", "line 1, column 5: a repeat needs brackets"),
        ("3 (R U)", "line 1, column 1: expected a move, found `3`"),
        ("(R U)* F", "line 1, column 5: expected an amount"),
        ("R [U] F", "line 1, column 3: `[U]` may be a turn or a rotation"),
        ("[U; R]", "line 1, column 3: write a commutator as `[A, B]`"),
        ("[U, ]", "line 1, column 5: square brackets hold two parts"),
        ("ScrambleAlg one [U, R]\nEnd", "line 1, column 17: this line names the scramble"),
        ("ScrambleAlg one R\nU\nEnd", "line 1, column 17: this line names the scramble"),
        ("ScrambleAlg RUR'\nEnd", "line 1, column 13: this line names the scramble"),
        ("R U oops: F", "line 1, column 5: expected a move"),
        ("R U sexy move\nF", "line 1, column 5: expected a move"),
        ("R: U", "line 1, column 2: expected a move"),
        ("()", "line 1, column 3: expected moves, or `solved`"),
        (&"(".repeat(99), "line 1, column 33: brackets may be nested at most 32 deep"),
        ("ScrambleAlg s\nR U", "line 1, column 1: this entry has no `End`"),
    ] {
        assert!(refusal(text, &cube).starts_with(message), "{}", refusal(text, &cube));
    }
    for (text, message) in [
        ("Scramble s\nA\n1 5 5\nEnd", "line 3, column 5: the solved state has fewer of this piece"),
        ("Scramble s\nA\n1 5 1\n0 1 ?\nEnd", "line 4, column 1: expected `?`"),
        ("Scramble s\nA\n1 5 1\n? ? ?\nEnd", "line 4, column 3: expected a number"),
        ("Scramble s\nC\n1\nEnd", "line 2, column 1: expected the name of a set"),
        ("CPOS 0300", "line 1, column 6: these digits do not give the pieces of `B`"),
        ("CPOS 030030", "line 1, column 6: there are more digits than slots"),
    ] {
        let found = refusal(text, &defined(PAIRS));
        assert!(found.starts_with(message), "{found}");
    }
    let illegal = refusal("flip", &defined(&format!("{PAIRS}\nIllegal A 2 5")));
    assert_eq!(illegal, "line 1: this position is illegal: slot 2 of `A` holds piece 5");
}

#[test]
fn a_bad_entry_loses_no_other() {
    let text = "ScrambleAlg a\nR\nScrambleAlg b\nU\nEnd\nScramble c\nEDGES\n1\nEnd\nsolvd\nU";
    let turned = start(&read("U", &built_in("3x3x3")));
    let expected = ["error on line 1", &turned, "error on line 8", "error on line 10", &turned];
    assert_eq!(starts(&Plugin, text), expected);
}

#[test]
fn what_a_ksolve_file_asks_for_is_obeyed_or_ends_the_input() {
    let half = built_in("3x3x3");
    let quarter = built_in("3x3x3").with("metric", "quarter");
    let with = |line: &str| format!("R\n\n{line}\nScrambleAlg s\nU\nEnd\nF");
    assert_eq!(all(&with("QTM"), &quarter), all("R\nU\nF", &half));
    assert_eq!(all(&with("HTM"), &half), all("R\nU\nF", &half));
    for (line, cause) in [
        ("QTM", "give --metric quarter"),
        ("MaxDepth 5", "give --depth-limit"),
        ("Slack 2", "`Slack` is ksolve's"),
        ("Name cube\nSet EDGES 12 2", "give it with --rules"),
        ("{\n\"EDGES\": {", "KPuzzle"),
        (r#"{"EDGES": {"pieces": [0, 1]}}"#, "KPuzzle"),
    ] {
        let found = all(&with(line), &half);
        assert!(found.len() == 2 && found[1].contains(cause), "{found:?}");
    }
}

const PARTS: &[&str] = &[
    "R",
    "U'",
    "x",
    "flip",
    "2",
    "99999999999",
    "'",
    "′",
    "é",
    "(",
    ")",
    "[",
    "]",
    ",",
    ":",
    ".",
    "*",
    " ",
    " ",
    "\n",
    "\nScramble s\n",
    "\nScrambleAlg s\n",
    "\nCPOS ",
    "\nEnd\n",
    "\nA\n",
    "1 5 1",
    "? 1 ?",
    "0",
    "solved",
    "\"",
    ";",
    "\t",
    "UUUURRRRFFFF",
    "\nwg\n",
    "\nid,scramble\n",
    "12.34",
    "#",
    "\u{1}",
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_text_is_read_or_refused(parts in vec(select(PARTS), 1..25)) {
        for options in [built_in("2x2x2"), defined(PAIRS)] {
            for result in Input::new(&parts.concat()).instances(&Plugin, &options) {
                match result {
                    Ok(instance) => {
                        let again = read(&format!("Scramble s\n{}\nEnd", start(&instance)), &options);
                        prop_assert_eq!(start(&again), start(&instance));
                    }
                    Err(error) => prop_assert!(error.line().is_some() || error.message().contains("none")),
                }
            }
        }
    }
}
