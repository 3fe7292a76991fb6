//! What the shared reader does for any puzzle: titles, errors, streaming and limits.

use std::io::{self, Read};

use tremaux::plugin::{Input, InputError, Options, Puzzle};
use tremaux_puzzles::{ALL, checkers, pancake, pegs, queens, sudoku, tiles, twisty};

use tremaux_testing::{read, refuses, start, starts};

fn titles(puzzle: &dyn Puzzle, bytes: impl AsRef<[u8]>) -> Vec<Option<String>> {
    read(puzzle, bytes).into_iter().map(|i| i.unwrap().title().map(str::to_owned)).collect()
}

#[test]
fn an_instance_keeps_its_title() {
    let text = "Set – one,,\n2 1\n1 2\n\n== Week 12 ==\n2 1\nEasy: 2 1\n7. 2 1\n# remark\n2 1\n";
    let expected = [Some("Set – one"), None, Some("Week 12"), Some("Easy"), Some("7"), None];
    assert_eq!(titles(&pancake::Plugin, text), expected.map(|title| title.map(str::to_owned)));
    assert_eq!(
        titles(&queens::Plugin, b"Caf\xE9 \x96 \x1B[2Jone\n8")[0].as_deref(),
        Some("Caf\u{FFFD} \u{FFFD} \\u{1b}[2Jone")
    );
    assert_eq!(titles(&queens::Plugin, "数独の問題\n8")[0].as_deref(), Some("数独の問題"));
}

#[test]
fn a_title_keeps_its_quotes_unless_a_spreadsheet_added_them() {
    for (text, title) in [
        ("\"Easy\" or \"hard\"\n2 1", "\"Easy\" or \"hard\""),
        ("The “hard” one\n2 1", "The “hard” one"),
        ("“Ann’s”: 2 1", "“Ann’s”"),
        ("\"Warm-up\"\n2 1", "\"Warm-up\""),
        ("\"Set one, easy\",\n2,1", "Set one, easy"),
        ("\"The \"\"hard\"\" one\"\n2 1", "The \"hard\" one"),
        ("Puzzle #1: 2 1 #2", "Puzzle #1"),
    ] {
        assert_eq!(titles(&pancake::Plugin, text), [Some(title.to_owned())]);
    }
}

#[test]
fn a_stray_byte_costs_a_title_one_letter_and_is_named_in_an_instance() {
    let text = b"\xC9t\xE9\n2 1 # d\xE9j\xE0 vu\nCaf\xE9: 1 2\n";
    let expected = ["\u{FFFD}t\u{FFFD}", "Caf\u{FFFD}"].map(|title| Some(title.to_owned()));
    assert_eq!(titles(&pancake::Plugin, text), expected);
    for puzzle in ALL {
        let example = puzzle.examples()[0];
        let utf16: Vec<_> = example.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let mut stray = example.as_bytes().to_vec();
        stray.insert(1, 0xA0);
        for bytes in [utf16, stray] {
            let error = read(*puzzle, bytes).remove(0).unwrap_err();
            assert!(error.message().contains("save the file as UTF-8"), "{example}: {error}");
        }
    }
}

#[test]
fn a_comment_may_touch_a_number() {
    assert_eq!(starts(&queens::Plugin, "1#8\n1#"), [".", "."]);
    assert_eq!(starts(&pancake::Plugin, "2 1#3"), ["2 1"]);
}

#[test]
fn a_goal_that_the_puzzle_cannot_take_is_one_error_with_its_start() {
    for text in ["Start: 2 1 3\nGoal: 3 2 1", "Target state\n3 2 1\n\nInitial state\n2 1 3"] {
        let [Err(error)] = &read(&pancake::Plugin, text)[..] else { panic!("{text}") };
        assert!(error.message().starts_with("pancake reads no goal"), "{error}");
    }
    for text in ["Start: R U\nGoal: F", "Start\nR U\n\nGoal\nF"] {
        let [Err(error)] = &read(&twisty::Plugin, text)[..] else { panic!("{text}") };
        assert!(error.message().ends_with("give it with --goal"), "{error}");
    }
    assert_eq!(starts(&pancake::Plugin, "Start here: 2 1\nFinal exam: 1 2"), ["2 1", "1 2"]);
}

#[test]
fn a_remark_belongs_to_the_instance_above_it() {
    let named =
        |text: &str| titles(&pancake::Plugin, text).into_iter().flatten().collect::<Vec<_>>();
    assert_eq!(named("2 1\nFlips: 1\nLevel: easy\n1 2\nFlips: 0"), [""; 0]);
    assert_eq!(named("Name: Ann\n2 1\nFlips: 1\nName: Bob\n1 2"), ["Name: Ann", "Name: Bob"]);
    assert_eq!(starts(&pancake::Plugin, "Easy: 2 1\nHard: 2x1"), ["2 1", "error on line 2"]);
}

#[test]
fn words_beside_an_instance_do_not_hide_it() {
    let text = "name,stack\nmy first one,3 1 2\n2 1";
    assert_eq!(starts(&pancake::Plugin, text), ["error on line 2", "2 1"]);
    assert_eq!(titles(&tiles::Plugin, "name,board\nfirst,867254301")[0].as_deref(), Some("first"));
}

