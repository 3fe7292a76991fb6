//! Runs a program in a folder of its own.

use std::{fs, path::PathBuf, process::Command};

use serde_json::Value;
use tempfile::TempDir;

use crate::child;

pub struct Desk {
    program: PathBuf,
    folder: TempDir,
}

pub struct Run {
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new(program: PathBuf) -> Self {
        Self { program, folder: tempfile::tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `words` are split at spaces.
    pub fn command(&self, words: &str) -> Command {
        let mut command = child::bounded(&self.program);
        command.current_dir(self.folder.path()).args(words.split(' '));
        command.args(["--cache-dir", "cache"]).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    #[track_caller]
    pub fn run(&self, words: &str, input: &str, code: i32) -> Run {
        Run::of(self.command(words), input, code)
    }
}

impl Run {
    #[track_caller]
    pub fn of(mut command: Command, input: &str, code: i32) -> Self {
        let output = child::output(&mut command, input);
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(code), "{out}{err}");
        Self { out, err }
    }

    pub fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// These fields of each line of JSON, joined by spaces.
    pub fn fields(&self, names: &[&str]) -> Vec<String> {
        let line = |row: Value| {
            names.iter().map(|&name| row[name].to_string().replace('"', "")).collect::<Vec<_>>()
        };
        self.rows().into_iter().map(|row| line(row).join(" ")).collect()
    }
}

/// The text of each element of this class in a well-formed SVG.
pub fn texts(svg: &str, class: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let elements = document.descendants().filter(|node| {
        node.attribute("class").is_some_and(|classes| classes.split(' ').any(|it| it == class))
    });
    elements.map(|node| node.text().unwrap_or_default().to_owned()).collect()
}
