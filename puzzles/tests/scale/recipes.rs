//! The manual's scripts for ssh and Slurm, as printed, with stand-ins for those programs.

use std::{env, fs, process::Stdio};

use tempfile::{TempDir, tempdir};

use crate::{
    child::{bounded, shell},
    ports::free_address,
    process::*,
};

const MANUAL: &str = include_str!("../../../docs/large-searches.md");

/// As with the real one, no signal reaches the command on the other machine.
const SSH: &str = r#"echo "$1" >>called; shift; exec setsid --wait sh -c "$*""#;
const SCONTROL: &str = r#"printf '%s\n' $3"#;
const SRUN: &str = r#"shift; SLURM_PROCID=1 "$@" & SLURM_PROCID=0 "$@" && wait $!"#;
/// The real command, to a depth of the test's choosing.
const TREMAUX: &str = r#"exec "$REAL" $(echo "$*" | sed "s/--depth-limit [0-9]*/--depth-limit $DEPTH/") --threads 1 --json"#;

struct Site(TempDir);

impl Site {
    fn new() -> Self {
        let site = Self(tempdir().unwrap());
        for (name, script) in
            [("ssh", SSH), ("scontrol", SCONTROL), ("srun", SRUN), ("tremaux", TREMAUX)]
        {
            // Written by a shell, since a file that this process had open might be busy in a fork.
            let write = r#"printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod +x "$0""#;
            shell(write, &[&site.0.path().join(name), &script]);
        }
        let first = free_address();
        let second = free_address();
        site.write("hosts", &format!("# two machines\r\n{first}  # the first\r\n\r\n{second}\r\n"));
        site.write("secret", "known to these ranks only");
        site
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// Starts the script that has `mark` in it.
    fn start(&self, mark: &str, depth: usize) -> Process {
        let mut blocks =
            MANUAL.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let script = blocks.find(|block| block.contains(mark)).unwrap();
        // The script fixes the port, so these nodes are on a part of loopback that is this test's own.
        let [_, _, high, low] = std::process::id().to_be_bytes();
        let mut shell = bounded("sh");
        shell.args(["-c", script]).current_dir(&self.0).stdin(Stdio::null());
        shell.env("PATH", format!("{}:{}", self.0.path().display(), env::var("PATH").unwrap()));
        shell.env("REAL", env!("CARGO_BIN_EXE_tremaux")).env("DEPTH", depth.to_string());
        shell.env("SLURM_JOB_NODELIST", format!("127.{high}.{low}.2 127.{high}.{low}.3"));
        Process::spawn(&mut shell)
    }
}

#[test]
fn the_ssh_script_starts_a_rank_on_each_host() {
    let site = Site::new();
    assert_eq!(site.start("ssh ", 12).end().layers(0), FIFTEEN[..=12]);
    assert_eq!(fs::read_to_string(site.0.path().join("called")).unwrap(), "127.0.0.1\n127.0.0.1\n");
}

#[test]
fn the_ssh_script_fails_if_its_ranks_do() {
    let site = Site::new();
    site.write("secret", "");
    site.start("ssh ", 12).end().assert_error(2, "at least 16 bytes");
    site.write("hosts", "# none\n");
    assert_eq!(site.start("ssh ", 12).end().code, Some(2));
}

/// The script's output ends only once every rank has.
#[test]
fn no_rank_outlives_the_ssh_script() {
    for signal in ["INT", "KILL"] {
        let site = Site::new();
        // Deep enough to be running when the signal comes, and small enough for any disk if not stopped.
        let script = site.start("ssh ", 25);
        await_layers(&site.0.path().join("layers/rank-0"), 10);
        script.signal(signal);
        let ending = script.end();
        assert!(ending.code != Some(0) && ending.out.contains("cancelled"), "{ending:?}");
    }
}

#[test]
fn the_slurm_script_starts_a_rank_on_each_node() {
    assert_eq!(Site::new().start("srun ", 12).end().layers(0), FIFTEEN[..=12]);
}
