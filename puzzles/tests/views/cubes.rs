//! A cube is drawn as it lies in the hands.

use crate::desk;

/// The start and the end of the solution, as the terminal draws them.
fn nets(options: &str, scramble: &str) -> [String; 2] {
    let out = desk().run(&format!("solve twisty -s bfs --show{options}"), scramble, 0).out;
    let steps = &out[out.find("Start\n").unwrap()..];
    let nets = Vec::from_iter(steps.split("\n\n").map(|step| step.split_once('\n').unwrap().1));
    [nets[0], nets[nets.len() - 1]].map(|net| net.trim_end().to_owned())
}

/// The colours of a net's stickers, in reading order.
fn stickers(net: &str) -> String {
    net.split('[').skip(1).map(|sticker| &sticker[..1]).collect()
}

#[test]
fn the_faces_stand_apart_under_their_letters() {
    let net = [
        "                U",
        "            [W][W][W]",
        "            [W][W][W]",
        "            [G][G][G]",
        "    L           F           R           B",
        "[G][G][Y]   [R][R][R]   [W][B][B]   [O][O][O]",
        "[O][O][O]   [G][G][Y]   [R][R][R]   [W][B][B]",
        "[O][O][O]   [G][G][Y]   [R][R][R]   [W][B][B]",
        "                D",
        "            [Y][Y][B]",
        "            [Y][Y][B]",
        "            [Y][Y][B]",
    ];
    assert_eq!(nets("", "R U")[0], net.join("\n"));

    let net = [
        "            U",
        "         [W][W]",
        "         [O][O]",
        "   L        F        R        B",
        "[O][Y]   [G][G]   [W][R]   [B][B]",
        "[O][Y]   [G][G]   [W][R]   [B][B]",
        "            D",
        "         [R][R]",
        "         [Y][Y]",
    ];
    assert_eq!(nets(" --rules 2x2x2", "F")[0], net.join("\n"));
}

#[test]
fn a_rotation_turns_the_whole_cube() {
    // The colours of U, L, F, R, B and D.
    for (rotation, faces) in [("x2", "YOBRGW"), ("x", "GOYRWB"), ("y", "WGRBOY"), ("z y", "OGWBYR")]
    {
        for (rules, side) in [("3x3x3", 3), ("2x2x2", 2)] {
            let band = String::from_iter(faces[1..5].chars().map(|it| it.to_string().repeat(side)));
            let solved = [&faces[..1].repeat(side), &band, &faces[5..].repeat(side)];
            let [_, end] = nets(&format!(" --rules {rules}"), &format!("{rotation} R U R'"));
            assert_eq!(stickers(&end), solved.map(|row| row.repeat(side)).concat(), "{rotation}");
        }
    }
}

#[test]
fn a_goal_changes_no_colour_of_the_start() {
    let [start, end] = nets(" --goal U", "x2 D R");
    assert_eq!(start, nets("", "x2 D R")[0]);
    assert_eq!(end, nets("", "x2 D")[0]);
}

#[test]
fn a_slice_carries_the_centres() {
    let [start, end] = nets(" --generators M,U", "M");
    assert!(stickers(&start).starts_with(&"WBW".repeat(3)), "{start}");
    assert!(stickers(&end).starts_with(&"W".repeat(9)), "{end}");
    // Solved by the faces alone, the cube ends up held as its centres are.
    let [by_faces, end] = nets("", "M");
    assert_eq!(by_faces, start);
    assert!(stickers(&end).starts_with(&"B".repeat(9)), "{end}");
}
