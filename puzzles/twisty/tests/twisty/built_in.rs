//! The built-in puzzles, against published figures and what cubers know.

use tremaux::{
    Limits,
    heuristic::Tables,
    plugin::{self, Request},
};
use tremaux_twisty::Plugin;

use super::{built_in, defined, layers, read, refusal};
use tremaux_testing::{solve, solve_by, start};

const SUPERFLIP: &str = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";

#[test]
fn first_layers_are_the_published_ones() {
    let quarter = |name| built_in(name).with("metric", "quarter");
    for (options, expected) in [
        (built_in("3x3x3"), [1, 18, 243, 3_240, 43_239]),
        (quarter("3x3x3"), [1, 12, 114, 1_068, 10_011]),
        (built_in("3x3x3").with("generators", "U,D,R2,L2,F2,B2"), [1, 10, 67, 456, 3_079]),
        (built_in("2x2x2"), [1, 9, 54, 321, 1_847]),
        (quarter("2x2x2"), [1, 6, 27, 120, 534]),
        (built_in("skewb"), [1, 8, 48, 288, 1_728]),
    ] {
        assert_eq!(layers(&options, Limits::new().depth(4)), expected);
    }
}

#[test]
fn whole_censuses_are_the_published_ones() {
    let pyraminx = built_in("pyraminx").with("generators", "U L R B");
    let expected = [1, 8, 48, 288, 1_728, 9_896, 51_808, 220_111, 480_467, 166_276, 2_457, 32];
    assert_eq!(layers(&pyraminx, Limits::new()), expected);
    let two_faces = layers(&built_in("2x2x2").with("generators", "R,U"), Limits::new());
    assert_eq!((two_faces.iter().sum::<u64>(), two_faces.len()), (29_160, 15));
}

#[test]
fn a_census_ranks_pieces_that_are_too_many_to_list() {
    // The dihedral group: ten turns and a flip, and then the other ten flips.
    let ring = "Set A 11 1\nSolved\nEnd\nMove R\nA\n2 3 4 5 6 7 8 9 10 11 1\nEnd\n\
                Move F\nA\n1 11 10 9 8 7 6 5 4 3 2\nEnd";
    assert_eq!(layers(&defined(ring), Limits::new()), [1, 11, 10]);
}

#[test]
fn rotations_make_classes() {
    let request = Request::new().limits(Limits::new().depth(2));
    // A clockwise, a half and an anticlockwise turn; then 9 pairs at an angle and 6 in parallel.
    let census = read("solved", &built_in("3x3x3")).explore_classes(&request).unwrap();
    assert_eq!(census.layers, [1, 3, 15]);
}

#[test]
fn a_scramble_is_solved_as_it_is_held() {
    for (rules, scramble, solution) in [
        ("3x3x3", "x R y", "F'"),
        ("3x3x3", "M", "R' L"),
        ("3x3x3", "Rw2 u", "D' B2"),
        ("3x3x3", "M2 U M2 U2 M2 U M2 M2 U' M2 U2 M2 U' M2", ""),
        ("2x2x2", "R L'", ""),
        ("2x2x2", "D", "U'"),
        ("pyraminx", "U u'", "U' u"),
    ] {
        let moves = solve(&read(scramble, &built_in(rules))).unwrap().join(" ");
        assert_eq!(moves, solution, "{rules} {scramble}");
    }
}

#[test]
fn impossible_cubes_are_unsolvable_at_once() {
    let request = Request::new().limits(Limits::new().nodes(0));
    let is_ruled_out = |block: &str| {
        let instance = read(&format!("Scramble s\n{block}\nEnd"), &built_in("3x3x3"));
        instance.solve(&request).unwrap().outcome().is_unsolvable()
    };
    let swapped_corners = "CORNERS\n2 1 3 4 5 6 7 8";
    let swapped_edges = "EDGES\n2 1 3 4 5 6 7 8 9 10 11 12";
    assert!(is_ruled_out("CORNERS\n1 2 3 4 5 6 7 8\n1 0 0 0 0 0 0 0"));
    assert!(is_ruled_out(&format!("{swapped_edges}\n1 0 0 0 0 0 0 0 0 0 0 0\n{swapped_corners}")));
    assert!(is_ruled_out(swapped_corners) && is_ruled_out(swapped_edges));
    assert!(is_ruled_out("CENTERS\n2 1 4 3 5 6"));
    assert!(!is_ruled_out(&format!("{swapped_corners}\n{swapped_edges}")));
    assert!(!is_ruled_out("CORNERS\n1 2 3 4 5 6 7 8\n1 2 0 0 0 0 0 0"));
    assert_eq!(solve(&read("F", &built_in("3x3x3").with("generators", "R,U"))), None);
}

