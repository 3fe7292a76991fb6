//! The checkers puzzle, against independent answers.

use proptest::{collection::vec, prelude::*};
use tremaux::{Limits, StopReason, plugin::Request};
use tremaux_checkers::Plugin;

use tremaux_testing::{generate, instance, refuses, seeded, solve, solve_by, starts};

/// The sample of the USACO problem.
const SAMPLE: &str =
    "8\n-+-+-+-+\n+-+-+-+-\n-+-K-+-+\n+-+-+-+-\n-o-o-+-+\n+-K-+-+-\n-o-+-+-+\n+-K-+-K-";

type Board = Vec<Vec<u8>>;

fn text_of(board: &Board) -> String {
    let rows = board.iter().map(|row| String::from_utf8_lossy(row));
    format!("{}\n{}", board.len(), rows.collect::<Vec<_>>().join("\n"))
}

fn answer(text: &str) -> String {
    instance(&Plugin, text).solve(&Request::new()).unwrap().answer_text().unwrap()
}

/// The least tour from a king's square, by trying every jump on a copy of the board.
fn brute_force(board: &Board, row: usize, column: usize) -> Option<String> {
    let here = format!("{} {}\n", row + 1, column + 1);
    if !board.concat().contains(&b'o') {
        return Some(here);
    }
    [(-2, -2), (-2, 2), (2, -2), (2, 2)].into_iter().find_map(|(down, right)| {
        let y = row.checked_add_signed(down)?;
        let x = column.checked_add_signed(right)?;
        let over_y = (row + y) / 2;
        let over_x = (column + x) / 2;
        if *board.get(y)?.get(x)? != b'+' || board[over_y][over_x] != b'o' {
            return None;
        }
        let mut after = board.clone();
        after[row][column] = b'+';
        after[over_y][over_x] = b'+';
        after[y][x] = b'K';
        Some(here.clone() + &brute_force(&after, y, x)?)
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    /// A planted tour, perhaps mirrored to the other colouring, and spoilt by stray pieces.
    #[test]
    fn agrees_with_brute_force(
        side in 4..11_usize,
        seed: u64,
        is_mirrored: bool,
        strays in vec((0..10_usize, 0..10_usize, prop::sample::select(&b"KKo+"[..])), 0..4),
    ) {
        let planted = generate(&Plugin, Some(&side.to_string()), seed, 1).remove(0);
        prop_assert!(solve(&instance(&Plugin, &planted)).is_some());
        let mut board: Board = planted.lines().skip(1).map(Vec::from).collect();
        for (row, column, piece) in strays {
            let cell = &mut board[row % side][column % side];
            *cell = if *cell == b'-' { *cell } else { piece };
        }
        board.iter_mut().filter(|_| is_mirrored).for_each(|row| row.reverse());
        let text = text_of(&board);
        prop_assume!(text.contains('K') && text.contains('o'));

        let squares = (0..side * side).map(|index| (index / side, index % side));
        let mut kings = squares.filter(|&(row, column)| board[row][column] == b'K');
        let expected = kings.find_map(|(row, column)| brute_force(&board, row, column));
        prop_assert_eq!(answer(&text), expected.as_deref().unwrap_or("impossible\n"));
        for strategy in ["bfs", "iddfs", "backtracking"] {
            let moves = solve_by(&instance(&Plugin, &text), &Request::new().strategy(strategy));
            prop_assert_eq!(moves.is_some(), expected.is_some());
        }
    }
}

#[test]
fn prints_the_published_answer() {
    assert_eq!(answer(SAMPLE), "8 3\n6 1\n4 3\n6 5\n");
}

/// One closed tour over every odd square of every odd row.
fn fullest(side: usize) -> String {
    let symbol = |row: usize, column: usize| match (row % 2, column % 2) {
        _ if (row, column) == (0, 2) => b'K',
        (0, 0) => b'+',
        (1, 1) => b'o',
        _ => b'-',
    };
    text_of(&(0..side).map(|row| (0..side).map(|column| symbol(row, column)).collect()).collect())
}

#[test]
fn tours_the_fullest_board_within_its_limits() {
    let board = instance(&Plugin, &fullest(501));
    assert_eq!(solve(&board).unwrap().len(), 250 * 250);
    for (limits, reason) in [
        (Limits::new().nodes(1000), StopReason::Nodes),
        (Limits::new().depth(1000), StopReason::Depth),
        (Limits::new().memory(1 << 20), StopReason::Memory),
    ] {
        let answer = board.solve(&Request::new().limits(limits)).unwrap();
        assert_eq!((answer.outcome().stop_reason(), answer.answer_text()), (Some(reason), None));
    }
}

#[test]
fn reads_a_board_in_any_layout() {
    // The sides include squares, whose rows have as many cells as smaller boards.
    for side in [4, 5, 8, 16, 25, 36] {
        let board = generate(&Plugin, Some(&side.to_string()), 3, 1).remove(0);
        let (_, rows) = board.split_once('\n').unwrap();
        let spaced = rows.chars().flat_map(|c| [c, ' ']).collect::<String>();
        for rows in
            [rows, &spaced, &rows.to_lowercase(), &rows.to_uppercase(), &rows.replace('-', "–")]
        {
            for ending in ["\n", "\n\n", " ", "/", ""] {
                for size in ["", "N\n", "N ", "N N\n", "NxN\n", "N = "] {
                    let size = if size == "N = " {
                        format!("N = {side}\n")
                    } else {
                        size.replace('N', &side.to_string())
                    };
                    let text = size + &rows.replace('\n', ending);
                    assert_eq!(starts(&Plugin, &text), [board.as_str()], "{text}");
                }
            }
        }
    }
}

#[test]
fn names_what_is_wrong() {
    let with_row = |row| SAMPLE.replace("-+-K-+-+", row);
    for (text, error) in [
        (with_row("-+-K-+-"), "line 4, column 8: expected 8 cells in this row, found 7"),
        (with_row("-+-K-+-+-"), "line 4, column 9: expected 8 cells in this row, found 9"),
        (with_row("-+K+-+-+"), "line 4, column 3: this piece is on a light square"),
        (with_row("-+-Q-+-+"), "line 4, column 4: expected `-` (light)"),
        (with_row("-0-K-+-+"), "line 4, column 2: expected `-` (light)"),
        (SAMPLE.replacen('-', "K", 1), "line 2, column 1: this piece is on a light square"),
        (
            SAMPLE.replace("-+-K-+-+\n", ""),
            "line 8, column 9: expected 8 rows, but the board ends after 7",
        ),
        (SAMPLE.replace('K', "+"), "line 1: the board has no king"),
        (SAMPLE.replace('o', "+"), "line 1: the board has no opponent"),
        (SAMPLE.replace('8', "4097"), "line 1, column 1: expected a board's size from 4 to 4096"),
        ("8".to_owned(), "line 1, column 2: expected 8 rows after the size"),
    ] {
        refuses(&Plugin, &text, error);
        let results = starts(&Plugin, format!("{text}\n{SAMPLE}"));
        assert_eq!(results[1..], [SAMPLE], "the board after {text}");
    }
}

#[test]
fn a_planted_tour_is_long() {
    let boards = generate(&Plugin, Some("101"), 1, 20);
    let opponents: Vec<_> = boards.iter().map(|board| board.matches('o').count()).collect();
    assert!(opponents.iter().all(|&count| count >= 300), "{opponents:?}");
}
