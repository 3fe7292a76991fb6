//! `count`, `solve --all`, `analyze`, `verify`, `generate` and `check`.

use std::{collections::HashSet, fs};

use serde_json::json;

use crate::{command, run, tremaux};

#[test]
fn all_lists_as_many_valid_solutions_as_count_counts() {
    let board = "tiles 0 7 2 1 / 4 3 6 5";
    let rows = tremaux(&format!("solve {board} --all --json")).exits(0).rows();
    let distinct: HashSet<_> = rows.iter().map(|row| row["moves"].to_string()).collect();
    let count = tremaux(&format!("count {board} --json")).exits(0).row();
    assert_eq!(count["solutions"], distinct.len().to_string());
    assert!(rows.len() == distinct.len() && rows.len() > 1);
    for moves in distinct.iter().take(3) {
        tremaux(&format!("verify {board} --moves {moves}")).exits(0);
    }
}

#[test]
fn a_count_says_whether_it_is_whole() {
    for (words, code, solutions, reason) in [
        ("pancake 3 1 4 2 --stop-at 3", 0, "2", json!(null)),
        ("pancake 3 1 4 2 --stop-at 1", 0, "1", json!("solutions")),
        ("pancake 3 1 4 2 --node-limit 1", 3, "0", json!("nodes")),
        ("tiles 2 1 3 / 4 5 0", 1, "0", json!(null)),
    ] {
        let row = tremaux(&format!("count {words} --json")).exits(code).row();
        assert!(row["solutions"] == solutions && row["stop_reason"] == reason, "{words}: {row}");
    }
    assert_eq!(
        tremaux("solve tiles 2 1 / 3 0 --all --json").exits(1).row()["status"],
        "unsolvable"
    );
}

/// The 2x3 puzzle has 6!/2 states, and its diameter is 21 (OEIS A151944).
#[test]
fn the_hardest_position_is_an_instance() {
    let row = tremaux("analyze tiles 2x3 --json").exits(0).row();
    let figures = ["states", "goals", "dead_ends", "distance"].map(|field| row[field].clone());
    assert_eq!(json!(figures), json!([360, 1, 0, 0]));
    let hardest = row["hardest"]["instance"].as_str().unwrap();
    assert_eq!(row["hardest"]["distance"], 21);
    assert_eq!(run(&mut command("solve tiles --json"), hardest).row()["length"], 21);

    let row = tremaux("analyze tiles 2 1 / 3 0 --json").exits(0).row();
    assert!(row["dead_ends"] == 12 && row["distance"].is_null() && row["hardest"].is_null());
}

#[test]
fn dot_has_every_state_and_move_and_only_finished_graphs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("states.dot");
    let analyze = |words| run(command(words).arg(&path), "");
    analyze("analyze pancake 2 3 1 --dot").exits(0);
    analyze("analyze tiles 3x3 --node-limit 5 --dot").exits(3);
    run(command("analyze pancake -f").arg(&path).arg("--dot").arg(&path), "")
        .refuses("it is the input");
    let dot = fs::read_to_string(&path).unwrap();
    assert_eq!((dot.matches("label").count(), dot.matches("->").count()), (6 + 12, 12));
    run(command("analyze pancake 2 1 --dot").arg(path.join("deeper")), "").refuses("cannot write");
}

#[test]
fn verify_takes_moves_as_people_write_them() {
    for moves in ["01To02 03To01 02To03", "01To02|03To01|02To03|\r\n", "01to02,03to01; 02TO03"] {
        let result = run(command("verify matchsticks 2 --json --moves").arg(moves), "");
        assert_eq!(result.exits(0).row()["length"], 3, "{moves}");
    }
    assert_eq!(run(command("verify tiles 2x2 --moves").arg(""), "").code, 0);
}

#[test]
fn verify_names_the_first_fault() {
    for (moves, length, fault) in [
        ("3 9 8", 1, "move 2, `9`"),
        ("32", 0, "move 1, `32`"),
        ("3 2 oops", 2, "move 3, `oops`"),
        ("3", 1, "do not end at a goal"),
    ] {
        let row = run(command("verify pancake 3 1 2 --json --moves").arg(moves), "").exits(1).row();
        assert!(row["valid"] == false && row["length"] == length, "{row}");
        assert!(row["error"].as_str().unwrap().contains(fault), "{row}");
    }
}

#[test]
fn every_solution_of_every_example_verifies() {
    for puzzle in tremaux_puzzles::ALL {
        let name = puzzle.name();
        let solved = puzzle.examples().iter().filter(|example| {
            let moves = &run(&mut command(&format!("solve {name} --json")), example).row()["moves"];
            let verify = || run(&mut command(&format!("verify {name} --moves {moves}")), example);
            !moves.is_null() && verify().exits(0).out.contains("Valid")
        });
        assert!(solved.count() > 0, "{name}");
    }
}

#[test]
fn generated_instances_follow_the_seed_and_are_solvable() {
    for (puzzle, size) in [("tiles", "2x4"), ("pancake", "8"), ("checkers", "12")] {
        let generate =
            |seed| tremaux(&format!("generate {puzzle} --size {size} --count 3 --seed {seed}"));
        let text = generate(7).exits(0).out;
        assert!(text == generate(7).out && text != generate(8).out);
        assert_eq!(
            run(&mut command(&format!("solve {puzzle} --json")), &text).exits(0).rows().len(),
            3
        );
    }
}

#[test]
fn check_takes_the_examples_or_an_instance() {
    let has_examples = |result: crate::Run| {
        let rows = result.exits(0).rows();
        assert!(rows.iter().all(|row| row["ok"] == true && row["counterexample"].is_null()));
        assert!(rows.iter().any(|row| row["law"] == "admissible"));
        rows.iter().any(|row| row["law"] == "examples")
    };
    assert!(has_examples(tremaux("check pancake --json")));
    assert!(!has_examples(tremaux("check pancake 2 3 1 --json")));
    assert!(!has_examples(run(&mut command("check pancake --json"), "2 3 1")));
    tremaux("check pancake 2 2").refuses("line 1");
    tremaux("check pancake --time-limit 0s").exits(3);
}

#[test]
fn by_chooses_which_solutions_count() {
    let ways = |by: &str, maze: &str| {
        let count = run(&mut command(&format!("count grid --by {by} --json")), maze).exits(0).row();
        let listed =
            run(&mut command(&format!("solve grid --all --by {by} --json")), maze).exits(0);
        assert_eq!(count["solutions"], listed.rows().len().to_string(), "{by}");
        listed.rows().len()
    };
    // On two open rows, two moves cross three columns by either middle cell. One is all straight.
    assert_eq!([ways("moves", "S.G\n...\n"), ways("cost", "S.G\n...\n")], [2, 1]);
    // In a square every cell is next to every other: straight there, by one cell, or by both.
    assert_eq!(ways("any", "S.\n.G\n"), 1 + 2 + 2);
    tremaux("solve pancake 2 1 --by cost").refuses("--all");
}

#[test]
fn anytime_ends_solved_at_a_limit_with_a_bound() {
    let words = "solve tiles 8 6 7 2 5 4 3 0 1 -s anytime --heuristic manhattan --node-limit 1500";
    let row = tremaux(&format!("{words} --json")).exits(0).row();
    let [bound, length] = ["lower_bound", "length"].map(|field| row[field].as_u64().unwrap());
    assert!((21..31).contains(&bound) && length >= 31 && row["optimal"] == false, "{row}");
    assert!(tremaux(words).exits(0).out.contains(&format!("none costs less than {bound}")));
}
