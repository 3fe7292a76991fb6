//! A seed gives the same instances in every version. Never regenerate these values.

use tremaux::plugin::{self, Options};
use tremaux_puzzles::ALL;

/// The puzzle, the size, an option, and the first two instances of seed 7.
type Pin =
    (&'static str, Option<&'static str>, Option<(&'static str, &'static str)>, [&'static str; 2]);

const PINS: &[Pin] = &[
    ("matchsticks", None, None, ["04", "10"]),
    ("tiles", None, None, ["2 8 4 / 1 3 0 / 5 7 6", "2 8 7 / 6 5 1 / 0 4 3"]),
    ("pancake", None, None, ["9 2 4 1 8 10 7 5 6 3", "7 3 5 8 10 2 1 4 6 9"]),
    (
        "rush-hour",
        None,
        None,
        ["HoFEEEHoFIIoAAFoooooBBooGoCCDoGJJJDo", "JJoIooooBIooAABoFGCEBoFGCEDDFooooHHo"],
    ),
    (
        "pegs",
        None,
        None,
        [
            "##...##\n##.o.##\n...o...\noo.oo.o\n...oo..\n##.o.##\n##.oo##",
            "##...##\n##oo.##\noo.o.oo\n.o.o.oo\n.o.....\n##...##\n##...##",
        ],
    ),
    (
        "sudoku",
        None,
        None,
        [
            ".91.5...67....8.....36.....36...41.8..87.3.5.1...86....8...793....1...8.....3...5",
            ".........94..1....637.......5.....2...98....14...367.572.5..86......8..95986...4.",
        ],
    ),
    ("twisty", None, None, ["D2 R F2 L D2 L'", "U2 D R2 L2 F2 B2"]),
    ("queens", None, None, ["5", "8"]),
    (
        "checkers",
        Some("7"),
        None,
        [
            "7\n-K-+-+-\n+-+-K-+\n-+-+-o-\n+-+-+-+\n-o-o-o-\n+-+-+-+\n-+-+-+-",
            "7\n-+-+-+-\n+-o-+-+\n-+-+-K-\n+-o-+-+\n-+-+-K-\n+-o-o-+\n-+-+-+-",
        ],
    ),
    (
        "tiles",
        Some("4x4"),
        Some(("goal", "blank-first")),
        [
            "1 13 5 14 / 2 15 6 12 / 9 0 10 4 / 11 7 8 3",
            "5 11 13 12 / 4 1 10 0 / 2 3 8 15 / 7 9 6 14",
        ],
    ),
    ("tiles", Some("1x5"), None, ["1 0 2 3 4 /", "1 2 0 3 4 /"]),
    (
        "pegs",
        None,
        Some(("finish", "4,4")),
        [
            "##...##\n##.o.##\no..o.o.\n.o.o.o.\n.o...oo\n##oo.##\n##...##",
            "##..o##\n##.oo##\n..oo.o.\n.oo..oo\n..o....\n##.o.##\n##...##",
        ],
    ),
];

#[test]
fn a_seed_gives_the_released_instances() {
    for &(name, size, option, expected) in PINS {
        let puzzle = *ALL.iter().find(|puzzle| puzzle.name() == name).unwrap();
        let options =
            option.iter().fold(Options::new(), |all, (name, value)| all.with(name, value));
        let texts = plugin::generate(puzzle, size, &options, 7).take(2).map(Result::unwrap);
        assert_eq!(texts.collect::<Vec<_>>(), expected, "{name} {size:?} {option:?}");
    }
}
