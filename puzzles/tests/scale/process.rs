//! A running `tremaux`, and how it ended.

use std::{
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::Value;

use crate::child::{Child, bounded};

/// The 15-puzzle's first layers, from OEIS A089484.
pub const FIFTEEN: [u64; 22] = [
    1, 2, 4, 10, 24, 54, 107, 212, 446, 946, 1_948, 3_938, 7_808, 15_544, 30_821, 60_842, 119_000,
    231_844, 447_342, 859_744, 1_637_383, 3_098_270,
];

/// Killed when dropped, so that a failed test leaves nothing running.
pub struct Process(Child);

#[derive(Debug)]
pub struct Ending {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// Starts `tremaux explore WORDS --json` in `folder`.
pub fn explore(folder: &Path, words: &str) -> Process {
    explore_after("", folder, words)
}

/// [`explore`], after some shell commands such as `ulimit`.
pub fn explore_after(setup: &str, folder: &Path, words: &str) -> Process {
    start(setup, folder, &format!("explore {words}"))
}

/// Starts `tremaux solve WORDS --json` in `folder`.
pub fn solve(folder: &Path, words: &str) -> Process {
    start("", folder, &format!("solve {words}"))
}

pub fn start(setup: &str, folder: &Path, words: &str) -> Process {
    let script = format!("{setup}\nexec \"$0\" {words} --json");
    let mut shell = bounded("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_tremaux")]).current_dir(folder);
    Process::spawn(shell.stdin(Stdio::null()))
}

/// The layers that one process finds in memory.
pub fn in_memory(words: &str) -> Vec<u64> {
    explore(Path::new("."), words).end().layers(0)
}

/// Waits until the checkpoint in `folder` has this many layers.
pub fn await_layers(folder: &Path, layers: usize) {
    await_line(&folder.join("tremaux.checkpoint"), |line| {
        line.starts_with("sizes") && line.split(' ').count() > layers
    });
}

/// Waits until the file has such a line.
pub fn await_line(file: &Path, is_wanted: impl Fn(&str) -> bool) {
    let appeared = (0..12_000).any(|_| {
        thread::sleep(Duration::from_millis(5));
        std::fs::read_to_string(file).unwrap_or_default().lines().any(&is_wanted)
    });
    assert!(appeared, "{} never had the line", file.display());
}

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self(Child::piped(command))
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    pub fn signal(&self, name: &str) {
        self.0.signal(name);
    }

    pub fn end(self) -> Ending {
        let output = self.0.end();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Ending { code: output.status.code(), out, err }
    }
}

impl Ending {
    /// Expects this exit code, and nothing but a result on standard output.
    #[track_caller]
    pub fn result(&self, code: i32) -> Value {
        assert_eq!(self.code, Some(code), "{self:?}");
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub fn layers(&self, code: i32) -> Vec<u64> {
        serde_json::from_value(self.result(code)["layers"].take()).unwrap()
    }

    #[track_caller]
    pub fn assert_error(&self, code: i32, cause: &str) {
        assert!(
            self.code == Some(code) && self.err.contains(cause),
            "expected `{cause}`: {self:?}"
        );
        assert!(self.out.is_empty() || self.result(code)["status"] == "error", "{self:?}");
    }
}
