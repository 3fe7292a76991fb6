//! Peg solitaire on the triangular lattice.

use tremaux::plugin::{self, Checker, Input, Options, Request};
use tremaux_pegs::Plugin;

use tremaux_testing::{count, instance, instance_with, refuses, solve, start};

const CENTRED: &str = "    .\n   o o\n  o o o\n o o o o\no o o o o";

fn triangular() -> Options {
    Options::new().with("lattice", "triangular")
}

/// The winning games and the positions, by trying every jump on a triangle's rows.
fn brute_force(
    rows: &[Vec<bool>],
    seen: &mut std::collections::HashMap<Vec<Vec<bool>>, u64>,
) -> u64 {
    if let Some(&games) = seen.get(rows) {
        return games;
    }
    let mut games = u64::from(rows.concat().iter().filter(|&&peg| peg).count() == 1);
    for (row, column) in (0..rows.len()).flat_map(|row| (0..=row).map(move |column| (row, column)))
    {
        for (down, right) in [(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)] {
            let line = [0, 1, 2].map(|n| {
                (row.wrapping_add_signed(n * down), column.wrapping_add_signed(n * right))
            });
            if line.map(|(y, x)| rows.get(y)?.get(x).copied())
                == [Some(true), Some(true), Some(false)]
            {
                let mut after = rows.to_vec();
                line.into_iter().for_each(|(y, x)| after[y][x] ^= true);
                games += brute_force(&after, seen);
            }
        }
    }
    seen.insert(rows.to_vec(), games);
    games
}

#[test]
fn every_first_hole_agrees_with_brute_force() {
    for (side, hole) in [(4, 0), (4, 1), (4, 4), (5, 0), (5, 1), (5, 3), (5, 4)] {
        let row =
            |row: usize| (0..=row).map(|column| row * (row + 1) / 2 + column != hole).collect();
        let rows: Vec<Vec<_>> = (0..side).map(row).collect();
        let mut seen = Default::default();
        let draw = |row: &Vec<bool>| row.iter().map(|&peg| if peg { 'o' } else { '.' }).collect();
        let text = rows.iter().map(draw).collect::<Vec<String>>().join("\n");
        let board = instance_with(&Plugin, &text, &triangular());
        let games = brute_force(&rows, &mut seen);
        assert_eq!(count(&board), games.to_string(), "{text}");
        assert_eq!(solve(&board).is_some(), games > 0, "{text}");
        assert_eq!(board.explore(&Request::new()).unwrap().states(), seen.len() as u64, "{text}");
    }
}

#[test]
fn a_centred_triangle_needs_no_option() {
    for text in ["triangle", CENTRED, &format!("Triangle\n{CENTRED}"), &CENTRED.replace(' ', "#")] {
        assert_eq!(start(&instance(&Plugin, text)), CENTRED, "{text}");
    }
    assert_eq!(count(&instance(&Plugin, "triangle")), "29760");
    let square = Options::new().with("lattice", "square");
    let refused = Input::new(CENTRED).instances(&Plugin, &square).next().unwrap().unwrap_err();
    assert!(refused.message().ends_with("try --lattice triangular"));
}

#[test]
fn a_triangle_may_point_any_way() {
    for text in ["./oo/ooo/oooo/ooooo", "ooooo/oooo/ooo/oo/.", "####./###oo/##ooo/#oooo/ooooo"] {
        assert_eq!(count(&instance_with(&Plugin, text, &triangular())), "29760", "{text}");
        refuses(&Plugin, text, "line 1: a triangle may have jumps along its long side");
        let square = instance_with(&Plugin, text, &Options::new().with("lattice", "square"));
        assert_eq!(count(&square), "0", "{text}");
    }
}

#[test]
fn the_laws_hold_and_generated_boards_can_be_solved() {
    for options in [triangular(), triangular().with("finish", "5,3")] {
        let text = plugin::generate(&Plugin, Some("9"), &options, 1).next().unwrap().unwrap();
        assert_eq!(solve(&instance_with(&Plugin, &text, &options)).unwrap().len(), 8);
        let report = Checker::new(&Plugin).options(options).instances(Input::new(&text)).unwrap();
        assert!(report.holds(), "{report}");
    }
}
