//! Cubes that are given by their stickers, against a model of stickers in space.

use fastrand::Rng;
use tremaux::plugin::Request;
use tremaux_testing::{solve, start};

use super::{
    all, built_in, defined, read, refusal,
    sticker_model::{Model, random_moves},
};

const CUBE: &str = include_str!("../../src/built_in/3x3x3.tws");

#[test]
fn a_solved_cube_needs_no_moves() {
    let facelets = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
    assert_eq!(solve(&read(facelets, &built_in("3x3x3"))), Some(vec![]));
    assert_eq!(solve(&read("wwwwrrrrggggyyyyoooobbbb", &built_in("2x2x2"))), Some(vec![]));
}

#[test]
fn every_layout_gives_the_position_of_the_scramble() {
    let mut random = Rng::with_seed(1);
    for (rules, side) in [("3x3x3", 3), ("2x2x2", 2)] {
        let options = built_in(rules);
        // The last two are the Japanese scheme and a mirrored one.
        for scheme in ["URFDLB", "urfdlb", "WRGYOB", "yogwrb", "WRGBOY", "WOGYRB"].repeat(3) {
            let scramble = random_moves(&mut random, "URFDLBxyz", 30);
            let expected = all(&format!("R'\n{scramble}\n{scramble}\nR U"), &options);
            let cube = Model::new(side, scheme).after(&scramble);
            let faces = Vec::from_iter(cube.rows("").chunks(side as usize).map(<[_]>::concat));
            let quoted = Vec::from_iter(cube.letters.iter().map(|it| format!("\"{it}\"")));
            for text in [
                cube.line(),
                format!("7. {}", cube.line()),
                format!("7,{},R U", cube.line()),
                format!("[\"{}\"]", cube.line()),
                format!("[{}]", quoted.join(", ")),
                faces.join(" "),
                faces.join("\n"),
                cube.rows(" ").join(" "),
                cube.rows(",").join(","),
                cube.rows("").join("\n"),
                cube.net("    ", "", " "),
                cube.net("      ", " ", " "),
                cube.net("", "", ""),
                cube.net("", " ", " | ").replace('\n', "\r\n\r\n"),
                cube.net(",,,", ",", ","),
            ] {
                assert_eq!(all(&format!("R'\n{text}\n{text}\nR U"), &options), expected, "{text}");
            }
        }
    }
}

#[test]
fn a_cube_from_a_file_has_stickers_too() {
    let cube = Model::new(3, "YOGWRB").after("R U2 F'");
    assert_eq!(solve(&read(&cube.line(), &defined(CUBE))).unwrap(), ["F", "U2", "R'"]);
    let alike = CUBE.replace("Solved\n", "Solved\nCORNERS\n1 1 1 1 2 2 2 2\n");
    let message = refusal(&Model::new(3, "URFDLB").line(), &defined(&alike));
    assert!(message.contains("read only for a 3x3x3 or a 2x2x2 with distinct pieces"), "{message}");
}

#[test]
fn plain_turns_are_no_stickers() {
    let options = built_in("3x3x3");
    let sexy = "R U R U R U R U R U R U R U R U R U R U R U R U R U R U R U R U R U R U R U R U";
    let naive = "R U F D L B R R U F D L B U F D L B R U F D L B";
    for scramble in [sexy, naive, "RUFDLBRUFDLBRUFDLBRUFD", "  R U F", "R U F D L B R U F"] {
        let expected = start(&read(&format!("({scramble})"), &options));
        assert_eq!(all(&format!("{scramble}\n").repeat(20), &options), vec![expected; 20]);
    }
}

/// The solved cube, with the letters at these facelets replaced.
fn changed(side: i32, changes: &[(usize, char)]) -> String {
    let mut cube = Model::new(side, "WRGYOB");
    changes.iter().for_each(|&(facelet, letter)| cube.letters[facelet] = letter);
    cube.line()
}

#[test]
fn a_cube_that_turns_cannot_solve_says_why() {
    for (rules, cube, cause) in [
        ("3x3x3", changed(3, &[(8, 'G'), (9, 'W'), (20, 'R')]), "a corner is twisted"),
        ("3x3x3", changed(3, &[(7, 'G'), (19, 'W')]), "an edge is flipped"),
        ("3x3x3", changed(3, &[(10, 'G'), (19, 'R')]), "two pieces are swapped"),
        ("2x2x2", changed(2, &[(3, 'G'), (4, 'W'), (9, 'R')]), "a corner is twisted"),
    ] {
        let instance = read(&cube, &built_in(rules));
        let answer = instance.solve(&Request::new()).unwrap();
        assert!(answer.outcome().is_unsolvable());
        assert_eq!(answer.note().unwrap(), format!("no turns can solve this cube: {cause}"));
    }
}

#[test]
fn stickers_that_are_no_cube_are_refused_with_the_cause() {
    let solved = Model::new(3, "URFDLB");
    let net = solved.after("R U F").net("    ", "", " ");
    for (text, causes) in [
        (changed(3, &[(10, 'G')]), ["the edge WR is missing", "8 of R, 10 of G"]),
        (changed(3, &[(10, 'G')]), ["is there twice, at", "should be on 9 stickers"]),
        (changed(3, &[(9, 'G'), (20, 'R')]), ["is missing", "are those of no corner"]),
        (changed(3, &[(4, 'G')]), ["the centre W is missing", "the centres are GRGYOB"]),
        (changed(3, &[(11, 'x')]), ["column 12", "expected a sticker, one of WRGYOB, found `x`"]),
        (solved.line().replacen('F', "E", 1), ["column 19", "put them in round brackets"]),
        (solved.line()[1..].to_owned(), ["line 1", "expected 54 stickers, found 53"]),
        (solved.rows(" ")[..].join(" ")[2..].to_owned(), ["line 1", "found 53"]),
        (Model::new(2, "URFDLB").line(), ["line 1", "give --rules 2x2x2"]),
        (Model::new(2, "URFDLB").net("  ", "", ""), ["line 1", "give --rules 2x2x2"]),
        (Model::new(4, "URFDLB").line(), ["line 1", "expected 54 stickers, found 96"]),
        (net[..net.len() - 2].to_owned(), ["line 9", "expected 3 stickers in this row, found 2"]),
        (net[..net.len() - 8].to_owned(), ["line 1", "expected 9 rows of stickers, found 8"]),
    ] {
        let found = all(&text, &built_in("3x3x3"));
        let is_named = causes.iter().all(|cause| found[0].contains(cause));
        assert!(found.len() == 1 && is_named, "{text}: {found:?}");
    }
    let message = refusal(&changed(2, &[(4, 'G'), (9, 'R')]), &built_in("2x2x2"));
    assert!(message.contains("are those of no corner"), "{message}");
    assert!(refusal(&solved.line(), &built_in("2x2x2")).contains("give --rules 3x3x3"));
}
