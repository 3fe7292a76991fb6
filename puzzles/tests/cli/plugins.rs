//! `tremaux-NAME` programs on `PATH`, played by shell scripts.

use std::{fs, os::unix::fs::symlink, path::Path};

use crate::{
    Run,
    child::{bounded, shell},
    command, run,
};

const JUGS: &str = r#"
if [ "$1" = list ]; then
    echo '{"name":"jugs","summary":"Pour","strategies":["bfs"],"heuristics":[],"later":1}'
else
    read -r line; echo "$* <$line> $TREMAUX_NO_PLUGINS"; exit 3
fi"#;

/// Written by a shell: a file that this process had open could be busy when a child runs it.
fn install(folder: &Path, name: &str, text: &str) {
    let path = folder.join(format!("tremaux-{name}"));
    let write = r#"printf '%s\n' "$1" > "$0" && chmod +x "$0""#;
    shell(write, &[&path, &text]);
}

fn on_path(folder: &Path, words: &str, input: &str) -> Run {
    let path = format!("{}:/usr/bin:/bin", folder.display());
    run(command(words).env_remove("TREMAUX_NO_PLUGINS").env("PATH", path), input)
}

#[test]
fn a_plugin_gets_the_command_line_and_the_input() {
    let folder = tempfile::tempdir().unwrap();
    install(folder.path(), "jugs", &format!("#!/bin/sh{JUGS}"));
    for words in
        ["solve jugs --its-own 1", "count --json jugs", "check jugs --help", "generate jugs"]
    {
        assert_eq!(
            on_path(folder.path(), words, "3 5 4\n").exits(3).out,
            format!("{words} <3 5 4> 1\n")
        );
    }
    on_path(folder.path(), "solve jgus", "").refuses("did you mean `jugs`");
}

#[test]
fn broken_plugins_spoil_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let scripts = [
        ("jugs", JUGS),
        ("fails", "exit 1"),
        ("hangs", "exec sleep 60"),
        ("babbles", "exec yes"),
        ("tiles", "echo shadowed"),
    ];
    for (name, body) in scripts {
        install(folder, name, &format!("#!/bin/sh\n{body}"));
    }
    install(folder, "orphan", "#!/no/such/interpreter");
    symlink(env!("CARGO_BIN_EXE_tremaux"), folder.join("tremaux-itself")).unwrap();
    fs::write(folder.join("tremaux-notes"), "not a program").unwrap();

    let list = on_path(folder, "list --json", "").exits(0);
    let own = tremaux_puzzles::ALL.iter().map(|puzzle| puzzle.name());
    assert_eq!(list.column("name"), own.chain(["jugs"]).collect::<serde_json::Value>());
    assert_eq!(list.err.matches("is left out").count(), 5, "{}", list.err);
    assert!(on_path(folder, "solve tiles 2x2", "").exits(0).out.starts_with("Already solved"));
    assert!(on_path(folder, "solve orphan", "").exits(4).err.contains("tremaux-orphan"));
    on_path(folder, "solve itself", "").refuses("no puzzle `itself`");
}

#[test]
fn bash_completes_every_word_for_a_plugin_s_own_binary() {
    let folder = tempfile::tempdir().unwrap();
    symlink(env!("CARGO_BIN_EXE_tremaux"), folder.path().join("tremaux-my-jugs")).unwrap();
    let script = r#"
        eval "$("$0/tremaux-my-jugs" completions bash)"
        function=$(complete -p tremaux-my-jugs | sed 's/.*-F \([^ ]*\).*/\1/')
        COMP_WORDS=(tremaux-my-jugs solve rush-hour --time-l) COMP_CWORD=3
        $function tremaux-my-jugs --time-l rush-hour
        echo "${COMPREPLY[*]}""#;
    let completed = run(bounded("bash").args(["-c", script]).arg(folder.path()), "");
    assert_eq!(completed.exits(0).out, "--time-limit\n");
}