#[test]
fn a_mistyped_instance_is_not_a_title() {
    for typo in ["four", "l2", "1O", "8 queens", "8x", "o4"] {
        assert_eq!(
            starts(&queens::Plugin, format!("{typo}\n1")),
            ["error on line 1", "."],
            "{typo}"
        );
    }
    assert_eq!(starts(&queens::Plugin, "1\nnonsense\n1"), [".", "error on line 2", "."]);
    assert_eq!(starts(&queens::Plugin, "1\n\nA title of nothing"), [".", "error on line 3"]);
    assert_eq!(starts(&pancake::Plugin, "1\tnot known\n2 1"), ["error on line 1", "2 1"]);
    assert_eq!(starts(&pancake::Plugin, "#N/A,1,2\n2 1")[..], ["error on line 1", "2 1"]);
    assert_eq!(starts(&pancake::Plugin, "three 1 2\n2 1"), ["error on line 1", "2 1"]);
}

#[test]
fn input_with_no_instance_is_one_error() {
    for puzzle in ALL {
        for text in ["", "\n \n", "# a comment\n", "\u{FEFF}"] {
            refuses(*puzzle, text, "expected an instance, but the input has none");
        }
    }
}

#[test]
fn an_error_shows_its_place() {
    let shown = |puzzle, text: &str| read(puzzle, text).remove(0).unwrap_err().to_string();
    assert_eq!(
        shown(&pancake::Plugin, "\r\n\u{FEFF}３\t1\t\u{7}2"),
        "line 2, column 5: expected a pancake from 1 to 3, found `\\u{7}2`\n    ３ 1 \\u{7}2\n        ^"
    );
    let long = shown(&checkers::Plugin, &format!("100 {0}?{0}", "-+".repeat(500)));
    let lines: Vec<_> = long.lines().collect();
    assert!(lines[0].starts_with("line 1, column 1005: "));
    assert!(lines[1].len() < 120 && lines[1].find('?') == lines[2].find('^'));
}

/// Gives its text a byte at a time, and then notes that a pipe would wait, and fails.
struct Pipe(io::Cursor<Vec<u8>>, std::rc::Rc<std::cell::Cell<bool>>);

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(&mut buffer[..1])?;
        self.1.set(self.1.get() || count == 0);
        if count == 0 { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(count) }
    }
}

#[test]
fn a_complete_instance_does_not_wait_for_more() {
    let grid = format!("{}\n", ".".repeat(9)).repeat(9);
    let cases: [(&dyn Puzzle, &str); 11] = [
        (&queens::Plugin, "8\r"),
        (&pancake::Plugin, "2 1 3\n"),
        (&tiles::Plugin, "1 2 3 4 5 6 7 0 8\r\n\r\n"),
        (&tiles::Plugin, "123456708\n"),
        (&tiles::Plugin, "1 2 3 / 4 0 5\n"),
        (&tiles::Plugin, "1 2 3\n4 0 5\n\n"),
        (&tiles::Plugin, "3x3\n\n"),
        (&checkers::Plugin, "4\n-+-+\nK-+-\n-o-+\n+-+-\n"),
        (&pegs::Plugin, "english\n"),
        (&pegs::Plugin, "oo.\n\n"),
        (&sudoku::Plugin, &grid),
    ];
    for (puzzle, text) in cases {
        let has_waited = std::rc::Rc::default();
        let pipe = Pipe(io::Cursor::new(text.into()), std::rc::Rc::clone(&has_waited));
        let options = Options::new();
        let mut instances = Input::read(pipe).unwrap().instances(puzzle, &options);
        assert!(instances.next().unwrap().is_ok() && !has_waited.get(), "{text:?}");
        assert!(instances.next().unwrap().unwrap_err().message().starts_with("cannot read"));
        assert!(instances.next().is_none());
    }
}

#[test]
fn a_wide_board_is_one_board_however_it_arrives() {
    let text = "3 1 2 0 4 5 6 7 8\n9 10 11 12 13 14 15 16 17\n\n";
    let pipe = Pipe(io::Cursor::new(text.into()), std::rc::Rc::default());
    let options = Options::new();
    let board = Input::read(pipe).unwrap().instances(&tiles::Plugin, &options).next().unwrap();
    assert_eq!(start(&board.unwrap()), "3 1 2 0 4 5 6 7 8 / 9 10 11 12 13 14 15 16 17");
}

struct Endless(Vec<u8>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.as_slice().read(buffer)?;
        self.0.rotate_left(count);
        Ok(count)
    }
}

fn last_error(puzzle: &dyn Puzzle, repeated: &str) -> InputError {
    let input = Input::read(Endless(repeated.repeat(4096).into())).unwrap();
    input.instances(puzzle, &Options::new()).last().unwrap().unwrap_err()
}

#[test]
fn endless_input_ends() {
    for puzzle in ALL {
        assert!(last_error(*puzzle, "\0").message().contains("NUL byte"));
        for filler in ["\n", "# a comment\n", "A title\n"] {
            assert_eq!(
                last_error(*puzzle, filler).message(),
                "expected an instance within 100000 lines"
            );
        }
        let message = last_error(*puzzle, "q\n").message().to_owned();
        assert!(message.contains("bad instances in a row") || message.contains("100000 lines"));
    }
    assert!(last_error(&queens::Plugin, "8").message().contains("at most 80 MiB"));
}

#[test]
fn the_limits_are_for_each_instance() {
    assert_eq!(starts(&queens::Plugin, format!("{}1\n", "\n".repeat(60_000)).repeat(3)), ["."; 3]);
}
