//! The programs, run as users run them.

mod batches;
#[path = "../child/mod.rs"]
mod child;
mod definitions;
mod help;
mod judges;
mod manual;
#[cfg(unix)]
mod plugins;
mod questions;
mod scaffold;
#[cfg(unix)]
mod streams;
#[cfg(target_os = "linux")]
mod system_limits;
mod usage;

use std::process::{Command, Output};

use serde_json::Value;

/// Korf's first instance, which takes 57 moves (Korf 1985).
const HARD: &str = "tiles 14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3 --goal blank-first";

/// `tremaux` with these words, away from the user's own plugins and cache.
fn command(words: &str) -> Command {
    let mut command = child::bounded(env!("CARGO_BIN_EXE_tremaux"));
    command.args(words.split_whitespace()).env("TREMAUX_NO_PLUGINS", "1");
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.env("HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

#[derive(Debug)]
struct Run {
    code: i32,
    out: String,
    err: String,
}

fn run(command: &mut Command, input: &str) -> Run {
    child::output(command, input).into()
}

fn tremaux(words: &str) -> Run {
    run(&mut command(words), "")
}

impl From<Output> for Run {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: status.code().expect("no signal ends it"), out, err }
    }
}

impl Run {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:?}");
        self
    }

    /// Exit 2, no result, and a message with `cause` in it.
    #[track_caller]
    fn refuses(self, cause: &str) {
        assert!(self.code == 2 && self.out.is_empty() && self.err.contains(cause), "{self:?}");
    }

    fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn row(&self) -> Value {
        let [row] = self.rows().try_into().unwrap();
        row
    }

    fn column(&self, field: &str) -> Value {
        self.rows().iter().map(|row| row[field].clone()).collect()
    }
}
