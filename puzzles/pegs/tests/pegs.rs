//! Peg solitaire, against independent answers.

use proptest::{collection::vec, prelude::*};
use tremaux::{
    Limits,
    plugin::{Input, Options, Request},
};
use tremaux_pegs::Plugin;

use tremaux_testing::{count, generate, instance, instance_with, refuses, seeded, solve, starts};

const ENGLISH: &str = "##ooo##\n##ooo##\nooooooo\nooo.ooo\nooooooo\n##ooo##\n##ooo##";

fn finishing(place: &str) -> Options {
    Options::new().with("finish", place)
}

/// OEIS A335656 and A112737.
#[test]
fn the_english_board_has_the_published_layers() {
    let board = instance(&Plugin, "english");
    let request = Request::new().limits(Limits::new().depth(8));
    assert_eq!(
        board.explore(&request).unwrap().layers,
        [1, 4, 12, 60, 296, 1338, 5648, 21842, 77559]
    );
    assert_eq!(
        board.explore_classes(&request).unwrap().layers,
        [1, 1, 2, 8, 39, 171, 719, 2757, 9751]
    );
}

#[test]
fn the_classic_boards_are_settled_with_no_options() {
    for finish in ["4,4", "1,4", "4,1", "4,7", "7,4"] {
        let moves = solve(&instance_with(&Plugin, "english", &finishing(finish))).unwrap();
        assert!(moves.len() == 31 && moves[30].ends_with(finish));
    }
    let off_centre = instance_with(&Plugin, "english", &finishing("3,3"));
    let answer = off_centre.solve(&Request::new()).unwrap();
    assert!(answer.note().unwrap().ends_with("1,4 or 4,1 or 4,4 or 4,7 or 7,4"));
    assert_eq!(solve(&instance(&Plugin, "european")), None);
    for top in ["##.oo##/#ooooo#/ooooooo", "##ooo##/#oo.oo#/ooooooo", "##ooo##/#ooooo#/ooo.ooo"] {
        let european = instance(&Plugin, &format!("{top}/ooooooo/ooooooo/#ooooo#/##ooo##"));
        assert_eq!(solve(&european).unwrap().len(), 35);
    }
}

/// The winning games, by trying every jump on a grid of characters.
fn brute_force(grid: &mut [Vec<u8>], finish: Option<(usize, usize)>) -> u64 {
    let cells = (0..grid.len()).flat_map(|row| (0..grid[0].len()).map(move |column| (row, column)));
    let pegs: Vec<_> = cells.filter(|&(row, column)| grid[row][column] == b'o').collect();
    if let [last] = pegs[..] {
        return finish.is_none_or(|finish| finish == last).into();
    }
    let mut games = 0;
    for (row, column) in pegs {
        for (down, right) in [(0, 2), (2, 0), (0, -2), (-2, 0)] {
            let y = row.wrapping_add_signed(down);
            let x = column.wrapping_add_signed(right);
            if grid.get(y).and_then(|row| row.get(x)) == Some(&b'.')
                && grid[(row + y) / 2][(column + x) / 2] == b'o'
            {
                let mut after = grid.to_vec();
                (after[row][column], after[(row + y) / 2][(column + x) / 2]) = (b'.', b'.');
                after[y][x] = b'o';
                games += brute_force(&mut after, finish);
            }
        }
    }
    games
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Rectangles are symmetric unless a finish or a missing corner spoils it.
    #[test]
    fn counts_agree_with_brute_force(
        (rows, columns) in prop::sample::select(&[(1, 9), (4, 4), (4, 5), (8, 8), (9, 9), (2, 64), (64, 2)][..]),
        pegs in vec((0..3_usize, 0..4_usize), 1..9),
        finish in prop::option::of((0..3_usize, 0..4_usize)),
        lacks_a_corner: bool,
    ) {
        let place = |(row, column): (usize, usize)| (rows - 1 - row % rows, columns - 1 - column % columns);
        let mut grid = vec![vec![b'.'; columns]; rows];
        pegs.into_iter().map(place).for_each(|(row, column)| grid[row][column] = b'o');
        let finish = finish.map(place);
        if lacks_a_corner {
            grid[0][0] = b'#';
        }
        let text = String::from_utf8(grid.join(&b'\n')).unwrap();
        let options = finish.map_or_else(Options::new, |(r, c)| finishing(&format!("{},{}", r + 1, c + 1)));
        let board = instance_with(&Plugin, &text, &options);
        let games = brute_force(&mut grid, finish);
        prop_assert_eq!(count(&board), games.to_string());
        prop_assert_eq!(solve(&board).is_some(), games > 0);
    }
}

#[test]
fn reads_a_board_in_any_layout() {
    let drawn = ENGLISH.replace('#', " ");
    let apart = |text: &str, mark: &str| {
        let row = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(mark);
        text.lines().map(row).collect::<Vec<_>>().join("\n")
    };
    for text in [
        "English".to_owned(),
        format!("The central game\n{ENGLISH}"),
        format!("##########\n# A banner\n##########\n{ENGLISH}"),
        ENGLISH.replace('\n', "/"),
        ENGLISH.replace('\n', " / ").to_uppercase(),
        ENGLISH.replace('\n', "\n\n"),
        format!("    {}", drawn.replace('\n', "\n    ")),
        format!("\t{}", drawn.replace('\n', "\n\t")),
        drawn.replace("ooo.", "ooo·"),
        format!("# 1\n***** Board *****\n{ENGLISH}\nLevel: hard"),
        ENGLISH.replace('o', "X"),
        drawn.replace('o', "*"),
        apart(&ENGLISH.replace('o', "1").replace('.', "0"), " "),
        apart(&drawn, " "),
        apart(ENGLISH, " "),
        apart(&drawn, ",").replace(' ', ""),
        apart(&drawn, "\t").replace(' ', ""),
    ] {
        assert_eq!(starts(&Plugin, &text), [ENGLISH], "{text}");
    }
}

#[test]
fn names_what_is_wrong() {
    for (text, error) in [
        ("englsh", "line 1, column 1: expected `english`, `european`, `triangle` or a drawn"),
        ("oo.\noxo", "line 2, column 2: expected `o` (a peg)"),
        ("...", "line 1: the board has no peg"),
        ("o##.\n####", "line 1: no two holes are side by side"),
        ("##o.o##\n##00.##\n##ooo##", "line 2, column 3: expected `o` (a peg)"),
        ("oo.\nooo top row\noo.", "line 2, column 5: expected `o` (a peg)"),
        ("xxx\nxox", "line 1, column 1: expected `o` (a peg)"),
        (&"ooooooooooo.\n".repeat(12), "line 1, column 1: a board must fit in a rectangle of 128"),
    ] {
        refuses(&Plugin, text, error);
    }
    assert_eq!(starts(&Plugin, "europaen\nenglish"), ["error on line 1", ENGLISH]);
    let error = Input::new("english").instances(&Plugin, &finishing("1,1")).next().unwrap();
    assert_eq!(error.unwrap_err().message(), "the finish, 1,1, is not a hole of this board");
}

#[test]
fn generates_solvable_positions() {
    for pegs in [2, 12, 22, 28] {
        for board in generate(&Plugin, Some(&pegs.to_string()), 1, 3) {
            assert_eq!(solve(&instance(&Plugin, &board)).unwrap().len(), pegs - 1);
        }
    }
}