#[test]
fn any_cube_is_solved_in_phases_and_a_short_one_optimally() {
    let options = built_in("3x3x3");
    let tables = Tables::new();
    // Small tables keep this quick.
    let request = Request::new().tables(tables).limits(Limits::new().memory(8 << 20));
    let random = plugin::generate(&Plugin, Some("50"), &options, 1).next().unwrap().unwrap();
    for scramble in [SUPERFLIP, &random] {
        let instance = read(scramble, &options);
        let answer = instance.solve(&request).unwrap();
        let solution = answer.outcome().solution().unwrap();
        assert!((17..=24).contains(&solution.cost) && !solution.optimal, "{solution:?}");
        assert!(solution.lower_bound().is_some_and(|least| (10..=17).contains(&least)));
    }
    let instance = read("R U R' U' R' F R2 U' R' U' R U R' F'", &options);
    let answer = instance.solve(&request).unwrap();
    let solution = answer.outcome().solution().unwrap();
    assert_eq!((solution.cost, solution.optimal), (11, true), "the T permutation");
}

#[test]
fn phases_are_named_by_their_generators() {
    let scramble = "R U2 F' R2 U F2 R' U F R2 U' F";
    for metric in ["half", "quarter"] {
        let options = built_in("2x2x2").with("metric", metric).with("phases", "U,R2,F2 / U2,R2,F2");
        let instance = read(scramble, &options);
        let optimal = solve_by(&instance, &Request::new().strategy("idastar")).unwrap();
        assert_eq!(instance.strategies()[0], "phases");
        // Small tables keep this quick.
        let request = Request::new().limits(Limits::new().memory(1 << 20));
        let found = solve_by(&instance, &request).unwrap().len();
        assert!((optimal.len()..=optimal.len() + 2).contains(&found), "{metric}: {found}");
    }
    for (option, value, cause) in [
        ("phases", "U,Q", "--phases: the definition has no move `Q`"),
        ("phases", "U2/U", "--phases: `U` is no power of a move of the phase before"),
        ("phases", "U/", "--phases: expected moves"),
        ("generators", "U,x", "--generators: `x` is a rotation"),
        ("generators", "U4", "--generators: `U4` moves nothing"),
    ] {
        let message = refusal("U", &built_in("2x2x2").with(option, value));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn five_faces_solve_any_cube() {
    let random = plugin::generate(&Plugin, Some("50"), &built_in("3x3x3"), 1).next().unwrap();
    let scramble = random.unwrap();
    // Small tables and few nodes keep this quick.
    let request = Request::new().limits(Limits::new().memory(16 << 20).nodes(150_000));
    for (faces, missing) in [("U,D,R,L,F", "B"), ("D,R,L,F,B", "U")] {
        let instance = read(&scramble, &built_in("3x3x3").with("generators", faces));
        let moves = solve_by(&instance, &request).unwrap().join(" ");
        assert!(!moves.contains(missing), "{moves}");
        assert_eq!(solve(&read(&format!("{scramble} {moves}"), &built_in("3x3x3"))), Some(vec![]));
    }
}

#[test]
fn the_superflip_flips_every_edge_and_nothing_else() {
    let text = start(&read(SUPERFLIP, &built_in("3x3x3")));
    let corners = "CORNERS\n1 2 3 4 5 6 7 8\n0 0 0 0 0 0 0 0";
    let edges = "EDGES\n1 2 3 4 5 6 7 8 9 10 11 12\n1 1 1 1 1 1 1 1 1 1 1 1";
    assert_eq!(text, format!("{corners}\n{edges}\nCENTERS\n1 2 3 4 5 6"));
}
