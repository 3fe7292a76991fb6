//! Help, and mistakes on the command line.

use crate::{command, run, tremaux};

#[test]
fn what_cannot_be_honoured_is_refused() {
    for (words, cause) in [
        ("solve tiels 3x3", "did you mean `tiles`"),
        ("solve tiles 3x3 -s bsf", "did you mean `bfs`"),
        ("solve tiles 3x3 --heuristic manhatan", "did you mean `manhattan`"),
        ("sovle tiles 3x3", "'solve'"),
        ("solve tiles 3x3 -s bfs --heuristic pdb", "uses no heuristic"),
        ("solve tiles 3x3 -s bfs --weight 2", "takes no weight"),
        ("solve tiles 3x3 -s astar --width 2", "takes no width"),
        ("solve tiles 3x3 --weight NaN", "from 1 up"),
        ("solve tiles 3x3 --all -s bfs", "always backtracks"),
        ("solve tiles 3x3 --all --show", "one solution"),
        ("solve tiles 3x3 --threads 0", "--threads"),
        ("solve tiles 3x3 --time-limit soon", "such as 500ms"),
        ("solve tiles 3x3 --time-limit 5M", "5m for minutes"),
        ("solve tiles 3x3 --memory-limit lots", "such as 512MiB"),
        ("solve tiles 3x3 --goal middle", "blank-first"),
        ("solve pancake 2 1 --goal blank-first", "--goal"),
        ("solve tiles 3x3 -f boards.txt", "not both"),
        ("solve tiles -f no-such-file", "no-such-file"),
        ("solve tiles -f .", "directory"),
        ("solve tiles", "has none"),
        ("explore tiles 3x3 -s bfs", "'-s'"),
        ("explore tiles 3x3 --symmetry --no-prune", "turns off"),
        ("verify tiles 3x3", "--moves"),
        ("generate tiles --size 9x9", "25"),
    ] {
        tremaux(words).refuses(cause);
    }
}

#[test]
fn a_mistake_in_the_command_is_reported_once_for_a_batch() {
    let result = run(&mut command("solve pancake -s bsf --json"), "2 1\n1 2\n3 1 2\n");
    assert_eq!(result.err.lines().count(), 1);
    result.refuses("bfs");
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let result = run(command("solve tiles 3x3 -s").arg("\x1b[2J"), "");
    assert!(!result.err.contains('\x1b'));
    result.refuses("[2J");
}

#[test]
fn every_command_has_help_with_examples_for_every_puzzle() {
    assert!(tremaux("--version").exits(0).out.contains(env!("CARGO_PKG_VERSION")));
    assert!(tremaux("--help").exits(0).out.contains("Examples:"));
    for name in ["solve", "explore", "count", "analyze", "verify", "generate", "check"] {
        assert!(tremaux(&format!("{name} --help")).exits(0).out.contains("Examples:"), "{name}");
        for puzzle in tremaux_puzzles::ALL {
            let help = tremaux(&format!("{name} {} --help", puzzle.name())).exits(0).out;
            // Long lines are wrapped.
            let help = help.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(puzzle.options().iter().all(|option| help.contains(option.help)), "{help}");
        }
    }
}

#[test]
fn list_has_every_puzzle_with_its_strategies() {
    let rows = tremaux("list --json").exits(0).rows();
    assert_eq!(rows.len(), tremaux_puzzles::ALL.len());
    for (row, puzzle) in rows.iter().zip(tremaux_puzzles::ALL) {
        assert!(row["name"] == puzzle.name() && row["summary"] == puzzle.summary());
        assert!(row["strategies"].as_array().unwrap().contains(&"bfs".into()));
    }
}

#[test]
fn completions_know_the_puzzles_and_their_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = tremaux(&format!("completions {shell}")).exits(0).out;
        assert!(
            ["pancake", "goal", "time-limit"].iter().all(|word| script.contains(word)),
            "{shell}"
        );
    }
}
