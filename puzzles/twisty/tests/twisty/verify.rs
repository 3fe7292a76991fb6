//! `verify` reads moves as `solve` reads scrambles.

use fastrand::Rng;
use tremaux_testing::solve;

use super::{
    built_in, defined, read,
    sticker_model::{Model, random_moves},
};

const CUBE: &str = include_str!("../../src/built_in/3x3x3.tws");

#[test]
fn a_solution_may_be_written_as_a_scramble_is() {
    for (rules, scramble, moves, length) in [
        ("3x3x3", "R' U", "U'R", 2),
        ("3x3x3", "R U R' U'", "[U, R]", 4),
        ("3x3x3", "R U", "y U' F'", 2),
        ("3x3x3", "R U", "[u] U’ F3 (2f)", 2),
        ("3x3x3", "R U", r#"["U'", "R'"]"#, 2),
        ("3x3x3", "R U'", r#"['U', "R'"]"#, 2),
        ("3x3x3", "R U", "[\n  \"U'\",\n  \"R'\"\n]", 2),
        ("3x3x3", "R U", "U' // the top\n\nR' # the side", 2),
        ("3x3x3", "R U", "U'|R'|", 2),
        ("3x3x3", "[R, U]", "(R U R' U') x5", 20),
        ("3x3x3", "M", "M'", 2),
        ("3x3x3", "M2", "M2", 2),
        ("3x3x3", "solved", "", 0),
        ("2x2x2", "D", "D'", 1),
        ("pyraminx", "U u", "u' U'", 2),
    ] {
        let found = read(scramble, &built_in(rules)).verify(moves);
        assert_eq!((found.error, found.length), (None, length), "{scramble} by {moves}");
    }
    let quarters = read("R2 U", &built_in("3x3x3").with("metric", "quarter")).verify("U3 R2'");
    assert_eq!((quarters.error, quarters.length), (None, 3));
}

#[test]
fn what_is_no_solution_says_why() {
    let cube = built_in("3x3x3");
    let two_faces = built_in("3x3x3").with("generators", "R,U");
    let bandaged = defined(&format!("{CUBE}\nIllegal CORNERS 1 4"));
    for (options, scramble, moves, length, cause) in [
        (&cube, "R' U'", "U'R", 2, "do not end at a goal"),
        (&cube, "R' U'", "[U, R]", 4, "do not end at a goal"),
        (&cube, "R U", "y U' R'", 2, "do not end at a goal"),
        (&cube, "R U", "U' r'", 2, "do not end at a goal"),
        (&cube, "R U", "U' R' Q", 0, "expected a move, found `Q`"),
        (&cube, "R U", "U'\n(R'", 0, "line 2: this bracket is never closed"),
        (&cube, "R U", "((R U)4000000000)4000000000", 0, "at most 1048576 moves"),
        (&two_faces, "R U", "U' F F' R'", 1, "move 2, `F`, is not legal"),
        (&two_faces, "R U", "U' y R'", 1, "move 2, `R'`, is not legal"),
        (&defined(CUBE), "R U", "y U' F'", 2, "leave the puzzle rotated"),
        (&bandaged, "D", "D' (U)4", 1, "move 2, `U`, is not legal"),
    ] {
        let found = read(scramble, options).verify(moves);
        let is_named = found.error.as_ref().is_some_and(|error| error.contains(cause));
        assert!(is_named && found.length == length, "{moves}: {found:?}");
    }
    assert_eq!(read("R U", &defined(CUBE)).verify("y U' F' y'").error, None);
}

#[test]
fn any_moves_with_rotations_lead_where_the_stickers_go() {
    let mut random = Rng::with_seed(1);
    for (rules, side, names) in [("3x3x3", 3, "URFDLBurfdlbMESxyz"), ("2x2x2", 2, "URFDLBxyz")] {
        let options = built_in(rules);
        for _ in 0..40 {
            let moves = random_moves(&mut random, names, 12);
            let reached = read("solved", &options).verify(&moves).final_text;
            let goal = Model::new(side, "WRGYOB").after(&moves).line();
            let arrived =
                read(&format!("Scramble s\n{reached}\nEnd"), &options.clone().with("goal", &goal));
            assert_eq!(solve(&arrived), Some(vec![]), "{moves}");
        }
    }
}
