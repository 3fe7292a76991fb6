//! `new`. Building the crate that it writes would build the engine again, so its source is
//! compiled here instead, along with the test that it brings.

#[expect(dead_code, reason = "its `main` is not this program's")]
#[path = "../../../src/cli/new/main.template"]
mod template;

#[expect(dead_code, reason = "its `main` is not this program's")]
#[path = "../../../src/cli/new/strategy.template"]
mod strategy_template;

use std::{fs, path::Path};

use crate::{Run, command, run};

fn new(folder: &Path, words: &str) -> Run {
    run(command(&format!("new {words}")).current_dir(folder), "")
}

#[test]
fn the_crate_names_its_puzzle_and_its_engine() {
    let home = tempfile::tempdir().unwrap();
    let engine = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().canonicalize().unwrap();
    let by_path = format!("path = {:?}", engine.display().to_string());
    for (name, words, dependency) in [
        ("a-1", "", by_path.as_str()),
        ("b", "--engine file:///srv/tremaux.git", r#"git = "file:///srv/tremaux.git""#),
        ("c", "--engine git@localhost:me/tremaux", r#"git = "ssh://git@localhost/me/tremaux""#),
    ] {
        new(home.path(), &format!("{name} {words}")).exits(0);
        let read = |file| fs::read_to_string(home.path().join(name).join(file)).unwrap();
        let manifest = read("Cargo.toml");
        assert!(manifest.contains(&format!("tremaux = {{ {dependency}, ")), "{manifest}");
        assert!(manifest.contains(&format!("name = \"tremaux-{name}\"")), "{manifest}");
        assert!(read("src/main.rs").contains(&format!("\"{name}\"")));
    }
}

#[test]
fn nothing_is_overwritten_or_left_behind() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    for name in ["../up", "a/b", "Jugs", "1st", "x\"y", "tiles"] {
        new(home, name).refuses(name);
    }
    new(home, "jugs --engine .").refuses("neither a git URL");
    assert_eq!(fs::read_dir(home).unwrap().count(), 0);

    fs::create_dir(home.join("jugs")).unwrap();
    new(home, "jugs").exits(0);
    fs::write(home.join("jugs/src/main.rs"), "mine").unwrap();
    new(home, "jugs").refuses("exists already");
    assert_eq!(fs::read_to_string(home.join("jugs/src/main.rs")).unwrap(), "mine");
}

#[test]
fn a_strategy_crate_depends_on_the_puzzles() {
    let home = tempfile::tempdir().unwrap();
    let puzzles = Path::new(env!("CARGO_MANIFEST_DIR")).canonicalize().unwrap();
    new(home.path(), "fringe --strategy").exits(0);
    let read = |file| fs::read_to_string(home.path().join("fringe").join(file)).unwrap();
    assert!(read("Cargo.toml").contains(&format!(
        "tremaux-puzzles = {{ path = {:?}, default-features = false }}",
        puzzles.display().to_string()
    )));
    assert!(
        read("src/main.rs").contains("StrategyInfo::new(\"fringe\"")
            && read("src/main.rs").lines().count() < 80
    );
    new(home.path(), "beam --strategy").refuses("a strategy called `beam`");
}

#[cfg(feature = "script")]
#[test]
fn a_new_script_works_and_replaces_nothing() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    let advice = new(home, "mine --script").exits(0).out;
    assert!(advice.contains("solve mine.lua \"3 0 1 2\""), "{advice}");
    let with = |words| run(command(words).current_dir(home), "").exits(0);
    assert!(with("solve mine.lua 3 0 1 2").out.contains("Final state: _ 1 2 3"));
    with("check mine.lua");

    fs::write(home.join("mine.lua"), "mine").unwrap();
    new(home, "mine --script").refuses("exists already");
    assert_eq!(fs::read_to_string(home.join("mine.lua")).unwrap(), "mine");
}
