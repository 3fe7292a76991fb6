//! Each puzzle's help and completions have what applies to it, and no more.

use crate::{command, run, tremaux};

/// The help on one line, since long lines are wrapped.
fn help(words: &str) -> String {
    Vec::from_iter(tremaux(words).exits(0).out.split_whitespace()).join(" ")
}

#[test]
fn help_has_only_what_applies() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("solve tiles", &["- manhattan", "- bae:", "--width", "--cache-dir", "--by"], &["phases"]),
        ("solve matchsticks", &["[default: bfs]"], &["--heuristic", "--width", "--cache-dir"]),
        ("solve sudoku", &["[default: propagation]"], &["--weight", "--by", "bidirectional"]),
        ("solve queens", &["up to 21 queens, then staircase", "then iddfs"], &["--cache-dir"]),
        ("solve grid", &["octile; manhattan with --directions 4"], &["perimeter"]),
        ("solve twisty", &["[default: phases", "- perimeter:"], &["manhattan"]),
        ("explore pegs", &["--symmetry", "--workdir"], &["--cache-dir", "--no-prune"]),
        ("explore twisty", &["--symmetry"], &["--cache-dir"]),
        ("explore sudoku", &["--threads"], &["--symmetry", "--workdir"]),
        ("analyze tiles", &["--dot"], &["--threads", "--cache-dir"]),
        ("count pancake", &["[default: gap]"], &[]),
        ("count queens", &["--stop-at"], &["--heuristic", "--by"]),
        ("generate sudoku", &["givens, from 17 to 81 [default: 28]"], &["3x3"]),
        ("bench checkers", &["- hierholzer:", "--size"], &["--heuristic", "--width"]),
    ];
    for (words, present, absent) in cases {
        let help = help(&format!("{words} --help"));
        for part in *present {
            assert!(help.contains(part), "{words} lacks {part}: {help}");
        }
        for part in *absent {
            assert!(!help.contains(part), "{words} has {part}: {help}");
        }
    }
    assert_eq!(help("help solve queens"), help("solve queens --help"));
    assert!(!help("solve --threads 1 queens 8 -h").contains("--heuristic"));
    assert_eq!(help("solve tiles --help").contains("--hosts"), cfg!(feature = "cluster"));
}

#[test]
fn the_default_that_help_names_is_the_one_that_runs() {
    for puzzle in tremaux_puzzles::ALL.iter().filter(|it| !["psvn", "script"].contains(&it.name()))
    {
        let help = help(&format!("solve {} --help", puzzle.name()));
        let (_, rest) = help.split_once("How to search [default: ").unwrap();
        let (default, _) = rest.split_once(']').unwrap();
        for example in puzzle.examples() {
            let words = format!("solve {} --json --node-limit 1", puzzle.name());
            let row = run(&mut command(&words), example).row();
            let mut named = default.split([' ', ',', ';']);
            assert!(named.any(|word| row["strategy"] == word), "{default}: {row}");
        }
    }
}

#[test]
fn an_option_that_help_leaves_out_is_refused_with_its_cause() {
    for (words, cause) in [
        ("solve queens 8 --width 3", "takes no width"),
        ("solve queens 8 --heuristic gap", "no heuristic `gap`"),
        ("solve queens 8 -s bae", "no strategy `bae`"),
    ] {
        tremaux(words).refuses(cause);
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_each_puzzle_s_solvers_and_heuristics() {
    let script = r#"
        eval "$("$0" completions bash)"
        COMP_WORDS=(tremaux "$@") COMP_CWORD=4
        _tremaux tremaux "$4" "$3"
        echo "${COMPREPLY[*]}""#;
    for (words, completed) in [
        ("solve checkers -s h", "hierholzer\n"),
        ("solve tiles -s h", "\n"),
        ("solve tiles --heuristic p", "pdb perimeter\n"),
        ("count pancake --heuristic g", "gap\n"),
        ("bench queens --strategy s", "staircase\n"),
    ] {
        let mut bash = crate::child::bounded("bash");
        bash.args(["-c", script, env!("CARGO_BIN_EXE_tremaux")]).args(words.split(' '));
        assert_eq!(run(&mut bash, "").exits(0).out, completed, "{words}");
    }
}
