//! `--goal`, against a model of stickers in space.

use fastrand::Rng;
use tremaux::{Limits, plugin::Request};
use tremaux_testing::{solve, solve_by, start};

use super::{
    built_in, defined, read, refusal,
    sticker_model::{Model, random_moves},
};

const CUBE: &str = include_str!("../../src/built_in/3x3x3.tws");

#[test]
fn the_moves_lead_to_the_goals_colours_however_both_are_held() {
    let mut random = Rng::with_seed(1);
    for (rules, side, names) in [("3x3x3", 3, "URFDLBMxyz"), ("2x2x2", 2, "URFDLBxyz")] {
        for case in 0..24 {
            let solved = Model::new(side, "WRGYOB");
            let common = random_moves(&mut random, names, 20);
            let from = format!("{common} {}", random_moves(&mut random, names, 2));
            let to = format!("{common} {}", random_moves(&mut random, names, 2));
            let written = |moves: &str, as_stickers: bool| match as_stickers {
                true => solved.after(moves).net(" ", "", " "),
                false => moves.to_owned(),
            };
            let options = built_in(rules).with("goal", &written(&to, case % 2 == 0));
            let moves = solve(&read(&written(&from, case % 4 < 2), &options)).unwrap();
            let end = solved.after(&from).after(&moves.join(" "));
            assert!(moves.len() <= 8 && end.is_rotation_of(&solved.after(&to)), "{from} to {to}");
        }
    }
}

#[test]
fn the_states_that_are_shown_are_the_real_ones() {
    for options in [built_in("3x3x3"), defined(CUBE)] {
        let instance = read("R U", &options.clone().with("goal", "F D"));
        assert_eq!(solve(&instance).unwrap(), ["U'", "R'", "F", "D"]);
        assert_eq!(start(&instance), start(&read("R U", &options)));
        let verified = instance.verify("U' R' F D");
        assert_eq!((verified.error, verified.final_text), (None, start(&read("F D", &options))));
    }
}

#[test]
fn a_far_goal_is_reached_in_phases() {
    let mut random = Rng::with_seed(2);
    let from = random_moves(&mut random, "URFDLB", 50);
    let to = random_moves(&mut random, "URFDLB", 50);
    // Small tables and few nodes keep this quick.
    let request = Request::new().limits(Limits::new().memory(16 << 20).nodes(150_000));
    let moves = solve_by(&read(&from, &defined(CUBE).with("goal", &to)), &request).unwrap();
    let solved = Model::new(3, "URFDLB");
    assert_eq!(solved.after(&from).after(&moves.join(" ")).line(), solved.after(&to).line());
}

#[test]
fn a_bad_goal_is_named() {
    let cube = |goal: &str| built_in("3x3x3").with("goal", goal);
    assert!(refusal("R", &cube("R Q")).contains("--goal: expected a move, found `Q`"));
    assert!(refusal("R", &cube("R'\nU")).contains("--goal: expected one position"));
    assert_eq!(solve(&read("R", &cube("F").with("generators", "R,U"))), None);
    let upright = Model::new(3, "WRGYOB").line();
    let upturned = Model::new(3, "YOGWRB").line();
    let message = refusal(&upturned, &defined(CUBE).with("goal", &upright));
    assert!(message.contains("hold this cube as the goal is held"), "{message}");
}
